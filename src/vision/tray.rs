//! Reads the garbage tray: the six icons in the row above a field.
//!
//! An icon is told by how much of its place it covers, and by its colour. A red one is a rock. Any
//! larger icon is read as a rock too, so a reading is the least that the tray can hold.

use super::colour::Rgb;
use super::patch::{Patch, SAMPLES, patch};
use super::{Frame, Picture, Rect};
use crate::puyo::{VISIBLE, WIDTH};

/// A sample that is this far from the empty tray's, in RGB, belongs to an icon.
const CHANGED: f32 = 60.0;
/// The fewest such samples in a small icon, and in a large one.
const SMALL: usize = SAMPLES / 10;
const LARGE: usize = SAMPLES * 2 / 5;
/// The icons for a rock and more are red or yellow. Their red exceeds their blue by this much.
const WARM: i32 = 50;
/// The empty tray is learned once both fields have been bare for this many frames.
const BARE_FRAMES: u32 = 6;

/// The row above a field, if the picture has room for it.
pub(super) fn area(field: Rect) -> Option<Rect> {
    let height = field.h / VISIBLE as u32;
    Some(Rect { y: field.y.checked_sub(height)?, h: height, ..field })
}

#[derive(Default)]
pub(super) struct TrayReader {
    /// How each place looks with no icon, and where the tray was then.
    empty: Option<(Rect, [Patch; WIDTH])>,
    /// The places as they have looked in the latest frames with bare fields, and in how many.
    bare: Option<([Patch; WIDTH], u32)>,
}

fn changed(now: &Patch, before: &Patch) -> impl Iterator<Item = Rgb> + Clone {
    now.iter().zip(before).filter(|(now, before)| now.distance(**before) > CHANGED).map(|it| *it.0)
}

fn icon(now: &Patch, empty: &Patch) -> u32 {
    let samples = changed(now, empty);
    match samples.clone().count() {
        ..SMALL => 0,
        SMALL..LARGE => 1,
        _ => match Rgb::mean(samples).0.map(i32::from) {
            [red, _, blue] if red - blue > WARM => 30,
            _ => 6,
        },
    }
}

impl TrayReader {
    /// The garbage over this field; `None` if it can't be told. `is_bare` says that a round is just
    /// starting, so that the tray is empty.
    pub(super) fn watch(
        &mut self,
        frame: &Frame,
        (field, picture): (Rect, &Picture),
        is_bare: bool,
    ) -> Option<u32> {
        let tray = area(field)?;
        let places: [Patch; WIDTH] =
            std::array::from_fn(|x| patch(frame, tray.part([x, 0], [WIDTH, 1])));
        let is_same = |other: &[Patch; WIDTH]| {
            places.iter().zip(other).all(|(now, before)| changed(now, before).count() < SMALL)
        };
        let frames = self.bare.filter(|bare| is_same(&bare.0)).map_or(1, |bare| bare.1 + 1);
        self.bare = is_bare.then_some((places, frames));
        if is_bare && frames >= BARE_FRAMES {
            self.empty = Some((tray, places));
        }
        let (_, empty) = self.empty.as_ref().filter(|empty| empty.0 == tray)?;
        let icons: [u32; WIDTH] = std::array::from_fn(|x| icon(&places[x], &empty[x]));
        // Some games draw a piece of the hidden row over the tray. Icons come largest first.
        let may_be_a_piece = |x: usize| icons[x] > 1 && picture.height(x) == VISIBLE;
        (icons.is_sorted_by(|a, b| a >= b) && !(0..WIDTH).any(may_be_a_piece))
            .then(|| icons.iter().sum())
    }
}
