//! Plays by the value network, which knows what a board is worth to a player who can't see the queue.
//!
//! It is far larger than a beam's evaluators, and judges its own fields so well that a small search is enough.
//! It knows only the usual game and such fields, so a preset keeps its race for the rest.

mod description;
mod game;
mod layer;
mod network;
#[cfg(test)]
mod tests;
mod tree;

use super::beam::Beam;
use super::budget::Meter;
use super::form::{self, Form};
use super::workers::Workers;
use super::{Candidate, Position, Settings};
use crate::puyo::Board;
pub(super) use game::Game;
use std::sync::LazyLock;
pub(super) use tree::Tree;

/// The network can't tell poor fields apart, and would tidy one for ever. To it, most fields that people build
/// are poor. From the least of these numbers of pieces on, a good field is worth more than an empty one by
/// this share for each piece, up to the greatest number.
const GOOD_PIECES: [usize; 2] = [8, 30];
const GAIN_PER_PIECE: f32 = 0.0022;

/// Unpacks the weights, so that the first move's time is not spent on them.
pub(super) fn prepare() {
    LazyLock::force(&network::BUILT_IN);
    LazyLock::force(&game::FORMS);
}

/// The indices of the candidates, best first. `None` if the position is one for the preset's race.
pub(super) fn search(
    settings: &Settings,
    position: &Position,
    candidates: &[Candidate],
    workers: &mut Workers,
    meter: &mut Meter,
) -> Option<Vec<usize>> {
    let (cost, mut game) = (settings.preset.value_cost?, Game::of(settings, position)?);
    let worths = forms_to_try(settings, &position.board).find_map(|form| {
        game.form = form;
        let beam = &mut workers.beams(1)[0];
        let tree = Tree::new(&game, candidates, &position.pairs[1..], beam);
        let least = least_good_worth(&game, &position.board, beam);
        tree.worths().iter().any(|&worth| worth >= least).then(|| tree.search(cost, workers, meter))
    })?;
    let mut order: Vec<_> = (0..worths.len()).collect();
    order.sort_by(|&a, &b| worths[b].total_cmp(&worths[a]));
    Some(order)
}

/// The values for `Game::form`, in turn. The race builds a form better, and the network takes over once it stands.
/// Even if no form was asked for, the network knows a field that stands on one better when it is told so.
fn forms_to_try(settings: &Settings, board: &Board) -> impl Iterator<Item = Option<usize>> {
    let wanted = settings.form.as_ref().filter(|form| form.missing(board).is_some());
    let fits = |form: &Form| form.missing(board) == Some(0) && wanted.is_none_or(|it| it == form);
    // On stairs the race plays better.
    let finished = game::FORMS.iter().position(fits).filter(|&it| form::BUILT_IN[it].0 != "stairs");
    wanted.is_none().then_some(None).into_iter().chain(finished.map(Some))
}

fn least_good_worth(game: &Game, board: &Board, beam: &mut Beam) -> f32 {
    let (pieces, [least, most]) = (board.count(), GOOD_PIECES);
    if pieces < least {
        return f32::MIN;
    }
    let empty = tree::mean(game.estimates(&[Board::EMPTY], beam)[0], game::CHANCES);
    empty * (1.0 + GAIN_PER_PIECE * pieces.min(most) as f32)
}
