//! Grabs a key, so that it comes to rensaku in place of the window with the focus.

use super::{Reply, X11};
use crate::desktop::key_codes::keysym;
use crate::desktop::system::KeyWatcher;
use crate::devices::DeviceError;
use crate::devices::keys::Key;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, GrabMode, ModMask};
use x11rb::wrapper::ConnectionExt as _;

pub(super) fn take(x11: X11, key: Key, watcher: KeyWatcher) -> Result<(), DeviceError> {
    let X11 { connection, root, .. } = x11;
    let grab = || -> Reply<Option<u8>> {
        let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
        let map = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let symbols = map.keysyms.chunks(map.keysyms_per_keycode.max(1).into());
        let Some((code, _)) =
            (first..=last).zip(symbols).find(|(_, symbols)| symbols[0] == keysym(key))
        else {
            return Ok(None);
        };
        // One grab for any modifiers would fail whole if the desktop uses the key with some of them.
        for held in (0..=u8::MAX).map(ModMask::from) {
            let mode = GrabMode::ASYNC;
            connection.grab_key(false, root, held, code, mode, mode)?.ignore_error();
        }
        connection.sync()?;
        Ok(Some(code))
    };
    let code = grab().ok().flatten().ok_or(DeviceError::KeyNotWatched(key))?;
    // If another program has grabbed the key, no event comes, so its state is polled too.
    let is_pressed = move || -> Reply<bool> {
        let keys = connection.query_keymap()?.reply()?.keys;
        let heard = std::iter::from_fn(|| connection.poll_for_event().ok()?)
            .any(|event| matches!(event, Event::KeyPress(it) if it.detail == code));
        if heard {
            // The press gave us the whole keyboard, but the game must hear the bot's keys go up.
            connection.ungrab_keyboard(x11rb::CURRENT_TIME)?.check()?;
        }
        Ok(heard || keys[usize::from(code / 8)] >> (code % 8) & 1 == 1)
    };
    std::thread::spawn(move || {
        while let Ok(down) = is_pressed() {
            watcher(down);
            std::thread::sleep(Duration::from_millis(25));
        }
    });
    Ok(())
}
