//! Setup beside a running game, or on a recording of one.

use super::{Args, Asker, Destination, Learned, destination, rectangles};
use crate::calibrate::probe::{self, ProbeError, Probed, Prober};
use crate::calibrate::recognise::Recogniser;
use crate::cli::failure::{self, Failure, Outcome, input, note};
use crate::cli::source::{ProfileSource, with_advice};
use crate::cli::stop;
use crate::desktop::{self, DesktopGame, Followed, Listed, Source};
use crate::devices::DeviceError;
use crate::devices::keys::Keys;
use crate::files;
use crate::files::text;
use crate::profile::Profile;
use crate::profile::known::{self, Emulator};
use crate::vision::{Frame, Layout};
use std::sync::atomic::Ordering;
use std::time::Duration;

/// A game that is only watched has this long to show its field.
const SEARCH_LIMIT: Duration = Duration::from_secs(20);

fn progress(progress: &str) {
    note(format!("{progress}..."));
}

pub(super) fn from_game(args: &Args, asker: &Asker) -> Outcome<(Destination, Learned)> {
    let video = args.source.video();
    if stop::flag().load(Ordering::Relaxed) {
        return Err(failure::run(stop::SETUP_STOPPED));
    }
    if let (Some(mut video), Some(path)) = (video?, &args.source.video) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let destination = destination::open(args, &name, Profile::from_toml)?;
        let prober = &mut Prober::watching(&mut video, progress);
        let first = prober.next_frame()?.1;
        // If damage left too little to learn from, the damage is what to report.
        let probed = watch(args, asker, prober, &first, &destination)
            .map_err(|failure| prober.take_recording_error().map_or(failure, Failure::from))?;
        return Ok((destination, with_sample(probed, prober, first)));
    }
    let source = source(args, asker)?;
    let window = source.window().map(|window| &window.first);
    let title = args.source.window.clone().or(window.map(Listed::steady_title));
    let name = title.as_deref().or(args.source.device.as_deref()).unwrap_or("region");
    let destination = destination::open(args, name, Profile::from_toml)?;
    let keys = window
        .filter(|_| !args.watch)
        .map(|window| keys(args, asker, window, &destination))
        .transpose()?;
    let mut game = DesktopGame::open(&source, keys.is_some(), args.stop.arm())?;
    let prober = &mut match keys {
        Some(keys) => Prober::playing(&mut game, keys, progress),
        None => Prober::watching(&mut game, progress),
    };
    // Keys that the user chose may have other jobs, so only an emulator's usual keys have spares.
    let emulator = window.and_then(|window| Emulator::of_window(&window.title, &window.program));
    if let Some(emulator) = emulator.filter(|emulator| emulator.keys() == keys) {
        prober.spare_turn_keys = emulator.spare_turn_keys;
    }
    let first = prober.next_frame()?.1;
    let mut probed = match keys {
        Some(keys) => play(args, asker, prober, &first, keys),
        None => watch(args, asker, prober, &first, &destination),
    }?;
    if let Some(name) =
        window.and_then(|window| known::add_unseen_rules(&mut probed.0, &window.title))
    {
        note(format!(
            "The rules that a minute's play can't show are taken from the built-in profile `{name}`."
        ));
    }
    let profile = &mut probed.0;
    (profile.window, profile.region, profile.device) =
        (title, args.source.region, args.source.device.clone());
    profile.device_mode = args.source.device_mode;
    Ok((destination, with_sample(probed, prober, first)))
}

/// What the flags name, or else the window that the user chooses.
pub(super) fn source(args: &Args, asker: &Asker) -> Outcome<Source> {
    match args.source.live(ProfileSource::default())? {
        Some(source) => Ok(source),
        None => Ok(Source::Window(Followed::new(choose(asker)?, Duration::ZERO))),
    }
}

fn keys(args: &Args, asker: &Asker, window: &Listed, destination: &Destination) -> Outcome<Keys> {
    if let Some(keys) = args.keys {
        return Ok(keys);
    }
    let emulator = || {
        let emulator = Emulator::of_window(&window.title, &window.program)?;
        note(emulator.introduction());
        emulator.keys()
    };
    let usual =
        destination.profile().map(|profile| profile.keys).or_else(emulator).unwrap_or_default();
    if !asker.may_ask() {
        return Ok(usual);
    }
    asker.ask(&format!("The keys [{usual}]"), |answer| {
        if answer.is_empty() { Ok(usual) } else { answer.parse() }
    })
}

