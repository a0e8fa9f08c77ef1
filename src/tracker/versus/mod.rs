//! Follows a versus game on the screen: the opponent's chains, and the garbage on both sides.
//!
//! The garbage is worked out from the chains. Where the trays can be read they correct the count, and
//! so does the garbage that is seen to fall, or not to fall.

mod opponent;

use super::loss_detector::{QUIET, mostly_shows};
use super::{Finding, LossDetector};
use crate::puyo::versus::{Progress, RunningChain, Situation, Trays, VersusRules, timing};
use crate::puyo::{Board, Cell, Pair, Resolution, Rules, VISIBLE, WIDTH};
use crate::vision::{Picture, VersusReading};
use opponent::{OpponentEvent, OpponentTracker, SeenChain};
use std::time::Duration;

const OWN: usize = 0;
const OPPONENT: usize = 1;
/// A tray's reading is believed after this long. A pair may pass over the tray, and icons may come late.
const STEADY_TRAY: Duration = Duration::from_millis(500);
/// The player may still be dealt a pair this long after the opponent is beaten.
const LAST_TURN: Duration = Duration::from_secs(2);
/// After the player's chain, both games may stand still this much longer while its garbage falls.
const GARBAGE_FALL: Duration = Duration::from_secs(2);
/// No game keeps a player waiting this long, so whatever then moves on the other field is an animation.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// With fewer turns than this, what was seen is the result of the round before.
const FEWEST_TURNS: usize = 3;
/// Ready garbage that has not fallen after this many pairs was never there.
const OVERDUE_PAIRS: u32 = 2;
/// The times of a turn and of a chain's step, until they have been measured. Both err toward firing early.
const FIRST_PAIR_TIME: Duration = Duration::from_millis(1300);
const FIRST_STEP_TIME: Duration = Duration::from_millis(600);
/// Each measurement replaces this share of the time that is known.
const LEARNING: f32 = 0.25;
/// The planner is told this share of the time until garbage falls, since one slow pair would be fatal.
const CAUTION: f32 = 0.85;

/// What is known of one side's tray, besides the count.
#[derive(Clone, Copy, Default)]
struct TrayCheck {
    /// What the tray has shown lately, and since when neither that nor the count has changed.
    shown: (Option<u32>, Duration),
    /// The pairs that have been placed under ready garbage with none falling.
    pairs_waited: u32,
}

pub(crate) struct VersusTracker {
    rules: Rules,
    trays: Trays,
    checks: [TrayCheck; 2],
    opponent: OpponentTracker,
    /// The pairs in the opponent's NEXT.
    next: Vec<Pair>,
    /// When the opponent last looked beaten.
    beaten_at: Option<Duration>,
    /// Whether a piece seems to rest at the top of the opponent's spawn column.
    is_topped_out: bool,
    /// The garbage that was taken off the opponent's tray because it was seen on their field.
    seen_to_fall: u32,
    /// The opponent's field when pieces last moved on it, and the time.
    last_motion: Option<(Picture, Duration)>,
    /// The player's last move, until its turn is over.
    own_move: Option<Resolution>,
    /// When the round's first turn began, and its latest.
    turns: Option<[Duration; 2]>,
    turn_count: usize,
    pair_time: Duration,
    step_time: Duration,
}

fn learn(known: &mut Duration, measured: Duration) {
    *known = known.mul_f32(1.0 - LEARNING) + measured.min(*known * 2).mul_f32(LEARNING);
}

/// A pair that falls one row changes two cells at least, and noise seldom more than one.
fn has_moved(before: &Picture, after: &Picture) -> bool {
    let is_coloured = |field: &Picture, (x, y)| field.get(x, y).and_then(Cell::colour).is_some();
    Picture::places().filter(|&at| is_coloured(before, at) != is_coloured(after, at)).count() >= 2
}

