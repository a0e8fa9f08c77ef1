//! `draw-scenes`, which scripts/train-sight runs several of at once.

use super::failure::Outcome;
use crate::calibrate::scenes::Scene;
use std::io::Write;

#[derive(clap::Args)]
pub(super) struct Args {
    seed: u64,
    /// Scenes in a group
    group: u16,
    /// The first group to draw
    first: u32,
    /// Draw every group that is a multiple of this after the first
    every: std::num::NonZeroUsize,
}

/// Writes scenes to stdout until the trainer stops reading.
pub(super) fn run(args: &Args) -> Outcome {
    let size = u64::from(args.group);
    for group in (u64::from(args.first)..).step_by(args.every.get()) {
        let scenes = (0..size).map(|index| Scene::draw(args.seed, group * size + index).to_bytes());
        if std::io::stdout().write_all(&scenes.collect::<Vec<_>>().concat()).is_err() {
            break;
        }
    }
    Ok(())
}
