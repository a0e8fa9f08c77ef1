//! Reads a game's frames by its profile's colours, and keeps doing so when its window changes size or
//! its colours fade.

use super::colour::{Palette, Rgb};
use super::patch::patch;
use super::reader::Reader;
use super::tone::{PaletteDistance, Tone};
use super::{Frame, Layout, LayoutError, Picture, Reading};
use crate::puyo::{Cell, WIDTH};

/// Frames between two tries at a better tone or layout.
const RETRY_EVERY: u32 = 12;
/// After a change of size, layouts are compared this many times: a game takes a moment to redraw.
const LAYOUT_TRIES: u32 = 8;
/// With this many cells unknown or garbage, the tone may be off.
const MANY_UNCLEAR: usize = 18;

pub(super) struct FirstStage {
    reader: Reader,
    distance: PaletteDistance,
    original: Layout,
    /// The layout for frames of the size last seen.
    layout: Layout,
    /// Tries that are left at finding a better layout.
    tries: u32,
    tone: Tone,
    /// Frames until the next try.
    pause: u32,
}

impl FirstStage {
    pub(super) fn new(layout: Layout, palette: &Palette) -> Self {
        let (reader, distance) = (Reader::new(palette), PaletteDistance::new(palette));
        Self {
            reader,
            distance,
            original: layout.clone(),
            layout,
            tries: 0,
            tone: Tone::PLAIN,
            pause: 0,
        }
    }

    /// The layout that the next frame will be read by, unless all of that frame is needed to find one.
    pub(super) fn settled_layout(&self, size: [u32; 2]) -> Option<&Layout> {
        (size == self.layout.size && (self.tries == 0 || self.pause > 0)).then_some(&self.layout)
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Forgets what earlier frames showed.
    pub(super) fn reset(&mut self) {
        (self.layout, self.tries, self.tone, self.pause) =
            (self.original.clone(), 0, Tone::PLAIN, 0);
    }

    /// Reads the next frame of a game.
    pub(super) fn watch(&mut self, frame: &Frame) -> Result<Reading, LayoutError> {
        let size = [frame.width(), frame.height()];
        let due = self.pause == 0;
        self.pause = self.pause.saturating_sub(1);
        if size != self.layout.size {
            self.layout = self.fitted(frame)?;
            self.tries = if size == self.original.size { 0 } else { LAYOUT_TRIES };
        } else if due && self.tries > 0 {
            // While the game shows nothing that can be read, no try is used up.
            if let Ok(layout) = self.fitted(frame) {
                (self.layout, self.tries) = (layout, self.tries - 1);
            }
            self.pause = RETRY_EVERY;
        }
        let reading = self.reader.read(frame, &self.layout, self.tone);
        // A black frame or a flash may have set the tone, and must not spoil the frames after it.
        if self.tone != Tone::PLAIN && unclear_cells(&reading) >= MANY_UNCLEAR {
            let plain = self.reader.read(frame, &self.layout, Tone::PLAIN);
            if unclear_cells(&plain) < MANY_UNCLEAR {
                self.tone = Tone::PLAIN;
                return Ok(plain);
            }
        }
        if !due || (self.tone == Tone::PLAIN && unclear_cells(&reading) < MANY_UNCLEAR) {
            return Ok(reading);
        }
        self.pause = RETRY_EVERY;
        Ok(self.with_best_tone(frame, reading))
    }

    /// Takes the tone under which the frame reads best. `reading` used the present tone.
    fn with_best_tone(&mut self, frame: &Frame, reading: Reading) -> Reading {
        let (field, next) = (field_samples(frame, &self.layout), next_samples(frame, &self.layout));
        let mut read = vec![(self.tone, reading)];
        for tone in [Tone::PLAIN, self.distance.best_tone(&field, &next)] {
            if read.iter().all(|tried| tried.0 != tone) {
                read.push((tone, self.reader.read(frame, &self.layout, tone)));
            }
        }
        // Each cell that can't be told costs one, and a tone other than the plain one a few.
        let cost = |(tone, reading): &(Tone, Reading)| {
            let unread = reading.next.iter().flatten().filter(|cell| cell.is_none()).count();
            // A tone that only makes garbage vanish leaves pieces hanging, or their cells unknown.
            let doubt = MANY_UNCLEAR / 3
                + 4 * (reading.field.unknown() + hanging(reading)).saturating_sub(4);
            let odd = *tone != Tone::PLAIN;
            (unclear_cells(reading) + 4 * unread + if odd { doubt } else { 0 }, odd)
        };
        let (tone, reading) = read.into_iter().min_by_key(cost).expect("one was read at least");
        self.tone = tone;
        reading
    }

    /// The layout under which the frame looks most like the game.
    fn fitted(&self, frame: &Frame) -> Result<Layout, LayoutError> {
        let size = [frame.width(), frame.height()];
        let scaled = self.original.resized(size);
        if size == self.original.size {
            return scaled;
        }
        let judged =
            self.original.candidates(size).into_iter().enumerate().filter_map(|(rank, layout)| {
                let reading = self.reader.read(frame, &layout, self.tone);
                let mut next = reading.next.iter().flatten();
                let legible = next.all(|cell| cell.and_then(Cell::colour).is_some())
                    && reading.field.unknown() < WIDTH
                    && unclear_cells(&reading) < 3 * MANY_UNCLEAR;
                let field = legible.then(|| field_samples(frame, &layout))?;
                let distance = self.distance.of(&field, self.tone)
                    + self.reader.off_target(frame, &layout, self.tone, &reading);
                Some((unclear_cells(&reading) as f32 + 30.0 * distance + 0.3 * rank as f32, layout))
            });
        judged.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(scaled, |best| Ok(best.1))
    }
}

fn unclear_cells(reading: &Reading) -> usize {
    reading
        .field
        .0
        .iter()
        .flatten()
        .filter(|cell| matches!(cell, None | Some(Cell::Garbage)))
        .count()
}

fn hanging(reading: &Reading) -> usize {
    reading.field.filled() - (0..WIDTH).map(|x| reading.field.height(x)).sum::<usize>()
}

/// A few samples of each cell of the field.
fn field_samples(frame: &Frame, layout: &Layout) -> Vec<Rgb> {
    Picture::places().flat_map(|(x, y)| patch(frame, layout.cell(x, y))).step_by(13).collect()
}

/// More of each of NEXT's, which are few.
fn next_samples(frame: &Frame, layout: &Layout) -> Vec<Rgb> {
    layout.previews().flatten().flat_map(|half| patch(frame, half)).step_by(3).collect()
}
