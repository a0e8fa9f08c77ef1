//! Whole games against the practice game in memory: pixels in, keys out, on a simulated clock.

mod faults;
mod hints;
mod no_setup;
mod skins;
mod title_bars;
mod versus;

use super::messages::Waiting;
use super::*;
use crate::planner::{Budget, Planner, Preset, Settings};
use crate::practice::lockstep::{Lockstep, SimulatedGame};
use crate::practice::{Look, Options, PracticeGame, Skin, Truth};
use crate::profile::Profile;
use crate::puyo::Rules;
use crate::puyo::queue::Queue;
use crate::session::{Header, Log, TurnRecord};
use crate::tracker::Cause;
use crate::tracker::Resync;
use crate::vision::turn::Signal;
use crate::vision::{Frame, Picture};
use std::time::Duration;

struct Match {
    lockstep: Lockstep,
    turns: Vec<TurnRecord>,
    waits: Vec<Waiting>,
    header: Header,
    /// For each pair that has locked, the turns reported by then.
    locked: Vec<usize>,
}

/// For the measurements, with `TRACE=debug`, or `TRACE=trace` for every frame.
fn trace_if_asked() {
    if let Ok(level) = std::env::var("TRACE") {
        let lines =
            tracing_subscriber::fmt().with_max_level(level.parse::<tracing::Level>().unwrap());
        lines.with_target(false).with_ansi(false).without_time().init();
    }
}

fn profile(look: Look) -> Profile {
    Profile::built_in(if look == Look::Clean { "practice" } else { "practice-analog" })
        .with_versus(None)
}

fn only(signals: &[Signal], look: Look) -> Profile {
    let mut profile = profile(look);
    profile.turn.signals = signals.to_vec();
    profile
}

/// Runs of equal pairs, which leave NEXT as it was.
fn repetitive() -> PracticeGame {
    let queue =
        Queue::parse_all("0 RG BY BY BY BY GG GG GG YR YR RB RB RB RB GY").unwrap().remove(0);
    PracticeGame::dealing(queue, Options::plain(0))
}

impl Match {
    fn new(profile: &Profile, game: PracticeGame, look: Look, pairs: usize) -> Self {
        Self::on(profile, SimulatedGame::new(game, &Skin::of(look), 1), pairs)
    }

    /// For tests that match every pair with a turn. The value network soon builds a tall column, and so does a
    /// long chain: a pair that is pushed onto it locks before its turn begins, and a piece in the hidden row can't be seen.
    fn kept_low(profile: &Profile, game: PracticeGame, look: Look, pairs: usize) -> Self {
        let simulated = SimulatedGame::new(game, &Skin::of(look), 1);
        let mut profile = profile.clone();
        profile.fire_chain = Some(7);
        Self::with_preset(
            "tests/fixtures/fast-v3.toml",
            &profile,
            simulated,
            Limits::pairs(Some(pairs)),
        )
    }

    fn on(profile: &Profile, simulated: SimulatedGame, pairs: usize) -> Self {
        Self::with_preset("fast", profile, simulated, Limits::pairs(Some(pairs)))
    }

    fn with_preset(
        preset: &str,
        profile: &Profile,
        simulated: SimulatedGame,
        limits: Limits,
    ) -> Self {
        let colours = profile.colours.pieces().count().min(profile.rules.colours.unwrap_or(5));
        let mut preset = crate::planner::load_preset(preset).unwrap();
        preset.fire_chain = profile.fire_chain.or(preset.fire_chain);
        let settings = Settings { preset, seed: 1, colours, weights: None, form: None };
        let header = Header::new(
            String::new(),
            profile.clone(),
            settings.clone(),
            Steering::new(profile).rules(),
        );
        let planning = (Planner::with(settings, 1), Budget::nodes(15_000));
        let lockstep = Lockstep::new(Bot::new(profile, limits), profile, planning, simulated);
        Self { lockstep, header, turns: Vec::new(), waits: Vec::new(), locked: Vec::new() }
    }

    fn step(&mut self, tamper: impl FnOnce(&mut Frame)) {
        for report in self.lockstep.step(tamper) {
            match report {
                Report::Turn(record, _) => self.turns.push(*record),
                Report::Waiting(why) => self.waits.push(why),
                Report::Hint(_) => {}
            }
        }
        self.locked.resize(self.lockstep.simulated.truths.len(), self.turns.len());
    }

