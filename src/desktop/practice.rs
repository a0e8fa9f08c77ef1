//! The practice game's window.

use crate::practice::{Buttons, SIZE, TITLE};
use minifb::{InputCallback, Key, Window, WindowOptions};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

pub(crate) struct PracticeWindow {
    window: Window,
    held: Held,
}

/// The keys that are down. minifb's own list keeps a key that is let go in another window.
#[derive(Clone, Default)]
struct Held(Rc<RefCell<HashSet<Key>>>);

impl InputCallback for Held {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        let mut keys = self.0.borrow_mut();
        if down {
            keys.insert(key)
        } else {
            keys.remove(&key)
        };
    }
}

impl PracticeWindow {
    pub(crate) fn open() -> Result<Self, String> {
        let fix = "run this on a desktop with X11 or XWayland, or try `rensaku demo --headless`";
        let mut window = Window::new(TITLE, SIZE[0], SIZE[1], WindowOptions::default())
            .map_err(|error| format!("no window can be opened: {error:?}; {fix}"))?;
        // The caller keeps the time.
        window.set_target_fps(0);
        let held = Held::default();
        window.set_input_callback(Box::new(held.clone()));
        Ok(Self { window, held })
    }

    /// The keys that are down now, or `None` once the player has left.
    pub(crate) fn poll(&mut self) -> Option<Buttons> {
        self.window.update();
        let mut held = self.held.0.borrow_mut();
        if !self.window.is_active() {
            held.clear();
        }
        let down = |key| held.contains(&key);
        let buttons = Buttons {
            left: down(Key::Left),
            right: down(Key::Right),
            down: down(Key::Down),
            cw: down(Key::X) || down(Key::Up),
            ccw: down(Key::Z),
        };
        (self.window.is_open() && !down(Key::Escape)).then_some(buttons)
    }

    pub(crate) fn show(&mut self, pixels: &[u32]) -> Result<(), String> {
        self.window
            .update_with_buffer(pixels, SIZE[0], SIZE[1])
            .map_err(|error| format!("the window can't be drawn: {error:?}"))
    }
}
