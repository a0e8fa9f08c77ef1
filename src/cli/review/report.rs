//! A review as text and as JSON lines.

use crate::cli::failure::{Outcome, say};
use crate::cli::show;
use crate::puyo::link::{Shared, Site};
use crate::puyo::{Chain, Placement};
use crate::review::{Grade, Mark, Played, Review};
use serde_json::{Value, json};

fn grades(review: &Review) -> impl Iterator<Item = &Grade> {
    review.grades.iter().flatten()
}

fn count(review: &Review, mark: Mark) -> usize {
    grades(review).filter(|grade| grade.mark() == mark).count()
}

fn mean_loss(review: &Review) -> f64 {
    let total: f64 = grades(review).map(|grade| f64::from(grade.loss)).sum();
    (total / grades(review).count().max(1) as f64).round()
}

pub(super) fn json(game: &[Played], review: &Review) -> Outcome {
    for (index, (played, grade)) in game.iter().zip(&review.grades).enumerate() {
        let (lesson, games) = (review.lesson(index), grade.and_then(|grade| grade.games));
        say(json!({
            "turn": played.turn,
            "pair": played.pair(),
            "x": played.placement.map(Placement::x),
            "rot": played.placement.map(Placement::rot),
            "grade": grade.map(|grade| grade.mark()),
            "loss": grade.map(|grade| grade.loss),
            "rank": grade.and_then(|grade| grade.rank),
            "measured": grade.map(|grade| grade.measured),
            "expected": games.map(|games| games.played),
            "best": grade.map(|grade| grade.best),
            "best_expected": games.map(|games| games.best),
            "worst": lesson.map(|(place, _)| place),
            "line": lesson.map(|(_, line)| &line.moves),
            "link": lesson.map(|(_, line)| line.to_link(Site::Puyop)),
        }))?;
    }
    let marks = Mark::ALL.into_iter().map(|mark| (mark.to_string(), count(review, mark)));
    let worst: Vec<_> = review.worst.iter().map(|lesson| game[lesson.index].turn).collect();
    say(json!({ "summary": {
        "graded": grades(review).count(),
        "grades": marks.collect::<Value>(),
        "mean_loss": mean_loss(review) as u32,
        "worst": worst,
    }}))
}

pub(super) fn text(game: &[Played], review: &Review) -> Outcome {
    say(format!(" turn  pair  {:<22} {:<11} {:>7}  planner's move", "played", "grade", "loss"))?;
    for (index, played) in game.iter().enumerate() {
        let flag = if review.lesson(index).is_some() { '>' } else { ' ' };
        let place = played.placement.map_or("not seen".into(), |placement| placement.to_string());
        let verdict = match review.grades[index] {
            None => String::new(),
            Some(grade) if grade.mark() == Mark::Best => grade.mark().to_string(),
            Some(grade) => {
                let loss = format!(
                    "{}{}",
                    if grade.measured { "" } else { "~" },
                    show::number(grade.loss)
                );
                format!("{:<11} {loss:>7}  {}", grade.mark(), grade.best)
            }
        };
        say(format!(
            "{flag}{:>4}  {:<4}  {place:<22} {verdict}",
            played.turn,
            show::pair(played.pair())
        )
        .trim_end())?;
    }
    let marks = Mark::ALL.map(|mark| format!("{mark} {}", count(review, mark)));
    say(format!(
        "\nMoves: {}. Mean loss: {} points.",
        marks.join(", "),
        show::number(mean_loss(review))
    ))?;
    if grades(review).any(|grade| grade.loss > 0 && !grade.measured) {
        say("A loss with ~ is too small to measure; it is the usual one for the move's rank.")?;
    }
    for (place, lesson) in (1..).zip(&review.worst) {
        if let Some(grade) = &review.grades[lesson.index] {
            say(format!("\n{place}. {}", costly(&game[lesson.index], grade, &lesson.line)))?;
        }
    }
    Ok(())
}

fn costly(played: &Played, grade: &Grade, line: &Shared) -> String {
    let (board, rules) = (&played.position.board, &played.position.rules);
    let mut better = *board;
    better.place(played.pair(), grade.best);
    let steps = line
        .moves
        .iter()
        .filter_map(|step| Some(format!("{} to {}", show::pair(step.pair), step.placement?)));
    let boards = show::beside(&[
        show::titled(
            "played",
            show::changes(board, &played.outcome().map_or(*board, |turn| turn.landed())),
        ),
        show::titled("better", show::changes(board, &better)),
        show::titled("its line", show::changes(board, &line.last_landing(*rules))),
        [String::new()].into_iter().chain(steps).collect(),
    ]);
    let (turn, mark, link) = (played.turn, grade.mark(), line.to_link(Site::Puyop));
    format!("Turn {turn} ({mark}) {}.\n{boards}\n{link}", reason(grade))
}

fn reason(grade: &Grade) -> String {
    let worth =
        |chain: Chain| format!("{} links, {} points", chain.links, show::number(chain.score));
    match (grade.games.filter(|_| grade.measured), grade.rank) {
        _ if grade.fatal => "loses the game".into(),
        (Some(games), _) => {
            format!("leads to {}; the better move to {}", worth(games.played), worth(games.best))
        }
        (None, Some(rank)) => format!("is number {rank} in the planner's order"),
        (None, None) => "leaves too little room for garbage".into(),
    }
}
