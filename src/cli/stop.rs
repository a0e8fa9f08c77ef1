//! What ends a session early: Ctrl-C and like signals, the stop key, and a wait that goes on too long.

use super::failure::{self, Outcome};
use crate::devices::keys::Key;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// With a limit on turns, a long wait is a failure: a script must not hang on a game that is over.
pub(super) struct Patience {
    limited: bool,
    /// Why there is nothing to play, and since when.
    waiting: Option<(String, Instant)>,
}

impl Patience {
    pub(super) fn new(limit: Option<usize>) -> Self {
        Self { limited: limit.is_some(), waiting: None }
    }

    pub(super) fn wait(&mut self, why: &impl ToString) {
        let since = self.waiting.take().map_or_else(Instant::now, |before| before.1);
        self.waiting = Some((why.to_string(), since));
    }

    pub(super) fn renew(&mut self) {
        self.waiting = None;
    }

    pub(super) fn holds(&self) -> Outcome {
        match &self.waiting {
            Some((why, since)) if self.limited && since.elapsed() > Duration::from_secs(60) => {
                Err(failure::run(format!("there was nothing to play for a minute: {why}")))
            }
            _ => Ok(()),
        }
    }
}

static STOP: AtomicBool = AtomicBool::new(false);
static ASKING: AtomicBool = AtomicBool::new(false);

/// A flag that those signals set, so that keys are let go and logs are closed on the way out.
pub(super) fn flag() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        if let Err(error) = ctrlc::set_handler(|| set(&STOP)) {
            tracing::warn!("Ctrl-C can't be caught, so it may leave a key down: {error}");
        }
    });
    &STOP
}

/// Waits for an answer to setup. Nothing polls the flag meanwhile, so a stop ends the process.
pub(super) fn asking<T>(ask: impl FnOnce() -> T) -> T {
    set(&ASKING);
    let answer = ask();
    ASKING.store(false, Ordering::SeqCst);
    answer
}

fn set(state: &AtomicBool) {
    state.store(true, Ordering::SeqCst);
    if STOP.load(Ordering::SeqCst) && ASKING.load(Ordering::SeqCst) {
        failure::note("\nerror: setup was stopped, and nothing was saved");
        std::process::exit(1);
    }
}

/// The key that sets the flag from any window.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct StopKey {
    /// A key that stops rensaku whichever window has the focus: F1 to F12, or Escape
    #[arg(long = "stop-key", value_name = "KEY", default_value = "F9", value_parser = StopKey::parse)]
    pub key: Key,
}

impl StopKey {
    fn parse(typed: &str) -> Result<Key, String> {
        let key = typed.parse().ok().filter(|key| matches!(key, Key::Function(_) | Key::Escape));
        key.ok_or_else(|| "use one of F1 to F12, or Escape".into())
    }

    /// Starts to watch for it, if there is a desktop.
    #[cfg(feature = "desktop")]
    pub(super) fn arm(self) -> &'static AtomicBool {
        let watch = || crate::desktop::on_key(self.key, || set(&STOP));
        if let Some(Err(cause)) = crate::desktop::has_display().then(watch) {
            tracing::warn!("only Ctrl-C will stop it: {cause}");
        }
        flag()
    }
}
