//! Watches a game until it shows a field with its NEXT, so that no rectangle has to be given.

use crate::vision::{Edition, FoundField, Frame, Rect, find_fields};
use std::time::Duration;

/// The time between two searches of a frame. A search costs about a tenth of a second.
const SEARCH_EVERY: Duration = Duration::from_millis(250);
/// A known edition is believed when two searches in a row agree. Any other game is searched this
/// often, since its second NEXT box may be empty for a while, or its edition may still show.
const SEARCHES_OF_UNKNOWN: usize = 5;

#[derive(Default)]
pub(crate) struct Recogniser {
    /// The player to follow. With none, it is the left one, except in Amoebax, whose person sits on
    /// the right.
    side: Option<u8>,
    searched_at: Option<Duration>,
    /// The fullest view of one field in the latest searches, and how many of them found that field.
    best: Option<(FoundField, usize)>,
    /// The other field in the latest search.
    pub opponent: Option<FoundField>,
}

impl Recogniser {
    pub(crate) fn new(side: Option<u8>) -> Self {
        Self { side, ..Self::default() }
    }

    /// Returns the field, once it is beyond doubt.
    pub(crate) fn watch(&mut self, at: Duration, frame: &Frame) -> Option<FoundField> {
        if self.searched_at.is_some_and(|then| at < then + SEARCH_EVERY) {
            return None;
        }
        self.searched_at = Some(at);
        let earlier = self.best.take();
        let fields = find_fields(frame);
        let is_amoebax = fields.len() == 2 && fields[0].edition == Some(Edition::Amoebax);
        let found =
            FoundField::on_side(fields.clone(), self.side.or(is_amoebax.then_some(2))).ok()?;
        self.opponent = opponent_among(fields, found.layout.field);
        let fullness = |field: &FoundField| (field.edition.is_some(), field.layout.next.len());
        let (best, searches, is_confirmed) =
            match earlier.filter(|(best, _)| is_same_field(best, &found)) {
                Some((best, searches)) => {
                    let is_confirmed = found.edition.is_some() && found.edition == best.edition;
                    (
                        if fullness(&best) > fullness(&found) { best } else { found },
                        searches + 1,
                        is_confirmed,
                    )
                }
                None => (found, 1, false),
            };
        self.best = Some((best.clone(), searches));
        (is_confirmed || (searches >= SEARCHES_OF_UNKNOWN && !best.layout.next.is_empty()))
            .then_some(best)
    }
}

/// The first of these fields that lies beside the player's own.
pub(crate) fn opponent_among(fields: Vec<FoundField>, own: Rect) -> Option<FoundField> {
    let is_beside = |field: Rect| field.x >= own.right() || field.right() <= own.x;
    fields.into_iter().find(|found| is_beside(found.layout.field))
}

/// Whether two searches agree to within a third of a cell.
fn is_same_field(a: &FoundField, b: &FoundField) -> bool {
    let [a, b] = [a, b].map(|found| found.layout.field);
    [(a.x, b.x), (a.y, b.y), (a.right(), b.right()), (a.bottom(), b.bottom())]
        .iter()
        .all(|(own, other)| own.abs_diff(*other) <= a.h / 36)
}
