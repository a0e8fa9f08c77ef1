use super::probe::probe;
use super::*;
use crate::devices::keys::Keys;
use crate::practice::lockstep::SimulatedGame;
use crate::practice::{Look, Options, PracticeGame, Skin};
use crate::profile::Profile;
use crate::profile::document::{edited, render, updated};
use crate::puyo::Board;
use crate::vision::turn::Signal;
use crate::vision::{Frame, Layout, Picture, Rect};

fn layout() -> Layout {
    Layout::new(
        [400, 520],
        Rect::new(20, 20, 240, 480),
        vec![Rect::new(284, 52, 40, 80), Rect::new(336, 92, 40, 80)],
    )
}

fn seen(frame: &Frame) -> Observations {
    Observations {
        frames: vec![CellSamples::of(frame, &layout()).unwrap()],
        ..Observations::default()
    }
}

fn picture(board: &Board) -> Frame {
    SimulatedGame::new(
        PracticeGame::new(Options::plain(1)).starting_on(*board),
        &Skin::of(Look::Clean),
        0,
    )
    .frame()
}

#[test]
fn probing_learns_the_practice_game_in_both_looks() {
    for (seed, look, colours) in
        [(1, Look::Clean, 5), (2, Look::Clean, 3), (3, Look::Analog, 4), (4, Look::Analog, 4)]
    {
        let (mut options, crossed) = (Options { colours, ..Options::plain(seed) }, seed == 2);
        options.handling.crossed = crossed;
        let mut game = SimulatedGame::new(PracticeGame::new(options), &Skin::of(look), seed);
        let given = (seed % 2 == 0).then(layout);
        let (profile, gaps) = probe(&mut game, given.as_ref(), Keys::default()).unwrap();
        let context = format!("{seed} {look}: {}", render(&profile));
        assert_eq!((gaps.len(), profile.colours.pieces().count()), (0, colours), "{context}");
        assert_eq!(profile.rules.spawn(), Profile::built_in("practice").rules.spawn(), "{context}");
        assert!(
            (430..=520).contains(&profile.timing.row_ms) && profile.timing.turn_gap_ms == 0,
            "{context}"
        );
        assert!(
            profile.turn.signals.contains(&Signal::Background)
                && (280..400).contains(&profile.turn.slide_ms),
            "{context}"
        );
        assert_eq!(
            (profile.vote.is_noisy(), profile.keys.cw == Keys::default().ccw),
            (look == Look::Analog, crossed),
            "{context}"
        );
    }
}

#[test]
fn probing_drops_a_turn_key_that_does_nothing_and_finds_a_spare() {
    use crate::devices::keys::Key;
    let cases =
        [("cw=x,ccw=q", "cw=x", 1), ("cw=q,ccw=x", "cw=x", 1), ("cw=q,ccw=z", "cw=x,ccw=z", 0)];
    for (seed, (given, expected, warnings)) in (1..).zip(cases) {
        let game = PracticeGame::new(Options::plain(seed));
        let mut game = SimulatedGame::new(game, &Skin::of(Look::Clean), seed);
        let mut prober = probe::Prober::playing(&mut game, given.parse().unwrap(), |_| {});
        prober.spare_turn_keys = vec![Key::Char('x')];
        let (profile, gaps) =
            probe::play(&mut prober, Some(&layout()), given.parse().unwrap()).unwrap();
        assert_eq!((profile.keys, gaps.len()), (expected.parse().unwrap(), warnings), "{gaps:?}");
    }
}

#[test]
fn a_profile_from_one_picture_reads_another_at_any_scale() {
    let first = picture(&"RGBYP./GBYPRR/#YPRGB".parse().unwrap());
    let profile = learn(&layout(), &seen(&first)).unwrap();
    let board: Board = "#....P/YY.#BP/RG#GBB/RRGGY#".parse().unwrap();
    for [width, height] in [[400, 520], [200, 260], [700, 910]] {
        let frame =
            image::imageops::resize(&picture(&board), width, height, image::imageops::Triangle);
        let mut field = profile.frame_reader().read(&frame).unwrap().field;
        assert!(field.0[2][11].unwrap().colour().is_some(), "the falling pair is reported too");
        field.0[2][11] = Some(board.get(2, 11));
        assert_eq!(field.rows(), Picture::from(&board).rows(), "{width}");
    }
}

#[test]
fn a_dull_piece_that_reaches_into_the_corners_of_next_is_still_a_colour() {
    use crate::vision::colour::Rgb;
    let (dull, behind) = (Rgb([137, 60, 144]), Rgb([0, 140, 140]));
    let mut seen = seen(&picture(&"RGBY../GBYRRG".parse().unwrap()));
    // Like a heart, it fills the upper corners. The second box is cut off, and it fills that one whole.
    let heart = std::array::from_fn(|at| if at < 56 { dull } else { behind });
    seen.frames[0].next = vec![[heart; 2], [[dull; 64]; 2]];
    let colours = learn(&layout(), &seen).unwrap().colours;
    assert!(colours.pieces().any(|(_, shade)| shade == dull), "{colours:?}");
}

#[test]
fn a_picture_with_no_pieces_is_refused() {
    assert_eq!(learn(&layout(), &seen(&Frame::new(400, 520))), Err(LearnError::NoPieces));
}

#[test]
fn every_built_in_profile_survives_being_written() {
    for (name, _) in crate::profile::puyo::BUILT_IN {
        let profile = Profile::built_in(name);
        let mut again = Profile::from_toml(&render(&profile)).unwrap();
        again.learned.clone_from(&profile.learned);
        assert_eq!(again, profile);
    }
}

