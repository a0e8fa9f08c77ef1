//! Learns a game's colours, and where to sample them, from pictures of it.

use super::background::{self, Shades};
use super::cell_samples::CellSamples;
use super::empty;
use super::pieces::{self, Piece};
use crate::profile::Profile;
use crate::puyo::WIDTH;
use crate::vision::backdrop::Backdrop;
use crate::vision::colour::{Classifier, Palette, Pixel, Rgb, hue_gap};
use crate::vision::patch::{self, Patch, SAMPLES, SIDE};
use crate::vision::{Layout, LayoutError, Picture, Reader};

/// The most frames that are learned from.
const MOST_FRAMES: usize = 160;
/// Two colours nearer in hue than this are worth a warning.
const CLOSE_HUES: f32 = 25.0;

impl CellSamples {
    /// The pieces in the first NEXT box, and those that rest on the floor, which leaves out banners.
    /// The top `doubtful` cells of each stack are left out too.
    fn pieces(&self, background: &Shades, doubtful: usize) -> Vec<Piece<'_>> {
        let stacks = self.field.iter().map(|column| {
            let height = column.iter().take_while(|patch| background.share(patch) < 0.8).count();
            &column[..height.saturating_sub(doubtful)]
        });
        let stacks = stacks.chain(self.next.first().map(|halves| &halves[..])).enumerate();
        let cells = stacks
            .flat_map(|(x, stack)| stack.iter().enumerate().map(move |(y, patch)| ((x, y), patch)));
        let piece = |(place, patch)| {
            Some(Piece { place, patch, shade: pieces::main_shade(patch, background)? })
        };
        // A ring round nothing marks where the pair will land.
        let is_solid = |patch: &Patch| {
            patch::MIDDLE.iter().filter(|&&place| !background.holds(patch[place])).count() > 4
        };
        cells
            .filter(|cell| is_solid(cell.1))
            .filter_map(piece)
            .filter(|piece| piece.place.0 < WIDTH || !is_empty_box(piece.patch, piece.shade))
            .collect()
    }

    /// What shows behind the pair in the first NEXT box: the corners that no piece reaches into.
    fn behind_next(&self, background: &Shades) -> Vec<Rgb> {
        let uncovered = |half: &Patch| {
            let piece =
                pieces::main_shade(half, background).filter(|&shade| !is_empty_box(half, shade));
            let corners = patch::CORNERS.map(|place| half[place]).into_iter();
            corners.filter(move |&corner| piece.is_none_or(|shade| !is_same_shade(corner, shade)))
        };
        self.next.iter().take(1).flatten().flat_map(uncovered).collect()
    }
}

fn is_same_shade(a: Rgb, b: Rgb) -> bool {
    a.distance(b) < 25.0
}

/// A NEXT box that is mostly empty has its main shade, its own background, out to the corners.
fn is_empty_box(half: &Patch, shade: Rgb) -> bool {
    patch::CORNERS.iter().filter(|&&place| is_same_shade(half[place], shade)).count() >= 3
}

/// All that was seen of a game.
#[derive(Default)]
pub(crate) struct Observations {
    pub frames: Vec<CellSamples>,
    /// Whether the frames are of one game, in order.
    pub in_order: bool,
    /// How far a still piece's hue wanders between frames, in degrees, where known.
    pub hue_noise: f32,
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
pub(crate) fn learn(layout: &Layout, seen: &Observations) -> Result<Profile, LearnError> {
    let frames: Vec<_> =
        seen.frames.iter().step_by(seen.frames.len().div_ceil(MOST_FRAMES).max(1)).collect();
    let some =
        if seen.in_order { empty::first_shades(&seen.frames) } else { background::guess(&frames) };
    let mut background = background::grown(&frames, some);
    let backdrop = empty::backdrop(&seen.frames, &background).filter(|_| seen.in_order);
    if backdrop.is_some() {
        background = Shades { shades: vec![Rgb::default()], tolerance: 0.0 };
    }
    let erased = |samples: &&CellSamples| {
        let mut samples = CellSamples::clone(samples);
        for (x, y) in Picture::places() {
            backdrop
                .as_ref()
                .inspect(|behind| behind.erase(x, y, &mut samples.field[x][y], Rgb::default()));
        }
        samples
    };
    let erased: Vec<_> = frames.iter().map(erased).collect();
    let scenery = [
        frames.iter().flat_map(|samples| samples.behind_next(&background)).collect(),
        backdrop.iter().flat_map(Backdrop::samples).collect(),
    ];
    let without = |doubtful: usize| {
        let shown: Vec<_> =
            erased.iter().flat_map(|samples| samples.pieces(&background, doubtful)).collect();
        let dealt = shown.iter().filter(|piece| seen.in_order && piece.place.0 == WIDTH);
        let dealt: Vec<_> = dealt.map(|piece| piece.shade).collect();
        let clusters = pieces::without_false_colours(
            pieces::colours(&shown, seen.hue_noise),
            &scenery,
            &dealt,
        );
        tracing::debug!(doubtful, pieces = shown.len(), ?clusters, "colours");
        let mut palette = Palette {
            background: background.shades.clone(),
            tolerance: background.tolerance.clamp(24.0, 90.0) as u8,
            backdrop: backdrop.clone(),
            ..Palette::default()
        };
        for (colour, &shade) in pieces::name(&clusters).into_iter().zip(&clusters) {
            palette.set(colour, shade);
        }
        let points = best_points(&shown, &Classifier::new(&palette, &palette.background));
        (!clusters.is_empty()).then(|| Profile::new(Layout { points, ..layout.clone() }, palette))
    };
    // The top two cells of a stack may be a ghost, whose colours are mixed with the background's.
    match without(2).filter(|ghost_aware| has_ghost(ghost_aware, &frames)) {
        Some(mut ghost_aware) => {
            ghost_aware.colours.ghost = true;
            Ok(ghost_aware)
        }
        None => without(0).ok_or(LearnError::NoPieces),
    }
}

/// Whether many frames show one or two faint cells on top of the stacks, and hardly any show more.
fn has_ghost(profile: &Profile, frames: &[&CellSamples]) -> bool {
    let readers =
        [false, true].map(|ghost| Reader::new(&Palette { ghost, ..profile.colours.clone() }));
    let faint = |samples: &&CellSamples| {
        let [plain, ghost_aware] = readers
            .each_ref()
            .map(|reader| reader.field(profile.screen.points, |x, y| samples.field[x][y]).0);
        let lowered: usize =
            (0..WIDTH).map(|x| plain.height(x).saturating_sub(ghost_aware.height(x))).sum();
        (lowered, plain.filled().abs_diff(ghost_aware.filled()))
    };
    let found: Vec<_> = frames.iter().map(faint).collect();
    let with_ghost =
        found.iter().filter(|&&(lowered, all)| (1..=2).contains(&all) && lowered == all).count();
    let spoilt = found.iter().filter(|found| found.1 > 2).count();
    tracing::debug!(frames = frames.len(), with_ghost, spoilt, "ghost");
    4 * with_ghost > frames.len().max(4) && 8 * spoilt < with_ghost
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
    let unknown = |backdrop: &Backdrop| (0..WIDTH).any(|x| backdrop.cell(x, 0).is_none());
    if palette.backdrop.as_ref().is_some_and(unknown) {
        warnings.push("pieces hid a part of the picture behind the field; for the best reading, run setup again as a game begins".into());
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
