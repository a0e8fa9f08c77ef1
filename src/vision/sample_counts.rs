//! What all the samples of a cell amount to, where its five points settle nothing.

use super::colour::{Classifier, Pixel};
use super::patch::{Patch, SAMPLES};
use crate::puyo::{Cell, Colour};

/// Of a cell's samples: this many of one colour make a piece.
const PIECE_SAMPLES: u32 = 12;
/// This many that are neither background nor a piece make garbage.
const GARBAGE_SAMPLES: u32 = 10;
/// An empty cell has at most this many that are not background.
const STRAY_SAMPLES: u32 = 7;
/// The middle 4 by 4 samples, and those without their corners.
const MIDDLE: u64 = 0x0000_3C3C_3C3C_0000;
const CORE: u64 = 0x0000_183C_3C18_0000;

/// A cell's samples by what they are taken for, a bit each.
#[derive(Clone, Copy, Default)]
pub(super) struct SampleCounts {
    colours: [u64; 5],
    background: u64,
    other: u64,
}

impl SampleCounts {
    pub(super) fn of(patch: &Patch, classifier: &Classifier) -> Self {
        let mut masks = [0; 7];
        for (place, &sample) in patch.iter().enumerate() {
            let class = match classifier.pixel(sample) {
                Pixel::Piece(colour) => colour as usize,
                Pixel::Background => 5,
                Pixel::Other => 6,
            };
            masks[class] |= 1 << place;
        }
        let [colours @ .., background, other] = masks;
        Self { colours, background, other }
    }

    /// The commonest colour and its count, if it is common enough for a piece.
    fn piece(&self) -> Option<(Colour, u32)> {
        let counted = Colour::ALL.into_iter().zip(self.colours.map(u64::count_ones));
        counted.max_by_key(|&(_, count)| count).filter(|&(_, count)| count >= PIECE_SAMPLES)
    }

    /// How many samples are not of this colour.
    pub(super) fn other_than(&self, colour: Colour) -> usize {
        self.colours[colour as usize].count_zeros() as usize
    }

    /// The samples that are not background.
    pub(super) fn figure(&self) -> u64 {
        !self.background
    }

    pub(super) fn in_field(&self) -> Option<Cell> {
        let (figure, other) = (self.figure().count_ones(), self.other.count_ones());
        match self.piece() {
            Some((colour, count)) if 5 * count >= 2 * other => Some(Cell::Piece(colour)),
            _ if figure <= STRAY_SAMPLES => Some(Cell::Empty),
            _ if other >= GARBAGE_SAMPLES && 2 * other > figure => Some(Cell::Garbage),
            _ => None,
        }
    }

    /// Whether much of its figure is in the colour of one piece.
    pub(super) fn is_coloured(&self) -> bool {
        self.colours.iter().any(|colour| 5 * colour.count_ones() >= 2 * self.figure().count_ones())
    }

    pub(super) fn is_dot_or_ring(&self) -> bool {
        let figure = self.figure();
        let dot = figure & !MIDDLE == 0 && figure.count_ones() <= PIECE_SAMPLES;
        let quarters = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32];
        let ring = figure & CORE == 0
            && quarters.iter().all(|quarter| (figure & quarter).count_ones() >= 2);
        dot || ring
    }

    /// Whether it is lopsided or in strokes, as letters are and no piece is.
    pub(super) fn is_ragged(&self) -> bool {
        let figure = self.figure();
        let mirrored = figure.reverse_bits().swap_bytes();
        10 * (figure & mirrored).count_ones() < 6 * (figure | mirrored).count_ones()
    }

    /// A NEXT box holds no garbage, and may show much of its own frame.
    pub(super) fn in_next(&self) -> Option<Cell> {
        let bare = self.background.count_ones() >= SAMPLES as u32 - STRAY_SAMPLES;
        self.piece().map(|(colour, _)| Cell::Piece(colour)).or(bare.then_some(Cell::Empty))
    }
}
