//! What a game is seen and played through: frames, keys, the mouse and time.
//!
//! The real desktop, videos and the simulated games implement these traits. The bot, the coach and
//! setup use nothing else, so each of them runs in a test with no display and no sleep.

mod error;
pub(crate) mod keys;
mod region;
mod traits;
mod video_mode;

pub(crate) use error::{Cause, DeviceError, Obstacle, VideoError, VideoFault};
pub(crate) use region::Region;
pub(crate) use traits::{Keyboard, Mouse, Screen, TimedFrame, Timer, Wanted, whole_frame};
pub(crate) use video_mode::VideoMode;
