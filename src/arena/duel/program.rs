//! An outside program that plays as a client of the protocol.

use super::message::{self, MessageError, Request, Response};
use crate::files::text::excerpt;
use crate::puyo::Placement;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Why a program loses a game without being beaten.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Forfeit {
    #[error("`{command}` can't be started: {cause}")]
    NotStarted { command: String, cause: io::Error },
    #[error("the program exited")]
    Exited,
    #[error("the program gave no answer for {:.1} s", .0.as_secs_f32())]
    Hung(Duration),
    #[error("the program broke the protocol: {0}")]
    Nonsense(MessageError),
    #[error("the program answered frame {asked} with ID={answered}")]
    WrongFrame { asked: u32, answered: u32 },
}

/// It is killed when it is dropped.
pub(crate) struct Program {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<Result<String, MessageError>>,
}

impl Program {
    /// `command` is a program's path, or a program and its arguments, quoted as in a shell. No shell
    /// is run. As in puyoai's server, `Player1` or `Player2` is added.
    pub(crate) fn start(command: &str, player: usize) -> Result<Self, Forfeit> {
        let not_started = |cause| Forfeit::NotStarted { command: excerpt(command), cause };
        // On Windows a backslash separates folders, and escapes nothing.
        let line = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
        let words = match Path::new(command).is_file() {
            true => vec![std::path::absolute(command).map_err(not_started)?.into_os_string()],
            false => shlex::split(&line).into_iter().flatten().map(Into::into).collect(),
        };
        let (program, arguments) =
            words.split_first().ok_or_else(|| not_started(io::ErrorKind::NotFound.into()))?;
        let mut child = (Command::new(program).args(arguments))
            .arg(format!("Player{}", player + 1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(not_started)?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));
        let ((requests, to_send), (received, answers)) = (bounded(1), bounded(1));
        let program = Self { child, requests, answers };
        // A program may hang while it is written to, as well as while it is read from.
        let talk = move || {
            to_send.iter().try_for_each(|request: String| {
                let sent = message::send(&mut stdin, &request).map_err(|_| MessageError::Closed);
                received.send(sent.and_then(|()| message::receive(&mut stdout)))
            })
        };
        std::thread::Builder::new().name("program".into()).spawn(talk).map_err(not_started)?;
        Ok(program)
    }

    /// After an error, the program is of no more use.
    pub(crate) fn ask(
        &self,
        request: &Request,
        timeout: Duration,
    ) -> Result<Option<Placement>, Forfeit> {
        self.requests.send(request.to_string()).map_err(|_| Forfeit::Exited)?;
        let response = match self.answers.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => return Err(Forfeit::Hung(timeout)),
            Err(_) | Ok(Err(MessageError::Closed)) => return Err(Forfeit::Exited),
            Ok(text) => text.and_then(|text| Response::parse(&text)).map_err(Forfeit::Nonsense)?,
        };
        match response.id {
            id if id == request.id => Ok(response.placement),
            answered => Err(Forfeit::WrongFrame { asked: request.id, answered }),
        }
    }

    /// On all of its threads, since it started.
    pub(crate) fn cpu_time(&self) -> Duration {
        let (mut system, pid) = (System::new(), Pid::from_u32(self.child.id()));
        let wanted = ProcessRefreshKind::nothing().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        Duration::from_millis(system.process(pid).map_or(0, |it| it.accumulated_cpu_time()))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