    /// The turn that knew this pair of the game's, and the board that it fell on.
    fn turn_for(&self, pair: usize) -> Option<&TurnRecord> {
        let truth = &self.lockstep.simulated.truths[pair];
        let near = self.turns.iter().skip(self.locked[pair].saturating_sub(1)).take(2);
        let same = |turn: &&TurnRecord| {
            turn.pair == truth.pair && Picture::from(&turn.board) == Picture::from(&truth.before)
        };
        near.into_iter().find(same)
    }

    fn as_planned(&self) -> usize {
        let truths = self.lockstep.simulated.truths.iter().enumerate();
        let planned = |(pair, truth): &(usize, &Truth)| {
            self.turn_for(*pair).is_some_and(|turn| {
                turn.placement == truth.placement
                    || (turn.pair.is_double() && turn.placement.swapped() == truth.placement)
            })
        };
        truths.filter(planned).count()
    }

    fn verified(&self) -> Result<(), String> {
        let log = Log { header: self.header.clone(), turns: self.turns.clone(), end: None };
        verify(&log, 1, || {}).map_err(|difference| difference.to_string())
    }

    fn clean(options: Options, pairs: usize) -> Self {
        Self::new(&profile(Look::Clean), PracticeGame::new(options), Look::Clean, pairs)
    }

    fn run_until(
        &mut self,
        mut tamper: impl FnMut(Duration, &mut Frame),
        done: impl Fn(&Self) -> bool,
    ) {
        while !done(self) {
            let now = self.lockstep.simulated.now;
            assert!(
                now.as_secs() < 30 + 3 * self.turns.len() as u64,
                "stalled after {} pairs",
                self.turns.len()
            );
            self.step(|frame| tamper(now, frame));
        }
    }

    fn run_for(&mut self, seconds: u64) {
        let end = self.lockstep.simulated.now + Duration::from_secs(seconds);
        self.run_until(|_, _| {}, |game| game.lockstep.simulated.now >= end);
    }

    fn finish(mut self) -> Self {
        self.run_until(|_, _| {}, |game| game.lockstep.offline.player.is_done());
        self
    }

    /// The turns on which the game's own truth differs from the plan.
    fn misdrops(&self) -> Vec<usize> {
        let truths = &self.lockstep.simulated.truths;
        assert_eq!(truths.len(), self.turns.len(), "every pair is played, the first too");
        let outcome = |turn: &TurnRecord| {
            turn.board.after(turn.pair, turn.placement, &crate::puyo::Rules::TSU).0
        };
        let wrong = self
            .turns
            .iter()
            .zip(truths)
            .filter(|(turn, truth)| turn.pair != truth.pair || outcome(turn) != truth.board);
        wrong.map(|(turn, _)| turn.turn).collect()
    }

    fn resyncs(&self, why: Resync) -> usize {
        self.turns.iter().filter(|turn| turn.resync == Some(why)).count()
    }

    fn assert_in_step(&self) {
        let (last, truth) =
            (self.turns.last().unwrap(), self.lockstep.simulated.truths.last().unwrap());
        assert_eq!((last.pair, last.placement), (truth.pair, truth.placement));
        assert_eq!(
            last.board.after(last.pair, last.placement, &crate::puyo::Rules::TSU).0,
            truth.board
        );
    }
}

#[test]
fn it_builds_and_fires_in_both_looks_on_the_background_alone() {
    for look in [Look::Clean, Look::Analog] {
        let game = Match::new(
            &only(&[Signal::Background], look),
            PracticeGame::new(Options::plain(11)),
            look,
            55,
        )
        .finish();
        let (totals, truths) =
            (game.lockstep.offline.player.totals(), &game.lockstep.simulated.truths);
        assert_eq!((game.misdrops(), totals.resyncs), (vec![], 0), "{look}");
        assert!(game.turns[1..].iter().all(|turn| turn.signal == Cause::Background));
        assert!(totals.max_chain >= 10, "{look}: {totals:?}");
        assert_eq!(
            totals.score,
            truths.iter().map(|truth| u64::from(truth.chain.score)).sum::<u64>()
        );
    }
}

