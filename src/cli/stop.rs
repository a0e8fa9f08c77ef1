//! Ctrl-C and the signals that ask a process to end.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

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
