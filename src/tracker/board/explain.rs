//! Explains a picture that is not the predicted one: by another placement, by garbage, or not at all.

use super::compare::{differences, has_floaters};
use super::{Explanation, Tracker, stacked};
use crate::puyo::{Board, Cell, HEIGHT, Moves, VISIBLE, WIDTH};
use crate::tracker::{Look, Resync};
use crate::vision::Picture;

/// A difference that nothing explains must last this long.
const LASTING_MS: u64 = 700;
/// Or it must come back on this many turns in a row.
const STUBBORN_TURNS: u32 = 3;

impl Tracker {
    /// Weighs a picture that is not the predicted one.
    pub(super) fn reconsider(
        &mut self,
        likely: &Picture,
        safe: &Picture,
        look: Look,
    ) -> Option<(Explanation, Option<Resync>)> {
        let calm = !has_floaters(likely, look);
        let seen = self.as_seen(likely, look);
        let whole = differences(&seen, safe, look) == 0 && seen.popping(&self.rules) == [0; WIDTH];
        let clear = calm
            && whole
            && (0..WIDTH)
                .all(|x| (0..seen.height(x).min(VISIBLE)).all(|y| safe.get(x, y).is_some()));
        let adopted = |resync| {
            let mut board = seen;
            board.resolve(&self.rules);
            (Explanation { board, last: None, garbage: [0; WIDTH], disagreeing: 0 }, Some(resync))
        };
        let Some(best) = self.best_explanation(safe, look) else {
            return (clear || look.late).then(|| adopted(Resync::Joined));
        };
        let sent = self.last_move.and_then(|last| last.1);
        let explained = best.disagreeing == 0 && (calm || look.late);
        let lasting = look.watched_ms >= LASTING_MS
            || (look.late && (best.disagreeing > 2 || self.doubts > 0));
        if !explained && ((clear && lasting) || (look.late && self.doubts + 1 >= STUBBORN_TURNS)) {
            self.doubts = 0;
            return Some(adopted(if sent.is_some() {
                Resync::Unexplained
            } else {
                Resync::Joined
            }));
        }
        if !explained && !look.late {
            return None;
        }
        self.doubts = if explained { 0 } else { self.doubts + 1 };
        let resync = match (sent, best.last) {
            (None, _) => Some(Resync::Joined),
            (_, None) => Some(Resync::Unexplained),
            (Some(sent), Some(last)) if sent != last.placement => Some(Resync::Misdrop),
            _ => self.prediction().filter(|own| own.board != best.board).map(|own| {
                let revealed = best.board.count() > own.board.count() && best.garbage == [0; WIDTH];
                if revealed { Resync::Unexplained } else { Resync::Garbage }
            }),
        };
        Some((best, resync))
    }

    /// Tries every place that the last pair could have gone, with any garbage on top, and returns
    /// the one that
    /// fits the picture best. The planned place wins ties, and wins close calls when nothing fits
    /// exactly.
    fn best_explanation(&self, picture: &Picture, look: Look) -> Option<Explanation> {
        let board = self.board?;
        let anywhere = self
            .last_move
            .into_iter()
            .flat_map(|(pair, _)| Moves::ALL.iter().map(move |p| self.placed(board, pair, p)));
        let unplaced = Explanation { board, last: None, garbage: [0; WIDTH], disagreeing: 0 };
        let sent = self.last_move.and_then(|last| last.1);
        // Last turn's garbage may have been misread text, so try the board without it, in every set
        // of columns.
        let unburied =
            (1..1 << WIDTH).filter(|_| self.before_garbage != board).filter_map(|columns: u32| {
                let board = stacked(|x| {
                    if columns >> x & 1 == 1 { &self.before_garbage } else { &board }.column(x)
                });
                Some(self.placed(board, self.last_move?.0, sent?))
            });
        // If someone else's pair has left no trace, it went into the hidden row.
        let (early, late) =
            if sent.is_some() { (Some(unplaced), None) } else { (None, Some(unplaced)) };
        let explanations = self
            .prediction()
            .into_iter()
            .chain(unburied)
            .chain(early)
            .chain(anywhere)
            .chain(late)
            .map(|mut explanation| {
                for x in 0..WIDTH {
                    // A pop brings down whatever lay unseen in the hidden row.
                    let top = explanation.board.height(x);
                    if let Some(piece @ Cell::Piece(_)) = picture.get(x, top)
                        && self.suspect[x]
                        && board.height(x) == VISIBLE
                        && !look.may_show_pair(picture, x, top)
                    {
                        explanation.board.push(x, piece);
                    }
                    while picture.get(x, explanation.board.height(x)) == Some(Cell::Garbage)
                        && !look.may_show_pair(picture, x, explanation.board.height(x))
                    {
                        explanation.board.push(x, Cell::Garbage);
                        explanation.garbage[x] += 1;
                    }
                }
                Explanation {
                    disagreeing: differences(&explanation.board, picture, look),
                    ..explanation
                }
            });
        explanations.min_by_key(|explanation| {
            let planned = sent.is_some() && explanation.last.map(|last| last.placement) == sent;
            explanation.disagreeing + if planned || explanation.disagreeing == 0 { 0 } else { 2 }
        })
    }

    /// The stacks in a picture. Cells that can't be told, and the hidden row, come from the guess.
    fn as_seen(&self, picture: &Picture, look: Look) -> Board {
        let (guess, mut board) = (self.expected(), Board::EMPTY);
        for x in 0..WIDTH {
            let clear_of_pair = |&y: &usize| {
                !look.may_show_pair(picture, x, y) || picture.get(x, y) == Some(guess.get(x, y))
            };
            let known = (0..picture.height(x))
                .take_while(clear_of_pair)
                .filter(|&y| picture.get(x, y).is_some() || y < guess.height(x));
            for y in 0..known.last().map_or(0, |top| top + 1) {
                let guessed = Some(guess.get(x, y)).filter(|&cell| cell != Cell::Empty);
                board.push(x, picture.get(x, y).or(guessed).unwrap_or(Cell::Garbage));
            }
            if guess.height(x) == HEIGHT && board.column(x).eq(guess.column(x).take(VISIBLE)) {
                board.push(x, guess.get(x, VISIBLE));
            }
        }
        board
    }
}
