//! What can be wrong with a board, a route, a link or a request. Each message names the cause and
//! the fix. Rows count from 1 at the top; a cell is `x,y` from 0 at the top left.
#![allow(missing_docs)]

use super::orb::{ColourError, Orb};
use super::{Cell, Size};
use crate::files::toml::FormatError;

/// Bad Puzzle & Dragons input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the board has {0} cells; write 12 (4x3), 20 (5x4), 30 (6x5) or 42 (7x6)")]
    Length(usize),
    #[error("row {row} has {cells} cells, and other rows have {usual}; make all rows equally long")]
    Ragged { row: usize, cells: usize, usual: usize },
    #[error("the board is {width} wide and {height} tall; the sizes are 4x3, 5x4, 6x5 and 7x6")]
    Size { width: usize, height: usize },
    #[error(
        "unknown letter {letter:?} in row {row}; use R, B, G, L, D, H (or 0 to 5), J (jammer), \
         P (poison), M (mortal poison), X (bomb), `?` (unknown) or `.` (empty)"
    )]
    UnknownLetter { letter: char, row: usize },
    #[error(
        "{what} is at {},{}, off the {size} board; x is 0 to {} and y is 0 to {}, from the top left",
        cell[0], cell[1], size.width() - 1, size.height() - 1
    )]
    OffBoard { what: &'static str, cell: Cell, size: Size },
    #[error(
        "step {step} of the route jumps from {},{} to {},{}; each step goes to a neighbouring cell",
        from[0], from[1], to[0], to[1]
    )]
    Jump { step: usize, from: Cell, to: Cell },
    #[error("{letter:?} may mean {} or {} on this board; {fix}", orbs[0].name(), orbs[1].name())]
    AmbiguousLetter { letter: char, orbs: [Orb; 2], fix: &'static str },
    #[error(transparent)]
    Route(#[from] RouteError),
    #[error(transparent)]
    Link(#[from] LinkError),
    /// A setting is out of range, or settings contradict each other.
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error("this board can't meet {goal}: {cause}; ask for less")]
    Unreachable { goal: String, cause: Shortage },
    #[error(
        "an exact search of {moves} moves is too large to finish: it has about {routes} routes; \
         allow at most {feasible} moves, or set a time limit"
    )]
    TooLarge { moves: usize, routes: String, feasible: usize },
}

/// What is wrong with a route.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    #[error("the route leaves the board; x and y count from 0 at the top left")]
    LeavesBoard,
    #[error("the route is over the limit of {limit} moves; give one drag")]
    TooLong { limit: usize },
    #[error(
        "`{typed}` is not a route; write its cells, as in \"2,3 3,3 3,4\", or its first cell and \
         its steps (U, D, L, R), as in 2,3:RD"
    )]
    Unreadable { typed: String },
    #[error(
        "step {step} of the route is diagonal; go through a cell that is beside both of its ends"
    )]
    Diagonal { step: usize },
}

/// What is wrong with a link. `key` is a parameter of the link, such as `patt`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("the link's {key} has `{typed}` for a number; copy the whole link again")]
    NotANumber { key: &'static str, typed: String },
    #[error(
        "the link's {key} has {cells} cells, and its {size} board needs {}; copy the whole link again",
        size.area()
    )]
    Length { key: &'static str, cells: usize, size: Size },
    #[error("the link's patt has {0:?}, which is not an orb; use R, B, G, L, D, H, J, P, M or X")]
    UnknownLetter(char),
    #[error(
        "the link's layout has {0:?}, and the site's digits are 0 to 7; if the link is from a copy \
         of the site that numbers orbs differently, give the board as letters"
    )]
    UnknownDigit(char),
    #[error("the link holds several drags (ctwMode); keep one, or take `route` out")]
    SeveralDrags,
    #[error(
        "the link's route `{typed}` is damaged; it must be a column (0 to 5), a row (5 to 9), a \
         comma and steps (0 to 7)"
    )]
    DamagedRoute { typed: String },
    #[error(
        "a short link (`?s=`) is kept on the site's server and can't be read offline; open it, and \
         give its board as letters or as a link with `patt=`"
    )]
    Short,
    #[error(
        "the link holds no board; give one from pad.dawnglare.com with `patt=`, or from \
         serizawa.web5.jp with `layout=`"
    )]
    NoBoard,
}

/// What is wrong with a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    #[error(transparent)]
    Setting(FormatError),
    #[error("`{typed}` is not a goal: {cause}")]
    Goal { typed: String, cause: GoalError },
    #[error(
        "no route can start at {},{}: that cell is empty, blocked or has no open neighbour; choose \
         another start",
        .0[0], .0[1]
    )]
    Start(Cell),
    #[error("no orb can move; give a board with an orb beside an open cell")]
    NoMove,
}

/// Why some text is not a goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    #[error(
        "start it with row, column, four, l, t, cross, box, connected, combos, exactly, colours, \
         left or clear"
    )]
    UnknownName,
    #[error("give one number, from 0 to 42")]
    Number,
    #[error("give one colour in each goal")]
    SeveralColours,
    #[error(transparent)]
    Colour(#[from] ColourError),
    #[error("write it as in {examples}")]
    Usage { examples: String },
}

/// Why a board has too few orbs for a goal. Where `orb` is `None`, the goal takes any kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortage {
    #[error("it has fewer than {orbs} {} orbs that can match", kind(*orb))]
    TooFewOrbs { orb: Option<Orb>, orbs: usize },
    #[error("its {} orbs are enough for only {combos} of {orbs} each", kind(*orb))]
    TooFewCombos { orb: Option<Orb>, orbs: usize, combos: usize },
    #[error("that shape is smaller than the minimum match of {0}")]
    BelowMinimumMatch(usize),
    #[error("only {0} of those colours have enough orbs to match")]
    TooFewColours(usize),
    #[error("{0} of its orbs have too few of their kind to match")]
    Unclearable(usize),
    #[error("it has too few orbs for all those shapes")]
    TooManyShapes,
}

fn kind(orb: Option<Orb>) -> &'static str {
    orb.map_or("like-coloured", Orb::name)
}
