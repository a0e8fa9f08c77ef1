//! Reads a game's frames in two stages: by its profile's colours, and then by the learned classifier.

use super::colour::Palette;
use super::empty_cells::EmptyCells;
use super::first_stage::FirstStage;
use super::second_stage::SecondStage;
use super::{FieldClassifier, Frame, Layout, LayoutError, Reading, Rect, find_fields};

/// With no colours to go by, a window of a new size is searched for its field every this many frames.
const SEARCH_EVERY: u32 = 15;

pub(crate) struct FrameReader {
    first: Option<FirstStage>,
    second: SecondStage,
    /// For a known game that marks no landing place. Such a mark would pass for garbage.
    empty_cells: Option<EmptyCells>,
    /// The layout that `second` reads by.
    layout: Layout,
    /// Frames since the window changed its size.
    unplaced: u32,
}

impl FrameReader {
    /// With no palette, the classifier reads every cell.
    pub(crate) fn new(layout: Layout, palette: Option<&Palette>) -> Self {
        let first = palette.map(|palette| FirstStage::new(layout.clone(), palette));
        let empty_cells = palette.filter(|palette| !palette.ghost).map(|_| EmptyCells::new());
        Self { first, second: SecondStage::new(layout.clone()), empty_cells, layout, unplaced: 0 }
    }

    /// The parts of the next frame that will be read, if the frame has this size.
    pub(crate) fn wanted(&self, size: [u32; 2]) -> Vec<Rect> {
        let layout = match &self.first {
            Some(first) => first.settled_layout(size),
            None => Some(&self.layout).filter(|layout| layout.size == size),
        };
        layout.map_or_else(|| vec![Rect::whole(size)], FieldClassifier::wanted)
    }

    /// Where the field was in the last frame.
    pub(crate) fn field(&self) -> Rect {
        self.layout.field
    }

    /// Reads a picture that has nothing to do with the one before.
    pub(crate) fn read(&mut self, frame: &Frame) -> Result<Reading, LayoutError> {
        self.first.iter_mut().for_each(FirstStage::reset);
        self.use_layout(self.layout.clone());
        self.watch(frame)
    }

    /// Reads the next frame of a game.
    pub(crate) fn watch(&mut self, frame: &Frame) -> Result<Reading, LayoutError> {
        let Some(first) = &mut self.first else {
            self.follow_size(frame)?;
            return Ok(self.second.read(frame));
        };
        let reading = first.watch(frame)?;
        if *first.layout() != self.layout {
            let layout = first.layout().clone();
            self.use_layout(layout);
        }
        let mut reading = self.second.correct(frame, reading);
        if let Some(cells) = self.empty_cells.as_mut().filter(|_| self.second.is_reading(&reading))
        {
            cells.correct(frame, &self.layout, &mut reading.field);
        }
        Ok(reading)
    }

    fn use_layout(&mut self, layout: Layout) {
        (self.second, self.layout, self.unplaced) = (SecondStage::new(layout.clone()), layout, 0);
    }

    /// Finds the field again if the window has another size, in the same part of the window.
    fn follow_size(&mut self, frame: &Frame) -> Result<(), LayoutError> {
        let size: [u32; 2] = frame.dimensions().into();
        if size == self.layout.size {
            return Ok(());
        }
        let fields = if self.unplaced.is_multiple_of(SEARCH_EVERY) {
            find_fields(frame)
        } else {
            Vec::new()
        };
        self.unplaced += 1;
        let stretched = self.layout.field.scaled(self.layout.size, size);
        let distance = |layout: &Layout| {
            (layout.field.x + layout.field.w / 2).abs_diff(stretched.x + stretched.w / 2)
        };
        let layouts = fields.into_iter().map(|found| found.layout);
        let nearest = layouts.min_by_key(distance).filter(|layout| {
            distance(layout) < stretched.w && layout.next.len() >= self.layout.next.len()
        });
        self.use_layout(nearest.ok_or(LayoutError::Resized { size })?);
        Ok(())
    }
}
