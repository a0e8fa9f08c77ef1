//! Forms: openings that players know, as templates to build on.

use crate::files::toml::{self, FormatError, require};
use crate::puyo::{Board, Cell, VISIBLE, WIDTH};
use serde::{Deserialize, Serialize};

const VERSION: i64 = 1;
const MOST_LETTERS: usize = 12;

pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    ("gtr", include_str!("../../config/forms/gtr.toml")),
    ("stairs", include_str!("../../config/forms/stairs.toml")),
    ("sandwich", include_str!("../../config/forms/sandwich.toml")),
];

/// Rows from the top, resting on the floor. Cells with one letter share a colour, touching cells
/// with different letters don't, and `.` may hold anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Form {
    rows: Vec<String>,
    /// The cells of each letter, as bits of each column.
    pub(super) groups: Vec<[u16; WIDTH]>,
    /// The pairs of groups that touch.
    pub(super) touching: Vec<(usize, usize)>,
}

impl TryFrom<Vec<String>> for Form {
    type Error = FormatError;

    fn try_from(rows: Vec<String>) -> Result<Self, FormatError> {
        require(rows.len() <= VISIBLE, "a form has at most 12 rows; remove some")?;
        let rows: Vec<String> = rows
            .iter()
            .map(|row| crate::files::text::letters(row).collect::<String>().to_uppercase())
            .collect();
        let mut letters = std::collections::BTreeMap::<u8, [u16; WIDTH]>::new();
        for (y, row) in rows.iter().rev().enumerate() {
            let sound = row.len() == WIDTH
                && row.bytes().all(|cell| cell == b'.' || cell.is_ascii_uppercase());
            require(
                sound,
                &format!(
                    "the row `{}` is not 6 cells; write a letter or `.` for each",
                    crate::files::text::excerpt(row)
                ),
            )?;
            for (x, letter) in row.bytes().enumerate().filter(|cell| cell.1 != b'.') {
                letters.entry(letter).or_default()[x] |= 1 << y;
            }
        }
        require(
            (1..=MOST_LETTERS).contains(&letters.len()),
            "a form takes 1 to 12 different letters",
        )?;
        let groups: Vec<_> = letters.into_values().collect();
        let touch = |&(a, b): &(usize, usize)| {
            let beside = |x: usize| groups[b].get(x).copied().unwrap_or(0);
            (0..WIDTH).any(|x| {
                groups[a][x]
                    & (beside(x) << 1 | beside(x) >> 1 | beside(x + 1) | beside(x.wrapping_sub(1)))
                    != 0
            })
        };
        let touching =
            (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(touch).collect();
        Ok(Self { rows, groups, touching })
    }
}

impl From<Form> for Vec<String> {
    fn from(form: Form) -> Self {
        form.rows
    }
}

impl Form {
    pub(crate) fn from_toml(source: &str) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            rows: Form,
        }
        Ok(toml::parse_body::<File>(source, VERSION)?.rows)
    }

    /// How many of the form's cells are still empty; `None` if the board departs from the form.
    pub(crate) fn missing(&self, board: &Board) -> Option<usize> {
        // For each group, the code of the pieces in it, or 0.
        let (mut missing, mut codes) = (0, [0; MOST_LETTERS]);
        let [first, second, third] = &board.planes;
        for (group, code) in self.groups.iter().zip(&mut codes) {
            let (mut set, mut clear) = (0, 0);
            for x in 0..WIDTH {
                let filled = group[x] & (first[x] | second[x] | third[x]);
                missing += (group[x] & !filled).count_ones() as usize;
                for (bit, plane) in board.planes.iter().enumerate() {
                    set |= u8::from(filled & plane[x] != 0) << bit;
                    clear |= u8::from(filled & !plane[x] != 0) << bit;
                }
            }
            if set & clear != 0 || set == Cell::Garbage.code() as u8 {
                return None;
            }
            *code = set;
        }
        self.touching.iter().all(|&(a, b)| codes[a] == 0 || codes[a] != codes[b]).then_some(missing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::Rules;

    #[test]
    fn each_built_in_form_is_a_chain_that_one_piece_fires() {
        for (name, source) in BUILT_IN {
            let form = Form::from_toml(source).unwrap();
            let coloured =
                form.rows.join("/").replace('A', "R").replace('C', "G").replace('D', "Y");
            let board: Board = coloured.parse().unwrap();
            assert_eq!(form.missing(&board), Some(0), "{name}");
            let drops = (0..WIDTH).flat_map(|x| Cell::ALL.map(|cell| (x, cell)));
            let links = drops.map(|(x, cell)| {
                let mut board = board;
                board.push(x, cell);
                board.resolve(&Rules::TSU).links
            });
            assert_eq!(links.max(), Some(form.groups.len() as u32), "{name}");
        }
    }

    #[test]
    fn a_board_may_depart_from_a_form_in_three_ways() {
        let gtr = Form::from_toml(BUILT_IN[0].1).unwrap();
        assert_eq!(gtr.missing(&"RRG..B".parse().unwrap()), Some(8));
        for board in ["RG....", "R.R...", "#....."] {
            assert_eq!(gtr.missing(&board.parse().unwrap()), None, "{board}");
        }
    }
}
