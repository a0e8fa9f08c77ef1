//! A session of Puyo: the bot's or the coach's, live or on a video.

use super::hints::Hints;
use super::recent_frames::RecentFrames;
use crate::cli::failure::{self, Outcome, input};
use crate::cli::planning::Planning;
use crate::cli::recorder::Recorder;
use crate::cli::stop::{self, Patience, StopKey};
use crate::desktop::video::Video;
use crate::desktop::{Source, Target};
use crate::live::{Bot, Coach, Offline, Player, Report, threads};
use crate::planner::{Budget, Planner, Settings};
use crate::profile::Profile;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// All that `play` and `demo` decide before a game.
pub(in crate::cli) struct Session<'a> {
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

impl Session<'_> {
    fn recorder(&self) -> Outcome<Recorder> {
        Recorder::start(self.log, self.profile, &self.settings, self.hint, self.json)
    }

    pub(in crate::cli) fn play(self, source: &Source) -> Outcome {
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
        let reel = self.record_frames.then(|| RecentFrames::beside(recorder.path()));
        let mut hints = self.hint.then(|| Hints::open(source.window(), recorder.rules())).flatten();
        // The game and the capture need a core too, or keys get lost.
        let threads = self.planning.threads_or((crate::base::thread_pool::all_cores() - 1).max(1));
        let planning = (Planner::with(self.settings, threads), self.planning.budget());
        let (mut outcome, mut patience) = (Ok(()), Patience::new(self.pairs));
        let watch = |report: Option<Report>| {
            let open = hints.as_mut().is_none_or(|hints| hints.show(report.as_ref()));
            if let Some(report) = report {
                outcome = std::mem::replace(&mut outcome, Ok(())).and(recorder.report(&report));
                reel.as_ref().inspect(|reel| reel.report(&report));
                match report {
                    Report::Waiting(why) => patience.wait(&why),
                    Report::Turn(..) | Report::Hint(_) => patience.renew(),
                }
            }
            outcome = std::mem::replace(&mut outcome, Ok(())).and(patience.holds());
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

    pub(super) fn follow(self, mut video: Video) -> Outcome {
        // A file that is no video should not cost the user a log.
        let first = video.frame().map_err(input)?;
        let mut recorder = self.recorder()?;
        let reel = self.record_frames.then(|| RecentFrames::beside(recorder.path()));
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

pub(in crate::cli) fn coach(
    profile: &Profile,
    pairs: Option<usize>,
    planning: (Planner, Budget),
) -> Offline<Coach> {
    Offline::new(Coach::new(profile, pairs), profile, planning)
}

/// Shows a coach every frame, as fast as it can take them.
pub(in crate::cli) fn watch_video(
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
