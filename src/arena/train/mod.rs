//! Trains the network on its own games, by fitted value iteration: a board should be worth what
//! a short search from it finds, with the network itself judging where that search ends.

mod descent;
mod training_samples;

pub(crate) use training_samples::Teacher;

use crate::base::random::Random;
use crate::planner::eval::Evaluator;
use crate::planner::eval::network::{Layers, Network};
use crate::planner::workers::Workers;
use descent::Student;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use training_samples::Family;

/// Jobs of a few games each in one generation.
const JOBS: usize = 16;
/// Families in a batch.
const BATCH: usize = 64;
/// How often each family is learned from, on average.
const REUSE: usize = 12;

/// What a run is to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Course {
    pub seed: u64,
    pub generations: usize,
    pub teacher: Teacher,
    /// The learning rate at the start. It falls in a straight line to a fiftieth of that.
    pub rate: f32,
}

/// A run, as far as it has come. Lessons are not stored: a resumed run gathers new ones.
#[derive(Serialize, Deserialize)]
pub(crate) struct Training {
    pub course: Course,
    pub generation: usize,
    student: Student,
    #[serde(skip)]
    lessons: VecDeque<Vec<Family>>,
}

/// How a generation went, in points.
pub(crate) struct Report {
    pub mean_worth: f32,
    /// The network's error on the differences between rival boards (root mean square).
    pub error: f32,
}

impl Training {
    /// With so many units in the first layer, which are no fewer than `start` has.
    pub(crate) fn new(course: Course, start: Option<&Layers>, units: usize) -> Self {
        let random = &mut Random::new(course.seed);
        let student = match start {
            Some(start) => Student::starting_from(&descent::widened(start, units, random)),
            None => Student::random(units, random),
        };
        Self { course, generation: 0, student, lessons: VecDeque::new() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.student.is_whole()
    }

    pub(crate) fn units(&self) -> usize {
        self.student.units()
    }

    pub(crate) fn weights(&self) -> Layers {
        self.student.weights()
    }

    /// Plays some games with the network as it is, and learns from those and recent ones.
    pub(crate) fn advance(&mut self, workers: &mut Workers) -> Report {
        let Course { seed, generations, teacher, rate } = self.course;
        let generation = self.generation as u64;
        let evaluator = Evaluator::Network(Box::new(Network::new(&self.weights())));
        let fresh = workers.map(JOBS, |job, beam| {
            training_samples::gather(
                &evaluator,
                teacher,
                &mut Random::stream(seed, &[generation, job as u64]),
                beam,
            )
        });
        let fresh = fresh.concat();
        let worths = fresh.iter().map(|family| family.worths[0]);
        let mean_worth = worths.sum::<f32>() / fresh.len().max(1) as f32;
        let steps = (fresh.len() * REUSE).div_ceil(BATCH);
        self.lessons.push_front(fresh);
        // Early lessons go stale within a few generations; later ones last.
        self.lessons.truncate((4 + self.generation / 8).min(64));

        let all: Vec<_> = self.lessons.iter().flatten().collect();
        let mut random = Random::stream(seed, &[generation]);
        let rate = rate * (1.0 - 0.98 * self.generation as f32 / generations as f32);
        let mut loss = 0.0;
        for _ in 0..steps {
            let batch: Vec<_> = (0..BATCH).map(|_| random.pick(&all)).collect();
            loss += self.student.learn(&batch, rate);
        }
        self.generation += 1;
        Report { mean_worth, error: (loss / steps.max(1) as f32).sqrt() }
    }
}
