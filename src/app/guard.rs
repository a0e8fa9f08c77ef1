//! Keeps other sites and other programs out. The server can see the screen and press keys.

use super::App;
use super::call::{Answer, Call, Refusal};
use super::store::Store;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::sync::{Arc, Mutex, PoisonError};
use subtle::ConstantTimeEq;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) struct Tokens {
    /// It allows everything, and is new on each start.
    pub full: String,
    /// It allows only `watch`. It is kept, so that a source in OBS works after a restart.
    pub watch: String,
    /// It allows only `launch`, once.
    launch: Mutex<Option<String>>,
}

fn random_token() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

impl Tokens {
    pub(super) fn new(store: &Store) -> Result<Self, getrandom::Error> {
        let kept =
            store.read("overlay").and_then(|kept| serde_json::from_value::<String>(kept).ok());
        let watch = match kept.filter(|token| token.len() >= 32) {
            Some(token) => token,
            None => random_token().inspect(|token| {
                if let Err(cause) = store.write("overlay", token.as_str().into()) {
                    tracing::warn!("the overlay's address will change on each start: {cause}");
                }
            })?,
        };
        Ok(Self { full: random_token()?, watch, launch: Mutex::default() })
    }

    pub(super) fn new_launch(&self) -> Result<String, getrandom::Error> {
        let token = random_token()?;
        *self.launch.lock().unwrap_or_else(PoisonError::into_inner) = Some(token.clone());
        Ok(token)
    }

    fn allow(&self, given: &str, endpoint: &str) -> bool {
        let is = |token: &str| bool::from(token.as_bytes().ct_eq(given.as_bytes()));
        let mut launch = self.launch.lock().unwrap_or_else(PoisonError::into_inner);
        is(&self.full)
            || (endpoint == "watch" && is(&self.watch))
            || (endpoint == "launch" && launch.take_if(|token| is(token)).is_some())
    }
}

/// Gives the page that the browser was started with its token.
pub(super) fn launch(call: &Call) -> Answer {
    Ok(call.app.tokens.full.as_str().into())
}

fn refusal(app: &App, headers: &HeaderMap, path: &str) -> Option<Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_ours = |host: &&str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(app.port)
    };
    // Another site can point a name of its own at 127.0.0.1.
    let Some(host) = text(header::HOST).filter(is_ours) else {
        return Some(Refusal::new(StatusCode::FORBIDDEN, "open the app at 127.0.0.1 or localhost"));
    };
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Some(Refusal::new(StatusCode::FORBIDDEN, "only the app's own pages may ask this"));
    }
    let endpoint = path.strip_prefix("/api/")?;
    let token = text(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    (!token.is_some_and(|token| app.tokens.allow(token, endpoint))).then(|| {
        let cause = "this page has no valid token; open the address that `rensaku app` printed";
        Refusal::new(StatusCode::UNAUTHORIZED, cause)
    })
}

/// Runs round every request. Only the pages' own files, which hold no data, need no token.
pub(super) async fn check(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&app, request.headers(), request.uri().path()) {
        Some(refusal) => refusal.into_response(),
        None => {
            app.used.notify_one();
            next.run(request).await
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
