//! Carries out the practice game's faults that befall its window.

#[cfg(target_os = "linux")]
use super::system::System;
use super::{PracticeWindow, viewer};
use crate::practice::Fault;
use crate::render::canvas::Canvas;
use minifb::{Window, WindowOptions};

/// The practice game's window, and what is being done to it.
pub(crate) struct FaultyWindow {
    /// `None` while it is closed.
    pub game: Option<PracticeWindow>,
    size: [usize; 2],
    fault: Option<Fault>,
    /// A window that covers the game's, or has taken the focus.
    intruder: Option<Window>,
    /// How often it has been moved, and resized.
    moves: usize,
    resizes: usize,
}

impl FaultyWindow {
    pub(crate) fn open(size: [usize; 2]) -> Result<Self, String> {
        let game = Some(PracticeWindow::open(size)?);
        Ok(Self { game, size, fault: None, intruder: None, moves: 0, resizes: 0 })
    }

    /// Call it for each frame, with the fault that is at work.
    pub(crate) fn follow(&mut self, fault: Option<Fault>) -> Result<(), String> {
        if let Some(intruder) = &mut self.intruder {
            viewer::show(intruder, &Canvas { width: 1, height: 1, pixels: vec![0x90_9090] })?;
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

    fn begin(&mut self, fault: Fault) -> Result<(), String> {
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
                self.resize([0, 1].map(|axis| self.size[axis] * scale[axis] / 100))?;
            }
            Fault::Cover | Fault::Focus => {
                let covers = fault == Fault::Cover;
                let size = if covers { [width * 3 / 4, height / 2] } else { [120, 60] };
                let mut intruder = viewer::open("an intruder", size, WindowOptions::default())?;
                intruder.set_position(
                    left + if covers { 10 } else { width as isize + 20 },
                    top + height as isize / 4,
                );
                self.intruder = Some(intruder);
            }
            #[cfg(target_os = "linux")]
            Fault::Minimise => System::open()?.minimise(window.get_window_handle() as u32),
            #[cfg(not(target_os = "linux"))]
            Fault::Minimise => self.game = None,
            Fault::Close => self.game = None,
            _ => {}
        }
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn resize(&mut self, size: [usize; 2]) -> Result<(), String> {
        let system = System::open()?;
        self.game
            .iter()
            .for_each(|game| system.resize(game.window.get_window_handle() as u32, size));
        Ok(())
    }

    /// minifb can't resize a window, so it opens anew.
    #[cfg(not(target_os = "linux"))]
    fn resize(&mut self, size: [usize; 2]) -> Result<(), String> {
        self.game = Some(PracticeWindow::open(size)?);
        Ok(())
    }

    fn restore(&mut self) -> Result<(), String> {
        self.intruder = None;
        match &self.game {
            None => self.game = Some(PracticeWindow::open(self.size)?),
            #[cfg(target_os = "linux")]
            Some(game) => System::open()?.focus(game.window.get_window_handle() as u32),
            #[cfg(not(target_os = "linux"))]
            Some(_) => {}
        }
        Ok(())
    }
}
