//! What an analog capture card does to a picture: blur, colour that bleeds to the right, grain,
//! blotches of wrong colour, drifting brightness, and now and then a lost frame.

use super::skin::CLASSIC_SIZE as SIZE;
use crate::base::random::Random;
use crate::render::canvas::{Canvas, pack, unpack};

const WIDTH: usize = SIZE[0];
/// The colour error changes over this many pixels: about a cell, so averaging a cell keeps it.
const BLOTCH: usize = 50;
/// The largest turn of hue in a blotch, in radians.
const HUE_ERROR: f32 = 0.8;
/// How much red a bright colour gains or loses with that turn. This makes green and yellow hard to
/// tell apart.
const RED_ERROR: f32 = 0.7;
/// The largest error of a pixel's brightness.
const GRAIN: f32 = 44.0;
/// The share of frames that are lost. Half repeat the last picture and half are black.
const LOST: f32 = 0.02;

pub(super) struct Analog {
    random: Random,
    frame: u32,
    /// Noise, which each line reads from a random place.
    grain: Vec<f32>,
    output: Canvas,
}

/// A random number from -1 to 1, which is mostly near 0.
fn bell(random: &mut Random) -> f32 {
    random.unit() - random.unit()
}

impl Analog {
    /// A picture for two players is twice as wide, and each half of its lines is distorted alone.
    pub(super) fn new(seed: u64, size: [usize; 2]) -> Self {
        let mut random = Random::stream(seed, &[1]);
        let grain = (0..WIDTH * 32).map(|_| GRAIN * bell(&mut random)).collect();
        Self { random, frame: 0, grain, output: Canvas::new(size, [0; 3]) }
    }

    pub(super) fn transmit(&mut self, source: &Canvas) -> &Canvas {
        self.frame = self.frame.wrapping_add(1);
        if self.frame > 1 && self.random.chance(LOST) {
            if self.random.chance(0.5) {
                self.output.pixels.fill(0);
            }
            return &self.output;
        }
        fearless_simd::dispatch!(crate::base::simd::level(), _ => self.distort(source));
        &self.output
    }

    #[inline(always)]
    fn distort(&mut self, source: &Canvas) {
        let seconds = self.frame as f32 / 60.0;
        let gain = 1.0 + 0.1 * (seconds * 0.9).sin() + 0.05 * (seconds * 2.3).sin();
        let (mut above, mut below) = (self.hue_errors(), self.hue_errors());
        for (y, line) in source.pixels.as_chunks::<WIDTH>().0.iter().enumerate() {
            if y % BLOTCH == 0 {
                above = std::mem::replace(&mut below, self.hue_errors());
            }
            let down = (y % BLOTCH) as f32 / BLOTCH as f32;
            // Brightness and two colour differences, with a margin on the left to smear from.
            let mut signal = [[0.0f32; WIDTH + 8]; 3];
            for x in 0..WIDTH {
                let [red, green, blue] = unpack(line[x]);
                let [red, green, blue] = [f32::from(red), f32::from(green), f32::from(blue)];
                let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
                (signal[0][x + 6], signal[1][x + 6], signal[2][x + 6]) =
                    (luma, 0.492 * (blue - luma), 0.877 * (red - luma));
            }
            let mut starts = [0; 3];
            starts.fill_with(|| self.random.below(self.grain.len() - WIDTH));
            let grain = starts.map(|start| &self.grain[start..][..WIDTH]);
            let output = &mut self.output.pixels[y * WIDTH..][..WIDTH];
            let [luma, u, v] = &signal;
            for x in 0..WIDTH {
                let luma =
                    gain * (luma[x + 5] + 2.0 * luma[x + 6] + luma[x + 7]) / 4.0 + grain[0][x];
                let u = (u[x] + u[x + 2] + u[x + 4] + u[x + 6]) / 4.0;
                let v = (v[x] + v[x + 2] + v[x + 4] + v[x + 6]) / 4.0;
                let turn = above[x] + (below[x] - above[x]) * down;
                let v = v - RED_ERROR * turn * (luma - 40.0).clamp(0.0, 90.0);
                let (sin, cos) = (turn - turn * turn * turn / 6.0, 1.0 - turn * turn / 2.0);
                let (u, v) = (
                    gain * (u * cos - v * sin) + 0.3 * grain[1][x],
                    gain * (u * sin + v * cos) + 0.3 * grain[2][x],
                );
                output[x] = pack([
                    level(luma + 1.14 * v),
                    level(luma - 0.395 * u - 0.581 * v),
                    level(luma + 2.032 * u),
                ]);
            }
        }
    }

    /// The turn of hue along one line: random at each blotch, and smooth in between.
    fn hue_errors(&mut self) -> [f32; WIDTH] {
        let knots = [(); WIDTH / BLOTCH + 1].map(|()| HUE_ERROR * bell(&mut self.random));
        std::array::from_fn(|x| {
            let (left, right) = (knots[x / BLOTCH], knots[x / BLOTCH + 1]);
            left + (right - left) * (x % BLOTCH) as f32 / BLOTCH as f32
        })
    }
}

/// Rounds by adding 2^23, which leaves the whole part in the low bits. Unlike `as`, it vectorises.
#[inline(always)]
fn level(value: f32) -> u8 {
    (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8
}
