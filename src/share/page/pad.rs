//! The page of a Puzzle & Dragons session, which animates each route.

use super::Heading;
use crate::session::Timings;
use serde::Serialize;

/// One board, and the drag that was made on it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Drag {
    /// Rows of letters from the top, before the drag.
    pub board: Vec<String>,
    /// The `[x, y]` of each cell that the held orb visits, from the top left.
    pub route: Vec<[usize; 2]>,
    pub combos: u32,
    pub timings: Timings,
}

pub(crate) fn page(heading: &Heading, drags: &[Drag]) -> String {
    super::document(heading, include_str!("pad.js"), drags)
}
