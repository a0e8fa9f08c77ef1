//! Puzzle & Dragons, live. The game waits for its player, so one thread does it all in turn: see the
//! board settle, find the route, drag it.

mod settle;
#[cfg(test)]
mod tests;

use super::messages::Waiting;
use super::verify::Difference;
use crate::base::clock::ms;
use crate::devices::{DeviceError, Mouse, Screen, whole_frame};
use crate::pad::{Board, Orb, Route, Solver};
use crate::session::Timings;
use crate::session::pad::{Drag, PadHeader, PadLog};
use crate::vision::orbs::{self, Grid};
use settle::BoardWatcher;
use std::ops::ControlFlow;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(33);
/// The time that the game is given to notice the pointer, the press, and the release.
const NOTICE: Duration = Duration::from_millis(70);
/// How many times the board is checked before the orb is let go, in case the picture is late.
const LAST_LOOKS: usize = 6;
/// Seeing no board is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub(crate) enum DragError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Route(#[from] crate::pad::Error),
}

pub(crate) enum PadReport<'a> {
    /// A route was dragged or, for a hint, found.
    Turn(&'a Drag),
    Waiting(&'a str),
    /// A frame went by with nothing to report.
    Idle,
}

/// Plays until `on_report` breaks.
pub(crate) fn play(
    game: &mut impl Mouse,
    plan: &PadHeader,
    solver: &Solver,
    mut on_report: impl FnMut(PadReport) -> ControlFlow<()>,
) -> Result<(), DragError> {
    let mut watcher = BoardWatcher::new(&plan.profile, plan.hint);
    let (mut turn, mut waiting, mut active_at) = (0, String::new(), game.now());
    while on_report(PadReport::Idle).is_continue() {
        game.sleep(FRAME);
        let (at, ready) = (game.now(), plan.hint || game.takes_input());
        let settled = match game.capture(&|size| watcher.wanted(at, size)) {
            Err(DeviceError::Hidden(obstacle)) => Err(obstacle.to_string()),
            Err(DeviceError::Stopped) => break,
            Err(error) => return Err(error.into()),
            Ok(_) if !ready => Err(Waiting::Focus.to_string()),
            Ok((_, frame)) => match watcher.watch(at, frame) {
                None if at < active_at + REPORT_AFTER || (plan.hint && turn > 0) => continue,
                settled => settled.ok_or("no whole board can be seen; open a dungeon".into()),
            },
        };
        let solved = settled.and_then(|(board, grid, since)| {
            let solution =
                solver.solve(&board, &plan.request, plan.time_ms.map(Duration::from_millis));
            Ok((board, grid, since, solution.map_err(|error| error.to_string())?))
        });
        let flow = match solved {
            Err(cause) if cause == waiting => continue,
            Err(cause) => {
                waiting = cause;
                on_report(PadReport::Waiting(&waiting))
            }
            Ok((board, grid, since, solution)) => {
                let [began_ms, read_ms, planned_ms] =
                    [since, at - since, game.now() - since].map(|time| time.as_millis() as u64);
                let timings =
                    Timings { began_ms, read_ms, planned_ms, search_ms: planned_ms - read_ms };
                // A long search leaves time for the board, or the window, to have changed.
                if !(plan.hint || (shows(game, grid, &board) && game.takes_input())) {
                    continue;
                }
                let step = plan.profile.timing.step(&solution.route);
                let as_planned = (!plan.hint)
                    .then(|| drag(game, grid, &board, &solution.route, step))
                    .transpose()?;
                let drag = Drag {
                    turn,
                    board,
                    route: solution.route,
                    combos: solution.combos,
                    as_planned,
                    timings,
                };
                (turn, waiting, active_at) = (turn + 1, String::new(), game.now());
                on_report(PadReport::Turn(&drag))
            }
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether the screen shows this board. Up to four cells may be unreadable.
fn shows(game: &mut impl Screen, grid: Grid, board: &Board) -> bool {
    let wanted = |size| if grid.rect.fits(size) { vec![grid.rect] } else { whole_frame(size) };
    let frame = game
        .capture(&wanted)
        .ok()
        .map(|(_, frame)| frame)
        .filter(|frame| grid.rect.fits(frame.dimensions().into()));
    frame.map(|frame| orbs::read(frame, &grid)).is_some_and(|reading| {
        let agrees = |cell| [Orb::Unknown, board.get(cell)].contains(&reading.seen.get(cell));
        reading.unsure() <= 4 && grid.size.cells().all(agrees)
    })
}

/// Drags the route. Returns whether the board then looked as planned.
fn drag(
    game: &mut impl Mouse,
    grid: Grid,
    board: &Board,
    route: &Route,
    step: Duration,
) -> Result<bool, DragError> {
    let points: Vec<_> = route.cells().iter().map(|&cell| grid.centre(cell)).collect();
    game.move_pointer(points[0])?;
    game.sleep(NOTICE);
    game.set_mouse_button(true)?;
    game.sleep(NOTICE);
    for two in points.windows(2) {
        if !game.takes_input() {
            break;
        }
        // A touch screen expects a finger that travels. Most of the time is spent in the cell, so
        // that a game which polls sees each corner.
        game.move_pointer([0, 1].map(|axis| (two[0][axis] + two[1][axis]) / 2))?;
        game.sleep(step / 8);
        game.move_pointer(two[1])?;
        game.sleep(step - step / 8);
    }
    let planned = board.dragged(route)?;
    let as_planned = (0..LAST_LOOKS).any(|look| {
        game.sleep(ms(20) * look.min(1) as u32);
        shows(game, grid, &planned)
    });
    game.set_mouse_button(false)?;
    game.sleep(2 * NOTICE);
    Ok(as_planned)
}

/// Checks each route's combos against the rules and, if its search can be repeated, the route against
/// the solver. `done` is called for each turn that passes.
pub(crate) fn verify(
    log: &PadLog,
    solver: &Solver,
    mut done: impl FnMut(),
) -> Result<(), Difference> {
    let request = &log.header.request;
    for drag in &log.turns {
        let differs = |how: String| Difference { turn: drag.turn, how };
        let dragged =
            drag.board.dragged(&drag.route).map_err(|error| differs(error.to_string()))?;
        let combos = dragged.resolve(&request.rules()).combos().count();
        if combos != drag.combos {
            return Err(differs(format!(
                "the route makes {combos} combos, and the log has {}",
                drag.combos
            )));
        }
        if log.header.is_repeatable() {
            let route = solver
                .solve(&drag.board, request, None)
                .map_err(|error| differs(error.to_string()))?
                .route;
            if route != drag.route {
                return Err(differs(format!(
                    "the solver chooses {route}, and the log has {}",
                    drag.route
                )));
            }
        }
        done();
    }
    Ok(())
}
