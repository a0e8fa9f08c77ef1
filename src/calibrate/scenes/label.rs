//! What a scene shows and where, and the numbers that say so to the trainer.

use super::field::Codes;
use super::sheet::Area;

/// A scene has room for this many labels, and each for this many halves of NEXT boxes.
const LABELS: usize = 2;
const HALVES: usize = 4;
/// The numbers of one label: its kind, its area, 72 codes, and an area and a code for each half.
const NUMBERS: usize = 1 + 4 + 72 + 5 * HALVES;

pub(super) enum Shows {
    Field(Codes),
    /// Something that has a field's shape, and is none.
    Decoy,
}

pub(super) struct Label {
    pub area: Area,
    pub shows: Shows,
    /// Each half of a NEXT box, with the code of its piece or 0.
    pub next: Vec<(Area, u8)>,
}

impl Label {
    /// The same label after its picture is stretched by `scale` and moved by `shift`.
    pub(super) fn moved(self, scale: [f32; 2], shift: [f32; 2]) -> Self {
        let moved = |[x, y, w, h]: Area| {
            [x * scale[0] + shift[0], y * scale[1] + shift[1], w * scale[0], h * scale[1]]
        };
        let next = self.next.into_iter().map(|(area, code)| (moved(area), code)).collect();
        Self { area: moved(self.area), shows: self.shows, next }
    }
}

/// The kind is 1 for a field and 2 for a decoy. Whatever is missing is all zeros.
pub(super) fn numbers(labels: &[Label]) -> Vec<f32> {
    let of_label = |label: &Label| {
        let (kind, codes) = match label.shows {
            Shows::Field(codes) => (1.0, codes),
            Shows::Decoy => (2.0, Codes::default()),
        };
        let mut numbers = [&[kind], &label.area[..]].concat();
        numbers.extend(codes.as_flattened().iter().map(|&code| f32::from(code)));
        numbers
            .extend(label.next.iter().flat_map(|&([x, y, w, h], code)| [x, y, w, h, code.into()]));
        numbers.resize(NUMBERS, 0.0);
        numbers
    };
    let mut numbers: Vec<_> = labels.iter().flat_map(of_label).collect();
    numbers.resize(LABELS * NUMBERS, 0.0);
    numbers
}
