//! What `play` and `demo` do with the bot's reports: log them, and show them.

use super::failure::{Outcome, note, say};
use super::{log_file, show, watch};
use crate::devices::keys::Key;
use crate::live::messages::Waiting;
use crate::live::{Hint, Report, Steering};
use crate::planner::Settings;
use crate::profile::Profile;
use crate::puyo::Rules;
use crate::session::{End, Header, LogWriter};
use serde_json::json;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

pub(super) struct Recorder {
    log: LogWriter,
    path: PathBuf,
    rules: Rules,
    json: bool,
    hint: bool,
    /// The keys that stop the session, in words.
    stops: String,
    /// On a terminal, with the text of the last turn.
    panel: Option<(watch::Panel, String)>,
}

impl Recorder {
    pub(super) fn start(
        log: Option<&Path>,
        profile: &Profile,
        settings: &Settings,
        hint: bool,
        json: bool,
    ) -> Outcome<Self> {
        let (file, path, started) = log_file::open(log)?;
        let rules = Steering::new(profile).rules();
        let mut header = Header::new(started, profile.clone(), settings.clone(), rules);
        header.hint = hint;
        let panel = (!json && io::stdout().is_terminal()).then(Default::default);
        let log = LogWriter::new(Box::new(file), &header);
        Ok(Self { log, path, rules, json, hint, stops: "Ctrl-C".into(), panel })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn stops_by(&mut self, key: Key) {
        self.stops = format!("{key} or Ctrl-C");
    }

    /// Whether someone is watching a terminal.
    pub(super) fn is_watched(&self) -> bool {
        self.panel.is_some()
    }

    pub(super) fn report(&mut self, report: &Report) -> Outcome {
        if let Report::Turn(record, _) = report {
            self.log.turn(record);
        }
        let ended = match report {
            Report::Waiting(Waiting::Lost(loss, totals)) => {
                Some((format!("The game is lost: {loss}"), totals))
            }
            Report::Waiting(Waiting::Won(totals)) => Some(("The round is won".into(), totals)),
            _ => None,
        };
        if let Some((result, totals)) = ended {
            // On a terminal the panel starts again below, so that this line stays.
            self.panel.iter_mut().for_each(|panel| *panel = Default::default());
            note(format!("{result}. So far: {totals}."));
            return Ok(());
        }
        let Some((panel, text)) = &mut self.panel else { return self.print(report) };
        match report {
            Report::Turn(..) if self.hint => return Ok(()),
            Report::Turn(record, totals) => *text = format!("{}\n{totals}\n", watch::turn(record)),
            Report::Hint(hint) => *text = advice(hint),
            Report::Waiting(why) => {
                panel.show(&format!("{text}Waiting: {why}."));
                return Ok(());
            }
        }
        panel.show(&format!("{text}{} stops.", self.stops));
        Ok(())
    }

    /// Prints a report when the output is not a terminal.
    fn print(&self, report: &Report) -> Outcome {
        match report {
            Report::Waiting(why) => note(format!("Waiting: {why}.")),
            Report::Hint(_) => {}
            Report::Turn(record, _) if self.json => {
                let (placement, expected) = (record.placement, record.search.expected);
                let mut line = json!({ "turn": record.turn, "pair": record.pair, "x": placement.x(), "rot": placement.rot(), "expected": expected });
                if let Some(situation) = &record.search.versus {
                    line["incoming"] = json!(situation.tray().total());
                    line["win_chance"] = json!(record.search.win_chance);
                }
                if self.hint {
                    line["played"] = json!(record.played);
                    line["board"] = json!(record.board);
                }
                say(line)?;
            }
            Report::Turn(record, _) => {
                let played =
                    record.played.map_or(String::new(), |played| format!("; played {played}"));
                say(watch::line(record) + &played)?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self, totals: End) -> Outcome {
        self.log.end(&totals);
        if let Some((panel, text)) = &mut self.panel {
            // The totals follow.
            panel.show(text.trim_end().rsplit_once('\n').map_or("", |(board, _)| board));
        }
        log_file::sign_off(&self.path, &totals, &totals.to_string(), self.json)
    }
}

fn advice(&Hint { board, ref pairs, placement, fires, expected, ref alerts, .. }: &Hint) -> String {
    let mut placed = board;
    placed.place(pairs[0], placement);
    let (field, pair) = (show::changes(&board, &placed).join("\n"), show::pair(pairs[0]));
    let alerts: String = alerts.iter().map(|alert| format!("{alert}. ")).collect();
    format!("{field}\n{pair} to {placement}; {}\n{alerts}", show::prospect(fires, expected))
}