#[test]
fn it_climbs_over_columns_of_twelve_and_lands_as_planned() {
    let game = Match::clean(Options::plain(3), 90).finish();
    let low = Rules { climbs: false, ..game.header.rules };
    let truths = &game.lockstep.simulated.truths;
    let climbs: Vec<_> = (0..truths.len())
        .filter(|&pair| !low.moves(&truths[pair].before).contains(truths[pair].placement))
        .collect();
    assert!(climbs.len() >= 2, "{climbs:?}");
    for pair in climbs {
        assert_eq!(game.turn_for(pair).unwrap().placement, truths[pair].placement, "pair {pair}");
    }
    assert_eq!(game.verified(), Ok(()));
}

#[test]
fn equal_pairs_in_a_row_are_each_played_by_either_kind_of_signal() {
    for signals in [&[Signal::Background][..], &[Signal::Change, Signal::Spawn]] {
        for look in [Look::Clean, Look::Analog] {
            let game = Match::new(&only(signals, look), repetitive(), look, 16).finish();
            assert_eq!(game.misdrops(), [0usize; 0], "{signals:?} {look}");
            assert!(game.turns[1..].iter().all(|turn| turn.signal != Cause::Sighted));
        }
    }
}

#[test]
fn one_next_box_is_enough() {
    let mut profile = profile(Look::Clean);
    profile.screen.next.truncate(1);
    let game = Match::new(&profile, repetitive(), Look::Clean, 16).finish();
    assert_eq!(game.misdrops(), [0usize; 0]);
    assert!(game.turns.iter().all(|turn| turn.search.pairs.len() == 2));
}

#[test]
fn it_joins_in_mid_game() {
    let heap = "#....Y/RG#.BY/RRGBBR".parse().unwrap();
    let game = Match::new(
        &profile(Look::Clean),
        PracticeGame::new(Options::plain(2)).starting_on(heap),
        Look::Clean,
        6,
    )
    .finish();
    assert_eq!(
        (game.turns[0].board, game.turns[0].resync, game.misdrops()),
        (heap, Some(Resync::Joined), vec![])
    );
}

#[test]
fn garbage_is_a_resync_and_costs_no_move() {
    let game = Match::clean(Options { garbage: 60, ..Options::plain(3) }, 30).finish();
    assert_eq!(game.as_planned(), 30);
    let unexplained = game.turns.iter().find(|turn| turn.resync == Some(Resync::Unexplained));
    assert!(game.resyncs(Resync::Garbage) >= 3 && unexplained.is_none(), "{unexplained:?}");
}

#[test]
fn missed_keys_are_mostly_made_good_and_the_rest_are_counted() {
    let game = Match::clean(Options { drop_keys: 0.12, ..Options::plain(4) }, 45).finish();
    assert!(game.turns.iter().any(|turn| turn.pressed.len() > 5));
    assert!(game.misdrops().len() <= 2, "{:?}", game.misdrops());
    assert_eq!(game.lockstep.offline.player.totals().misdrops, game.misdrops().len());
}

#[test]
fn a_misdrop_is_seen_at_the_next_turn() {
    // Someone leans on Left for a while, so no correction can help.
    let practice = PracticeGame::new(Options::plain(5));
    let mut game = Match::kept_low(&profile(Look::Clean), practice, Look::Clean, 30);
    game.run_until(|_, _| {}, |game| game.turns.len() == 5);
    game.lockstep.simulated.set(crate::devices::keys::Button::Left, true);
    let end = game.lockstep.simulated.now + Duration::from_millis(1500);
    while game.lockstep.simulated.now < end {
        game.lockstep.simulated.set(crate::devices::keys::Button::Left, true);
        let next = game.lockstep.simulated.now + Duration::from_millis(1);
        game.run_until(|_, _| {}, |game| game.lockstep.simulated.now >= next);
    }
    game.lockstep.simulated.set(crate::devices::keys::Button::Left, false);
    game.run_until(
        |_, _| {},
        |game| game.turns.len() == 12 && game.lockstep.simulated.truths.len() == 12,
    );
    assert!(!game.misdrops().is_empty());
    assert_eq!(game.resyncs(Resync::Misdrop), game.misdrops().len());
    game.assert_in_step();
}

#[test]
fn glitched_frames_and_a_banner_change_nothing() {
    let mut game = Match::clean(Options::plain(6), 14);
    let mut frames = 0;
    let spoil = |_, frame: &mut Frame| {
        frames += 1;
        for (x, y, pixel) in frame.enumerate_pixels_mut() {
            if frames % 23 == 0 {
                pixel.0.rotate_left(1);
            } else if (30..250).contains(&x)
                && (140..200).contains(&y)
                && frames > 200
                && frames < 400
            {
                pixel.0 = [250, 200, 40, 255];
            }
        }
    };
    game.run_until(spoil, |game| game.lockstep.offline.player.is_done());
    assert_eq!((game.misdrops(), game.lockstep.offline.player.totals().resyncs), (vec![], 0));
}

