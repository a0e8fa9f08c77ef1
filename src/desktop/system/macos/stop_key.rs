//! Takes a key with an event tap, which needs the Accessibility permission.

use crate::desktop::key_codes::mac_code;
use crate::desktop::system::KeyWatcher;
use crate::devices::DeviceError;
use crate::devices::keys::Key;
use core_foundation::runloop::CFRunLoop;
use core_graphics::event::*;

pub(super) fn take(key: Key, watcher: KeyWatcher) -> Result<(), DeviceError> {
    let code = i64::from(mac_code(key).ok_or(DeviceError::KeyNotWatched(key))?);
    let (started, has_started) = crossbeam_channel::bounded(1);
    let hear = move |_: CGEventTapProxy, kind: CGEventType, event: &CGEvent| match kind {
        CGEventType::KeyDown | CGEventType::KeyUp => {
            if event.get_integer_value_field(EventField::KEYBOARD_EVENT_KEYCODE) != code {
                return CallbackResult::Keep;
            }
            watcher(matches!(kind, CGEventType::KeyDown));
            CallbackResult::Drop
        }
        // macOS has turned the tap off, as it does after a slow answer. The loop makes a new one.
        _ => {
            CFRunLoop::get_current().stop();
            CallbackResult::Keep
        }
    };
    std::thread::spawn(move || {
        let run = || {
            CGEventTap::with_enabled(
                CGEventTapLocation::Session,
                CGEventTapPlacement::HeadInsertEventTap,
                CGEventTapOptions::Default,
                vec![CGEventType::KeyDown, CGEventType::KeyUp],
                &hear,
                || {
                    let _ = started.try_send(());
                    CFRunLoop::run_current();
                },
            )
        };
        while run().is_ok() {}
    });
    has_started.recv().map_err(|_| DeviceError::NoPermission("Accessibility"))
}
