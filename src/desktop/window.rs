//! Finding a game's window.

use super::system::{Listed, Native, System, WindowId};
use super::title::steady;
use crate::devices::DeviceError;
use crate::files::text;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

impl Listed {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.id == other.id
    }

    /// The title without a frame rate or the like, so that it finds the window another day too.
    pub(crate) fn steady_title(&self) -> String {
        steady(&self.title)
    }
}

/// Every window with a title, the front one first.
pub(crate) fn list() -> Result<Vec<Listed>, DeviceError> {
    if !super::has_display() {
        return Err(DeviceError::NoDisplay);
    }
    let mut windows = Native::open()?.windows()?;
    windows.retain(|window| !window.title.trim().is_empty());
    Ok(windows)
}

/// The window that was listed under this whole title, whose frame rate may have changed since.
pub(crate) fn find_again(title: &str) -> Result<Option<Listed>, DeviceError> {
    Ok(list()?.into_iter().find(|window| window.steady_title() == steady(title)))
}

/// The window with this title, or else with this in its title. A terminal or an editor often has
/// the game's name in its title too, so a window of the expected size is preferred.
pub(crate) fn find(title: &str, size: Option<[u32; 2]>) -> Result<Listed, DeviceError> {
    choose(list()?, title, size, Native::open()?.focused())
}

/// As [`find`], with time for a window that is just opening to show.
pub(crate) fn find_soon(title: &str, size: Option<[u32; 2]>) -> Result<Listed, DeviceError> {
    retry(Duration::from_secs(2), || find(title, size))
}

fn choose(
    windows: Vec<Listed>,
    title: &str,
    size: Option<[u32; 2]>,
    focused: Option<WindowId>,
) -> Result<Listed, DeviceError> {
    let forms = |title: &str| [title.to_lowercase(), steady(title).to_lowercase()];
    let wanted = forms(title);
    // Terminals show the command that runs in them.
    let own_command = |name: &str| {
        let name = name.replace(".exe\"", "").replace(".exe", "").replace("  ", " ");
        ["rensaku play", "rensaku setup", "rensaku doctor"].iter().any(|it| name.contains(it))
    };
    let matching = windows.iter().rev().filter(|window| {
        let mut both = forms(&window.title).into_iter().zip(&wanted);
        both.any(|(title, wanted)| title.contains(wanted)) && !own_command(&window.title)
    });
    let best = matching.max_by_key(|window| {
        let is_whole = forms(&window.title)[1] == wanted[1];
        (is_whole, Some(window.size) == size, Some(window.id) == focused)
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
            // Asking again would only bring up the system's dialog again.
            Err(error @ DeviceError::NoPermission(_)) => return Err(error),
            Err(_) if Instant::now() < end && super::has_display() => {
                std::thread::sleep(Duration::from_millis(30))
            }
            result => return result,
        }
    }
}

/// The front window at a point of the desktop.
pub(crate) fn window_at(point: [i32; 2]) -> Result<Option<Listed>, DeviceError> {
    let system = Native::open()?;
    let holds = |window: &Listed| {
        !window.minimised && system.place(window.id).is_some_and(|place| place.holds(point))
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
    others: Vec<WindowId>,
    /// How long a closed window is waited for.
    pub(super) reopen_limit: Duration,
}

impl Followed {
    pub(crate) fn new(first: Listed, reopen_limit: Duration) -> Self {
        let others = list().unwrap_or_default().iter().map(|window| window.id).collect();
        Self { id: Arc::new(first.id.into()), first, others, reopen_limit }
    }

    pub(super) fn id(&self) -> WindowId {
        self.id.load(Ordering::Relaxed)
    }

    /// Moves to a new window of the same game. Returns whether one has opened.
    pub(super) fn reopen(&self) -> bool {
        let Listed { title, program, .. } = &self.first;
        let succeeds = |window: &Listed| {
            // An emulator's title may name the game that it has loaded.
            let same_program = !program.is_empty() && window.program == *program;
            let like = window.steady_title() == steady(title)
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

    fn choose(
        open: Vec<Listed>,
        title: &str,
        size: Option<[u32; 2]>,
    ) -> Result<Listed, DeviceError> {
        super::choose(open, title, size, Some(0))
    }

    #[test]
    fn a_window_is_found_whatever_frame_rate_it_shows() {
        let open = windows(&[
            "Command Prompt - rensaku.exe  play --window mGBA",
            "mGBA - Puyo Pop (60.1 fps) - 0.10.3",
        ]);
        for saved in ["mGBA - Puyo Pop (59.7 fps) - 0.10.3", &open[1].steady_title(), "mgba"] {
            assert_eq!(choose(open.clone(), saved, None).unwrap().id, 1, "{saved}");
        }
        assert!(choose(open, "mGBA - Tetris (60.1 fps) - 0.10.3", None).is_err());
    }

    fn windows(titles: &[&str]) -> Vec<Listed> {
        let listed = |(id, title): (u32, &&str)| Listed {
            id,
            title: title.to_string(),
            size: [id; 2],
            program: String::new(),
            minimised: false,
            process: None,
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
