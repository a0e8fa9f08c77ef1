//! Finds the Puyo fields in any picture, with their NEXT boxes, and recognises known editions.

mod edition;
mod next_boxes;
mod rectangles;

pub(crate) use edition::Edition;

use super::network::Area;
use super::{FieldClassifier, Frame, Layout, Reading, orbs};
use crate::puyo::{VISIBLE, WIDTH};
use rectangles::Correction;

/// A field that can't be told in more cells than this is covered, or belongs to another game.
const MOST_UNKNOWN: usize = 18;
/// Whatever is smaller than this share of the tallest field is scenery.
const SMALLEST_SHARE: f32 = 0.7;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoField {
    #[error("no Puyo field was found in it; give a picture that shows all 6 by 12 cells of one")]
    AtAll,
    #[error("no Puyo field was found on side {0}; choose another side")]
    OnSide(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FoundField {
    /// 1 is the left.
    pub side: u8,
    pub layout: Layout,
    pub edition: Option<Edition>,
}

impl FoundField {
    /// With no side, the left field is taken.
    pub(crate) fn on_side(fields: Vec<Self>, side: Option<u8>) -> Result<Self, NoField> {
        let missing = side.filter(|_| !fields.is_empty()).map_or(NoField::AtAll, NoField::OnSide);
        fields.into_iter().find(|field| side.is_none_or(|side| side == field.side)).ok_or(missing)
    }

    pub(crate) fn read(&self, frame: &Frame) -> Reading {
        FieldClassifier::new(self.layout.clone()).watch(frame).with_gravity().reading()
    }

    /// Whether a later frame still shows a field at this place, and not a menu.
    pub(crate) fn is_in(&self, frame: &Frame) -> bool {
        Correction::of(frame, self.layout.field.into()).is_field()
    }
}

/// From left to right.
pub(crate) fn find_fields(frame: &Frame) -> Vec<FoundField> {
    let areas = rectangles::fields(frame);
    // A known layout says where the other player's field is, and where the NEXT boxes are.
    let mut players = edition::recognise(frame, &areas);
    let known = players.first().map(|player| player.field);
    if players.len() < 2 {
        let may_be_another = |area: &&Area| {
            known.is_none_or(|known| {
                known.overlap(**area) < 0.2 && (area.h - known.h).abs() < known.h / 12.0
            })
        };
        let next = |field: Area| next_boxes::beside(frame, field, &areas);
        let player = |&field: &Area| Player { field, next: next(field), side: None, edition: None };
        players.extend(areas.iter().filter(may_be_another).map(player));
    }
    let mut fields: Vec<_> =
        players.into_iter().filter_map(|player| player.checked(frame)).collect();
    // Orbs look like pieces. A crowded Puyo field may pass for orbs too, but then on its own rows.
    if let Some(board) =
        (known.is_none() && !fields.is_empty()).then(|| orbs::find(frame)).flatten()
    {
        let row = board.rect.h as f32 / board.size.height() as f32;
        fields.retain(|found| {
            (found.layout.field.h as f32 / VISIBLE as f32 / row - 1.0).abs() < 0.08
        });
    }
    let tallest = fields.iter().map(|found| found.layout.field.h).max().unwrap_or(0);
    fields.retain(|found| found.layout.field.h as f32 > SMALLEST_SHARE * tallest as f32);
    fields.sort_by_key(|field| field.layout.field.x);
    if fields.len() > 1 {
        (1..).zip(&mut fields).for_each(|(side, field)| field.side = side);
    }
    fields
}

/// One player's part of the screen.
struct Player {
    field: Area,
    next: Vec<Area>,
    /// The side, if the layout is a known one.
    side: Option<u8>,
    edition: Option<Edition>,
}

impl Player {
    /// An empty field is only a tall panel, so without pieces it needs a NEXT box to count.
    fn checked(self, frame: &Frame) -> Option<FoundField> {
        let size = frame.dimensions().into();
        let mut layout = Layout::new(size, self.field.rect(size), Vec::new());
        layout.check().ok()?;
        let field = FieldClassifier::new(layout.clone()).watch(frame).reading().field;
        for next in self.next.iter().take_while(|next| next.is_mostly_in(frame)) {
            let more =
                Layout { next: [&layout.next[..], &[next.rect(size)]].concat(), ..layout.clone() };
            if more.check().is_err() {
                break;
            }
            layout = more;
        }
        let resting: usize =
            (0..WIDTH).map(|x| field.0[x][..field.height(x)].iter().flatten().count()).sum();
        let is_field = self.side.is_some()
            || (field.unknown() <= MOST_UNKNOWN
                && (resting >= 2 * field.unknown() + 2 || !layout.next.is_empty()));
        is_field.then(|| FoundField { side: self.side.unwrap_or(1), layout, edition: self.edition })
    }
}
