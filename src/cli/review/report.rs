//! A review as text.

use crate::cli::failure::{Outcome, say};
use crate::cli::show;
use crate::puyo::url::{SharedGame, Site};
use crate::review::report::reason;
use crate::review::versus_grade::{WinChances, percent};
use crate::review::{Grade, Mark, Played, Review};

pub(super) fn text(game: &[Played], review: &Review) -> Outcome {
    let to_win = if review.mean_chance_lost().is_some() { "to win  " } else { "" };
    say(format!(
        " turn  pair  {:<22} {to_win}{:<11} {:>7}  planner's move",
        "played", "grade", "loss"
    ))?;
    for (index, played) in game.iter().enumerate() {
        let flag = if review.costly_move(index).is_some() { '>' } else { ' ' };
        let place = played.placement.map_or("not seen".into(), |placement| placement.to_string());
        let verdict = match review.grades[index] {
            None => String::new(),
            Some(grade @ Grade { chances: Some(chances), .. }) => versus_verdict(&grade, chances),
            Some(grade) if grade.mark == Mark::Best => grade.mark.to_string(),
            Some(grade) => {
                let loss = if grade.measured { show::number(grade.loss) } else { String::new() };
                format!("{:<11} {loss:>7}  {}", grade.mark, grade.best)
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
    let mean_loss = match review.mean_chance_lost() {
        Some(lost) => format!("{} of the chance of winning", percent(lost)),
        None => format!("{} points", show::number(review.mean_loss())),
    };
    say(format!("\nMoves: {}. Mean loss: {mean_loss}.", marks.join(", ")))?;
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

fn versus_verdict(grade: &Grade, chances: WinChances) -> String {
    let judged = format!("{:>6}  {:<11}", percent(chances.played), grade.mark);
    let missed = chances.missed.map_or(String::new(), |missed| format!("; missed {missed}"));
    match grade.mark {
        Mark::Best => judged,
        _ => format!("{judged} {:>7}  {}{missed}", percent(chances.loss()), grade.best),
    }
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
        match &played.position.versus {
            Some(situation) => {
                let title = format!("them, {} coming", situation.tray().total());
                show::titled(&title, show::board(&situation.opponent.board))
            }
            None => show::titled("its line", show::changes(board, &line.last_landing(*rules))),
        },
        [String::new()].into_iter().chain(steps).collect(),
    ]);
    let (turn, mark, link) = (played.turn, grade.mark, line.to_url(Site::Puyop));
    format!("Turn {turn} ({mark}) {}.\n{boards}\n{link}", reason(grade))
}
