//! Turns a placement into timed key presses, by a path that is open on this board.
//!
//! The pair falls while it is steered, and nobody knows to the frame how far. So each path is
//! followed twice, with the pair as high and as low as it may be, and must work both times.

use super::messages::Tap;
use crate::base::clock::ms;
use crate::devices::keys::Button;
use crate::profile::Profile;
use crate::profile::puyo::{Timing, Variant};
use crate::puyo::steer::{Pose, Step};
use crate::puyo::{HEIGHT, Moves, Placement, Rules, VISIBLE, WIDTH};
use std::time::Duration;

/// How much earlier or later than planned a press may reach the game, capture delay included.
const SLACK: Duration = Duration::from_millis(110);
/// The usual time from when a pair starts to take keys until the bot's first press.
const REACTION: Duration = Duration::from_millis(60);
/// The pause between two different keys.
const CHANGEOVER: Duration = Duration::from_millis(8);
const MOST_TAPS: usize = 10;

/// How one game's pairs are steered.
#[derive(Clone)]
pub(crate) struct Steering {
    timing: Timing,
    variant: Variant,
    /// The steps that there are keys for, each with its key.
    steps: Vec<(Step, Button)>,
}

/// Where a pair was, and how long ago.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start {
    pub pose: Pose,
    pub ago: Duration,
    /// False if it is unknown which piece is the axis.
    pub may_turn: bool,
}

/// One guess at the pair's height.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Guess {
    pose: Pose,
    fallen: u32,
}

#[derive(Clone)]
struct Path {
    high: Guess,
    low: Guess,
    /// When the low guess first rested on something.
    rested: Option<Duration>,
    /// Each press's time, after the start's.
    presses: Vec<(Button, Duration)>,
}

/// The quickest way to each placement that has one.
pub(super) struct Routes(Vec<(Placement, Vec<Tap>)>);

impl Routes {
    pub(super) fn moves(&self) -> Moves {
        self.0.iter().map(|route| route.0).collect()
    }

    pub(super) fn to(&self, placement: Placement) -> Option<&[Tap]> {
        self.0.iter().find(|route| route.0 == placement).map(|route| &route.1[..])
    }
}

impl Steering {
    pub(crate) fn new(profile: &Profile) -> Self {
        let mut steps = vec![
            (Step::Left, Button::Left),
            (Step::Right, Button::Right),
            (Step::Clockwise, Button::Clockwise),
            (Step::Anticlockwise, Button::Anticlockwise),
            (Step::Flip, profile.keys.rotation_button()),
        ];
        steps.retain(|&(_, button)| profile.keys.get(button).is_some());
        Self { timing: profile.timing, variant: profile.rules, steps }
    }

    /// A pair that has just appeared, on a usual turn.
    pub(super) fn usual_start(&self) -> Start {
        Start { pose: self.variant.spawn(), ago: REACTION, may_turn: true }
    }

    /// The rules for planning ahead: each column's ceiling is the tallest stack that a pair gets
    /// onto in time, turned either way up.
    pub(crate) fn rules(&self) -> Rules {
        let Variant { spawn_column: spawn, death_row, hidden_pops, overflow, .. } = self.variant;
        let ceiling = |x: usize| {
            let reached = |height: &usize| {
                let mut heights = [0; WIDTH];
                heights[x] = *height;
                let moves = self.routes(&heights, self.usual_start()).moves();
                moves
                    .iter()
                    .filter(|placement| placement.x() == x || placement.child_x() == x)
                    .count()
                    >= 3
            };
            (1..=VISIBLE).rev().find(reached).unwrap_or(0) as u8
        };
        // A stack under the spawn cell counts as fatal if a late pair has no time to get off it.
        let traps = |&height: &u8| {
            let mut heights = [0; WIDTH];
            heights[usize::from(spawn)] = height.into();
            self.routes(&heights, Start { ago: REACTION + SLACK, ..self.usual_start() })
                .moves()
                .len()
                < 6
        };
        Rules {
            spawn,
            death_row: (10..death_row).find(traps).unwrap_or(death_row),
            hidden_pops,
            overflow,
            climbs: self.climbs(),
            ceilings: std::array::from_fn(ceiling),
        }
    }

    /// Whether a floor kick off a column of 11 on either side of the spawn column takes a pair in time
    /// over a column of 12 on the other side, and on to the wall.
    fn climbs(&self) -> bool {
        let spawn = usize::from(self.variant.spawn_column);
        let reaches = |step: usize, tall: usize, wall: usize| {
            let mut heights = [0; WIDTH];
            (heights[step], heights[tall]) = (VISIBLE - 1, VISIBLE);
            self.routes(&heights, self.usual_start()).moves().iter().any(|to| to.x() == wall)
        };
        (1..WIDTH - 1).contains(&spawn)
            && reaches(spawn + 1, spawn - 1, 0)
            && reaches(spawn - 1, spawn + 1, WIDTH - 1)
    }

