//! The solo game as the value network knows it. A board is worth the chain that it leads to, less a discount
//! for each pair of waiting. The figures here are those that the network was trained with, in scripts/value/solo.h.

use super::description::Description;
use super::network::{BUILT_IN, ByPair, PAIRS};
use crate::planner::beam::Beam;
use crate::planner::conditions::Conditions;
use crate::planner::eval::describe::by_colour::COLOURS;
use crate::planner::form::{self, Form};
use crate::planner::reward::Goal;
use crate::planner::{Position, Reward, Settings};
use crate::puyo::{Board, Chain, Pair, Rules};
use std::sync::LazyLock;

/// An output of 0 stands for `USUAL_POINTS`, and each 1 for `OUTPUT_POINTS` more.
const USUAL_POINTS: f32 = 100_000.0;
const OUTPUT_POINTS: f32 = 20_000.0;
pub(super) const LOST_POINTS: f32 = -100_000.0;
pub(super) const DISCOUNT: f32 = 0.995;
/// Play goes on after a chain of up to this many links.
const TIDY_LINKS: u32 = 3;
/// What a board loses while its form is unfinished, and what it loses if it departs from the form.
const FORM_UNFINISHED: f32 = 1_000.0;
const FORM_BROKEN: f32 = 40_000.0;
/// How likely each of `PAIRS` is. A pair of two colours comes in two ways up.
pub(super) const CHANCES: ByPair = {
    let (double, mixed) = (1.0 / 16.0, 2.0 / 16.0);
    [double, double, double, double, mixed, mixed, mixed, mixed, mixed, mixed]
};

/// The network was trained with the built-in forms, in this order.
pub(super) static FORMS: LazyLock<[Form; 3]> = LazyLock::new(|| {
    form::BUILT_IN.map(|it| Form::from_toml(it.1).expect("a test reads each form"))
});

pub(in crate::planner) struct Game {
    pub conditions: Conditions,
    pub favours_length: bool,
    /// The place in `FORMS` of a form that is to be kept.
    pub form: Option<usize>,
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
        let has_aim = settings.preset.race()?.reward().aim > 0;
        Self::with_any_aim(settings, position).filter(|_| !has_aim)
    }

    /// As `of`, but an aim is ignored.
    pub(in crate::planner) fn with_any_aim(
        settings: &Settings,
        position: &Position,
    ) -> Option<Self> {
        let (preset, conditions) = (&settings.preset, Conditions::seen(position, settings.colours));
        let Rules { spawn, death_row, hidden_pops, ceilings, .. } = conditions.rules;
        let knows_game = conditions.colours.len() == COLOURS
            && !conditions.physics.garbage
            && (spawn, hidden_pops) == (Rules::TSU.spawn, false)
            && (10..=Rules::TSU.death_row).contains(&death_row)
            && ceilings.iter().all(|&ceiling| ceiling >= 7);
        let favour_length = preset.race()?.reward().favour_length;
        // The network builds for as long as that pays, so it is no guide to a lower goal.
        let knows_goal = preset.fire_at as f32 >= Goal::POINTS
            && preset.fire_chain.is_none()
            && [0.0, 1.0].contains(&favour_length);
        (knows_game && knows_goal).then_some(Self {
            conditions,
            favours_length: favour_length == 1.0,
            form: None,
        })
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
        let mut described =
            Description::of_each(boards, &self.conditions, self.favours_length, beam);
        let mut usual = vec![USUAL_POINTS; boards.len()];
        if let Some(index) = self.form {
            for ((board, description), usual) in boards.iter().zip(&mut described).zip(&mut usual) {
                let missing = FORMS[index].missing(board);
                missing.into_iter().for_each(|missing| description.tell_form(index, missing));
                *usual -=
                    missing.map_or(FORM_BROKEN, |cells| cells.min(1) as f32 * FORM_UNFINISHED);
            }
        }
        let outputs = BUILT_IN.rate(self.conditions.level, &described).into_iter().zip(usual);
        outputs.map(|(outputs, usual)| outputs.map(|it| usual + OUTPUT_POINTS * it)).collect()
    }
}
