//! Finding routes: a beam search by default, and an exact search that proves its answer.

mod beam;
mod bench;
mod ceiling;
mod columns;
mod crew;
mod exact;
mod guide;
mod network;
mod passes;
mod problem;
mod rack;
mod sieve;
#[cfg(test)]
mod tests;
pub(crate) mod train;

use super::{Board, Error, Goal, Request, Route};
use beam::Beam;
use crew::{Crew, Deadline};
use exact::{Ending, Exact};
use fearless_simd::Level;
use network::Network;
use problem::Problem;
use rack::Word;
use std::time::Duration;

/// The best route that a search found, and what it makes without skyfall.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// It has at least one move.
    pub route: Route,
    /// Those of cascades included.
    pub combos: usize,
    /// The orbs in those combos.
    pub cleared: usize,
    /// Whether no route within the request's limits outranks it.
    pub proven: bool,
    /// The goals that it doesn't meet in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<Goal>,
    /// The mean combos with skyfall, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_combos: Option<f64>,
    /// The positions that the search judged.
    pub nodes: u64,
}

/// Finds routes, on threads that it keeps between boards.
pub struct Solver {
    crew: Crew,
    level: Level,
    /// The positions that the exact search may list.
    table: usize,
}

impl Solver {
    /// With one thread, it works on the caller's.
    pub fn new(threads: usize) -> Self {
        Self { crew: Crew::new(threads), level: crate::base::simd::level(), table: exact::TABLE }
    }

    /// With a `time`, it returns the best that it has found by then, and the beam widens to use
    /// it. Without one, the answer is the same on any processor and any number of threads.
    ///
    /// It fails if the request doesn't suit the board, or if an exact search with no `time` would
    /// take more than a few minutes.
    pub fn solve(
        &self,
        board: &Board,
        request: &Request,
        time: Option<Duration>,
    ) -> Result<Solution, Error> {
        let deadline = Deadline::after(time);
        let problem = Problem::new(board, request, self.level)?;
        let network = Network::built_in(board.size());
        if board.size().area() <= 32 {
            self.search::<u32>(&problem, network, deadline)
        } else {
            self.search::<u64>(&problem, network, deadline)
        }
    }

    fn search<W: Word>(
        &self,
        problem: &Problem,
        network: &Network,
        deadline: Deadline,
    ) -> Result<Solution, Error> {
        let request = problem.request;
        let mut best = problem.first_answer();
        let mut beam = Beam::<W>::new(problem, network, &self.crew, deadline);
        let (mut proven, mut nodes) = (false, 0);
        if request.exact {
            // A good route to beat lets the bounds cut more, and is the answer if the time ends.
            let worthwhile = exact::routes(problem)[problem.max_moves] / 50_000.0;
            let width = (worthwhile as usize).clamp(1, passes::usual_width(problem));
            match deadline.left() {
                Some(_) => beam.search_until(deadline.share(0.5), Some(width), &mut best),
                None => beam.search_at(width, &mut best),
            }
            let mut exact = Exact::<W>::new(problem, &self.crew, deadline);
            proven = exact.search(self.table, &mut best)? == Ending::Proven;
            nodes = exact.nodes;
        }
        match deadline.left() {
            _ if proven => {}
            Some(_) => beam.search_until(deadline, request.beam_width, &mut best),
            None => beam.search_at(passes::usual_width(problem), &mut best),
        }
        let released = Board { size: problem.size, planes: problem.dragged(&best.path) };
        let (outcome, met) =
            (released.resolve(&problem.rules), problem.verdict(released.planes).met);
        let falls_short =
            |(goal, met): &(&Goal, u8)| usize::from(*met) < problem.stock.parts(&goal.0).0;
        // Other skies than those that chose the route, which would flatter it.
        let expected = || released.expected_combos(&problem.rules, request.skyfall, !request.seed);
        Ok(Solution {
            route: problem.route(&best.path),
            combos: outcome.combos().count(),
            cleared: outcome.cleared(),
            proven,
            unmet: request
                .want
                .iter()
                .zip(met)
                .filter(falls_short)
                .map(|(goal, _)| goal.clone())
                .collect(),
            expected_combos: (request.skyfall > 0).then(expected),
            nodes: nodes + beam.nodes,
        })
    }
}