    /// How long a pair may be left alone before that could cost a placement.
    pub(super) fn spare_time(&self, heights: &[usize], pose: Pose) -> Duration {
        let clear_rows =
            (pose.y - 1 - heights.iter().copied().max().unwrap_or(0) as i32).max(0) as u32;
        let Timing { row_ms, hold_ms, gap_ms, turn_gap_ms, .. } = self.timing;
        ms(clear_rows * row_ms).saturating_sub(SLACK + ms(4 * (hold_ms + gap_ms) + turn_gap_ms))
    }

    pub(super) fn routes(&self, heights: &[usize; WIDTH], start: Start) -> Routes {
        let guess = Guess { pose: start.pose, fallen: 0 };
        let mut open = vec![Path { high: guess, low: guess, rested: None, presses: Vec::new() }];
        let (mut seen, mut routes) = (Vec::new(), Routes(Vec::new()));
        // Fewest presses first, since each is a chance to fail; then the quickest.
        let cost = |path: &Path| (path.presses.len(), path.presses.last().map(|press| press.1));
        while let Some(index) = (0..open.len()).min_by_key(|&index| cost(&open[index])) {
            let path = open.remove(index);
            if !path.high.pose.fits(heights) || seen.contains(&(path.high.pose, path.low.pose)) {
                continue;
            }
            seen.push((path.high.pose, path.low.pose));
            let placement = path.high.pose.placement();
            if routes.to(placement).is_none() && self.has_room(heights, placement) {
                routes.0.push((placement, self.taps(&path.presses, start.ago)));
            }
            let steps = self
                .steps
                .iter()
                .filter(|(step, _)| start.may_turn || matches!(step, Step::Left | Step::Right));
            let steps = steps.filter(|_| path.presses.len() < MOST_TAPS);
            open.extend(steps.filter_map(|&(step, button)| {
                self.extended(&path, step, button, heights, start.ago)
            }));
        }
        routes
    }

    /// The moves that are open now and still will be after `delay`; if none lasts, those open now.
    /// An answer that comes at once can then be played, and needn't be asked for again.
    pub(super) fn lasting_moves(
        &self,
        heights: &[usize; WIDTH],
        start: Start,
        delay: Duration,
    ) -> Moves {
        let open = self.routes(heights, start).moves();
        let later = self.routes(heights, Start { ago: start.ago + delay, ..start }).moves();
        let lasting: Moves = open.iter().filter(|&placement| later.contains(placement)).collect();
        if lasting.is_empty() { open } else { lasting }
    }

    fn has_room(&self, heights: &[usize; WIDTH], placement: Placement) -> bool {
        let tallest = heights[placement.x()].max(heights[placement.child_x()]);
        let upright = placement.rot() == 2 || (placement.rot() == 0 && !self.variant.overflow);
        tallest + 1 + usize::from(upright) <= HEIGHT
    }

    fn extended(
        &self,
        path: &Path,
        step: Step,
        button: Button,
        heights: &[usize; WIDTH],
        earliest: Duration,
    ) -> Option<Path> {
        let mut path = path.clone();
        for _ in 0..if step == Step::Flip { self.variant.kicks.flip_presses } else { 1 } {
            path.presses.push((button, self.next_press(&path.presses, button, earliest)));
        }
        let at = path.presses.last()?.1;
        let rows = |time: Duration| (time.as_millis() / u128::from(self.timing.row_ms)) as u32;
        path.high.fall_to(rows(at.saturating_sub(SLACK)), heights);
        let before = path.low.fallen;
        if let Some(rows) = path.low.fall_to(rows(at + SLACK), heights) {
            // With no lock delay, a pair that rests is only safe until gravity next acts on it.
            let since = *path.rested.get_or_insert(ms(rows * self.timing.row_ms).max(earliest));
            let safe = if self.timing.lock_ms == 0 {
                path.low.fallen == before
            } else {
                at + SLACK <= since + ms(self.timing.lock_ms)
            };
            if !safe {
                return None;
            }
        }
        let sunk = path.low.pose.lowered(heights).filter(|_| !self.variant.whole_rows);
        let sunk =
            sunk.map(|pose| pose.step(step, heights, &self.variant.kicks).map(Pose::placement));
        for guess in [&mut path.high, &mut path.low] {
            guess.pose = guess.pose.step(step, heights, &self.variant.kicks)?;
        }
        let placement = path.high.pose.placement();
        (placement == path.low.pose.placement() && sunk.is_none_or(|sunk| sunk == Some(placement)))
            .then_some(path)
    }

    fn next_press(
        &self,
        presses: &[(Button, Duration)],
        button: Button,
        earliest: Duration,
    ) -> Duration {
        let Timing { hold_ms, gap_ms, turn_gap_ms, .. } = self.timing;
        let turns = |button: Button| matches!(button, Button::Clockwise | Button::Anticlockwise);
        let free_at = |&(before, at): &(Button, Duration)| {
            let released =
                at + ms(hold_ms) + if before == button { ms(gap_ms) } else { CHANGEOVER };
            released.max(at + ms(if turns(before) && turns(button) { turn_gap_ms } else { 0 }))
        };
        presses.iter().map(free_at).fold(earliest, Duration::max)
    }

