//! Follows the opponent's field by its pictures alone: the stacks, each chain, and falling garbage.
//!
//! A chain is known as soon as a group of four rests on the stacks. Each step counts only once its
//! pieces are gone, since the pair may still slide away.

use crate::puyo::versus::VersusRules;
use crate::puyo::{Board, Cell, CellSet, Colour, Moves, Pair, Resolution, Rules, VISIBLE, WIDTH};
use crate::vision::Picture;
use std::time::Duration;

/// Stacks that look the same for this long, and in two frames at least, are at rest.
const STEADY: Duration = Duration::from_millis(30);
/// Stacks that the known board doesn't lead to must last this long. A flash or a banner is shorter.
const LASTING: Duration = Duration::from_millis(700);
/// No game takes longer over one step of a chain.
const SLOWEST_STEP: Duration = Duration::from_secs(3);
/// This many cells may differ between a picture and its board: a pair may rest and slide on, or be misread.
const SLACK: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum OpponentEvent {
    /// A step of the chain has popped, for this score.
    Popped(u32),
    ChainEnded {
        is_all_clear: bool,
    },
    /// This much more garbage lies on the stacks.
    Buried(u32),
    /// This much garbage can no longer be seen, although nothing popped.
    Faded(u32),
    /// About one more pair lies on the stacks.
    Placed,
}

pub(super) struct SeenChain {
    pub resolution: Resolution,
    pub points: Vec<u32>,
    /// The steps that have popped.
    pub popped: usize,
    /// When the latest of them did, or else when the chain was first seen.
    pub since: Duration,
}

pub(super) struct OpponentTracker {
    rules: Rules,
    versus: VersusRules,
    /// As it is at rest, or as it will be after the running chain.
    board: Board,
    pub chain: Option<SeenChain>,
    /// The board before the running chain's pair, in case that pair slides on.
    before_chain: Board,
    /// The stacks in the latest frames, and since when they have looked so.
    stacks: (Board, Duration),
    /// The stacks that were last taken for the board although a group lay on them.
    taken: Board,
    /// Coloured pieces that have been added since the last `Placed`.
    added: usize,
}

/// The visible cells in which two boards differ, up to the heights of the first.
fn changed_cells(board: &Board, other: &Board) -> usize {
    let cells = Picture::places().filter(|&(x, y)| y < board.height(x));
    cells.filter(|&(x, y)| board.get(x, y) != other.get(x, y)).count()
}

/// The cells in which the picture clearly shows something else than the board. Whatever hangs in
/// mid-air is left out.
fn misfit(board: &Board, picture: &Picture) -> usize {
    let is_stacked = |&(x, y): &(usize, usize)| y < board.height(x).max(picture.height(x));
    let differs =
        |&(x, y): &(usize, usize)| picture.get(x, y).is_some_and(|it| it != board.get(x, y));
    Picture::places().filter(is_stacked).filter(differs).count()
}

fn garbage(board: &Board) -> usize {
    board.count() - board.colours().count()
}

impl OpponentTracker {
    pub(super) fn new(rules: Rules, versus: VersusRules) -> Self {
        let (board, stacks) = (Board::EMPTY, (Board::EMPTY, Duration::ZERO));
        Self {
            rules,
            versus,
            board,
            taken: board,
            chain: None,
            before_chain: board,
            stacks,
            added: 0,
        }
    }

    pub(super) fn board(&self) -> Board {
        self.board
    }

    pub(super) fn watch(&mut self, at: Duration, picture: &Picture) -> Vec<OpponentEvent> {
        let stacks = self.stacks_in(picture);
        if stacks != self.stacks.0 {
            self.stacks = (stacks, at);
        }
        let steady_for = at - self.stacks.1;
        if self.chain.is_some() {
            self.follow_chain(at, picture, steady_for)
        } else if steady_for >= STEADY && stacks != self.board && stacks != self.taken {
            self.take_stacks(at, picture, steady_for)
        } else {
            Vec::new()
        }
    }

    /// A cell that can't be told holds what the board has there.
    fn stacks_in(&self, picture: &Picture) -> Board {
        let mut stacks = Board::EMPTY;
        for x in 0..WIDTH {
            let cells = (0..VISIBLE).map(|y| picture.get(x, y).unwrap_or(self.board.get(x, y)));
            cells.take_while(|&cell| cell != Cell::Empty).for_each(|cell| stacks.push(x, cell));
        }
        stacks
    }

    fn take_stacks(
        &mut self,
        at: Duration,
        picture: &Picture,
        steady_for: Duration,
    ) -> Vec<OpponentEvent> {
        let (stacks, known) = (self.stacks.0, self.board);
        let follows = changed_cells(&known, &stacks) <= SLACK;
        if !follows && let Some(resolution) = self.unseen_chain(picture) {
            self.start_chain(resolution, at);
            return vec![OpponentEvent::Placed];
        }
        if !follows && steady_for < LASTING {
            return Vec::new();
        }
        let mut events = Vec::new();
        let buried = garbage(&stacks).saturating_sub(garbage(&known));
        events.extend((buried > 0).then_some(OpponentEvent::Buried(buried as u32)));
        let faded = garbage(&known).saturating_sub(garbage(&stacks));
        let has_faded = faded > 0 && stacks.colours().count() + SLACK >= known.colours().count();
        events.extend(has_faded.then_some(OpponentEvent::Faded(faded as u32)));
        self.added =
            (self.added + stacks.colours().count()).saturating_sub(known.colours().count());
        if self.added >= 2 {
            self.added = 0;
            events.push(OpponentEvent::Placed);
        }
        // A group that has lain this long without popping was misread.
        if stacks.popping(&self.rules) == CellSet::default() || steady_for >= LASTING {
            self.board = stacks;
            let has_group = self.board.resolve(&self.rules).links > 0;
            self.taken = if has_group { stacks } else { self.board };
        } else {
            self.start_chain(Resolution::of(stacks, &self.rules), at);
        }
        events
    }

