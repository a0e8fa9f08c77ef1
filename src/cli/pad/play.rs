//! What `play` and `demo` do for Puzzle & Dragons.

use super::show;
use crate::base::clock::SystemClock;
use crate::cli::failure::{self, Outcome, input, note, say};
use crate::cli::planning::Planning;
use crate::cli::{log_file, stop};
use crate::devices::Mouse;
use crate::live::pad::{self, PadReport};
use crate::pad::preset::{self, Changes};
use crate::pad::{Goal, Solver};
use crate::profile::pad::PadProfile;
use crate::session::LogWriter;
use crate::session::pad::{Drag, PadEnd, PadHeader};
use clap::builder::RangedU64ValueParser as Ranged;
use serde_json::json;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;

#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle & Dragons")]
pub(in crate::cli) struct PadFlags {
    /// Stop after this many boards
    #[arg(long, value_name = "N", conflicts_with = "pairs", value_parser = Ranged::<usize>::new().range(1..))]
    pub boards: Option<usize>,
    /// A goal, as for `pad solve`, which is left out on a board that can't meet it. May be repeated
    #[arg(long, value_name = "GOAL", value_delimiter = ',')]
    want: Vec<Goal>,
    /// The longest route [default: what fits the game's time]
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,
}

impl PadFlags {
    pub(in crate::cli) fn are_given(&self) -> bool {
        self.boards.is_some() || !self.want.is_empty() || self.max_moves.is_some()
    }

    /// All that is decided before a game.
    pub(in crate::cli) fn plan(
        &self,
        profile: PadProfile,
        planning: &Planning,
        hint: bool,
    ) -> Outcome<PadHeader> {
        let preset = if planning.preset() == "default" { "combos" } else { planning.preset() };
        let mut request = preset::load(preset)?
            .changed(Changes { want: self.want.clone(), ..Changes::default() })?;
        (request.if_possible, request.max_moves) = (true, self.max_moves.or(request.max_moves));
        request.check().map_err(input)?;
        if !hint {
            request.max_moves =
                Some(request.max_moves.unwrap_or(usize::MAX).min(profile.timing.most_moves()));
        }
        Ok(PadHeader::new(profile, request, planning.time_ms, hint))
    }
}

pub(in crate::cli) struct PadSession<'a> {
    pub plan: PadHeader,
    pub threads: usize,
    pub boards: Option<usize>,
    pub log: Option<&'a Path>,
    pub json: bool,
}

impl PadSession<'_> {
    /// `on_turn` is given each turn, and `None` for each frame between turns. It returns whether to go on.
    pub(in crate::cli) fn run(
        mut self,
        game: &mut impl Mouse,
        mut on_turn: impl FnMut(Option<&Drag>) -> bool,
    ) -> Outcome {
        let (file, path, started) = log_file::open(self.log)?;
        self.plan.started = started;
        let mut log = LogWriter::new(Box::new(file), &self.plan);
        let (mut totals, mut outcome, mut wait_limit) =
            (PadEnd::default(), Ok(()), stop::WaitLimit::new(&SystemClock, self.boards));
        let on_report = |report: PadReport| {
            let wanted = match report {
                PadReport::Turn(drag) => {
                    totals.add(drag);
                    log.turn(drag);
                    wait_limit.end_wait();
                    outcome = say(if self.json { line(drag) } else { picture(drag) + "\n" });
                    on_turn(Some(drag))
                }
                PadReport::Waiting(why) => {
                    note(format!("Waiting: {why}."));
                    wait_limit.wait(&why);
                    true
                }
                PadReport::Idle => on_turn(None),
            };
            outcome = std::mem::replace(&mut outcome, Ok(())).and(wait_limit.check());
            let done = Some(totals.boards) == self.boards || stop::flag().load(Ordering::Relaxed);
            if wanted && !done && outcome.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let ended = pad::play(game, &self.plan, &Solver::new(self.threads), on_report);
        log.end(&totals);
        let finished = log_file::sign_off(&path, &totals, &totals.to_string(), self.json);
        ended.map_err(failure::run).and(outcome).and(finished)
    }

    #[cfg(feature = "desktop")]
    pub(in crate::cli) fn play(
        self,
        source: &crate::desktop::Source,
        stop: stop::StopKey,
    ) -> Outcome {
        use crate::desktop::{DesktopGame, HintWindow, has_display};
        /// The width of the hint window, in pixels.
        const WIDTH: u32 = 360;
        let mut game = DesktopGame::open(source, !self.plan.hint, stop.arm())?;
        let (shows, mut window) = (self.plan.hint && has_display(), None::<(HintWindow, u32)>);
        self.run(&mut game, |drag| {
            if let Some(drag) = drag.filter(|_| shows) {
                let picture = crate::render::pad::picture(&drag.board, &drag.route);
                let height = WIDTH * picture.height() / picture.width();
                let small =
                    image::imageops::resize(&picture, WIDTH, height, image::imageops::Triangle);
                let canvas = crate::render::canvas::Canvas::from_frame(&small);
                let open = || {
                    HintWindow::open(&canvas, source.window())
                        .inspect_err(|cause| note(format!("warning: {cause}")))
                };
                window = window
                    .take()
                    .filter(|window| window.1 == height)
                    .or_else(|| Some((open().ok()?, height)));
                window.iter_mut().for_each(|window| window.0.set(&canvas));
            }
            window.as_mut().is_none_or(|window| window.0.refresh())
        })
    }
}

fn line(Drag { turn, board, route, combos, as_planned, .. }: &Drag) -> String {
    json!({ "turn": turn, "board": board, "route": route, "moves": route.moves(), "combos": combos, "as_planned": as_planned }).to_string()
}

pub(in crate::cli) fn picture(drag: &Drag) -> String {
    let (combos, moves) =
        (show::counted(drag.combos, "combo"), show::counted(drag.route.moves(), "move"));
    let astray = if drag.as_planned == Some(false) {
        "; the drag went astray, so raise `step_ms` or lower `drag_ms`"
    } else {
        ""
    };
    format!(
        "{}\nTurn {}: {combos} in {moves}{astray}.",
        show::route(&drag.board, &drag.route),
        drag.turn
    )
}
