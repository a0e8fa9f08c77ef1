//! A board as text: rows of `.RGBYP#`, top to bottom.

use super::{Board, Cell, Error, HEIGHT, WIDTH, pasted};
use serde::{Serialize, Serializer};
use std::fmt;

impl Board {
    /// Reads rows, top to bottom. Fewer than 13 rest on the floor. Letter case and blank rows are
    /// ignored. Cells may also be written as digits, kanji or emoji.
    pub fn from_rows<T: AsRef<str>>(rows: impl IntoIterator<Item = T>) -> Result<Self, Error> {
        let rows: Vec<T> = rows.into_iter().collect();
        Self::from_cells(&pasted::cells(&rows.iter().map(T::as_ref).collect::<Vec<_>>())?)
    }

    /// Stacks rows that are given from the top.
    pub(super) fn from_cells(rows: &[[Cell; WIDTH]]) -> Result<Self, Error> {
        if rows.len() > HEIGHT {
            return Err(Error::TooManyRows(rows.len()));
        }
        let mut board = Self::EMPTY;
        for (y, row) in rows.iter().rev().enumerate() {
            for (column, &cell) in row.iter().enumerate().filter(|(_, c)| **c != Cell::Empty) {
                if board.height(column) != y {
                    return Err(Error::Floating { row: rows.len() - y, column });
                }
                board.push(column, cell);
            }
        }
        Ok(board)
    }

    /// All 13 rows, top to bottom.
    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..WIDTH).map(|x| self.get(x, y).letter()).collect();
        (0..HEIGHT).rev().map(row).collect()
    }
}

/// Rows joined by `/`, without the empty ones at the top.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tallest = self.heights().into_iter().fold(1, usize::max);
        f.write_str(&self.rows()[HEIGHT - tallest..].join("/"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::plain;
    use proptest::prelude::*;

    #[test]
    fn boards_read_as_people_type_them() {
        let clean: Board = "R...../GB#..Y".parse().unwrap();
        for typed in [
            "r...../gb#..y",
            "\u{feff}R.....\r\nGB#..Y\r\n",
            " R . . . . . \n\n G B # . . Y ",
            "R..... GB#..Y",
            "R.....\rGB#..Y",
            "Ｒ．．．．．／ＧＢ＃．．Ｙ",
            "R…../GB#..Y",
        ] {
            assert_eq!(typed.parse(), Ok(clean), "{typed:?}");
        }
    }

    #[test]
    fn faults_are_named_with_their_place() {
        let fault = |text: &str| text.parse::<Board>().unwrap_err();
        assert_eq!(fault(".R..../R....."), Error::Floating { row: 1, column: 1 });
        assert_eq!(fault("....../RX...."), Error::UnknownLetter { letter: 'X', row: 2 });
        assert!(matches!(fault("RRR"), Error::RowLength { row: 1, cells: 3, .. }));
        assert_eq!(fault(&"....../".repeat(14)), Error::TooManyRows(14));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_board_survives_a_round_trip(board in plain::boards()) {
            prop_assert_eq!(board.to_string().parse(), Ok(board));
            prop_assert_eq!(Board::from_rows(board.rows()), Ok(board));
        }

        #[test]
        fn any_text_is_a_board_or_an_error(
            text in prop_oneof!["[.RGrg#/ \n\rＸé…]{0,40}", crate::base::testing::mangled("R...../GB#..Y/PPRRGG")],
        ) {
            if let Ok(board) = text.parse::<Board>()
                && !text.contains(['"', '\'', '7'])
            {
                let pieces = crate::files::text::letters(&text).filter(|c| "RGBYP#".contains(c.to_ascii_uppercase())).count();
                prop_assert_eq!(board.count(), pieces);
            }
        }
    }
}
