//! The practice game's window.

use super::viewer;
use crate::devices::DeviceError;
use crate::practice::pad::game::Mouse;
use crate::practice::{Buttons, TITLE};
use crate::render::canvas::Canvas;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

pub(crate) struct PracticeWindow {
    pub(super) window: Window,
    held: Held,
    /// What minifb last said of the focus.
    was_active: bool,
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
    pub(crate) fn open(size: [usize; 2]) -> Result<Self, DeviceError> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::AspectRatioStretch,
            ..WindowOptions::default()
        };
        let monitor = super::monitors().unwrap_or_default().first().copied();
        let mut window = viewer::open(TITLE, viewer::size_on(monitor, size), options)?;
        let held = Held::default();
        window.set_input_callback(Box::new(held.clone()));
        Ok(Self { window, held, was_active: false })
    }

    /// The keys that are down now, or `None` once the player has left.
    pub(crate) fn poll(&mut self) -> Option<Buttons> {
        self.window.update();
        let mut held = self.held.0.borrow_mut();
        // minifb has this the wrong way round on macOS, so there any change counts as a loss.
        let is_active = self.window.is_active();
        let changed = std::mem::replace(&mut self.was_active, is_active) != is_active;
        let is_unfocused = if cfg!(target_os = "macos") { changed } else { !is_active };
        if is_unfocused {
            held.clear();
        }
        let down = |key| held.contains(&key);
        let buttons = Buttons {
            left: down(Key::Left),
            right: down(Key::Right),
            down: down(Key::Down),
            cw: down(Key::X) || down(Key::Up),
            ccw: down(Key::Z),
            start: down(Key::Enter),
        };
        (self.window.is_open() && !down(Key::Escape)).then_some(buttons)
    }

    /// The mouse at the last poll, in the pixels of a canvas of this size that is centred in the window.
    pub(crate) fn mouse(&self, canvas: [usize; 2]) -> Mouse {
        let (window, canvas) = (
            <[usize; 2]>::from(self.window.get_size()).map(|side| side as f32),
            canvas.map(|side| side as f32),
        );
        let scale = (window[0] / canvas[0]).min(window[1] / canvas[1]).max(0.01);
        let pointer: [f32; 2] =
            self.window.get_unscaled_mouse_pos(MouseMode::Pass).unwrap_or((-1.0, -1.0)).into();
        let at =
            [0, 1].map(|axis| (pointer[axis] - window[axis] / 2.0) / scale + canvas[axis] / 2.0);
        Mouse { at, down: self.window.get_mouse_down(MouseButton::Left) }
    }

    pub(crate) fn show(&mut self, canvas: &Canvas) -> Result<(), DeviceError> {
        viewer::show(&mut self.window, canvas)
    }
}
