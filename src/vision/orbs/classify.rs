//! Reads the orbs in a grid. Skins change an orb's picture but keep its hue, so the six colours go
//! by hue; hazards have little hue, and go by their pattern of light and dark.

use super::{Frame, Grid, Reading, Rgb, brightness, distance, floor, mean, quantile};
use crate::pad::{Board, Cell, Orb};

/// Samples along the side of a cell.
const SAMPLES: usize = 18;
/// The brightest part of an orb that isn't dimmed, of 255.
const BRIGHT: f32 = 245.0;
/// Below this the orbs count as dimmed.
const DIM: f32 = 175.0;
/// No point of a dimmed orb is this bright.
const HIGHLIGHT: f32 = 200.0;
/// How many times as bright as the floor orbs are when none of it shows through them.
const OPAQUE: f32 = 3.2;

/// A cell nearer than this to the floor's colour holds no orb.
const FAINTEST: f32 = 15.0;

/// Each colour's hues in degrees. A hue in a gap between them is unsure.
const HUES: [(Orb, f32, f32); 7] = [
    (Orb::Red, 0.0, 26.0),
    (Orb::Light, 36.0, 68.0),
    (Orb::Green, 76.0, 172.0),
    (Orb::Blue, 185.0, 243.0),
    (Orb::Dark, 255.0, 309.0),
    (Orb::Heart, 314.0, 342.0),
    (Orb::Red, 348.0, 360.0),
];

/// What each cell of the grid holds. It takes well under a frame's time.
pub(crate) fn read(frame: &Frame, grid: &Grid) -> Reading {
    let size = grid.size;
    let floor = floor(size, |cell, at| sample(frame, grid, cell, at));
    let body = |cell| spots().map(|at| sample(frame, grid, cell, at)).collect::<Vec<_>>();
    let bodies: Vec<_> = size.cells().map(body).collect();
    let under = |[x, y]: Cell| floor[(x + y) % 2];

    // Dimmed orbs may be see-through, so the floor's share is taken out before they are brightened.
    let brightest = |floor_share: f32, rank: f32| {
        let peaks = size.cells().zip(&bodies).map(|(cell, body)| {
            quantile(
                body.iter().map(|&colour| brightness(less(colour, under(cell), floor_share))),
                rank,
            )
        });
        quantile(peaks, 0.9).max(1.0)
    };
    let peak = |floor_share| brightest(floor_share, 0.9);
    // A board of jammers or bombs is dark without being dimmed, as their eyes show.
    let seen_peak = match peak(0.0) {
        ..DIM if brightest(0.0, 1.0) > HIGHLIGHT => BRIGHT,
        peak => peak,
    };
    let dimmed = seen_peak < DIM;
    let over_floor = seen_peak / mean(floor.map(brightness)).max(1.0);
    let floor_share =
        if dimmed { ((OPAQUE - over_floor) / (OPAQUE - 1.2)).clamp(0.0, 0.85) } else { 0.0 };
    let gain = BRIGHT / if dimmed { peak(floor_share).max(30.0) } else { seen_peak } / 255.0;

    let seen = Board::from_fn(size, |cell| {
        let body = || bodies[cell[1] * size.width() + cell[0]].iter();
        if mean(body().map(|&colour| distance(colour, under(cell)))) < FAINTEST {
            return Orb::Unknown;
        }
        let tones = body()
            .map(|&colour| Tone::of(less(colour, under(cell), floor_share).map(|c| c * gain)));
        classify(&tones.collect::<Vec<_>>())
    });
    Reading { seen, dimmed }
}

fn less(colour: Rgb, floor: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|c| (colour[c] - share * floor[c]).max(0.0))
}

/// Points on an orb, from its middle, clear of a lock at its top left and a plus at its bottom right.
fn spots() -> impl Iterator<Item = [f32; 2]> {
    let along = |n: usize| (n as f32 + 0.5) / SAMPLES as f32 - 0.5;
    let points = (0..SAMPLES * SAMPLES).map(move |n| [along(n % SAMPLES), along(n / SAMPLES)]);
    points
        .filter(|&[x, y]| x * x + y * y < 0.37 * 0.37 && x.min(y) < 0.11 && (x > -0.08 || y > 0.0))
}