fn play(
    args: &Args,
    asker: &Asker,
    prober: &mut Prober,
    first: &Frame,
    keys: Keys,
) -> Outcome<Probed> {
    let given = rectangles::given(args, first)?;
    match probe::play(prober, given.as_ref(), keys) {
        Err(ProbeError::NoAnswer) if first.pixels().all(|pixel| pixel.0[..3] == [0; 3]) => {
            Err(failure::run(
                "the window captures as black, as those drawn by the GPU may; give its place with --region, or choose a software video driver in the game",
            ))
        }
        Err(error @ (ProbeError::NoAnswer | ProbeError::NotFound(_))) if asker.may_ask() => {
            note(format!("warning: {}", explained(&error)));
            let frame = prober.next_frame()?.1;
            let layout = with_next(rectangles::obtain(args, asker, &frame, None, || {
                offer_snapshot(&frame)
            })?)?;
            Ok(probe::play(prober, Some(&layout), keys)?)
        }
        Ok((mut profile, gaps)) if !args.next.is_empty() => {
            profile.screen.next.clone_from(&args.next);
            Ok((profile, gaps))
        }
        probed => Ok(probed?),
    }
}

fn watch(
    args: &Args,
    asker: &Asker,
    prober: &mut Prober,
    first: &Frame,
    destination: &Destination,
) -> Outcome<Probed> {
    let search = || {
        progress("Looking for the field");
        let (mut recogniser, mut start) = (Recogniser::new(None), None);
        let frames = std::iter::from_fn(|| prober.next_frame().ok());
        let mut frames =
            frames.take_while(|(at, _)| *at < *start.get_or_insert(*at) + SEARCH_LIMIT);
        frames.find_map(|(at, frame)| recogniser.watch(at, &frame))
    };
    let earlier = rectangles::earlier(args, first, destination.profile(), search);
    let layout =
        with_next(rectangles::obtain(args, asker, first, earlier, || offer_snapshot(first))?)?;
    let (mut profile, gaps) = probe::watch(prober, &layout)?;
    // Watching shows nothing of the keys and the rules, so what a profile knew of those stays.
    destination.profile().inspect(|earlier| profile.keep_handling_of(earlier));
    profile.keys = args.keys.unwrap_or(profile.keys);
    Ok((profile, gaps))
}

fn with_next(layout: Layout) -> Outcome<Layout> {
    let no_box = || input("following a game needs a NEXT box; give it with --next X,Y,W,H");
    Some(layout).filter(|layout| !layout.next.is_empty()).ok_or_else(no_box)
}

/// The preview should not be of a frame in which NEXT is on the move.
fn with_sample((profile, warnings): Probed, prober: &mut Prober, first: Frame) -> Learned {
    let mut reader = profile.frame_reader();
    let mut frames = (0..40).map_while(|_| Some(prober.next_frame().ok()?.1));
    let steady = frames
        .find(|frame| reader.watch(frame).is_ok_and(|reading| reading.first_pair().is_some()));
    let fault = prober.take_recording_error().map(Failure::from);
    Learned { profile, sample: steady.unwrap_or(first), warnings, fault }
}

/// The error's message, with any flag that would help.
fn explained(error: &ProbeError) -> String {
    match error {
        ProbeError::NoAnswer => format!("{error}. Check --keys too"),
        ProbeError::NotFound(_) => format!("{error}, or give --field and --next"),
        _ => error.to_string(),
    }
}

impl From<ProbeError> for Failure {
    fn from(error: ProbeError) -> Self {
        match error {
            ProbeError::Device(DeviceError::Stopped) => failure::run(stop::SETUP_STOPPED),
            ProbeError::Device(error) => error.into(),
            ProbeError::Learn(_) | ProbeError::Ended => input(error),
            _ => failure::run(explained(&error)),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum BadChoice {
    #[error("give a number from 1 to {0}, or the window's title")]
    NotListed(usize),
    #[error(transparent)]
    Search(#[from] DeviceError),
}

fn choose(asker: &Asker) -> Outcome<Listed> {
    asker.needs("--window TITLE or --image FILE")?;
    let windows = desktop::list().map_err(|error| input(with_advice(&error)))?;
    if windows.is_empty() {
        return Err(input("no window is open; start the game, or give pictures with --image"));
    }
    for (number, window) in (1..).zip(&windows) {
        note(format!(
            "{number:>3}  {} ({}x{})",
            text::excerpt(&window.title),
            window.size[0],
            window.size[1]
        ));
    }
    asker.ask("Which is the game", |answer| match answer.parse::<usize>() {
        Ok(number) => {
            windows.get(number.wrapping_sub(1)).cloned().ok_or(BadChoice::NotListed(windows.len()))
        }
        Err(_) if answer.is_empty() => Err(BadChoice::NotListed(windows.len())),
        Err(_) => Ok(desktop::find(answer, None)?),
    })
}

/// Saves the window's picture, for the user to measure the rectangles in.
fn offer_snapshot(frame: &Frame) {
    let path = files::folders::sessions().with_file_name("setup.png");
    let output = files::Output::new(&path, files::Format::Png, files::Overwrite::OursOnly).ok();
    if output
        .zip(files::picture::png(frame).ok())
        .is_some_and(|(output, png)| output.save(&png).is_ok())
    {
        note(format!(
            "The window's picture is {}. Measure in it, from its top left corner.",
            files::shown(&path)
        ));
    }
}
