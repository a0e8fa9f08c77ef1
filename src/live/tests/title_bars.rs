//! Pictures as Windows and macOS capture them: the whole window, with its title bar.

use super::*;
use image::{Rgba, imageops};

/// What surrounds the game's own picture.
#[derive(Clone, Copy, Debug)]
struct Trim {
    scale: u32,
    bar: u32,
    border: u32,
    grey: u8,
}

const WINDOWS: Trim = Trim { scale: 1, bar: 30, border: 1, grey: 240 };
const WITH_A_MENU: Trim = Trim { bar: 50, ..WINDOWS };
const RETINA: Trim = Trim { scale: 2, bar: 56, border: 0, grey: 56 };

impl Trim {
    fn around(self, frame: &Frame) -> Frame {
        let Self { scale, bar, border, grey } = self;
        let (w, h) = (scale * frame.width(), scale * frame.height());
        let game = Frame::from_fn(w, h, |x, y| frame[(x / scale, y / scale)]);
        let mut window =
            Frame::from_pixel(w + 2 * border, h + 2 * border + bar, Rgba([grey, grey, grey, 255]));
        imageops::replace(&mut window, &game, border.into(), (border + bar).into());
        window
    }
}

fn assert_plays(profile: &Profile, look: Look, trim: Trim) {
    let mut game = Match::new(profile, PracticeGame::new(Options::plain(11)), look, 8);
    game.run_until(
        |_, frame| *frame = trim.around(frame),
        |game| game.lockstep.offline.player.is_done(),
    );
    let resyncs = game.lockstep.offline.player.totals().resyncs;
    assert_eq!((game.misdrops(), resyncs), (vec![], 0), "{look} {trim:?}");
}

#[test]
fn a_profile_made_without_a_title_bar_plays_under_one() {
    for trim in [WINDOWS, WITH_A_MENU, RETINA] {
        assert_plays(&profile(Look::Clean), Look::Clean, trim);
    }
    assert_plays(&profile(Look::Analog), Look::Analog, WINDOWS);
}

#[test]
fn a_profile_made_under_a_title_bar_plays_at_another_scale_and_without_it() {
    let (mut profile, Trim { bar, border, .. }) = (profile(Look::Clean), WITH_A_MENU);
    let screen = &mut profile.screen;
    screen.size = [screen.size[0] + 2 * border, screen.size[1] + 2 * border + bar];
    for rect in screen.next.iter_mut().chain([&mut screen.field]) {
        (rect.x, rect.y) = (rect.x + border, rect.y + border + bar);
    }
    for trim in [Trim { scale: 2, ..WITH_A_MENU }, Trim { bar: 0, border: 0, ..WINDOWS }] {
        assert_plays(&profile, Look::Clean, trim);
    }
}
