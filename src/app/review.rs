//! Reviews a past session, or an uploaded log, link or recording.

use super::call::{Answer, Call, Refusal};
use crate::planner::{Budget, Overrides, Preset};
use crate::review::sessions::Sessions;
use crate::review::source::OpenedGame;
use crate::review::{self, Options, page, puzzles};
use serde_json::{Value, json};
use std::path::Path;

/// A longer game is cut here, since its grades would take over ten minutes.
const MOST_TURNS: usize = 2000;
const WORST: usize = 5;

fn file_name(log: &str) -> String {
    Path::new(log).file_name().unwrap_or_default().to_string_lossy().into()
}

/// The latest first. Each is named by its file alone.
pub(super) fn sessions(_: &Call) -> Answer {
    let mut entries = Sessions::find(&[])?.entries;
    entries.iter_mut().for_each(|entry| entry.log = file_name(&entry.log));
    entries.reverse();
    Ok(json!(entries))
}

pub(super) fn session(call: &Call) -> Answer {
    let name: &str = call.request()?;
    let logs = review::sessions::usual_logs()?;
    let log = logs.iter().find(|log| log.file_name().is_some_and(|own| own == name));
    let log =
        log.ok_or_else(|| Refusal::input("there is no such session; choose one from the list"))?;
    graded(call, OpenedGame::open(log, 2)?)
}

/// A log, or a file that holds a link.
pub(super) fn game(call: &Call) -> Answer {
    graded(call, OpenedGame::open(call.file(), 2)?)
}

#[cfg(feature = "desktop")]
pub(super) fn video(call: &Call) -> Answer {
    use crate::desktop::video::Video;
    use crate::devices::{DeviceError, Screen};
    use crate::live::transcript_log::log_of;
    use crate::planner::Settings;
    use crate::tracker::transcript::{RecordingReader, TranscriptError};
    #[derive(serde::Deserialize)]
    struct Request {
        side: Option<u8>,
    }
    let Request { side } = call.request()?;
    // ffmpeg would follow a playlist to other files.
    if !review::source::is_video(call.file()) {
        return Err(Refusal::input(
            "that is no video by its name; give an MP4, MKV, WebM or MOV file",
        ));
    }
    let mut video = Video::open_reduced(call.file(), &call.stop)?;
    let (total, mut reader, mut told) =
        (video.length().map(|it| it.as_secs()), RecordingReader::new(None, None), None);
    let end = loop {
        match video.next_frame() {
            Ok((at, frame)) => {
                reader.watch(at, frame.clone());
                if told.replace(at.as_secs()) != told {
                    call.progress(json!({ "stage": "reading", "done": told, "total": total }));
                }
            }
            Err(end) => break Some(end).filter(|end| !matches!(end, DeviceError::Ended)),
        }
    };
    let sides = match (reader.finish(), &end) {
        (Err(_), Some(end)) => return Err(Refusal::input(end.to_string())),
        (sides, _) => sides?,
    };
    let own = sides.iter().find(|found| side.is_none_or(|side| side == found.number));
    let own = own.ok_or(TranscriptError::NoSuchSide { found: sides[0].number })?;
    let opponent = sides.iter().find(|other| other.number != own.number);
    let preset = Preset::named(if opponent.is_some() { "versus" } else { "default" });
    let settings =
        Settings { colours: own.profile.colours_dealt(), ..preset.expect("it is built in").into() };
    let log = log_of(own, opponent, settings, call.threads(), || !call.is_stopped());
    let mut review = graded(call, OpenedGame::of_log(log, call.file()))?;
    (review["is_damaged"], review["unexplained"]) =
        (end.is_some().into(), own.transcript.unexplained.len().into());
    Ok(review)
}

#[cfg(not(feature = "desktop"))]
pub(super) fn video(_: &Call) -> Answer {
    Err(Refusal::input(
        "this build has no desktop support, which videos need; give a log or a link",
    ))
}

fn graded(call: &Call, opened: OpenedGame) -> Answer {
    let game = &opened.turns[..opened.turns.len().min(MOST_TURNS)];
    if game.iter().all(|turn| turn.placement.is_none()) {
        return Err(Refusal::input(
            "the game has no move to grade; give one in which pairs are placed",
        ));
    }
    let is_versus = game.iter().any(|turn| turn.position.versus.is_some());
    let preset =
        Preset::named(if is_versus { "versus" } else { "default" }).expect("it is built in");
    let played = opened.header.as_ref().map(|header| &header.settings);
    let settings = review::settings(preset, Overrides::default(), played)?;
    let options = Options {
        settings,
        threads: call.threads(),
        budget: Budget::default(),
        worst: WORST,
        stop: &call.stop,
    };
    let mut done = 0..;
    let mut tell =
        || call.progress(json!({ "stage": "grading", "done": done.next(), "total": game.len() }));
    tell();
    let review = review::review(game, &options, tell)?;
    let missed = puzzles::missed_chains(game).into_iter();
    let missed = missed.map(
        |(turn, puzzle)| json!({ "turn": turn, "link": puzzle.to_string(), "goal": puzzle.goal }),
    );
    Ok(json!({
        "turns": page::puyo::turns(game, &[], Some(&review)),
        "is_cut": game.len() < opened.turns.len(),
        "puzzles": missed.collect::<Value>(),
    }))
}
