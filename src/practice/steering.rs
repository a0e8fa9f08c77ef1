//! Presses the practice game's buttons for a player that knows the game's state.

use super::game::{Buttons, Phase, PracticeGame};
use crate::puyo::Placement;

/// Frames from one tap to the next.
const TAP_EVERY: u32 = 4;
/// A placement that is not reached in this many frames is given up.
const PATIENCE: u32 = 120;

/// The buttons that take the falling pair to `aim`, with the first of them once it is `from` frames old.
pub(super) fn buttons_toward(game: &PracticeGame, aim: Placement, from: u32) -> Buttons {
    let Phase::Falling { pose, .. } = game.phase else { return Buttons::default() };
    let (x, turns) = (aim.x() as i32, (4 + aim.rot() - usize::from(pose.rot)) % 4);
    let taps = game.age >= from && game.age.is_multiple_of(TAP_EVERY);
    let mut turning = [taps && (turns == 1 || turns == 2), taps && turns == 3];
    turning.rotate_left(game.options.handling.crossed.into());
    Buttons {
        left: taps && x < pose.x,
        right: taps && x > pose.x,
        down: game.age >= from + if pose.placement() == aim { 0 } else { PATIENCE },
        cw: turning[0],
        ccw: turning[1],
        start: false,
    }
}