/// The mean of four pixels about a point of a cell. Off the picture it is black.
fn sample(frame: &Frame, grid: &Grid, [column, row]: Cell, [x, y]: [f32; 2]) -> Rgb {
    let (rect, size) = (grid.rect, grid.size);
    let pitch = [rect.w as f32 / size.width() as f32, rect.h as f32 / size.height() as f32];
    let mut sum = [0.0; 3];
    for [dx, dy] in [[0.486, 0.486], [0.514, 0.486], [0.486, 0.514], [0.514, 0.514]] {
        let x = rect.x as f32 + (column as f32 + x + dx) * pitch[0];
        let y = rect.y as f32 + (row as f32 + y + dy) * pitch[1];
        if let Some(pixel) = frame.get_pixel_checked(x as u32, y as u32) {
            sum = [0, 1, 2].map(|c| sum[c] + f32::from(pixel[c]) / 4.0);
        }
    }
    sum
}

/// A colour with channels from 0 to about 1.
#[derive(Clone, Copy)]
struct Tone {
    value: f32,
    chroma: f32,
    /// Its place on the colour wheel, with red along the first axis.
    wheel: [f32; 2],
}

impl Tone {
    fn of([red, green, blue]: Rgb) -> Self {
        let value = brightness([red, green, blue]);
        let wheel = [red - (green + blue) / 2.0, (green - blue) * 0.866];
        Self { value, chroma: value - red.min(green).min(blue), wheel }
    }

    fn is_within(&self, from: f32, to: f32) -> bool {
        (from..to).contains(&hue(self.wheel))
    }
}

fn hue([x, y]: [f32; 2]) -> f32 {
    y.atan2(x).to_degrees().rem_euclid(360.0)
}

fn classify(tones: &[Tone]) -> Orb {
    let [shadow, middle, light] =
        [0.1, 0.5, 0.9].map(|share| quantile(tones.iter().map(|t| t.value), share));
    let share = |test: &dyn Fn(&Tone) -> bool| mean(tones.iter().map(|tone| f32::from(test(tone))));
    let chroma = mean(tones.iter().map(|tone| tone.chroma));
    // Vivid samples count for more, so that white highlights and pale faces don't dilute the hue.
    let hue_vector =
        [0, 1].map(|axis| mean(tones.iter().map(|tone| tone.wheel[axis] * tone.chroma)));
    let strength = mean(tones.iter().map(|tone| tone.wheel[0].hypot(tone.wheel[1]) * tone.chroma));
    let (hue, agreement) =
        (hue(hue_vector), hue_vector[0].hypot(hue_vector[1]) / strength.max(1e-6));

    // A skull with dark eyes on purple: white for poison, and lilac for mortal poison.
    if chroma < 0.21 && light > 0.75 && light - shadow > 0.42 && (245.0..325.0).contains(&hue) {
        let bone = tones.iter().filter(|tone| tone.value > 0.8 * light);
        return match quantile(bone.map(|tone| tone.chroma / tone.value), 0.5) {
            ..0.115 => Orb::Poison,
            0.135.. => Orb::Mortal,
            _ => Orb::Unknown,
        };
    }
    // Both are dark, with bright eyes: a jammer is navy, and a bomb is grey.
    if middle < 0.52 && chroma < 0.27 {
        let navy = share(&|tone| tone.chroma > 0.22 * tone.value && tone.is_within(190.0, 255.0));
        let grey = share(&|tone| tone.value < 0.5 && tone.chroma < 0.11);
        let warm =
            share(&|tone| tone.value > 0.45 && tone.chroma > 0.1 && tone.is_within(0.0, 50.0));
        return match (navy, grey, warm) {
            (0.45.., ..) if share(&|tone| tone.value > middle + 0.17) > 0.04 => Orb::Jammer,
            (..0.25, 0.4.., 0.06..) => Orb::Bomb,
            _ => Orb::Unknown,
        };
    }
    // An enhanced orb flashes almost white.
    let is_coloured =
        agreement > 0.7 && middle > 0.45 && (chroma > 0.17 || chroma > 0.08 && shadow > 0.6);
    let colour = HUES.iter().find(|(_, from, to)| is_coloured && (*from..=*to).contains(&hue));
    colour.map_or(Orb::Unknown, |colour| colour.0)
}
