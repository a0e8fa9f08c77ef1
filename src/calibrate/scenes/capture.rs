//! Spoils a picture as cables, capture cards and compression do.

use super::dice::Dice;
use crate::base::random::Random;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};

/// `cell` is the height of a cell in pixels.
pub(super) fn spoil(mut picture: RgbImage, random: &mut Random, cell: f32) -> RgbImage {
    if random.chance(0.25) {
        return picture;
    }
    let most = cell / 16.0;
    if random.chance(0.15) {
        interlace(&mut picture, random);
    }
    if random.chance(0.6) {
        let blur = [random.between(0.0, 0.9), random.between(0.3, 2.0)].map(|blur| blur * most);
        let lag = if random.chance(0.3) { random.within(1.5 * most).round() as isize } else { 0 };
        smear(&mut picture, blur, lag, random.pick(&[0.0, 0.0, 0.6]));
    }
    if random.chance(0.5) {
        distort_levels(&mut picture, random);
    }
    if random.chance(0.6) {
        let mut file = Vec::new();
        let quality = random.count(if cell < 12.0 { 45 } else { 25 }, 92) as u8;
        JpegEncoder::new_with_quality(&mut file, quality)
            .encode_image(&picture)
            .expect("memory takes any write");
        let decoded = image::load_from_memory_with_format(&file, ImageFormat::Jpeg);
        picture = decoded.expect("it was just encoded").into_rgb8();
    }
    picture
}

/// Changes the gamma, and may add noise.
fn distort_levels(picture: &mut RgbImage, random: &mut Random) {
    let (gamma, noise) = (random.between(0.75, 1.5), random.between(-25.0, 25.0).max(0.0));
    let levels: [f32; 256] =
        std::array::from_fn(|level| 255.0 * (level as f32 / 255.0).powf(gamma));
    picture
        .iter_mut()
        .for_each(|level| *level = (levels[usize::from(*level)] + random.within(noise)) as u8);
}

/// Darkens every other line, or shifts it, or both.
fn interlace(picture: &mut RgbImage, random: &mut Random) {
    let (shift, gain) = (3 * random.pick(&[0, 0, 1, 2]), random.between(0.5, 1.2).min(1.0));
    let (length, pitch) = (3 * picture.width() as usize, random.pick(&[2, 2, 3]));
    for line in picture.chunks_mut(length).step_by(pitch) {
        line.rotate_right(shift);
        line.iter_mut().for_each(|level| *level = (f32::from(*level) * gain) as u8);
    }
}

/// Blurs brightness and colour by their own widths in pixels, lets the colour lag to one side, and
/// sharpens the edges again by `ringing`.
fn smear(picture: &mut RgbImage, blur: [f32; 2], lag: isize, ringing: f32) {
    let width = picture.width() as usize;
    let luma = |[red, green, blue]: [f32; 3]| 0.3 * red + 0.59 * green + 0.11 * blue;
    let colours = || picture.pixels().map(|pixel| pixel.0.map(f32::from));
    let mut brightness: Vec<f32> = colours().map(luma).collect();
    let mut tints =
        [0, 2].map(|channel| colours().map(|rgb| rgb[channel] - luma(rgb)).collect::<Vec<_>>());
    soften(&mut brightness, width, blur[0]);
    tints.iter_mut().for_each(|tint| soften(tint, width, blur[1]));
    for (index, pixel) in picture.pixels_mut().enumerate() {
        let beside = |by: isize| index.saturating_add_signed(by).min(brightness.len() - 1);
        let around = (brightness[beside(-2)] + brightness[beside(2)]) / 2.0;
        let level = brightness[index] + ringing * (brightness[index] - around);
        let [red, blue] = tints.each_ref().map(|tint| tint[beside(lag)]);
        pixel.0 = [red, -(0.3 * red + 0.11 * blue) / 0.59, blue].map(|tint| (level + tint) as u8);
    }
}

/// A Gaussian blur with this deviation along the lines, and a slighter one across them.
fn soften(plane: &mut [f32], width: usize, deviation: f32) {
    for (step, variance) in [(1, deviation * deviation), (width, 0.5 * deviation * deviation)] {
        let passes = (2.0 * variance).ceil();
        let share = variance / passes / 2.0;
        for _ in 0..passes as usize {
            let before = plane.to_vec();
            let neighbours = before.iter().zip(&before[2 * step..]);
            for (level, (first, last)) in plane[step..].iter_mut().zip(neighbours) {
                *level += share * (first + last - 2.0 * *level);
            }
        }
    }
}
