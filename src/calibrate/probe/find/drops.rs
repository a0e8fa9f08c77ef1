//! Drops pairs by each wall in turn, and follows each down its column.

use super::super::ProbeError;
use super::columns::Columns;
use super::still::{Camera, Still, gap};
use crate::base::clock::ms;
use crate::calibrate::background::Shades;
use crate::calibrate::pieces::main_shade;
use crate::devices::keys::Button;
use crate::puyo::WIDTH;
use crate::vision::Rect;
use crate::vision::colour::{Rgb, hue_gap};
use crate::vision::patch::patch;
use std::ops::Range;
use std::time::Duration;

/// The longest waits for a pair to come, for it to start falling, and for it to land.
const ARRIVAL: Duration = Duration::from_secs(5);
const START: Duration = Duration::from_millis(900);
const FALL: Duration = Duration::from_millis(2600);
/// With Down held, a pair that stays put for this long has landed.
const RESTING: Duration = Duration::from_millis(130);
/// The time from a pair's landing until it has stopped bouncing.
const SETTLING: Duration = Duration::from_millis(380);
/// A pair's height, in widths of a column.
const PAIR_HEIGHT: Range<f32> = 1.2..2.7;

/// A pair that was followed all the way down.
pub(super) struct Fall {
    /// A picture from when the pair was by the wall, and NEXT stood still.
    pub still: Still,
    /// The lower piece's, and the upper's.
    pub shades: [Rgb; 2],
    pub height: f32,
}

pub(super) struct Dropper {
    pub columns: Columns,
    /// `None` for a pair that was lost from sight.
    pub falls: Vec<Option<Fall>>,
    /// The rows of pixels in which pairs came to rest.
    pub rests: Vec<Range<u32>>,
    /// A picture from before the first drop.
    pub first: Still,
    /// The highest row of pixels in which a new pair showed.
    pub appears: Option<u32>,
    /// Pictures in which the next column to be used has no falling pair.
    before: Vec<Still>,
    hold: Duration,
    turn: Button,
}

impl Dropper {
    pub(super) fn new(
        camera: &mut Camera,
        mut columns: Columns,
        hold: Duration,
        turn: Button,
    ) -> Result<Self, ProbeError> {
        camera.tap(Button::Right, 3, hold);
        let first = camera.still()?;
        // Single frames are noisier than stills. The pair is far from the left wall.
        let mut noise = [0; 3];
        for noise in &mut noise {
            let (single_frame, x) =
                (camera.single_frame()?, (columns.left + columns.pitch / 2.0) as u32);
            let mut gaps: Vec<_> =
                (0..first.0.height()).map(|y| single_frame.difference(x, y, [&first])).collect();
            gaps.sort_unstable();
            *noise = gaps[gaps.len() * 9 / 10];
        }
        noise.sort_unstable();
        columns.threshold = columns.threshold.max(noise[1].saturating_add(noise[1] / 2).min(90));
        Ok(Self {
            columns,
            falls: Vec::new(),
            rests: Vec::new(),
            before: vec![first.clone()],
            first,
            appears: None,
            hold,
            turn,
        })
    }

    /// The middle of a column, as a range of pixels across.
    fn strip(&self, column: usize, width: u32) -> Range<u32> {
        let Columns { left, pitch, .. } = self.columns;
        let edge = |share: f32| ((left + pitch * (column as f32 + share)) as u32).min(width);
        edge(0.15)..edge(0.85)
    }

    /// The stretches of a column that show something new, from the top.
    fn runs(&self, still: &Still, column: usize, before: &[Still]) -> Vec<Range<u32>> {
        let (strip, pitch) = (self.strip(column, still.0.width()), self.columns.pitch);
        let mut runs: Vec<Range<u32>> = Vec::new();
        for y in 0..still.0.height() {
            let new =
                strip.clone().filter(|&x| still.difference(x, y, before) > self.columns.threshold);
            if 10 * new.count() > 3 * strip.len() {
                match runs.last_mut() {
                    Some(run) if (y - run.end) as f32 <= 0.45 * pitch && run.len() > 2 => {
                        run.end = y + 1
                    }
                    Some(run) if y - run.end <= 1 => run.end = y + 1,
                    _ => runs.push(y..y + 1),
                }
            }
        }
        runs.retain(|run| (0.4 * pitch..10.0 * pitch).contains(&(run.len() as f32)));
        runs
    }

    fn is_pair(&self, run: &Range<u32>) -> bool {
        PAIR_HEIGHT.contains(&(run.len() as f32 / self.columns.pitch))
    }

