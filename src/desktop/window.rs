//! Finding a game's window, through xcap.

use super::system::System;
use crate::files::text;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// A window that was open when it was listed.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(super) id: u32,
    pub title: String,
    /// Its name, where the system tells.
    pub program: String,
    pub size: [u32; 2],
    pub process: Option<u32>,
    focused: bool,
    pub minimised: bool,
}

impl Listed {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

fn all() -> Result<Vec<xcap::Window>, String> {
    if !super::has_display() {
        return Err("there is no display (DISPLAY is not set); run this on a desktop with X11 or XWayland, \
                    or try `rensaku demo --headless`"
            .into());
    }
    xcap::Window::all().map_err(|error| {
        format!("the windows can't be listed: {error}; check that DISPLAY is right and a window manager is running")
    })
}

/// Every window with a title, the front one first.
pub(crate) fn list() -> Result<Vec<Listed>, String> {
    let title = |window: &xcap::Window| {
        let title = window.title().ok().filter(|title| !title.is_empty());
        #[cfg(target_os = "linux")]
        let title = title.or_else(|| System::open().ok()?.plain_title(window.id().ok()?));
        title.filter(|title| !title.trim().is_empty())
    };
    let listed = |window: &xcap::Window| {
        Some(Listed {
            id: window.id().ok()?,
            title: title(window)?,
            size: [window.width().ok()?, window.height().ok()?],
            program: window.app_name().unwrap_or_default(),
            minimised: window.is_minimized().unwrap_or(false),
            process: window.pid().ok(),
            focused: window.is_focused().unwrap_or(false),
        })
    };
    Ok(all()?.iter().filter_map(listed).collect())
}

/// The window with this title, or else with this in its title. A terminal or an editor often has
/// the game's name in its title too, so a window of the expected size is preferred.
pub(crate) fn find(title: &str, size: Option<[u32; 2]>) -> Result<Listed, String> {
    choose(list()?, title, size)
}

fn choose(windows: Vec<Listed>, title: &str, size: Option<[u32; 2]>) -> Result<Listed, String> {
    let wanted = title.to_lowercase();
    let own_command = |name: &str| {
        ["rensaku play", "rensaku setup", "rensaku doctor"]
            .iter()
            .any(|command| name.contains(command))
    };
    let matching = windows.iter().rev().filter(|window| {
        window.title.to_lowercase().contains(&wanted) && !own_command(&window.title)
    });
    let best = matching.max_by_key(|window| {
        (window.title.to_lowercase() == wanted, Some(window.size) == size, window.focused)
    });
    best.cloned().ok_or_else(|| {
        let open: Vec<_> = windows.iter().map(|window| format!("`{}`", text::excerpt(&window.title))).collect();
        let open = if open.is_empty() { "none is open".into() } else { format!("open now: {}", open.join(", ")) };
        format!("no window has `{}` in its title; start the game, or name its window with --window ({open})", text::excerpt(title))
    })
}

/// The front window at a point of the desktop.
pub(crate) fn list_at([x, y]: [i32; 2]) -> Result<Option<Listed>, String> {
    let system = System::open()?;
    let holds = |window: &Listed| {
        let inside = |[left, top]: [i32; 2]| {
            (0..window.size[0] as i32).contains(&(x - left))
                && (0..window.size[1] as i32).contains(&(y - top))
        };
        !window.minimised && system.origin(window.id).is_some_and(inside)
    };
    Ok(list()?.into_iter().find(holds))
}

/// A game's window, followed when it closes and another like it opens, as when an emulator goes
/// full screen or loads a game. Its clones follow along.
#[derive(Clone)]
pub(crate) struct Followed {
    id: Arc<AtomicU32>,
    pub first: Listed,
    /// Windows that were open beside it are other games.
    others: Vec<u32>,
    /// How long a closed window is waited for.
    pub(super) patience: Duration,
}

impl Followed {
    pub(crate) fn new(first: Listed, patience: Duration) -> Self {
        let others = list().unwrap_or_default().iter().map(|window| window.id).collect();
        Self { id: Arc::new(first.id.into()), first, others, patience }
    }

    pub(super) fn id(&self) -> u32 {
        self.id.load(Ordering::Relaxed)
    }

    /// Returns whether a successor has opened.
    pub(super) fn reopen(&self) -> bool {
        let Listed { title, program, .. } = &self.first;
        let succeeds = |window: &Listed| {
            // An emulator's title may carry its frame rate.
            let same_program = !program.is_empty() && window.program == *program;
            let like = window.title == *title
                || (same_program && window.title.split(' ').next() == title.split(' ').next());
            like && !self.others.contains(&window.id)
        };
        let found = list().unwrap_or_default().into_iter().find(succeeds);
        found.is_some_and(|window| self.id.swap(window.id, Ordering::Relaxed) != window.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(titles: &[&str]) -> Vec<Listed> {
        let listed = |(id, title): (u32, &&str)| Listed {
            id,
            title: title.to_string(),
            size: [id; 2],
            program: String::new(),
            minimised: false,
            process: None,
            focused: id == 0,
        };
        (0..).zip(titles).map(listed).collect()
    }

    #[test]
    fn the_game_is_chosen_over_windows_that_only_mention_it() {
        let open = windows(&[
            "rensaku play --profile amoebax",
            "amoebax.toml - Editor",
            "Amoebax 0.2",
            "Amoebax",
        ]);
        assert_eq!(choose(open.clone(), "amoebax", None).unwrap().id, 3);
        assert_eq!(choose(open[..3].to_vec(), "amoebax", Some([2; 2])).unwrap().id, 2);
        assert!(
            choose(open[..1].to_vec(), "amoebax", None)
                .unwrap_err()
                .contains("open now: `rensaku play")
        );
    }
}
