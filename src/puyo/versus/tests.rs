use super::*;

/// Both sides are dealt `RG` for ever, and start from these fields.
fn versus(boards: [&str; 2]) -> Versus {
    let queue = Queue::only("RG".parse().unwrap());
    let mut versus = Versus::new(Rules::TSU, VersusRules::Tsu, &queue);
    (0..2).for_each(|side| versus.set_board(side, boards[side].parse().unwrap()));
    versus
}

/// Each side stands every pair in its column. Returns the events up to `last`, with their frames.
fn play(versus: &mut Versus, columns: [usize; 2], last: u32) -> Vec<(u32, usize, Event)> {
    let mut events = Vec::new();
    while versus.due() <= last && versus.ending().is_none() {
        let (side, event) = versus.advance();
        if event == Event::Dealt {
            versus.steer(side, Placement::new(columns[side], 0).unwrap(), versus.frame());
        }
        events.push((versus.frame(), side, event));
    }
    events
}

/// `RG` in the first column fires two links, for 540 points.
const TWO_LINKS: &str = ".GG.../.RRG../.RGB..";

#[test]
fn the_defender_plays_on_during_a_chain_and_gets_its_garbage_after_the_next_pair() {
    let mut versus = versus([TWO_LINKS, "......"]);
    let events = play(&mut versus, [0, 5], 400);
    let frame = |side, wanted: Event| {
        events.iter().find(|event| (event.1, &event.2) == (side, &wanted)).unwrap().0
    };
    let pops = [40, 500].map(|score| frame(0, Event::Popped(score)));
    assert_eq!(pops, [73 + 8 + 24 + 21, pops[0] + 50 + 2 * 3 + 20]);
    let (rested, buried) = (frame(0, Event::Rested(0)), frame(1, Event::Rested(7)));
    let deals = events.iter().filter(|event| event.1 == 1 && event.2 == Event::Dealt);
    assert!(rested < buried && deals.filter(|event| event.0 < rested).count() >= 3);
    let garbage = |x| versus.game(1).board().column(x).filter(|c| c.colour().is_none()).count();
    assert!((0..WIDTH).all(|x| (1..=2).contains(&garbage(x))));
}

#[test]
fn the_situation_tells_all_that_a_running_chain_will_send_and_when() {
    let mut versus = versus([TWO_LINKS, "......"]);
    play(&mut versus, [0, 5], 150);
    let (seen, now) = (versus.situation(1), versus.frame());
    assert_eq!((seen.ready, seen.coming, versus.trays.over[1].total()), (0, 7, 0));
    assert_eq!(seen.opponent.board.to_string(), "...B..");
    let events = play(&mut versus, [0, 5], 400);
    let rested = events.iter().find(|event| event.1 == 0 && event.2 == Event::Rested(0));
    assert_eq!(rested.unwrap().0, now + seen.coming_in);
}

#[test]
fn the_situation_does_not_tell_where_the_opponents_pair_is_going() {
    let seen = |column| {
        let mut versus = versus([TWO_LINKS, "......"]);
        play(&mut versus, [column, 5], 73);
        versus.situation(1)
    };
    assert_eq!(seen(0), seen(4));
}

#[test]
fn the_first_death_ends_the_game_and_two_at_once_are_a_draw() {
    for (columns, ending) in
        [([2, 0], Ending::Won(1)), ([0, 2], Ending::Won(0)), ([2, 2], Ending::Draw)]
    {
        let mut versus = versus(["......"; 2]);
        play(&mut versus, columns, 10_000);
        assert_eq!(versus.ending(), Some(ending));
    }
}

#[test]
fn garbage_that_fills_the_spawn_column_kills_before_another_pair() {
    let mut versus = versus(["......", &["..#..."; 11].join("/")]);
    versus.trays.over[1].ready = 6;
    play(&mut versus, [0, 0], 1000);
    assert_eq!((versus.ending(), versus.game(1).turn()), (Some(Ending::Won(0)), 1));
}

#[test]
fn a_pair_that_nobody_steers_locks_below_its_spawn() {
    let mut versus = versus(["......"; 2]);
    while versus.game(0).turn() == 0 {
        versus.advance();
    }
    assert_eq!(versus.game(0).board().to_string(), "..G.../..R...");
    assert_eq!(versus.frame(), 73 + 11 * 16 + 24);
}
