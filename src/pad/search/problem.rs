//! A board and a request, checked and laid out for searching: where the finger may go, and how
//! routes rank.

use super::upper_bound::{self, CountedGoal, GOAL_PART_SCORE, OrbCounts};
use crate::base::clock::Deadline;
use crate::pad::bits::{self, Masks, Planes};
use crate::pad::goal::Want;
use crate::pad::request::{MAX_GOALS, MAX_MOVES};
use crate::pad::route::{STEPS, stepped};
use crate::pad::{Board, Error, Most, Orb, Request, RequestError, Route, Rules, Size};
use fearless_simd::{Level, dispatch};
use std::cmp::Reverse;

/// Skyfall samples by which routes are compared. The answer's own figure uses all that were asked.
pub(super) const RANKING_SAMPLES: u32 = 200;

/// The result of releasing the orb on a board.
#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub left: Planes,
    pub combos: usize,
    /// The parts met of each goal.
    pub met: [u8; MAX_GOALS],
    /// The combos or orbs, by their priorities.
    pub value: i32,
}

impl Evaluation {
    pub(super) fn goal_parts(&self) -> i32 {
        self.met.iter().map(|&parts| i32::from(parts)).sum()
    }

    pub(super) fn score(&self) -> i32 {
        self.goal_parts() * GOAL_PART_SCORE + self.value
    }
}

/// The better route has the greater rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub score: i32,
    /// The total of the combos under sampled skyfall.
    pub skyfall_combos: u64,
    /// The moves, and the price of the turns.
    pub cost: Reverse<usize>,
    pub moves: Reverse<usize>,
}

/// A route, as the bits of its cells, and its rank.
#[derive(Clone, Debug)]
pub(super) struct RankedPath {
    pub rank: Rank,
    pub path: Vec<u8>,
}

impl RankedPath {
    pub(super) fn keep_better(&mut self, other: Self) {
        if other.rank > self.rank {
            *self = other;
        }
    }
}

