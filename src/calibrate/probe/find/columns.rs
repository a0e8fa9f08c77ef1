//! Finds the columns. Something shows by the left wall only after Left was pressed, and by the right
//! wall only after Right. A rival's pair, NEXT and a moving background don't react to the keys.

use super::super::ProbeError;
use super::blobs::{Blob, Mask};
use super::still::{Camera, Still};
use crate::base::clock::ms;
use crate::devices::keys::Button;
use crate::puyo::WIDTH;
use std::ops::Range;
use std::time::Duration;

/// For each try: how long keys are held, in milliseconds, and how often the pair goes to and fro.
const TRIES: [(u32, usize); 2] = [(42, 5), (90, 4)];
/// Each wall must show the pair this many times.
const SIGHTINGS: i32 = 2;
/// How much a pixel must differ to count: for faint pieces, and for noisy or moving backgrounds.
const THRESHOLDS: [u8; 3] = [30, 48, 75];
/// A pair's width over the distance between the walls' two, if it is upright or level.
const UPRIGHT: Range<f32> = 0.125..0.235;
const LEVEL: Range<f32> = 0.37..0.55;

#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    pub left: f32,
    /// The width of one.
    pub pitch: f32,
    pub threshold: u8,
    /// Whether pairs appear lying level.
    pub level: bool,
}

/// Leaves the pair by the right wall. Also returns a key hold that is long enough for the game.
pub(super) fn find(camera: &mut Camera) -> Result<(Columns, Duration), ProbeError> {
    for (hold, swings) in TRIES.map(|(hold, swings)| (ms(hold), swings)) {
        let mut stills = [Vec::new(), Vec::new()];
        for swing in 1..=swings {
            for (side, button) in stills.iter_mut().zip([Button::Left, Button::Right]) {
                camera.tap(button, WIDTH - 1, hold);
                camera.wait(hold)?;
                side.push(camera.still()?);
            }
            if let Some(columns) = (swing >= 3).then(|| judge(&stills)).flatten() {
                return Ok((columns, hold));
            }
        }
    }
    Err(ProbeError::NoAnswer)
}

fn judge(stills: &[Vec<Still>; 2]) -> Option<Columns> {
    // For each side and still, each pixel's difference from all of the other side's stills.
    let differences = [0, 1].map(|side| {
        let (own, other) = (&stills[side], &stills[1 - side]);
        let difference = |still: &Still| {
            let pixel = |(x, y, _)| {
                let difference = still.difference(x, y, other);
                // A pair falls. What is the same each time is the place of the other side's ghost.
                let same = || {
                    own.iter()
                        .filter(|again| still.difference(x, y, [*again]) < THRESHOLDS[0])
                        .count()
                };
                if difference < THRESHOLDS[0] || 4 * same() >= 3 * own.len() {
                    0
                } else {
                    difference
                }
            };
            still.0.enumerate_pixels().map(pixel).collect::<Vec<_>>()
        };
        own.iter().map(difference).collect::<Vec<_>>()
    });
    let width = stills[0][0].0.width();
    THRESHOLDS.into_iter().find_map(|threshold| {
        let blobs = |difference: &Vec<u8>| {
            let mask =
                Mask::new(width, difference.iter().map(|&gap| gap > threshold)).where_dense(2, 13);
            let mut blobs = mask.blobs(&mask);
            blobs.retain(|Blob { bounds, pixels }| {
                bounds.w >= 6
                    && 3 * bounds.h >= bounds.w
                    && 5 * *pixels as u32 >= bounds.w * bounds.h
            });
            blobs
        };
        let sides = differences.each_ref().map(|side| side.iter().map(blobs).collect::<Vec<_>>());
        // So many blobs are noise, or a background that moves.
        let cluttered = sides.iter().flatten().filter(|blobs| blobs.len() > 24).count() > 1;
        walls(&sides, threshold).filter(|_| !cluttered || Some(&threshold) == THRESHOLDS.last())
    })
}

fn walls(sides: &[Vec<Vec<Blob>>; 2], threshold: u8) -> Option<Columns> {
    let alike = |a: &Blob, b: &Blob| {
        let width = a.bounds.w.max(b.bounds.w) as f32;
        (a.centre()[0] - b.centre()[0]).abs() <= 0.12 * width + 1.0
            && a.bounds.w.abs_diff(b.bounds.w) as f32 <= 0.25 * width
    };
    // For each side: how surely a place belongs to it alone, its centre, and the width seen there.
    let [lefts, rights] = [0, 1].map(|side| {
        let place = |blob: &Blob| {
            let stills = |side: usize| {
                sides[side]
                    .iter()
                    .filter(|blobs| blobs.iter().any(|other| alike(blob, other)))
                    .count()
            };
            let seen: Vec<_> =
                sides[side].iter().flatten().filter(|other| alike(blob, other)).collect();
            let centre = seen.iter().map(|blob| blob.centre()[0]).sum::<f32>() / seen.len() as f32;
            (stills(side) as i32 - 2 * stills(1 - side) as i32, centre, blob.bounds.w as f32)
        };
        sides[side]
            .iter()
            .flatten()
            .map(place)
            .filter(|place| place.0 >= SIGHTINGS)
            .collect::<Vec<_>>()
    });
    tracing::debug!(threshold, ?lefts, ?rights, "walls");
    let matches = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
    let fields =
        matches.filter_map(|(&(left_score, left, width), &(right_score, right, other_width))| {
            let share = width.max(other_width) / (right - left);
            let level = LEVEL.contains(&share);
            let pitch = (right - left) / (WIDTH - 1 - usize::from(level)) as f32;
            let columns = Columns {
                left: left - pitch * if level { 1.0 } else { 0.5 },
                pitch,
                threshold,
                level,
            };
            let fits = (level || UPRIGHT.contains(&share))
                && (0.75..1.34).contains(&(width / other_width));
            fits.then_some(((left_score + right_score, !level), columns))
        });
    fields.max_by_key(|field| field.0).map(|field| field.1)
}
