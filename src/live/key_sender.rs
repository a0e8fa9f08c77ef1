//! Holds at most one key, presses it only for the focused game, and never leaves it down.

use crate::devices::keys::Key;
use crate::devices::traits::Keyboard;

pub(super) struct KeySender<K: Keyboard> {
    keyboard: K,
    held: Option<Key>,
    /// A key that was let go while another window had the focus, so that the game never heard.
    stranded: Option<Key>,
}

impl<K: Keyboard> KeySender<K> {
    pub(super) fn new(keyboard: K) -> Self {
        Self { keyboard, held: None, stranded: None }
    }

    /// Returns whether the key went down.
    pub(super) fn press(&mut self, key: Key) -> Result<bool, String> {
        self.held = self.keyboard.is_focused().then_some(key);
        self.held.map_or(Ok(false), |key| self.keyboard.set(key, true).map(|()| true))
    }

    pub(super) fn release(&mut self) -> Result<(), String> {
        let Some(key) = self.held.take() else { return Ok(()) };
        self.keyboard.set(key, false)?;
        if !self.keyboard.is_focused() {
            self.stranded = Some(key);
        }
        Ok(())
    }

    /// Lets go of a key that would repeat into another window. Once the game is back, clicks a
    /// stranded key, too briefly to count, so that the game sees it come up.
    pub(super) fn mind_focus(&mut self) -> Result<(), String> {
        match (self.held, self.stranded) {
            (Some(_), _) if !self.keyboard.is_focused() => self.release(),
            (None, Some(key)) if self.press(key)? => {
                self.stranded = None;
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
    use std::cell::{Cell, RefCell};

    /// A game that hears keys only while it has the focus.
    #[derive(Default)]
    struct Game {
        unfocused: Cell<bool>,
        heard: RefCell<Vec<bool>>,
    }

    impl Keyboard for &Game {
        fn set(&mut self, _: Key, down: bool) -> Result<(), String> {
            assert!(!down || self.is_focused(), "a key went to another window");
            self.heard.borrow_mut().extend(self.is_focused().then_some(down));
            Ok(())
        }

        fn is_focused(&self) -> bool {
            !self.unfocused.get()
        }
    }

    #[test]
    fn a_key_let_go_in_another_window_comes_up_in_the_game_too() {
        let game = Game::default();
        let mut finger = KeySender::new(&game);
        assert_eq!(finger.press(Key::Down), Ok(true));
        for unfocused in [true, true, false, false] {
            game.unfocused.set(unfocused);
            finger.mind_focus().unwrap();
        }
        assert_eq!(*game.heard.borrow(), [true, true, false]);
    }

    #[test]
    fn dropping_it_lets_go() {
        let game = Game::default();
        assert_eq!(KeySender::new(&game).press(Key::Left), Ok(true));
        assert_eq!(*game.heard.borrow(), [true, false]);
    }
}
