//! Learns a game's colours, and where to sample them, from pictures of it.

use super::Profile;
use super::background::{self, Shades};
use super::pieces::{self, Piece};
use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::colour::{Classifier, Palette, Pixel, hue_gap};
use crate::vision::patch::{Patch, SAMPLES, SIDE, patch};
use crate::vision::{Frame, Layout, LayoutError};

/// Shots that are learned from, at most.
const MOST_SHOTS: usize = 160;
/// Two colours nearer in hue than this are worth a warning.
const CLOSE_HUES: f32 = 25.0;

/// The samples of every cell of one picture.
#[derive(Clone)]
pub(crate) struct Shot {
    pub(super) field: Box<[[Patch; VISIBLE]; WIDTH]>,
    /// Each NEXT box's axis and child.
    pub(super) next: Vec<[Patch; 2]>,
}

impl Shot {
    pub(crate) fn of(frame: &Frame, layout: &Layout) -> Result<Self, LayoutError> {
        let layout = layout.resized([frame.width(), frame.height()])?;
        let field =
            std::array::from_fn(|x| std::array::from_fn(|y| patch(frame, layout.cell(x, y))));
        let next = layout.previews().map(|halves| halves.map(|half| patch(frame, half))).collect();
        Ok(Self { field: Box::new(field), next })
    }

    /// The pieces in the first NEXT box, and those that rest on the floor, which leaves out banners.
    pub(super) fn pieces(&self, background: &Shades) -> Vec<Piece<'_>> {
        let columns = self
            .field
            .iter()
            .map(|column| &column[..])
            .chain(self.next.first().map(|halves| &halves[..]));
        let stacks = columns.enumerate().flat_map(|(x, column)| {
            let stack = column.iter().take_while(|patch| background.share(patch) < 0.8).enumerate();
            stack.filter_map(move |(y, patch)| {
                Some(Piece { place: (x, y), patch, shade: pieces::main_shade(patch, background)? })
            })
        });
        stacks.collect()
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LearnError {
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error(
        "no pieces can be seen in the field or in NEXT; check the rectangles, and use a game in \
         progress rather than a menu"
    )]
    NoPieces,
}

/// A profile with the layout's rectangles, and the defaults for whatever pictures can't show.
/// `hue_noise` is how far a still piece's hue wanders between frames, in degrees, where known.
pub(crate) fn learn(
    layout: &Layout,
    shots: &[Shot],
    hue_noise: f32,
) -> Result<Profile, LearnError> {
    let shots: Vec<_> = shots.iter().step_by(shots.len().div_ceil(MOST_SHOTS).max(1)).collect();
    let background = background::learn(&shots);
    let shown: Vec<_> = shots.iter().flat_map(|shot| shot.pieces(&background)).collect();
    let heaps = pieces::colours(&shown, hue_noise);
    if heaps.is_empty() {
        return Err(LearnError::NoPieces);
    }
    let tolerance = background.tolerance.clamp(24.0, 90.0) as u8;
    let mut palette =
        Palette { background: background.shades.clone(), tolerance, ..Palette::default() };
    for (colour, &shade) in pieces::name(&heaps).into_iter().zip(&heaps) {
        palette.set(colour, shade);
    }
    let points = best_points(&shown, &Classifier::new(&palette, &palette.background));
    Ok(Profile::new(Layout { points, ..layout.clone() }, palette))
}

/// The five places, none beside another, that most often show their piece's colour.
fn best_points(shown: &[Piece], classifier: &Classifier) -> [[u8; 2]; 5] {
    let mut hits = [0usize; SAMPLES];
    for &Piece { patch, shade, .. } in shown {
        let own = classifier.by_hue(shade).map(Pixel::Piece);
        hits.iter_mut()
            .zip(patch)
            .for_each(|(hits, &pixel)| *hits += usize::from(Some(classifier.pixel(pixel)) == own));
    }
    let mut points = [[0; 2]; 5];
    for chosen in 0..points.len() {
        let places = (0..SAMPLES)
            .map(|place| (hits[place], [place % SIDE, place / SIDE].map(|at| at as u8)));
        let apart = |[x, y]: [u8; 2]| {
            points[..chosen].iter().all(|&[px, py]| x.abs_diff(px).max(y.abs_diff(py)) > 1)
        };
        // Points in both halves of the cell keep a piece between two rows from passing for a whole one.
        let half =
            |[_, y]: [u8; 2]| chosen == 4 || (usize::from(y) < SIDE / 2) == (chosen % 2 == 0);
        let best =
            places.filter(|&(_, point)| apart(point) && half(point)).max_by_key(|place| place.0);
        points[chosen] = best.map_or([0; 2], |place| place.1);
    }
    points
}

/// What a user should know about the colours that were learned.
pub(crate) fn warnings(palette: &Palette) -> Vec<String> {
    let pieces: Vec<_> = palette.pieces().collect();
    let mut warnings = Vec::new();
    if pieces.len() < 4 {
        warnings.push(format!(
            "only {} colours were seen; if the game has more, run setup again on a fuller field",
            pieces.len()
        ));
    }
    for (index, (first, a)) in pieces.iter().enumerate() {
        for (second, b) in &pieces[..index] {
            let gap = hue_gap(a.hue(), b.hue());
            if gap < CLOSE_HUES {
                let (first, second) = (first.letter(), second.letter());
                warnings.push(format!("{second} and {first} are only {gap:.0} degrees apart in hue; if they get mixed up, raise `lead`"));
            }
        }
    }
    warnings
}
