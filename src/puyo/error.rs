//! What can be wrong with a board, a pair or a placement that someone typed.

/// Bad Puyo input. Each message names the cause and the fix. Rows count from 1 at the top of the
/// text, and columns from 0 at the left.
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
        "the piece in row {row}, column {column} floats; fill the cell below it or move it down \
         (rows go from the top to the floor)"
    )]
    Floating { row: usize, column: usize },
    #[error("`{0}` is not a pair; write two of R, G, B, Y and P, axis first, such as RG")]
    Pair(String),
    #[error(
        "x={x} rot={rot} is outside the field; x is 0 to 5, rot is 0 to 3, and the child must be \
         inside the walls too"
    )]
    Placement { x: i64, rot: i64 },
}
