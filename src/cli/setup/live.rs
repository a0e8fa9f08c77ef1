//! Setup beside a running game, or on a recording of one.

use super::{Args, Asker, Destination, Learned, rectangles};
use crate::calibrate::probe::{self, Console, ProbeError, Probed};
use crate::cli::failure::{self, Failure, Outcome, input, note};
use crate::cli::source::Remembered;
use crate::cli::stop;
use crate::desktop::{self, Followed, Listed, LiveConsole, Source, VideoConsole};
use crate::devices::keys::Keys;
use crate::files;
use crate::files::text;
use crate::profile::Profile;
use crate::profile::known;
use crate::vision::{Frame, Layout};
use std::time::Duration;

fn news(news: &str) {
    note(format!("{news}..."));
}

pub(super) fn from_game(args: &Args, asker: &Asker) -> Outcome<(Destination, Learned)> {
    if let (Some(video), Some(path)) = (args.source.video()?, &args.source.video) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let destination = Destination::choose(args.out.as_deref(), &name, Profile::from_toml)?;
        let console = &mut VideoConsole { video, stop: stop::flag(), news };
        let first = console.look().map_err(input)?.1;
        let probed = watch(args, asker, console, &first, &destination)?;
        return Ok((destination, with_sample(probed, console, first)));
    }
    let source = source(args, asker)?;
    let window = source.window().map(|window| &window.first);
    let title = args.source.window.clone().or(window.map(|window| window.title.clone()));
    let name = title.as_deref().or(args.source.device.as_deref()).unwrap_or("region");
    let destination = Destination::choose(args.out.as_deref(), name, Profile::from_toml)?;
    let keys = window
        .filter(|_| !args.watch)
        .map(|window| keys(args, asker, window, &destination))
        .transpose()?;
    let console =
        &mut LiveConsole::open(&source, keys, args.stop.arm(), news).map_err(failure::run)?;
    let first = console.look().map_err(failed)?.1;
    let mut probed = match keys {
        Some(keys) => play(args, asker, console, &first, keys),
        None => watch(args, asker, console, &first, &destination),
    }?;
    if let Some(name) =
        window.and_then(|window| known::add_unseen_rules(&mut probed.0, &window.title))
    {
        note(format!(
            "Rules that a minute can't show are taken from the built-in profile `{name}`."
        ));
    }
    let profile = &mut probed.0;
    (profile.window, profile.region, profile.device) =
        (title, args.source.region, args.source.device.clone());
    Ok((destination, with_sample(probed, console, first)))
}

/// What the flags name, or else the window that the user chooses.
pub(super) fn source(args: &Args, asker: &Asker) -> Outcome<Source> {
    match args.source.live(Remembered::default())? {
        Some(source) => Ok(source),
        None => Ok(Source::Window(Followed::new(choose(asker)?, Duration::ZERO))),
    }
}

fn keys(args: &Args, asker: &Asker, window: &Listed, destination: &Destination) -> Outcome<Keys> {
    if let Some(keys) = args.keys {
        return Ok(keys);
    }
    let emulator = || {
        let (name, keys) = known::default_keys(&format!("{} {}", window.title, window.program))?;
        note(format!("This looks like {name}, whose usual keys are {keys}."));
        Some(keys)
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
    console: &mut impl Console,
    first: &Frame,
    keys: Keys,
) -> Outcome<Probed> {
    let given = rectangles::given(args, first)?;
    match probe::probe(console, given.as_ref(), keys) {
        Err(ProbeError::NoAnswer) if first.pixels().all(|pixel| pixel.0[..3] == [0; 3]) => {
            Err(failure::run(
                "the window captures as black, as those drawn by the GPU may; give its place with --region, or choose a software video driver in the game",
            ))
        }
        Err(error @ (ProbeError::NoAnswer | ProbeError::NotFound(_))) if asker.may_ask() => {
            note(format!("warning: {error}"));
            let frame = console.look().map_err(failed)?.1;
            let layout = with_next(rectangles::obtain(args, asker, &frame, None, || {
                offer_snapshot(&frame)
            })?)?;
            probe::probe(console, Some(&layout), keys).map_err(failed)
        }
        Ok((mut profile, gaps)) if !args.next.is_empty() => {
            profile.screen.next.clone_from(&args.next);
            Ok((profile, gaps))
        }
        probed => probed.map_err(failed),
    }
}

fn watch(
    args: &Args,
    asker: &Asker,
    console: &mut impl Console,
    first: &Frame,
    destination: &Destination,
) -> Outcome<Probed> {
    let layout = with_next(rectangles::obtain(args, asker, first, destination.profile(), || {
        offer_snapshot(first)
    })?)?;
    let (mut profile, gaps) = probe::watch(console, &layout).map_err(failed)?;
    // Watching shows nothing of the keys and the rules, so what a profile knew of those stays.
    if let Some(before) = destination.profile() {
        (profile.keys, profile.timing, profile.rules) = (before.keys, before.timing, before.rules);
    }
    profile.keys = args.keys.unwrap_or(profile.keys);
    Ok((profile, gaps))
}

fn with_next(layout: Layout) -> Outcome<Layout> {
    let boxless = || input("following a game needs a NEXT box; give it with --next X,Y,W,H");
    Some(layout).filter(|layout| !layout.next.is_empty()).ok_or_else(boxless)
}

/// The preview should not be of a frame in which NEXT is on the move.
fn with_sample((profile, warnings): Probed, console: &mut impl Console, first: Frame) -> Learned {
    let mut eye = profile.frame_reader();
    let mut frames = (0..40).map_while(|_| Some(console.look().ok()?.1));
    let steady =
        frames.find(|frame| eye.watch(frame).is_ok_and(|reading| reading.first_pair().is_some()));
    Learned { profile, sample: steady.unwrap_or(first), warnings }
}

fn failed(error: ProbeError) -> Failure {
    match error {
        ProbeError::Learn(_) | ProbeError::Ended => input(error),
        _ => failure::run(error),
    }
}

fn choose(asker: &Asker) -> Outcome<Listed> {
    asker.needs("--window TITLE or --image FILE")?;
    let windows = desktop::list().map_err(input)?;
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
        Ok(number) => windows
            .get(number.wrapping_sub(1))
            .cloned()
            .ok_or(format!("give a number from 1 to {}", windows.len())),
        Err(_) if answer.is_empty() => Err("give its number or its title".into()),
        Err(_) => desktop::find(answer, None),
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
