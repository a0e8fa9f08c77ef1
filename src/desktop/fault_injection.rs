//! Carries out those of the practice game's faults that affect its window.

use super::system::{Native, System};
use super::{PracticeWindow, viewer};
use crate::devices::DeviceError;
use crate::practice::Fault;
use crate::render::canvas::Canvas;
use minifb::{Window, WindowOptions};

/// The practice game's window, and what is being done to it.
pub(crate) struct FaultyWindow {
    /// `None` while the window is closed.
    pub game: Option<PracticeWindow>,
    size: [usize; 2],
    fault: Option<Fault>,
    /// A window that covers the game's, or has taken the focus.
    other_window: Option<Window>,
    /// How many times the window has been moved, and resized.
    moves: usize,
    resizes: usize,
}

impl FaultyWindow {
    pub(crate) fn open(size: [usize; 2]) -> Result<Self, DeviceError> {
        let game = Some(PracticeWindow::open(size)?);
        Ok(Self { game, size, fault: None, other_window: None, moves: 0, resizes: 0 })
    }

    /// Call this once a frame, with the fault that is active.
    pub(crate) fn follow(&mut self, fault: Option<Fault>) -> Result<(), DeviceError> {
        if let Some(other_window) = &mut self.other_window {
            viewer::show(other_window, &Canvas { width: 1, height: 1, pixels: vec![0x90_9090] })?;
        }
        match (std::mem::replace(&mut self.fault, fault), fault) {
            (before, now) if before == now => Ok(()),
            (_, Some(fault)) => self.begin(fault),
            (Some(Fault::Cover | Fault::Focus | Fault::Minimise | Fault::Close), None) => {
                self.restore()
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, fault: Fault) -> Result<(), DeviceError> {
        let Some(PracticeWindow { window, .. }) = &mut self.game else { return Ok(()) };
        let ((left, top), (width, height)) = (window.get_position(), window.get_size());
        match fault {
            Fault::Move => {
                self.moves += 1;
                window.set_position(
                    30 + 170 * (self.moves % 3) as isize,
                    40 + 30 * (self.moves % 2) as isize,
                );
            }
            Fault::Resize => {
                // Percentages: larger, of another shape, smaller, and back.
                let scale = [[112, 112], [130, 95], [80, 80], [100, 100]][self.resizes % 4];
                self.resizes += 1;
                let size = [0, 1].map(|axis| self.size[axis] * scale[axis] / 100);
                Native::open()?.resize(window, size);
            }
            Fault::Cover | Fault::Focus => {
                let covers = fault == Fault::Cover;
                let size = if covers { [width * 3 / 4, height / 2] } else { [120, 60] };
                let mut other_window =
                    viewer::open("another window", size, WindowOptions::default())?;
                other_window.set_position(
                    left + if covers { 10 } else { width as isize + 20 },
                    top + height as isize / 4,
                );
                self.other_window = Some(other_window);
            }
            Fault::Minimise => Native::open()?.minimise(window),
            Fault::Close => self.game = None,
            _ => {}
        }
        Ok(())
    }

    fn restore(&mut self) -> Result<(), DeviceError> {
        self.other_window = None;
        match &self.game {
            None => self.game = Some(PracticeWindow::open(self.size)?),
            Some(game) => Native::open()?.restore(&game.window),
        }
        Ok(())
    }
}
