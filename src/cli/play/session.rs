//! A session of Puyo: the bot's or the coach's, live or on a video.

use super::hints::Hints;
use super::plans;
use crate::base::clock::SystemClock;
use crate::cli::failure::{self, Outcome, input, note};
use crate::cli::planning::Planning;
use crate::cli::recorder::Recorder;
use crate::cli::stop::{StopKey, WaitLimit};
use crate::desktop::video::Video;
use crate::desktop::{DesktopGame, Source};
use crate::devices::DeviceError;
use crate::files::{self, Overwrite};
use crate::live::frame_recorder::{FrameFolder, FrameRecorder};
use crate::live::recording::{self, RecordingError};
use crate::live::threads::Connection;
use crate::live::{Bot, Coach, Limits, Offline, Player, Report, threads};
use crate::planner::{Planner, Settings};
use crate::profile::Profile;
use std::ops::ControlFlow;
use std::path::Path;

/// All that `play` and `demo` decide before a game.
pub(in crate::cli) struct Session<'a> {
    pub profile: &'a Profile,
    pub settings: Settings,
    pub planning: &'a Planning,
    pub limits: Limits,
    pub log: Option<&'a Path>,
    pub hint: bool,
    /// If frames are to be recorded, what they may overwrite.
    pub record_frames: Option<Overwrite>,
    pub stop: StopKey,
    /// Whether to print what the app shows.
    pub plans: bool,
    pub json: bool,
}

impl Session<'_> {
    /// Starts the log and, if it was asked for, the recording of frames.
    fn start_recording(&self) -> Outcome<(Recorder, Option<FrameRecorder>)> {
        let folder_beside = |log: &Path| {
            let folder = self.record_frames.map(|overwrite| FrameFolder::beside(log, overwrite));
            folder.transpose().map_err(|refusal| {
                input(format!("{refusal}; name another log with --log, or add --overwrite"))
            })
        };
        // A refusal must come before an earlier log of that name is moved aside.
        let named = self.log.map(folder_beside).transpose()?;
        let recorder =
            Recorder::start(self.log, self.profile, &self.settings, self.hint, self.json)?;
        let folder = named.map_or_else(|| folder_beside(recorder.path()), Ok)?;
        if let Some(aside) = folder.as_ref().map(FrameFolder::clear).transpose()?.flatten() {
            note(format!("The earlier frames are now in {}.", files::shown(aside)));
        }
        Ok((recorder, folder.map(FrameRecorder::start)))
    }

    pub(in crate::cli) fn play(self, source: &Source) -> Outcome {
        let Self { profile, limits, .. } = self;
        if self.hint {
            self.run(Coach::new(profile, limits), source)
        } else if profile.keys.uses(self.stop.key) || profile.restart.contains(&self.stop.key) {
            Err(input(format!(
                "{} is one of the game's keys; choose another with --stop-key",
                self.stop.key
            )))
        } else {
            self.run(Bot::new(profile, limits), source)
        }
    }

    fn run(self, mut player: impl Player, source: &Source) -> Outcome {
        let (mut recorder, frames) = self.start_recording()?;
        recorder.stops_by(self.stop.key);
        let mut hints = self.hint.then(|| Hints::open(source.window(), recorder.rules())).flatten();
        // The game and the capture need a core too, or keys get lost.
        let threads = self.planning.threads_or((crate::base::thread_pool::all_cores() - 1).max(1));
        let planning = (Planner::with(self.settings, threads), self.planning.budget());
        let (mut outcome, mut wait_limit) =
            (Ok(()), WaitLimit::new(&SystemClock, self.limits.pairs.or(self.limits.rounds)));
        let watch = |report: Option<Report>| {
            let open = hints.as_mut().is_none_or(|hints| hints.show(report.as_ref()));
            if let Some(report) = report {
                outcome = std::mem::replace(&mut outcome, Ok(())).and(recorder.report(&report));
                frames.as_ref().inspect(|frames| frames.report(&report));
                if self.plans {
                    plans::print(&report, self.hint, &recorder.rules());
                }
                match report {
                    Report::Waiting(why) => wait_limit.wait(&why),
                    Report::Turn(..) | Report::Hint(_) => wait_limit.end_wait(),
                }
            }
            outcome = std::mem::replace(&mut outcome, Ok(())).and(wait_limit.check());
            if outcome.is_ok() && open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let stop = self.stop.arm();
        let game = Connection {
            open: &|sends_input| DesktopGame::open(source, sends_input, stop),
            sends_keys: !self.hint,
            on_frame: &|at, frame| frames.iter().for_each(|frames| frames.keep(at, frame)),
        };
        let ended = threads::run(&mut player, self.profile, planning, &game, stop, watch);
        drop(frames);
        let finished = recorder.finish(player.totals());
        ended.map_err(failure::run).and(outcome).and(finished)
    }

    pub(super) fn follow(self, mut video: Video) -> Outcome {
        let (mut recorder, frames) = self.start_recording()?;
        let planning =
            (Planner::with(self.settings, self.planning.threads()), self.planning.budget());
        let mut coach = Offline::new(Coach::new(self.profile, self.limits), self.profile, planning);
        let mut outcome = Ok(());
        let on_frame = |at, frame: &_| frames.iter().for_each(|frames| frames.keep(at, frame));
        let on_report = |report| {
            frames.as_ref().inspect(|frames| frames.report(&report));
            outcome = recorder.report(&report);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let ended = match recording::follow(&mut coach, &mut video, on_frame, on_report) {
            // As in a live game, a stop ends the session with the summary so far.
            Err(RecordingError::Device(DeviceError::Stopped)) => Ok(()),
            ended => ended.map_err(Into::into),
        };
        let finished = recorder.finish(coach.player.totals());
        ended.and(outcome).and(finished)
    }
}
