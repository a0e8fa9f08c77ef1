//! Learns the pieces' colours, with no labels: each cell shows one main hue, and those hues fall
//! into a few clusters.

use super::background::Shades;
use crate::puyo::Colour;
use crate::vision::colour::{Rgb, hue_gap};
use crate::vision::patch::{Patch, SAMPLES};

/// The usual hue of red, green, blue, yellow and purple.
const USUAL_HUES: [f32; 5] = [0.0, 120.0, 220.0, 55.0, 285.0];

/// Hues that wander by this many degrees between frames make a source noisy.
pub(super) const NOISY: f32 = 2.5;
/// Under noise, this many looks at one cell are averaged.
const LOOKS: usize = 9;

/// Without noise, one piece counts at most this many times.
const MOST_LOOKS: usize = 4;

/// One look at a cell that holds a piece.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub place: (usize, usize),
    pub patch: &'a Patch,
    pub shade: Rgb,
}

/// The game's colours, from pieces in the order in which they were seen. `noise` is how far a
/// hue wanders between frames, in degrees; 0 for unrelated pictures.
pub(super) fn colours(pieces: &[Piece], noise: f32) -> Vec<Rgb> {
    let mut pieces = pieces.to_vec();
    pieces.sort_by_key(|piece| piece.place);
    if noise < NOISY {
        // A piece that lay there all along must not drown out a colour that came only at the end.
        let same = |a: &Piece, b: &Piece| {
            a.place == b.place && hue_gap(a.shade.hue(), b.shade.hue()) < 8.0
        };
        let looks = pieces
            .chunk_by(same)
            .flat_map(|looks| looks.iter().step_by(looks.len().div_ceil(MOST_LOOKS)));
        return clusters(&looks.map(|piece| piece.shade).collect::<Vec<_>>(), 0.0);
    }
    let steadied = |looks: &[Piece]| {
        // The cell may have changed during these looks, so only those near the middle one count.
        let gap = |a: &Piece, b: &Piece| hue_gap(a.shade.hue(), b.shade.hue());
        let middle =
            looks.iter().min_by_key(|a| looks.iter().map(|b| gap(a, b)).sum::<f32>() as u32)?;
        Some(Rgb::mean(
            looks.iter().filter(|look| gap(look, middle) <= 2.0 * noise).map(|look| look.shade),
        ))
    };
    let cells = pieces.chunk_by(|a, b| a.place == b.place);
    clusters(
        &cells.flat_map(|cell| cell.chunks_exact(LOOKS)).filter_map(steadied).collect::<Vec<_>>(),
        0.8 * noise,
    )
}

/// The mean of a cell's pixels of its main hue, if they are enough for a piece.
pub(super) fn main_shade(patch: &Patch, background: &Shades) -> Option<Rgb> {
    let vivid = patch.iter().filter(|&&pixel| {
        let hsv = pixel.hsv();
        hsv.saturation >= 0.3 && hsv.value >= 0.22 && !background.holds(pixel)
    });
    let vivid: Vec<_> = vivid.map(|&pixel| (pixel, pixel.hue())).collect();
    let near = |hue: f32| {
        vivid.iter().filter(move |other| hue_gap(hue, other.1) <= 18.0).map(|other| other.0)
    };
    let &(_, hue) = vivid.iter().max_by_key(|(_, hue)| near(*hue).count())?;
    (near(hue).count() >= SAMPLES / 5).then(|| Rgb::mean(near(hue)))
}

/// The shade of each of up to five clusters of hues, the largest first. `spread` is how far, in
/// degrees, noise moves a hue.
fn clusters(shades: &[Rgb], spread: f32) -> Vec<Rgb> {
    let hues: Vec<_> = shades.iter().map(|shade| shade.hue()).collect();
    let width = spread.clamp(4.0, 11.0);
    let density: Vec<f32> = (0..360)
        .map(|degree| {
            hues.iter()
                .map(|&hue| (-0.5 * (hue_gap(hue, degree as f32) / width).powi(2)).exp())
                .sum()
        })
        .collect();
    let mut degrees: Vec<usize> = (0..360).collect();
    degrees.sort_by(|&a, &b| density[b].total_cmp(&density[a]));
    let least = (density[degrees[0]] * 0.03).max(0.9);

    let mut peaks: Vec<usize> = Vec::new();
    for degree in degrees.into_iter().take_while(|&degree| density[degree] >= least) {
        // A new cluster is cut off from each larger one by a valley, whichever way round one goes.
        let valley = |from: usize, to: usize| {
            (0..(to + 360 - from) % 360)
                .any(|step| density[(from + step) % 360] < 0.6 * density[degree])
        };
        if peaks.len() < Colour::ALL.len()
            && peaks.iter().all(|&peak| {
                hue_gap(degree as f32, peak as f32) > 3.0 * width
                    && valley(degree, peak)
                    && valley(peak, degree)
            })
        {
            peaks.push(degree);
        }
    }
    let cluster = |&peak: &usize| {
        let members =
            shades.iter().zip(&hues).filter(|&(_, &hue)| hue_gap(hue, peak as f32) <= 2.0 * width);
        Rgb::mean(members.map(|(&shade, _)| shade))
    };
    let mut shades: Vec<_> = peaks.iter().map(cluster).collect();
    // A game's pieces are about as vivid as each other. A far duller cluster is a blend with what lies behind.
    let usual = mean_chroma(&shades);
    shades.retain(|shade| chroma(shade) >= 0.45 * usual);
    shades
}

