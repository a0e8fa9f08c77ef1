//! What the bot does while no pair is its own: it says why, and starts a lost game anew.

use super::super::messages::{Action, Command, Report, Waiting};
use super::hand::Lookout;
use super::{Bot, Phase};
use crate::puyo::VISIBLE;
use crate::vision::Picture;
use std::time::Duration;

/// Idleness is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(5);
/// A full field that deals no pair for this long is a lost game.
const LOST_AFTER: Duration = Duration::from_secs(3);
/// Between two tries at starting the next, besides a second for each key.
const RESTART_EVERY: Duration = Duration::from_secs(4);
/// Reasons that are kept for one turn of the log.
const WAITS_LOGGED: usize = 8;

impl Bot {
    /// Turns may pass unseen from now on, so what is known of NEXT and the pair no longer holds.
    pub(super) fn lose_sight(&mut self, cause: String) {
        self.let_go();
        (self.falling, self.lookout) = (None, Lookout::default());
        self.detector = self.profile.turn_detector();
        self.active_at = self.now;
        self.wait(Waiting::Window(cause));
    }

    /// Notes a stack that has reached the spawn cell. Many games clear the field soon after.
    pub(super) fn mind_top(&mut self, at: Duration, field: &Picture) {
        let spawn = usize::from(self.profile.rules.spawn_column);
        let known = (0..VISIBLE).filter(|&y| field.get(spawn, y).is_some()).count();
        // A screen that hides a paused game may read as garbage, but not as pieces of two colours.
        let colours = field.0.iter().flatten().filter_map(|cell| cell.as_ref()?.colour());
        let played = colours.clone().any(|colour| Some(colour) != colours.clone().next());
        let bare = self.tracker.expected().count() < 4 && known == VISIBLE;
        if field.height(spawn) == VISIBLE && known > VISIBLE / 2 && (played || bare) {
            self.topped_out.get_or_insert(at);
        } else if self.topped_out.is_some_and(|since| at < since + LOST_AFTER / 10) {
            self.topped_out = None;
        }
    }

    pub(super) fn mind_idleness(&mut self) {
        let idle = match &self.phase {
            Phase::Watching => true,
            Phase::Moving(moving) => moving.is_overdue(self.now),
            _ => false,
        };
        let lost =
            self.topped_out.is_some_and(|since| self.now > since.max(self.active_at) + LOST_AFTER);
        if !idle {
            self.active_at = self.now;
        } else if matches!(self.waiting, Some(Waiting::Window(_))) {
        } else if !self.focused {
            self.wait(Waiting::Focus);
        } else if lost || self.now > self.active_at + REPORT_AFTER {
            self.stand_idle(lost);
        }
    }

    fn stand_idle(&mut self, lost: bool) {
        let pause = RESTART_EVERY + Duration::from_secs(self.profile.restart.len() as u64);
        // The last pair has landed, and no other came to show it: the game is over or paused.
        if self.limit.is_some_and(|limit| self.totals.pairs >= limit) {
            self.phase = Phase::Done;
        } else if lost && self.profile.restart.is_empty() {
            self.wait(Waiting::GameOver);
        } else if lost && self.restarted.is_none_or(|at| self.now > at + pause) {
            self.let_go();
            (self.restarted, self.falling) = (Some(self.now), None);
            self.tracker.forget();
            self.actions.push(Action::Keys(Command::Restart));
            self.wait(Waiting::Restarting);
        } else if self.waiting.is_none() || self.waiting == Some(Waiting::Focus) {
            let legible = self.last_frame.as_ref().is_some_and(|(at, last)| {
                last.first_pair().is_some() && self.now < *at + REPORT_AFTER
            });
            self.wait(if legible { Waiting::Pair } else { Waiting::Next });
        }
    }

    pub(super) fn wait(&mut self, why: Waiting) {
        if self.waiting.as_ref() != Some(&why) {
            self.waits.extend((self.waits.len() < WAITS_LOGGED).then(|| why.to_string()));
            self.actions.push(Action::Report(Report::Waiting(why.clone())));
            self.waiting = Some(why);
        }
    }
}
