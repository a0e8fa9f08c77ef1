//! Drops pairs across the field before anything can be read, and keeps what it sees.

use super::{ProbeError, Prober};
use crate::calibrate::background::Shades;
use crate::calibrate::{CellSamples, Observations, learn, pieces};
use crate::devices::keys::Button;
use crate::vision::colour::{Rgb, hue_gap};
use crate::vision::patch::Patch;
use crate::vision::{Frame, Layout};
use std::time::Duration;

/// Columns to move each pair, so that the stacks stay low wherever pairs appear.
const SHIFTS: [&[i32]; 12] =
    [&[-3], &[3], &[-1], &[1], &[2], &[-2], &[-1], &[1], &[3], &[-3], &[2], &[-2]];
/// The moves for when the walls' columns are already stacked: to a wall, and one column back.
const INNER_SHIFTS: [&[i32]; 8] =
    [&[-3, 1], &[3, -1], &[-3, 1], &[3, -1], &[-3, 1], &[3, -1], &[-3], &[3]];
/// Pairs dropped, and the colours that are then enough to stop. After 11 pairs, a game with five
/// colours has shown its fifth 199 times in 200.
const ENOUGH: [(usize, usize); 3] = [(5, 5), (8, 5), (11, 4)];
/// NEXT must be seen to move this many times.
const FEWEST_PAIRS: usize = 4;
/// A person is watched for this many pairs, or this long.
const WATCHED: (usize, Duration) = (12, Duration::from_secs(90));
/// Longer than any game's NEXT takes to move.
pub(super) const SLIDE_LIMIT: Duration = Duration::from_millis(560);
/// A pair that hasn't come down by now has met equal pairs in NEXT, or the keys don't work.
const DROP_LIMIT: Duration = Duration::from_millis(2600);
const SAMPLE_EVERY: Duration = Duration::from_millis(150);

/// The NEXT boxes at one time.
pub(super) struct Preview {
    pub at: Duration,
    pub boxes: Vec<[Patch; 2]>,
}

impl Preview {
    /// Whether a cell's mean colour differs by more than noise and idle animation explain.
    pub(super) fn differs(&self, other: &Self) -> bool {
        let mut cells = self.boxes.iter().flatten().zip(other.boxes.iter().flatten());
        cells.any(|(a, b)| Rgb::mean(*a).distance(Rgb::mean(*b)) > 40.0)
    }
}

pub(super) struct Survey {
    pub layout: Layout,
    pub seen: Observations,
    /// One for every frame.
    pub previews: Vec<Preview>,
    /// Pairs that were dropped before the survey began.
    earlier: usize,
    sampled_at: Option<Duration>,
}

impl Survey {
    pub(super) fn new(layout: Layout) -> Self {
        let seen = Observations { in_order: true, ..Observations::default() };
        Self { layout, seen, previews: Vec::new(), earlier: 0, sampled_at: None }
    }

    /// Goes on from these frames, in which this many pairs were dropped by the walls.
    pub(super) fn after(
        layout: Layout,
        frames: &[Frame],
        pairs: usize,
    ) -> Result<Self, ProbeError> {
        let mut survey = Self { earlier: pairs, ..Self::new(layout) };
        survey.seen.frames = frames
            .iter()
            .map(|frame| CellSamples::of(frame, &survey.layout))
            .collect::<Result<_, _>>()?;
        Ok(survey)
    }

