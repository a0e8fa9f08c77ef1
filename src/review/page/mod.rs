//! A session as one HTML file that works offline. The game goes in as JSON, and the scripts beside
//! this file show it. They know no rules but gravity: what pops is worked out here.

pub(crate) mod pad;
pub(crate) mod puyo;
#[cfg(test)]
mod tests;

use crate::session::pad::PadLog;
use crate::session::{End, Log};
use serde::Serialize;
use std::path::Path;

/// The scripts that both games' pages hold, each after those that it imports.
const PLAYER: [&str; 5] = [
    include_str!("components/dom.js"),
    include_str!("components/plot.js"),
    include_str!("components/field.js"),
    include_str!("components/orbs.js"),
    include_str!("player.js"),
];

/// What heads a page. It may be anyone's text, and is only ever shown as text.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Heading {
    pub title: String,
    /// Short facts for under the title: the file, the date, the totals.
    pub facts: Vec<String>,
}

impl Heading {
    pub(crate) fn of_log(path: &Path, log: &Log) -> Self {
        let name = file_name(path);
        let player = if log.header.hint { "played with hints" } else { "played by rensaku" };
        let totals = log.end.as_ref().map_or("cut short".into(), End::to_string);
        let facts = vec![name.clone(), log.header.started.clone(), player.into(), totals];
        Self { title: log.header.profile.window.clone().unwrap_or(name), facts }
    }

    pub(crate) fn of_pad_log(path: &Path, log: &PadLog) -> Self {
        let title = log.header.profile.window.clone().unwrap_or_else(|| "Puzzle & Dragons".into());
        Self {
            title,
            facts: vec![file_name(path), log.header.started.clone(), log.totals().to_string()],
        }
    }
}

/// A page is for others to see, so it gets the log's name and not its folder.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `script` is the game's own module, which reads `turns`.
fn document(heading: &Heading, script: &str, turns: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Data<'a, T> {
        #[serde(flatten)]
        heading: &'a Heading,
        turns: T,
    }
    // Only a `<` can end a script element or open a comment in it, and JSON has one only in strings.
    let data = serde_json::to_string(&Data { heading, turns })
        .expect("a page's data is plain")
        .replace('<', "\\u003c");
    // The modules become one, since an inline script can't import another.
    let lines = PLAYER.into_iter().chain([script]).flat_map(str::lines);
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    let markup = include_str!("page.html");
    let style = concat!(include_str!("components/components.css"), include_str!("page.css"));
    format!(
        "{markup}<style>\n{style}</style>\n\
         <script id=\"data\" type=\"application/json\">{data}</script>\n\
         <script type=\"module\">\n{}\n</script>\n",
        script.join("\n")
    )
}
