//! What a review has to say: a line for each turn, a summary, and why a move was costly.

use super::fault::Fault;
use super::grade::QuickGames;
use super::versus_grade::{Missed, WinChances, percent};
use super::{Grade, Mark, Played, Review};
use crate::puyo::url::Site;
use crate::puyo::{Chain, Placement};
use indicatif::HumanCount;
use serde_json::{Value, json};
use strum::VariantArray;

impl Review {
    pub(crate) fn graded(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().flatten()
    }

    /// How many moves got each mark, from the best mark down.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (Mark, usize)> {
        Mark::VARIANTS
            .iter()
            .map(|&mark| (mark, self.graded().filter(|grade| grade.mark == mark).count()))
    }

    /// In a versus game, the chance of winning that a move gave away on average.
    pub(crate) fn mean_chance_lost(&self) -> Option<f32> {
        let lost = self.graded().map(|grade| grade.chances.map(WinChances::loss));
        let total = lost.sum::<Option<f32>>().filter(|_| self.graded().next().is_some())?;
        Some(total / self.graded().count() as f32)
    }

    /// In points.
    pub(crate) fn mean_loss(&self) -> u32 {
        let total: f64 = self.graded().map(|grade| f64::from(grade.loss)).sum();
        (total / self.graded().count().max(1) as f64).round() as u32
    }
}

/// An object for each turn of the game, and then one with the `summary`.
pub(crate) fn json(game: &[Played], review: &Review) -> Vec<Value> {
    let turn = |(index, (played, grade)): (usize, (&Played, &Option<Grade>))| {
        let (costly_move, games) = (review.costly_move(index), grade.and_then(|grade| grade.games));
        let mut line = json!({
            "turn": played.turn,
            "pair": played.pair(),
            "x": played.placement.map(Placement::x),
            "rot": played.placement.map(Placement::rot),
            "grade": grade.map(|grade| grade.mark),
            "loss": grade.map(|grade| grade.loss),
            "rank": grade.and_then(|grade| grade.rank),
            "measured": grade.map(|grade| grade.measured),
            "fault": grade.and_then(|grade| grade.fault),
            "expected": games.map(|games| games.played),
            "best": grade.map(|grade| grade.best),
            "best_expected": games.map(|games| games.best),
            "worst": costly_move.map(|(place, _)| place),
            "line": costly_move.map(|(_, line)| &line.moves),
            "link": costly_move.map(|(_, line)| line.to_url(Site::Puyop)),
        });
        if let Some(WinChances { played, best, missed }) = grade.and_then(|grade| grade.chances) {
            (line["win_chance"], line["best_win_chance"]) = (json!(played), json!(best));
            (line["missed"], line["loss"]) = (json!(missed), Value::Null);
        }
        line
    };
    let marks = review.counts().map(|(mark, count)| (mark.to_string(), count));
    let worst: Vec<_> =
        review.worst.iter().map(|costly_move| game[costly_move.index].turn).collect();
    let mut summary = json!({ "summary": {
        "graded": review.graded().count(),
        "grades": marks.collect::<Value>(),
        "mean_loss": review.mean_loss(),
        "worst": worst,
    }});
    if let Some(lost) = review.mean_chance_lost() {
        summary["summary"]["mean_loss"] = Value::Null;
        summary["summary"]["mean_win_chance_lost"] = json!(lost);
    }
    game.iter().zip(&review.grades).enumerate().map(turn).chain([summary]).collect()
}

/// Why a move was costly, as the rest of a sentence that starts "Turn 12".
pub(crate) fn reason(grade: &Grade) -> String {
    let worth =
        |chain: Chain| format!("{} links, {} points", chain.links, HumanCount(chain.score.into()));
    if let Some(WinChances { played, best, missed }) = grade.chances.filter(|_| !grade.fatal) {
        let missed = match missed {
            Some(Missed::Counter) => "misses a counter, and ",
            Some(Missed::Kill) => "misses a kill, and ",
            None => "",
        };
        return format!(
            "{missed}lowers the chance of winning from {} to {}",
            percent(best),
            percent(played)
        );
    }
    let fault = grade.fault.map_or("gave a little away", Fault::words);
    match grade.games.filter(|games| !grade.fatal && games.best.score > games.played.score) {
        Some(QuickGames { played, best }) => {
            format!(
                "{fault}. It leads to {}; the better move leads to {}",
                worth(played),
                worth(best)
            )
        }
        None => fault.into(),
    }
}
