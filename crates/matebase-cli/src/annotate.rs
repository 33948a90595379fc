//! `annotate`: reads games from files, and writes each with its remarks.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use matebase::{Material, Position};
use matebase_coach::pgn::{Game, GameJson, Games, Letters, Replay};
use matebase_coach::{Remark, Verdict, remarks};
use serde::Serialize;

use crate::input::{Source, TextArgs, note_guess, open};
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
    /// Only judge, and do not store the missing tables afterwards
    #[arg(long)]
    no_store: bool,
    /// Print one JSON object for each game instead
    #[arg(long)]
    json: bool,
    /// The piece letters: a language, as in de, or those of king, queen, rook, bishop and knight, as in KDTLS
    #[arg(long, value_name = "L", default_value_t)]
    letters: Letters,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
struct Judged<'a> {
    game: u64,
    #[serde(flatten)]
    moves: GameJson<'a>,
}

#[derive(Serialize)]
struct Refused {
    game: u64,
    error: String,
}

struct Annotator<'a> {
    args: &'a Args,
    status: &'a mut Status,
    oracle: Oracle,
    /// The endings that are known to be there, or to have been announced.
    met: HashSet<Material>,
    games: u64,
    refused: u64,
    /// One for each judged move.
    verdicts: Vec<Verdict>,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let mut annotator = Annotator {
        args,
        status,
        oracle: Oracle::new(&args.tables, ON_THE_SPOT)?.storing(!args.no_store),
        met: HashSet::new(),
        games: 0,
        refused: 0,
        verdicts: Vec::new(),
    };
    let from_input = args.files.is_empty().then(|| PathBuf::from("-"));
    for path in args.files.iter().chain(&from_input) {
        match open(path, "PGN") {
            Ok(source) => annotator.annotate_all(source)?,
            Err(error) => annotator.status.fail(error),
        }
    }
    note(annotator.summary());
    io::stdout().flush()?;
    annotator.oracle.store_all();
    Ok(())
}

impl<'a> Annotator<'a> {
    fn annotate_all(&mut self, source: Source) -> io::Result<()> {
        let mut games = Games::new(source.reader, self.args.text.encoding);
        let earlier_games = self.games;
        for game in &mut games {
            let mut text = Vec::new();
            if !game.is_sequel() {
                self.games += 1;
                self.annotate(&game, &source.prefix, &mut text)?;
            } else if !self.args.json {
                text.extend(game.text().bytes());
            }
            io::stdout().write_all(&text)?;
            self.oracle.store_what_pays();
        }
        note_guess(&source.name, games.guessed());
        if self.games == earlier_games {
            self.status
                .fail(format_args!("{} holds no games", source.name));
        }
        Ok(())
    }

    /// A game that is refused is written as it came.
    fn annotate(&mut self, game: &Game, prefix: &str, out: &mut Vec<u8>) -> io::Result<()> {
        let number = self.games;
        let place = format!("{prefix}game {number}");
        match self.judge(game, &place) {
            Ok((replay, remarks)) if self.args.json => write_json(
                out,
                &Judged {
                    game: number,
                    moves: replay.to_json(&remarks),
                },
            ),
            Ok((replay, remarks)) => out.write_all(replay.to_pgn(&remarks).as_bytes()),
            Err(error) => {
                let error = format!("{error:#}");
                self.refused += 1;
                self.status.fail(format_args!("{place}: {error}"));
                if self.args.json {
                    write_json(
                        out,
                        &Refused {
                            game: number,
                            error,
                        },
                    )
                } else {
                    out.write_all(game.text().as_bytes())
                }
            }
        }
    }

    fn judge<'g>(
        &mut self,
        game: &'g Game,
        place: &str,
    ) -> anyhow::Result<(Replay<'g>, Vec<Remark>)>
    where
        'a: 'g,
    {
        let replay = game.replay(&self.args.letters)?;
        let ending = replay.ending(self.args.men.into())?;
        for text in replay.notes() {
            note(format_args!("{place}: {text}"));
        }
        let Some(material) = ending.first().map(Position::material) else {
            return Ok((replay, Vec::new()));
        };
        self.announce(material);
        let remarks = self
            .oracle
            .answer_in(material, |tablebase| remarks(tablebase, &ending))?;
        let judged = remarks.iter().filter_map(|remark| remark.judged.as_ref());
        self.verdicts.extend(judged.map(|judged| judged.verdict));
        Ok((replay, remarks))
    }

    /// Tables of five men take seconds each, and smaller ones no time worth a word.
    fn announce(&mut self, material: Material) {
        if material.men() == ON_THE_SPOT && self.met.insert(material) {
            let missing = self.oracle.missing(&[material]);
            let names: Vec<String> = missing
                .iter()
                .filter(|table| table.men() == ON_THE_SPOT)
                .map(Material::to_string)
                .collect();
            if !names.is_empty() {
                let tables = count(names.len(), "five-man table");
                note(format_args!(
                    "game {} needs {tables}, of which its part is solved now: {}. `--men 4` does without",
                    self.games,
                    names.join(" ")
                ));
            }
        }
    }

    fn summary(&self) -> String {
        let judged = |verdict: Verdict| {
            self.verdicts
                .iter()
                .filter(|&&other| other == verdict)
                .count()
        };
        format!(
            "{}, {} refused; {} judged: {}, {}, {}, {} slower, {} faster",
            count(self.games, "game"),
            self.refused,
            count(self.verdicts.len(), "move"),
            count(judged(Verdict::Blunder), "blunder"),
            count(judged(Verdict::FiftyMove), "fifty-move slip"),
            count(judged(Verdict::Repetition), "repetition slip"),
            judged(Verdict::Slower),
            judged(Verdict::Faster),
        )
    }
}
