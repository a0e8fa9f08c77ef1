//! Recordings of the practice game, made in memory and compared with the game's own truth.

mod hidden_row;
mod skins;

use super::*;
use crate::base::random::Random;
use crate::practice::self_player::SelfPlayer;
use crate::practice::{FRAME, Look, Options, Painter, PracticeGame, Skin, Truth};

/// A game, and how it is played.
#[derive(Clone, Copy)]
struct Recording {
    look: Look,
    options: Options,
    /// The player fires any chain of this many links, and makes this share of moves at random.
    links: u32,
    careless: f32,
    pairs: usize,
}

impl Recording {
    fn of(look: Look, seed: u64, pairs: usize) -> Self {
        let options = Options { handling: Skin::of(look).handling, ..Options::plain(seed) };
        Self { look, options, links: 3, careless: 0.1, pairs }
    }

    fn with_garbage(self, garbage: u32) -> Self {
        Self { options: Options { garbage, ..self.options }, ..self }
    }

    /// Shows `see` every `nth` frame, with the pairs that have locked by then, until a moment after
    /// the last of them. The game stands still for as long as `see` returns false.
    fn play(&self, nth: u32, mut see: impl FnMut(Duration, Frame, &[Truth]) -> bool) -> Vec<Truth> {
        let Options { seed, handling, .. } = self.options;
        let mut player = SelfPlayer::new(handling, self.links, self.careless, seed);
        let mut painter = Painter::new(&Skin::of(self.look), seed);
        let (mut game, mut truths) = (PracticeGame::new(self.options), Vec::new());
        let (mut frames, mut frames_left, mut is_running) = (0, 24, true);
        while frames_left > 0 {
            if is_running {
                truths.extend(game.step(FRAME * frames, player.buttons(&game)));
                frames_left -= usize::from(truths.len() >= self.pairs);
            }
            // The other field plays only as it is painted.
            let canvas = painter.paint(&game);
            if frames % nth == 0 {
                is_running = see(FRAME * frames, canvas.to_frame(), &truths);
            }
            frames += 1;
        }
        truths
    }

    /// Reads the frames that `edit` passes, by the built-in profile.
    fn read_edited(
        &self,
        mut edit: impl FnMut(Frame, &[Truth]) -> Option<Frame>,
    ) -> (Transcript, Vec<Truth>) {
        let name = if self.look == Look::Clean { "practice" } else { "practice-analog" };
        let mut reader = RecordingReader::new(Some(&Profile::built_in(name)), None);
        let truths = self.play(3, |at, frame, truths| {
            edit(frame, truths).into_iter().for_each(|frame| reader.watch(at, frame));
            true
        });
        (reader.finish().unwrap().remove(0).transcript, truths)
    }

    fn read(&self) -> (Transcript, Vec<Truth>) {
        self.read_edited(|frame, _| Some(frame))
    }
}

/// A pair of one colour looks the same either way round.
fn is_same(found: &Move, truth: &Truth) -> bool {
    let (pair, placement) = (found.turn.pair, found.turn.placement);
    pair == truth.pair
        && (placement == truth.placement
            || (pair.is_double() && placement == truth.placement.swapped()))
}

#[track_caller]
fn assert_moves(moves: &[Move], truths: &[Truth]) {
    for (turn, (found, truth)) in moves.iter().zip(truths).enumerate() {
        let is_right = is_same(found, truth) && found.turn.chain() == truth.chain;
        assert!(
            is_right,
            "turn {turn}: {} on {} for {truth:?}",
            found.turn.pair, found.turn.before
        );
    }
    assert_eq!(moves.len(), truths.len());
}

#[track_caller]
fn assert_explained((transcript, truths): &(Transcript, Vec<Truth>)) {
    assert_moves(&transcript.moves, truths);
    assert_eq!(transcript.unexplained, []);
}

#[test]
fn chains_and_garbage_are_followed_through_a_noisy_capture_card() {
    let read = Recording::of(Look::Analog, 1, 20).with_garbage(40).read();
    assert_explained(&read);
    let (Transcript { moves, .. }, truths) = &read;
    assert!(moves.iter().zip(truths).all(|(found, truth)| found.turn.before == truth.before));
    assert!(truths.windows(2).any(|two| two[0].board != two[1].before), "no garbage fell");
    assert!(truths.iter().any(|truth| truth.chain.links > 1));
}

