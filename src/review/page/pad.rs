//! The page of a Puzzle & Dragons session, which animates each route.

use super::Heading;
use crate::session::pad::Drag;

pub(crate) fn page(heading: &Heading, drags: &[Drag]) -> String {
    super::document(heading, include_str!("pad.js"), drags)
}
