//! The time and memory that `transcribe` takes on the recordings in `../shared/videos`, and on one
//! that is ten times as long. ffmpeg's share is counted too. Only Linux tells CPU time and memory.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often the processes are looked at.
const POLL: Duration = Duration::from_millis(20);
/// Linux counts CPU time in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;

/// The CPU seconds of all the processes that have ended and been waited for.
fn children_cpu() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(13).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS_A_SECOND)).sum()
}

/// The sum of the peak memories of a running process and of its children, in kB.
fn peak_memory(id: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
    let children: u64 = children.split_whitespace().filter_map(peak_memory).sum();
    Some(peak.split_whitespace().next()?.parse::<u64>().ok()? + children)
}

fn seconds_of(video: &Path) -> f64 {
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -show_entries format=duration -of csv=p=0".split(' ')).arg(video);
    let said = probe.output().expect("ffprobe is installed").stdout;
    String::from_utf8_lossy(&said).trim().parse().expect("the video has a length")
}

fn measure(video: &Path, scratch: &Path) -> std::io::Result<()> {
    let (length, answer) = (seconds_of(video), scratch.join("moves.jsonl"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_rensaku"));
    command.args(["transcribe", "--json"]).arg(video).stdout(fs::File::create(&answer)?);
    let (start, cpu_before, mut peak) = (Instant::now(), children_cpu(), 0);
    let mut child = command.stderr(Stdio::null()).spawn()?;
    while child.try_wait()?.is_none() {
        peak = peak.max(peak_memory(&child.id().to_string()).unwrap_or(0));
        std::thread::sleep(POLL);
    }
    let wall = start.elapsed().as_secs_f64();
    let cpu = children_cpu().zip(cpu_before).map_or(f64::NAN, |(after, before)| after - before);
    assert!(child.wait()?.success(), "{} was not transcribed", video.display());
    let answer = fs::read_to_string(answer)?;
    let lines = answer.lines().filter_map(|line| line.parse::<Value>().ok());
    let moves: u64 = lines.filter_map(|line| line["summary"]["pairs"].as_u64()).sum();
    println!(
        "{:<12} {length:>5.1} s, {moves:>3} moves: wall {wall:.2} s ({:.1} times real time), CPU {cpu:.2} s, peak memory {} MB",
        video.file_name().unwrap_or_default().display(),
        length / wall,
        peak / 1000,
    );
    Ok(())
}

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/videos");
    let files = fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path());
    let mut videos: Vec<PathBuf> =
        files.filter(|it| it.extension() == Some("mp4".as_ref())).collect();
    videos.sort();
    let Some(first) = videos.first() else {
        println!("Nothing was measured: {} has no recordings.", folder.display());
        return Ok(());
    };
    let scratch = tempfile::tempdir()?;
    let long = scratch.path().join("long.mp4");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args("-nostdin -v error -stream_loop 9 -i".split(' ')).arg(first);
    assert!(ffmpeg.args(["-c", "copy"]).arg(&long).status()?.success());
    videos.iter().chain([&long]).try_for_each(|video| measure(video, scratch.path()))
}
