//! Each test makes its own small video with ffmpeg.

use super::{Video, capture_card, ffmpeg};
use crate::devices::{DeviceError, Screen, VideoError, VideoFault};
use crate::vision::Frame;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A test picture in which every frame differs, for ten seconds at 30 frames a second.
const TEN_SECONDS: &str = "-f lavfi -i testsrc=s=64x48:r=30:d=10 -g 30 -pix_fmt yuv420p";

fn make(folder: &tempfile::TempDir, options: &str, name: &str) -> PathBuf {
    let path = folder.path().join(name);
    let mut ffmpeg = Command::new("ffmpeg");
    let made =
        ffmpeg.args(["-nostdin", "-v", "error"]).args(options.split(' ')).arg(&path).status();
    assert!(made.expect("ffmpeg is needed; run scripts/test").success());
    path
}

/// Every frame with its time, and the fault that ended the reading, if any.
fn read(path: &Path, from: u64) -> (Vec<(Duration, Frame)>, Option<VideoFault>) {
    let (mut frames, stop) = (Vec::new(), AtomicBool::new(false));
    let mut read_all = || -> Result<(), DeviceError> {
        let mut video = Video::open(path, Duration::from_secs(from), &stop)?;
        loop {
            frames.push(video.next_frame().map(|(at, frame)| (at, frame.clone()))?);
        }
    };
    match read_all() {
        Err(DeviceError::Ended) => (frames, None),
        Err(DeviceError::Video(VideoError { fault, .. })) => (frames, Some(fault)),
        other => panic!("{other:?}"),
    }
}

fn pictures(frames: &[(Duration, Frame)]) -> Vec<&Frame> {
    frames.iter().map(|frame| &frame.1).collect()
}

#[test]
fn a_sound_video_gives_each_frame_once_and_a_damaged_one_says_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    for (name, options) in [("a.mp4", " -movflags faststart"), ("a.mkv", ""), ("a.avi", "")] {
        let path = make(&folder, &format!("{TEN_SECONDS}{options}"), name);
        let (sound, fault) = read(&path, 0);
        assert!(sound.len() == 300 && fault.is_none(), "{name}: {} frames, {fault:?}", sound.len());
        assert_eq!(sound[150].0, Duration::from_secs(5), "{name}");

        let bytes = fs::read(&path).unwrap();
        let (middle, mut holed) = (bytes.len() * 6 / 10, bytes.clone());
        holed[middle..middle + bytes.len() / 5].fill(0);
        for damaged in [&bytes[..middle], &holed] {
            fs::write(&path, damaged).unwrap();
            let (kept, fault) = read(&path, 0);
            let Some(VideoFault::Damaged { at, .. }) = fault else { panic!("{name}: {fault:?}") };
            assert!((2..7).contains(&at.as_secs()) && kept.len() > 60, "{name}: {at:?}");
            assert!(kept[..60] == sound[..60], "{name}");
        }
    }
}

#[test]
fn damage_in_the_skipped_part_does_not_count() {
    let folder = tempfile::tempdir().unwrap();
    let path = make(&folder, TEN_SECONDS, "a.mp4");
    let (sound, mut bytes) = (read(&path, 0).0, fs::read(&path).unwrap());
    let start = bytes.len() / 4;
    bytes[start..start + 500].fill(0);
    fs::write(&path, bytes).unwrap();
    assert!(matches!(read(&path, 0).1, Some(VideoFault::Damaged { .. })));
    let (rest, fault) = read(&path, 8);
    assert!(fault.is_none() && pictures(&rest) == pictures(&sound[240..]), "{fault:?}");
}

#[test]
fn a_variable_rate_loses_no_frame_and_a_still_picture_is_repeated() {
    let folder = tempfile::tempdir().unwrap();
    // Ten frames a second for five seconds, a still second, and then 50 frames a second.
    let times = "settb=1/1000,setpts='if(lt(N,50),100*N,5000+20*N)'";
    let options = format!(
        "-f lavfi -i testsrc=s=64x48:r=10:d=15 -vf {times} -vsync passthrough -enc_time_base 1/1000 -c:v ffv1"
    );
    let (frames, fault) = read(&make(&folder, &options, "a.mkv"), 0);
    let mut distinct = pictures(&frames);
    distinct.dedup();
    assert!(fault.is_none(), "{fault:?}");
    assert_eq!((distinct.len(), frames.last().unwrap().0.as_millis()), (150, 7980));
    assert!(frames.windows(2).all(|two| (two[1].0 - two[0].0).as_millis() <= 100));
}

#[test]
fn frames_past_about_60_a_second_are_skipped() {
    let folder = tempfile::tempdir().unwrap();
    for (rate, count) in [("60000/1001", 120), ("120", 125)] {
        let path = make(&folder, &format!("-y -f lavfi -i testsrc=s=64x48:r={rate}:d=2"), "a.mkv");
        assert!(read(&path, 0).0.len().abs_diff(count) <= usize::from(count > 120), "{rate}");
    }
}

/// An old x264 wrote 4:4:4 video that decodes rightly only after its first frame has been seen.
#[test]
#[ignore = "needs ../shared"]
fn a_reference_video_is_sound_after_a_skip() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/videos/tsu-30.mp4");
    let (frames, fault) = read(&path, 29);
    assert!(fault.is_none() && frames.len() == 45, "{fault:?}");
}

#[test]
fn skipping_gives_the_same_frames_even_where_seeking_would_not() {
    let folder = tempfile::tempdir().unwrap();
    // A seek in this container lands between keyframes.
    let path = make(&folder, &format!("{TEN_SECONDS} -g 70 -c:v libx264"), "a.ts");
    let (whole, (rest, fault)) = (read(&path, 0).0, read(&path, 6));
    assert!(fault.is_none() && pictures(&rest) == pictures(&whole[180..]), "{fault:?}");
    assert_eq!(rest[0].0, Duration::ZERO);
    assert!(matches!(read(&path, 11).1, Some(VideoFault::SkippedPastEnd { .. })));
}

#[test]
fn a_stop_is_not_taken_for_the_end_or_for_damage() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let mut video =
        Video::open(&make(&folder, TEN_SECONDS, "a.mkv"), Duration::ZERO, &stop).unwrap();
    video.next_frame().unwrap();
    stop.store(true, Ordering::Relaxed);
    assert!(matches!(video.next_frame(), Err(DeviceError::Stopped)));
}

#[test]
fn an_mp4_in_place_of_a_capture_card_gives_every_frame() {
    let folder = tempfile::tempdir().unwrap();
    let path = make(&folder, "-f lavfi -i testsrc=s=64x48:r=30:d=0.6", "a.mp4");
    let capture_card::Input { options, name: input, fix } =
        capture_card::input_of(path.to_str().unwrap(), None, None).unwrap();
    let (_process, decoded) =
        ffmpeg::start(&options, input.as_ref(), Duration::ZERO, ffmpeg::Detail::Full).unwrap();
    let mut count = 0;
    capture_card::each_frame(decoded, fix, |_| count += 1);
    assert_eq!(count, 18);
}
