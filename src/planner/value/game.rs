//! The solo game as the value network knows it. A board is worth the chain that it leads to, less a discount
//! for each pair of waiting. The figures here are those that the network was trained with, in scripts/value/solo.h.

use super::description::Description;
use super::network::{BUILT_IN, ByPair, PAIRS};
use crate::planner::beam::Beam;
use crate::planner::conditions::Conditions;
use crate::planner::eval::describe::by_colour::COLOURS;
use crate::planner::{Position, Reward, Settings};
use crate::puyo::{Board, Chain, Pair, Rules};

/// An output of 0 stands for `USUAL_POINTS`, and each 1 for `OUTPUT_POINTS` more.
pub(super) const USUAL_POINTS: f32 = 100_000.0;
pub(super) const OUTPUT_POINTS: f32 = 20_000.0;
pub(super) const LOST_POINTS: f32 = -100_000.0;
pub(super) const DISCOUNT: f32 = 0.995;
/// Play goes on after a chain of up to this many links.
const TIDY_LINKS: u32 = 3;
/// The network builds for as long as that pays. It is no guide to a goal below this score.
const LOWEST_GOAL: u32 = 170_000;
/// How likely each of `PAIRS` is. A pair of two colours comes in two ways up.
pub(super) const CHANCES: ByPair = {
    let (double, mixed) = (1.0 / 16.0, 2.0 / 16.0);
    [double, double, double, double, mixed, mixed, mixed, mixed, mixed, mixed]
};

pub(super) struct Game {
    pub conditions: Conditions,
    pub favours_length: bool,
}

/// What a move leads to.
#[derive(Clone, Copy)]
pub(super) enum Outcome<B> {
    GoesOn(B),
    /// The game is lost, or the main chain is fired, for this many points.
    Ends(f32),
}

impl Game {
    /// `None` if the network doesn't know this game, or this goal.
    pub(super) fn of(settings: &Settings, position: &Position) -> Option<Self> {
        let (preset, conditions) = (&settings.preset, Conditions::seen(position, settings.colours));
        let Rules { spawn, death_row, hidden_pops, ceilings, .. } = conditions.rules;
        let knows_game = conditions.colours.len() == COLOURS
            && !conditions.physics.garbage
            && (spawn, hidden_pops) == (Rules::TSU.spawn, false)
            && (10..=Rules::TSU.death_row).contains(&death_row)
            && ceilings.iter().all(|&ceiling| ceiling >= 7);
        let Reward { favour_length, aim, .. } = preset.race()?.reward();
        let knows_goal = preset.fire_at >= LOWEST_GOAL
            && preset.fire_chain.is_none()
            && aim == 0
            && [0.0, 1.0].contains(&favour_length)
            && settings.form.is_none();
        (knows_game && knows_goal)
            .then_some(Self { conditions, favours_length: favour_length == 1.0 })
    }

    fn pair(&self, index: usize) -> Pair {
        let [axis, child] = PAIRS[index].map(|place| self.conditions.colours[place]);
        Pair { axis, child }
    }

    /// The pair's place in `PAIRS`.
    pub(super) fn index_of(&self, pair: Pair) -> usize {
        let is_it = |&index: &usize| {
            let Pair { axis, child } = self.pair(index);
            [[axis, child], [child, axis]].contains(&pair.colours())
        };
        (0..PAIRS.len()).find(is_it).expect("the conditions have every colour that is seen")
    }

    pub(super) fn outcome(&self, (board, chain): (Board, Chain)) -> Outcome<Board> {
        if self.conditions.rules.is_dead(&board) {
            Outcome::Ends(LOST_POINTS)
        } else if chain.links > TIDY_LINKS {
            let favour_length = self.favours_length.into();
            Outcome::Ends(Reward { discount: DISCOUNT, favour_length, aim: 0 }.of(chain))
        } else {
            Outcome::GoesOn(board)
        }
    }

    /// Of every move with this one of `PAIRS`.
    pub(super) fn outcomes(
        &self,
        board: Board,
        index: usize,
    ) -> impl Iterator<Item = Outcome<Board>> {
        let (pair, rules) = (self.pair(index), &self.conditions.rules);
        let moves = rules.moves(&board).distinct_for(pair).iter();
        moves.map(move |to| self.outcome(board.after(pair, to, rules)))
    }

    /// The network's estimates in points, by the pair that comes next.
    pub(super) fn estimates(&self, boards: &[Board], beam: &mut Beam) -> Vec<ByPair> {
        let mut outputs = BUILT_IN.rate(
            self.conditions.level,
            &Description::of_each(boards, &self.conditions, self.favours_length, beam),
        );
        outputs
            .as_flattened_mut()
            .iter_mut()
            .for_each(|it| *it = USUAL_POINTS + OUTPUT_POINTS * *it);
        outputs
    }
}
