//! Learns how a pair moves: where it appears, how fast it falls, and how it turns.

use super::survey::{SLIDE_LIMIT, Survey};
use super::turn_keys::TurnKeys;
use super::{ProbeError, Prober};
use crate::base::clock::ms;
use crate::devices::keys::{Button, Key};
use crate::profile::Profile;
use crate::puyo::steer::Pose;
use crate::puyo::{Cell, Pair, VISIBLE, WIDTH};
use crate::vision::FrameReader;
use crate::vision::falling::Sighting;
use crate::vision::turn::{LastPair, Turn, TurnDetector};
use std::time::Duration;

const ATTEMPTS: usize = 8;
/// The longest waits for a new pair, for it to fall a few rows, and for a steady look at it.
const TURN_LIMIT: Duration = Duration::from_secs(4);
const FALL_LIMIT: Duration = Duration::from_secs(7);
const LOOK_LIMIT: Duration = Duration::from_millis(700);
/// Time for a turn's animation to end.
const TURN_TIME: Duration = Duration::from_millis(240);
/// Where a row takes less than this, tall stacks can be played only by resting on them. These are
/// the rests to try, in milliseconds.
const FAST_ROW_MS: u32 = 400;
const RESTS: [u32; 2] = [650, 280];
/// Holds to try, in milliseconds, and what is added to the shortest that works: a frame.
const HOLDS: [u32; 5] = [12, 24, 40, 60, 90];
const HOLD_MARGIN: Duration = Duration::from_millis(17);

/// What one press of a turning key did.
#[derive(Clone, Copy)]
struct Turning {
    /// `None` if the pair had room to turn, and didn't.
    clockwise: Option<bool>,
    /// Whether the piece that was taken for the child stayed put. Unknown beside a stack.
    about_child: Option<bool>,
}

/// For a game whose pairs turn about the piece that was taken for the child.
fn swap_axis_and_child(profile: &mut Profile) {
    let rules = &mut profile.rules;
    let (x, y) = rules.spawn().child();
    (rules.spawn_column, rules.spawn_row) = (x as u8, (y + 1).clamp(10, 15) as u8);
    rules.spawn_rot = (rules.spawn_rot + 2) % 4;
    profile.screen.axis_above = !profile.screen.axis_above;
}

struct MotionProbe<'a, 'g> {
    prober: &'a mut Prober<'g>,
    survey: &'a mut Survey,
    reader: FrameReader,
    detector: TurnDetector,
    /// Frames in a row that must agree.
    steady: usize,
    hold: Duration,
    now: Duration,
    /// A turn that began since it was last taken.
    turn: Option<Turn>,
    heights: [usize; WIDTH],
    /// For each column, when its top cell last came to hold a piece.
    topped: [Duration; WIDTH],
    top_row: [bool; WIDTH],
    /// The stacks under the pair that is being watched, which stays in sight if it rests on them.
    stacks: Option<[usize; WIDTH]>,
}

