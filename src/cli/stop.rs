//! What ends a session early: Ctrl-C and like signals, the stop key, and a wait that goes on too long.

use super::failure::{self, Outcome};
use crate::base::clock::{Clock, Deadline};
use crate::devices::keys::Key;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

pub(super) const SETUP_STOPPED: &str = "setup was stopped, and nothing was saved";
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// With a limit on turns, a long wait is a failure: a script must not hang on a game that is over.
pub(super) struct WaitLimit<'a> {
    clock: &'a dyn Clock,
    longest: Option<Duration>,
    /// Why there is nothing to play, and when the wait must end.
    waiting: Option<(String, Deadline<'a>)>,
}

impl<'a> WaitLimit<'a> {
    pub(super) fn new(clock: &'a dyn Clock, most_turns: Option<usize>) -> Self {
        Self { clock, longest: most_turns.map(|_| LONGEST_WAIT), waiting: None }
    }

    /// A new reason to wait doesn't start the minute again.
    pub(super) fn wait(&mut self, why: &impl ToString) {
        let start = || Deadline::after(self.clock, self.longest);
        let end = self.waiting.as_ref().map_or_else(start, |before| before.1);
        self.waiting = Some((why.to_string(), end));
    }

    pub(super) fn end_wait(&mut self) {
        self.waiting = None;
    }

    pub(super) fn check(&self) -> Outcome {
        match &self.waiting {
            Some((why, end)) if end.has_passed() => {
                Err(failure::run(format!("there was nothing to play for a minute: {why}")))
            }
            _ => Ok(()),
        }
    }
}

static STOP: AtomicBool = AtomicBool::new(false);
/// While there is a message here, a stop ends the process at once, with that message as its error.
static EXIT_MESSAGE: Mutex<Option<&str>> = Mutex::new(None);

/// A flag that Ctrl-C and like signals set, so that keys are let go and logs are closed on the way out.
pub(super) fn flag() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        if let Err(error) = ctrlc::set_handler(request_stop) {
            tracing::warn!("Ctrl-C can't be caught, so it may leave a key down: {error}");
        }
    });
    &STOP
}

pub(super) fn at_end_of_stdin() {
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        request_stop();
    });
}

/// From now on a stop ends the process at once, as a failure. This is for work that never looks at
/// the flag, and that has nothing to close.
pub(super) fn exit_on_stop(message: &'static str) {
    flag();
    set_exit_message(Some(message));
    exit_if_stopped();
}

/// Waits for an answer to setup. Nothing polls the flag meanwhile, so a stop ends the process.
pub(super) fn asking<T>(ask: impl FnOnce() -> T) -> T {
    set_exit_message(Some(SETUP_STOPPED));
    exit_if_stopped();
    let answer = ask();
    set_exit_message(None);
    answer
}

fn set_exit_message(message: Option<&'static str>) {
    *EXIT_MESSAGE.lock().unwrap_or_else(PoisonError::into_inner) = message;
}

fn request_stop() {
    STOP.store(true, Ordering::SeqCst);
    exit_if_stopped();
}

/// If another thread is already ending the process, this waits for that.
pub(super) fn exit_if_stopped() {
    let message = EXIT_MESSAGE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(message) = message.filter(|_| STOP.load(Ordering::SeqCst)) {
        failure::note(format!("\nerror: {message}"));
        #[cfg(feature = "desktop")]
        crate::desktop::wait_until_stop_key_is_up();
        // `process::exit` would run Xlib's destructor, and crash a thread that is opening a window.
        signal_hook::low_level::exit(1);
    }
}

/// The key that sets the flag from any window.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct StopKey {
    /// A key that stops rensaku whichever window has the focus: F1 to F12, or Escape
    #[arg(long = "stop-key", value_name = "KEY", default_value = "F9", value_parser = StopKey::parse)]
    pub key: Key,
}

#[derive(Debug, thiserror::Error)]
#[error("use one of F1 to F12, or Escape")]
struct NotAStopKey;

impl StopKey {
    fn parse(typed: &str) -> Result<Key, NotAStopKey> {
        let key = typed.parse().ok().filter(|key| matches!(key, Key::Function(_) | Key::Escape));
        key.ok_or(NotAStopKey)
    }

    /// Starts to watch for the key, if there is a desktop.
    #[cfg(feature = "desktop")]
    pub(super) fn arm(self) -> &'static AtomicBool {
        let watch = || crate::desktop::on_stop_key(self.key, request_stop);
        if let Some(Err(cause)) = crate::desktop::has_display().then(watch) {
            tracing::warn!("only Ctrl-C will stop rensaku: {}", super::source::with_advice(&cause));
        }
        flag()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::failure::Failure;
    use std::sync::atomic::AtomicU64;

    /// Its time, in seconds, is whatever the test sets.
    struct SetClock(AtomicU64);

    impl Clock for SetClock {
        fn now(&self) -> Duration {
            Duration::from_secs(self.0.load(Ordering::Relaxed))
        }
    }

    #[test]
    fn a_minute_of_unbroken_waiting_fails_only_where_turns_are_limited() {
        let clock = SetClock(AtomicU64::new(0));
        let at = |seconds| clock.0.store(seconds, Ordering::Relaxed);
        let (mut limited, mut unlimited) =
            (WaitLimit::new(&clock, Some(5)), WaitLimit::new(&clock, None));
        unlimited.wait(&"paused");
        limited.wait(&"paused");
        at(50);
        limited.end_wait();
        limited.wait(&"paused");
        at(109);
        limited.wait(&"covered");
        assert!(limited.check().is_ok());
        at(110);
        assert!(
            matches!(limited.check(), Err(Failure::Run(why)) if why.ends_with("a minute: covered"))
        );
        assert!(unlimited.check().is_ok());
    }
}