impl VersusTracker {
    pub(crate) fn new(rules: Rules, versus: VersusRules) -> Self {
        Self {
            rules,
            trays: Trays::new(versus),
            checks: Default::default(),
            opponent: OpponentTracker::new(rules, versus),
            next: Vec::new(),
            beaten_at: None,
            is_topped_out: false,
            seen_to_fall: 0,
            last_motion: None,
            own_move: None,
            turns: None,
            turn_count: 0,
            pair_time: FIRST_PAIR_TIME,
            step_time: FIRST_STEP_TIME,
        }
    }

    /// Forgets all but the game's pace.
    pub(crate) fn end_round(&mut self) {
        let Self { pair_time, step_time, .. } = *self;
        *self = Self { pair_time, step_time, ..Self::new(self.rules, self.trays.rules) };
    }

    /// Whether the opponent looked beaten, and both games have stood still since. The player's alone is no
    /// proof, since some games hold the next pair back after a chain.
    pub(crate) fn is_won(&self, now: Duration, own: &LossDetector) -> bool {
        let is_last_turn =
            |(beaten, [_, began]): (Duration, [Duration; 2])| beaten + LAST_TURN >= began;
        let still_for = if self.is_firing() { QUIET + GARBAGE_FALL } else { QUIET };
        let is_still = self.last_motion.as_ref().is_none_or(|(_, at)| now > *at + still_for);
        self.turn_count >= FEWEST_TURNS
            && (self.is_topped_out || self.beaten_at.zip(self.turns).is_some_and(is_last_turn))
            && own.is_quiet(now)
            && (is_still || own.quiet_for(now) > LONGEST_WAIT)
    }

    fn is_firing(&self) -> bool {
        self.own_move.as_ref().is_some_and(|it| !it.steps.is_empty())
    }

    fn frame(&self, at: Duration) -> u32 {
        let began = self.turns.map_or(at, |turns| turns[0]);
        (at.saturating_sub(began).as_secs_f32() * timing::FRAMES_PER_SECOND as f32) as u32
    }

    pub(crate) fn watch(
        &mut self,
        at: Duration,
        VersusReading { opponent, trays }: &VersusReading,
    ) {
        // Before a round's first turn, the screen may show a menu.
        if self.turns.is_none() || (opponent.is_blind() && !opponent.next.is_empty()) {
            return;
        }
        if self.looks_beaten(&opponent.field) {
            self.beaten_at = Some(at);
        }
        self.is_topped_out = self.tops_out(&opponent.field);
        if self.last_motion.as_ref().is_none_or(|(field, _)| has_moved(field, &opponent.field)) {
            self.last_motion = Some((opponent.field, at));
        }
        self.next = opponent.known_pairs();
        let last_step = self.opponent.chain.as_ref().filter(|it| it.popped > 0).map(|it| it.since);
        let events = self.opponent.watch(at, &opponent.field);
        let steps = events.iter().filter(|event| matches!(event, OpponentEvent::Popped(_))).count();
        if let (Some(then), 1) = (last_step, steps) {
            learn(&mut self.step_time, at - then);
        }
        for event in events {
            tracing::debug!(?event, ?self.trays.over, "opponent");
            match event {
                OpponentEvent::Popped(score) => self.pop(OPPONENT, score, at),
                OpponentEvent::ChainEnded { is_all_clear } => {
                    self.trays.end_chain(OPPONENT, is_all_clear)
                }
                OpponentEvent::Buried(pieces) => {
                    self.seen_to_fall += pieces.min(self.trays.over[OPPONENT].ready);
                    self.count_fall(OPPONENT, pieces, at);
                }
                // It is still there, so it counts again as if it were waiting.
                OpponentEvent::Faded(pieces) => {
                    let pieces = pieces.min(self.seen_to_fall);
                    self.seen_to_fall -= pieces;
                    self.trays.over[OPPONENT].ready += pieces;
                }
                OpponentEvent::Placed => self.count_fall(OPPONENT, 0, at),
            }
        }
        (0..2).for_each(|side| self.check_tray(side, trays[side], at));
    }

    /// Below the top piece there is more than its own pair, or there may be garbage that is hard to see.
    fn tops_out(&self, field: &Picture) -> bool {
        let has_piece = |y| field.get(self.rules.spawn(), y).and_then(Cell::colour).is_some();
        let may_hide_garbage = self.trays.over[OPPONENT].ready as usize >= WIDTH;
        has_piece(VISIBLE - 1) && (may_hide_garbage || (VISIBLE - 3..VISIBLE).all(has_piece))
    }