pub(super) struct Problem<'a> {
    pub board: Board,
    pub size: Size,
    pub masks: &'static Masks,
    pub request: &'a Request,
    pub rules: Rules,
    pub level: Level,
    /// When every search of this problem must end.
    pub deadline: Deadline<'a>,
    pub counts: OrbCounts,
    pub goals: Vec<CountedGoal>,
    /// For each kind, by its code.
    pub weights: [i32; 12],
    /// No board has a higher score.
    pub upper_bound: i32,
    pub max_moves: usize,
    pub starts: u64,
    /// For each allowed heading, the cells from which it leads to an open cell.
    pub exits: Vec<u64>,
    /// What each heading adds to a cell's bit.
    pub strides: [i8; 8],
    /// Whether a board's score is just its combos or its orbs, which vectors can count.
    pub is_plain: bool,
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        board: &Board,
        request: &'a Request,
        level: Level,
        deadline: Deadline<'a>,
    ) -> Result<Self, Error> {
        request.check().map_err(RequestError::Setting)?;
        let (size, mut rules) = (board.size(), request.rules());
        // The plain search is faster, and knows nothing of bombs.
        rules.bombs &= board.count(Orb::Bomb) > 0;
        let plain_rules = Rules { bombs: false, ..Rules::default() };
        request.blocked.iter().try_for_each(|&cell| size.require("a blocked cell", cell))?;
        request.start.iter().try_for_each(|&cell| size.require("the start", cell))?;
        let is_open = |cell| size.holds(cell) && !request.blocked.contains(&cell);
        let exit =
            |heading| size.mask(|at| is_open(at) && stepped(at, heading).is_some_and(is_open));
        let exits: Vec<_> = (0..if request.diagonals { 8 } else { 4 }).map(exit).collect();
        let starts = size.mask(|cell| request.start.is_none_or(|start| start == cell))
            & exits.iter().fold(0, |all, exit| all | exit)
            & bits::occupied(&board.planes);
        if starts == 0 {
            return Err(request.start.map_or(RequestError::NoMove, RequestError::Start).into());
        }
        let counts = OrbCounts::new(board, &rules);
        let goals = upper_bound::goals(&counts, request)?;
        let weights = Orb::ALL.map(|orb| request.weight(orb));
        Ok(Self {
            board: *board,
            size,
            masks: board.masks(),
            request,
            level,
            deadline,
            upper_bound: upper_bound::score(&counts, &goals, request),
            is_plain: goals.is_empty() && weights == [1; 12] && rules == plain_rules,
            rules,
            counts,
            goals,
            weights,
            max_moves: request.max_moves.unwrap_or(MAX_MOVES),
            starts,
            exits,
            strides: STEPS.map(|[dx, dy]| (dx * size.height() as isize - dy) as i8),
        })
    }

    pub(super) fn evaluate(&self, planes: Planes) -> Evaluation {
        // Dispatching lets the compiler use the processor's instruction for counting bits.
        dispatch!(self.level, _ => self.evaluate_inlined(planes))
    }

    #[inline(always)]
    fn evaluate_inlined(&self, planes: Planes) -> Evaluation {
        let (mut made, mut combos, mut value) = ([(Orb::Empty, 0); 14], 0, 0);
        let left = self.rules.settle(self.masks, planes, 0, |orb, cells| {
            made[combos] = (orb, cells);
            combos += 1;
            let units = if self.request.most == Most::Orbs { cells.count_ones() } else { 1 };
            value += self.weights[orb as usize] * units as i32;
        });
        let mut met = [0; MAX_GOALS];
        for (goal, met) in self.goals.iter().zip(&mut met) {
            let of = |wanted: Option<Orb>| {
                let own = made[..combos]
                    .iter()
                    .filter(move |made| wanted.is_none_or(|orb| orb == made.0));
                own.map(|made| made.1)
            };
            let parts = match goal.want {
                Want::Shape { shape, orb, .. } => {
                    of(orb).filter(|&cells| shape.fits(self.size, cells)).count()
                }
                Want::Connected { orb, orbs } => {
                    of(orb).filter(|cells| cells.count_ones() as usize >= orbs).count()
                }
                Want::Combos { orb, .. } => of(orb).count(),
                Want::Exactly(count) => usize::from(combos == count),
                Want::Colours { ref among, .. } => {
                    among.iter().filter(|&&orb| of(Some(orb)).next().is_some()).count()
                }
                Want::Left(most) => {
                    usize::from(bits::occupied(&left).count_ones() as usize <= most)
                }
            };
            *met = parts.min(goal.parts) as u8;
        }
        Evaluation { left, combos, met, value }
    }

    /// Ranks a route as if no skyfall were asked for.
    pub(super) fn rank_without_skyfall(&self, score: i32, moves: usize, turns: usize) -> Rank {
        let cost = Reverse(moves + self.request.turn_cost * turns);
        Rank { score, skyfall_combos: 0, cost, moves: Reverse(moves) }
    }

    /// After the deadline no skyfall is sampled, so only a higher score can outrank a sampled route.
    pub(super) fn rank(&self, planes: Planes, score: i32, moves: usize, turns: usize) -> Rank {
        let Request { skyfall, seed, .. } = *self.request;
        let mut rank = self.rank_without_skyfall(score, moves, turns);
        if skyfall > 0 && !self.deadline.has_passed() {
            let (board, samples) =
                (Board { size: self.size, planes }, skyfall.min(RANKING_SAMPLES));
            rank.skyfall_combos = board.combos_under_skyfall(&self.rules, 0..samples, seed);
        }
        rank
    }

    pub(super) fn route(&self, path: &[u8]) -> Route {
        Route(path.iter().map(|&bit| self.size.cell(bit)).collect())
    }

    pub(super) fn dragged(&self, path: &[u8]) -> Planes {
        path.windows(2)
            .fold(self.board.planes, |planes, step| bits::swapped(planes, step[0], step[1]))
    }

    /// Ranks a path whose steps are all allowed.
    pub(super) fn ranked(&self, path: Vec<u8>) -> RankedPath {
        let (planes, turns) = (self.dragged(&path), self.route(&path).turns());
        RankedPath {
            rank: self.rank(planes, self.evaluate(planes).score(), path.len() - 1, turns),
            path,
        }
    }

    /// The headings that are open from a cell, each with the cell that it leads to.
    pub(super) fn steps(&self, from: u8) -> impl Iterator<Item = (u8, u8)> {
        let open =
            (0..self.exits.len()).filter(move |&heading| self.exits[heading] >> from & 1 == 1);
        open.map(move |heading| (heading as u8, from.wrapping_add_signed(self.strides[heading])))
    }

    /// A route to begin from. Searches never undo a step, so it is also the one place that tries
    /// a step and its undoing, which releases the board as it stands.
    pub(super) fn first_answer(&self) -> RankedPath {
        let start = self.starts.trailing_zeros() as u8;
        let (_, next) = self.steps(start).next().expect("every start has an exit");
        let mut best = self.ranked(vec![start, next]);
        if self.max_moves >= 2 {
            best.keep_better(self.ranked(vec![start, next, start]));
        }
        best
    }

    /// The least score with which a route of `moves` could outrank `best`.
    pub(super) fn least_score(&self, best: Rank, moves: usize) -> i32 {
        best.score + i32::from(self.request.skyfall == 0 && moves >= best.cost.0)
    }

    /// The most moves with which a route could outrank `best`.
    pub(super) fn move_limit(&self, best: Rank) -> usize {
        let is_unbeatable = self.least_score(best, usize::MAX) > self.upper_bound;
        if is_unbeatable { self.max_moves.min(best.cost.0 - 1) } else { self.max_moves }
    }
}
