//! What the bot does while it plays no pair: it says why, reports a lost game, and starts the next.

use super::super::messages::{Action, Command, Report, Waiting};
use super::falling_pair::MidAirDetector;
use super::{Bot, GameState, Phase};
use crate::tracker::{Loss, VersusTracker};
use std::time::Duration;

/// Idleness is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(5);
/// The time between two tries at starting the next game. A second is added for each key.
const RESTART_EVERY: Duration = Duration::from_secs(4);
/// The most reasons for waiting that one turn of the log keeps.
const WAITS_LOGGED: usize = 8;

impl Bot {
    /// Turns may pass unseen from now on, so what is known of NEXT and the pair no longer holds.
    pub(super) fn lose_sight(&mut self, cause: String) {
        self.stop_steering();
        (self.falling, self.mid_air_detector) = (None, MidAirDetector::default());
        self.detector = self.profile.turn_detector();
        self.active_at = self.now;
        self.loss_detector.restart_wait(self.now);
        self.wait(Waiting::Window(cause));
    }

    /// Reports a lost game, or why no pair is being played.
    pub(super) fn check_idleness(&mut self) {
        if self.game == GameState::Playing {
            match self.loss_detector.loss(self.now) {
                None if !self.has_won() => {}
                loss => self.end_game(loss),
            }
        }
        let idle = match &self.phase {
            Phase::Watching => true,
            Phase::Moving(moving) => moving.is_overdue(self.now),
            _ => false,
        };
        // After a round, the screen may show no full column, but the next round still has to be started.
        let is_between_rounds =
            self.versus.is_some() && matches!(self.game, GameState::Over | GameState::Restarted(_));
        let game_over = is_between_rounds || self.loss_detector.shows_game_over(self.now);
        if !idle {
            self.active_at = self.now;
        } else if matches!(self.waiting, Some(Waiting::Window(_))) {
        } else if !self.focused {
            self.wait(Waiting::Focus);
        } else if game_over || self.now > self.active_at + REPORT_AFTER {
            self.stand_idle(game_over);
        }
    }

    fn has_won(&self) -> bool {
        self.versus.as_ref().is_some_and(|versus| versus.is_won(self.now, &self.loss_detector))
    }

    /// With no loss, the game was won. A run with a limit on pairs ends here, unless the profile has
    /// keys that start another game.
    fn end_game(&mut self, loss: Option<Loss>) {
        self.stop_steering();
        // No further turn will confirm the last move's chain.
        self.totals.add(self.tracker.expected_chain());
        self.tracker.forget();
        self.versus.iter_mut().for_each(VersusTracker::end_round);
        self.totals.end_game(loss);
        (self.game, self.falling) = (GameState::Over, None);
        self.wait(Waiting::game_ended(loss, self.totals));
        let is_stuck = self.limits.pairs.is_some() && self.profile.restart.is_empty();
        if is_stuck || (self.versus.is_some() && self.limits.are_reached_by(&self.totals)) {
            self.phase = Phase::Done;
        }
    }

    fn stand_idle(&mut self, game_over: bool) {
        let pause = RESTART_EVERY + Duration::from_secs(self.profile.restart.len() as u64);
        let just_restarted =
            matches!(self.game, GameState::Restarted(at) if self.now <= at + pause);
        // The last pair has been dropped, and no new turn came to confirm it. The game is over or
        // paused.
        if self.limits.are_reached_by(&self.totals) {
            self.phase = Phase::Done;
        } else if game_over && self.profile.restart.is_empty() {
            if !matches!(self.waiting, Some(Waiting::Won(_))) {
                self.wait(Waiting::GameOver);
            }
        } else if game_over && !just_restarted {
            self.stop_steering();
            (self.game, self.falling) = (GameState::Restarted(self.now), None);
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
