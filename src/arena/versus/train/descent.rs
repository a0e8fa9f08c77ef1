//! Fits the win network to samples, by gradient descent (Adam).

#![allow(clippy::needless_range_loop)]

use crate::base::adam::{Adam, Tuning};
use crate::base::dense::{accumulate, activate};
use crate::base::random::Random;
use crate::planner::versus::Inputs;
use crate::planner::versus::inputs::INPUTS;
use crate::planner::versus::network::{
    FIRST, LARGEST_WEIGHT, LAST_START, SECOND, SECOND_START, SHAPE, WEIGHTS, WinNetwork, chance,
};
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

const ADAM: Tuning = Tuning { forgetting: 0.002, epsilon: 1e-7, weight_decay: 0.03 };
/// The average network is taken over about this many steps, or over the last third of a younger run.
const AVERAGED_STEPS: f32 = 8000.0;
/// 1, in a stored input.
const ONE: f32 = 2048.0;

/// A node's inputs, stored in half the room, and the chance of winning that it led to.
pub(super) struct Sample {
    inputs: [i16; INPUTS],
    prior: f32,
    target: f32,
}

impl Sample {
    pub(super) fn new(&Inputs { ref values, prior }: &Inputs, target: f32) -> Self {
        Self { inputs: values.map(|value| (value * ONE).round() as i16), prior, target }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Learner {
    network: WinNetwork,
    /// The running average of the weights. It has less noise than they do, so it plays the games.
    pub average: WinNetwork,
    adam: Adam,
    steps: u64,
}

/// A network whose output is nearly 0, so that the prior alone chooses the first games' moves.
pub(super) fn untrained(random: &mut Random) -> WinNetwork {
    let mut weights = Vec::new();
    for (inputs, outputs) in SHAPE {
        let size = if outputs == 1 { 0.003 } else { (1.5 / inputs as f32).sqrt() };
        weights.extend((0..(inputs + 1) * outputs).map(|_| size * (2.0 * random.unit() - 1.0)));
    }
    WinNetwork(weights)
}

impl Learner {
    pub(super) fn new(network: WinNetwork) -> Self {
        Self { average: network.clone(), network, adam: Adam::new(WEIGHTS, 1e-5), steps: 0 }
    }

    pub(super) fn has_valid_shape(&self) -> bool {
        self.adam.fits(WEIGHTS)
    }

    /// One step on a batch. Returns the mean squared error.
    pub(super) fn learn(&mut self, batch: &[&Sample], rate: f32) -> f32 {
        dispatch!(crate::base::simd::level(), _ => self.learn_inline(batch, rate))
    }

    #[inline(always)]
    fn learn_inline(&mut self, batch: &[&Sample], rate: f32) -> f32 {
        let (mut gradient, mut loss, share) = (vec![0.0; WEIGHTS], 0.0, 1.0 / batch.len() as f32);
        for sample in batch {
            let error = self.add_gradient(sample, share, &mut gradient);
            loss += error * error * share;
        }
        self.adam.step(ADAM, &mut self.network.0, &gradient, rate);
        self.steps = self.steps.saturating_add(1);
        let replaced = (self.steps as f32 / 3.0).clamp(500.0, AVERAGED_STEPS).recip();
        for (weight, average) in self.network.0.iter_mut().zip(&mut self.average.0) {
            *weight = weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            *average += replaced * (*weight - *average);
        }
        loss
    }

    /// Returns the sample's error. A last 1 in each layer is the input of the next layer's biases.
    #[inline(always)]
    fn add_gradient(&self, sample: &Sample, share: f32, gradient: &mut [f32]) -> f32 {
        let weights = &self.network.0;
        let (mut input, mut first, mut second) =
            ([1.0; INPUTS + 1], [1.0; FIRST + 1], [1.0; SECOND + 1]);
        for index in 0..INPUTS {
            input[index] = f32::from(sample.inputs[index]) / ONE;
        }
        first[..FIRST].copy_from_slice(&activate::<FIRST>(&input, weights, FIRST));
        let hidden = activate::<SECOND>(&first, &weights[SECOND_START..], SECOND);
        second[..SECOND].copy_from_slice(&hidden);
        let terms = second.iter().zip(&weights[LAST_START..]).map(|(unit, weight)| unit * weight);
        let error = chance(sample.prior + terms.sum::<f32>()) - sample.target;

        let (delta, mut second_deltas, mut first_deltas) =
            (error * share, [0.0; SECOND], [0.0; FIRST]);
        for unit in 0..SECOND {
            let onward = delta * weights[LAST_START + unit];
            second_deltas[unit] = if second[unit] > 0.0 { onward } else { 0.0 };
        }
        for unit in (0..FIRST).filter(|&unit| first[unit] > 0.0) {
            let row = &weights[SECOND_START + unit * SECOND..][..SECOND];
            first_deltas[unit] = row.iter().zip(&second_deltas).map(|(w, delta)| w * delta).sum();
        }
        accumulate(&input, first_deltas, gradient, FIRST);
        accumulate(&first, second_deltas, &mut gradient[SECOND_START..], SECOND);
        accumulate(&second, [delta], &mut gradient[LAST_START..], 1);
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::clock::Deadline;
    use crate::planner::beam::Beam;
    use crate::planner::conditions::Conditions;
    use crate::planner::eval::weights::{SOLO, WIN};
    use crate::planner::versus::{Horizons, Line, LineSearch, Networks, Rater};
    use crate::puyo::versus::Situation;
    use crate::puyo::{Colour, Moves, Rules};

    #[test]
    fn the_search_runs_the_network_that_is_trained_at_every_vector_level() {
        let (mut beam, pairs) = (Beam::new(), ["RG".parse().unwrap()]);
        let seen = Situation::even("YBB.../RYYG..".parse().unwrap(), &pairs);
        let situation = Situation { coming: 20, coming_in: 200, ..seen };
        let mut chances = Vec::new();
        for level in crate::base::simd::levels() {
            let conditions = Conditions::new(Rules::TSU, Colour::ALL[..4].to_vec(), true);
            let (conditions, networks) =
                (Conditions { level, ..conditions }, Networks { solo: &SOLO, win: &WIN });
            let horizons = Horizons { own: 1, opponent: 2 };
            let rater = Rater::new(networks, &conditions, &situation, horizons, &mut beam);
            let search =
                LineSearch { rater: &rater, width: 1, aggression: 0.0, deadline: Deadline::NEVER };
            let line = Line { first: Moves::ALL, pairs: &pairs, seed: 0 };
            let searched =
                search.run_to_end("G...../RGG.../RRBY..".parse().unwrap(), &[line], &mut beam);
            let inputs = searched.samples(0, &rater, &mut Random::new(0), &mut beam);
            let sample = Sample::new(&inputs[0], searched.chance(0));
            assert!(Learner::new(WIN.clone()).learn(&[&sample], 0.0).sqrt() < 1e-3);
            chances.push(searched.chance(0));
        }
        assert!(chances.iter().all(|chance| *chance == chances[0]));
    }

    #[test]
    fn the_network_learns_a_chance_that_depends_on_one_input() {
        let mut random = Random::new(1);
        let mut learner = Learner::new(untrained(&mut random));
        let mut step = || {
            let batch = [(); 16].map(|()| {
                let values = [(); INPUTS].map(|()| random.unit() - 0.5);
                Sample::new(&Inputs { values, prior: 0.0 }, 0.5 + values[7])
            });
            learner.learn(&batch.each_ref(), 0.002)
        };
        let errors: Vec<_> = (0..600).map(|_| step()).collect();
        assert!(errors[599] < errors[0] / 10.0, "{} then {}", errors[0], errors[599]);
    }
}
