//! `puyo duel`

use crate::arena::duel::client::Client;
use crate::arena::duel::message::{self, MessageError, Request};
use crate::cli::failure::{Failure, Outcome, input};
use crate::cli::planning::Planning;
use crate::planner::Planner;
use std::io::{self, IsTerminal};

const ADVICE: &str = "this command speaks puyoai's duel protocol, so give it to that server as a \
                      player; to play a match here, use `rensaku puyo versus`";

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    planning: Planning,
    /// What the server adds, such as Player1. It is ignored
    #[arg(value_name = "PLAYER")]
    _added: Vec<String>,
}

pub(super) fn run(Args { planning, .. }: &Args) -> Outcome {
    let settings = planning.versus_settings(4)?;
    let (mut requests, mut responses) = (io::stdin().lock(), io::stdout().lock());
    if requests.is_terminal() {
        return Err(input(ADVICE));
    }
    let pause = settings.preset.pause_frames();
    // The opponent usually runs on the same machine.
    let planner = Planner::with(settings, planning.threads_or(1));
    let mut client = Client::new(planner, planning.budget(), pause);
    loop {
        let request = match message::receive(&mut requests).and_then(|text| Request::parse(&text)) {
            Err(MessageError::Closed) => return Ok(()),
            request => request.map_err(|error| input(format!("{error}; {ADVICE}")))?,
        };
        message::send(&mut responses, &client.answer(&request)).map_err(|_| Failure::Closed)?;
    }
}
