//! Undoes a change of tone since setup: a dimmed game, or colours that HDR has washed out.

use super::colour::{Palette, Rgb, Table};

/// A sample further than this from every known shade counts no worse.
const FAR: f32 = 60.0;

/// Each channel is shown as `gain` times its own level, plus `lift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tone {
    gain: f32,
    lift: f32,
}

impl Tone {
    pub(super) const PLAIN: Self = Self { gain: 1.0, lift: 0.0 };

    pub(super) fn undo(self, shown: Rgb) -> Rgb {
        let scale = 1.0 / self.gain;
        Rgb(shown.0.map(|channel| ((f32::from(channel) - self.lift) * scale + 0.5) as u8))
    }
}

/// How far each colour is from the game's shades.
pub(super) struct PaletteDistance(Table<u8>);

impl PaletteDistance {
    pub(super) fn new(palette: &Palette) -> Self {
        let pieces = palette.pieces().map(|piece| piece.1);
        let behind = palette.background.iter().chain(&palette.next_background).copied();
        let shades: Vec<_> = pieces.chain(behind).collect();
        Self(Table::new(|colour| colour.distance_to_any(&shades).min(FAR) as u8))
    }

    /// From 0 to 1.
    pub(super) fn of(&self, samples: &[Rgb], tone: Tone) -> f32 {
        let misses = samples.iter().map(|&sample| u32::from(self.0.get(tone.undo(sample))));
        misses.sum::<u32>() as f32 / (FAR * samples.len().max(1) as f32)
    }

    /// The tone under which the samples are most like the game. Garbage, a menu or a banner fit
    /// badly under every tone, so another than the plain one must fit far better. The field alone may
    /// be all background, which many tones fit; NEXT always has pieces, which pin it down.
    pub(super) fn best_tone(&self, field: &[Rgb], next: &[Rgb]) -> Tone {
        let tones = (7..=24).flat_map(|gain| {
            let gain = gain as f32 / 20.0;
            let lifts = (-3..=22).map(move |lift| Tone { gain, lift: 6.0 * lift as f32 });
            lifts.filter(|tone| 255.0 * tone.gain + tone.lift <= 310.0)
        });
        let cost = |tone: Tone| {
            let change = (tone.gain - 1.0).abs() + tone.lift.abs() / 255.0;
            self.of(field, tone) + 0.5 * self.of(next, tone) + 0.02 * change
        };
        let best = tones.map(|tone| (cost(tone), tone)).min_by(|a, b| a.0.total_cmp(&b.0));
        let better = |&(_, tone): &(f32, Tone)| {
            let [field, next] =
                [field, next].map(|part| [tone, Tone::PLAIN].map(|tone| self.of(part, tone)));
            field[0] < 0.72 * field[1] && next[0] <= next[1]
        };
        best.filter(better).map_or(Tone::PLAIN, |best| best.1)
    }
}