    pub(super) fn play(&mut self, prober: &mut Prober, hold: Duration) -> Result<(), ProbeError> {
        let mut stalls = 0;
        self.watch(prober, if self.earlier == 0 { SLIDE_LIMIT } else { SAMPLE_EVERY }, false)?;
        let shifts: &[_] = if self.earlier == 0 { &SHIFTS } else { &INNER_SHIFTS };
        for (pairs, shifts) in (1..).zip(shifts) {
            for &shift in *shifts {
                let button = if shift < 0 { Button::Left } else { Button::Right };
                (0..shift.abs()).for_each(|_| prober.tap(button, hold));
            }
            prober.set(Button::Down, true);
            let changed = self.watch(prober, DROP_LIMIT, true);
            prober.set(Button::Down, false);
            stalls = if changed? { 0 } else { stalls + 1 };
            self.watch(prober, SLIDE_LIMIT, false)?;
            // Counting takes a moment, in which the pair falls, so it is done only now and then.
            let all = self.earlier + pairs;
            let due = |check: &&(usize, usize)| {
                check.0 == all || (check.0 < all && pairs == FEWEST_PAIRS)
            };
            let enough = ENOUGH.iter().rfind(due).filter(|_| pairs >= FEWEST_PAIRS);
            if stalls == 3 || enough.is_some_and(|check| self.colours() >= check.1) {
                break;
            }
        }
        self.measure_noise();
        Ok(())
    }

    pub(super) fn watch_player(&mut self, prober: &mut Prober) -> Result<(), ProbeError> {
        let (pairs, limit) = WATCHED;
        for pair in 0..pairs {
            match self
                .watch(prober, SLIDE_LIMIT, false)
                .and_then(|_| self.watch(prober, limit / 6, true))
            {
                Err(ProbeError::Ended) if pair >= FEWEST_PAIRS => break,
                watched => watched?,
            };
            if matches!(&self.previews[..], [first, .., last] if last.at > first.at + limit) {
                break;
            }
        }
        self.measure_noise();
        Ok(())
    }

    /// Keeps a later frame's samples now and then.
    pub(super) fn keep_sample(&mut self, at: Duration, frame: &Frame) -> Result<(), ProbeError> {
        if self.sampled_at.is_none_or(|last| at >= last + SAMPLE_EVERY) {
            self.seen.frames.push(CellSamples::of(frame, &self.layout)?);
            self.sampled_at = Some(at);
        }
        Ok(())
    }

    /// Watches for a while, or until NEXT changes if asked to. Returns whether it did.
    fn watch(
        &mut self,
        prober: &mut Prober,
        time: Duration,
        until_change: bool,
    ) -> Result<bool, ProbeError> {
        let (start, mut end) = (self.previews.len(), None);
        loop {
            let (at, frame) = prober.next_frame()?;
            let samples = CellSamples::of(&frame, &self.layout)?;
            self.previews.push(Preview { at, boxes: samples.next.clone() });
            // A glitched frame would teach wrong colours.
            let steady = matches!(&self.previews[..], [.., before, now] if !now.differs(before));
            if steady && self.sampled_at.is_none_or(|last| at >= last + SAMPLE_EVERY) {
                self.seen.frames.push(samples);
                self.sampled_at = Some(at);
            }
            // Three frames against three, so that a glitch at either end is no change.
            let (first, last) = (
                self.previews.iter().skip(start.saturating_sub(2)).take(3),
                self.previews.iter().rev().take(3),
            );
            if until_change
                && last
                    .into_iter()
                    .all(|now| first.clone().filter(|then| now.differs(then)).count() >= 2)
            {
                return Ok(true);
            }
            if at >= *end.get_or_insert(at + time) {
                return Ok(false);
            }
        }
    }

    /// From one frame to the next NEXT mostly stands still, so the usual change is noise.
    fn measure_noise(&mut self) {
        // Every other frame, since a capture may catch the same one twice.
        let coming =
            |preview: &Preview| pieces::main_shade(&preview.boxes.first()?[0], &Shades::default());
        let shades: Vec<_> = self.previews.iter().step_by(2).filter_map(coming).collect();
        let mut steps: Vec<_> =
            shades.windows(2).map(|two| hue_gap(two[0].hue(), two[1].hue())).collect();
        steps.sort_by(f32::total_cmp);
        self.seen.hue_noise = steps.get(steps.len() * 2 / 3).copied().unwrap_or(0.0) * 0.75;
    }

    /// How many colours have been seen.
    fn colours(&mut self) -> usize {
        self.measure_noise();
        learn(&self.layout, &self.seen).map_or(0, |profile| profile.colours.pieces().count())
    }
}
