//! Drops pairs across the field before anything can be read, and keeps what it sees.

use super::{Console, ProbeError};
use crate::calibrate::background::{self, Shades};
use crate::calibrate::keys::Button;
use crate::calibrate::profile::{Timing, ms};
use crate::calibrate::{Shot, pieces};
use crate::vision::Layout;
use crate::vision::colour::{Rgb, hue_gap};
use crate::vision::patch::Patch;
use std::time::Duration;

/// Columns to move each pair, so that the stacks stay low wherever pairs appear.
const SHIFTS: [i32; 14] = [-3, 3, -1, 1, 2, -2, -1, 1, 3, -3, 2, -2, -1, 1];
/// After so many pairs, so many colours will do. By the last, a fifth has shown 199 times in 200.
const ENOUGH: [(usize, usize); 3] = [(5, 5), (8, 5), (11, 4)];
/// Longer than any game's NEXT takes to move.
pub(super) const SLIDE_LIMIT: Duration = Duration::from_millis(560);
/// A pair that hasn't come down by now has met equal pairs in NEXT, or the keys don't work.
const DROP_LIMIT: Duration = Duration::from_millis(2600);
const SHOT_EVERY: Duration = Duration::from_millis(150);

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

#[derive(Default)]
pub(super) struct Survey {
    pub shots: Vec<Shot>,
    /// From every frame.
    pub previews: Vec<Preview>,
    /// How far a still piece's hue wanders between frames, in degrees.
    pub hue_noise: f32,
    background: Option<Shades>,
    last_shot: Option<Duration>,
}

pub(super) fn run(console: &mut impl Console, layout: &Layout) -> Result<Survey, ProbeError> {
    let mut survey = Survey::default();
    let mut stalls = 0;
    survey.watch(console, layout, SLIDE_LIMIT, false)?;
    for (pair, shift) in SHIFTS.into_iter().enumerate() {
        for _ in 0..shift.abs() {
            console.tap(
                if shift < 0 { Button::Left } else { Button::Right },
                ms(Timing::default().hold_ms),
            );
        }
        console.set(Button::Down, true);
        let changed = survey.watch(console, layout, DROP_LIMIT, true);
        console.set(Button::Down, false);
        stalls = if changed? { 0 } else { stalls + 1 };
        survey.watch(console, layout, SLIDE_LIMIT, false)?;
        if stalls == 3 {
            break;
        }
        // Counting takes a moment, in which the pair falls, so it is done only now and then.
        if let Some(&(_, enough)) = ENOUGH.iter().find(|check| check.0 == pair + 1) {
            survey.measure_noise();
            if survey.colours() >= enough {
                break;
            }
        }
    }
    survey.measure_noise();
    Ok(survey)
}

impl Survey {
    /// Watches for a while, or until NEXT changes if asked to. Returns whether it did.
    fn watch(
        &mut self,
        console: &mut impl Console,
        layout: &Layout,
        time: Duration,
        until_change: bool,
    ) -> Result<bool, ProbeError> {
        let (start, mut end) = (self.previews.len(), None);
        loop {
            let (at, frame) = console.look()?;
            let shot = Shot::of(&frame, layout)?;
            self.previews.push(Preview { at, boxes: shot.next.clone() });
            // A glitched frame would teach wrong colours.
            let steady = matches!(&self.previews[..], [.., before, now] if !now.differs(before));
            if steady && self.last_shot.is_none_or(|last| at >= last + SHOT_EVERY) {
                self.shots.push(shot);
                self.last_shot = Some(at);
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
        self.hue_noise = steps.get(steps.len() * 2 / 3).copied().unwrap_or(0.0) * 0.75;
    }

    /// How many colours have been seen.
    fn colours(&mut self) -> usize {
        let behind = self
            .background
            .get_or_insert_with(|| background::learn(&self.shots.iter().collect::<Vec<_>>()));
        pieces::colours(
            &self.shots.iter().flat_map(|shot| shot.pieces(behind)).collect::<Vec<_>>(),
            self.hue_noise,
        )
        .len()
    }
}
