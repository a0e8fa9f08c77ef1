//! Writes an animated GIF that loops. All frames share one palette, so that colours don't flicker
//! and a frame need hold only the pixels that changed.

use super::canvas::{Canvas, unpack};
use std::collections::HashMap;

/// How coarsely the palette is searched for, from 1 (best and slowest) to 30.
const PALETTE_SPEED: i32 = 3;
const IN_MEMORY: &str = "writing to memory doesn't fail";

pub(super) struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    /// Red, green and blue for each of 256 entries.
    palette: Vec<u8>,
    /// The transparent entry, which stands for a pixel that has not changed.
    unchanged: u8,
    /// The palette's nearest entry for each colour met so far.
    entries: HashMap<u32, u8>,
    /// The pixels of the last frame.
    shown: Vec<u32>,
}

impl GifWriter {
    /// For frames of `size` pixels. The palette is chosen to suit `sample`, which may have any size.
    pub(super) fn new([width, height]: [usize; 2], sample: &Canvas) -> Self {
        let quantised = gif::Frame::from_rgba_speed(
            sample.width as u16,
            sample.height as u16,
            &mut sample.to_frame(),
            PALETTE_SPEED,
        );
        let mut uses = [0usize; 256];
        quantised.buffer.iter().for_each(|&entry| uses[usize::from(entry)] += 1);
        let unchanged = (0..=u8::MAX).min_by_key(|&entry| uses[usize::from(entry)]).unwrap_or(0);
        let mut palette = quantised.palette.unwrap_or_default();
        palette.resize(3 * 256, 0);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width as u16, height as u16, &palette).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        Self { encoder, palette, unchanged, entries: HashMap::new(), shown: Vec::new() }
    }

    /// Adds a frame that stays for `delay` hundredths of a second.
    pub(super) fn add(&mut self, canvas: &Canvas, delay: u16) {
        let has_changed = |at: &usize| self.shown.get(*at) != Some(&canvas.pixels[*at]);
        let mut changed = (0..canvas.pixels.len()).filter(has_changed).map(|at| at / canvas.width);
        let top = changed.next().unwrap_or(0);
        let rows = top..changed.next_back().unwrap_or(top) + 1;
        let entry = |at: usize| match canvas.pixels[at] {
            pixel if has_changed(&at) => *self
                .entries
                .entry(pixel)
                .or_insert_with(|| nearest(&self.palette, self.unchanged, pixel)),
            _ => self.unchanged,
        };
        let frame = gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(self.unchanged),
            top: top as u16,
            width: canvas.width as u16,
            height: rows.len() as u16,
            buffer: (rows.start * canvas.width..rows.end * canvas.width).map(entry).collect(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
        self.shown.clone_from(&canvas.pixels);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

/// The entry of the palette, other than `reserved`, that is closest to a pixel's colour.
fn nearest(palette: &[u8], reserved: u8, pixel: u32) -> u8 {
    let distance = |&entry: &u8| -> u32 {
        let channels = palette[3 * usize::from(entry)..].iter().zip(unpack(pixel));
        channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (0..=u8::MAX).filter(|&entry| entry != reserved).min_by_key(distance).unwrap_or(0)
}

/// The frames of a GIF, as a viewer builds them.
#[cfg(test)]
pub(super) fn frames(gif: Vec<u8>) -> Vec<image::RgbaImage> {
    use image::AnimationDecoder;
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
    decoder.into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewer_rebuilds_each_frame_from_the_changes() {
        let mut pictures = [(); 4].map(|()| Canvas::new([5, 4], [0, 0, 200]));
        pictures[1].fill([1, 1, 2, 2], [200, 0, 0]);
        let mut writer = GifWriter::new([5, 4], &pictures[1]);
        pictures.iter().for_each(|picture| writer.add(picture, 1));
        assert_eq!(frames(writer.finish()), pictures.map(|picture| picture.to_frame()));
    }
}
