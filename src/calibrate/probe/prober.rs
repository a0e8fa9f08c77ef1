//! The game as setup reaches it: frame by frame, waiting while the game is hidden, and by buttons.

use super::ProbeError;
use crate::devices::keys::{Button, Key, Keys};
use crate::devices::{DeviceError, Keyboard, Obstacle, Screen};
use crate::vision::Frame;
use std::time::Duration;

/// The longest wait for the game to be in sight and have the focus.
const WAIT_LIMIT: Duration = Duration::from_secs(30);

enum Access<'a> {
    /// Someone else plays, or the game is a recording.
    Watch(&'a mut dyn Screen),
    Play(&'a mut dyn Keyboard, Keys),
}

pub(crate) struct Prober<'a> {
    access: Access<'a>,
    held: Option<Button>,
    /// Keys that may turn the pair, if those that were named don't.
    pub spare_turn_keys: Vec<Key>,
    /// Tells the user how setup is going.
    progress: fn(&str),
    /// A key that could not be sent, to be reported with the next frame.
    key_error: Option<DeviceError>,
    /// Why a recording ended early.
    recording_error: Option<DeviceError>,
}

impl<'a> Prober<'a> {
    pub(crate) fn playing(game: &'a mut impl Keyboard, keys: Keys, progress: fn(&str)) -> Self {
        Self::new(Access::Play(game, keys), progress)
    }

    /// A prober whose buttons do nothing.
    pub(crate) fn watching(game: &'a mut impl Screen, progress: fn(&str)) -> Self {
        Self::new(Access::Watch(game), progress)
    }

    fn new(access: Access<'a>, progress: fn(&str)) -> Self {
        Self {
            access,
            held: None,
            spare_turn_keys: Vec::new(),
            progress,
            key_error: None,
            recording_error: None,
        }
    }

    fn screen(&mut self) -> &mut dyn Screen {
        match &mut self.access {
            Access::Watch(game) => *game,
            Access::Play(game, _) => *game,
        }
    }

    /// Waits for the next frame. Returns it with the time at which it was taken. A recording that
    /// breaks off counts as ended, so that setup can use what came before.
    pub(crate) fn next_frame(&mut self) -> Result<(Duration, Frame), ProbeError> {
        let (end, mut told) = (self.screen().now() + WAIT_LIMIT, None);
        while self.recording_error.is_none() {
            match self.try_frame() {
                Ok(frame) => return Ok(frame),
                Err(DeviceError::Hidden(obstacle)) if self.screen().now() < end => {
                    if told.as_ref() != Some(&obstacle) {
                        self.say(&format!("Waiting: {obstacle}"));
                    }
                    told = Some(obstacle);
                }
                Err(DeviceError::Ended) => break,
                Err(error) if error.cut_a_recording_short() => self.recording_error = Some(error),
                Err(error) => return Err(error.into()),
            }
        }
        Err(ProbeError::Ended)
    }

    fn try_frame(&mut self) -> Result<(Duration, Frame), DeviceError> {
        self.key_error.take().map_or(Ok(()), Err)?;
        let frame = self.screen().next_frame().map(|(at, frame)| (at, frame.clone()));
        if matches!(&self.access, Access::Play(game, _) if !game.takes_input()) {
            self.held.inspect(|&held| self.set(held, false));
            return frame.and(Err(Obstacle::Unfocused.into()));
        }
        frame
    }

    /// The error that ended a recording early, if one did.
    pub(crate) fn take_recording_error(&mut self) -> Option<DeviceError> {
        self.recording_error.take()
    }

    /// Presses or releases a button. A press does nothing while the game doesn't have the focus.
    pub(super) fn set(&mut self, button: Button, down: bool) {
        let Access::Play(game, keys) = &mut self.access else { return };
        let wanted = if down { game.takes_input() } else { self.held == Some(button) };
        if let Some(key) = keys.get(button).filter(|_| wanted) {
            self.held = down.then_some(button);
            self.key_error = game.set_key(key, down).err().or(self.key_error.take());
        }
    }

    /// From now on the clockwise button presses this key, whichever way it turns the pair.
    pub(super) fn turn_with(&mut self, key: Key) {
        if let Access::Play(_, keys) = &mut self.access {
            keys.cw = Some(key);
        }
    }

    /// Holds a button for this long, and then leaves it up for as long.
    pub(super) fn tap(&mut self, button: Button, hold: Duration) {
        for down in [true, false] {
            self.set(button, down);
            self.screen().sleep(hold);
        }
    }

    pub(super) fn say(&self, progress: &str) {
        (self.progress)(progress);
    }
}
