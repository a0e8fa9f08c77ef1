//! Reads what macOS says of its windows.

use crate::desktop::system::{Listed, WindowId};
use crate::devices::Region;
use core_foundation::array::CFArray;
use core_foundation::base::{CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::geometry::CGRect;
use core_graphics::window::*;
use objc2_app_kit::{NSWindow, NSWorkspace};
use objc2_foundation::{NSNumber, ns_string};

type Description = CFDictionary<CFString, CFType>;

pub(super) struct Described {
    pub window: Listed,
    pub place: Region,
    /// 0 for an ordinary window.
    pub layer: i64,
}

pub(super) fn region(CGRect { origin, size }: CGRect) -> Region {
    Region::new(origin.x as i32, origin.y as i32, size.width as u32, size.height as u32)
}

fn read(description: &Description) -> Option<Described> {
    let value = |key| description.find(CFString::from_static_string(key));
    let number = |key| value(key)?.downcast::<CFNumber>()?.to_i64();
    let text = |key| Some(value(key)?.downcast::<CFString>()?.to_string());
    let bounds = value("kCGWindowBounds")?.downcast::<CFDictionary>()?;
    let place = region(CGRect::from_dict_representation(&bounds)?);
    let on_screen = value("kCGWindowIsOnscreen").and_then(|it| it.downcast::<CFBoolean>());
    let window = Listed {
        id: number("kCGWindowNumber")? as WindowId,
        title: text("kCGWindowName").unwrap_or_default(),
        program: text("kCGWindowOwnerName").unwrap_or_default(),
        size: place.size,
        process: number("kCGWindowOwnerPID").map(|id| id as u32),
        minimised: !on_screen.is_some_and(bool::from),
    };
    Some(Described { window, place, layer: number("kCGWindowLayer")? })
}

pub(super) fn described(which: CGWindowListOption, id: WindowId) -> Vec<Described> {
    let Some(list) = copy_window_info(which | kCGWindowListExcludeDesktopElements, id) else {
        return Vec::new();
    };
    // SAFETY: Apple documents the list as dictionaries whose keys are strings.
    let list = unsafe { CFArray::<Description>::wrap_under_get_rule(list.as_concrete_TypeRef()) };
    list.iter().filter_map(|description| read(&description)).collect()
}

/// The front window comes first. The Dock, whose clear window spans the screen, is left out.
pub(super) fn on_screen() -> Vec<Described> {
    const DOCK_LAYER: i64 = 20;
    let mut windows = described(kCGWindowListOptionOnScreenOnly, kCGNullWindowID);
    windows.retain(|it| it.layer != DOCK_LAYER);
    windows
}

/// `None` if the window has closed. One that is minimised is only in the slower list of all windows.
pub(super) fn one(id: WindowId) -> Option<Described> {
    let find = |which, from| described(which, from).into_iter().find(|it| it.window.id == id);
    find(kCGWindowListOptionIncludingWindow, id)
        .or_else(|| find(kCGWindowListOptionAll, kCGNullWindowID))
}

/// The program that keys go to.
pub(super) fn active_process() -> Option<u32> {
    objc2::rc::autoreleasepool(|_| {
        #[allow(deprecated, reason = "its successor changes only while the main run loop runs")]
        let active = NSWorkspace::sharedWorkspace().activeApplication()?;
        let id = active.objectForKey(ns_string!("NSApplicationProcessIdentifier"))?;
        Some(id.downcast::<NSNumber>().ok()?.as_u32())
    })
}

pub(super) fn native(own: &minifb::Window) -> &NSWindow {
    // SAFETY: minifb's handle is an NSWindow that lives as long as `own`, which can't leave the main
    // thread.
    unsafe { &*own.get_window_handle().cast() }
}
