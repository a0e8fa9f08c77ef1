//! Finding routes: a beam search by default, and an exact search that proves its answer.

mod beam;
mod board_batch;
mod clear_filter;
mod column_bound;
mod exact;
mod expander;
mod goal_heuristic;
mod network;
mod network_file;
mod passes;
mod problem;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod time_limit_tests;
pub(crate) mod train;
mod upper_bound;

use super::{Board, Error, Goal, Request, Route};
use crate::base::clock::{Clock, Deadline, SystemClock};
use crate::base::thread_pool::ThreadPool;
use beam::Beam;
use board_batch::Word;
use exact::{Ending, Exact};
use fearless_simd::Level;
use network::Network;
use problem::Problem;
use std::time::Duration;

/// The time that a search leaves for each skyfall sample of `Solution::expected_combos`.
const SAMPLE_TIME: Duration = Duration::from_micros(3);
/// The largest share of the time limit that is left for those samples.
const SAMPLING_SHARE: f64 = 0.2;
/// Skyfall samples between two readings of the clock. The first of these blocks is always taken.
const SAMPLES_AT_ONCE: u32 = 64;

/// The best route that a search found, and what it makes without skyfall.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The route, which has at least one move.
    pub route: Route,
    /// The combos that the route makes, those of cascades included.
    pub combos: usize,
    /// The orbs in those combos.
    pub cleared: usize,
    /// Whether no route within the request's limits outranks this one.
    pub proven: bool,
    /// The goals that the route doesn't meet in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<Goal>,
    /// The mean combos with skyfall, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_combos: Option<f64>,
    /// The samples behind `expected_combos`, if the time limit allowed fewer than were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skyfall_samples: Option<u32>,
    /// The positions that the search evaluated.
    pub nodes: u64,
}

/// Finds routes, on threads that it keeps between boards.
pub struct Solver {
    pool: ThreadPool,
    level: Level,
    /// The positions that the exact search may list.
    table: usize,
}

impl Solver {
    /// `threads` includes the caller's, which works too.
    pub fn new(threads: usize) -> Self {
        Self {
            pool: ThreadPool::new(threads),
            level: crate::base::simd::level(),
            table: exact::TABLE,
        }
    }

    /// Finds the best route. With a `time`, the beam is as wide as fits that time, and the best route
    /// found by then is returned. Without a `time`, the answer is the same on any processor and any
    /// number of threads. The first search of a process on each size of board also loads a network,
    /// and the time starts after that.
    ///
    /// Fails if the request doesn't suit the board, or if an exact search with no `time` would
    /// take more than a few minutes.
    pub fn solve(
        &self,
        board: &Board,
        request: &Request,
        time: Option<Duration>,
    ) -> Result<Solution, Error> {
        self.solve_by(&SystemClock, board, request, time)
    }

    pub(crate) fn solve_by(
        &self,
        clock: &dyn Clock,
        board: &Board,
        request: &Request,
        time: Option<Duration>,
    ) -> Result<Solution, Error> {
        let network = Network::built_in(board.size());
        let for_samples =
            |time: Duration| (SAMPLE_TIME * request.skyfall).min(time.mul_f64(SAMPLING_SHARE));
        let search_time = time.map(|time| time - for_samples(time));
        let [end, search_end] = [time, search_time].map(|time| Deadline::after(clock, time));
        let problem = Problem::new(board, request, self.level, search_end)?;
        let Searched { path, proven, nodes } = if board.size().area() <= 32 {
            self.search::<u32>(&problem, network)?
        } else {
            self.search::<u64>(&problem, network)?
        };
        let released = Board { size: problem.size, planes: problem.dragged(&path) };
        let outcome = released.resolve(&problem.rules);
        let goals = request.want.iter().zip(problem.evaluate(released.planes).met);
        let unmet = goals.filter(|(goal, met)| usize::from(*met) < problem.counts.parts(&goal.0).0);
        let (total, samples) = sample_skyfall(&problem, &released, end);
        Ok(Solution {
            route: problem.route(&path),
            combos: outcome.combos().count(),
            cleared: outcome.cleared(),
            proven,
            unmet: unmet.map(|(goal, _)| goal.clone()).collect(),
            expected_combos: (samples > 0).then(|| total as f64 / f64::from(samples)),
            skyfall_samples: (samples < request.skyfall).then_some(samples),
            nodes,
        })
    }

    fn search<W: Word>(&self, problem: &Problem, network: &Network) -> Result<Searched, Error> {
        let Problem { request, deadline, .. } = *problem;
        let mut best = problem.first_answer();
        let mut beam = Beam::<W>::new(problem, network, &self.pool);
        let (mut proven, mut nodes) = (false, 0);
        if request.exact {
            // A good route to beat lets the bounds cut more, and is the answer if the time ends.
            let worthwhile = exact::routes(problem)[problem.max_moves] / 50_000.0;
            let width = (worthwhile as usize).clamp(1, passes::usual_width(problem));
            match deadline.left() {
                Some(_) => beam.search_until(deadline.share(0.5), Some(width), &mut best),
                None => beam.search_at(width, &mut best),
            }
            let mut exact = Exact::<W>::new(problem, &self.pool);
            proven = exact.search(self.table, &mut best)? == Ending::Proven;
            nodes = exact.nodes;
        }
        match deadline.left() {
            _ if proven => {}
            Some(_) => beam.search_until(deadline, request.beam_width, &mut best),
            None => beam.search_at(passes::usual_width(problem), &mut best),
        }
        Ok(Searched { path: best.path, proven, nodes: nodes + beam.nodes })
    }
}

struct Searched {
    path: Vec<u8>,
    proven: bool,
    nodes: u64,
}

/// The total of the combos under skyfall, and the number of samples that there was time for.
fn sample_skyfall(problem: &Problem, released: &Board, end: Deadline) -> (u64, u32) {
    // The samples that chose the route would overrate it, so these have another seed.
    let (wanted, seed) = (problem.request.skyfall, !problem.request.seed);
    let (mut total, mut taken) = (0, 0);
    while taken < wanted && (taken == 0 || !end.has_passed()) {
        let block = taken..wanted.min(taken + SAMPLES_AT_ONCE);
        taken = block.end;
        total += released.combos_under_skyfall(&problem.rules, block, seed);
    }
    (total, taken)
}
