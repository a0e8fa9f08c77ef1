//! A chain or a whole game as an animated GIF.

use crate::puyo::{Board, Cell, HEIGHT, Pair, Resolution, Turn, VISIBLE, WIDTH};
use crate::render::diagram::{Painter, Scene};
use crate::render::gif_writer::GifWriter;

/// More turns than this make a file too large to post and too long to watch.
pub(crate) const MOST_TURNS: usize = 1000;

/// A cell's side, in pixels.
const SIDE: usize = 24;
// How long each kind of picture stays, in hundredths of a second.
const AIM: u16 = 45;
const ORDER: u16 = 110;
const POP: u16 = 25;
const SETTLED: u16 = 30;
const END: u16 = 250;

/// A GIF of one chain, step by step.
pub(crate) fn chain(resolution: &Resolution) -> Vec<u8> {
    let mut animation = Animation::new();
    let last = animation.chain(Scene::default(), resolution);
    animation.show(&last, END);
    animation.writer.finish()
}

/// One turn of a game, as it is shown.
pub(crate) struct ShownTurn<'a> {
    pub number: usize,
    /// The field that the pair fell on.
    pub board: Board,
    /// The pairs after the falling one.
    pub next: &'a [Pair],
    /// `None` if the move was not seen.
    pub turn: Option<Turn>,
}

/// A GIF of a game: each move, and each chain step by step.
pub(crate) fn game(turns: &[ShownTurn]) -> Vec<u8> {
    let mut animation = Animation::new();
    let (mut last, mut score, mut longest) = (Scene::default(), 0, 0);
    for &ShownTurn { number, board, next, ref turn } in turns {
        let caption = vec![format!("turn {number}"), format!("score {score}")];
        last = Scene { board, next: next.to_vec(), caption, ..Scene::default() };
        let ghost = turn.as_ref().map(|turn| (turn.pair, turn.placement));
        // On a tall stack the falling pair would hide where it lands.
        let room = ghost.filter(|(_, placement)| {
            board.height(placement.x()).max(board.height(placement.child_x())) + 4 <= VISIBLE
        });
        let falling = room.map(|(pair, placement)| (pair, placement, VISIBLE - 1));
        animation.show(&Scene { falling, ghost, ..last.clone() }, AIM);
        if let Some(turn) = turn {
            last = animation.chain(last, &turn.resolution);
            score += u64::from(turn.chain().score);
            longest = longest.max(turn.chain().links);
        }
    }
    last.caption = vec![format!("{} pairs", turns.len()), format!("score {score}")];
    last.caption.extend((longest > 0).then(|| format!("longest chain {longest}")));
    animation.show(&last, END);
    animation.writer.finish()
}

struct Animation {
    painter: Painter,
    writer: GifWriter,
}

impl Animation {
    fn new() -> Self {
        let mut painter = Painter::new(SIDE);
        let writer = GifWriter::new(painter.size(), painter.paint(&palette_sample()));
        Self { painter, writer }
    }

    /// Shows the chain, if there is one, with the scene's NEXT and caption. Returns the scene after it.
    fn chain(&mut self, mut scene: Scene, resolution: &Resolution) -> Scene {
        let (chain, after) = (resolution.chain(), resolution.after);
        scene.board = resolution.before;
        if chain.links == 0 {
            return scene;
        }
        if chain.links > 1 {
            self.show(&Scene { links: resolution.pop_order(), ..scene.clone() }, ORDER);
        }
        let heading = std::mem::take(&mut scene.caption);
        let caption = |line: String| [&heading[..], &[line]].concat();
        for (link, step) in (1..).zip(&resolution.steps) {
            scene = Scene { board: step.before, caption: caption(format!("link {link}")), ..scene };
            self.show(&scene, SETTLED);
            self.show(&Scene { popping: step.cleared, ..scene.clone() }, POP);
        }
        let result = format!("{}-chain, {} points", chain.links, chain.score);
        scene = Scene { board: after, caption: caption(result), ..scene };
        self.show(&scene, if chain.links > 1 { ORDER } else { SETTLED });
        scene
    }

    fn show(&mut self, scene: &Scene, delay: u16) {
        self.writer.add(self.painter.paint(scene), delay);
    }
}

/// A scene with some of everything, to choose a palette from.
fn palette_sample() -> Scene {
    let mut scene = Scene { caption: vec!["8".repeat(24); 3], ..Scene::default() };
    for (x, &cell) in Cell::ALL[1..].iter().enumerate() {
        (0..HEIGHT - 3).for_each(|_| scene.board.push(x, cell));
    }
    scene.popping = [1; WIDTH];
    scene
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_frame_as_a_viewer_builds_it_shows_the_board_after_the_chain() {
        let gif = chain(&Resolution::of(
            "B....P/G....Y/RGG..#/RRRG.Y".parse().unwrap(),
            &crate::puyo::Rules::TSU,
        ));
        let frames = crate::render::gif_writer::frames(gif);
        // The order, two for each link, the result, and the result held.
        assert_eq!(frames.len(), 7);
        let after = Scene {
            board: ".....P/.....Y/.....#/B....Y".parse().unwrap(),
            caption: vec!["2-chain, 360 points".into()],
            ..Scene::default()
        };
        let expected = Painter::new(SIDE).paint(&after).to_frame();
        let errors = frames[6].iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b));
        // The palette misses a few shades, but one wrong piece would be over a thousand values.
        assert!(errors.filter(|&error| error > 40).count() < 200);
    }
}
