//! A picture behind the field: how each cell looks when it is empty.
//!
//! A few shades describe a plain or patterned field. They can't describe a portrait, which may hold
//! every piece's colour somewhere.

use super::colour::Rgb;
use super::patch::{Patch, SAMPLES};
use crate::puyo::{VISIBLE, WIDTH};
use serde::{Deserialize, Serialize};

/// Stored as one text for each cell, column by column from the floor: three hexadecimal digits a
/// sample, or nothing for a cell that was never seen empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Backdrop(Vec<Option<Patch>>);

/// A sample this near to the backdrop's, in each channel, is the backdrop.
const NEAR: u8 = 26;

impl Backdrop {
    pub(crate) fn from_fn(empty: impl Fn(usize, usize) -> Option<Patch>) -> Self {
        let stored = |sample: Rgb| Rgb(sample.0.map(|channel| channel & 0xF0 | 8));
        let cell = |index| Some(empty(index / VISIBLE, index % VISIBLE)?.map(stored));
        Self((0..WIDTH * VISIBLE).map(cell).collect())
    }

    /// `None` if it was never seen empty.
    pub(crate) fn cell(&self, x: usize, y: usize) -> Option<&Patch> {
        self.0[x * VISIBLE + y].as_ref()
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = Rgb> {
        self.0.iter().flatten().flatten().copied()
    }

    /// Paints `plain` over the samples of a cell that show the backdrop.
    pub(crate) fn erase(&self, x: usize, y: usize, patch: &mut Patch, plain: Rgb) {
        for (sample, behind) in patch.iter_mut().zip(self.0[x * VISIBLE + y].iter().flatten()) {
            if (0..3).all(|channel| sample.0[channel].abs_diff(behind.0[channel]) <= NEAR) {
                *sample = plain;
            }
        }
    }
}

impl From<Backdrop> for Vec<String> {
    fn from(backdrop: Backdrop) -> Self {
        let digit = |channel: u8| char::from_digit(u32::from(channel >> 4), 16);
        let text = |cell: &Option<Patch>| {
            cell.iter().flatten().flat_map(|sample| sample.0).filter_map(digit).collect()
        };
        backdrop.0.iter().map(text).collect()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`backdrop` is damaged; delete it, and run `rensaku setup` again")]
pub(crate) struct DamagedBackdrop;

impl TryFrom<Vec<String>> for Backdrop {
    type Error = DamagedBackdrop;

    fn try_from(texts: Vec<String>) -> Result<Self, Self::Error> {
        let cell = |text: &String| {
            let channels = text.chars().map(|digit| Some((digit.to_digit(16)? as u8) << 4 | 8));
            let channels: Vec<u8> = channels.collect::<Option<_>>()?;
            let sample = |place: usize| Rgb(channels.as_chunks::<3>().0[place]);
            let whole = (channels.len() == 3 * SAMPLES).then(|| std::array::from_fn(sample));
            (whole.is_some() || text.is_empty()).then_some(whole)
        };
        let cells: Option<Vec<_>> = texts.iter().map(cell).collect();
        let cells = cells.filter(|cells| cells.len() == WIDTH * VISIBLE);
        cells.map(Self).ok_or(DamagedBackdrop)
    }
}
