//! Where things are on the desktop, worked out the same way on every system.

use crate::devices::Region;
use crate::vision::Rect;

/// The space between the game's window and the hint window, in pixels.
const GAP: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Monitor {
    pub place: Region,
    /// 1.5 for a monitor that is set to 150%.
    pub scale: f64,
}

/// Whether any of the `others` lies over the parts of a window that are read. When all of the window
/// is read only its middle counts, since a corner of another window over its edge does no harm.
#[cfg_attr(target_os = "macos", allow(dead_code, reason = "macOS keeps covered pixels"))]
pub(super) fn is_covered(window: Region, read: &[Rect], others: &[Region]) -> bool {
    read.iter().any(|&rect| {
        let rect = if rect == Rect::whole(window.size) { rect.part([1, 1], [3, 3]) } else { rect };
        others.iter().any(|other| other.shared_area(window.part(rect)) > 0)
    })
}

/// Whether every pixel of a region shows on some monitor.
pub(super) fn is_on_screen(region: Region, monitors: &[Monitor]) -> bool {
    let shown: u64 = monitors.iter().map(|monitor| monitor.place.shared_area(region)).sum();
    shown >= region.shared_area(region)
}

/// The point of the desktop that shows a pixel of a frame. The frame may have another size than the
/// window, as when the window was resized since.
pub(super) fn on_desktop(window: Region, frame: [u32; 2], pixel: [u32; 2]) -> [i32; 2] {
    let along = |axis: usize| pixel[axis] * window.size[axis] / frame[axis].max(1);
    [0, 1].map(|axis| window.origin[axis] + along(axis) as i32)
}

/// Windows takes the pointer's place in 65,536ths of the rectangle round all monitors. This aims at
/// the middle of the pixel, so that rounding can't miss it.
#[cfg_attr(not(any(windows, test)), allow(dead_code, reason = "only Windows counts so"))]
pub(super) fn normalised(point: [i32; 2], desktop: Region) -> [i32; 2] {
    [0, 1].map(|axis| {
        let along = i64::from(point[axis] - desktop.origin[axis]);
        ((along * 65536 + 32768) / i64::from(desktop.size[axis].max(1))).clamp(0, 65535) as i32
    })
}

/// The size of one of our own windows on a scaled monitor. It grows only as far as it fits.
pub(super) fn scaled_to(size: [usize; 2], monitor: Monitor) -> [usize; 2] {
    let room = |axis: usize| 0.85 * f64::from(monitor.place.size[axis]) / size[axis] as f64;
    let scale = monitor.scale.min(room(0)).min(room(1)).max(1.0);
    size.map(|side| (side as f64 * scale).round() as usize)
}

/// The monitor that shows most of a window.
pub(super) fn monitor_of(window: Region, monitors: &[Monitor]) -> Option<Monitor> {
    monitors.iter().copied().max_by_key(|monitor| monitor.place.shared_area(window))
}

/// Where a window of this size goes: left of the game, or else right of it, and always in sight.
pub(super) fn beside(game: Region, size: [u32; 2], monitors: &[Monitor]) -> [i32; 2] {
    let screen = monitor_of(game, monitors).map_or(game, |monitor| monitor.place);
    let [last_x, last_y] = [0, 1].map(|axis| screen.end()[axis] - size[axis] as i32);
    let y = game.origin[1].min(last_y).max(screen.origin[1]);
    let sides = [game.origin[0] - size[0] as i32 - GAP, game.end()[0] + GAP];
    let shows = |&x: &i32| is_on_screen(Region { origin: [x, y], size }, monitors);
    [sides.into_iter().find(shows).unwrap_or(last_x), y]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A laptop at 150%, with a monitor to its left that reaches higher.
    const MONITORS: [Monitor; 2] = [
        Monitor { place: Region::new(0, 0, 1920, 1080), scale: 1.5 },
        Monitor { place: Region::new(-2560, -360, 2560, 1440), scale: 1.0 },
    ];

    #[test]
    fn the_pointer_reaches_every_pixel_of_every_monitor() {
        let desktop = Region::new(-2560, -360, 4480, 1440);
        for x in -2560..1920 {
            let point = [x, i32::rem_euclid(x, 1440) - 360];
            let sent = normalised(point, desktop);
            let taken = |axis: usize| {
                desktop.origin[axis] + ((sent[axis] as u32 * desktop.size[axis]) >> 16) as i32
            };
            assert_eq!([taken(0), taken(1)], point);
        }
    }

    #[test]
    fn a_pixel_is_found_in_a_window_at_a_negative_place_and_of_another_size() {
        let window = Region::new(-900, -300, 400, 600);
        assert_eq!(on_desktop(window, [400, 600], [10, 20]), [-890, -280]);
        assert_eq!(on_desktop(window, [800, 1200], [10, 20]), [-895, -290]);
    }

    #[test]
    fn a_region_may_span_monitors_but_not_the_gaps_beside_them() {
        assert!(is_on_screen(Region::new(-100, 0, 300, 300), &MONITORS));
        assert!(!is_on_screen(Region::new(-100, -1, 300, 300), &MONITORS));
    }

    #[test]
    fn the_hint_goes_beside_the_game_wherever_there_is_room() {
        let place = |game| beside(game, [200, 400], &MONITORS);
        assert_eq!(place(Region::new(-1500, -200, 640, 480)), [-1712, -200]);
        assert_eq!(place(Region::new(-2500, 900, 640, 480)), [-1848, 680]);
        assert_eq!(place(MONITORS[0].place), [-212, 0]);
        assert_eq!(beside(MONITORS[0].place, [200, 400], &MONITORS[..1]), [1720, 0]);
    }

    #[test]
    fn our_windows_grow_with_the_scale_while_they_fit() {
        assert_eq!(scaled_to([200, 400], MONITORS[0]), [300, 600]);
        assert_eq!(scaled_to([400, 800], MONITORS[0]), [459, 918]);
        assert_eq!(scaled_to([400, 1200], MONITORS[0]), [400, 1200]);
    }

    #[test]
    fn only_what_is_read_must_be_uncovered() {
        let (window, corner) = (Region::new(-600, -300, 300, 300), Region::new(-310, -10, 50, 50));
        assert!(!is_covered(window, &[Rect::whole(window.size)], &[corner]));
        assert!(!is_covered(window, &[Rect::new(0, 0, 290, 300)], &[corner]));
        assert!(is_covered(window, &[Rect::new(0, 0, 291, 300)], &[corner]));
    }
}
