//! The Lichess tablebase API: its routes, encodings and statuses. docs/http.md lists where we differ.

mod fields;
mod lookup;
mod mainline;
mod standard;

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::header::{
    ACCEPT, ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_TYPE, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use matebase::{Error, Position};
use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, FromSetup, PositionError, Setup};

use self::lookup::{Inquiry, Route};
use super::Server;
use super::origin::Trust;

const JSON: &str = "application/json";
const CBOR: &str = "application/cbor";

type Rejection = (StatusCode, String);

#[derive(Deserialize)]
struct Parameters {
    fen: String,
    /// The parameter is checked, though we have no depth to conversion.
    #[serde(rename = "dtc")]
    _dtc: Option<Dtc>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Dtc {
    Never,
    Auxiliary,
    Always,
}

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route(
            "/{variant}",
            handler(|position, tables| standard::answer(position, tables).map(Some)),
        )
        .route("/{variant}/mainline", handler(mainline::answer))
}

fn handler<T: Serialize + Send + 'static>(route: Route<T>) -> MethodRouter<Arc<Server>> {
    let shared = [
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (VARY, "Accept"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    get(
        move |State(server): State<Arc<Server>>,
              Path(variant): Path<String>,
              trust: Trust,
              headers: HeaderMap,
              parameters: Result<Query<Parameters>, QueryRejection>| async move {
            let response = match read_request(&variant, &headers, parameters) {
                Ok((position, encoding)) => {
                    let answer = Inquiry { position, trust }.answer(&server, route).await;
                    answer
                        .map(|answer| encode(answer, encoding))
                        .into_response()
                }
                Err(refusal) => refusal.into_response(),
            };
            (shared, response)
        },
    )
}

/// The position, and the encoding for its answer.
fn read_request(
    variant: &str,
    headers: &HeaderMap,
    parameters: Result<Query<Parameters>, QueryRejection>,
) -> Result<(Position, &'static str), Rejection> {
    let unacceptable = || {
        (
            StatusCode::NOT_ACCEPTABLE,
            format!("accept {JSON} or {CBOR}"),
        )
    };
    let encoding = encoding(headers).ok_or_else(unacceptable)?;
    if variant != "standard" {
        return Err(bad_request("the only variant here is `standard`"));
    }
    let parameters = parameters.map_err(|refusal| bad_request(refusal.body_text()))?;
    Ok((read_fen(&parameters.fen)?, encoding))
}

fn encode(
    answer: Result<Option<impl Serialize>, Error>,
    encoding: &'static str,
) -> Result<Response, Rejection> {
    let Some(answer) = answer.map_err(failure)? else {
        let cause = "the tables do not cover this position";
        return Err((StatusCode::NOT_FOUND, cause.into()));
    };
    let mut body = Vec::new();
    match encoding {
        CBOR => ciborium::into_writer(&answer, &mut body).map_err(failure),
        _ => serde_json::to_writer(&mut body, &answer).map_err(failure),
    }?;
    Ok(([(CONTENT_TYPE, encoding)], body).into_response())
}

fn bad_request(cause: impl ToString) -> Rejection {
    (StatusCode::BAD_REQUEST, cause.to_string())
}

/// Logs a failure, and refuses without its cause. That may name a path, which is not for other sites to read.
fn failure(cause: impl std::fmt::Display) -> Rejection {
    crate::status::note(cause);
    (
        StatusCode::INTERNAL_SERVER_ERROR,
        "a table could not be read or solved; the server's log says why".into(),
    )
}

/// The supported type with the highest `q`, the earliest on a tie.
fn encoding(headers: &HeaderMap) -> Option<&'static str> {
    let Some(accept) = headers.get(ACCEPT) else {
        return Some(JSON);
    };
    let offers = accept.to_str().ok()?.split(',').filter_map(|offer| {
        let mut parts = offer.split(';').map(str::trim);
        let encoding = match &*parts.next()?.to_ascii_lowercase() {
            JSON | "*/*" => JSON,
            CBOR => CBOR,
            _ => return None,
        };
        let weight: f32 = parts
            .find_map(|part| part.strip_prefix("q=")?.parse().ok())
            .unwrap_or(1.0);
        (weight > 0.0).then_some((encoding, weight))
    });
    offers
        .min_by(|(_, a), (_, b)| b.total_cmp(a))
        .map(|(encoding, _)| encoding)
}

/// Reads a FEN as Lichess does. It mends and refuses other things than our own reader, and its clients count on that.
fn read_fen(text: &str) -> Result<Position, Rejection> {
    let setup = text.parse::<Fen>().map_err(bad_request)?.into_setup();
    let setup = Setup {
        pockets: None,
        remaining_checks: None,
        promoted: Default::default(),
        ..setup
    };
    let chess = Chess::from_setup(setup, CastlingMode::Standard)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(bad_request)?;
    Fen::from_position(&chess, EnPassantMode::Legal)
        .to_string()
        .parse()
        .map_err(bad_request)
}
