//! The value network's inputs for one board.

use super::layer::ACTIVE_SHIFT;
use crate::planner::beam::Beam;
use crate::planner::conditions::Conditions;
use crate::planner::eval::describe::by_colour::{COLOURS, WORDS};
use crate::planner::eval::features::{self, DETAILED};
use crate::planner::form;
use crate::puyo::{Board, VISIBLE, WIDTH};

/// The features, the rules, the room at the top, the goal and the form. The rest stay 0.
pub(super) const NUMBERS: usize = 144;
/// The place of the goal, which the form follows.
const GOAL: usize = DETAILED + 4 + 3 * WIDTH;
/// The typical size of every number that is not a feature.
const TYPICAL: f32 = 32.0;
/// The bits that describe one colour.
pub(super) const BITS: usize = 16 * WORDS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Description {
    pub numbers: [u8; NUMBERS],
    pub words: [[u16; WORDS]; COLOURS],
}

/// A number's input is the number times its scale, less 1.
pub(super) fn scales() -> [i32; NUMBERS] {
    let mut sizes = features::typical();
    std::array::from_fn(|_| {
        ((1 << ACTIVE_SHIFT) as f32 / sizes.next().unwrap_or(TYPICAL)).round() as i32
    })
}

/// A yes or no, as a number.
fn flag(holds: bool) -> i32 {
    64 * i32::from(holds)
}

impl Description {
    pub(super) fn of_each(
        boards: &[Board],
        conditions: &Conditions,
        favours_length: bool,
        beam: &mut Beam,
    ) -> Vec<Self> {
        let (rules, mut described) = (&conditions.rules, Vec::with_capacity(boards.len()));
        let below_top = |row: u8| VISIBLE as i32 - i32::from(row);
        beam.describe_by_colour(conditions, boards, |index, lane, features, colours| {
            let board = &boards[index];
            let words = std::array::from_fn(|colour| {
                std::array::from_fn(|word| colours.words[colour][word][lane])
            });
            let mut description = Self { numbers: [0; _], words };
            description.numbers[..DETAILED].copy_from_slice(&features.of::<DETAILED>(lane));
            let general = [
                32 * below_top(rules.death_row),
                flag(rules.climbs),
                flag(rules.overflow),
                board.count() as i32,
            ];
            description.write(DETAILED, &general);
            for x in 0..WIDTH {
                let column = [
                    16 * below_top(rules.ceilings[x]),
                    flag(colours.reached[x][lane] > 0),
                    32 * (board.height(x) as i32 - 9),
                ];
                description.write(DETAILED + general.len() + column.len() * x, &column);
            }
            description.write(GOAL, &[flag(favours_length)]);
            described.push(description);
        });
        described
    }

    /// Tells that the board is to keep the built-in form with this index, of which so many cells are empty.
    pub(super) fn tell_form(&mut self, index: usize, missing: usize) {
        self.write(GOAL + 1 + index, &[flag(true)]);
        self.write(GOAL + 1 + form::BUILT_IN.len(), &[flag(missing > 0), 8 * missing as i32]);
    }

    fn write(&mut self, start: usize, numbers: &[i32]) {
        for (own, number) in self.numbers[start..].iter_mut().zip(numbers) {
            *own = (*number).clamp(0, 255) as u8;
        }
    }
}
