//! The key that stops rensaku from any window. The game never hears it.

use super::system::{Native, System};
use crate::devices::DeviceError;
use crate::devices::keys::Key;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

static IS_DOWN: AtomicBool = AtomicBool::new(false);

/// Calls `pressed` on a thread of its own, since the system waits for the watcher's answer.
pub(crate) fn on_stop_key(key: Key, pressed: fn()) -> Result<(), DeviceError> {
    let changed = move |down: bool| {
        if !IS_DOWN.swap(down, Ordering::SeqCst) && down {
            std::thread::spawn(pressed);
        }
    };
    Native::take_key(key, Box::new(changed))
}

/// Call this before the process ends. A key that is still held would then repeat in the game.
pub(crate) fn wait_until_stop_key_is_up() {
    for _ in (0..300).take_while(|_| IS_DOWN.load(Ordering::SeqCst)) {
        std::thread::sleep(Duration::from_millis(10));
    }
}
