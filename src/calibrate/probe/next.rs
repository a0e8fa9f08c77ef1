//! Learns how NEXT moves: whether its box empties, and how long it takes to stand still again.

use super::survey::{Preview, SLIDE_LIMIT};
use crate::calibrate::background::Shades;
use crate::profile::Profile;
use crate::vision::colour::{Classifier, Pixel, Rgb};
use crate::vision::patch::{CORNERS, Patch, SAMPLES, distance};
use crate::vision::turn::Signal;
use std::time::Duration;

/// A box that is empty for less than this has only glitched.
const SHORTEST_BLANK: Duration = Duration::from_millis(60);
/// Added to a slide, for frames that come late.
const SLIDE_MARGIN: u32 = 30;

/// Sets the profile's turn signals and timings. Returns whether NEXT was seen to change at all.
pub(super) fn learn(profile: &mut Profile, previews: &[Preview]) -> bool {
    let mut slides = slides(previews);
    slides.sort_unstable();
    let Some(slide) = slides.get(slides.len() * 2 / 3).map(|slide| slide.as_millis() as u32) else {
        return false;
    };
    profile.turn.slide_ms =
        if slide < 40 { 0 } else { (slide + SLIDE_MARGIN).next_multiple_of(10) };
    profile.turn.ready_ms = profile.turn.slide_ms;

    // A box's corners show what lies behind its pieces.
    let halves = previews.iter().flat_map(|preview| preview.boxes.iter().flatten());
    let corners = CORNERS.map(|place| {
        let samples: Vec<_> = halves.clone().map(|patch| patch[place]).collect();
        let usual = median(samples.iter().copied());
        let alike = samples.iter().filter(|sample| sample.distance(usual) < 25.0).count();
        (4 * alike > 3 * samples.len()).then_some(usual)
    });
    let mut behind = profile.colours.background.clone();
    for corner in corners.into_iter().flatten() {
        behind.extend((corner.distance_to_any(&behind) > 16.0).then_some(corner));
    }
    let classifier = Classifier::new(&profile.colours, &behind);
    if behind != profile.colours.background {
        profile.colours.next_background = behind;
    }
    let bare = |patch: &Patch| {
        patch.iter().filter(|&&p| matches!(classifier.pixel(p), Pixel::Piece(_))).count()
            <= SAMPLES / 10
    };
    let blank =
        |preview: &Preview| preview.boxes.first().is_some_and(|halves| halves.iter().all(bare));
    let runs = previews.chunk_by(|a, b| blank(a) == blank(b)).filter(|run| blank(&run[0]));
    let runs: Vec<_> = runs
        .filter(|run| (SHORTEST_BLANK..SLIDE_LIMIT).contains(&(run[run.len() - 1].at - run[0].at)))
        .collect();
    tracing::debug!(?slides, blanks = runs.len(), "NEXT");
    if 2 * runs.len() >= slides.len() {
        // The frames at either end of a run may still hold the edge of a piece.
        let inner: Vec<_> = runs
            .iter()
            .flat_map(|run| run[1..].iter().rev().skip(1))
            .flat_map(|preview| &preview.boxes[0])
            .collect();
        let usual = median(inner.iter().map(|patch| Rgb::mean(**patch)));
        let steady = inner.into_iter().filter(|patch| Rgb::mean(**patch).distance(usual) < 25.0);
        profile.colours.next_background = Shades::covering(steady.flatten().copied(), 12).shades;
        profile.turn.signals.insert(0, Signal::Background);
    }
    true
}

fn median(shades: impl Iterator<Item = Rgb>) -> Rgb {
    let mut shades: Vec<_> = shades.collect();
    shades.sort_by_key(|shade| shade.0.iter().map(|&channel| u32::from(channel)).sum::<u32>());
    shades.get(shades.len() / 2).copied().unwrap_or_default()
}

/// The mean distance between two previews' samples.
fn difference(a: &Preview, b: &Preview) -> f32 {
    let cells = a.boxes.iter().flatten().zip(b.boxes.iter().flatten());
    cells.map(|(a, b)| distance(a, b)).fold(0.0, f32::max)
}

/// For each change of NEXT, the time from its first moving frame to its last.
fn slides(previews: &[Preview]) -> Vec<Duration> {
    let mut steps: Vec<_> = previews.windows(2).map(|two| difference(&two[0], &two[1])).collect();
    steps.sort_by(f32::total_cmp);
    let moved = 2.0 * steps.get(steps.len() / 2).copied().unwrap_or(0.0) + 18.0;
    // Two frames before must differ from two after, which no lone glitch does.
    let across = |four: &&[Preview]| {
        four[..2].iter().all(|a| four[2..].iter().all(|b| difference(a, b) > moved))
    };
    let mut slides: Vec<(Duration, Duration)> = Vec::new();
    for at in previews.windows(4).filter(across).map(|four| four[2].at) {
        match slides.last_mut() {
            Some((first, last)) if at < *first + SLIDE_LIMIT => *last = at,
            _ => slides.push((at, at)),
        }
    }
    // A glitch of several frames leaves NEXT as it was.
    let around = |at: Duration| {
        &previews[previews.partition_point(|preview| preview.at < at).min(previews.len() - 1)]
    };
    let changed = |&(first, last): &(Duration, Duration)| {
        let differs = |apart| around(first.saturating_sub(apart)).differs(around(last + apart));
        differs(SHORTEST_BLANK) && differs(2 * SHORTEST_BLANK)
    };
    slides.into_iter().filter(changed).map(|(first, last)| last - first).collect()
}
