//! A position in the versus search: the player's own field, the garbage on both sides, and the time.
//! The opponent's field stays as it was seen.

use crate::base::random::Random;
use crate::puyo::versus::{Bonus, Situation, Tray, timing};
use crate::puyo::{Board, HEIGHT, Pair, Placement, Rules, WIDTH};

/// A line ends once it sends this much garbage, since the opponent will answer.
const ATTACK: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub board: Board,
    /// The frames from now until the next pair appears on this board, and until its last chain ended.
    pub pair_in: u32,
    pub rested_in: u32,
    pub tray: Tray,
    /// The garbage that the line has sent, beyond what it cancelled.
    pub sent: u32,
    pub bonus: Bonus,
    /// The pairs that the line has placed.
    pub depth: u8,
}

impl Node {
    pub(super) fn root(board: Board, situation: &Situation) -> Self {
        let (tray, bonus) = (situation.tray(), situation.bonus);
        Self { board, pair_in: 0, rested_in: 0, tray, sent: 0, bonus, depth: 0 }
    }

    pub(super) fn is_attack(&self) -> bool {
        self.sent >= ATTACK
    }

    /// After one more turn. `columns` chooses where garbage falls. A chain is timed by its length alone,
    /// and all of its points are exchanged at once.
    #[inline]
    pub(super) fn after(
        &self,
        (pair, placement): (Pair, Placement),
        rules: &Rules,
        situation: &Situation,
        columns: &Random,
    ) -> Self {
        let (board, chain) = situation.rules.after(&self.board, (pair, placement), rules);
        let rested_in = self.pair_in
            + situation.pause
            + timing::steering(&self.board, rules.spawn(), placement)
            + timing::landing(&self.board, placement)
            + (timing::USUAL_STEP * chain.links).saturating_sub(timing::QUICK_LAST_STEP);
        let mut next = Self { board, rested_in, depth: self.depth + 1, ..*self };
        if situation.rules.counts_drop_points() {
            next.bonus.points += timing::drop_points(&self.board, placement);
        }
        if chain.links > 0 {
            let frame = situation.frame + rested_in;
            let pieces = next.bonus.spend(chain.score, situation.rules, frame);
            next.sent += next.tray.offset(pieces, situation.rules);
            next.bonus.all_clear = board == Board::EMPTY;
        }
        if rested_in >= situation.coming_in {
            next.tray.release();
        }
        next.pair_in = rested_in + timing::DEALING;
        if let pieces @ 1.. = next.tray.take_falling(situation.rules) {
            next.pair_in += timing::garbage_fall(&board, pieces);
            next.board.drop_garbage((pieces as usize).min(WIDTH * HEIGHT), &mut columns.clone());
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::queue::Queue;
    use crate::puyo::versus::{Event, Versus, VersusRules};

    #[test]
    fn a_turn_ends_as_it_does_by_the_rules() {
        let (mut random, mut chains, mut falls) = (Random::new(1), 0, 0);
        for seed in 0..300 {
            let mut versus = Versus::new(Rules::TSU, VersusRules::Puyoai, &Queue::dealt(seed, 3));
            let mut expected: Option<Node> = None;
            while versus.ending().is_none() {
                let (side, Event::Dealt) = versus.advance() else { continue };
                let (board, situation) = (versus.game(side).board(), versus.situation(side));
                if side == 1 {
                    // The opponent never places its pair, so its field is as the search assumes.
                    versus.lock_at(1, Placement::new(0, 0).unwrap(), 1 << 20);
                    continue;
                }
                let mut root = Node::root(board, &situation);
                if let Some(node) = expected {
                    assert_eq!((node.tray, node.bonus), (root.tray, root.bonus));
                    assert_eq!(node.sent, situation.opponent.tray);
                    assert_eq!(node.board.colours().count(), board.colours().count());
                }
                if random.chance(0.1) {
                    versus.trays.over[0].ready = random.below(40) as u32;
                    (root.tray, falls) = (versus.trays.over[0], falls + 1);
                }
                root.sent = situation.opponent.tray;
                let placement = random.pick(&Rules::TSU.moves(&board).iter().collect::<Vec<_>>());
                let turn = (versus.game(0).visible(1)[0], placement);
                chains += board.after(turn.0, placement, &Rules::TSU).1.links;
                expected = Some(root.after(turn, &Rules::TSU, &situation, &random));
                versus.steer(0, placement, versus.frame());
            }
        }
        assert!(chains > 300 && falls > 300, "{chains} {falls}");
    }
}
