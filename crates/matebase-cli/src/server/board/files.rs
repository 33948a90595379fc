//! The page's own files, which are built into the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::{MethodRouter, get};

use crate::server::Server;

macro_rules! embed {
    ($($name:literal),*) => { [$((concat!("/board/", $name), include_str!(concat!("../../../web/", $name)))),*] };
}

const FILES: [(&str, &str); 33] = embed!(
    "address.js",
    "analysis.js",
    "api.js",
    "attempt.js",
    "backup.js",
    "board.js",
    "chooser.js",
    "contest.js",
    "dom.js",
    "drill.js",
    "editor.js",
    "explore.js",
    "fen.js",
    "histogram.js",
    "icon.svg",
    "main.js",
    "persistence.js",
    "pieces.svg",
    "proof.js",
    "records.js",
    "refusal.js",
    "results.js",
    "reviews.js",
    "sets.js",
    "sparring.js",
    "storage.js",
    "style.css",
    "trail.js",
    "train.js",
    "transport.js",
    "undo.js",
    "words.js",
    "work.js"
);
/// Nothing but our own files may run, and no other site may frame the page and so borrow its buttons.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes() -> Router<Arc<Server>> {
    let files = FILES
        .into_iter()
        .chain([("/", include_str!("../../../web/index.html"))]);
    files.fold(Router::new(), |router, (path, text)| {
        router.route(path, file(path, text))
    })
}

fn file(path: &str, text: &'static str) -> MethodRouter<Arc<Server>> {
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    get((
        [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-cache"),
        ],
        text,
    ))
}
