//! The modes that a capture card offers, and which of them to use. Left to itself, a card often sends
//! large raw pictures at a few frames a second.

use crate::devices::{VideoFault, VideoMode};

/// Any rate from here up shows every frame of a game.
const FULL_RATE: f64 = 59.0;
/// With no profile, this size is enough to read and quick to decode.
const USUAL_SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Offer {
    pub mode: VideoMode,
    /// ffmpeg's option for the format that has this mode, and its value.
    pub format: Option<[String; 2]>,
}

impl Offer {
    pub(super) fn options(&self) -> Vec<String> {
        let VideoMode { size: [width, height], rate } = self.mode;
        let size = ["-video_size".into(), format!("{width}x{height}")];
        [size, ["-framerate".into(), rate.to_string()]]
            .into_iter()
            .chain(self.format.clone())
            .flatten()
            .collect()
    }

    fn is_compressed(&self) -> bool {
        self.format.as_ref().is_some_and(|[option, name]| option == "-vcodec" || name == "mjpeg")
    }
}

/// The mode that the user `named`, or else the best one for pictures of about this `size`. A card
/// that lists no modes is asked for the named one, or left in its own.
pub(super) fn choose(
    offers: Vec<Offer>,
    named: Option<VideoMode>,
    size: Option<[u32; 2]>,
) -> Result<Option<Offer>, VideoFault> {
    if offers.is_empty() {
        return Ok(named.map(|mode| Offer { mode, format: None }));
    }
    let size = size.unwrap_or(USUAL_SIZE).map(f64::from);
    // In order of weight: the rate, the profile's shape, its size, no waste, and a raw picture.
    let faults = |offer: &&Offer| {
        let (rate, [width, height]) = (offer.mode.rate, offer.mode.size.map(f64::from));
        let apart = |a: f64, b: f64, steps: f64| ((a / b).ln().abs() * steps) as u32;
        (
            (FULL_RATE - rate).max(0.0).round() as u32,
            apart(width / height, size[0] / size[1], 20.0),
            apart(height, size[1], 100.0),
            apart(rate, named.map_or(60.0, |named| named.rate), 10_000.0),
            offer.is_compressed(),
        )
    };
    // People call 59.94 frames a second 60.
    let is_named = |offer: &&Offer| {
        named.is_none_or(|it| it.size == offer.mode.size && (it.rate - offer.mode.rate).abs() < 0.5)
    };
    let best = offers.iter().filter(is_named).min_by_key(faults);
    best.cloned().map(Some).ok_or_else(|| {
        let mut modes: Vec<_> = offers.iter().map(|offer| offer.mode).collect();
        modes.sort_by(|a, b| b.size.cmp(&a.size).then(b.rate.total_cmp(&a.rate)));
        modes.dedup();
        let modes: Vec<_> = modes.iter().map(VideoMode::to_string).collect();
        VideoFault::NoSuchMode { offered: modes.join(", ") }
    })
}

fn size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once('x')?;
    Some([width.parse().ok()?, height.parse().ok()?])
}

/// Reads lines such as `vcodec=mjpeg  min s=1280x720 fps=10 max s=1280x720 fps=60.0002`.
pub(super) fn of_directshow(log: &str) -> Vec<Offer> {
    let read = |line: &str| {
        let (start, most) = line.split_once(" max s=")?;
        let value = |text: &str, name: &str| {
            Some(text.split_once(name)?.1.split_whitespace().next()?.to_string())
        };
        let format = ["vcodec", "pixel_format"]
            .into_iter()
            .find_map(|name| Some([format!("-{name}"), value(start, &format!(" {name}="))?]))?;
        let size = size(most.split(' ').next()?)?;
        let (least, most): (f64, f64) =
            (value(start, "fps=")?.parse().ok()?, value(most, "fps=")?.parse().ok()?);
        // Any rate between the two may be asked for.
        let rates = [60.0, 50.0, 30.0].into_iter().filter(move |rate| (least..most).contains(rate));
        let offer =
            move |rate| Offer { mode: VideoMode::new(size, rate), format: Some(format.clone()) };
        Some(rates.chain([most]).map(offer))
    };
    log.lines().filter_map(read).flatten().collect()
}

/// Reads lines such as `1280x720@[15.000000 60.000240]fps`. ffmpeg takes only the higher rate.
pub(super) fn of_avfoundation(log: &str) -> Vec<Offer> {
    let read = |line: &str| {
        let (start, rates) = line.trim_end().strip_suffix("]fps")?.split_once("@[")?;
        let (size, rate) = (size(start.rsplit(' ').next()?)?, rates.rsplit(' ').next()?);
        Some(Offer { mode: VideoMode::new(size, rate.parse().ok()?), format: None })
    };
    log.lines().filter_map(read).collect()
}

