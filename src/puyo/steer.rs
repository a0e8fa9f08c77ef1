//! How a falling pair answers the keys.

use super::{HEIGHT, Placement, WIDTH};
use serde::{Deserialize, Serialize};

/// A falling pair's axis cell, with row 0 on the floor, and the side that its child is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub x: i32,
    pub y: i32,
    pub rot: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Left,
    Right,
    Clockwise,
    Anticlockwise,
    /// The quick turn: a pair wedged between two columns swaps its pieces.
    Flip,
}

/// What a game does when a turn is blocked. The default is nothing, since a path that needs no kick
/// is open in every game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Kicks {
    /// Turning into a wall or a piece pushes the axis the other way.
    pub wall: bool,
    /// Turning down into a piece lifts the axis.
    pub floor: bool,
    /// How many presses flip a wedged pair; 0 if nothing does.
    pub flip_presses: u8,
}

impl Kicks {
    pub(crate) const TSU: Self = Self { wall: true, floor: true, flip_presses: 2 };
}

fn child_offset(rot: u8) -> (i32, i32) {
    [(0, 1), (1, 0), (0, -1), (-1, 0)][usize::from(rot % 4)]
}

fn is_free(heights: &[usize; WIDTH], x: i32, y: i32) -> bool {
    heights.get(x as usize).is_some_and(|&height| y >= height as i32)
}

impl Pose {
    pub(crate) fn child(self) -> (i32, i32) {
        let (dx, dy) = child_offset(self.rot);
        (self.x + dx, self.y + dy)
    }

    pub(crate) fn fits(self, heights: &[usize; WIDTH]) -> bool {
        let (x, y) = self.child();
        is_free(heights, self.x, self.y) && is_free(heights, x, y)
    }

    /// One row down, unless it rests on something.
    pub(crate) fn lowered(self, heights: &[usize; WIDTH]) -> Option<Self> {
        Some(Self { y: self.y - 1, ..self }).filter(|pose| pose.fits(heights))
    }

    /// Where a pose that fits comes down.
    pub(crate) fn placement(self) -> Placement {
        Placement::from_index(self.x as usize * 4 + usize::from(self.rot))
    }

    /// Where a key takes the pair; `None` if it is blocked.
    pub(crate) fn step(self, step: Step, heights: &[usize; WIDTH], kicks: &Kicks) -> Option<Self> {
        let moved = match step {
            Step::Left => Some(Self { x: self.x - 1, ..self }),
            Step::Right => Some(Self { x: self.x + 1, ..self }),
            Step::Clockwise => self.turned(1, heights, kicks),
            Step::Anticlockwise => self.turned(3, heights, kicks),
            Step::Flip => (kicks.flip_presses > 0 && self.is_wedged(heights)).then(|| Self {
                y: self.child().1,
                rot: (self.rot + 2) % 4,
                ..self
            }),
        };
        // Nothing lifts the axis above the hidden row.
        moved.filter(|pose| pose.fits(heights) && (pose.y <= self.y || pose.y < HEIGHT as i32))
    }

    fn is_wedged(self, heights: &[usize; WIDTH]) -> bool {
        !is_free(heights, self.x - 1, self.y) && !is_free(heights, self.x + 1, self.y)
    }

    fn turned(self, quarters: u8, heights: &[usize; WIDTH], kicks: &Kicks) -> Option<Self> {
        let rot = (self.rot + quarters) % 4;
        let (dx, dy) = child_offset(rot);
        if is_free(heights, self.x + dx, self.y + dy) {
            return Some(Self { rot, ..self });
        }
        let kicked = if dx == 0 { kicks.floor } else { kicks.wall };
        kicked.then_some(Self { x: self.x - dx, y: self.y - dy, rot })
    }
}
