//! `annotate`: text → tokens → a game → its replay → remarks → the game again.

mod game;
mod notation;
mod replay;
mod rewrite;
mod tokens;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use matebase::Material;
use matebase_coach::{Remark, ValueJson, Verdict, remarks};
use serde::Serialize;

use self::game::{Game, Games};
use self::replay::{Replay, replay};
use crate::input::{Source, open};
use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::report::write_json;
use crate::status::{Status, note};
use crate::tables::Tables;
use crate::words::count;

/// Judge every endgame move of some games: PGN in, PGN out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase annotate games.pgn > judged.pgn
  matebase annotate --men 4 --json < games.pgn")]
pub struct Args {
    /// PGN files; `-` is standard input [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Judge from the first position with so few men; six need stored tables
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=6))]
    men: u8,
    /// Print one JSON object for each game instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
#[serde(untagged)]
enum GameJson<'a> {
    Judged {
        game: u64,
        final_fen: &'a str,
        final_value: Option<ValueJson>,
        moves: Vec<MoveJson<'a>>,
    },
    Refused {
        game: u64,
        error: String,
    },
}

#[derive(Serialize)]
struct MoveJson<'a> {
    ply: usize,
    fen: String,
    san: &'a str,
    best: &'a [String],
    verdict: Verdict,
    threefold_repetition: bool,
}

struct Annotator<'a> {
    args: &'a Args,
    oracle: Oracle,
    /// The endings that are known to be there, or to have been announced.
    met: HashSet<Material>,
    games: u64,
    refused: u64,
    /// By verdict.
    moves: [u64; 7],
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let oracle = Oracle::new(&args.tables, ON_THE_SPOT)?;
    let mut annotator = Annotator {
        args,
        oracle,
        met: HashSet::new(),
        games: 0,
        refused: 0,
        moves: [0; 7],
    };
    for path in args
        .files
        .iter()
        .chain(&args.files.is_empty().then(|| "-".into()))
    {
        match open(path, "PGN") {
            Ok(source) => annotator.annotate_all(source, status)?,
            Err(error) => status.fail(error),
        }
    }
    let [blunders, slips, _, slower, faster, ..] = annotator.moves;
    note(format_args!(
        "{}, {} refused; {} judged: {}, {}, {slower} slower, {faster} faster",
        count(annotator.games, "game"),
        annotator.refused,
        count(annotator.moves.iter().sum::<u64>(), "move"),
        count(blunders, "blunder"),
        count(slips, "fifty-move slip"),
    ));
    Ok(())
}

impl Annotator<'_> {
    fn annotate_all(&mut self, source: Source, status: &mut Status) -> io::Result<()> {
        let (mut games, mut out) = (Games::new(source.reader).peekable(), io::stdout().lock());
        if games.peek().is_none() {
            status.fail(format_args!("{} holds no games", source.name));
        }
        while let Some(mut game) = games.next() {
            self.games += 1;
            let mut text = Vec::new();
            match self.judge(&mut game, &source.prefix) {
                Ok((replay, remarks)) if self.args.json => {
                    write_json(&mut text, &self.to_json(&replay, &remarks))?
                }
                Ok((replay, remarks)) => text = rewrite::rewrite(&game, &replay, &remarks).into(),
                Err(error) => {
                    self.refused += 1;
                    status.fail(format_args!(
                        "{}game {}: {error:#}",
                        source.prefix, self.games
                    ));
                    if self.args.json {
                        write_json(
                            &mut text,
                            &GameJson::Refused {
                                game: self.games,
                                error: format!("{error:#}"),
                            },
                        )?;
                        pass_through(game, &mut games, &mut io::sink())?;
                    } else {
                        pass_through(game, &mut games, &mut out)?;
                    }
                }
            }
            out.write_all(&text)?;
        }
        Ok(())
    }

    fn judge(&mut self, game: &mut Game, prefix: &str) -> anyhow::Result<(Replay, Vec<Remark>)> {
        game.unreadable.take().map_or(Ok(()), Err)?;
        let replay = replay(game, self.args.men.into())?;
        for text in &replay.notes {
            note(format_args!("{prefix}game {}: {text}", self.games));
        }
        if let Some(first) = replay.ending.first() {
            self.announce(first.material());
        }
        let remarks = self
            .oracle
            .answer(|tablebase| remarks(tablebase, &replay.ending))?;
        for judged in remarks.iter().filter_map(|remark| remark.judged.as_ref()) {
            self.moves[judged.verdict as usize] += 1;
        }
        Ok((replay, remarks))
    }

    /// Tables of five men take seconds each, and smaller ones no time worth a word.
    fn announce(&mut self, material: Material) {
        if material.men() == ON_THE_SPOT && self.met.insert(material) {
            let missing = self.oracle.missing(material);
            let names: Vec<String> = missing
                .iter()
                .filter(|table| table.men() == ON_THE_SPOT)
                .map(Material::to_string)
                .collect();
            if !names.is_empty() {
                let tables = count(names.len(), "five-man table");
                note(format_args!(
                    "game {} needs {tables}, to be built now and kept: {}. `--men 4` does without",
                    self.games,
                    names.join(" ")
                ));
            }
        }
    }

    fn to_json<'a>(&self, replay: &'a Replay, remarks: &'a [Remark]) -> GameJson<'a> {
        let first = replay.plies.len() + 1 - remarks.len().max(1);
        let judged = (first..)
            .zip(&replay.ending)
            .zip(remarks.iter().skip(1))
            .filter_map(|((ply, before), remark)| {
                let judged = remark.judged.as_ref()?;
                Some(MoveJson {
                    ply: ply + 1,
                    fen: before.to_string(),
                    san: &replay.plies[ply].san,
                    best: &judged.best,
                    verdict: judged.verdict,
                    threefold_repetition: remark.threefold,
                })
            });
        GameJson::Judged {
            game: self.games,
            final_fen: &replay.final_fen,
            final_value: remarks.last().map(|last| last.value.into()),
            moves: judged.collect(),
        }
    }
}

/// Writes a game as it came, with its further pieces if it is too large to hold.
fn pass_through(
    mut game: Game,
    rest: &mut impl Iterator<Item = Game>,
    out: &mut impl Write,
) -> io::Result<()> {
    let Some(first) = game.tokens.first_mut() else {
        return Ok(());
    };
    first.gap.clear();
    loop {
        let text: String = game
            .tokens
            .iter()
            .flat_map(|token| [&*token.gap, &token.text])
            .collect();
        match game.unfinished.then(|| rest.next()).flatten() {
            Some(next) => game = out.write_all(text.as_bytes()).map(|()| next)?,
            None => return write!(out, "{}\n\n", text.trim_end_matches('\n')),
        }
    }
}
