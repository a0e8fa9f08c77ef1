//! `transcribe`

use super::failure::{self, Failure, Outcome, input, say};
use super::{log_file, show, stop};
use crate::base::thread_pool::all_cores;
use crate::desktop::video::Video;
use crate::devices::{DeviceError, Screen};
use crate::files;
use crate::live::recording::RecordingError;
use crate::live::transcript_log::log_of;
use crate::planner::{Overrides, load_preset};
use crate::profile::{self, Profile};
use crate::tracker::transcript::{
    Guess, Move, RecordingReader, Side, Start, Transcript, TranscriptError,
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

/// The text names this many of the times at which something was not explained.
const TIMES_NAMED: usize = 8;
/// Frames of this many bytes in all are decoded ahead, so that decoding goes on during a search for the fields.
const BYTES_AHEAD: usize = 48 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A recording in any format that ffmpeg plays
    video: PathBuf,
    /// Only this player's moves; 1 is the left [default: both]
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    side: Option<u8>,
    /// Read the video by this profile, and don't look for its fields
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// Save a session log, for `replay` and `review`. With two players, the second's is NAME-side2.jsonl
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl From<TranscriptError> for Failure {
    fn from(error: TranscriptError) -> Self {
        match error {
            TranscriptError::NoField => input(format!(
                "{error}; give a recording of Puyo Puyo that shows a whole field, or make a profile \
                 for it with `rensaku setup --video`"
            )),
            TranscriptError::NoSuchSide { found } => {
                input(format!("{error}; give --side {found}, or leave --side out"))
            }
            TranscriptError::NoMoves => RecordingError::NoMoves.into(),
            TranscriptError::Misfit(_) => input(format!("{error}, or leave --profile out")),
        }
    }
}

pub(super) struct Transcribed {
    /// There is at least one.
    pub sides: Vec<Side>,
    /// Why the video was not read to its end. The sides hold what came before.
    pub fault: Option<Failure>,
}

/// Finds the moves in a video, and shows the progress in seconds of it.
pub(super) fn read(
    path: &Path,
    profile: Option<&Profile>,
    side: Option<u8>,
) -> Outcome<Transcribed> {
    let mut video = Video::open_reduced(path, stop::flag())?;
    let bar = show::progress(video.length().unwrap_or_default().as_secs() as usize, 0);
    bar.set_message("seconds of video");
    let (mut reader, mut reached) = (RecordingReader::new(profile, side), Duration::ZERO);
    let end = std::thread::scope(|scope| {
        let (sender, frames) =
            crossbeam_channel::bounded((BYTES_AHEAD / video.frame_bytes()).max(2));
        let decoder = scope.spawn(move || {
            loop {
                match video.next_frame().map(|(at, frame)| sender.send((at, frame.clone()))) {
                    Ok(Ok(())) => {}
                    Ok(Err(_)) => break DeviceError::Stopped,
                    Err(end) => break end,
                }
            }
        });
        for (at, frame) in frames {
            reader.watch(at, frame);
            reached = at;
            // A pipe has no length.
            bar.set_length(bar.length().unwrap_or_default().max(reached.as_secs()));
            bar.set_position(reached.as_secs());
        }
        decoder.join().expect("decoding doesn't panic")
    });
    let sides = reader.finish();
    bar.finish_and_clear();
    let fault = match end {
        DeviceError::Ended => None,
        DeviceError::Stopped => Some(failure::run(format!(
            "transcribing was stopped at {} of the video",
            time(reached)
        ))),
        error => Some(error.into()),
    };
    match (sides, fault) {
        (Ok(sides), fault) => Ok(Transcribed { sides, fault }),
        (Err(error), fault) => Err(fault.unwrap_or(error.into())),
    }
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let profile = args.profile.as_deref().map(profile::load_puyo).transpose()?;
    let logs = args.log.as_deref().map(log_paths);
    let is_video = |log: &&PathBuf| same_file::is_same_file(log, &args.video).unwrap_or(false);
    if let Some(log) = logs.iter().flatten().filter(|log| log.is_file()).find(is_video) {
        return Err(files::SaveError::IsInput(log.clone()).into());
    }
    let Transcribed { sides, fault } = read(&args.video, profile.as_ref(), args.side)?;
    // After one Ctrl-C the moves so far are still logged. Another one ends that too.
    stop::flag().store(false, Ordering::SeqCst);
    // The logs first: they are saved even if whoever reads the output has gone.
    let mut saved = Vec::new();
    let saving = logs
        .iter()
        .flatten()
        .zip(&sides)
        .try_for_each(|(path, side)| save_log(side, path).map(|()| saved.push(path.as_path())));
    let printed = if json { print_json(&sides, &saved) } else { print_text(&sides, &saved) };
    fault.map_or(saving.and(printed), Err)
}

/// A log holds one field, so a second player gets a second file.
fn log_paths(first: &Path) -> [PathBuf; 2] {
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push("-side2.jsonl");
    [first.into(), first.with_file_name(name)]
}

fn save_log(side: &Side, path: &Path) -> Outcome {
    let colours = side.profile.rules.colours.unwrap_or(4);
    let overrides = Overrides::default().or_suggested(colours, side.profile.fire_chain);
    let settings = overrides.applied_to(load_preset("default")?.into())?;
    let (file, _, started) = log_file::open(Some(path))?;
    let bar = show::progress(side.transcript.moves.len(), 0);
    bar.set_message("moves logged");
    let mut log = log_of(side, None, settings, all_cores(), || {
        bar.inc(1);
        !stop::flag().load(Ordering::Relaxed)
    });
    bar.finish_and_clear();
    log.header.started = started;
    log.write(file).map_err(|error| {
        failure::run(format!("the log {} can't be written: {error}", files::shown(path)))
    })?;
    let stopped = || failure::run(format!("the log {} was stopped short", files::shown(path)));
    log.end.map(drop).ok_or_else(stopped)
}

fn move_as_json(side: u8, turn: usize, played: &Move) -> Value {
    let (placement, chain) = (played.turn.placement, played.turn.chain());
    json!({
        "side": side,
        "turn": turn,
        "at_ms": played.at.as_millis() as u64,
        "board": played.turn.before,
        "pair": played.turn.pair,
        "x": placement.x(),
        "rot": placement.rot(),
        "chain": chain.links,
        "score": chain.score,
        "round": played.round,
        "guessed": played.guess.map(|guess| guess.to_string()),
    })
}

fn print_json(sides: &[Side], logs: &[&Path]) -> Outcome {
    for Side { number, transcript, .. } in sides {
        let mut moves = transcript.moves.iter().enumerate();
        moves.try_for_each(|(turn, played)| say(move_as_json(*number, turn, played)))?;
    }
    sides.iter().enumerate().try_for_each(|(index, Side { number, transcript, .. })| {
        let times: Vec<_> = transcript.unexplained.iter().map(|at| at.as_millis() as u64).collect();
        say(json!({ "side": number, "summary": {
            "pairs": transcript.moves.len(),
            "score": transcript.score(),
            "unexplained": times.len(),
            "unexplained_at_ms": times,
            "log": logs.get(index).map(|path| path.to_string_lossy()),
        }}))
    })
}

/// Minutes and seconds, as a video player shows them.
fn time(at: Duration) -> String {
    format!("{}:{:02}.{}", at.as_secs() / 60, at.as_secs() % 60, at.subsec_millis() / 100)
}

fn move_as_text(turn: usize, played: &Move) -> String {
    let chain = played.turn.chain();
    let remarks = [
        (chain.links > 0).then(|| show::prospect(chain, chain)),
        played.is_cut_short.then(|| "the chain's end was not seen".into()),
        played.guess.map(|guess| match guess {
            Guess::Axis => "which piece is the axis is a guess".into(),
            Guess::Hidden => "what went above the field is a guess".into(),
        }),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let (pair, place) = (show::pair(played.turn.pair), played.turn.placement.to_string());
    format!("{turn:>5} {:>8}  {pair:<4}  {place:<22} {remarks}", time(played.at)).trim_end().into()
}

/// What the moves don't explain, as a sentence without its full stop.
pub(super) fn unexplained(transcript: &Transcript) -> String {
    let times = &transcript.unexplained;
    let named: Vec<_> = times.iter().take(TIMES_NAMED).map(|&at| time(at)).collect();
    let more = match times.len().saturating_sub(TIMES_NAMED) {
        0 => String::new(),
        count => format!(" and {count} more times"),
    };
    format!("the rules don't explain what happened at {}{more}", named.join(", "))
}

fn print_text(sides: &[Side], logs: &[&Path]) -> Outcome {
    for Side { number, transcript, .. } in sides {
        for (turn, played) in transcript.moves.iter().enumerate() {
            if turn == 0 || transcript.moves[turn - 1].round != played.round {
                let joined =
                    if played.start == Some(Start::MidRound) { ", in progress" } else { "" };
                say(format!("Side {number}, round {}{joined}", played.round + 1))?;
                say(" turn     time  pair  played")?;
            }
            if played.start == Some(Start::Unexplained) {
                say(
                    "      The field changed in a way that no move explains, and was read afresh.",
                )?;
            }
            say(move_as_text(turn, played))?;
        }
        say("")?;
    }
    for (index, Side { number, transcript, .. }) in sides.iter().enumerate() {
        let (pairs, score) = (transcript.moves.len(), show::number(transcript.score() as f64));
        let doubts = match transcript.unexplained.len() {
            0 => "nothing is unexplained".into(),
            _ => unexplained(transcript),
        };
        say(format!("Side {number}: pairs {pairs}, score {score} by Tsu's rules; {doubts}."))?;
        logs.get(index).map_or(Ok(()), |log| say(format!("Its log is {}", files::shown(log))))?;
    }
    Ok(())
}
