//! Runs a player on frames that wait for it: those of a video, or of a game in memory. Planning
//! takes none of their time, so a run is the same on every machine.

use super::messages::{Action, Advice, Command, Event, Player, Report};
use crate::planner::{Budget, Planner};
use crate::profile::Profile;
use crate::vision::{Frame, GameReader};
use std::time::Duration;

pub(crate) struct Offline<P> {
    pub player: P,
    /// What the player has said since each was last emptied.
    pub reports: Vec<Report>,
    pub(crate) commands: Vec<Command>,
    reader: GameReader,
    planner: Planner,
    budget: Budget,
}

impl<P: Player> Offline<P> {
    pub(crate) fn new(player: P, profile: &Profile, (planner, budget): (Planner, Budget)) -> Self {
        Self {
            player,
            reports: Vec::new(),
            commands: Vec::new(),
            reader: profile.game_reader(),
            planner,
            budget,
        }
    }

    pub(crate) fn see(&mut self, at: Duration, frame: &Frame, focused: bool) {
        let event = match self.reader.watch(frame) {
            Ok((reading, versus)) => Event::Sight { reading, versus, focused },
            Err(error) => Event::Blind(error.to_string()),
        };
        self.deliver(at, event);
    }

    pub(crate) fn deliver(&mut self, at: Duration, event: Event) {
        for action in self.player.handle(at, event) {
            match action {
                Action::Think { job, position } => {
                    let plan = Advice::seek(&mut self.planner, &position, self.budget, &|| false);
                    self.deliver(at, Event::Planned { job, plan });
                }
                Action::Hurry => {}
                Action::Keys(command) => self.commands.push(command),
                Action::Report(report) => self.reports.push(report),
            }
        }
    }
}
