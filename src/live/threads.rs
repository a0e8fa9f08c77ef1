//! Runs the bot or the coach against a real game: capture, planner and input each have a thread,
//! and the tracker has the caller's.
//!
//! When any of them ends, for whatever reason, all do, and the keys are let go.

use super::key_sender::KeySender;
use super::messages::{Action, Advice, Command, Event, Tap};
use super::{Player, Report};
use crate::base::clock::{Clock, SystemClock, ms};
use crate::devices::keys::Button;
use crate::devices::{DeviceError, Keyboard, Screen};
use crate::planner::{Budget, Planner, Position};
use crate::profile::Profile;
use crate::vision::Frame;
use crossbeam_channel::{Receiver, Sender, TrySendError, bounded, select};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

/// How often the input thread asks who has the focus while it holds a key. The capture thread asks
/// half as often.
const FOCUS_EVERY: Duration = Duration::from_millis(50);
/// The time between the keys that start a game, which lets the game's menus open.
const RESTART_GAP: Duration = Duration::from_secs(1);
const RETRY_CAPTURE: Duration = Duration::from_millis(100);

type Timed = (Duration, Event);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ThreadError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("the {name} thread can't start: {cause}; close some programs")]
    NotStarted { name: &'static str, cause: std::io::Error },
    #[error("a thread failed; please report this, with the log")]
    Panicked,
}

/// How the threads reach the game.
pub(crate) struct Connection<'a, G> {
    /// Opens the game, to be sent input or only to be watched. Each thread opens the game for
    /// itself, as some systems require.
    pub open: &'a (dyn Fn(bool) -> Result<G, DeviceError> + Sync),
    pub sends_keys: bool,
    /// Is shown each frame that is captured.
    pub on_frame: &'a (dyn Fn(Duration, &Frame) + Sync),
}

/// What the threads share.
#[derive(Clone, Copy)]
struct Shared<'a> {
    start: Duration,
    stop: &'a AtomicBool,
    /// The planning job whose answer is wanted in full.
    wanted: &'a AtomicU64,
}

impl Shared<'_> {
    fn now(&self) -> Duration {
        SystemClock.now() - self.start
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Stops every thread when the one that holds it ends, by a panic too.
struct StopAll<'a>(&'a AtomicBool);

impl Drop for StopAll<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Plays until the bot is done, `stop` is set or `watch` breaks. `watch` gets each report, and
/// `None` in between.
pub(crate) fn run(
    bot: &mut impl Player,
    profile: &Profile,
    (planner, budget): (Planner, Budget),
    game: &Connection<impl Keyboard>,
    stop: &AtomicBool,
    mut watch: impl FnMut(Option<Report>) -> ControlFlow<()>,
) -> Result<(), ThreadError> {
    let shared = Shared { start: SystemClock.now(), stop, wanted: &AtomicU64::new(0) };
    thread::scope(|scope| {
        let _stop = StopAll(stop);
        let (sight_sender, sights) = bounded(1);
        let (answer_sender, answers) = bounded(16);
        let (jobs, job_receiver) = bounded(4);
        let (commands, command_receiver) = bounded(8);
        let (stale, plans) = (sights.clone(), answer_sender.clone());
        let workers = [
            spawn(scope, "capture", stop, move || {
                capture(shared, game, profile, &sight_sender, &stale)
            })?,
            spawn(scope, "planner", stop, move || {
                plan(shared, planner, budget, &job_receiver, &plans)
            })?,
            spawn(scope, "input", stop, move || {
                if !game.sends_keys {
                    return command_receiver.iter().try_for_each(|_| Ok(()));
                }
                input(shared, (game.open)(true)?, profile, &command_receiver, &answer_sender)
            })?,
        ];
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue() && !bot.is_done() && !shared.is_stopping() {
            let Ok((at, event)) =
                (select! { recv(answers) -> answer => answer, recv(sights) -> sight => sight })
            else {
                break;
            };
            // A send fails only if its thread has ended, and then the loop does too.
            for action in bot.handle(at, event) {
                match action {
                    Action::Think { job, position } => {
                        shared.wanted.store(job, Ordering::Relaxed);
                        drop(jobs.send((job, position)));
                    }
                    Action::Hurry => shared.wanted.store(0, Ordering::Relaxed),
                    Action::Keys(command) => drop(commands.send(command)),
                    Action::Report(report) if flow.is_continue() => flow = watch(Some(report)),
                    Action::Report(_) => {}
                }
            }
            if flow.is_continue() {
                flow = watch(None);
            }
        }
        stop.store(true, Ordering::Relaxed);
        bot.finish().into_iter().for_each(|report| _ = watch(Some(report)));
        drop((jobs, commands, answers));
        let results =
            workers.map(|worker| worker.join().unwrap_or_else(|_| Err(ThreadError::Panicked)));
        results.into_iter().collect()
    })
}

