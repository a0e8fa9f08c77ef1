//! Reads a game's frames: the player's own field and, in a versus game, the opponent's and the trays.

use super::tray::{self, TrayReader};
use super::{Frame, FrameReader, LayoutError, Reading, Rect};
use crate::puyo::WIDTH;

/// What a frame of a versus game shows besides the player's own field.
#[derive(Clone, Debug, Default)]
pub(crate) struct VersusReading {
    pub opponent: Reading,
    /// The least garbage over the player's field, and over the opponent's, where that can be told.
    pub trays: [Option<u32>; 2],
}

pub(crate) struct GameReader {
    own: FrameReader,
    opponent: Option<FrameReader>,
    trays: Option<[TrayReader; 2]>,
}

impl GameReader {
    pub(crate) fn new(own: FrameReader, opponent: Option<FrameReader>, reads_trays: bool) -> Self {
        Self { own, opponent, trays: reads_trays.then(Default::default) }
    }

    /// The parts of the next frame that will be read, if the frame has this size.
    pub(crate) fn wanted(&self, size: [u32; 2]) -> Vec<Rect> {
        let readers = || [&self.own].into_iter().chain(&self.opponent);
        let trays = readers().filter(|_| self.trays.is_some());
        let trays =
            trays.filter_map(|reader| tray::area(reader.field())).filter(|it| it.fits(size));
        readers().flat_map(|reader| reader.wanted(size)).chain(trays).collect()
    }

    pub(crate) fn watch(
        &mut self,
        frame: &Frame,
    ) -> Result<(Reading, Option<Box<VersusReading>>), LayoutError> {
        let own = self.own.watch(frame)?;
        let Some(reader) = &mut self.opponent else { return Ok((own, None)) };
        let opponent = reader.watch(frame)?;
        let fields = [(self.own.field(), &own.field), (reader.field(), &opponent.field)];
        let is_bare = own.first_pair().is_some()
            && fields.iter().all(|(_, picture)| (0..WIDTH).all(|x| picture.height(x) == 0));
        let trays = match &mut self.trays {
            Some(readers) => [0, 1].map(|side| readers[side].watch(frame, fields[side], is_bare)),
            None => [None; 2],
        };
        Ok((own, Some(Box::new(VersusReading { opponent, trays }))))
    }
}