    fn taps(&self, presses: &[(Button, Duration)], start: Duration) -> Vec<Tap> {
        let (hold, mut free) = (ms(self.timing.hold_ms), start);
        let tap = |&(button, at): &(Button, Duration)| Tap {
            button,
            hold,
            wait: at - std::mem::replace(&mut free, at + hold),
        };
        presses.iter().map(tap).collect()
    }
}

impl Guess {
    /// Lets gravity act until it has done so `rows` times in all. If the pair then rests on
    /// something, returns after how many of them it came to rest.
    fn fall_to(&mut self, rows: u32, heights: &[usize; WIDTH]) -> Option<u32> {
        let mut moved = self.fallen;
        while let Some(lower) = self.pose.lowered(heights).filter(|_| moved < rows) {
            (self.pose, moved) = (lower, moved + 1);
        }
        self.fallen = self.fallen.max(rows);
        self.pose.lowered(heights).is_none().then_some(moved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    fn keys(profile: &Profile, heights: [usize; WIDTH], x: usize, rot: usize) -> Option<Vec<Tap>> {
        let steering = Steering::new(profile);
        steering
            .routes(&heights, steering.usual_start())
            .to(Placement::new(x, rot).unwrap())
            .map(<[Tap]>::to_vec)
    }

    #[test]
    fn an_open_board_takes_the_fewest_presses() {
        let mut profile = Profile::built_in("practice");
        assert_eq!(keys(&profile, [0; 6], 2, 0).unwrap().len(), 0);
        assert_eq!(keys(&profile, [0; 6], 5, 3).unwrap().len(), 4);
        profile.keys.ccw = None;
        assert_eq!(keys(&profile, [0; 6], 2, 3).unwrap().len(), 3);
    }

    #[test]
    fn a_game_that_drops_quick_turns_gets_them_apart() {
        let profile = Profile::built_in("amoebax");
        let taps = keys(&profile, [0; 6], 3, 2).unwrap();
        assert!(taps[0].hold + taps[1].wait >= Duration::from_millis(180));
    }

    #[test]
    fn gravity_closes_what_a_slower_game_leaves_open() {
        let (mut profile, wall) = (Profile::built_in("practice"), [0, 0, 0, 0, 10, 0]);
        assert!(keys(&profile, wall, 5, 0).is_some());
        profile.timing.row_ms = 100;
        assert!(keys(&profile, wall, 5, 0).is_none());
        assert!(Steering::new(&profile).rules().ceilings[5] < 10);
    }

    #[test]
    fn a_second_plan_is_offered_only_moves_that_are_open_now() {
        let mut profile = Profile::built_in("practice");
        profile.timing.row_ms = 120;
        let (steering, mut random) = (Steering::new(&profile), Random::new(1));
        let (mut opened, mut closed) = (0, 0);
        for _ in 0..3000 {
            let heights = std::array::from_fn(|_| 7 + random.below(6));
            let start = Start { ago: ms(random.below(600) as u32), ..steering.usual_start() };
            let open = u32::from(steering.routes(&heights, start).moves());
            let later = Start { ago: start.ago + ms(50), ..start };
            let later = u32::from(steering.routes(&heights, later).moves());
            let lasting = u32::from(steering.lasting_moves(&heights, start, ms(50)));
            assert!(lasting & !open == 0 && (lasting != 0 || open == 0), "{heights:?} {start:?}");
            assert!(lasting & !later == 0 || open & later == 0, "{heights:?} {start:?}");
            opened += usize::from(later & !open != 0);
            closed += usize::from(open & !later != 0);
        }
        assert!(opened > 0 && closed > 0, "{opened} opened and {closed} closed");
    }

    #[test]
    fn climbs_are_planned_only_with_a_floor_kick_and_time_for_it() {
        let climbs = |change: fn(&mut Profile)| {
            let mut profile = Profile::built_in("practice");
            change(&mut profile);
            Steering::new(&profile).rules().climbs
        };
        assert!(climbs(|_| {}));
        assert!(!climbs(|profile| profile.rules.kicks.floor = false));
        assert!(!climbs(|profile| profile.timing.row_ms = 100));
        assert!(!climbs(|profile| profile.rules.spawn_column = 0));
    }

    #[test]
    fn only_a_floor_kick_gets_over_a_column_of_twelve() {
        let (mut profile, steps) = (Profile::built_in("practice"), [0, 0, 0, 11, 12, 0]);
        profile.timing.row_ms = 5000;
        profile.timing.lock_ms = 5000;
        assert!(keys(&profile, steps, 5, 0).is_some());
        profile.rules.kicks.floor = false;
        assert!(keys(&profile, steps, 5, 0).is_none());
    }
}
