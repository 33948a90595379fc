//! A report, as programs read it.

use serde::Serialize;

use super::Report;
use super::case::Case;
use super::record::Record;

#[derive(Serialize)]
struct ReportJson<'a> {
    games: u64,
    games_without_result: u64,
    total: Record,
    endings: Vec<NamedRecord<'a>>,
    players: Vec<NamedRecord<'a>>,
    costliest_ending: Option<&'a str>,
    cases: Vec<&'a Case>,
    cases_in_all: u64,
}

#[derive(Serialize)]
struct NamedRecord<'a> {
    name: &'a str,
    #[serde(flatten)]
    record: Record,
}

fn rows(rows: Vec<(&str, Record)>) -> Vec<NamedRecord<'_>> {
    Vec::from_iter(
        rows.into_iter()
            .map(|(name, record)| NamedRecord { name, record }),
    )
}

impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = ReportJson {
            games: self.games,
            games_without_result: self.unfinished,
            total: self.total,
            endings: rows(self.endings()),
            players: rows(self.players()),
            costliest_ending: self.costliest().map(|(name, _)| name),
            cases: self.cases().collect(),
            cases_in_all: self.all_cases,
        };
        json.serialize(serializer)
    }
}
