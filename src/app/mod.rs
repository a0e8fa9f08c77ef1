//! The app's server. It serves the pages in `web/` on loopback, and answers their requests. The pages
//! draw and take input; the rules and the planning are here.

mod analysis;
mod assets;
mod call;
mod guard;
#[cfg(feature = "desktop")]
mod live;
mod pad;
mod puzzles;
mod review;
mod store;
mod trainer;
mod turn_view;

use crate::files::{self, folders};
use axum::Router;
use axum::routing::{get, post};
use call::{Endpoint, Kind};
use guard::Tokens;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use store::Store;
use tokio::sync::{Notify, Semaphore};

/// The searches that may run at once, whichever pages ask for them.
const MOST_SEARCHES: usize = 4;
const PICTURE_BYTES: u64 = 32 << 20;
const VIDEO_BYTES: u64 = 4 << 30;

#[derive(Debug, thiserror::Error)]
pub(crate) enum AppError {
    #[error("port {port} can't be listened on: {cause}")]
    Port { port: u16, cause: io::Error },
    #[error("the app's server can't run: {0}")]
    Server(#[from] io::Error),
    #[error("the system gives no random numbers: {0}")]
    Random(#[from] getrandom::Error),
}

/// What all requests share.
struct App {
    port: u16,
    tokens: Tokens,
    store: Store,
    searches: Arc<Semaphore>,
    /// It is told of each request that is let in.
    used: Notify,
    #[cfg(feature = "desktop")]
    live: live::Live,
}

fn endpoint(name: &str) -> Option<Endpoint> {
    use Kind::{Quick, Search, Upload};
    let (kind, answer): (Kind, call::Handler) = match name {
        "launch" => (Quick, guard::launch),
        "about" => (Quick, about),
        "load" => (Quick, store::load),
        "save" => (Quick, store::save),
        "append" => (Quick, store::append),
        "open" => (Quick, analysis::open),
        "open-picture" => (Upload(PICTURE_BYTES), analysis::open_picture),
        "deal" => (Quick, analysis::deal),
        "line" => (Quick, analysis::line),
        "analyse" => (Search, analysis::analyse),
        "picture" => (Search, analysis::picture),
        "gif" => (Search, analysis::gif),
        "train" => (Search, trainer::state),
        "hint" => (Search, trainer::hint),
        "verdict" => (Search, trainer::verdict),
        "sessions" => (Search, review::sessions),
        "review-session" => (Search, review::session),
        "review-game" => (Upload(files::LOG), review::game),
        "review-video" => (Upload(VIDEO_BYTES), review::video),
        "puzzle" => (Quick, puzzles::attempt),
        "solve" => (Search, puzzles::solve),
        "generate" => (Search, puzzles::generate),
        "pad-open" => (Quick, pad::open),
        "pad-open-picture" => (Upload(PICTURE_BYTES), pad::open_picture),
        "pad-solve" => (Search, pad::solve),
        #[cfg(feature = "desktop")]
        name => live::endpoint(name)?,
        #[cfg(not(feature = "desktop"))]
        _ => return None,
    };
    Some(Endpoint { kind, answer })
}

/// What the pages can offer.
fn about(call: &call::Call) -> call::Answer {
    Ok(serde_json::json!({
        "version": env!("CARGO_PKG_VERSION"),
        "forms": trainer::forms(),
        "levels": trainer::LEVELS,
        "pad_presets": pad::presets(),
        "has_desktop": cfg!(feature = "desktop"),
        "overlay": format!("http://127.0.0.1:{}/overlay#token={}", call.app.port, call.app.tokens.watch),
        "searches": MOST_SEARCHES - call.app.searches.available_permits(),
    }))
}

/// A server that listens, and has not begun to answer.
pub(crate) struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    /// Port 0 takes a free one.
    pub(crate) fn bind(port: u16) -> Result<Self, AppError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|cause| AppError::Port { port, cause })?;
        let store = Store::new(folders::data("app"));
        let app = App {
            port: listener.local_addr()?.port(),
            tokens: Tokens::new(&store)?,
            store,
            searches: Arc::new(Semaphore::new(MOST_SEARCHES)),
            used: Notify::new(),
            #[cfg(feature = "desktop")]
            live: Default::default(),
        };
        Ok(Self { listener, app: Arc::new(app) })
    }

    /// The address that opens the app, with its token.
    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.app.port, self.app.tokens.full)
    }

    /// An address that works once. Other users of the computer can read a browser's arguments.
    pub(crate) fn launch_url(&self) -> Result<String, AppError> {
        Ok(format!("http://127.0.0.1:{}/?launch={}", self.app.port, self.app.tokens.new_launch()?))
    }

    /// Answers until the process ends, or until no request has come for as long as `unused`.
    pub(crate) fn serve(self, unused: Option<Duration>) -> Result<(), AppError> {
        let app = self.app.clone();
        let is_over = async move {
            let limit = unused.unwrap_or(Duration::MAX);
            while tokio::time::timeout(limit, app.used.notified()).await.is_ok() {}
        };
        let router = Router::new()
            .route("/api/{name}", post(call::answer))
            .fallback(get(assets::serve))
            .layer(axum::middleware::from_fn_with_state(self.app.clone(), guard::check))
            .with_state(self.app);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, router).with_graceful_shutdown(is_over).await
        };
        Ok(runtime.block_on(serve)?)
    }
}
