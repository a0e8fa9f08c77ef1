//! Holds at most one key, presses it only for the focused game, and never leaves it down.

use crate::devices::keys::Key;
use crate::devices::{DeviceError, Keyboard};

pub(super) struct KeySender<K: Keyboard> {
    keyboard: K,
    held: Option<Key>,
    /// A key that was let go while another window had the focus, so that the game never heard.
    unheard_release: Option<Key>,
}

impl<K: Keyboard> KeySender<K> {
    pub(super) fn new(keyboard: K) -> Self {
        Self { keyboard, held: None, unheard_release: None }
    }

    /// Returns whether the key went down.
    pub(super) fn press(&mut self, key: Key) -> Result<bool, DeviceError> {
        self.held = self.keyboard.takes_input().then_some(key);
        self.held.map_or(Ok(false), |key| self.keyboard.set_key(key, true).map(|()| true))
    }

    pub(super) fn release(&mut self) -> Result<(), DeviceError> {
        let Some(key) = self.held.take() else { return Ok(()) };
        self.keyboard.set_key(key, false)?;
        if !self.keyboard.takes_input() {
            self.unheard_release = Some(key);
        }
        Ok(())
    }

    /// Lets go of a key that would repeat into another window. Once the game has the focus
    /// again, taps that key too briefly to count, so that the game sees it come up.
    pub(super) fn follow_focus(&mut self) -> Result<(), DeviceError> {
        match (self.held, self.unheard_release) {
            (Some(_), _) if !self.keyboard.takes_input() => self.release(),
            (None, Some(key)) if self.press(key)? => {
                self.unheard_release = None;
                self.release()
            }
            _ => Ok(()),
        }
    }
}

impl<K: Keyboard> Drop for KeySender<K> {
    fn drop(&mut self) {
        drop(self.release());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::{Screen, TimedFrame, Timer, Wanted};
    use std::cell::{Cell, RefCell};
    use std::time::Duration;

    /// A game that hears keys only while it has the focus.
    #[derive(Default)]
    struct Game {
        unfocused: Cell<bool>,
        heard: RefCell<Vec<bool>>,
    }

    impl Timer for &Game {
        fn now(&self) -> Duration {
            Duration::ZERO
        }

        fn sleep(&mut self, _: Duration) {}
    }

    impl Screen for &Game {
        fn capture(&mut self, _: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
            Err(DeviceError::Ended)
        }

        fn takes_input(&self) -> bool {
            !self.unfocused.get()
        }
    }

    impl Keyboard for &Game {
        fn set_key(&mut self, _: Key, down: bool) -> Result<(), DeviceError> {
            assert!(!down || self.takes_input(), "a key went to another window");
            self.heard.borrow_mut().extend(self.takes_input().then_some(down));
            Ok(())
        }
    }

    #[test]
    fn a_key_let_go_in_another_window_comes_up_in_the_game_too() {
        let game = Game::default();
        let mut sender = KeySender::new(&game);
        assert!(sender.press(Key::Down).unwrap());
        for unfocused in [true, true, false, false] {
            game.unfocused.set(unfocused);
            sender.follow_focus().unwrap();
        }
        assert_eq!(*game.heard.borrow(), [true, true, false]);
    }

    #[test]
    fn dropping_the_sender_releases_the_key() {
        let game = Game::default();
        assert!(KeySender::new(&game).press(Key::Left).unwrap());
        assert_eq!(*game.heard.borrow(), [true, false]);
    }
}