/// Fills in the profile's rules and timings. Returns what could not be learned.
pub(super) fn learn(
    prober: &mut Prober,
    survey: &mut Survey,
    profile: &mut Profile,
    hold: Duration,
) -> Result<Vec<String>, ProbeError> {
    let (reader, detector) = (profile.frame_reader(), profile.turn_detector());
    let mut keys = TurnKeys::new(&profile.keys, &prober.spare_turn_keys);
    let mut probe = MotionProbe {
        prober,
        survey,
        reader,
        detector,
        steady: profile.vote.lead + 1,
        hold,
        now: Duration::ZERO,
        turn: None,
        heights: [0; WIDTH],
        topped: [Duration::ZERO; WIDTH],
        top_row: [false; WIDTH],
        stacks: None,
    };
    let (mut fell, mut about_child, mut quick) = (false, None, None);
    probe.wait(Duration::from_millis(400))?;
    for attempt in 1..=ATTEMPTS {
        let Some((began, pair)) = probe.next_pair()? else { continue };
        tracing::debug!(%pair, ?probe.heights, "to be watched");
        if pair.is_double() {
            continue;
        }
        let Some(track) = probe.track(if fell { 1 } else { 3 })? else { continue };
        fell = fell || fall(profile, began, pair, &track, &probe.topped);
        // A key that is known to work is pressed again until the axis has shown.
        while let Some(key) = keys.untried().or(keys.working().filter(|_| about_child.is_none())) {
            let Some(turning) = probe.turning(key, pair)? else { break };
            let was_new = keys.untried().is_some();
            keys.record(key, turning.clockwise);
            about_child = about_child.or(turning.about_child);
            if turning.clockwise.is_some() && quick.is_none() {
                quick = probe.turns_quickly(key, pair)?;
            }
            if !was_new {
                break;
            }
        }
        if let (Some(key), None) = (keys.working(), quick) {
            quick = probe.turns_quickly(key, pair)?;
        }
        // Each further pair leaves less room.
        let is_sure = about_child.is_some() && quick.is_some() && keys.untried().is_none();
        if fell && keys.working().is_some() && (is_sure || attempt >= ATTEMPTS / 2) {
            break;
        }
    }
    let key_warning = keys.conclude(&mut profile.keys);
    if about_child == Some(true) {
        swap_axis_and_child(profile);
    }
    profile.timing.turn_gap_ms = if quick == Some(true) { 0 } else { TURN_TIME.as_millis() as u32 };
    if fell && profile.timing.row_ms < FAST_ROW_MS {
        profile.timing.lock_ms = probe.lock_delay(profile)?;
    }
    let shortest = probe.shortest_hold()?.map_or(hold, |shortest| shortest + HOLD_MARGIN);
    let usual = profile.timing;
    profile.timing.hold_ms = usual.hold_ms.max(shortest.as_millis() as u32);
    profile.timing.gap_ms = usual.gap_ms + profile.timing.hold_ms - usual.hold_ms;
    let unseen = "no pair was seen to fall, so check `spawn_column` and `row_ms` in the profile";
    Ok((!fell).then(|| unseen.into()).into_iter().chain(key_warning).collect())
}

/// From the times at which an untouched pair came into each row. Returns whether they sufficed.
fn fall(
    profile: &mut Profile,
    began: Duration,
    pair: Pair,
    track: &[(Duration, Sighting)],
    topped: &[Duration; WIDTH],
) -> bool {
    // It was already in the first row when it was first seen.
    let [_, (first_at, first), .., (last_at, last)] = track else { return false };
    let Some(pose) = last.poses(pair).next() else { return false };
    let row = (*last_at - *first_at) / (first.y - last.y) as u32;
    // In some games the pair is in play before NEXT stands still.
    if topped[last.x] + SLIDE_LIMIT / 4 >= began {
        let shown_ms = topped[last.x].saturating_sub(began).as_millis() as u32;
        profile.turn.ready_ms = profile.turn.ready_ms.min(shown_ms);
    }
    let falling_for = last_at.saturating_sub(began + ms(profile.turn.ready_ms));
    // A pair is first seen in a row when it is about half way into it.
    let rows = (falling_for.as_secs_f32() / row.as_secs_f32() + 0.6) as i32;
    profile.timing.row_ms = (row.as_millis() as u32 * 95 / 100).clamp(16, 60_000);
    profile.rules.spawn_column = pose.x as u8;
    profile.rules.spawn_rot = pose.rot;
    profile.rules.spawn_row = (pose.y + 1 + rows).clamp(VISIBLE as i32, 15) as u8;
    true
}

impl MotionProbe<'_, '_> {
    fn look(&mut self) -> Result<Option<Sighting>, ProbeError> {
        let (at, frame) = self.prober.next_frame()?;
        let reading = self.reader.watch(&frame)?;
        if self.detector.next().is_some() || reading.first_pair().is_none() {
            self.survey.keep_sample(at, &frame)?;
        }
        (self.now, self.heights) = (at, std::array::from_fn(|x| reading.field.height(x)));
        for (x, was_there) in self.top_row.iter_mut().enumerate() {
            let there = reading.field.get(x, VISIBLE - 1).and_then(Cell::colour).is_some();
            if !std::mem::replace(was_there, there) && there && at > self.topped[x] + SLIDE_LIMIT {
                self.topped[x] = at;
            }
        }
        tracing::trace!(?at, field = reading.field.rows().join("/"), next = ?reading.pairs());
        if !reading.is_blind() {
            self.turn = self.detector.watch(at, &reading, LastPair::Falling).or(self.turn.take());
        }
        Ok(Sighting::above(&reading.field, &self.stacks.unwrap_or(self.heights)))
    }

