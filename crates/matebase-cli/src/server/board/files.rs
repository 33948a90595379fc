//! The page's own files, which are built into the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::{MethodRouter, get};
use include_dir::{Dir, File, include_dir};
use mime_guess::mime::TEXT;

use crate::server::Server;

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
/// Nothing but our own files may run, and no other site may frame the page and so borrow its buttons.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// A route for each file, at the path that it has in the static site.
pub fn routes() -> Router<Arc<Server>> {
    WEB.files().fold(Router::new(), |router, file| {
        match &*file.path().to_string_lossy() {
            "index.html" => router.route("/", route(file)),
            name if name.starts_with('.') || name.ends_with(".ts") => router,
            name => router.route(&format!("/board/{name}"), route(file)),
        }
    })
}

fn route(file: &'static File) -> MethodRouter<Arc<Server>> {
    let kind = match mime_guess::from_path(file.path()).first_or_octet_stream() {
        kind if kind.type_() == TEXT => format!("{kind}; charset=utf-8"),
        kind => kind.to_string(),
    };
    let guards = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
    ];
    get(([(CONTENT_TYPE, kind)], guards, file.contents()))
}