fn spawn<'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    name: &'static str,
    stop: &'scope AtomicBool,
    work: impl FnOnce() -> Result<(), DeviceError> + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, Result<(), ThreadError>>, ThreadError> {
    let guarded = move || {
        let _stop = StopAll(stop);
        Ok(work()?)
    };
    let spawned = thread::Builder::new().name(name.into()).spawn_scoped(scope, guarded);
    spawned.map_err(|cause| ThreadError::NotStarted { name, cause })
}

/// A tracker that falls behind gets the newest frame, never a backlog.
fn capture(
    shared: Shared,
    game: &Connection<impl Screen>,
    profile: &Profile,
    sights: &Sender<Timed>,
    stale: &Receiver<Timed>,
) -> Result<(), DeviceError> {
    let (mut screen, mut reader) = ((game.open)(false)?, profile.game_reader());
    let (mut focused, mut ask_focus_at) = (false, Duration::ZERO);
    while !shared.is_stopping() {
        let at = shared.now();
        if at >= ask_focus_at {
            (focused, ask_focus_at) = (screen.takes_input(), at + 2 * FOCUS_EVERY);
        }
        let reading = match screen.capture(&|size| reader.wanted(size)) {
            Ok((_, frame)) => {
                (game.on_frame)(at, frame);
                reader.watch(frame).map_err(|error| error.to_string())
            }
            Err(DeviceError::Hidden(obstacle)) => Err(obstacle.to_string()),
            Err(DeviceError::Stopped) => break,
            Err(error) => return Err(error),
        };
        let (event, pause) = match reading {
            Ok((reading, versus)) => {
                tracing::trace!(took = ?shared.now() - at, field = reading.field.rows().join("/"), next = ?reading.pairs());
                (Event::Sight { reading, versus, focused }, ms(profile.timing.frame_ms))
            }
            Err(cause) => (Event::Blind(cause), RETRY_CAPTURE),
        };
        if let Err(TrySendError::Full(newest)) = sights.try_send((at, event)) {
            drop(stale.try_recv());
            drop(sights.try_send(newest));
        }
        // A slow capture still leaves the game some of the processor.
        thread::sleep((at + pause).saturating_sub(shared.now()).max(pause / 4));
    }
    Ok(())
}

fn plan(
    shared: Shared,
    mut planner: Planner,
    budget: Budget,
    jobs: &Receiver<(u64, Position)>,
    answers: &Sender<Timed>,
) -> Result<(), DeviceError> {
    for (job, position) in jobs {
        let began = shared.now();
        let enough = || shared.wanted.load(Ordering::Relaxed) != job || shared.is_stopping();
        let plan = Advice::seek(&mut planner, &position, budget, &enough);
        let took = shared.now() - began;
        tracing::debug!(
            job,
            ?took,
            nodes = plan.as_ref().map_or(0, |advice| advice.plan.nodes),
            "planned"
        );
        drop(answers.send((
            shared.now(),
            Event::Planned { job, plan: plan.map(|advice| Advice { took, ..advice }) },
        )));
    }
    Ok(())
}

fn input(
    shared: Shared,
    keyboard: impl Keyboard,
    profile: &Profile,
    commands: &Receiver<Command>,
    answers: &Sender<Timed>,
) -> Result<(), DeviceError> {
    let mut keys = KeySender::new(keyboard);
    while !shared.is_stopping() {
        let command = commands.recv_timeout(FOCUS_EVERY);
        keys.follow_focus()?;
        let Ok(command) = command else { continue };
        keys.release()?;
        let mut times = Vec::new();
        let job = match command {
            Command::Release => continue,
            Command::Restart => {
                for &key in &profile.restart {
                    if shared.is_stopping() || !commands.is_empty() || !keys.press(key)? {
                        break;
                    }
                    thread::sleep(2 * ms(profile.timing.hold_ms));
                    keys.release()?;
                    let next = shared.now() + RESTART_GAP;
                    while shared.now() < next && commands.is_empty() && !shared.is_stopping() {
                        thread::sleep(FOCUS_EVERY / 5);
                    }
                }
                continue;
            }
            Command::Drop { job } => {
                times.extend(keys.press(profile.keys.down)?.then(|| (Button::Down, shared.now())));
                job
            }
            Command::Tap { job, taps } => {
                for Tap { button, wait, hold } in taps {
                    thread::sleep(wait);
                    let Some(key) = profile.keys.get(button) else { break };
                    // A newer command means that this pair is no longer ours.
                    if shared.is_stopping() || !commands.is_empty() || !keys.press(key)? {
                        break;
                    }
                    times.push((button, shared.now()));
                    thread::sleep(hold);
                    keys.release()?;
                }
                job
            }
        };
        tracing::debug!(?times, "pressed");
        drop(answers.send((shared.now(), Event::Pressed { job, times })));
    }
    Ok(())
}