#[test]
fn a_second_setup_keeps_comments_and_edits_and_replaces_the_rest() {
    let first = Profile::built_in("practice");
    let mine =
        render(&first).replace("hold_ms = 42", "# My emulator is slow.\nhold_ms = 60 # tried 50");
    let mut second = edited(&first, "timing.row_ms=300").unwrap();
    second.colours.red = None;
    let (text, kept) = updated(&mine, &second, &[]).unwrap();
    assert!(text.contains("# My emulator is slow.\nhold_ms = 60 # tried 50"));
    let merged = Profile::from_toml(&text).unwrap();
    assert_eq!(
        (merged.timing.row_ms, merged.colours.red, kept),
        (300, None, vec!["timing.hold_ms".to_string()])
    );
    assert_eq!(updated(&text, &second, &[]).unwrap().0, text);
    let (forced, _) = updated(&text, &second, &["timing.hold_ms".into()]).unwrap();
    assert!(forced.contains("hold_ms = 42 # tried 50"));
}

#[test]
fn a_damaged_profile_says_what_to_mend() {
    let fault = |from: &str, to: &str| {
        Profile::from_toml(&render(&Profile::built_in("practice")).replace(from, to))
            .unwrap_err()
            .to_string()
    };
    assert!(fault("hold_ms", "hold_sm").contains("did you mean `hold_ms`?"));
    assert!(fault("20,20,240,480", "300,20,240,480").contains("outside the picture"));
    assert!(fault("spawn_column = 2", "spawn_column = 6").contains("set it from 0 to 5"));
    assert!(fault("cw = \"x\"", "cw = \"Left\"").contains("two jobs"));
}

/// A board, and how the practice game's profile reads a spoilt picture of it.
fn misread(spoil: impl Fn(Frame) -> Frame) -> Vec<String> {
    let board: Board = "#....P/YY.#BP/RG#GBB/RRGGY#".parse().unwrap();
    let frame = spoil(picture(&board));
    let reading = Profile::built_in("practice").frame_reader().read(&frame).unwrap();
    let (mut seen, truth) = (reading.field, Picture::from(&board));
    seen.0[2][11] = truth.get(2, 11);
    assert!(reading.pairs().iter().all(|pair| !pair.contains('?')), "{:?}", reading.pairs());
    seen.rows()
        .into_iter()
        .zip(truth.rows())
        .filter(|(seen, truth)| seen != truth)
        .map(|row| row.0)
        .collect()
}

fn toned(mut frame: Frame, level: impl Fn(u32, f32) -> f32) -> Frame {
    for (_, y, pixel) in frame.enumerate_pixels_mut() {
        pixel.0[..3].iter_mut().for_each(|channel| *channel = level(y, f32::from(*channel)) as u8);
    }
    frame
}

#[test]
fn washed_out_dimmed_and_scanlined_pictures_read_the_same() {
    assert_eq!(misread(|frame| toned(frame, |_, level| 95.0 + 0.6 * level)), [""; 0]);
    assert_eq!(
        misread(|frame| toned(frame, |_, level| 255.0 * (level / 255.0).powf(0.6))),
        [""; 0]
    );
    assert_eq!(misread(|frame| toned(frame, |_, level| 0.42 * level)), [""; 0]);
    assert_eq!(
        misread(|frame| toned(frame, |y, level| level * [1.0, 0.5][y as usize % 2])),
        [""; 0]
    );
}

#[test]
fn a_poor_jpeg_reads_the_same() {
    let squeezed = |frame: Frame| {
        let (rgb, mut bytes) = (image::DynamicImage::from(frame).into_rgb8(), Vec::new());
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 35)
            .encode_image(&rgb)
            .unwrap();
        image::load_from_memory(&bytes).unwrap().into_rgba8()
    };
    assert_eq!(misread(squeezed), [""; 0]);
}

#[test]
fn a_window_of_another_shape_or_scale_reads_the_same() {
    let stretched = |size: [u32; 2]| {
        move |frame: Frame| {
            image::imageops::resize(&frame, size[0], size[1], image::imageops::Triangle)
        }
    };
    assert_eq!(misread(stretched([800, 1040])), [""; 0]);
    assert_eq!(misread(stretched([560, 480])), [""; 0]);
    for ([width, height], [x, y]) in [
        ([900, 520], [250, 0]),
        ([400, 700], [0, 90]),
        ([520, 676], [60, 78]),
        ([640, 600], [0, 0]),
    ] {
        let framed = |frame: Frame| {
            let mut window = Frame::new(width, height);
            image::imageops::replace(&mut window, &frame, x, y);
            window
        };
        assert_eq!(misread(framed), [""; 0], "{width}x{height}");
    }
}

#[test]
fn each_capture_card_gets_its_own_palette_and_a_blue_field_is_no_piece() {
    // This card turns every hue, and the field behind the pieces is as blue as they are.
    let captured = |board: &str| {
        let mut frame = image::imageops::huerotate(&picture(&board.parse().unwrap()), 14);
        let dark =
            frame.pixels_mut().filter(|pixel| pixel.0[..3].iter().all(|&channel| channel < 50));
        dark.for_each(|pixel| pixel.0 = [20, 40, 130, 255]);
        frame
    };
    let profile = learn(&layout(), &seen(&captured("RGBYP./GBYPRR/#YPRGB"))).unwrap();
    let rows = profile.frame_reader().read(&captured("B....B/BB#.YB")).unwrap().field.rows();
    assert_eq!(rows[8..], ["......", "......", "B....B", "BB#.YB"]);
}

#[test]
fn a_game_that_ignores_the_keys_is_reported_and_not_guessed_at() {
    let ignores_keys = PracticeGame::new(Options { drop_keys: 1.0, ..Options::plain(1) });
    let error = probe(
        &mut SimulatedGame::new(ignores_keys, &Skin::of(Look::Clean), 1),
        None,
        Keys::default(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("input driver"), "{error}");
}
