//! What differs between games, and which placements a pair can reach.

use super::{Board, HEIGHT, Moves, Placement, VISIBLE, WIDTH};

/// One game's variant of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The column in which pairs appear, and in which the game is lost.
    pub(crate) spawn: u8,
    /// The height of that column at which it is lost.
    pub(crate) death_row: u8,
    /// Whether pieces in row 13 join groups.
    pub(crate) hidden_pops: bool,
    /// Whether a child may be put above row 13, where it vanishes.
    pub(crate) overflow: bool,
    /// Whether kicks can lift a pair over columns of 12.
    pub(crate) climbs: bool,
    /// The tallest stack in each column that a pair gets over without climbing; at most 12.
    pub(crate) ceilings: [u8; WIDTH],
}

/// The rules as a log stores them. `Rules` itself can't be deserialised, so users of the library
/// can't make invalid rules.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Rules")]
pub(crate) struct StoredRules {
    spawn: u8,
    death_row: u8,
    hidden_pops: bool,
    overflow: bool,
    climbs: bool,
    ceilings: [u8; WIDTH],
}

impl Rules {
    /// Puyo Puyo Tsu, for a player so fast that the pair never falls while it is steered.
    pub const TSU: Self = Self {
        spawn: 2,
        death_row: 12,
        hidden_pops: false,
        overflow: true,
        climbs: true,
        ceilings: [11; WIDTH],
    };

    /// For rules that were read from a log.
    pub(crate) fn check(&self) -> Result<(), crate::FormatError> {
        use crate::files::toml::within;
        within("spawn", self.spawn, 0..=5)?;
        within("death_row", self.death_row, 1..=13)?;
        self.ceilings.iter().try_for_each(|&ceiling| within("ceilings", ceiling, 0..=12))
    }

    /// Raises the death row above this board. The bot's rules are cautious, so the real game may go
    /// on where they call it lost.
    pub(crate) fn surviving(self, board: &Board) -> Self {
        Self { death_row: self.death_row.max(board.height(self.spawn()) as u8 + 1).min(13), ..self }
    }

    pub(crate) fn spawn(&self) -> usize {
        self.spawn.into()
    }

    /// The rows in which pieces pop, as bits of a column.
    pub(crate) fn pop_rows(&self) -> u16 {
        (1 << if self.hidden_pops { HEIGHT } else { VISIBLE }) - 1
    }

    /// Whether the game is lost. Ask once the chain has run.
    pub fn is_dead(&self, board: &Board) -> bool {
        board.height(self.spawn()) >= self.death_row.into()
    }

    /// Every placement that a new pair can be steered to; none if the game is lost.
    pub fn moves(&self, board: &Board) -> Moves {
        if self.is_dead(board) {
            return Moves::default();
        }
        let heights = board.heights();
        let lifted = self.climbs && self.can_lift(&heights);
        let open = |x: usize| {
            x == self.spawn()
                || heights[x] <= if lifted { VISIBLE } else { self.ceilings[x].into() }
        };
        let reached = |x: usize| (x.min(self.spawn())..=x.max(self.spawn())).all(open);
        let fits = |placement: &Placement| match placement.rot() {
            0 => self.overflow || heights[placement.x()] < VISIBLE,
            2 => heights[placement.x()] < VISIBLE,
            _ => reached(placement.child_x()),
        };
        Moves::ALL.iter().filter(|placement| reached(placement.x())).filter(fits).collect()
    }

    /// Whether the axis can be raised to row 13: by a quick turn between two tall neighbours, or
    /// by a floor kick off a column of 11 that it can get to.
    fn can_lift(&self, heights: &[usize; WIDTH]) -> bool {
        let spawn = self.spawn();
        let tall = |x: usize| heights.get(x).is_none_or(|&height| height >= VISIBLE);
        let left = (0..=spawn).rev().take_while(|&x| !tall(x));
        let right = (spawn..WIDTH).take_while(|&x| !tall(x));
        (tall(spawn.wrapping_sub(1)) && tall(spawn + 1))
            || left.chain(right).any(|x| heights[x] == VISIBLE - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::Cell;
    use crate::puyo::steer::{Kicks, Pose, Step};

    fn stacks(heights: [usize; WIDTH]) -> Board {
        let mut board = Board::EMPTY;
        for (x, height) in heights.into_iter().enumerate() {
            (0..height).for_each(|_| board.push(x, Cell::Garbage));
        }
        board
    }

    /// Tries every key from every pose.
    fn searched(board: &Board) -> Moves {
        let heights = board.heights();
        let mut seen = vec![Pose { x: 2, y: 11, rot: 0 }];
        let mut next = 0;
        while let Some(&pose) = seen.get(next) {
            for step in [Step::Left, Step::Right, Step::Clockwise, Step::Anticlockwise, Step::Flip]
            {
                let moved = pose.step(step, &heights, &Kicks::TSU);
                seen.extend(moved.filter(|pose| !seen.contains(pose)));
            }
            next += 1;
        }
        seen.iter().map(|pose| pose.placement()).collect()
    }

    #[test]
    fn reach_equals_a_search_of_every_key_on_every_outline() {
        for outline in 0..5usize.pow(6) {
            let board = stacks(std::array::from_fn(|x| 9 + outline / 5usize.pow(x as u32) % 5));
            let expected = if board.height(2) >= 12 { Moves::default() } else { searched(&board) };
            assert_eq!(Rules::TSU.moves(&board), expected, "{:?}", board.heights());
        }
    }

    #[test]
    fn an_open_board_has_22_placements_and_11_for_a_double() {
        let moves = Rules::TSU.moves(&Board::EMPTY);
        let distinct = ["RG", "RR"].map(|pair| moves.distinct_for(pair.parse().unwrap()).len());
        assert_eq!(distinct, [22, 11]);
    }

    #[test]
    fn a_low_ceiling_shuts_off_the_columns_behind_it() {
        let rules = Rules { climbs: false, ceilings: [9, 10, 11, 10, 9, 9], ..Rules::TSU };
        let moves = rules.moves(&stacks([0, 10, 0, 0, 10, 0]));
        assert_eq!(moves.iter().map(|p| p.x().max(p.child_x())).max(), Some(3));
        assert!(moves.contains(Placement::new(0, 0).unwrap()));
    }
}
