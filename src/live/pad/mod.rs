//! Puzzle & Dragons, live. The game waits for its player, so one thread does it all in turn: see the
//! board settle, find the route, drag it.

mod settle;
#[cfg(test)]
mod tests;

use super::messages::Waiting;
use super::verify::Difference;
use crate::base::clock::ms;
use crate::devices::traits::{CaptureError, Wanted, everything};

use crate::pad::{Board, Orb, Route, Solver};
use crate::session::Timings;
use crate::session::pad::{Drag, PadHeader, PadLog};
use crate::vision::Frame;
use crate::vision::orbs::{self, Grid};
use settle::Settler;
use std::ops::ControlFlow;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(33);
/// For the game to notice the pointer, the press, and the release.
const NOTICE: Duration = Duration::from_millis(70);
/// Looks at the board before the orb is let go, in case the picture is late.
const LAST_LOOKS: usize = 6;
/// Seeing no board is reported after this long.
const REPORT_AFTER: Duration = Duration::from_secs(10);

/// A game with its screen, mouse and clock: a real one, or one in memory.
pub(crate) trait Table {
    fn now(&self) -> Duration;
    fn wait(&mut self, time: Duration);
    fn capture(&mut self, wanted: Wanted) -> Result<&Frame, CaptureError>;
    /// Whether the mouse would act on the game, and may.
    fn is_ready(&self) -> bool;
    /// Moves the pointer to a pixel of the last frame.
    fn point(&mut self, at: [u32; 2]) -> Result<(), String>;
    fn hold(&mut self, down: bool) -> Result<(), String>;
}

pub(crate) enum News<'a> {
    /// A route was dragged or, for a hint, found.
    Turn(&'a Drag),
    Waiting(&'a str),
    /// Nothing, for a frame.
    Idle,
}

/// Plays until `hear` breaks.
pub(crate) fn play(
    table: &mut impl Table,
    plan: &PadHeader,
    solver: &Solver,
    mut hear: impl FnMut(News) -> ControlFlow<()>,
) -> Result<(), String> {
    let mut settler = Settler::new(&plan.profile, plan.hint);
    let (mut turn, mut waiting, mut active_at) = (0, String::new(), table.now());
    while hear(News::Idle).is_continue() {
        table.wait(FRAME);
        let (at, ready) = (table.now(), plan.hint || table.is_ready());
        let settled = match table.capture(&|size| settler.wanted(at, size)) {
            Err(CaptureError::Gone(cause)) => return Err(cause),
            Err(CaptureError::Hidden(cause)) => Err(cause),
            Ok(_) if !ready => Err(Waiting::Focus.to_string()),
            Ok(frame) => match settler.watch(at, frame) {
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
                hear(News::Waiting(&waiting))
            }
            Ok((board, grid, since, solution)) => {
                let [began_ms, read_ms, planned_ms] =
                    [since, at - since, table.now() - since].map(|time| time.as_millis() as u64);
                let timings =
                    Timings { began_ms, read_ms, planned_ms, search_ms: planned_ms - read_ms };
                // A long search leaves time for the board, or the window, to have changed.
                if !(plan.hint || (shows(table, grid, &board) && table.is_ready())) {
                    continue;
                }
                let step = plan.profile.timing.step(&solution.route);
                let as_planned = (!plan.hint)
                    .then(|| drag(table, grid, &board, &solution.route, step))
                    .transpose()?;
                let drag = Drag {
                    turn,
                    board,
                    route: solution.route,
                    combos: solution.combos,
                    as_planned,
                    timings,
                };
                (turn, waiting, active_at) = (turn + 1, String::new(), table.now());
                hear(News::Turn(&drag))
            }
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether the cells that can be told, which must be most, are this board's.
fn shows(table: &mut impl Table, grid: Grid, board: &Board) -> bool {
    let wanted = |size| if grid.rect.fits(size) { vec![grid.rect] } else { everything(size) };
    let frame =
        table.capture(&wanted).ok().filter(|frame| grid.rect.fits(frame.dimensions().into()));
    frame.map(|frame| orbs::read(frame, &grid)).is_some_and(|reading| {
        let agrees = |cell| [Orb::Unknown, board.get(cell)].contains(&reading.seen.get(cell));
        reading.unsure() <= 4 && grid.size.cells().all(agrees)
    })
}

/// Returns whether it went as planned.
fn drag(
    table: &mut impl Table,
    grid: Grid,
    board: &Board,
    route: &Route,
    step: Duration,
) -> Result<bool, String> {
    let points: Vec<_> = route.cells().iter().map(|&cell| grid.centre(cell)).collect();
    table.point(points[0])?;
    table.wait(NOTICE);
    table.hold(true)?;
    table.wait(NOTICE);
    for two in points.windows(2) {
        if !table.is_ready() {
            break;
        }
        // A touch screen expects a finger that travels. Most of the time is spent in the cell, so
        // that a game which polls sees each corner.
        table.point([0, 1].map(|axis| (two[0][axis] + two[1][axis]) / 2))?;
        table.wait(step / 8);
        table.point(two[1])?;
        table.wait(step - step / 8);
    }
    let planned = board.dragged(route).map_err(|error| error.to_string())?;
    let as_planned = (0..LAST_LOOKS).any(|look| {
        table.wait(ms(20) * look.min(1) as u32);
        shows(table, grid, &planned)
    });
    table.hold(false)?;
    table.wait(2 * NOTICE);
    Ok(as_planned)
}

/// Checks each route's combos against the rules and, unless its search was timed, the route against
/// the solver. `done` hears of each turn that passes.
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
        if log.header.time_ms.is_none() {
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
