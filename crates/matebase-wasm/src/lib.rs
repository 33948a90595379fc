//! The page's requests, answered in a browser's worker. `web/worker.js` calls it, and `cargo site` builds it.

#![cfg(target_family = "wasm")]

use std::ops::ControlFlow;
use std::sync::LazyLock;

use matebase::{Error, Material, Options, Tablebase};
use matebase_coach::page::{Page, PageError, ProofRequest, Reply, Request, lack_of};
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

#[cfg(not(target_feature = "simd128"))]
compile_error!("RUSTFLAGS has replaced the flags in .cargo/config.toml; unset it");

#[wasm_bindgen(raw_module = "./watch.js")]
extern "C" {
    /// Says whether to go on, as does the next.
    fn solving(material: &str, fraction: f64) -> bool;
    fn proving(proof: &str) -> bool;
}

/// A proof's watcher cannot borrow it.
static PAGE: LazyLock<Page> = LazyLock::new(Page::default);

/// Each method gives an `Outcome` of `web/messages.d.ts`, as JSON.
#[wasm_bindgen]
pub struct Solver {
    tablebase: Tablebase,
    options: Options,
}

#[derive(Serialize)]
struct Outcome<T, E> {
    reply: Option<T>,
    refusal: Option<E>,
    /// The worker for large positions may know more.
    large: bool,
}

#[wasm_bindgen]
impl Solver {
    /// It keeps each job within so many bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: u32) -> Solver {
        let options = Options::default()
            .threads(1)
            .memory(memory.into())
            .answer_first()
            .on_progress(|now| go_on(solving(&now.material().to_string(), now.fraction())));
        Solver {
            tablebase: Tablebase::new(options.clone()),
            options,
        }
    }

    /// Solves up to so many men.
    pub fn answer(&self, name: &str, fields: &str, men: usize) -> String {
        outcome(Request::parse(name, fields).and_then(|request| {
            if let Some(material) = PAGE.ending_to_scan(&request) {
                self.check_room(material)?;
            }
            PAGE.answer(&self.tablebase.solving_up_to(men), &request)
        }))
    }

    /// Reads a file of PGN.
    pub fn games(&self, fields: &str, pgn: &[u8]) -> String {
        outcome(
            Request::games(fields, pgn).and_then(|request| PAGE.answer(&self.tablebase, &request)),
        )
    }

    /// Goes on until the position is settled, or the time or the memory is used up.
    pub fn prove(&self, fields: &str) -> String {
        let watcher = |so_far: &Reply| go_on(proving(&json!(so_far).to_string()));
        outcome(
            ProofRequest::parse(fields)
                .and_then(|request| PAGE.prove(&self.tablebase, &request, watcher)),
        )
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

    /// A hash of every value of an ending, which `testdata/fingerprints.txt` pins.
    pub fn fingerprint(&self, material: &str) -> Option<String> {
        let hash = matebase::inside::fingerprint(&self.tablebase, material.parse().ok()?);
        Some(format!("{hash:016x}"))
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
    if let Some(PageError::Tables(error @ (Error::MemoryLimit { .. } | Error::System { .. }))) =
        failure
    {
        let error = format!(
            "{error} in this browser; `matebase serve` gives this page all of a machine's memory"
        );
        return json!({ "refusal": { "error": error, "missing": null }, "large": false })
            .to_string();
    }
    json!(Outcome {
        large: matches!(failure, Some(PageError::Tables(_))) || lack_of(&answer).is_some(),
        reply: answer.as_ref().ok(),
        refusal: answer.as_ref().err(),
    })
    .to_string()
}