/// ffmpeg lists the sizes of a V4L2 device without their rates, so the driver is asked.
#[cfg(target_os = "linux")]
pub(super) fn of_v4l2(path: &str) -> Vec<Offer> {
    use linuxvideo::format::{FrameIntervals, FrameSizes};
    /// V4L2's names for formats, and ffmpeg's.
    const FORMATS: [(&[u8; 4], &str); 7] = [
        (b"MJPG", "mjpeg"),
        (b"YUYV", "yuyv422"),
        (b"UYVY", "uyvy422"),
        (b"NV12", "nv12"),
        (b"YU12", "yuv420p"),
        (b"RGB3", "rgb24"),
        (b"BGR3", "bgr24"),
    ];
    let Ok(device) = linuxvideo::Device::open(path) else { return Vec::new() };
    let mut offers = Vec::new();
    for (code, name) in FORMATS {
        let code = linuxvideo::format::PixelFormat::from_fourcc(*code);
        let Ok(FrameSizes::Discrete(sizes)) = device.frame_sizes(code) else { continue };
        for size in sizes.iter().map(|size| [size.width(), size.height()]) {
            let intervals = match device.frame_intervals(code, size[0], size[1]) {
                Ok(FrameIntervals::Discrete(all)) => all.iter().map(|it| *it.fract()).collect(),
                Ok(range) => vec![range.min()],
                Err(_) => continue,
            };
            offers.extend(intervals.iter().map(|interval| Offer {
                mode: VideoMode::new(size, 1.0 / f64::from(interval.as_f32())),
                format: Some(["-input_format".into(), name.into()]),
            }));
        }
    }
    offers
}

#[cfg(not(target_os = "linux"))]
pub(super) fn of_v4l2(_: &str) -> Vec<Offer> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cheap HDMI card: fast only when it compresses, and slow in the mode that it lists first.
    const CARD: &str = "\
[dshow @ 01f2] [info] DirectShow video device options (from video devices)
[dshow @ 01f2] [info]   pixel_format=yuyv422  min s=1920x1080 fps=5 max s=1920x1080 fps=5
[dshow @ 01f2] [info]   vcodec=mjpeg  min s=1920x1080 fps=10 max s=1920x1080 fps=30 (pc, bt470bg/bt709/unknown, center)
[dshow @ 01f2] [info]   vcodec=mjpeg  min s=1280x720 fps=10 max s=1280x720 fps=60.0002
[dshow @ 01f2] [info]   vcodec=mjpeg  min s=640x480 fps=10 max s=640x480 fps=59.9402
[dshow @ 01f2] [info]   pixel_format=yuyv422  min s=640x480 fps=5 max s=640x480 fps=59.9402
[dshow @ 01f2] [info]   unknown compression type 0x35363248  min s=1280x720 fps=5 max s=1280x720 fps=120";

    fn chosen(offers: Vec<Offer>, named: Option<&str>, size: Option<[u32; 2]>) -> String {
        match choose(offers, named.map(|named| named.parse().unwrap()), size) {
            Ok(offer) => offer.iter().flat_map(Offer::options).collect::<Vec<_>>().join(" "),
            Err(fault) => fault.to_string(),
        }
    }

    #[test]
    fn sixty_frames_a_second_come_first_and_then_the_profile_s_shape() {
        let best = |size| chosen(of_directshow(CARD), None, size);
        assert_eq!(best(None), "-video_size 1280x720 -framerate 60 -vcodec mjpeg");
        assert_eq!(best(Some([1920, 1080])), best(None));
        assert_eq!(
            best(Some([960, 720])),
            "-video_size 640x480 -framerate 59.94 -pixel_format yuyv422"
        );
    }

    #[test]
    fn a_named_mode_is_taken_or_else_the_card_s_own_are_listed() {
        let named = |mode| chosen(of_directshow(CARD), Some(mode), None);
        assert_eq!(named("1920x1080@30"), "-video_size 1920x1080 -framerate 30 -vcodec mjpeg");
        assert!(named("640x480@60").contains("-framerate 59.94"));
        assert!(named("1920x1080@60").contains("1920x1080@30, 1920x1080@5, 1280x720@60, "));
        assert_eq!(chosen(vec![], Some("800x600@50"), None), "-video_size 800x600 -framerate 50");
        assert_eq!(chosen(vec![], None, None), "");
    }

    #[test]
    fn a_mac_is_always_given_a_rate_that_its_card_has() {
        let log = "[avfoundation @ 0x7f] [error] Supported modes:\n\
                   [avfoundation @ 0x7f] [error]   1280x720@[1.000000 30.000030]fps\n\
                   [avfoundation @ 0x7f] [error]   1920x1080@[25.000000 25.000000]fps\n";
        assert_eq!(chosen(of_avfoundation(log), None, None), "-video_size 1280x720 -framerate 30");
    }
}
