//! What can be wrong with a board, a link, a pair or a placement that someone gave.

/// Bad Puyo input. Each message names the cause and the fix. `row` counts from 1 at the top of the
/// text. `column` counts from 0 at the left, though messages show columns as 1 to 6.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the board has {0} rows; give at most 13, top row first")]
    TooManyRows(usize),
    #[error("row {row} (`{text}`) has {cells} cells; write 6 in each row, with `.` for empty ones")]
    RowLength { row: usize, text: String, cells: usize },
    #[error(
        "unknown letter {letter:?} in row {row}; use R, G, B, Y, P, `#` (garbage) or `.` (empty)"
    )]
    UnknownLetter { letter: char, row: usize },
    #[error(
        "the piece in row {row}, column {} floats; fill the cell below it or move it down \
         (rows go from the top to the floor)",
        column + 1
    )]
    Floating { row: usize, column: usize },
    #[error("`{0}` is not a pair; write two of R, G, B, Y and P, axis first, such as RG")]
    Pair(String),
    #[error(
        "x={x} rot={rot} is outside the field; x is 0 to 5, rot is 0 to 3, and the child must be \
         inside the walls too"
    )]
    Placement { x: i64, rot: i64 },
    #[error(
        "{mark} in row {row} could be an empty cell or garbage; write `.` for an empty cell and `#` \
         for garbage"
    )]
    AmbiguousMark { mark: char, row: usize },
    #[error(
        "the digit {digit} in row {row} is no ordinary piece; digits are read as Puyo Nexus writes \
         them: 0 empty, 1 garbage, 4 red, 5 blue, 6 yellow, 7 green, 8 purple. If yours mean other \
         colours, write the board in letters"
    )]
    UnknownDigit { digit: char, row: usize },
    #[error(transparent)]
    Url(#[from] UrlError),
}

/// Why a simulator's link can't be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error(
        "that is not a link that can be read; give one from puyop.com/s/, ishikawapuyo.net/simu/, \
         puyonexus.com/chainsim/, inosendo.com/puyo/rensim/ or pndsng.com/puyo/"
    )]
    UnknownSite,
    #[error("the link has {0:?} where a digit should be; copy the whole link again")]
    Digit(char),
    #[error(
        "the link's field has a block of a special kind, or too many cells; only pieces and garbage \
         on 6 by 13 can be read"
    )]
    Field,
    #[error(
        "the link's field is not 6 wide and 12 tall with one hidden row; set that size on the site, \
         and copy the new link"
    )]
    FieldSize,
    #[error(
        "this Puyo Nexus link doesn't hold its board, which is kept on that site's server; give a \
         link with `?chain=` in it, or type the rows"
    )]
    StoredOnServer,
    #[error(
        "move {0} of the link is cut short, or is not a pair in the field; copy the whole link again"
    )]
    Move(usize),
    #[error(
        "move {0} of the link drops garbage, which can't be read; remove that move on the site"
    )]
    GarbageDrop(usize),
    #[error("in the link's field, {0}")]
    Board(Box<Error>),
}
