//! The path of one drag.

use super::{Cell, Error, RouteError};
use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{fmt, str::FromStr};

/// The steps in `x` and `y`, each beside its opposite, with the diagonals last.
pub(crate) const STEPS: [[isize; 2]; 8] =
    [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, 1], [1, 1], [-1, -1]];
pub(crate) const ARROWS: [char; 8] = ['↑', '↓', '→', '←', '↗', '↙', '↘', '↖'];

/// The cells that the held orb visits, each a neighbour of the last, perhaps diagonally.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Route(pub(super) Vec<Cell>);

/// The index in [`STEPS`] of the step between two cells.
fn heading(from: Cell, to: Cell) -> Option<usize> {
    (0..STEPS.len()).find(|&heading| stepped(from, heading) == Some(to))
}

/// The cell one step on, or `None` if that is past the top or the left edge.
pub(super) fn stepped([x, y]: Cell, heading: usize) -> Option<Cell> {
    let [dx, dy] = STEPS[heading];
    Some([x.checked_add_signed(dx)?, y.checked_add_signed(dy)?])
}

impl Route {
    pub(crate) const MOST_MOVES: usize = 1000;

    /// Fails if a step jumps or stays put, or if there are over 1,000 steps.
    pub fn new(cells: Vec<Cell>) -> Result<Self, Error> {
        if cells.len() > Self::MOST_MOVES + 1 {
            return Err(RouteError::TooLong { limit: Self::MOST_MOVES }.into());
        }
        match cells.windows(2).position(|step| heading(step[0], step[1]).is_none()) {
            Some(at) => Err(Error::Jump { step: at + 1, from: cells[at], to: cells[at + 1] }),
            None => Ok(Self(cells)),
        }
    }

    /// The route from a first cell, with its steps given as indices into [`STEPS`].
    pub(super) fn walked(start: Cell, headings: &[usize]) -> Result<Self, Error> {
        let mut cells = vec![start];
        for &heading in headings {
            cells.push(stepped(cells[cells.len() - 1], heading).ok_or(RouteError::LeavesBoard)?);
        }
        Self::new(cells)
    }

    fn signed(cells: impl IntoIterator<Item = [i64; 2]>) -> Result<Self, Error> {
        let cell = |[x, y]: [i64; 2]| Some([x.try_into().ok()?, y.try_into().ok()?]);
        Self::new(
            cells.into_iter().map(cell).collect::<Option<_>>().ok_or(RouteError::LeavesBoard)?,
        )
    }

    /// The cells, the first included.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The number of steps, which is one fewer than the cells.
    pub fn moves(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// How often the finger changes direction.
    pub fn turns(&self) -> usize {
        self.headings().zip(self.headings().skip(1)).filter(|(a, b)| a != b).count()
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = usize> {
        self.0.windows(2).filter_map(|step| heading(step[0], step[1]))
    }

    /// Fails at the first diagonal step.
    pub(crate) fn require_no_diagonal(&self) -> Result<(), Error> {
        let diagonal = self.headings().position(|heading| heading >= 4);
        diagonal.map_or(Ok(()), |at| Err(RouteError::Diagonal { step: at + 1 }.into()))
    }
}

/// The first cell, then an arrow for each step: `2,3 →→↓`.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([x, y]) = self.0.first() else { return Ok(()) };
        write!(f, "{x},{y} {}", self.headings().map(|heading| ARROWS[heading]).collect::<String>())
    }
}

/// Reads cells (`2,3 3,3 3,4`, or the same as JSON), or a first cell and then steps, as arrows or
/// as `U`, `D`, `L` and `R` (`2,3:RD`).
impl FromStr for Route {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let unreadable = || Error::from(RouteError::Unreadable { typed: text::excerpt(typed) });
        let plain = text::plain(typed).to_uppercase();
        let is_spacing = |c: char| c.is_whitespace() || ",;:[]()".contains(c);
        let step = |c: char| "UDRL".find(c).or(ARROWS.iter().position(|&arrow| arrow == c));
        let (cells, steps) =
            plain.split_at(plain.find(|c| step(c).is_some()).unwrap_or(plain.len()));
        let numbers = cells.split(is_spacing).filter(|word| !word.is_empty()).map(str::parse);
        let numbers: Vec<i64> = numbers.collect::<Result<_, _>>().map_err(|_| unreadable())?;
        let steps: Option<Vec<_>> = steps.chars().filter(|&c| !is_spacing(c)).map(step).collect();
        match (numbers.as_chunks(), steps.as_deref()) {
            ((cells, []), Some([])) => Self::signed(cells.iter().copied()),
            ((&[start], []), Some(steps)) => Self::walked(Self::signed([start])?.0[0], steps),
            _ => Err(unreadable()),
        }
    }
}

impl<'de> Deserialize<'de> for Route {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "write a route as an array of cells, such as [[2,3],[3,3]]")]
        enum Written {
            Cells(Vec<[i64; 2]>),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Cells(cells) => Self::signed(cells),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}
