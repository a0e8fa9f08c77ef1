//! Takes a key with a low-level hook. A hot key would still reach games that read raw input.

use crate::desktop::key_codes::scancode;
use crate::desktop::system::KeyWatcher;
use crate::devices::keys::Key;
use std::cell::OnceCell;
use windows::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VSC_TO_VK, MapVirtualKeyW};
use windows::Win32::UI::WindowsAndMessaging::*;

thread_local! {
    /// The virtual key that this thread's hook takes, and who is told.
    static TAKEN: OnceCell<(u32, KeyWatcher)> = const { OnceCell::new() };
}

unsafe extern "system" fn hook(action: i32, message: WPARAM, event: LPARAM) -> LRESULT {
    if action == HC_ACTION as i32 {
        // SAFETY: With this action, Windows gives a pointer to the key's event.
        let event = unsafe { &*(event.0 as *const KBDLLHOOKSTRUCT) };
        let tell = |taken: &OnceCell<(u32, KeyWatcher)>| {
            let taken = taken.get().filter(|taken| taken.0 == event.vkCode);
            taken.map(|(_, watcher)| watcher(!event.flags.contains(LLKHF_UP)))
        };
        if TAKEN.with(tell).is_some() {
            return LRESULT(1);
        }
    }
    // SAFETY: The arguments are those that Windows gave.
    unsafe { CallNextHookEx(None, action, message, event) }
}

pub(super) fn take(key: Key, watcher: KeyWatcher) -> Option<()> {
    let (code, (started, has_started)) = (scancode(key)?, crossbeam_channel::bounded(1));
    // SAFETY: The hook is a function of the right type, and the message is a local.
    std::thread::spawn(move || unsafe {
        let virtual_key = MapVirtualKeyW(code.into(), MAPVK_VSC_TO_VK);
        TAKEN.with(|taken| drop(taken.set((virtual_key, watcher))));
        let module = GetModuleHandleW(None).ok().map(Into::into);
        let _ = started.send(SetWindowsHookExW(WH_KEYBOARD_LL, Some(hook), module, 0).is_ok());
        // Windows calls the hook from inside this wait.
        while GetMessageW(&mut MSG::default(), None, 0, 0).0 > 0 {}
    });
    has_started.recv().ok()?.then_some(())
}
