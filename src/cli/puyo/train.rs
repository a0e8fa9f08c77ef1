//! `puyo train`

use crate::cli::failure::{Outcome, input, say};
use crate::cli::{files, planning, show};
use crate::planner::eval::weights;
use crate::planner::learn::{Course, Teacher, Trainer, Training};
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::path::PathBuf;

/// Generations between two saves.
const SAVE_EVERY: usize = 10;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Where the weights go. The run's state is kept beside it, and the same command resumes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from these weights instead of random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Rounds of playing and learning
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = Ranged::<usize>::new().range(1..))]
    generations: usize,
    /// Continuations searched from each board
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = Ranged::<usize>::new().range(1..=16))]
    samples: usize,
    /// Pairs in each continuation
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=32))]
    depth: usize,
    /// The width of that search's beam
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = Ranged::<usize>::new().range(1..=16))]
    width: usize,
    /// What a chain is worth for each pair that it lies ahead
    #[arg(long, default_value_t = 0.99)]
    discount: f32,
    /// From 0, where only a chain's score counts, to 1, where only its length does
    #[arg(long, default_value_t = 0.0)]
    favour_length: f32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Seed for the games and the first weights
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to play on [default: all cores]
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..=64))]
    threads: Option<usize>,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let &Args { seed, generations, samples, depth, width, discount, rate, .. } = args;
    let reward = crate::planner::Reward { discount, favour_length: args.favour_length };
    reward.check().map_err(input)?;
    crate::stored::within("--rate", rate, 0.0..=0.1).map_err(input)?;
    let course = Course {
        seed,
        generations,
        rate,
        teacher: Teacher { samples, depth, width, reward, tidy_links: 3 },
    };
    let checkpoint = super::checkpoint::Checkpoint::beside(&args.out);
    let mut training =
        match checkpoint.resume(|state: &Training| state.course == course && state.is_whole())? {
            Some(training) => training,
            None => Training::new(
                course,
                args.from.as_deref().map(planning::load_weights).transpose()?.as_ref(),
            ),
        };
    let mut trainer = Trainer::new(args.threads.unwrap_or_else(planning::all_cores));
    let bar = show::progress(generations, training.generation);
    while training.generation < generations {
        let report = training.step(&mut trainer);
        bar.inc(1);
        bar.set_message(format!(
            "mean worth {}, error {}",
            show::number(report.mean_worth),
            show::number(report.error)
        ));
        if training.generation % SAVE_EVERY == 1 || training.generation == generations {
            files::save(&args.out, weights::to_toml(&training.weights()).as_bytes())?;
            checkpoint.save(&training)?;
        }
        if json {
            say(
                json!({ "generation": training.generation, "mean_worth": report.mean_worth.round(), "error": report.error.round() }),
            )?;
        }
    }
    bar.finish_and_clear();
    if json {
        Ok(())
    } else {
        say(format!("Saved {0}. Use it with `--weights {0}`.", files::shown(&args.out)))
    }
}
