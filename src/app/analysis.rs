//! The analysis board: opening a position, playing a line, the engine's moves, and sharing.

use super::call::{Answer, Call, Refusal};
use super::turn_view;
use crate::files::picture;
use crate::planner::{Budget, Planner, Position, Preset};
use crate::puyo::queue::Queue;
use crate::puyo::url::{ListedMove, SharedGame, Site};
use crate::puyo::{Board, Cell, Colour, Pair, Resolution, Rules, WIDTH};
use crate::render::diagram::{Painter, Scene};
use crate::render::puyo_gif;
use crate::review::Played;
use crate::review::source::parse_board;
use crate::tracker::screenshot;
use crate::vision::{FoundField, find_fields};
use serde::Deserialize;
use serde_json::{Value, json};

/// The moves that are suggested.
const TOP: usize = 4;
/// Each stage of thinking: its preset, its nodes if not the preset's, and the quick games of each move.
const STAGES: [(&str, Option<u64>, usize); 4] =
    [("instant", Some(1), 0), ("instant", None, 1), ("fast", None, 8), ("default", None, 32)];
/// The side of a cell in a saved picture, in pixels.
const CELL: usize = 40;

#[derive(Deserialize)]
struct Line {
    board: Board,
    moves: Vec<ListedMove>,
}

fn shared(call: &Call) -> Result<SharedGame, Refusal> {
    let Line { board, moves } = call.request()?;
    if moves.len() > puyo_gif::MOST_TURNS {
        return Err(too_long());
    }
    Ok(SharedGame { board, moves })
}

fn too_long() -> Refusal {
    Refusal::input(format!("a line has at most {} pairs; give a shorter one", puyo_gif::MOST_TURNS))
}

fn opened(shared: &SharedGame) -> Value {
    json!({ "board": shared.board.to_string(), "moves": shared.moves })
}

/// Rows, or a link.
pub(super) fn open(call: &Call) -> Answer {
    let shared = parse_board(call.request()?)?;
    if shared.moves.len() > puyo_gif::MOST_TURNS { Err(too_long()) } else { Ok(opened(&shared)) }
}

/// Each field in a screenshot. A cell that can't be told is given as garbage, and listed as `unsure`.
pub(super) fn open_picture(call: &Call) -> Answer {
    let frame = picture::open(call.file())?;
    let fields = find_fields(&frame);
    FoundField::on_side(fields.clone(), None)?;
    let read = |found: &FoundField| {
        let mut reading = found.read(&frame);
        let stacked = (0..WIDTH).flat_map(|x| (0..reading.field.height(x)).map(move |y| [x, y]));
        let unsure: Vec<_> = stacked.filter(|&[x, y]| reading.field.get(x, y).is_none()).collect();
        unsure.iter().for_each(|&[x, y]| reading.field.0[x][y] = Some(Cell::Garbage));
        let mut field = opened(&screenshot::position_in(&reading)?);
        (field["side"], field["unsure"]) = (found.side.into(), json!(unsure));
        Ok(field)
    };
    fields.iter().map(read).collect()
}

/// The pairs that the real game deals for a seed, in the colours of a board and its pairs.
pub(super) fn dealt(seed: u16, board: &Board, pairs: &[Pair]) -> Vec<Pair> {
    let is_used = |colour: &Colour| {
        board.colours().chain(pairs.iter().flat_map(|it| it.colours())).any(|it| it == *colour)
    };
    let (mut palette, others): (Vec<_>, Vec<_>) = Colour::ALL.into_iter().partition(is_used);
    palette.extend(others.into_iter().take(4usize.saturating_sub(palette.len())));
    palette.sort();
    let recolour = |Pair { axis, child }| Pair {
        axis: palette[axis as usize],
        child: palette[child as usize],
    };
    Queue::dealt(seed, palette.len()).visible(0, 128).into_iter().map(recolour).collect()
}

pub(super) fn deal(call: &Call) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        seed: u16,
        board: Board,
        pairs: Vec<Pair>,
    }
    let Request { seed, board, pairs } = call.request()?;
    Ok(json!(dealt(seed, &board, &pairs)))
}

/// What the placed moves of a line come to. With none, `last` is whatever pops on the board as it is.
pub(super) fn line(call: &Call) -> Answer {
    let shared = shared(call)?;
    let turns = shared.turns(Rules::TSU);
    let board = turns.last().map_or(shared.board, |turn| turn.after());
    let last =
        turns.last().map_or_else(|| Resolution::of(board, &Rules::TSU), |it| it.resolution.clone());
    Ok(json!({
        "board": board.to_string(),
        "last": turn_view::chain(&last),
        "score": turns.iter().map(|turn| u64::from(turn.chain().score)).sum::<u64>(),
        "potential": board.potential(&Rules::TSU),
        "reach": turn_view::reach(&board),
        "links": { "puyop": shared.to_url(Site::Puyop), "ishikawapuyo": shared.to_url(Site::Ishikawa) },
    }))
}

/// Sends the best moves after each stage of thinking.
pub(super) fn analyse(call: &Call) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        board: Board,
        pairs: Vec<Pair>,
    }
    let Request { board, pairs } = call.request()?;
    let position = Position::new(board, &pairs);
    for (stage, (preset, nodes, games)) in
        STAGES.into_iter().enumerate().take_while(|_| !call.is_stopped())
    {
        // The browser needs a core too, or it lags behind the next edit.
        let threads = (call.threads() - 1).max(1);
        let mut planner = Planner::new(Preset::named(preset).expect("it is built in"), threads);
        let (budget, top) = (nodes.map(Budget::nodes).unwrap_or_default(), TOP * games.min(1));
        let (plan, outlooks) =
            planner.plan_with_outlooks(&position, budget, &|| call.is_stopped(), top, games)?;
        let suggestion = |(index, &placement): (usize, _)| {
            let outlook = outlooks.get(index);
            json!({
                "placement": placement,
                "fires": board.after(pairs[0], placement, &Rules::TSU).1,
                "expected": outlook.map(|it| it.rounded()),
                "heading_for": outlook.map(|it| turn_view::numbered(it.heading_for)),
            })
        };
        let moves: Vec<_> = plan.ranking.iter().take(TOP).enumerate().map(suggestion).collect();
        call.progress(json!({ "done": stage + 1, "total": STAGES.len(), "moves": moves }));
    }
    Ok(Value::Null)
}

/// The field after the placed moves, with the pairs that come next.
pub(super) fn picture(call: &Call) -> Answer {
    let shared = shared(call)?;
    let SharedGame { board, moves } = shared.after(shared.turns(Rules::TSU).len())?;
    let next = moves.iter().take(2).map(|step| step.pair).collect();
    let links = Resolution::of(board, &Rules::TSU).pop_order();
    let frame =
        Painter::new(CELL).paint(&Scene { board, next, links, ..Scene::default() }).to_frame();
    Ok(picture::data_url("png", &picture::png(&frame)?).into())
}

/// The placed moves or, with none, the chain on the board.
pub(super) fn gif(call: &Call) -> Answer {
    let shared = shared(call)?;
    let gif = match &Played::from_url(&shared, 3)[..] {
        [] => puyo_gif::chain(&Resolution::of(shared.board, &Rules::TSU)),
        game => puyo_gif::game(&game.iter().map(Played::shown).collect::<Vec<_>>()),
    };
    Ok(picture::data_url("gif", &gif).into())
}
