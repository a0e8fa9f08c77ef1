//! What differs between games in how garbage is earned, cancelled and dropped.

use crate::files::text::typed_by_name;
use crate::puyo::garbage::POINTS_PER_PIECE;
use crate::puyo::{Board, Chain, Game, Pair, Placement, Resolution, Rules};

pub(crate) const FRAMES_PER_SECOND: u32 = 60;
/// Margin time begins at this second, and the rate then changes at this interval.
const MARGIN_SECOND: u32 = 96;
const MARGIN_STEP_SECONDS: u32 = 16;
/// The points for one piece of garbage in each of those intervals.
const MARGIN_RATES: [u32; 11] = [52, 35, 26, 17, 13, 8, 6, 4, 3, 2, 1];

/// Whose rules for two players are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum VersusRules {
    #[default]
    Tsu,
    /// The `duel` server of puyoai.
    Puyoai,
    PuyoVnes,
    Amoebax,
}

typed_by_name!(VersusRules, "versus rules");

impl VersusRules {
    /// The points that send one piece of garbage at this frame of a game.
    pub(crate) fn points_per_piece(self, frame: u32) -> u32 {
        match (self, (frame / FRAMES_PER_SECOND).checked_sub(MARGIN_SECOND)) {
            (Self::Tsu, Some(seconds)) => {
                let step = (seconds / MARGIN_STEP_SECONDS) as usize;
                MARGIN_RATES[step.min(MARGIN_RATES.len() - 1)]
            }
            _ => POINTS_PER_PIECE,
        }
    }

    /// The points of each step of a chain.
    pub(crate) fn step_points(self, resolution: &Resolution) -> impl Iterator<Item = u32> {
        resolution.steps.iter().enumerate().map(move |(index, step)| match self {
            Self::Amoebax => (20 * step.pieces - 40) << index,
            _ => step.score,
        })
    }

    /// As [`Board::after`], with the chain's score by these rules.
    #[inline]
    pub(crate) fn after(
        self,
        board: &Board,
        (pair, placement): (Pair, Placement),
        rules: &Rules,
    ) -> (Board, Chain) {
        let (after, mut chain) = board.after(pair, placement, rules);
        if self == Self::Amoebax && chain.links > 0 {
            let turn = Game::with_pair(*rules, *board, pair).play(placement);
            chain.score = self.step_points(&turn.resolution).sum();
        }
        (after, chain)
    }

    /// The points of a chain of plain fours that scores this much in Tsu.
    #[inline]
    pub(crate) fn rough_points(self, links: u16, in_tsu: f32) -> f32 {
        if self == Self::Amoebax { 40.0 * ((1u32 << links.min(19)) - 1) as f32 } else { in_tsu }
    }

    /// The garbage that these points send, and the points that are left for the next pop.
    pub(crate) fn exchange(self, points: u32, frame: u32) -> (u32, u32) {
        let rate = self.points_per_piece(frame);
        match self {
            Self::Amoebax => (points.div_ceil(rate), 0),
            _ => (points / rate, points % rate),
        }
    }

    /// Whether the points for holding Down count toward the next pop's garbage.
    pub(crate) fn counts_drop_points(self) -> bool {
        matches!(self, Self::Tsu | Self::Puyoai)
    }

    /// The garbage that an all clear adds to the player's next chain.
    pub(crate) fn all_clear_bonus(self) -> u32 {
        if self == Self::Amoebax { 0 } else { 30 }
    }

    /// Whether garbage waits for the end of the chain that sends it.
    pub(crate) fn garbage_waits(self) -> bool {
        self != Self::Amoebax
    }

    /// Whether a pop cancels waiting garbage before garbage that is ready to fall.
    pub(crate) fn cancels_waiting_first(self) -> bool {
        self == Self::Puyoai
    }

    /// The most garbage that falls between two pairs.
    pub(crate) fn largest_fall(self) -> u32 {
        if self == Self::Amoebax { u32::MAX } else { 30 }
    }

    /// Whether garbage that finds no room on the field goes back to the tray.
    pub(super) fn keeps_overflow(self) -> bool {
        self == Self::PuyoVnes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amoebax_doubles_the_points_with_each_link() {
        let turn = ("RG".parse().unwrap(), Placement::new(0, 0).unwrap());
        let score = |rules: VersusRules| {
            rules.after(&".GG.../.RRG../.RGB..".parse().unwrap(), turn, &Rules::TSU).1.score
        };
        assert_eq!([VersusRules::Tsu, VersusRules::Amoebax].map(score), [540, 40 + 2 * 60]);
    }

    #[test]
    fn margin_time_lowers_the_rate_in_tsu_alone() {
        let rates = [95, 96, 111, 112, 240, 256, 9000]
            .map(|second| VersusRules::Tsu.points_per_piece(second * FRAMES_PER_SECOND));
        assert_eq!(rates, [70, 52, 52, 35, 2, 1, 1]);
        assert_eq!(VersusRules::Puyoai.points_per_piece(200 * FRAMES_PER_SECOND), 70);
    }
}