/// Leaves out a rather dull cluster whose shade is common in a part of the scenery, or is none of those
/// `dealt` in NEXT, if that was watched. Such a colour belongs to a ghost.
pub(super) fn without_false_colours(
    mut clusters: Vec<Rgb>,
    scenery: &[Vec<Rgb>],
    dealt: &[Rgb],
) -> Vec<Rgb> {
    let usual = mean_chroma(&clusters);
    let is_common = |shade: &Rgb, part: &Vec<Rgb>| {
        20 * part.iter().filter(|sample| sample.distance(*shade) < 22.0).count() > part.len()
    };
    let is_false = |shade: &Rgb| {
        scenery.iter().any(|part| is_common(shade, part))
            || (!dealt.is_empty() && shade.distance_to_any(dealt) > 35.0)
    };
    clusters.retain(|shade| chroma(shade) >= 0.85 * usual || !is_false(shade));
    clusters
}

fn chroma(shade: &Rgb) -> f32 {
    shade.hsv().saturation * shade.hsv().value
}

fn mean_chroma(shades: &[Rgb]) -> f32 {
    shades.iter().map(chroma).sum::<f32>() / shades.len() as f32
}

/// Gives each shade a letter of its own, as near in hue as can be.
pub(super) fn name(shades: &[Rgb]) -> Vec<Colour> {
    let naming = |number: usize| -> Vec<usize> {
        (0..shades.len()).map(|place| number / 5usize.pow(place as u32) % 5).collect()
    };
    let distinct =
        |names: &Vec<usize>| (1..names.len()).all(|place| !names[..place].contains(&names[place]));
    let cost = |names: &Vec<usize>| {
        let gaps = names
            .iter()
            .zip(shades)
            .map(|(&name, shade)| hue_gap(shade.hue(), USUAL_HUES[name]).powi(2));
        gaps.sum::<f32>() as u32
    };
    let best = (0..5usize.pow(shades.len() as u32)).map(naming).filter(distinct).min_by_key(cost);
    best.unwrap_or_default().into_iter().map(|name| Colour::ALL[name]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Rgb = Rgb([216, 40, 0]);
    const ORANGE: Rgb = Rgb([252, 130, 56]);

    #[test]
    fn an_orange_beside_a_red_is_yellow() {
        assert_eq!(name(&[ORANGE, RED]), [Colour::Yellow, Colour::Red]);
    }

    #[test]
    fn a_colour_that_came_last_is_not_drowned_out() {
        let patch = &[RED; SAMPLES];
        let stacked = (0..1000).map(|look| Piece { place: (0, look % 10), patch, shade: RED });
        let late = [Piece { place: (6, 0), patch, shade: Rgb([20, 60, 220]) }; 4];
        assert_eq!(colours(&stacked.chain(late).collect::<Vec<_>>(), 0.0).len(), 2);
    }

    #[test]
    fn a_dull_colour_stays_unless_the_scenery_has_it_or_next_never_did() {
        let all @ [.., dull] = [RED, ORANGE, Rgb([66, 11, 81])];
        assert_eq!(without_false_colours(all.into(), &[vec![dull, RED]], &all), [RED, ORANGE]);
        assert_eq!(without_false_colours(all.into(), &[], &[RED]), [RED, ORANGE]);
        assert_eq!(without_false_colours(all.into(), &[vec![RED]], &all), all);
    }

    #[test]
    fn close_hues_stay_apart_and_a_heap_may_lie_across_zero() {
        let shades = [[RED; 9], [Rgb([252, 152, 56]); 9]].concat();
        assert_eq!(clusters(&shades, 0.0).len(), 2);
        let reds = [[Rgb([200, 10, 0]); 5], [Rgb([200, 0, 10]); 5]].concat();
        assert_eq!(clusters(&reds, 0.0), [Rgb([200, 5, 5])]);
    }
}
