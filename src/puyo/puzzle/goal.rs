//! What a puzzle asks for. In a link it is three characters: a kind, a colour and a number.

use crate::files::text;
use crate::puyo::resolution::ChainStep;
use crate::puyo::{Board, Cell, Chain, Colour, Resolution, Rules};
use serde::Serialize;
use std::{fmt, str::FromStr};

const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Clear,
    /// These two count over the whole solution.
    Colours,
    Pieces,
    /// These two are of the last pair's chain.
    Chain,
    ChainThatClears,
    /// The rest are of one step of that chain.
    ColoursAtOnce,
    PiecesAtOnce,
    GroupsAtOnce,
    GroupSize,
}

/// Each kind's letter for "exactly", and for "at least".
const LETTERS: [(Kind, [char; 2]); 9] = [
    (Kind::Clear, ['2', '2']),
    (Kind::Colours, ['a', 'b']),
    (Kind::Pieces, ['c', 'd']),
    (Kind::Chain, ['u', 'v']),
    (Kind::ChainThatClears, ['w', 'x']),
    (Kind::ColoursAtOnce, ['E', 'F']),
    (Kind::PiecesAtOnce, ['G', 'H']),
    (Kind::GroupsAtOnce, ['I', 'J']),
    (Kind::GroupSize, ['Q', 'R']),
];