#[test]
fn frames_may_be_dropped_doubled_or_black() {
    let (mut random, mut frozen, mut shown) = (Random::new(2), 0, Frame::default());
    assert_explained(&Recording::of(Look::Clean, 2, 30).read_edited(|frame, _| {
        frozen = if frozen == 0 && random.chance(0.05) { 5 } else { frozen.max(1) - 1 };
        if frozen == 0 {
            shown = frame;
        }
        let black = || Frame::from_pixel(shown.width(), shown.height(), [0, 0, 0, 255].into());
        let frame = if random.chance(0.05) { black() } else { shown.clone() };
        random.chance(0.8).then_some(frame)
    }));
}

#[test]
fn the_move_that_fires_a_chain_is_found_though_its_pair_is_never_seen_at_rest() {
    let (mut locked, mut lost) = (0, 0);
    let read = Recording::of(Look::Clean, 3, 29).read_edited(|frame, truths| {
        // From the lock until the first groups have popped.
        let fires = truths.get(locked).is_some_and(|truth| truth.chain.links > 0);
        (locked, lost) = (truths.len(), if fires { 13 } else { lost.max(1) - 1 });
        (lost == 0).then_some(frame)
    });
    assert!(read.1.iter().filter(|truth| truth.chain.links > 0).count() > 1);
    assert_explained(&read);
}

#[test]
fn banners_and_pauses_are_not_moves() {
    let mut recording = Recording::of(Look::Clean, 4, 25);
    recording.options.faults = "banner,pause,lag".parse().unwrap();
    recording.options.fault_every = 3;
    assert_explained(&recording.read());
}

#[test]
fn a_lost_game_is_followed_by_a_new_round() {
    let mut recording = Recording::of(Look::Clean, 5, 30);
    recording.options.faults = "end".parse().unwrap();
    recording.options.fault_every = 10;
    let read = recording.read();
    assert_explained(&read);
    let (Transcript { moves, .. }, truths) = &read;
    let restarts =
        |turn: usize| truths[turn].before.count() == 0 && truths[turn - 1].board.count() > 0;
    assert!((1..moves.len()).any(restarts));
    for turn in 1..moves.len() {
        assert_eq!(moves[turn].round - moves[turn - 1].round, usize::from(restarts(turn)));
    }
}

#[test]
fn a_recording_may_start_in_mid_round_and_end_in_mid_chain() {
    let whole = Recording::of(Look::Clean, 6, 30);
    let truths = whole.play(u32::MAX, |_, _, _| true);
    let last = truths.iter().rposition(|truth| truth.chain.links > 1).unwrap();
    let first = 1 + (4..last).find(|&turn| truths[turn].chain.links == 0).unwrap();
    let mut after_lock = 0;
    let (transcript, _) = Recording { pairs: last + 1, ..whole }.read_edited(|frame, truths| {
        after_lock += usize::from(truths.len() >= first);
        (after_lock > 4).then_some(frame)
    });
    assert_moves(&transcript.moves, &truths[first..=last]);
    assert_eq!(
        (transcript.moves[0].start, transcript.unexplained),
        (Some(Start::MidRound), vec![])
    );
    assert!(transcript.moves[last - first].is_cut_short);
}

#[test]
fn moves_that_are_missing_from_the_recording_are_counted_and_not_made_up() {
    let recording = Recording { links: 9, careless: 0.0, ..Recording::of(Look::Clean, 7, 24) };
    let (transcript, truths) =
        recording.read_edited(|frame, truths| (!(8..16).contains(&truths.len())).then_some(frame));
    let rejoined = transcript.moves.iter().position(|it| it.start == Some(Start::Unexplained));
    let (before, after) = transcript.moves.split_at(rejoined.unwrap());
    assert_moves(&before[..7], &truths[..7]);
    assert_moves(after, &truths[16..]);
    assert!(before.len() <= 8 && transcript.unexplained.len() == 1, "{:?}", transcript.unexplained);
}

#[test]
fn with_no_next_box_the_axis_is_told_as_the_pair_appears() {
    let mut profile = Profile::built_in("practice");
    profile.screen.next.clear();
    let mut reader = RecordingReader::new(Some(&profile), None);
    let truths = Recording::of(Look::Clean, 8, 25).play(3, |at, frame, _| {
        reader.watch(at, frame);
        true
    });
    assert_explained(&(reader.finish().unwrap().remove(0).transcript, truths));
}
