//! The live page: the desktop's windows, what the bot sees in one, and a session on it.
//!
//! A session is `rensaku play` or `rensaku setup` in a process of its own, with the stop key and the other
//! safeguards of those commands. It ends when its stdin closes, so it never outlives the server.

use super::call::{Answer, Call, Handler, Kind, Refusal};
use crate::desktop::{self, DesktopGame, Followed, Listed, Source};
use crate::devices::Screen;
use crate::files::{folders, picture, text};
use crate::profile::{self, puyo::BUILT_IN};
use crate::vision::{Frame, Reading, Rect, find_fields};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const MOST_WINDOWS: usize = 40;
/// The longest side of a thumbnail, and of the picture of the chosen window, in pixels.
const THUMBNAIL: u32 = 240;
const PICTURE: u32 = 640;
const MESSAGES_KEPT: usize = 4;

pub(super) fn endpoint(name: &str) -> Option<(Kind, Handler)> {
    Some(match name {
        "windows" => (Kind::Search, windows),
        "look" => (Kind::Search, look),
        "start" => (Kind::Quick, start),
        "stop" => (Kind::Quick, stop),
        "session" => (Kind::Quick, |call| Ok(json!(*call.app.live.lock()))),
        "watch" => (Kind::Quick, |call| Ok(call.app.live.lock().plan.clone())),
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Setup,
    Hint,
    Play,
}

/// The session that runs, or the last one.
#[derive(Default, Serialize)]
struct Session {
    running: Option<Mode>,
    #[serde(skip)]
    stdin: Option<ChildStdin>,
    /// The latest advice or move. It is all that the overlay is told.
    plan: Value,
    /// The rows that were last read.
    read: Value,
    /// The command's last line.
    summary: Value,
    messages: VecDeque<String>,
}

#[derive(Clone, Default)]
pub(super) struct Live(Arc<Mutex<Session>>);

impl Live {
    fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn follow(&self, output: Option<impl Read>, take: fn(&mut Session, String)) {
        let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines());
        lines.map_while(Result::ok).for_each(|line| take(&mut self.lock(), line));
    }
}

impl Session {
    fn take_report(&mut self, line: String) {
        let Ok(mut report) = serde_json::from_str::<Value>(&line) else { return };
        if let Some(plan) = report.get_mut("plan") {
            self.plan = plan.take();
            self.messages.clear();
        } else if let Some(read) =
            report.get_mut("read").filter(|_| self.running != Some(Mode::Setup))
        {
            self.read = read.take();
        } else if report.get("turn").is_none() {
            self.summary = report;
        }
    }

    /// Setup's drawing of the field is left out.
    fn take_message(&mut self, line: String) {
        if line.starts_with(char::is_alphabetic) {
            self.messages.push_front(text::printable(&line));
            self.messages.truncate(MESSAGES_KEPT);
        }
    }
}

fn profiles() -> Vec<String> {
    folders::names("profile", &BUILT_IN)
}

fn capture(window: &Listed, call: &Call) -> Result<Frame, Refusal> {
    let source = Source::Window(Followed::new(window.clone(), Duration::ZERO));
    Ok(DesktopGame::open(&source, false, &call.stop)?.next_frame()?.1.clone())
}

fn shrunk(frame: &Frame, side: u32) -> Answer {
    let longest = frame.width().max(frame.height()).max(side);
    let [width, height] =
        [frame.width(), frame.height()].map(|length| (length * side / longest).max(1));
    let mut small = image::imageops::thumbnail(frame, width, height);
    small.pixels_mut().for_each(|pixel| pixel.0[3] = 255);
    Ok(picture::data_url("png", &picture::png(&small)?).into())
}

/// A window that can't be captured, as when it is covered, has no thumbnail.
fn windows(call: &Call) -> Answer {
    let listed = |window: &Listed| {
        let thumbnail = capture(window, call).and_then(|frame| shrunk(&frame, THUMBNAIL));
        json!({ "title": window.steady_title(), "thumbnail": thumbnail.ok() })
    };
    let windows: Value = desktop::list()?.iter().take(MOST_WINDOWS).map(listed).collect();
    Ok(json!({ "windows": windows, "profiles": profiles() }))
}

#[derive(Deserialize)]
struct Target {
    window: String,
    profile: Option<String>,
}

fn target(call: &Call) -> Result<(Listed, Option<String>), Refusal> {
    let Target { window, profile } = call.request()?;
    if profile.as_ref().is_some_and(|name| !profiles().contains(name)) {
        return Err(Refusal::input("there is no such profile; choose one from the list"));
    }
    // A part of a title might match another window, which would then get the keys.
    let found = desktop::find_again(&window)?;
    Ok((
        found.ok_or_else(|| {
            Refusal::input("that window is no longer open; choose one from the list")
        })?,
        profile,
    ))
}

fn look(call: &Call) -> Answer {
    let (window, profile) = target(call)?;
    let frame = capture(&window, call)?;
    let seen = |side: u8, field: Rect, reading: Reading| {
        let (width, height) = (frame.width() as f32, frame.height() as f32);
        let place = [
            field.x as f32 / width,
            field.y as f32 / height,
            field.w as f32 / width,
            field.h as f32 / height,
        ];
        json!({ "side": side, "place": place, "rows": reading.field.rows().join("/"), "pairs": reading.pairs() })
    };
    let fields: Value = match profile.as_deref().map(profile::load_puyo).transpose()? {
        Some(profile) => {
            let is_versus = call.request::<Value>()?["versus"] == true;
            let mut reader = if is_versus { profile.in_versus() } else { profile }.frame_reader();
            let reading = reader.read(&frame)?;
            [seen(1, reader.field(), reading)].into_iter().collect()
        }
        None => find_fields(&frame)
            .iter()
            .map(|it| seen(it.side, it.layout.field, it.read(&frame)))
            .collect(),
    };
    Ok(json!({ "picture": shrunk(&frame, PICTURE)?, "fields": fields }))
}

fn start(call: &Call) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        mode: Mode,
        #[serde(default)]
        versus: bool,
        side: Option<u8>,
    }
    let (Request { mode, versus, side }, (window, profile)) = (call.request()?, target(call)?);
    let mut command = Command::new(std::env::current_exe()?);
    if mode == Mode::Setup {
        command.args(["setup", "--yes"]);
    } else {
        command.args(["play", "--plans"]).args((mode == Mode::Hint).then_some("--hint"));
        command.args(versus.then_some("--versus"));
        command.args(
            profile.map(|it| format!("--profile={it}")).or(side.map(|it| format!("--side={it}"))),
        );
    }
    command
        .arg(format!("--window={}", window.steady_title()))
        .args(["--json", "--stop-with-stdin"]);
    let mut session = call.app.live.lock();
    if session.running.is_some() {
        return Err(Refusal::input("a session is running; stop it first"));
    }
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    *session = Session { running: Some(mode), stdin: child.stdin.take(), ..Session::default() };
    let live = call.app.live.clone();
    std::thread::spawn(move || {
        let (out, err) = (child.stdout.take(), child.stderr.take());
        std::thread::scope(|scope| {
            scope.spawn(|| live.follow(err, Session::take_message));
            live.follow(out, Session::take_report);
        });
        let _ = child.wait();
        let mut session = live.lock();
        (session.running, session.stdin, session.plan) = (None, None, Value::Null);
    });
    Ok(Value::Null)
}

fn stop(call: &Call) -> Answer {
    call.app.live.lock().stdin = None;
    Ok(Value::Null)
}