/// The cells that a goal is about, by its second character.
const TARGETS: [&str; 8] = ["RGBYP#", "R", "G", "B", "Y", "P", "#", "RGBYP"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Goal {
    kind: Kind,
    /// Letters of cells.
    target: &'static str,
    number: u32,
    at_least: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the link's goal `{0}` is not a known one; copy the whole link again")]
pub(crate) struct UnknownGoal(String);

/// How many pieces of each kind have popped so far, by the kind's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Popped([u8; 7]);

impl Popped {
    /// With the pieces that a chain took from `landed`, to leave `after`.
    pub(super) fn and(mut self, landed: &Board, after: &Board) -> Self {
        for cell in &Cell::ALL[1..] {
            let total = &mut self.0[usize::from(cell.code())];
            *total = total.saturating_add((landed.count_of(*cell) - after.count_of(*cell)) as u8);
        }
        self
    }

    fn of(self, cell: Cell) -> u32 {
        self.0[usize::from(cell.code())].into()
    }
}

impl Goal {
    /// A chain of this many links or more.
    pub(crate) fn chain(links: u32) -> Self {
        Self { kind: Kind::Chain, target: TARGETS[0], number: links, at_least: true }
    }

    pub(super) fn code(self) -> String {
        let letters = LETTERS.iter().find(|it| it.0 == self.kind).expect("every kind is listed").1;
        let target = TARGETS.iter().position(|&it| it == self.target).expect("it is one of them");
        let number = char::from(DIGITS.as_bytes()[self.number as usize]);
        format!("{}{target}{number}", letters[usize::from(self.at_least)])
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        self.target.chars().filter_map(Cell::from_letter)
    }

    fn is_enough(self, count: u32) -> bool {
        count == self.number || (self.at_least && count > self.number)
    }

    /// Whether earlier pairs' chains count toward the goal.
    pub(super) fn adds_up(self) -> bool {
        matches!(self.kind, Kind::Colours | Kind::Pieces)
    }

    /// For a move that landed as `landed`, fired `chain` and left `after`. `popped` includes that chain.
    pub(super) fn is_met(
        self,
        landed: &Board,
        chain: Chain,
        after: &Board,
        popped: Popped,
    ) -> bool {
        let is_cleared = || self.cells().all(|cell| after.count_of(cell) == 0);
        match self.kind {
            Kind::Clear => is_cleared(),
            Kind::Colours => self.is_enough(colours_in(popped)),
            Kind::Pieces => self.is_enough(self.cells().map(|cell| popped.of(cell)).sum()),
            Kind::Chain => self.is_enough(chain.links),
            Kind::ChainThatClears => self.is_enough(chain.links) && is_cleared(),
            _ if chain.score < self.least_score() || chain.links == 0 => false,
            _ => Resolution::of(*landed, &Rules::TSU).steps.iter().any(|it| self.is_met_in(it)),
        }
    }

    /// A step that meets the goal scores at least this, since each coloured piece gives ten points.
    fn least_score(self) -> u32 {
        match self.kind {
            Kind::ColoursAtOnce | Kind::GroupsAtOnce => 40 * self.number,
            Kind::PiecesAtOnce | Kind::GroupSize if !self.target.contains('#') => 10 * self.number,
            _ => 0,
        }
    }

    fn is_met_in(self, step: &ChainStep) -> bool {
        let is_target = |group: &&(Cell, u32)| self.target.contains(group.0.letter());
        let mut groups = step.popped.iter().filter(is_target);
        match self.kind {
            Kind::ColoursAtOnce => self.is_enough(step.colours),
            Kind::GroupsAtOnce => self.is_enough(groups.count() as u32),
            Kind::GroupSize => groups.any(|group| self.is_enough(group.1)),
            _ => {
                let popped = Popped::default().and(&step.before, &step.after);
                self.is_enough(self.cells().map(|cell| popped.of(cell)).sum())
            }
        }
    }

    /// False if too few pieces are left. `coming` counts each colour in the pairs that are still to come.
    pub(super) fn is_within_reach(self, board: &Board, coming: [u32; 5], popped: Popped) -> bool {
        let on_board = Colour::ALL.map(|colour| board.count_of(Cell::Piece(colour)));
        let mut available: [u32; 5] = std::array::from_fn(|at| on_board[at] + coming[at]);
        available.iter_mut().filter(|count| **count < 4).for_each(|count| *count = 0);
        let targets = || (0..5).filter(|&at| self.target.contains(Colour::ALL[at].letter()));
        let may_clear = || targets().all(|at| on_board[at] == 0 || available[at] > 0);
        let has_links = || available.iter().map(|count| count / 4).sum::<u32>() >= self.number;
        let counts_garbage = self.target.contains('#');
        let garbage = if counts_garbage { board.count_of(Cell::Garbage) } else { 0 };
        let pieces = || targets().map(|at| available[at]).sum::<u32>() + garbage;
        let has_popped = |at: usize| popped.of(Cell::Piece(Colour::ALL[at])) > 0;
        let (reached, most) = match self.kind {
            Kind::Clear => return may_clear(),
            Kind::Chain => return has_links(),
            Kind::ChainThatClears => return has_links() && may_clear(),
            Kind::Colours | Kind::ColoursAtOnce => {
                let colours = (0..5).filter(|&at| available[at] > 0 || has_popped(at));
                (colours_in(popped), colours.count() as u32)
            }
            Kind::Pieces | Kind::PiecesAtOnce => {
                let reached = self.cells().map(|cell| popped.of(cell)).sum();
                (reached, reached + pieces())
            }
            Kind::GroupsAtOnce => (0, targets().map(|at| available[at] / 4).sum()),
            Kind::GroupSize => (0, targets().map(|at| available[at]).max().unwrap_or(0)),
        };
        most >= self.number && (self.at_least || reached <= self.number)
    }
}

fn colours_in(popped: Popped) -> u32 {
    Colour::ALL.into_iter().filter(|&colour| popped.of(Cell::Piece(colour)) > 0).count() as u32
}

impl FromStr for Goal {
    type Err = UnknownGoal;

    fn from_str(code: &str) -> Result<Self, UnknownGoal> {
        let read = || {
            let [letter, target, number] = code.chars().collect::<Vec<_>>().try_into().ok()?;
            let &(kind, letters) = LETTERS.iter().find(|it| it.1.contains(&letter))?;
            let target = TARGETS.get(target.to_digit(10)? as usize)?;
            Some(Self {
                kind,
                target,
                number: DIGITS.find(number)? as u32,
                at_least: letter != letters[0],
            })
        };
        read().ok_or_else(|| UnknownGoal(text::excerpt(code)))
    }
}

/// The goal in words.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["", "red ", "green ", "blue ", "yellow ", "purple ", "garbage ", "coloured "];
        let colour =
            TARGETS.iter().zip(names).find(|it| *it.0 == self.target).map_or("", |it| it.1);
        let n = format!("{} {}", if self.at_least { "at least" } else { "exactly" }, self.number);
        match self.kind {
            Kind::Clear => write!(f, "Clear all {colour}pieces"),
            Kind::Colours => write!(f, "Pop {n} colours"),
            Kind::Pieces => write!(f, "Pop {n} {colour}pieces"),
            Kind::Chain => write!(f, "Fire a chain of {n} links"),
            Kind::ChainThatClears => {
                write!(f, "Clear all {colour}pieces with a chain of {n} links")
            }
            Kind::ColoursAtOnce => write!(f, "Pop {n} colours at once"),
            Kind::PiecesAtOnce => write!(f, "Pop {n} {colour}pieces at once"),
            Kind::GroupsAtOnce => write!(f, "Pop {n} {colour}groups at once"),
            Kind::GroupSize => write!(f, "Pop a group of {n} {colour}pieces"),
        }
    }
}
