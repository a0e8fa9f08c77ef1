//! Says in a player's words what was wrong with a move.

use super::Played;
use crate::files::text::typed_by_name;
use crate::puyo::{Board, Cell, Placement, VISIBLE, WIDTH};

/// A pop of more links than this is the main chain.
const TIDYING_LINKS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Fault {
    LostTheGame,
    FiredTooEarly,
    DidNotFire,
    PoppedOwnPieces,
    BuriedTheTrigger,
    CutTheTail,
    CrowdedTheSpawnColumn,
    DidNotExtend,
    SplitColours,
    WeakerShape,
}

typed_by_name!(Fault, "fault");

/// Neighbours of one colour.
fn joins(board: &Board) -> usize {
    let cells = (0..WIDTH).flat_map(|x| (0..board.height(x)).map(move |y| (x, y)));
    let beside =
        cells.flat_map(|(x, y)| [(x + 1, y), (x, y + 1)].map(|other| (board.get(x, y), other)));
    beside.filter(|&(cell, (x, y))| cell != Cell::Garbage && cell == board.get(x, y)).count()
}

impl Fault {
    /// What the `played` move does worse than the `best`.
    pub(super) fn of(turn: &Played, [played, best]: [Placement; 2]) -> Self {
        let (rules, before) = (&turn.position.rules, &turn.position.board);
        let [played, best] = [played, best].map(|placement| turn.outcome_of(placement));
        let (fired, could_fire, after) = (played.chain().links, best.chain().links, played.after());
        let [had, has, could_have] =
            [*before, after, best.after()].map(|it| it.potential(rules).links);
        let is_broken = has < had && has < could_have && had >= 2;
        let old_trigger_fires =
            || before.trigger(rules).map_or(0, |it| after.set_off(it, rules).links);
        let [spawn, best_spawn] = [after, best.after()].map(|it| it.height(rules.spawn()));
        match () {
            () if rules.is_dead(&after) => Self::LostTheGame,
            () if could_fire > TIDYING_LINKS && could_fire > fired => Self::DidNotFire,
            () if fired > TIDYING_LINKS || (fired >= 2 && fired >= had) => Self::FiredTooEarly,
            () if fired > 0 && (is_broken || could_fire == 0) => Self::PoppedOwnPieces,
            () if is_broken && old_trigger_fires() == 0 => Self::BuriedTheTrigger,
            () if is_broken => Self::CutTheTail,
            () if spawn + 3 >= VISIBLE && spawn > best_spawn => Self::CrowdedTheSpawnColumn,
            () if could_have > has.max(had).max(1) => Self::DidNotExtend,
            () if joins(&after) < joins(&best.after()) => Self::SplitColours,
            () => Self::WeakerShape,
        }
    }

    /// As the rest of a sentence that starts "Turn 12".
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::LostTheGame => "lost the game",
            Self::FiredTooEarly => "fired the chain too early",
            Self::DidNotFire => "let the moment to fire pass",
            Self::PoppedOwnPieces => "popped the chain's own pieces",
            Self::BuriedTheTrigger => "buried the trigger",
            Self::CutTheTail => "cut the tail",
            Self::CrowdedTheSpawnColumn => "crowded the column where pairs appear",
            Self::DidNotExtend => "missed a way to extend the chain",
            Self::SplitColours => "split colours that could have been joined",
            Self::WeakerShape => "left a shape that is harder to build on",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Fault::*;
    use super::*;
    use crate::planner::Position;

    #[test]
    fn each_fault_is_named() {
        let stairs = ".GBYR./.RGBYR/#RGBYR/#RGBYR";
        let tall = "..#.../".repeat(10);
        for (board, pair, played, best, fault) in [
            (stairs, "RP", (0, 2), (3, 0), BuriedTheTrigger),
            (stairs, "RP", (0, 0), (3, 0), FiredTooEarly),
            (stairs, "RP", (3, 0), (0, 0), DidNotFire),
            (stairs, "RR", (5, 0), (3, 0), PoppedOwnPieces),
            ("......", "YY", (5, 0), (4, 0), WeakerShape),
            ("....BB/....GR/..G.BB/BGRRRB", "GP", (1, 0), (0, 2), CutTheTail),
            (&tall, "RG", (2, 0), (0, 0), LostTheGame),
            (&tall, "RG", (2, 1), (0, 0), CrowdedTheSpawnColumn),
            (".RG.../#RG.../#RG...", "GP", (5, 0), (1, 0), DidNotExtend),
            ("R....G", "RG", (2, 1), (0, 0), SplitColours),
        ] {
            let position = Position::new(board.parse().unwrap(), &[pair.parse().unwrap()]);
            let moves = [played, best].map(|(x, rot)| Placement::new(x, rot).unwrap());
            let turn = Played { turn: 0, position, placement: Some(moves[0]) };
            assert_eq!(Fault::of(&turn, moves), fault, "{board} {pair} {played:?}");
        }
    }
}
