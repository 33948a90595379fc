//! The page's requests, answered in a browser's worker. `web/worker.js` calls it, and `cargo site` builds it.

#![cfg(target_family = "wasm")]

use std::ops::ControlFlow;

use matebase::{Error, Material, Options, Tablebase};
use matebase_coach::page::{Page, PageError, Reply, Request, lack_of, read_games};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[cfg(not(target_feature = "simd128"))]
compile_error!("RUSTFLAGS has replaced the flags in .cargo/config.toml; unset it");

#[wasm_bindgen(raw_module = "./watch.js")]
extern "C" {
    /// Hears the progress, and says whether to go on.
    fn working(material: &str, fraction: f64) -> bool;
    /// Hears a position as far as it is known, in JSON.
    fn knowing(position: &str);
}

/// The solver of one worker. Each method gives an `Outcome` of `web/messages.d.ts`, as JSON.
#[wasm_bindgen]
pub struct Solver {
    page: Page,
    tablebase: Tablebase,
    options: Options,
}

#[wasm_bindgen]
impl Solver {
    /// A solver that keeps each job within `memory` bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: u32) -> Solver {
        let options = Options::default()
            .threads(1)
            .memory(memory.into())
            .answer_first()
            .on_progress(|now| go_on(working(&now.material().to_string(), now.fraction())));
        Solver {
            page: Page::default(),
            tablebase: Tablebase::new(options.clone()),
            options,
        }
    }

    /// Answers a request, solving up to `men` men, and leaves what takes a proof to the worker for large positions.
    pub fn answer(&self, name: &str, fields: &str, men: usize, is_large: bool) -> String {
        let request = match Request::parse(name, fields) {
            Ok(request) if !is_large && request.ending_to_prove().is_some() => {
                return json!({ "large": true }).to_string();
            }
            request => request,
        };
        outcome(request.and_then(|request| {
            if let Some(material) = self.page.ending_to_scan(&request) {
                self.check_room(material)?;
            }
            let watcher = |so_far| knowing(&json!(so_far).to_string());
            (self.page).answer_watched(&self.tablebase.solving_up_to(men), &request, watcher)
        }))
    }

    /// Reads a file of PGN.
    pub fn games(&self, fields: &str, pgn: &[u8]) -> String {
        outcome(read_games(fields, pgn, || working("", 0.0)))
    }

    /// Keeps a whole table in memory.
    pub fn build(&self, material: &str) -> String {
        match material
            .parse()
            .and_then(|material| self.tablebase.build(&[material]))
        {
            Ok(()) => json!({ "large": false }).to_string(),
            Err(error) => outcome(Err(error.into())),
        }
    }
}

impl Solver {
    /// Refuses a table of five men that would not fit, so that the page never offers its build.
    ///
    /// A build starts in a new worker, so the tables of this one do not count.
    fn check_room(&self, material: Material) -> Result<(), Error> {
        if !(SMALL + 1..=ON_THE_SPOT).contains(&material.men()) {
            return Ok(());
        }
        let empty = Tablebase::new(self.options.clone());
        empty.check(&empty.plan(&[material])?)
    }
}

fn go_on(is_wanted: bool) -> ControlFlow<()> {
    if is_wanted {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

fn outcome(answer: Result<Reply, PageError>) -> String {
    let failure = answer.as_ref().map_or_else(Some, Reply::failure);
    let mut cause = json!(failure);
    let is_memory = matches!(
        failure,
        Some(PageError::Tables(
            Error::MemoryLimit { .. } | Error::System { .. }
        ))
    );
    // The library's own words name commands and limits that a visitor does not have.
    match failure {
        Some(error) if is_memory => cause["error"] = json!(format!("{error} in this browser")),
        Some(error @ PageError::Tables(Error::TooManyMen { .. } | Error::Missing { .. })) => {
            cause["error"] = json!(match error.lacks() {
                Some(material) => format!("{material} is not solved yet"),
                None => format!(
                    "this site solves whole endings of up to {ON_THE_SPOT} men; Explore tries to prove a position with more"
                ),
            });
        }
        _ => {}
    }
    match &answer {
        Ok(reply) => {
            let mut json = json!(reply);
            if failure.is_some() {
                json["unsolved"] = cause;
            }
            json!({ "reply": json, "large": reply.is_inexact() || lack_of(&answer).is_some() })
        }
        Err(error) => {
            json!({ "refusal": cause, "large": !is_memory && matches!(error, PageError::Tables(_)) })
        }
    }
    .to_string()
}
