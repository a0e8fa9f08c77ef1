//! The practice game's window.

use crate::practice::{Buttons, SIZE, TITLE};
use minifb::{Key, Window, WindowOptions};

pub(crate) struct PracticeWindow(Window);

impl PracticeWindow {
    pub(crate) fn open() -> Result<Self, String> {
        let fix = "run this on a desktop with X11 or XWayland, or try `rensaku demo --headless`";
        let mut window = Window::new(TITLE, SIZE[0], SIZE[1], WindowOptions::default())
            .map_err(|error| format!("no window can be opened: {error:?}; {fix}"))?;
        // The caller keeps the time.
        window.set_target_fps(0);
        Ok(Self(window))
    }

    /// The keys that are down now, or `None` once the player has left.
    pub(crate) fn poll(&mut self) -> Option<Buttons> {
        self.0.update();
        // A key that is let go in another window would otherwise stay down here.
        let active = self.0.is_active();
        let down = |key| active && self.0.is_key_down(key);
        let buttons = Buttons {
            left: down(Key::Left),
            right: down(Key::Right),
            down: down(Key::Down),
            cw: down(Key::X) || down(Key::Up),
            ccw: down(Key::Z),
        };
        (self.0.is_open() && !down(Key::Escape)).then_some(buttons)
    }

    pub(crate) fn show(&mut self, pixels: &[u32]) -> Result<(), String> {
        self.0
            .update_with_buffer(pixels, SIZE[0], SIZE[1])
            .map_err(|error| format!("the window can't be drawn: {error:?}"))
    }
}