    fn wait(&mut self, time: Duration) -> Result<(), ProbeError> {
        self.look()?;
        let end = self.now + time;
        while self.now < end {
            self.look()?;
        }
        Ok(())
    }

    /// Drops the pair in play to one side. Returns when the next began, and what it is.
    fn next_pair(&mut self) -> Result<Option<(Duration, Pair)>, ProbeError> {
        self.stacks = None;
        self.wait(SLIDE_LIMIT / 2)?;
        let outer = [0, WIDTH - 1, 1, WIDTH - 2];
        let lowest = outer
            .into_iter()
            .min_by_key(|&x| self.heights[x] + 3 * x.min(WIDTH - 1 - x))
            .unwrap_or(0);
        let [out, back] = if lowest < WIDTH / 2 {
            [Button::Left, Button::Right]
        } else {
            [Button::Right, Button::Left]
        };
        let taps = [out; 3].into_iter().chain((lowest % (WIDTH - 1) != 0).then_some(back));
        taps.for_each(|button| self.prober.tap(button, self.hold));
        self.look()?;
        let (end, coming) = (self.now + TURN_LIMIT, self.detector.next().map(<[Pair]>::to_vec));
        self.turn = None;
        self.prober.set(Button::Down, true);
        // The key is let go at NEXT's first move, before it can hurry the new pair.
        while self.turn.is_none() && self.now < end {
            self.look()?;
            if coming.is_some() && self.detector.next().is_none() {
                self.prober.set(Button::Down, false);
            }
        }
        self.prober.set(Button::Down, false);
        // A pair that came while those keys were going down has been moved by them.
        Ok(self
            .turn
            .take()
            .filter(|turn| turn.at + TURN_LIMIT > end + self.hold)
            .and_then(|turn| Some((turn.at, *turn.pairs.first()?))))
    }

    /// The whole pair as several frames in a row show it, and the time of the first of them.
    fn sight(
        &mut self,
        limit: Duration,
        wanted: impl Fn(&Sighting) -> bool,
    ) -> Result<Option<(Duration, Sighting)>, ProbeError> {
        let (end, mut run) = (self.now + limit, Vec::new());
        while self.now < end && self.turn.is_none() {
            let Some(seen) = self.look()?.filter(|seen| seen.pair().is_some() && wanted(seen))
            else {
                continue;
            };
            run.retain(|&(_, before): &(Duration, Sighting)| {
                (before.x, before.shape) == (seen.x, seen.shape)
            });
            run.push((self.now, seen));
            if run.len() >= self.steady {
                return Ok(Some(run[0]));
            }
        }
        Ok(None)
    }

    /// The falling pair as it comes into each of this many rows.
    fn track(&mut self, rows: usize) -> Result<Option<Vec<(Duration, Sighting)>>, ProbeError> {
        let mut track: Vec<(Duration, Sighting)> = Vec::new();
        while track.len() < rows {
            let above = track.last().map_or(VISIBLE, |last| last.1.y);
            let Some(step) = self.sight(FALL_LIMIT, |seen| seen.y < above)? else {
                return Ok(None);
            };
            track.push(step);
        }
        Ok(Some(track))
    }

    /// Presses a key some times, and returns the pair's pose after that.
    fn after(
        &mut self,
        button: Button,
        presses: usize,
        pair: Pair,
    ) -> Result<Option<Pose>, ProbeError> {
        (0..presses).for_each(|_| self.prober.tap(button, self.hold));
        self.wait(if presses == 0 { Duration::ZERO } else { TURN_TIME })?;
        let seen = self.sight(LOOK_LIMIT, |seen| seen.poses(pair).next().is_some())?;
        Ok(seen.and_then(|(_, seen)| seen.poses(pair).next()))
    }

