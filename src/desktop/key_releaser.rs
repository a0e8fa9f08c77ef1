//! Lets go of a held key or button when this process is killed outright, which no handler can see.
//!
//! A second process is told what is held, a line at a time. When its input ends, it releases that.

use super::system::{Input, NativeInput};
use std::io::{BufRead, Write};
use std::process::{Child, Command, Stdio};

/// The name by which the mouse's button is held.
pub(super) const MOUSE_BUTTON: &str = "mouse";

/// `None` if the second process couldn't start, which is no reason not to play.
pub(super) struct KeyReleaser(Option<Child>);

impl KeyReleaser {
    pub(super) fn start() -> Self {
        let spawn = |program| {
            let mut command = Command::new(program);
            command
                .arg("release-keys")
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            // A signal to this process's whole group must not end the second process too.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            // On Windows it gets a hidden console of its own, and so outlasts this one's.
            #[cfg(windows)]
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                windows::Win32::System::Threading::CREATE_NO_WINDOW.0,
            );
            command.spawn()
        };
        Self(std::env::current_exe().and_then(spawn).ok())
    }

    /// Tells the second process which key is down. An empty `name` means that none is.
    pub(super) fn now_held(&mut self, name: &str) {
        if let Some(pipe) = self.0.as_mut().and_then(|child| child.stdin.as_mut()) {
            drop(pipe.write_all(format!("{name}\n").as_bytes()));
        }
    }
}

impl Drop for KeyReleaser {
    fn drop(&mut self) {
        // Waiting closes the pipe.
        drop(self.0.as_mut().map(Child::wait));
    }
}

/// The whole job of the second process.
pub(crate) fn release_keys_if_abandoned() {
    let held = std::io::stdin().lock().lines().map_while(Result::ok).last().unwrap_or_default();
    let Some(Ok(mut input)) = (!held.is_empty()).then(NativeInput::open) else { return };
    match held.parse() {
        Ok(key) => drop(input.set_key(key, false)),
        Err(_) if held == MOUSE_BUTTON => drop(input.set_mouse_button(false)),
        Err(_) => {}
    }
}
