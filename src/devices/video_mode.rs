//! The size and the frame rate that a capture card is asked for.

use crate::files::text;
use std::{fmt, str::FromStr};

/// Written `1280x720@60`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VideoMode {
    pub size: [u32; 2],
    /// Frames a second, to two decimals.
    pub rate: f64,
}

impl VideoMode {
    /// DirectShow lists 59.94 as 59.9402, and then refuses that number, so the rate is rounded.
    pub(crate) fn new(size: [u32; 2], rate: f64) -> Self {
        Self { size, rate: (rate * 100.0).round() / 100.0 }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a mode; write the size and the frames a second, such as 1280x720@60")]
pub(crate) struct NotAMode(String);

impl FromStr for VideoMode {
    type Err = NotAMode;

    fn from_str(typed: &str) -> Result<Self, NotAMode> {
        let plain: String = text::letters(&typed.to_lowercase()).collect();
        let read = || {
            let (width, rest) = plain.trim_end_matches("fps").split_once(['x', '×'])?;
            let (height, rate) = rest.split_once(['@', 'p']).unwrap_or((rest, "60"));
            let side = |side: &str| side.parse().ok().filter(|side| (1..=16384).contains(side));
            let rate = rate.parse().ok().filter(|rate| (1.0..=1000.0).contains(rate))?;
            Some(Self::new([side(width)?, side(height)?], rate))
        };
        read().ok_or_else(|| NotAMode(text::excerpt(typed)))
    }
}

impl fmt::Display for VideoMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}@{}", self.size[0], self.size[1], self.rate)
    }
}

text::serde_as_text!(VideoMode);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mode_reads_as_people_write_it() {
        for typed in ["1280x720@60", "1280X720p60", "1280 × 720 @ 60 fps", "１２８０ｘ７２０"]
        {
            assert_eq!(typed.parse::<VideoMode>().unwrap().to_string(), "1280x720@60");
        }
        assert_eq!("720x480@59.9402".parse::<VideoMode>().unwrap().to_string(), "720x480@59.94");
        for typed in ["60", "0x720@60", "1280x720@nan", "1280x720@0"] {
            assert!(typed.parse::<VideoMode>().is_err(), "{typed}");
        }
    }
}