    /// A chain whose pair was never seen at rest, if its first step leaves what the picture shows.
    fn unseen_chain(&self, picture: &Picture) -> Option<Resolution> {
        let pairs =
            Colour::ALL.into_iter().flat_map(|axis| Colour::ALL.map(|child| Pair { axis, child }));
        let moves = pairs.flat_map(|pair| Moves::ALL.iter().map(move |it| (pair, it)));
        let chains = moves.filter(|(_, it)| it.rot() < 2).filter_map(|(pair, placement)| {
            let mut landed = self.board;
            landed.place(pair, placement);
            let resolution = Resolution::of(landed, &self.rules);
            Some((misfit(&resolution.steps.first()?.after, picture), resolution))
        });
        chains.min_by_key(|chain| chain.0).filter(|chain| chain.0 <= 1).map(|chain| chain.1)
    }

    fn start_chain(&mut self, resolution: Resolution, at: Duration) {
        self.before_chain = std::mem::replace(&mut self.board, resolution.after);
        let points = self.versus.step_points(&resolution).collect();
        self.chain = Some(SeenChain { resolution, points, popped: 0, since: at });
    }

    fn follow_chain(
        &mut self,
        at: Duration,
        picture: &Picture,
        steady_for: Duration,
    ) -> Vec<OpponentEvent> {
        let Some(SeenChain { resolution, points, popped, since }) = &mut self.chain else {
            return Vec::new();
        };
        let (steps, stacks) = (&resolution.steps, &self.stacks.0);
        let has_left = |step: usize| {
            let [before, after] =
                [&steps[step].before, &steps[step].after].map(|it| misfit(it, picture));
            after <= SLACK && after + SLACK < before
        };
        let is_late = at > *since + SLOWEST_STEP;
        let has_slid = steady_for >= STEADY
            && stacks.popping(&self.rules) == CellSet::default()
            && changed_cells(&self.before_chain, stacks) == 0
            && garbage(stacks) == garbage(&self.before_chain)
            && stacks.count() >= resolution.before.count()
            && !has_left(0);
        let never_popped = is_late && misfit(&resolution.before, picture) <= SLACK;
        if *popped == 0 && (has_slid || never_popped) {
            (self.board, self.chain) = (self.before_chain, None);
            return Vec::new();
        }
        // Text may cover the field for some steps. Once it has done so for too long, the chain is over.
        let seen = (*popped..steps.len()).rfind(|&step| has_left(step)).map(|step| step + 1);
        let Some(now) = seen.or(is_late.then_some(steps.len())) else { return Vec::new() };
        let scores = points[*popped..now].iter().copied();
        let mut events: Vec<_> = scores.map(OpponentEvent::Popped).collect();
        (*popped, *since) = (now, at);
        if now == steps.len() {
            self.chain = None;
            events.push(OpponentEvent::ChainEnded { is_all_clear: self.board == Board::EMPTY });
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::OpponentEvent::*;
    use super::*;

    const BEFORE: &str = ".GG.../.RRG../.RGB..";
    const LANDED: &str = ".GG.../GRRG../RRGB..";
    const BETWEEN: &str = "..GG../GGGB..";
    const AFTER: &str = "...B..";
    const ENDED: OpponentEvent = ChainEnded { is_all_clear: false };

    /// Shows `BEFORE`, and then each picture for its number of frames, which are 20 ms apart.
    fn events(pictures: &[(&str, u64)]) -> (Vec<OpponentEvent>, OpponentTracker) {
        let mut tracker = OpponentTracker {
            board: BEFORE.parse().unwrap(),
            ..OpponentTracker::new(Rules::TSU, VersusRules::Tsu)
        };
        let frames = pictures.iter().flat_map(|&(picture, count)| (0..count).map(move |_| picture));
        let watch = |(n, picture): (u64, &str)| {
            tracker.watch(Duration::from_millis(20 * n), &picture.into())
        };
        ((1..).zip(frames).flat_map(watch).collect(), tracker)
    }

    #[test]
    fn a_chain_is_known_before_it_pops_and_each_step_counts_as_it_goes() {
        let (seen, tracker) = events(&[(LANDED, 4)]);
        assert_eq!((seen, tracker.board().to_string()), (vec![Placed], AFTER.into()));
        let flashing = ".GG.../G##G../##GB..";
        let pictures = [(LANDED, 4), (flashing, 9), (BETWEEN, 20), (AFTER, 3)];
        assert_eq!(events(&pictures).0, [Placed, Popped(40), Popped(500), ENDED]);
    }

    #[test]
    fn a_chain_whose_pair_was_never_seen_has_its_full_size() {
        assert_eq!(
            events(&[(BETWEEN, 20), (AFTER, 3)]).0,
            [Placed, Popped(40), Popped(500), ENDED]
        );
    }

    #[test]
    fn a_pair_that_rests_on_the_trigger_and_slides_on_fires_nothing() {
        let slid = ".GG.../.RRGG./.RGBR.";
        let (seen, tracker) = events(&[(LANDED, 4), (slid, 200)]);
        assert!(seen.iter().all(|event| *event == Placed), "{seen:?}");
        assert_eq!(tracker.board().to_string(), slid);
    }

    #[test]
    fn garbage_is_counted_and_a_short_banner_changes_nothing() {
        let (seen, tracker) =
            events(&[("YYYYYY/YYYYYY/.RGB..", 20), (".#..../.GG#../.RRG../#RGB..", 4)]);
        assert_eq!((seen, tracker.board().count()), (vec![Buried(3)], 11));
    }
}
