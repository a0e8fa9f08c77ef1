//! Rectangles on the desktop. A monitor may lie left of or above the main one, so they are signed.

use crate::files::text;
use crate::vision::Rect;
use crate::vision::rect::{self, NotARectangle};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{fmt, str::FromStr};

/// Written `x,y,w,h`, from the top left of the main monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub origin: [i32; 2],
    pub size: [u32; 2],
}

impl Region {
    pub(crate) const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { origin: [x, y], size: [width, height] }
    }

    /// The first point past its bottom right corner.
    pub(crate) fn end(self) -> [i32; 2] {
        [0, 1].map(|axis| self.origin[axis].saturating_add_unsigned(self.size[axis]))
    }

    pub(crate) fn centre(self) -> [i32; 2] {
        [0, 1].map(|axis| self.origin[axis] + (self.size[axis] / 2) as i32)
    }

    pub(crate) fn holds(self, [x, y]: [i32; 2]) -> bool {
        self.shared_area(Self::new(x, y, 1, 1)) > 0
    }

    /// The number of pixels that are in both.
    pub(crate) fn shared_area(self, other: Self) -> u64 {
        let shared = |axis: usize| {
            let start = self.origin[axis].max(other.origin[axis]);
            u64::from(self.end()[axis].min(other.end()[axis]).max(start).abs_diff(start))
        };
        shared(0) * shared(1)
    }

    /// Where a rectangle of this region's picture is on the desktop.
    pub(crate) fn part(self, Rect { x, y, w, h }: Rect) -> Self {
        Self::new(self.origin[0] + x as i32, self.origin[1] + y as i32, w, h)
    }

    /// Version 1 of the profile formats has no negative numbers.
    pub(crate) fn is_negative(self) -> bool {
        self.origin.iter().any(|&at| at < 0)
    }
}

impl FromStr for Region {
    type Err = NotARectangle;

    fn from_str(typed: &str) -> Result<Self, NotARectangle> {
        let plain = text::plain(typed).replace('−', "-");
        let numbers: Result<Vec<i32>, _> = text::words(&plain).map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[x @ -0xFFFF..=0xFFFF, y @ -0xFFFF..=0xFFFF, w @ 1..=0xFFFF, h @ 1..=0xFFFF]) => {
                Ok(Self::new(x, y, w as u32, h as u32))
            }
            _ => Err(NotARectangle::new(typed)),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { origin: [x, y], size: [w, h] } = self;
        write!(f, "{x},{y},{w},{h}")
    }
}

impl Serialize for Region {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Region {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        rect::deserialize_text_or_list(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_may_be_left_of_and_above_the_main_monitor() {
        let region = Region::new(-1920, -40, 640, 480);
        for typed in ["-1920,-40,640,480", "−1920 －40 640 480"] {
            assert_eq!(typed.parse(), Ok(region));
        }
        assert_eq!(serde_json::from_str::<Region>("[-1920, -40, 640, 480]").unwrap(), region);
        assert_eq!(region.to_string().parse(), Ok(region));
        assert!(region.holds([-1920, -40]) && !region.holds([-1280, 0]));
        assert_eq!(region.shared_area(Region::new(-1290, 430, 100, 100)), 100);
        for typed in ["0,0,-5,5", "0,0,5,0", "1,2,3", "-99999,0,5,5"] {
            assert!(typed.parse::<Region>().is_err(), "{typed}");
        }
    }
}
