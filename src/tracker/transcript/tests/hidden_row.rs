//! What happens above the field, in scenes that are given frame by frame.

use super::*;
use crate::puyo::{Board, Cell, Pair, Resolution};
use crate::vision::{Picture, Reading};

/// Columns 1 and 2 are 12 and 11 high. A red piece on column 4 pops the red ones beside it, and
/// those under the tall columns.
fn towers() -> String {
    format!("#...../{}RRR...", "##..../".repeat(10))
}

/// Shows each board for a second, and runs its chain. With each comes the pair in NEXT.
fn transcribe(scenes: &[(Board, Option<&str>)]) -> Transcript {
    let (mut transcriber, mut frames) = (Transcriber::new(Rules::TSU), 0..);
    for &(board, next) in scenes {
        let next =
            next.map(|pair| pair.parse::<Pair>().unwrap().colours().map(Cell::Piece).map(Some));
        let steps = Resolution::of(board, &Rules::TSU).steps;
        for shown in [board].into_iter().chain(steps.iter().map(|step| step.after)) {
            let (field, next) = (Picture::from(&shown), next.into_iter().collect());
            let beliefs = profiled::beliefs(&Reading { field, next, fingerprint: 0 });
            frames
                .by_ref()
                .take(20)
                .for_each(|frame| transcriber.watch(FRAME * 3 * frame, &beliefs));
        }
    }
    transcriber.finish()
}

/// The board with more pieces on it, each written as a letter and a column from 0.
fn with(mut board: Board, pieces: &str) -> Board {
    board.resolve(&Rules::TSU);
    for piece in pieces.split(' ').map(str::as_bytes) {
        board.push(usize::from(piece[1] - b'0'), Cell::from_letter(piece[0].into()).unwrap());
    }
    board
}

fn listed(transcript: &Transcript) -> Vec<(String, usize, usize, Option<Guess>)> {
    let line = |Move { turn, guess, .. }: &Move| {
        (turn.pair.to_string(), turn.placement.x(), turn.placement.rot(), *guess)
    };
    transcript.moves.iter().map(line).collect()
}

#[test]
fn next_tells_the_colour_of_a_piece_in_the_hidden_row() {
    let moves_on = |start: Board| {
        let landed = with(start, "G1 B1");
        listed(&transcribe(&[(start, Some("BG")), (start, Some("YY")), (landed, Some("YY"))]))
    };
    assert_eq!(moves_on(towers()[7..].parse().unwrap()), [("BG".into(), 1, 2, None)]);
    // The blue piece may as well lie on the column that is 12 high.
    assert_eq!(moves_on(towers().parse().unwrap())[0].3, Some(Guess::Hidden));
}

#[test]
fn a_pair_that_is_never_seen_is_a_guess_until_a_chain_brings_it_down() {
    // The third column is the step by which a pair gets onto the other two.
    let start = with(towers().parse().unwrap(), &format!("#1{}", " #2".repeat(10)));
    let hidden = with(start, "G0 B1");
    let beside = with(hidden, "Y5 Y5");
    let fired = with(beside, "R3 G3");
    let nexts = ["GB", "YY", "RG", "RG", "BB", "BB"].map(Some);
    let scenes: Vec<_> =
        [start, start, hidden, beside, beside, fired].into_iter().zip(nexts).collect();

    let cut = transcribe(&scenes[..4]);
    assert_eq!(
        (cut.moves.len(), cut.moves[0].guess, cut.unexplained.len()),
        (2, Some(Guess::Hidden), 1)
    );

    let whole = transcribe(&scenes);
    let moves = [("GB".into(), 0, 1, None), ("YY".into(), 5, 0, None), ("RG".into(), 3, 0, None)];
    assert_eq!((listed(&whole), whole.unexplained), (moves.into(), vec![]));
}

#[test]
fn garbage_in_the_hidden_row_is_on_the_board_from_when_it_fell() {
    let start = towers().parse().unwrap();
    let buried = with(start, "#0 #1 #2 #4");
    let fired = with(buried, "R3 G3");
    let scenes =
        [(start, Some("RG")), (buried, Some("RG")), (buried, Some("YY")), (fired, Some("YY"))];
    let transcript = transcribe(&scenes);
    assert_eq!((transcript.moves[0].turn.before, transcript.unexplained), (buried, vec![]));
}