    pub(super) fn drop_one(&mut self, camera: &mut Camera) -> Result<(), ProbeError> {
        let (button, column) =
            [(Button::Left, 0), (Button::Right, WIDTH - 1)][self.falls.len() % 2];
        let (mut taps, end) =
            (if self.falls.is_empty() { WIDTH - 1 } else { 3 }, camera.now + ARRIVAL);
        // Presses toward a wall do no harm, so they go on until the pair is seen there.
        loop {
            camera.tap(button, std::mem::replace(&mut taps, 2), self.hold);
            if !self.runs(&camera.single_frame()?, column, &self.before).is_empty()
                || camera.now > end
            {
                break;
            }
        }
        if self.columns.level {
            camera.tap(button, 1, self.hold);
            camera.tap(if column == 0 { Button::Right } else { Button::Left }, 1, self.hold);
            camera.tap(self.turn, 1, self.hold);
            camera.tap(button, 3, self.hold);
        }
        camera.wait(ms(110))?;
        let still = camera.still()?;
        camera.prober.set(Button::Down, true);
        let followed = self.follow(camera, column);
        camera.prober.set(Button::Down, false);
        let looks = followed?;

        let (end, bare) = (camera.now + SETTLING, [still.clone(), self.first.clone()]);
        while camera.now < end {
            let single_frame = camera.single_frame()?;
            let tops = (1..WIDTH - 1)
                .filter_map(|x| Some(self.runs(&single_frame, x, &bare).first()?.start));
            self.appears = tops.chain(self.appears).min();
        }
        let after = camera.still()?;
        let rest = self
            .runs(&after, column, &self.before)
            .into_iter()
            .find(|run| run.len() as f32 > PAIR_HEIGHT.start * self.columns.pitch);
        let pair = summed_up(&looks);
        tracing::debug!(looks = looks.len(), ?pair, ?rest, "dropped");
        self.rests.extend(rest);
        self.before = vec![still.clone(), after];
        self.falls.push(pair.map(|(height, shades)| Fall { still, shades, height }));
        Ok(())
    }

    /// Watches a column until its pair has landed. Returns its height and shades in each frame, or
    /// none if nothing fell.
    fn follow(
        &self,
        camera: &mut Camera,
        column: usize,
    ) -> Result<Vec<(u32, [Rgb; 2])>, ProbeError> {
        let (start, pitch) = (camera.now, self.columns.pitch);
        let (mut looks, mut highest, mut resting) = (Vec::new(), u32::MAX, (0, start));
        loop {
            let single_frame = camera.single_frame()?;
            if let Some(run) = self.runs(&single_frame, column, &self.before).first() {
                highest = highest.min(run.start);
                if run.start.abs_diff(resting.0) as f32 > 0.25 * pitch {
                    resting = (run.start, camera.now);
                }
                looks.extend(
                    self.is_pair(run).then(|| self.shades(&single_frame, column, run)).flatten(),
                );
            }
            let fell = resting.0.saturating_sub(highest) as f32 > 1.5 * pitch;
            if fell && (camera.now >= resting.1 + RESTING || camera.now > start + FALL) {
                return Ok(looks);
            }
            if !fell && camera.now > start + START {
                return Ok(Vec::new());
            }
        }
    }

    fn shades(&self, still: &Still, column: usize, run: &Range<u32>) -> Option<(u32, [Rgb; 2])> {
        let strip = self.strip(column, still.0.width());
        let pair = Rect::new(strip.start, run.start, strip.len() as u32, run.len() as u32);
        let [lower, upper] = [1, 0].map(|half| {
            let half = pair.part([0, half], [1, 2]);
            let (mut new, old) = (patch(&still.0, half), patch(&self.before[0].0, half));
            let behind = new
                .iter_mut()
                .zip(old)
                .filter(|(new, old)| gap(**new, *old) <= self.columns.threshold);
            behind.for_each(|(sample, _)| *sample = Rgb::default());
            main_shade(&new, &Shades::default())
        });
        Some((pair.h, [lower?, upper?]))
    }
}

/// A pair's usual height, and the usual shade of each half.
fn summed_up(looks: &[(u32, [Rgb; 2])]) -> Option<(f32, [Rgb; 2])> {
    let mut heights: Vec<_> = looks.iter().map(|look| look.0).collect();
    heights.sort_unstable();
    let height = *heights.get(heights.len() / 2)?;
    let shades = [0, 1].map(|half| {
        let shades = || {
            looks
                .iter()
                .filter(|look| 8 * look.0.abs_diff(height) <= height)
                .map(|look| look.1[half])
        };
        let near =
            |shade: Rgb| shades().filter(move |other| hue_gap(shade.hue(), other.hue()) < 20.0);
        Rgb::mean(shades().max_by_key(|&shade| near(shade).count()).into_iter().flat_map(near))
    });
    Some((height as f32, shades))
}
