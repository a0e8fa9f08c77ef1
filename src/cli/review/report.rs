//! A review as text.

use crate::cli::failure::{Outcome, say};
use crate::cli::show;
use crate::puyo::url::{SharedGame, Site};
use crate::review::report::reason;
use crate::review::{Grade, Mark, Played, Review};

pub(super) fn text(game: &[Played], review: &Review) -> Outcome {
    say(format!(" turn  pair  {:<22} {:<11} {:>7}  planner's move", "played", "grade", "loss"))?;
    for (index, played) in game.iter().enumerate() {
        let flag = if review.costly_move(index).is_some() { '>' } else { ' ' };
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
    let marks = review.counts().map(|(mark, count)| format!("{mark} {count}")).collect::<Vec<_>>();
    say(format!(
        "\nMoves: {}. Mean loss: {} points.",
        marks.join(", "),
        show::number(review.mean_loss())
    ))?;
    if review.graded().any(|grade| grade.loss > 0 && !grade.measured) {
        say("A loss with ~ is too small to measure; it is the usual loss for the move's rank.")?;
    }
    for (place, costly_move) in (1..).zip(&review.worst) {
        if let Some(grade) = &review.grades[costly_move.index] {
            say(format!(
                "\n{place}. {}",
                costly(&game[costly_move.index], grade, &costly_move.line)
            ))?;
        }
    }
    Ok(())
}

fn costly(played: &Played, grade: &Grade, line: &SharedGame) -> String {
    let (board, rules) = (&played.position.board, &played.position.rules);
    let better = played.outcome_of(grade.best).landed();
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
    let (turn, mark, link) = (played.turn, grade.mark(), line.to_url(Site::Puyop));
    format!("Turn {turn} ({mark}) {}.\n{boards}\n{link}", reason(grade))
}
