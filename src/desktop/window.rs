//! Finding a game's window and capturing it, through xcap.

use crate::live::threads::{CaptureError, Screen};
use crate::text;
use crate::vision::Frame;

/// A window that was open when it was listed.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    id: u32,
    pub title: String,
    pub size: [u32; 2],
    pub process: Option<u32>,
    focused: bool,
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
    let listed = |window: &xcap::Window| {
        Some(Listed {
            id: window.id().ok()?,
            title: window.title().ok().filter(|title| !title.trim().is_empty())?,
            size: [window.width().ok()?, window.height().ok()?],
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
    let own_command =
        |name: &str| ["rensaku play", "rensaku setup"].iter().any(|command| name.contains(command));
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

pub(crate) struct GameWindow {
    window: xcap::Window,
    listed: Listed,
}

impl GameWindow {
    pub(crate) fn open(listed: &Listed) -> Result<Self, String> {
        let window = all()?.into_iter().find(|window| window.id().is_ok_and(|id| id == listed.id));
        Ok(Self { window: window.ok_or_else(|| closed(listed))?, listed: listed.clone() })
    }
}

fn closed(window: &Listed) -> String {
    format!("the window `{}` was closed; start the game again", text::excerpt(&window.title))
}

impl Screen for GameWindow {
    fn capture(&mut self) -> Result<Frame, CaptureError> {
        self.window.capture_image().map_err(|_| match Self::open(&self.listed) {
            Err(cause) => CaptureError::Gone(cause),
            Ok(_) if self.window.is_minimized().unwrap_or(false) => {
                CaptureError::Hidden("the game's window is minimised; restore it".into())
            }
            Ok(_) => CaptureError::Hidden(
                "the game's window can't be captured; move all of it onto the screen".into(),
            ),
        })
    }

    fn is_focused(&self) -> bool {
        self.window.is_focused().unwrap_or(false)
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
