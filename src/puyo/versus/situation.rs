//! What a player knows of a versus game when a pair appears, besides that player's own field.

use super::timing::{DEALING, RunningChain, USUAL_PAIR};
use super::{Bonus, Tray, Trays, VersusRules};
use crate::files::toml::{FormatError, require, within};
use crate::puyo::{Board, Pair};
use serde::{Deserialize, Serialize};

/// Far more garbage, points or frames than a game reaches. Sums of such numbers still fit in 32 bits.
const LARGEST: u32 = 1 << 26;

/// The other player, once any chain of theirs has run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Opponent {
    pub board: Board,
    /// Up to two of the pairs that are to go on that board.
    pub pairs: Vec<Pair>,
    /// The frames until the first of those appears. Below 0, it is already falling.
    pub pair_in: i32,
    /// The garbage over their field.
    pub tray: u32,
    pub all_clear: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Situation {
    pub rules: VersusRules,
    /// Frames since the game began.
    pub frame: u32,
    /// The frames that this player loses on each pair, beside one who presses keys without a pause.
    pub pause: u32,
    /// Garbage that falls after this pair, unless it is cancelled.
    pub ready: u32,
    /// All that the opponent's running chain will have sent, and the frames until that can fall.
    pub coming: u32,
    pub coming_in: u32,
    pub bonus: Bonus,
    pub opponent: Opponent,
}

/// How far the other player's turn has come.
#[derive(Clone, Copy)]
pub(crate) enum Progress<'a> {
    /// Their pair appeared, or will appear, at this frame.
    PairAt(u32),
    Locked(&'a RunningChain),
}

impl Situation {
    /// For the player on `side`. `board` and `pairs` are the opponent's.
    pub(crate) fn of(
        mut trays: Trays,
        side: usize,
        frame: u32,
        (board, pairs): (Board, &[Pair]),
        progress: Progress,
    ) -> Self {
        let (rules, other, ready) = (trays.rules, 1 - side, trays.over[side].ready);
        let (pair_at, falls_at) = match progress {
            Progress::PairAt(at) => (at, frame),
            Progress::Locked(chain) => {
                chain.pops.iter().for_each(|&(at, score)| trays.pop(other, score, at));
                trays.end_chain(other, chain.is_all_clear);
                let next_pop = chain.pops.front().filter(|_| !rules.garbage_waits());
                (chain.ends.max(frame) + DEALING, next_pop.map_or(chain.ends, |pop| pop.0))
            }
        };
        let opponent = Opponent {
            board,
            pairs: pairs.iter().copied().take(2).collect(),
            pair_in: pair_at.min(LARGEST) as i32 - frame.min(LARGEST) as i32,
            tray: trays.over[other].total().min(LARGEST),
            all_clear: trays.bonuses[other].all_clear,
        };
        let bonus = trays.bonuses[side];
        Self {
            rules,
            frame: frame.min(LARGEST),
            pause: 0,
            ready: ready.min(LARGEST),
            coming: (trays.over[side].total() - ready).min(LARGEST),
            coming_in: falls_at.saturating_sub(frame),
            bonus: Bonus { points: bonus.points.min(LARGEST), ..bonus },
            opponent,
        }
    }

    /// Where no opponent is seen, one is assumed who has done as well as this player.
    pub(crate) fn even(board: Board, pairs: &[Pair]) -> Self {
        Self::of(Trays::default(), 0, 0, (board, pairs), Progress::PairAt(0))
    }

    pub(crate) fn tray(&self) -> Tray {
        Tray { waiting: self.coming, ready: self.ready }
    }

    /// Whether the coming garbage is likely to fall as soon as the present pair has landed.
    pub(crate) fn falls_after_this_pair(&self) -> bool {
        self.coming_in <= USUAL_PAIR + self.pause
    }

    /// For a situation that was read from a log.
    pub(crate) fn check(&self) -> Result<(), FormatError> {
        let Self { frame, pause, ready, coming, coming_in, bonus, ref opponent, .. } = *self;
        let counts = [frame, ready, coming, coming_in, bonus.points, opponent.tray];
        let largest = counts.into_iter().fold(opponent.pair_in.unsigned_abs(), u32::max);
        require(largest <= LARGEST, "a count of garbage or of frames is too large")?;
        within("pause", pause, 0..=600)?;
        require(opponent.pairs.len() <= 2, "the opponent may have at most 2 pairs")
    }
}
