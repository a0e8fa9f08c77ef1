//! A second race, for the usual solo game. It builds for longer than a race that must suit every game,
//! and would take a poor field apart to build its own. So it plays only on fields that its evaluator thinks well of.

use super::beam::{Beam, Policy};
use super::budget::Meter;
use super::race::{self, SecondOpinion};
use super::setup::Setup;
use super::workers::Workers;
use super::{Candidate, Position, Search, position_seed, value};
use crate::puyo::Board;

/// From the least of these numbers of pieces on, a good field is worth more than an empty one by this
/// share for each piece, up to the greatest number. With `length`, about 98 in 100 of its own fields
/// pass, and few that a person or another preset built.
const GOOD_PIECES: [usize; 2] = [8, 60];
const GAIN_PER_PIECE: f32 = 0.0007;
/// The value network has a say from this many pieces on. There a beam, which knows its continuation,
/// most underrates the risk of losing the trigger.
const NEARLY_FULL: usize = 60;
/// Each turn past the preset's patience takes this much off the discount, for at most this many turns.
const DISCOUNT_PER_LATE_TURN: f32 = 0.002;
const MOST_LATE_TURNS: u32 = 35;

/// The indices of the candidates, best first. `None` if the position is one for another search.
pub(super) fn search(
    setup: &Setup,
    position: &Position,
    candidates: &[Candidate],
    workers: &mut Workers,
    meter: &mut Meter,
) -> Option<Vec<usize>> {
    let (settings, solo) = (&setup.settings, setup.settings.preset.solo?);
    let game = value::Game::with_any_aim(settings, position)?;
    let mut policy = setup.policy(&game.conditions, position);
    let suits = game.conditions.is_standard()
        && policy.form.is_none()
        && is_good(&position.board, candidates, &policy, &mut workers.beams(1)[0]);
    if !suits {
        return None;
    }
    let late = solo.patience.map_or(0, |patience| position.waited.saturating_sub(patience));
    policy.reward.as_mut()?.discount -= DISCOUNT_PER_LATE_TURN * late.min(MOST_LATE_TURNS) as f32;
    meter.replace_presets_limit(solo.nodes);
    let search = Search {
        policy,
        candidates,
        next: &position.pairs[1..],
        garbage: position.garbage,
        seed: position_seed(settings.seed, position),
    };
    let opinion = SecondOpinion { game: &game, weight: solo.value_weight };
    let is_wanted = solo.value_weight > 0.0 && position.board.count() >= NEARLY_FULL;
    Some(race::run(&search, solo.race, is_wanted.then_some(opinion), workers, meter))
}

fn is_good(board: &Board, candidates: &[Candidate], policy: &Policy, beam: &mut Beam) -> bool {
    let (pieces, [least, most]) = (board.count(), GOOD_PIECES);
    pieces < least || gain(candidates, policy, beam) >= GAIN_PER_PIECE * pieces.min(most) as f32
}

/// The share by which the best of the candidates' fields is worth more than an empty one.
fn gain(candidates: &[Candidate], policy: &Policy, beam: &mut Beam) -> f32 {
    beam.reset(1);
    beam.add_root(&Board::EMPTY, 0, 0);
    candidates.iter().for_each(|candidate| beam.add_root(&candidate.after, 0, 0));
    beam.rate_roots(policy);
    let (empty, after) = beam.entries().split_first().expect("the empty field is there");
    let best = after.iter().map(|entry| entry.value).max().unwrap_or(0);
    f32::from(best) / f32::from(empty.value.max(1)) - 1.0
}