    /// The longest of the rests after which a pair that has come down still slides sideways, or 0.
    fn lock_delay(&mut self, profile: &Profile) -> Result<u32, ProbeError> {
        let (spawn, row) = (
            usize::from(profile.rules.spawn_column).clamp(1, WIDTH - 2),
            ms(profile.timing.row_ms),
        );
        for rest in RESTS {
            if self.next_pair()?.is_none() || self.track(1)?.is_none() {
                continue;
            }
            // It comes down on the higher of two columns, so that it is free to slide to the other.
            let heights = self.heights;
            let beside =
                if heights[spawn - 1] < heights[spawn + 1] { spawn - 1 } else { spawn + 1 };
            let (high, low) =
                if heights[beside] > heights[spawn] { (beside, spawn) } else { (spawn, beside) };
            let toward =
                |from: usize, to: usize| if to < from { Button::Left } else { Button::Right };
            if high != spawn {
                self.prober.tap(toward(spawn, high), self.hold);
            }
            let end = self.now + FALL_LIMIT;
            while self.heights[high] < heights[high] + 2 && self.turn.is_none() && self.now < end {
                self.look()?;
            }
            // It shows in its place up to a row before it is there.
            self.wait(ms(rest) + row * 3 / 4)?;
            let waiting = self.turn.is_none() && self.detector.next().is_some();
            self.prober.tap(toward(high, low), self.hold);
            self.wait(TURN_TIME / 3)?;
            let popped = self.heights.iter().zip(heights).any(|(&now, before)| now < before);
            let slid = self.heights[high] == heights[high]
                && self.look()?.map_or(self.heights[low] > heights[low], |seen| seen.x == low);
            tracing::debug!(rest, waiting, slid, "rested");
            if waiting && slid && !popped {
                return Ok(rest);
            }
        }
        Ok(0)
    }

    /// The shortest hold at which three presses in a row move the pair three columns.
    fn shortest_hold(&mut self) -> Result<Option<Duration>, ProbeError> {
        let Some((_, pair)) = self.next_pair()? else { return Ok(None) };
        self.track(1)?;
        for hold in HOLDS.map(ms).into_iter().filter(|&hold| hold <= self.hold).collect::<Vec<_>>()
        {
            let Some(from) = self.after(Button::Left, 0, pair)? else { break };
            let button = if from.x < WIDTH as i32 / 2 { Button::Right } else { Button::Left };
            (0..3).for_each(|_| self.prober.tap(button, hold));
            self.wait(TURN_TIME / 2)?;
            if self.after(button, 0, pair)?.is_some_and(|to| to.x.abs_diff(from.x) == 3) {
                tracing::debug!(?hold, "the shortest hold");
                return Ok(Some(hold));
            }
        }
        Ok(None)
    }

    /// Whether two quick presses both turn the pair, if that can be seen.
    fn turns_quickly(&mut self, key: Key, pair: Pair) -> Result<Option<bool>, ProbeError> {
        self.prober.turn_with(key);
        let Some(before) = self.after(Button::Clockwise, 0, pair)? else { return Ok(None) };
        let after = self.after(Button::Clockwise, 2, pair)?;
        Ok(after
            .map(|after| after.rot == (before.rot + 2) % 4)
            .filter(|&quick| quick || self.has_room(after)))
    }

    /// Beside a stack a turn may be blocked, or kick the pair aside.
    fn has_room(&self, pose: Option<Pose>) -> bool {
        pose.is_some_and(|Pose { x, y, .. }| {
            self.heights
                .iter()
                .skip((x - 1).max(0) as usize)
                .take(3)
                .all(|&height| height as i32 + 2 <= y)
        })
    }

    /// `None` if what the key does could not be seen.
    fn turning(&mut self, key: Key, pair: Pair) -> Result<Option<Turning>, ProbeError> {
        self.prober.turn_with(key);
        let Some(before) = self.after(Button::Clockwise, 0, pair)? else { return Ok(None) };
        let free = self.has_room(Some(before));
        self.stacks = Some(self.heights);
        let Some(once) = self.after(Button::Clockwise, 1, pair)? else { return Ok(None) };
        tracing::debug!(%key, ?before, ?once, free, "turned");
        Ok(match (once.rot + 4 - before.rot) % 4 {
            quarters @ (1 | 3) => Some(Turning {
                clockwise: Some(quarters == 1),
                about_child: free.then(|| once.x != before.x && once.child().0 == before.child().0),
            }),
            0 if free && self.has_room(Some(once)) => {
                Some(Turning { clockwise: None, about_child: None })
            }
            _ => None,
        })
    }
}
