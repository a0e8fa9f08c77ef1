//! The shapes of combo that the game rewards.

use super::{Cell, Size};
use crate::files::text::typed_by_name;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Shape {
    /// Holds every cell of a row, and perhaps more.
    Row,
    /// Holds every cell of a column, and perhaps more.
    Column,
    Four,
    L,
    T,
    Cross,
    /// 3x3.
    Box,
}

typed_by_name!(Shape, "shape");

impl Shape {
    pub(crate) const ALL: [Self; 7] =
        [Self::Row, Self::Column, Self::Four, Self::L, Self::T, Self::Cross, Self::Box];

    /// The fewest orbs that make one.
    pub(crate) fn orbs(self, size: Size) -> usize {
        self.places(size)[0].count_ones() as usize
    }

    pub(crate) fn allows_more(self) -> bool {
        matches!(self, Self::Row | Self::Column)
    }

    /// Every set of cells in which it can lie.
    pub(crate) fn places(self, size: Size) -> &'static [u64] {
        static ALL: LazyLock<[[Vec<u64>; 7]; 4]> =
            LazyLock::new(|| Size::ALL.map(|size| Shape::ALL.map(|shape| shape.listed(size))));
        &ALL[size.index()][self as usize]
    }

    fn listed(self, size: Size) -> Vec<u64> {
        let block = |[left, top]: Cell, [w, h]: Cell| {
            size.mask(|[x, y]| (left..left + w).contains(&x) && (top..top + h).contains(&y))
        };
        let corners =
            |[w, h]: Cell| size.cells().filter(move |[x, y]| size.holds([x + w - 1, y + h - 1]));
        let blocks = |sides: Cell| corners(sides).map(move |corner| block(corner, sides));
        // A row of three and a column of three in a 3x3 square, of which so many lie in its middle.
        let crossing = |middles: usize| {
            let meetings = (0..9).map(|at| [at % 3, at / 3]);
            let meetings = meetings.filter(|at| at.iter().filter(|&&n| n == 1).count() == middles);
            let place = |[dx, dy]: Cell| {
                corners([3, 3])
                    .map(move |[x, y]| block([x, y + dy], [3, 1]) | block([x + dx, y], [1, 3]))
            };
            meetings.flat_map(place).collect()
        };
        match self {
            Self::Row => blocks([size.width(), 1]).collect(),
            Self::Column => blocks([1, size.height()]).collect(),
            Self::Four => blocks([4, 1]).chain(blocks([1, 4])).collect(),
            Self::L => crossing(0),
            Self::T => crossing(1),
            Self::Cross => crossing(2),
            Self::Box => blocks([3, 3]).collect(),
        }
    }

    /// Whether a combo on these cells has the shape.
    pub(crate) fn fits(self, size: Size, cells: u64) -> bool {
        let places = self.places(size);
        match self {
            Self::Row | Self::Column => places.iter().any(|&place| place & !cells == 0),
            _ => cells.count_ones() == places[0].count_ones() && places.contains(&cells),
        }
    }
}
