//! What the benchmarks time that is no part of the library.

use crate::practice::lockstep::SimulatedGame;
use crate::practice::{Look, Options, PracticeGame, Skin};
use crate::profile::Profile;
use crate::puyo::Board;

/// Reads a frame of the practice game, with this board on it, each time that it is called.
pub fn frame_reader(board: Board, analog: bool) -> impl FnMut() -> usize {
    let (look, name) =
        if analog { (Look::Analog, "practice-analog") } else { (Look::Clean, "practice") };
    let frame = SimulatedGame::new(
        PracticeGame::new(Options::plain(1)).starting_on(board),
        &Skin::of(look),
        1,
    )
    .frame();
    let mut reader = Profile::built_in(name).frame_reader();
    move || reader.watch(&frame).map_or(0, |reading| reading.field.filled())
}
