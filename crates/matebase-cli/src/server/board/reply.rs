//! Turns the page's answers and refusals into HTTP.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use matebase::Material;
use matebase_coach::page::{PageError, Reply};
use matebase_coach::sizes::ON_THE_SPOT;
use serde_json::{Value, json};

use crate::server::bodies::BodyError;
use crate::server::privacy::without_folder;
use crate::server::queue::Refused;
use crate::status::note;

pub enum Refusal {
    Page(PageError),
    /// The request needs this table whole.
    Unbuilt(Material),
    Foreign,
    ForeignHost,
    Body(BodyError),
    Queue(Refused),
}

pub fn respond(reply: &Reply) -> Response {
    let Some(failure) = reply.failure() else {
        return Json(reply).into_response();
    };
    let mut json = json!(reply);
    json["unsolved"] = for_clients(failure);
    Json(json).into_response()
}

/// An error that names a path goes to the log whole, and to the client without the folder.
fn for_clients(error: &PageError) -> Value {
    let mut json = json!(error);
    if let PageError::Tables(error) = error
        && let Some(message) = without_folder(error)
    {
        note(error);
        json["error"] = message.into();
    }
    json
}

impl From<PageError> for Refusal {
    fn from(error: PageError) -> Refusal {
        Refusal::Page(error)
    }
}

impl From<BodyError> for Refusal {
    fn from(error: BodyError) -> Refusal {
        Refusal::Body(error)
    }
}

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Refusal {
        Refusal::Queue(refused)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let unanswerable = |cause| (StatusCode::UNPROCESSABLE_ENTITY, Json(cause)).into_response();
        let forbidden = |cause: &'static str| (StatusCode::FORBIDDEN, cause).into_response();
        match self {
            Refusal::Page(error) => unanswerable(for_clients(&error)),
            Refusal::Unbuilt(material) => unanswerable(json!({
                "error": format!("the table {material} is missing; `matebase build {material}` makes it"),
                "missing": (material.men() <= ON_THE_SPOT).then(|| material.to_string()),
            })),
            Refusal::Foreign => {
                forbidden("five or more men are only solved or proved for the server's own page")
            }
            Refusal::ForeignHost => {
                forbidden("open the board by the server's address, or as localhost")
            }
            Refusal::Body(error) => error.into_response(),
            Refusal::Queue(refused) => refused.into_response(),
        }
    }
}
