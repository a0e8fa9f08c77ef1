//! Small windows of our own: hints on top of the game, and a picture to click on.

use super::Followed;
use super::geometry::{self, Monitor};
use super::system::{Native, System};
use crate::devices::DeviceError;
use crate::render::canvas::Canvas;
use crate::vision::{Frame, Rect};
use minifb::{Key, KeyRepeat, MouseButton, MouseMode, Window, WindowOptions};

const HINT_TITLE: &str = "rensaku hint";
/// A picture to click on is shown no taller than this.
const TALLEST: u32 = 860;

pub(super) fn open(
    title: &str,
    [width, height]: [usize; 2],
    options: WindowOptions,
) -> Result<Window, DeviceError> {
    // On Windows, this also makes the process aware of scaled monitors before it has a window.
    drop(Native::open());
    let mut window = Window::new(title, width, height, options)
        .map_err(|error| DeviceError::WindowNotOpened(format!("{error:?}").into()))?;
    // The caller keeps the time.
    window.set_target_fps(0);
    Ok(window)
}

/// The size to give one of our windows on a monitor, so that it looks as large as other windows.
pub(super) fn size_on(monitor: Option<Monitor>, size: [usize; 2]) -> [usize; 2] {
    let monitor = monitor.filter(|_| !Native::SCALES_WINDOWS);
    monitor.map_or(size, |monitor| geometry::scaled_to(size, monitor))
}

pub(super) fn show(window: &mut Window, canvas: &Canvas) -> Result<(), DeviceError> {
    let shown = window.update_with_buffer(&canvas.pixels, canvas.width, canvas.height);
    shown.map_err(|error| DeviceError::WindowNotDrawn(format!("{error:?}").into()))
}

pub(crate) struct HintWindow {
    window: Window,
    canvas: Canvas,
}

impl HintWindow {
    /// Opens beside the game's window, if there is one, and leaves the focus where it was.
    pub(crate) fn open(canvas: &Canvas, beside: Option<&Followed>) -> Result<Self, DeviceError> {
        let system = Native::open()?;
        let (monitors, game) = (system.monitors(), beside.and_then(|game| system.place(game.id())));
        let monitor = game.and_then(|game| geometry::monitor_of(game, &monitors));
        let size = size_on(monitor.or(monitors.first().copied()), [canvas.width, canvas.height]);
        // A shared monitor has the game somewhere on it, most likely in the middle.
        let game = game.or(monitors.first().map(|monitor| monitor.place));
        let place = game.map(|it| geometry::beside(it, size.map(|side| side as u32), &monitors));
        let window = system.open_unfocused(place, || open(HINT_TITLE, size, Default::default()))?;
        Ok(Self { window, canvas: canvas.clone() })
    }

    pub(crate) fn set(&mut self, canvas: &Canvas) {
        self.canvas.clone_from(canvas);
    }

    /// Draws the hint again. Returns whether the window is still open.
    pub(crate) fn refresh(&mut self) -> bool {
        show(&mut self.window, &self.canvas).is_ok() && self.window.is_open()
    }
}

/// Shows a picture until two opposite corners have been clicked, with a grid of `parts` between the
/// first and the pointer. `None` if the user pressed Escape or closed it.
pub(crate) fn pick(
    frame: &Frame,
    title: &str,
    parts: [usize; 2],
) -> Result<Option<Rect>, DeviceError> {
    let scale = f64::from(frame.height()) / f64::from(frame.height().clamp(TALLEST / 2, TALLEST));
    let size =
        [frame.width(), frame.height()].map(|side| ((f64::from(side) / scale) as u32).max(1));
    let picture = Canvas::from_frame(&image::imageops::resize(
        frame,
        size[0],
        size[1],
        image::imageops::Nearest,
    ));
    let mut window = open(title, [picture.width, picture.height], WindowOptions::default())?;
    window.set_target_fps(60);
    let (mut first, mut was_down) = (None::<[u32; 2]>, false);
    while window.is_open() && !window.is_key_pressed(Key::Escape, KeyRepeat::No) {
        let pointer =
            window.get_mouse_pos(MouseMode::Clamp).map_or([0; 2], |(x, y)| [x as u32, y as u32]);
        let between = |[x, y]: [u32; 2]| {
            Rect::new(
                x.min(pointer[0]),
                y.min(pointer[1]),
                x.abs_diff(pointer[0]),
                y.abs_diff(pointer[1]),
            )
        };
        // The button is only polled, so a tap that is shorter than a frame can be missed.
        let down = window.get_mouse_down(MouseButton::Left) || window.is_key_down(Key::Space);
        if down && !std::mem::replace(&mut was_down, down) {
            match first.replace(pointer).map(between) {
                Some(rect) if rect.w > 2 && rect.h > 2 => {
                    return Ok(Some(rect.scaled(size, frame.dimensions().into())));
                }
                _ => {}
            }
        }
        was_down = down;
        let mut canvas = picture.clone();
        for (rect, place) in first
            .map(between)
            .into_iter()
            .flat_map(|rect| (0..parts[0] * parts[1]).map(move |place| (rect, place)))
        {
            let Rect { x, y, w, h } = rect.part([place % parts[0], place / parts[0]], parts);
            let edges = (x..=x + w)
                .flat_map(|x| [(x, y), (x, y + h)])
                .chain((y..=y + h).flat_map(|y| [(x, y), (x + w, y)]));
            edges.filter(|&(x, y)| x < size[0] && y < size[1]).for_each(|(x, y)| {
                canvas.pixels[(y * size[0] + x) as usize] = 0xFF_FFFF * ((x + y) / 4 % 2)
            });
        }
        show(&mut window, &canvas)?;
    }
    Ok(None)
}
