//! Tells a request of our own page, or of a program, from one that another site's page made a browser send.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};

use super::Server;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Own,
    /// The request is answered, but may start no long work.
    Foreign,
}

impl FromRequestParts<Arc<Server>> for Trust {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        server: &Arc<Server>,
    ) -> Result<Trust, Infallible> {
        Ok(if is_own(&parts.headers, server.on_loopback) {
            Trust::Own
        } else {
            Trust::Foreign
        })
    }
}

/// Whether a request to loopback names another host. Any site can point its own name at loopback, and its requests then
/// look like our page's but for that name.
pub fn has_foreign_host(headers: &HeaderMap, on_loopback: bool) -> bool {
    let is_address = |host: &str| {
        host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    };
    let is_ours = |host: &HeaderValue| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| is_address(authority.host()))
    };
    on_loopback && !headers.get_all("host").iter().all(is_ours)
}

fn is_own(headers: &HeaderMap, on_loopback: bool) -> bool {
    let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = header("host").unwrap_or("localhost");
    let is_ours = |url: &str| url.split('/').nth(2) == Some(host);
    !has_foreign_host(headers, on_loopback)
        && header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site))
        && ["origin", "referer"]
            .into_iter()
            .all(|name| header(name).is_none_or(is_ours))
}