    /// The spawn column is full, or the garbage over it will fill it. The second holds where a game
    /// takes a beaten player's field away at once, or where its garbage is hard to see.
    fn looks_beaten(&self, field: &Picture) -> bool {
        let (board, spawn) = (self.opponent.board(), self.rules.spawn());
        let rows = self.trays.over[OPPONENT].ready as usize / WIDTH;
        let is_doomed = board.height(spawn) + rows >= VISIBLE && self.opponent.chain.is_none();
        is_doomed || (field.height(spawn) == VISIBLE && mostly_shows(field, &board))
    }

    fn pop(&mut self, side: usize, score: u32, at: Duration) {
        self.trays.pop(side, score, self.frame(at));
        self.checks.iter_mut().for_each(|check| check.shown.1 = at);
    }

    /// This much garbage fell on a side. With none, a pair was placed there.
    fn count_fall(&mut self, side: usize, pieces: u32, at: Duration) {
        let (tray, check) = (&mut self.trays.over[side], &mut self.checks[side]);
        check.pairs_waited = if pieces == 0 && tray.ready > 0 { check.pairs_waited + 1 } else { 0 };
        if pieces > 0 {
            tray.offset(pieces, VersusRules::Tsu);
            check.shown.1 = at;
        } else if check.pairs_waited > OVERDUE_PAIRS {
            tray.ready = 0;
        }
    }

    /// A tray is compared with the count only while no chain changes it.
    fn check_tray(&mut self, side: usize, shown: Option<u32>, at: Duration) {
        let is_firing = self.is_firing();
        let (tray, check) = (&mut self.trays.over[side], &mut self.checks[side]);
        if shown != check.shown.0 || is_firing || self.opponent.chain.is_some() {
            check.shown = (shown, at);
        }
        match shown.filter(|_| at >= check.shown.1 + STEADY_TRAY) {
            Some(0) => tray.ready = 0,
            Some(least) => tray.ready = tray.ready.max(least),
            None => {}
        }
    }

    /// The player's pair is on its way, and will leave this board before anything pops.
    pub(crate) fn moved(&mut self, at: Duration, landed: Board) {
        let resolution = Resolution::of(landed, &self.rules);
        self.trays.rules.step_points(&resolution).for_each(|points| self.pop(OWN, points, at));
        self.own_move = Some(resolution);
    }

    /// The player's next turn has begun, on this board.
    pub(crate) fn turn_began(&mut self, at: Duration, finding: &Finding) {
        let (own_move, last) = (self.own_move.take(), self.turns.map(|turns| turns[1]));
        let links = own_move.as_ref().map(|it| it.steps.len() as u32);
        if let (Some(last), Some(0), 0) = (last, links, finding.garbage) {
            learn(&mut self.pair_time, at.saturating_sub(last));
        }
        self.trays.end_chain(OWN, own_move.is_some_and(|it| it.is_all_clear()));
        self.count_fall(OWN, finding.garbage as u32, at);
        self.turn_count += 1;
        self.turns = Some([self.turns.map_or(at, |turns| turns[0]), at]);
    }

