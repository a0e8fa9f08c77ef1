//! Rectangles in the pixels of a window or picture.

use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// Written `x,y,w,h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

impl Rect {
    pub(crate) const fn new(x: u32, y: u32, w: u32, h: u32) -> Self {
        Self { x, y, w, h }
    }

    pub(crate) const fn whole([width, height]: [u32; 2]) -> Self {
        Self::new(0, 0, width, height)
    }

    pub(crate) fn right(self) -> u32 {
        self.x + self.w
    }

    pub(crate) fn bottom(self) -> u32 {
        self.y + self.h
    }

    pub(crate) fn fits(self, [width, height]: [u32; 2]) -> bool {
        self.right() <= width && self.bottom() <= height
    }

    /// One part of a grid laid over it, counted from the top left.
    pub(crate) fn part(self, [column, row]: [usize; 2], [columns, rows]: [usize; 2]) -> Self {
        let edge = |length: u32, index: usize, parts: usize| {
            (length as usize * index + parts / 2) as u32 / parts as u32
        };
        let (left, right) = (edge(self.w, column, columns), edge(self.w, column + 1, columns));
        let (top, bottom) = (edge(self.h, row, rows), edge(self.h, row + 1, rows));
        Self::new(self.x + left, self.y + top, right - left, bottom - top)
    }

    /// Where it lies once a picture of size `from` is stretched to size `to`.
    pub(crate) fn scaled(self, from: [u32; 2], to: [u32; 2]) -> Self {
        let scale = |at: u32, axis: usize| {
            (f64::from(at) * f64::from(to[axis]) / f64::from(from[axis])).round() as u32
        };
        let (x, y) = (scale(self.x, 0), scale(self.y, 1));
        Self::new(x, y, scale(self.right(), 0) - x, scale(self.bottom(), 1) - y)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{typed}` is not a rectangle; write x,y,w,h in whole pixels, such as 48,48,288,576")]
pub(crate) struct NotARectangle {
    typed: String,
}

impl NotARectangle {
    pub(crate) fn new(typed: &str) -> Self {
        Self { typed: text::excerpt(typed) }
    }
}

impl FromStr for Rect {
    type Err = NotARectangle;

    fn from_str(typed: &str) -> Result<Self, NotARectangle> {
        let plain = text::plain(typed);
        let numbers: Result<Vec<u16>, _> = text::words(&plain).map(str::parse::<u16>).collect();
        match numbers.as_deref() {
            Ok(&[x, y, w, h]) if w > 0 && h > 0 => {
                Ok(Self::new(x.into(), y.into(), w.into(), h.into()))
            }
            _ => Err(NotARectangle::new(typed)),
        }
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.w, self.h)
    }
}

impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_text_or_list(deserializer)
    }
}

/// Reads a rectangle that is written as `"x,y,w,h"`, or as a list of those numbers.
pub(crate) fn deserialize_text_or_list<
    'de,
    D: Deserializer<'de>,
    T: FromStr<Err = NotARectangle>,
>(
    deserializer: D,
) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write a rectangle as \"x,y,w,h\"")]
    enum Written {
        Text(String),
        Numbers([i64; 4]),
    }
    match Written::deserialize(deserializer)? {
        Written::Text(text) => text.parse(),
        Written::Numbers([x, y, w, h]) => format!("{x},{y},{w},{h}").parse(),
    }
    .map_err(de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_read_as_typed_and_refuse_nonsense() {
        assert_eq!(" 1, 2 ３，4".parse(), Ok(Rect::new(1, 2, 3, 4)));
        for bad in ["1,2,3", "1,2,0,4", "-1,2,3,4", "1,2,3,99999999999", "a,b,c,d"] {
            assert!(bad.parse::<Rect>().unwrap_err().to_string().contains("x,y,w,h"), "{bad}");
        }
    }

    #[test]
    fn the_parts_of_a_grid_tile_it() {
        let parts = [0, 1, 2].map(|column| Rect::new(10, 0, 100, 5).part([column, 0], [3, 1]));
        assert_eq!(parts.map(|part| (part.x, part.right())), [(10, 43), (43, 77), (77, 110)]);
    }
}
