//! Everything going wrong, at random.

use super::*;
use crate::practice::Fault;
use std::collections::BTreeSet;

/// Returns the faults that struck, and the pairs on which the bot was out of step though no fault
/// had struck since the pair before last locked.
fn endure(faults: &str, seed: u64, pairs: usize) -> (Match, BTreeSet<String>, Vec<usize>) {
    let options = Options {
        garbage: 15,
        drop_keys: 0.02,
        faults: faults.parse().unwrap(),
        fault_every: 9,
        ..Options::plain(seed)
    };
    let mut game = Match::clean(options, pairs);
    let mut last_move = (0, Duration::ZERO);
    while !game.lockstep.offline.player.is_done() {
        game.step(|_| {});
        if game.turns.len() != last_move.0 {
            last_move = (game.turns.len(), game.lockstep.simulated.now);
        }
        assert!(
            game.lockstep.simulated.now < last_move.1 + Duration::from_secs(40),
            "stalled at {last_move:?}: {:?}",
            game.waits.last()
        );
    }
    let truths = &game.lockstep.simulated.truths;
    let calm = (1..truths.len())
        .filter(|&pair| truths[pair - 1..=pair].iter().all(|truth| truth.fault.is_none()));
    let lost = calm.filter(|&pair| game.turn_for(pair).is_none()).collect();
    let struck =
        truths.iter().filter_map(|truth| truth.fault.as_ref().map(Fault::to_string)).collect();
    (game, struck, lost)
}

#[test]
fn it_is_back_in_step_within_a_turn_of_every_fault() {
    let (game, struck, lost) = endure("all", 1, 130);
    assert_eq!((struck.len(), lost), (13, vec![]), "{struck:?}");
    assert!(game.waits.contains(&Waiting::Restarting) && game.waits.contains(&Waiting::Focus));
    assert!(game.turns.iter().any(|turn| turn.waits.iter().any(|why| why.contains("minimise"))));
    assert_eq!(game.verified(), Ok(()));
}

/// `SEED=7 PAIRS=2000 cargo test measure_faults -- --ignored --nocapture`
#[test]
#[ignore = "a measurement"]
fn measure_faults() {
    let number = |name: &str| std::env::var(name).unwrap().parse::<usize>().unwrap();
    trace_if_asked();
    let (game, _, lost) = endure(
        &std::env::var("FAULTS").unwrap_or("all".into()),
        number("SEED") as u64,
        number("PAIRS"),
    );
    let truths = &game.lockstep.simulated.truths;
    let faults =
        truths.chunk_by(|a, b| a.fault == b.fault).filter(|run| run[0].fault.is_some()).count();
    println!(
        "{} pairs fell, {} as planned, {faults} faults, {:?}",
        truths.len(),
        game.as_planned(),
        game.lockstep.offline.player.totals()
    );
    for &pair in &lost {
        println!(
            "out of step at {pair}, after {:?}: {:?}",
            truths[..pair].iter().rev().take(4).map(|truth| truth.fault).collect::<Vec<_>>(),
            truths[pair]
        );
    }
    assert_eq!(lost, [0usize; 0]);
}

#[test]
fn a_game_that_garbage_ends_is_reported_within_three_seconds_and_ends_the_run() {
    let mut profile = profile(Look::Clean);
    profile.restart.clear();
    let options = Options { faults: "end".parse().unwrap(), fault_every: 9, ..Options::plain(1) };
    let mut game = Match::new(&profile, PracticeGame::new(options), Look::Clean, 100);
    let (mut last_lock, mut pairs) = (Duration::ZERO, 0);
    while !game.lockstep.offline.player.is_done() {
        game.step(|_| {});
        if game.lockstep.simulated.truths.len() > pairs {
            (last_lock, pairs) =
                (game.lockstep.simulated.now, game.lockstep.simulated.truths.len());
        }
        // The garbage has come down half a second after the pair.
        assert!(
            game.lockstep.simulated.now < last_lock + Duration::from_millis(3500),
            "{:?}",
            game.waits
        );
    }
    let totals = game.lockstep.offline.player.totals();
    assert!(totals.lost && totals.killed_by_garbage && totals.pairs == pairs, "{totals:?}");
    assert!(matches!(game.waits[..], [Waiting::Lost(_, so_far)] if so_far == totals));
}
