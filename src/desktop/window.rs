//! Finding a game's window, through xcap.

use super::system::System;
use crate::devices::DeviceError;
use crate::files::text;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// A window that was open when it was listed.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(super) id: u32,
    pub title: String,
    /// The name of the window's program, if the system gives it.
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

fn all() -> Result<Vec<xcap::Window>, DeviceError> {
    if !super::has_display() {
        return Err(DeviceError::NoDisplay);
    }
    xcap::Window::all().map_err(|error| DeviceError::WindowsNotListed(error.to_string().into()))
}

/// Every window with a title, the front one first.
pub(crate) fn list() -> Result<Vec<Listed>, DeviceError> {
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
pub(crate) fn find(title: &str, size: Option<[u32; 2]>) -> Result<Listed, DeviceError> {
    choose(list()?, title, size)
}

fn choose(
    windows: Vec<Listed>,
    title: &str,
    size: Option<[u32; 2]>,
) -> Result<Listed, DeviceError> {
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
        let open = windows.iter().map(|window| text::excerpt(&window.title)).collect();
        DeviceError::NoSuchWindow { title: text::excerpt(title), open }
    })
}

/// Repeats a search for a window, which may be just opening, until it succeeds or `limit` is over.
pub(crate) fn retry<T>(
    limit: Duration,
    mut search: impl FnMut() -> Result<T, DeviceError>,
) -> Result<T, DeviceError> {
    let end = Instant::now() + limit;
    loop {
        match search() {
            Err(_) if Instant::now() < end && super::has_display() => {
                std::thread::sleep(Duration::from_millis(30))
            }
            result => return result,
        }
    }
}

/// The front window at a point of the desktop.
pub(crate) fn window_at([x, y]: [i32; 2]) -> Result<Option<Listed>, DeviceError> {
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
/// full screen or loads a game. Clones move to the new window too.
#[derive(Clone)]
pub(crate) struct Followed {
    id: Arc<AtomicU32>,
    pub first: Listed,
    /// The windows that were open at the start. Any of them that looks alike is another game.
    others: Vec<u32>,
    /// How long a closed window is waited for.
    pub(super) reopen_limit: Duration,
}

impl Followed {
    pub(crate) fn new(first: Listed, reopen_limit: Duration) -> Self {
        let others = list().unwrap_or_default().iter().map(|window| window.id).collect();
        Self { id: Arc::new(first.id.into()), first, others, reopen_limit }
    }

    pub(super) fn id(&self) -> u32 {
        self.id.load(Ordering::Relaxed)
    }

    /// Moves to a new window of the same game. Returns whether one has opened.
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
                .to_string()
                .contains("open now: `rensaku play")
        );
    }
}
