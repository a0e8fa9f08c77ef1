//! Runs one request on a thread of its own, within the limits on size and on searches.
//!
//! The answer is lines of JSON: any number with `progress`, and then one with `result` or `error`.

use super::App;
use crate::base::thread_pool::all_cores;
use axum::body::Body;
use axum::extract::{Path as UrlPath, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use indicatif::HumanBytes;
use serde::Deserialize;
use serde_json::{Value, json};
use std::convert::Infallible;
use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::mpsc;

const JSON_BYTES: u64 = 16 << 20;
/// A search waits this long for another to end. One that has just been given up needs a moment.
const WAIT_FOR_SEARCH: Duration = Duration::from_secs(2);
const MOST_THREADS: usize = 8;

pub(super) type Answer = Result<Value, Refusal>;
pub(super) type Handler = fn(&Call) -> Answer;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Quick,
    Search,
    /// A search on a file of up to this many bytes. The file is the body, and the query is the request.
    Upload(u64),
}

pub(super) struct Endpoint {
    pub kind: Kind,
    pub answer: Handler,
}

pub(super) struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }

    pub(super) fn input(cause: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::input(error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        lines(self.status, format!("{}\n", json!({ "error": self.cause })).into())
    }
}

fn lines(status: StatusCode, body: Body) -> Response {
    (status, [(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

/// One request, as its handler sees it.
pub(super) struct Call {
    pub app: Arc<App>,
    request: Value,
    /// An uploaded file, and the folder that goes with it when the call ends.
    upload: Option<(PathBuf, TempDir)>,
    /// It is set once the page no longer waits for the answer.
    pub stop: Arc<AtomicBool>,
    lines: mpsc::UnboundedSender<(StatusCode, Value)>,
}

impl Call {
    pub(super) fn request<'a, R: Deserialize<'a>>(&'a self) -> Result<R, Refusal> {
        Ok(R::deserialize(&self.request)?)
    }

    pub(super) fn file(&self) -> &Path {
        &self.upload.as_ref().expect("the endpoint takes an upload").0
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(super) fn threads(&self) -> usize {
        all_cores().min(MOST_THREADS)
    }

    pub(super) fn progress(&self, progress: Value) {
        let _ = self.lines.send((StatusCode::OK, json!({ "progress": progress })));
    }

    fn finish(&self, answer: Answer) {
        // A message names an upload as the user does, without its temporary folder.
        let folder =
            self.upload.as_ref().map(|it| format!("{}{MAIN_SEPARATOR}", it.1.path().display()));
        let _ = self.lines.send(match answer {
            Ok(result) => (StatusCode::OK, json!({ "result": result })),
            Err(Refusal { status, cause }) => (
                status,
                json!({ "error": folder.map_or(cause.clone(), |it| cause.replace(&it, "")) }),
            ),
        });
    }
}

/// It goes with the response, which the server drops when the page has gone.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn receive(
    (headers, body): (&HeaderMap, Body),
    limit: u64,
    sink: &mut impl Write,
) -> Result<(), Refusal> {
    let too_large = || {
        let cause = format!("it is over the limit of {}; give a smaller one", HumanBytes(limit));
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    let declared =
        headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    if declared.is_some_and(|bytes: u64| bytes > limit) {
        return Err(too_large());
    }
    let (mut chunks, mut left) = (body.into_data_stream(), limit);
    while let Some(chunk) = chunks.next().await.transpose()? {
        left = left.checked_sub(chunk.len() as u64).ok_or_else(too_large)?;
        sink.write_all(&chunk)?;
    }
    Ok(())
}

/// The name of an upload, with nothing that a file system could take for a path or a device.
fn plain_name(request: &Value) -> String {
    let name = request["name"].as_str().unwrap_or("upload").chars();
    let plain = name.map(|it| if it.is_alphanumeric() || ".-".contains(it) { it } else { '_' });
    let plain: Vec<_> = plain.collect();
    let name: String = plain[plain.len().saturating_sub(50)..].iter().collect();
    format!("_{name}")
}

pub(super) async fn answer(
    State(app): State<Arc<App>>,
    UrlPath(name): UrlPath<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let unknown = || Refusal::new(StatusCode::NOT_FOUND, "this build has no such request");
    let Endpoint { kind, answer } = super::endpoint(&name).ok_or_else(unknown)?;
    let mut permit = None;
    if kind != Kind::Quick {
        let waited =
            tokio::time::timeout(WAIT_FOR_SEARCH, app.searches.clone().acquire_owned()).await;
        let cause = "too many searches are running; cancel one, or close another tab of the app";
        permit = Some(waited.map_err(|_| Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause))??);
    }
    let (request, upload) = if let Kind::Upload(limit) = kind {
        let query = query.unwrap_or_else(|| "{}".into());
        let request =
            serde_json::from_str(&percent_encoding::percent_decode_str(&query).decode_utf8()?)?;
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(plain_name(&request));
        receive((&headers, body), limit, &mut std::fs::File::create_new(&path)?).await?;
        (request, Some((path, folder)))
    } else {
        let mut bytes = Vec::new();
        receive((&headers, body), JSON_BYTES, &mut bytes).await?;
        (serde_json::from_slice(&bytes)?, None)
    };
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let call = Call { app, request, upload, stop: Arc::default(), lines: sender };
    let stop = StopOnDrop(call.stop.clone());
    tokio::task::spawn_blocking(move || {
        let answer = answer(&call);
        drop(permit);
        call.finish(answer);
    });
    let failed = || {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the request failed; please report this")
    };
    let (status, first) = receiver.recv().await.ok_or_else(failed)?;
    let later = stream::unfold((receiver, stop), |(mut receiver, stop)| async {
        receiver.recv().await.map(|(_, line)| (line, (receiver, stop)))
    });
    let all =
        stream::iter([first]).chain(later).map(|line| Ok::<_, Infallible>(format!("{line}\n")));
    Ok(lines(status, Body::from_stream(all)))
}
