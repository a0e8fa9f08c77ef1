//! The time and memory that a log of 10,000 turns takes to open. Each command runs in a process of
//! its own: this program again, which then acts as rensaku and reports what it used.

use serde_json::Value;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

const TURNS: usize = 10_000;
const RUNS: usize = 3;
/// Set for the processes that are measured.
const MEASURED: &str = "RENSAKU_BENCH_CHILD";

/// Runs a command, and returns the last line of its stderr.
fn rensaku(folder: &Path, line: &str) -> String {
    let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
    command.args(line.split(' ')).env(MEASURED, "1").current_dir(folder).stdout(Stdio::null());
    let output = command.output().expect("this program starts");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{line}: {said}");
    said.lines().last().unwrap_or_default().into()
}

/// The turns of a real session, over and over.
fn lengthened(log: &str) -> String {
    let lines: Vec<_> = log.lines().collect();
    let [header, turns @ .., end] = &lines[..] else { panic!("the demo's log is not whole") };
    let renumbered = |(turn, line): (usize, &&str)| {
        let mut record: Value = line.parse().expect("the demo's log is JSON");
        record["turn"] = turn.into();
        format!("{record}\n")
    };
    let turns: String = (0..TURNS).zip(turns.iter().cycle()).map(renumbered).collect();
    format!("{header}\n{turns}{end}\n")
}

fn measured() -> ExitCode {
    let start = Instant::now();
    let status = rensaku::cli::main();
    let (wall, cpu) = (start.elapsed(), cpu_time::ProcessTime::now().as_duration());
    // Only Linux tells the peak.
    let about = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = about.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown");
    eprintln!("wall {wall:.2?}, CPU {cpu:.2?}, peak memory {}", peak.trim());
    status
}

fn main() -> std::io::Result<ExitCode> {
    if std::env::var_os(MEASURED).is_some() {
        return Ok(measured());
    }
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    rensaku(folder, "demo --headless --pairs 100 --preset fast --threads 1 --log short.jsonl");
    let log = lengthened(&std::fs::read_to_string(folder.join("short.jsonl"))?);
    std::fs::write(folder.join("long.jsonl"), &log)?;
    println!("The log has {TURNS} turns in {} bytes.", log.len());
    for line in [
        "replay long.jsonl --turns 9999",
        "replay long.jsonl --html long.html",
        "sessions long.jsonl",
    ] {
        (0..RUNS).for_each(|_| println!("{line:<36} {}", rensaku(folder, line)));
    }
    println!("Its page has {} bytes.", folder.join("long.html").metadata()?.len());
    Ok(ExitCode::SUCCESS)
}
