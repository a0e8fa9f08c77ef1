//! Ctrl-C, the stop key, and the signals that ask a process to end.

use crate::calibrate::keys::Key;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// With a limit on turns, a wait this long is a failure: a script must not hang on a game that is over.
pub(super) const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// A flag that those signals set, so that keys are let go and logs are closed on the way out.
pub(super) fn flag() -> &'static AtomicBool {
    static STOP: AtomicBool = AtomicBool::new(false);
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        if let Err(error) = ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed)) {
            tracing::warn!("Ctrl-C can't be caught, so it may leave a key down: {error}");
        }
    });
    &STOP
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
        let watch = || crate::desktop::on_key(self.key, || flag().store(true, Ordering::Relaxed));
        if let Some(Err(cause)) = crate::desktop::has_display().then(watch) {
            tracing::warn!("only Ctrl-C will stop it: {cause}");
        }
        flag()
    }
}
