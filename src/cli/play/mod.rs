//! `play`

mod hints;
mod reel;

use super::failure::{self, Outcome, input};
use super::planning::{self, Planning};
use super::read;
use super::recorder::Recorder;
use super::source::{Remembered, Where};
use super::stop::{self, StopKey};
use crate::calibrate::Profile;
use crate::desktop::video::Video;
use crate::desktop::{Source, Target};
use crate::live::{Bot, Coach, Offline, Player, Report, Waiting, threads};
use crate::planner::{Budget, Planner, Settings};
use crate::vision::turn::Signal;
use clap::builder::RangedU64ValueParser as Ranged;
use hints::Hints;
use reel::Reel;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// With `--pairs`, a wait this long is a failure: a script must not hang on a game that is over.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A built-in or saved profile, or a profile file
    #[arg(long, value_name = "NAME|FILE")]
    profile: String,
    /// Send no input: show where to put each pair, and follow what the player does
    #[arg(long)]
    hint: bool,
    /// Stop once this many pairs have landed, and fail after a minute with nothing to play
    #[arg(long, value_name = "N", value_parser = Ranged::<usize>::new().range(1..))]
    pairs: Option<usize>,
    /// Where the session log goes [default: a new file in the user's data folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Keep the pictures round each resync in a folder beside the log, up to 50 MB
    #[arg(long)]
    record_frames: bool,
    /// In place of the profile's turn signals: background, change, spawn
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    signals: Vec<Signal>,
    /// Frames to capture a second [default: the profile's, about 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..=240))]
    fps: Option<u32>,
    #[command(flatten)]
    stop: StopKey,
    #[command(flatten)]
    source: Where,
    #[command(flatten)]
    planning: Planning,
}

/// All that `play` and `demo` decide before a game.
pub(super) struct Session<'a> {
    pub profile: &'a Profile,
    pub settings: Settings,
    pub planning: &'a Planning,
    pub pairs: Option<usize>,
    pub log: Option<&'a Path>,
    pub hint: bool,
    pub record_frames: bool,
    pub stop: StopKey,
    pub json: bool,
}

pub(super) fn run(args: &Args, json: bool) -> Outcome {
    let mut profile = read::load_playable(&args.profile)?;
    if !args.signals.is_empty() {
        profile.turn.signals.clone_from(&args.signals);
    }
    profile.timing.frame_ms = args.fps.map_or(profile.timing.frame_ms, |fps| 1000 / fps);
    let session = Session {
        profile: &profile,
        settings: args.planning.settings_for(&profile)?,
        planning: &args.planning,
        pairs: args.pairs,
        log: args.log.as_deref(),
        // No key can reach a recording.
        hint: args.hint || args.source.video.is_some(),
        record_frames: args.record_frames,
        stop: args.stop,
        json,
    };
    if let Some(video) = args.source.video()? {
        return session.follow(video);
    }
    let Profile { window, region, device, screen, .. } = profile.clone();
    let source =
        args.source.live(Remembered { window, region, device, size: Some(screen.size) })?;
    let source = source
        .ok_or_else(|| input("the profile names no window; give the game's title with --window"))?;
    if source.window().is_none() && !session.hint {
        return Err(input(
            "no window there can take keys; add --hint, or name the game's window with --window",
        ));
    }
    session.play(&source)
}