    /// What the planner is told at the start of the player's turn. If the last pair is still on its
    /// way, this is for the turn after it.
    ///
    /// The planner counts time in the frames of its own model, so times are scaled by the player's pace.
    pub(crate) fn situation(&self, at: Duration) -> Situation {
        let (mut trays, now) = (self.trays, self.frame(at));
        let mut begins = at;
        if let Some((own_move, [_, last])) = self.own_move.as_ref().zip(self.turns) {
            trays.end_chain(OWN, own_move.is_all_clear());
            begins = at.max(last + self.pair_time + self.step_time * own_move.steps.len() as u32);
        }
        let frame_of = |then: Duration| {
            let pairs = then.saturating_sub(begins).div_duration_f32(self.pair_time);
            now + (pairs * CAUTION * timing::USUAL_PAIR as f32) as u32
        };
        let chain =
            self.opponent.chain.as_ref().map(|SeenChain { resolution, points, popped, since }| {
                let steps = (0..).zip(&points[*popped..]);
                let pops =
                    steps.map(|(n, &points)| (frame_of(*since + self.step_time * n), points));
                let ends =
                    frame_of(*since + self.step_time * (resolution.steps.len() - popped) as u32);
                RunningChain { pops: pops.collect(), ends, is_all_clear: resolution.is_all_clear() }
            });
        let progress = chain.as_ref().map_or(Progress::PairAt(now), Progress::Locked);
        Situation::of(trays, OWN, now, (self.opponent.board(), &self.next), progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Reading;

    /// The tenth of a second in which the round counts as won. The player has buried the opponent and gets
    /// no further pair, while the opponent's pair falls for this many tenths.
    fn won_at(falls_for: u64, last_move: &str) -> Option<u64> {
        let (mut tracker, own) =
            (VersusTracker::new(Rules::TSU, VersusRules::Amoebax), LossDetector::new(2));
        (tracker.turns, tracker.turn_count) = (Some([Duration::ZERO; 2]), 20);
        tracker.trays.over[OPPONENT].ready = 90;
        tracker.moved(Duration::ZERO, last_move.parse().unwrap());
        (0..200).find(|&tenth| {
            let rows = 3 + (200 - tenth.min(falls_for) as usize) / 10 % 7;
            let field = format!("..RG../{}RGBY..", "....../".repeat(rows))[..].into();
            let opponent = Reading { field, ..Reading::default() };
            let at = Duration::from_millis(100 * tenth);
            tracker.watch(at, &VersusReading { opponent, trays: [None; 2] });
            tracker.is_won(at, &own)
        })
    }

    #[test]
    fn a_round_is_not_won_while_the_opponents_pair_still_falls() {
        assert_eq!(
            [0, 40, 200].map(|falls_for| won_at(falls_for, "RG....")),
            [Some(25), Some(56), Some(81)]
        );
    }

    #[test]
    fn a_round_is_not_won_while_the_garbage_of_the_last_chain_may_still_be_falling() {
        assert_eq!(won_at(0, "RRRRG."), Some(45));
    }

    #[test]
    fn garbage_that_fades_from_sight_still_counts_against_the_opponent() {
        let mut tracker = VersusTracker::new(Rules::TSU, VersusRules::Amoebax);
        (tracker.turns, tracker.trays.over[OPPONENT].ready) = (Some([Duration::ZERO; 2]), 10);
        let mut seconds = 0..;
        let waiting = ["RGBY..", "######/######/RGBY##", "RGBY.."].map(|field| {
            for second in seconds.by_ref().take(2) {
                let opponent = Reading { field: field.into(), ..Reading::default() };
                let reading = VersusReading { opponent, trays: [None; 2] };
                tracker.watch(Duration::from_secs(second), &reading);
            }
            tracker.trays.over[OPPONENT].ready
        });
        assert_eq!(waiting, [10, 0, 10]);
    }

    #[test]
    fn a_piece_that_rests_on_unseen_garbage_at_the_top_is_a_win() {
        let is_won = |top_rows: &str, ready| {
            let mut tracker = VersusTracker::new(Rules::TSU, VersusRules::Amoebax);
            (tracker.turns, tracker.turn_count) = (Some([Duration::ZERO; 2]), 20);
            tracker.trays.over[OPPONENT].ready = ready;
            let field = format!("{top_rows}/{}RGBY..", "....../".repeat(8))[..].into();
            let opponent = Reading { field, ..Reading::default() };
            tracker.watch(Duration::ZERO, &VersusReading { opponent, trays: [None; 2] });
            tracker.is_won(Duration::from_secs(3), &LossDetector::new(2))
        };
        assert!(is_won("..P.../..BG../......", 40) && is_won("..P.../..B.../..B...", 0));
        // These games are only paused.
        assert!(!is_won("..P.../..B.../......", 0) && !is_won("....../..BG../......", 40));
    }
}
