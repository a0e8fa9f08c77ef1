//! Finds the falling pair in one frame.

use super::Picture;
use crate::puyo::steer::Pose;
use crate::puyo::{Cell, Colour, Pair, VISIBLE, WIDTH};

/// The only thing in mid-air, where that looks like a pair. `y` is its lowest row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sighting {
    /// Its leftmost column.
    pub x: usize,
    pub y: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// The upper piece is `None` while it may still be out of sight.
    Upright {
        lower: Colour,
        upper: Option<Colour>,
    },
    Level {
        left: Colour,
        right: Colour,
    },
}

impl Sighting {
    /// Looks above stacks of these heights.
    pub(crate) fn above(picture: &Picture, heights: &[usize; WIDTH]) -> Option<Self> {
        let mut runs = Vec::new();
        for (x, &height) in heights.iter().enumerate() {
            let colour = |y: usize| picture.get(x, y).and_then(Cell::colour);
            // What is neither a piece nor beside one is a speck, or the ghost of the landing place.
            let by_a_piece =
                |y: usize| (y.saturating_sub(1).max(height)..=y + 1).any(|y| colour(y).is_some());
            let rows: Vec<_> = (height..VISIBLE)
                .filter(|&y| picture.get(x, y) != Some(Cell::Empty) && by_a_piece(y))
                .collect();
            if rows.iter().any(|&y| colour(y).is_some()) {
                let (low, high) = (rows[0], rows[rows.len() - 1]);
                // A piece between two rows shows in both, or leaves an unreadable sliver in one.
                runs.push((
                    x,
                    low,
                    high,
                    colour(low),
                    colour(high),
                    rows.iter().find_map(|&y| colour(y))?,
                ));
            }
        }
        match runs[..] {
            [(x, low, high, Some(lower), upper, _)] if high - low <= 2 => {
                let whole = high > low && (high < VISIBLE - 1 || upper != Some(lower));
                let shape = Shape::Upright { lower, upper: upper.filter(|_| whole) };
                (high == VISIBLE - 1 || (whole && upper.is_some())).then_some(Self {
                    x,
                    y: low,
                    shape,
                })
            }
            [(x, low, high, .., left), (beside, other, top, .., right)] => {
                let level = beside == x + 1 && high.max(top) - low.min(other) <= 1;
                level.then_some(Self { x, y: low.min(other), shape: Shape::Level { left, right } })
            }
            _ => None,
        }
    }

    /// Looks above whatever is stacked in the picture itself.
    pub(crate) fn anywhere(picture: &Picture) -> Option<Self> {
        Self::above(picture, &std::array::from_fn(|x| picture.height(x)))
    }

    /// The pair that it is, if its lower or left piece is the axis.
    pub(crate) fn pair(&self) -> Option<Pair> {
        match self.shape {
            Shape::Upright { lower, upper } => Some(Pair { axis: lower, child: upper? }),
            Shape::Level { left, right } => Some(Pair { axis: left, child: right }),
        }
    }

    /// How `pair` must be posed to look like this. A pair of one colour has two such poses.
    pub(crate) fn poses(&self, pair: Pair) -> impl Iterator<Item = Pose> + use<> {
        let (x, y) = (self.x as i32, self.y as i32);
        let (first, second, poses) = match self.shape {
            Shape::Upright { lower, upper } => {
                (lower, upper, [Pose { x, y, rot: 0 }, Pose { x, y: y + 1, rot: 2 }])
            }
            Shape::Level { left, right } => {
                (left, Some(right), [Pose { x, y, rot: 1 }, Pose { x: x + 1, y, rot: 3 }])
            }
        };
        let fits = |a: Colour, b: Colour| first == a && second.is_none_or(|second| second == b);
        let fitting = [fits(pair.axis, pair.child), fits(pair.child, pair.axis)];
        poses.into_iter().zip(fitting).filter_map(|(pose, fits)| fits.then_some(pose))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poses(picture: &str, pair: &str) -> Vec<(i32, u8)> {
        let sighting = Sighting::anywhere(&picture.into());
        sighting
            .into_iter()
            .flat_map(|s| s.poses(pair.parse().unwrap()))
            .map(|p| (p.x, p.rot))
            .collect()
    }

    #[test]
    fn colours_tell_which_way_a_pair_is_turned() {
        assert_eq!(poses("..G.../..R.../....../BB....", "RG"), [(2, 0)]);
        assert_eq!(poses("..G.../..R.../..R.../....../BB....", "GR"), [(2, 2)]);
        assert_eq!(poses("...GR./....../BB....", "RG"), [(4, 3)]);
        assert_eq!(poses("...RR./....../BB....", "RR"), [(3, 1), (4, 3)]);
    }

    #[test]
    fn half_a_pair_at_the_top_shows_its_column_but_not_its_colours() {
        let picture = format!("..R...{}", "/......".repeat(11));
        assert_eq!(poses(&picture, "RG"), [(2, 0)]);
        assert_eq!(Sighting::anywhere(&picture.as_str().into()).unwrap().pair(), None);
    }

    #[test]
    fn a_banner_is_no_pair() {
        assert_eq!(Sighting::anywhere(&".YYYY./....../BB....".into()), None);
    }
}