impl Session<'_> {
    fn recorder(&self) -> Outcome<Recorder> {
        Recorder::start(self.log, self.profile, &self.settings, self.hint, self.json)
    }

    pub(super) fn play(self, source: &Source) -> Outcome {
        let Self { profile, pairs, .. } = self;
        if self.hint {
            self.run(Coach::new(profile, pairs), source)
        } else if profile.keys.uses(self.stop.key) || profile.restart.contains(&self.stop.key) {
            Err(input(format!(
                "{} is one of the game's keys; choose another with --stop-key",
                self.stop.key
            )))
        } else {
            self.run(Bot::new(profile, pairs), source)
        }
    }

    fn run(self, mut player: impl Player, source: &Source) -> Outcome {
        let mut recorder = self.recorder()?;
        recorder.stops_by(self.stop.key);
        let reel = self.record_frames.then(|| Reel::beside(recorder.path()));
        let mut hints = self.hint.then(|| Hints::open(source.window(), recorder.rules())).flatten();
        // The game and the capture need a core too, or keys get lost.
        let threads = self.planning.threads_or((planning::all_cores() - 1).max(1));
        let planning = (Planner::with(self.settings, threads), self.planning.budget());
        let (mut outcome, mut waiting) = (Ok(()), None::<(Waiting, Instant)>);
        let watch = |report: Option<Report>| {
            let open = hints.as_mut().is_none_or(|hints| hints.show(report.as_ref()));
            if let Some(report) = report {
                outcome = std::mem::replace(&mut outcome, Ok(())).and(recorder.report(&report));
                reel.as_ref().inspect(|reel| reel.report(&report));
                waiting = match (report, waiting.take()) {
                    (Report::Waiting(why), before) => {
                        Some((why, before.map_or_else(Instant::now, |before| before.1)))
                    }
                    (Report::Turn(..) | Report::Hint(_), _) => None,
                };
            }
            if let Some((why, _)) = waiting
                .as_ref()
                .filter(|(_, since)| self.pairs.is_some() && since.elapsed() > PATIENCE)
            {
                outcome =
                    Err(failure::run(format!("there was nothing to play for a minute: {why}")));
            }
            if outcome.is_ok() && open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let onlooker = |at, frame: &_| reel.iter().for_each(|reel| reel.saw(at, frame));
        let target = Target { source, sends_keys: !self.hint, onlooker: &onlooker };
        let ended =
            threads::run(&mut player, self.profile, planning, &target, self.stop.arm(), watch);
        drop(reel);
        let finished = recorder.finish(player.totals());
        ended.map_err(failure::run).and(outcome).and(finished)
    }

    fn follow(self, mut video: Video) -> Outcome {
        // A file that is no video should not cost the user a log.
        let first = video.frame().map_err(input)?;
        let mut recorder = self.recorder()?;
        let reel = self.record_frames.then(|| Reel::beside(recorder.path()));
        let planning =
            (Planner::with(self.settings, self.planning.threads()), self.planning.budget());
        let mut coach = coach(self.profile, self.pairs, planning);
        let frames =
            first.map(Ok).into_iter().chain(std::iter::from_fn(|| video.frame().transpose()));
        let frames = frames.inspect(|frame| {
            reel.as_ref()
                .zip(frame.as_ref().ok())
                .inspect(|(reel, (at, frame))| reel.saw(*at, frame));
        });
        let outcome = watch_video(&mut coach, frames, |report| {
            reel.as_ref().inspect(|reel| reel.report(&report));
            recorder.report(&report)
        });
        let finished = recorder.finish(coach.player.totals());
        outcome.and(finished)
    }
}

pub(super) fn coach(
    profile: &Profile,
    pairs: Option<usize>,
    planning: (Planner, Budget),
) -> Offline<Coach> {
    Offline::new(Coach::new(profile, pairs), profile, planning)
}

/// Shows a coach every frame, as fast as it can take them.
pub(super) fn watch_video(
    coach: &mut Offline<Coach>,
    frames: impl Iterator<Item = Result<(Duration, crate::vision::Frame), String>>,
    mut report: impl FnMut(Report) -> Outcome,
) -> Outcome {
    for frame in frames {
        let (at, frame) = frame.map_err(input)?;
        coach.see(at, &frame, true);
        coach.reports.drain(..).try_for_each(&mut report)?;
        if coach.player.is_done() || stop::flag().load(Ordering::Relaxed) {
            break;
        }
    }
    coach.player.finish().into_iter().try_for_each(report)?;
    if coach.player.totals().pairs == 0 && !stop::flag().load(Ordering::Relaxed) {
        return Err(failure::run(
            "no move was seen in the video; make a profile for it with `rensaku setup --video`",
        ));
    }
    Ok(())
}
