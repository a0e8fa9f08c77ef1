//! The pages' files, which are built into the program. Their addresses mirror the source tree, so that a
//! script imports another by the same path in the browser and in the type checker.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/app/web"]
struct Pages;

#[derive(Embed)]
#[folder = "src/review/page/components"]
struct Components;

pub(super) async fn serve(uri: Uri) -> Response {
    let file = match uri.path() {
        "/" => Pages::get("index.html"),
        "/overlay" => Pages::get("overlay.html"),
        path => match path.rsplit_once('/') {
            Some(("/app/web", name)) => Pages::get(name),
            Some(("/review/page/components", name)) => Components::get(name),
            _ => None,
        },
    };
    match file {
        Some(file) => {
            let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
            ([(header::CONTENT_TYPE, kind)], file.data).into_response()
        }
        None => (StatusCode::NOT_FOUND, "There is no such page.").into_response(),
    }
}
