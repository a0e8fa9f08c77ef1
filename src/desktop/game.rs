//! A real game on the desktop or behind a capture card: its frames, keys, mouse and time.

use super::input::InputSender;
use super::screen::ScreenCapture;
use super::video::CaptureCard;
use super::window::Followed;
use crate::base::clock::{Clock, SystemClock};
use crate::devices::keys::Key;
use crate::devices::{
    DeviceError, Keyboard, Mouse, Region, Screen, TimedFrame, Timer, VideoMode, Wanted, whole_frame,
};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Games draw about 60 frames a second.
const FRAME: Duration = Duration::from_millis(16);

/// Where a live game's frames come from.
#[derive(Clone)]
pub(crate) enum Source {
    Window(Followed),
    /// A part of the desktop, and the window that shows there, if any.
    Region(Region, Option<Followed>),
    Device(Card),
}

/// A capture card, or something that stands in for one.
#[derive(Clone)]
pub(crate) struct Card {
    pub name: String,
    /// The mode that the user asked for.
    pub mode: Option<VideoMode>,
    /// The size of the pictures that the profile was made for.
    pub size: Option<[u32; 2]>,
}

impl Source {
    /// The window that takes the game's input.
    pub(crate) fn window(&self) -> Option<&Followed> {
        match self {
            Self::Window(window) => Some(window),
            Self::Region(_, window) => window.as_ref(),
            Self::Device(_) => None,
        }
    }
}

enum Frames {
    Desktop(Box<ScreenCapture>),
    Card(CaptureCard),
    #[cfg(target_os = "linux")]
    ScreenCast(crate::vision::Frame),
}

pub(crate) struct DesktopGame<'a> {
    frames: Frames,
    /// `None` if the game is only watched.
    input: Option<InputSender>,
    opened_at: Duration,
    captured_at: Duration,
    stop: &'a AtomicBool,
}

impl<'a> DesktopGame<'a> {
    /// Unless `sends_input` is set, keys and the mouse fail. Once `stop` is set, captures fail and
    /// the game takes no input.
    pub(crate) fn open(
        source: &Source,
        sends_input: bool,
        stop: &'a AtomicBool,
    ) -> Result<Self, DeviceError> {
        if sends_input && source.window().is_none() {
            return Err(DeviceError::NoWindowForInput);
        }
        let input = sends_input.then(InputSender::open).transpose()?;
        let desktop = |region| {
            ScreenCapture::open(source.window().cloned(), region).map(Box::new).map(Frames::Desktop)
        };
        let frames = match source {
            Source::Window(_) => desktop(None)?,
            Source::Region(region, _) => desktop(Some(*region))?,
            #[cfg(target_os = "linux")]
            Source::Device(card) if card.name.eq_ignore_ascii_case(super::wayland::DEVICE) => {
                Frames::ScreenCast(Default::default())
            }
            Source::Device(Card { name, mode, size }) => {
                Frames::Card(CaptureCard::open(name, *mode, *size)?)
            }
        };
        Ok(Self { frames, input, opened_at: SystemClock.now(), captured_at: Duration::ZERO, stop })
    }

    fn input(&mut self) -> Result<&mut InputSender, DeviceError> {
        self.input.as_mut().ok_or(DeviceError::NoWindowForInput)
    }
}

impl Timer for DesktopGame<'_> {
    fn now(&self) -> Duration {
        SystemClock.now() - self.opened_at
    }

    fn sleep(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}

impl Screen for DesktopGame<'_> {
    fn capture(&mut self, wanted: Wanted) -> Result<TimedFrame<'_>, DeviceError> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(DeviceError::Stopped);
        }
        self.captured_at = self.now();
        let frame = match &mut self.frames {
            Frames::Desktop(screen) => screen.capture(wanted)?,
            Frames::Card(card) => card.newest_frame()?,
            #[cfg(target_os = "linux")]
            Frames::ScreenCast(frame) => {
                super::wayland::capture(wanted, frame).map(|()| &*frame)?
            }
        };
        Ok((self.captured_at, frame))
    }

    fn next_frame(&mut self) -> Result<TimedFrame<'_>, DeviceError> {
        self.sleep((self.captured_at + FRAME).saturating_sub(self.now()));
        self.capture(&whole_frame)
    }

    fn takes_input(&self) -> bool {
        let unfocused = matches!(&self.frames, Frames::Desktop(screen) if !screen.is_focused());
        !unfocused && !self.stop.load(Ordering::Relaxed)
    }
}

impl Keyboard for DesktopGame<'_> {
    fn set_key(&mut self, key: Key, down: bool) -> Result<(), DeviceError> {
        self.input()?.set_key(key, down)
    }
}

impl Mouse for DesktopGame<'_> {
    fn move_pointer(&mut self, to: [u32; 2]) -> Result<(), DeviceError> {
        let Frames::Desktop(screen) = &self.frames else {
            return Err(DeviceError::NoWindowForInput);
        };
        // If the window has just closed, the next capture reports that.
        screen.on_desktop(to).map_or(Ok(()), |point| self.input()?.move_pointer(point))
    }

    fn set_mouse_button(&mut self, down: bool) -> Result<(), DeviceError> {
        if down && !self.takes_input() { Ok(()) } else { self.input()?.set_mouse_button(down) }
    }
}