#[test]
fn without_the_focus_it_presses_nothing_and_then_carries_on() {
    let mut game = Match::clean(Options::plain(7), 12);
    game.run_until(|_, _| {}, |game| game.lockstep.simulated.truths.len() == 4);
    game.lockstep.focused = false;
    game.run_for(9);
    let alone = &game.lockstep.simulated.truths[4..];
    assert!(!alone.is_empty() && alone.iter().all(|truth| truth.first_key_ms.is_none()));
    assert_eq!(game.waits, [Waiting::Focus]);
    game.lockstep.focused = true;
    let game = game.finish();
    assert_eq!(game.lockstep.offline.player.totals().resyncs, 0);
    game.assert_in_step();
}

#[test]
fn it_waits_out_a_pause() {
    let mut game = Match::clean(Options::plain(8), 10);
    game.run_until(|_, _| {}, |game| game.turns.len() == 4);
    game.lockstep.simulated.paused = true;
    game.run_for(20);
    assert_eq!((game.turns.len(), &game.waits[..]), (4, &[Waiting::Pair][..]));
    game.lockstep.simulated.paused = false;
    game.finish().assert_in_step();
}

/// Run with `--nocapture` for the figures.
#[test]
fn the_analog_look_fools_single_frames_but_not_the_vote() {
    use crate::puyo::{Board, Cell, Colour, VISIBLE, WIDTH};
    use crate::vision::vote::FieldVote;
    let board: Board = "GYRBGY/RBGYRB/".repeat(4).parse().unwrap();
    let profile = profile(Look::Analog);
    let mut simulated = SimulatedGame::new(
        PracticeGame::new(Options::plain(1)).starting_on(board),
        &Skin::of(Look::Analog),
        77,
    );
    simulated.paused = true;
    let (mut reader, cells) =
        (profile.frame_reader(), || (0..WIDTH).flat_map(|x| (0..VISIBLE - 4).map(move |y| (x, y))));
    let (
        mut single,
        mut wrong,
        mut green_for_yellow,
        mut voted,
        mut wrong_votes,
        mut frames_needed,
    ) = (0, 0, 0, 0, 0, 0);
    for _ in 0..200 {
        let (mut vote, mut open): (_, Vec<_>) = (FieldVote::new(profile.vote), cells().collect());
        while !open.is_empty() {
            let reading = reader.watch(&simulated.frame()).unwrap();
            for (x, y) in cells() {
                let (seen, truth) = (reading.field.get(x, y), board.get(x, y));
                single += 1;
                wrong += usize::from(seen != Some(truth));
                green_for_yellow += usize::from(
                    (seen, truth)
                        == (Some(Cell::Piece(Colour::Green)), Cell::Piece(Colour::Yellow)),
                );
            }
            vote.cast(simulated.now, &reading.field);
            let safe = vote.tally().safe;
            open.retain(|&(x, y)| {
                let Some(answer) = safe.get(x, y) else { return true };
                (voted, frames_needed) = (voted + 1, frames_needed + vote.tally().frames);
                wrong_votes += usize::from(answer != board.get(x, y));
                false
            });
        }
    }
    println!(
        "single frames: {wrong} of {single} pieces wrong, {green_for_yellow} of them green for yellow"
    );
    println!(
        "voted: {wrong_votes} of {voted} wrong, after {:.1} frames",
        frames_needed as f64 / voted as f64
    );
    assert!(wrong * 50 > single && green_for_yellow * 1000 > single);
    assert!(wrong_votes * 500 < voted);
}

#[test]
fn the_planner_is_told_how_long_the_field_has_been_half_full() {
    let game = Match::clean(Options::plain(3), 26).finish();
    let half_full = game.turns.iter().rev().take_while(|turn| turn.board.count() >= 36).count();
    let last = game.turns.last().unwrap();
    let waited = last.position(game.header.rules).waited as usize;
    // A plan that was made ahead doesn't count its own turn.
    assert!(half_full > 2 && (half_full - 1..=half_full).contains(&waited), "{half_full} {waited}");
}
