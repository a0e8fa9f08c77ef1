//! Runs the sight's small convolutional networks. `scripts/train-sight` makes their weights.
//!
//! Weights and activations are whole numbers, and no sum reaches 2^24. So 32-bit floats add them
//! exactly in any order, and every processor gives the same answer.

mod layer;
mod sample;

pub(super) use sample::Area;

use crate::base::simd;
use layer::Layer;
use std::sync::LazyLock;

const MAGIC: &[u8] = b"rensaku network 1\n";

/// For every 16th pixel of a picture: whether it is in a field, and where that field is.
pub(super) static PROPOSALS: LazyLock<Network> =
    LazyLock::new(|| Network::parse(include_bytes!("../../../config/sight/proposals.bin")));
/// For one rectangle: whether it is a field, and how far off each edge is.
pub(super) static EDGES: LazyLock<Network> =
    LazyLock::new(|| Network::parse(include_bytes!("../../../config/sight/edges.bin")));
/// What each cell of a field holds.
pub(super) static CELLS: LazyLock<Network> =
    LazyLock::new(|| Network::parse(include_bytes!("../../../config/sight/cells.bin")));
/// The colour of a lone piece, as in NEXT, and how far off its middle and its size are.
pub(super) static PIECES: LazyLock<Network> =
    LazyLock::new(|| Network::parse(include_bytes!("../../../config/sight/pieces.bin")));

/// A grid of points with the same number of values each: a picture, or what a layer makes of one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Map {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// Row by row from the top, with each point's channels together.
    pub values: Vec<f32>,
}

impl Map {
    pub(super) fn zeros([width, height]: [usize; 2], channels: usize) -> Self {
        Self { width, height, channels, values: vec![0.0; width * height * channels] }
    }

    pub(super) fn at(&self, x: usize, y: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..self.channels]
    }

    /// The sum of one channel over all points.
    pub(super) fn sum(&self, channel: usize) -> f32 {
        self.values[channel..].iter().step_by(self.channels).sum()
    }

    /// `length` points of one row.
    pub(super) fn run(&self, [x, y]: [usize; 2], length: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..length * self.channels]
    }

    pub(super) fn run_mut(&mut self, [x, y]: [usize; 2], length: usize) -> &mut [f32] {
        &mut self.values[(y * self.width + x) * self.channels..][..length * self.channels]
    }

    /// The square of this side whose top left is at `x`, `y`.
    pub(super) fn window(&self, [x, y]: [usize; 2], side: usize) -> Self {
        let rows: Vec<_> = (y..y + side).map(|y| self.run([x, y], side)).collect();
        Self { width: side, height: side, channels: self.channels, values: rows.concat() }
    }
}

pub(super) struct Network(Vec<Layer>);

impl Network {
    fn parse(file: &[u8]) -> Self {
        let mut rest = file.strip_prefix(MAGIC).expect("a test parses every built-in network");
        Self(std::iter::from_fn(|| (!rest.is_empty()).then(|| Layer::parse(&mut rest))).collect())
    }

    pub(super) fn run(&self, input: Map) -> Map {
        self.run_layers(0..self.0.len(), input)
    }

    /// Runs the layers before this one.
    pub(super) fn run_until(&self, layer: usize, input: Map) -> Map {
        self.run_layers(0..layer, input)
    }

    pub(super) fn run_from(&self, layer: usize, input: Map) -> Map {
        self.run_layers(layer..self.0.len(), input)
    }

    fn run_layers(&self, layers: std::ops::Range<usize>, input: Map) -> Map {
        self.0[layers].iter().fold(input, |map, layer| layer.run(simd::level(), &map))
    }
}

/// The probability that a network's answer of yes or no stands for.
pub(super) fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn every_vector_level_gives_exactly_what_the_plain_code_gives() {
        let random = &mut Random::new(1);
        let sizes = [[37, 21], [128, 192], [40, 56], [24, 24]];
        for (network, size) in [&PROPOSALS, &EDGES, &CELLS, &PIECES].into_iter().zip(sizes) {
            let mut map = Map::zeros(size, 4);
            map.values.fill_with(|| random.below(256) as f32);
            for layer in &network.0 {
                let plain = layer.run_plainly(&map);
                assert!(simd::levels().into_iter().all(|level| layer.run(level, &map) == plain));
                assert!(plain.values.iter().any(|&value| value != 0.0));
                map = plain;
            }
        }
    }
}
