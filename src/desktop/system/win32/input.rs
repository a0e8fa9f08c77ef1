//! Sends keys as scancodes, which are all that DirectInput and raw input hear, and moves the pointer
//! over every monitor.

use crate::desktop::geometry;
use crate::desktop::key_codes::scancode;
use crate::desktop::system::Input;
use crate::devices::keys::Key;
use crate::devices::{Cause, DeviceError, Region};
use windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows::Win32::UI::Input::Ime::{IMC_SETOPENSTATUS, ImmGetDefaultIMEWnd};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;

/// How long a game's input method gets to close, in milliseconds.
const IME_LIMIT: u32 = 100;

#[derive(Default)]
pub(in crate::desktop) struct Win32Input {
    /// The window whose input method was closed last.
    prepared: Option<usize>,
    /// The keys that are down, with their scancodes. The layout may change before they go up.
    held: Vec<(Key, u16)>,
}

fn send(input: INPUT) -> Result<(), Cause> {
    // SAFETY: The call is given the size of the event.
    match unsafe { SendInput(&[input], size_of::<INPUT>() as i32) } {
        1 => Ok(()),
        _ => Err(windows::core::Error::from_thread().into()),
    }
}

fn send_mouse(flags: MOUSE_EVENT_FLAGS, [dx, dy]: [i32; 2]) -> Result<(), Cause> {
    let mi = MOUSEINPUT { dx, dy, dwFlags: flags, ..MOUSEINPUT::default() };
    send(INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } })
}

/// The scancode of the key that types a character in a window's layout, if one does.
fn in_layout(letter: char, window: HWND) -> Option<u16> {
    // SAFETY: These take only handles and numbers.
    unsafe {
        let layout = GetKeyboardLayout(GetWindowThreadProcessId(window, None));
        let key = u16::try_from(VkKeyScanExW(letter as u16, layout)).ok()? & 0xFF;
        let code = MapVirtualKeyExW(key.into(), MAPVK_VK_TO_VSC, Some(layout));
        (code != 0).then_some(code as u16)
    }
}

/// An open Japanese input method would take letter keys for text.
fn close_input_method(window: HWND) {
    let close = WPARAM(IMC_SETOPENSTATUS as usize);
    // SAFETY: These take only handles and numbers.
    unsafe {
        let method = ImmGetDefaultIMEWnd(window);
        let flags = SMTO_ABORTIFHUNG;
        SendMessageTimeoutW(method, WM_IME_CONTROL, close, LPARAM(0), flags, IME_LIMIT, None);
    }
}

impl Input for Win32Input {
    fn open() -> Result<Self, DeviceError> {
        super::prepare_process();
        Ok(Self::default())
    }

    fn set_key(&mut self, key: Key, down: bool) -> Result<(), Cause> {
        // SAFETY: It takes no arguments.
        let window = unsafe { GetForegroundWindow() };
        if down && self.prepared.replace(window.0 as usize) != Some(window.0 as usize) {
            close_input_method(window);
        }
        let held = self.held.extract_if(.., |held| held.0 == key).last().map(|held| held.1);
        let typed = || if let Key::Char(letter) = key { in_layout(letter, window) } else { None };
        let code = held.or_else(typed).or(scancode(key)).ok_or("the keyboard has no such key")?;
        self.held.extend(down.then_some((key, code)));
        let flags = [(!down, KEYEVENTF_KEYUP), (code > 0xFF, KEYEVENTF_EXTENDEDKEY)];
        let flags = flags.into_iter().filter(|flag| flag.0);
        let virtual_key = match key {
            Key::Keypad(digit) => VK_NUMPAD0.0 + u16::from(digit),
            // SAFETY: It takes only numbers.
            _ => (unsafe { MapVirtualKeyW(code.into(), MAPVK_VSC_TO_VK_EX) }) as u16,
        };
        let ki = KEYBDINPUT {
            // Windows works this out from the scancode, but Wine needs it.
            wVk: VIRTUAL_KEY(virtual_key),
            wScan: code & 0xFF,
            dwFlags: flags.fold(KEYEVENTF_SCANCODE, |all, flag| all | flag.1),
            ..KEYBDINPUT::default()
        };
        send(INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } })
    }

    fn move_pointer(&mut self, to: [i32; 2]) -> Result<(), Cause> {
        let sides = [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN];
        // SAFETY: It takes only a number.
        let [x, y, width, height] = sides.map(|side| unsafe { GetSystemMetrics(side) });
        let to = geometry::normalised(to, Region::new(x, y, width as u32, height as u32));
        send_mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, to)
    }

    fn set_mouse_button(&mut self, down: bool) -> Result<(), Cause> {
        // SAFETY: It takes only a number.
        let left_handed = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
        let [up_and_down, swapped] = [
            [MOUSEEVENTF_LEFTUP, MOUSEEVENTF_LEFTDOWN],
            [MOUSEEVENTF_RIGHTUP, MOUSEEVENTF_RIGHTDOWN],
        ];
        send_mouse(if left_handed { swapped } else { up_and_down }[usize::from(down)], [0; 2])
    }
}
