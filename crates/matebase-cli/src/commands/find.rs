use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use anyhow::ensure;
use matebase::{
    Color, Error, Man, Material, Outcome, Position, Query, Role, Square, Tablebase, Value,
};
use matebase_coach::ValueJson;
use serde::Serialize;

use super::read_material;
use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::report::write_json;
use crate::status::note;
use crate::tables::Tables;
use crate::words::count;

/// List an ending's positions of some kind, one for each symmetry class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase find KQvKR --mate-in 35
  matebase find KPvK --mutual-zugzwang --limit 80
  matebase find KRvKN --mate-in 20 --only-move
  matebase find KPvKR --at Pc7,ka1 --promotes R
  matebase find KRPvKR --random 1 --limit 1000000 --json")]
pub struct Args {
    /// The ending, such as KQvKR. With --turn or --at, White is the side typed first
    material: String,
    /// The side to move
    #[arg(long, value_name = "w|b", value_parser = read_turn)]
    turn: Option<Color>,
    /// The result for the side to move
    #[arg(long, value_name = "win|draw|loss", value_parser = read_result)]
    result: Option<Outcome>,
    /// The side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    mate_in: Option<u32>,
    /// Men on their squares, White's in capitals, as in Pc7,ka1; no mirror image then stands in for a match
    #[arg(long, value_name = "MEN", value_delimiter = ',', value_parser = read_man)]
    at: Vec<Man>,
    /// Every best move is a promotion to one of these, as in RBN
    #[arg(long, value_name = "PIECES", value_parser = read_pieces)]
    promotes: Option<Box<[Role]>>,
    /// Each side would do better if the other had to move; listed with White to move
    #[arg(long)]
    mutual_zugzwang: bool,
    /// Exactly one move keeps the win or the draw
    #[arg(long)]
    only_move: bool,
    /// List at most N positions
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u64,
    /// Draw them evenly from all matches, none twice; the same seed gives the same ones
    #[arg(long, value_name = "SEED")]
    random: Option<u64>,
    /// Print one JSON object for each position, with its values
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
struct Listed {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let material = read_material(&args.material)?;
    let query = args.query(material)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let mut written = Ok(());
    let total = Oracle::new(&args.tables, ON_THE_SPOT)?.answer(|tablebase| {
        args.list(tablebase, material, query, |position, value| {
            written = match value.filter(|_| args.json) {
                Some(value) => {
                    let fen = position.to_string();
                    write_json(
                        &mut out,
                        &Listed {
                            fen,
                            value: value.into(),
                        },
                    )
                }
                None => writeln!(out, "{position}"),
            };
            if written.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    });
    written?;
    out.flush()?;
    let total = total?;
    let all = format!("{} in all", count(total, "position"));
    if total <= args.limit {
        note(all);
    } else {
        note(format_args!(
            "{all}, of which {} listed; --limit takes more",
            args.limit
        ));
    }
    Ok(())
}

impl Args {
    fn query(&self, material: Material) -> anyhow::Result<Query> {
        let mut query = self.at.iter().copied().fold(Query::default(), Query::at);
        query = self.turn.map_or(query, |turn| query.turn(turn));
        query = self.result.map_or(query, |result| query.outcome(result));
        query = self.mate_in.map_or(query, |moves| query.dtm(2 * moves - 1));
        query = self
            .promotes
            .as_ref()
            .map_or(query, |roles| query.promotes(roles));
        if self.mutual_zugzwang {
            query = query.mutual_zugzwang();
        }
        if self.only_move {
            query = query.only_move();
        }
        let typed = sides(&self.material);
        self.check_men(&typed)?;
        if (self.turn.is_some() || !self.at.is_empty()) && typed != sides(&material.to_string()) {
            query = query.colors_swapped();
        }
        Ok(query)
    }

    /// A slip in `--at` would else pass for a search that finds nothing.
    fn check_men(&self, [white, black]: &[Vec<Role>; 2]) -> anyhow::Result<()> {
        for (place, man) in self.at.iter().enumerate() {
            let (color, role, square) = (man.color(), man.role(), man.square());
            let earlier = &self.at[..place];
            let is_free = earlier.iter().all(|other| other.square() != square);
            ensure!(is_free, "--at names {square} twice");
            let side = if color == Color::White { white } else { black };
            let has = side.iter().filter(|&&other| other == role).count();
            let named = earlier
                .iter()
                .filter(|other| (other.color(), other.role()) == (color, role));
            ensure!(
                named.count() < has,
                "--at: {color} has no {} for {square}; White is the side typed first, and has the capitals",
                role.letter()
            );
        }
        Ok(())
    }

    /// Hands on each position, with its value if that is wanted or at hand, and gives the number of all matches.
    fn list(
        &self,
        tablebase: &Tablebase,
        material: Material,
        query: Query,
        mut take: impl FnMut(&Position, Option<Value>) -> ControlFlow<()> + Send,
    ) -> Result<u64, Error> {
        if let Some(seed) = self.random {
            let take = |position, value| take(&position, Some(value));
            return tablebase.sample_each(material, query, seed, self.limit, take);
        }
        let mut failure = None;
        let total = tablebase.find_each(material, query, self.limit, |position| {
            match self.json.then(|| tablebase.value(&position)).transpose() {
                Ok(value) => take(&position, value),
                Err(error) => {
                    failure = Some(error);
                    ControlFlow::Break(())
                }
            }
        });
        failure.map_or(total, Err)
    }
}

/// The men of each side of a material's name, in the order in which the sides are typed.
fn sides(name: &str) -> [Vec<Role>; 2] {
    let second = name.find(['v', 'V']).or(name.rfind(['k', 'K']));
    <[&str; 2]>::from(name.split_at(second.unwrap_or(0))).map(|side| {
        let mut roles: Vec<Role> = side.chars().filter_map(Role::from_letter).collect();
        roles.sort_unstable();
        roles
    })
}

fn read_turn(text: &str) -> Result<Color, &'static str> {
    match &*text.to_lowercase() {
        "w" | "white" => Ok(Color::White),
        "b" | "black" => Ok(Color::Black),
        _ => Err("give w or b"),
    }
}

fn read_result(text: &str) -> Result<Outcome, &'static str> {
    let mut outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss].into_iter();
    let outcome = outcomes.find(|outcome| outcome.to_string().eq_ignore_ascii_case(text));
    outcome.ok_or("give win, draw or loss, for the side to move")
}

fn read_man(text: &str) -> Result<Man, &'static str> {
    let mut letters = text.trim().chars();
    let man = letters.next().and_then(|letter| {
        let color = if letter.is_uppercase() {
            Color::White
        } else {
            Color::Black
        };
        let square = Square::from_name(&letters.as_str().to_lowercase())?;
        Some(Man::new(color, Role::from_letter(letter)?, square))
    });
    man.ok_or("give a letter and a square for each man, as in Pc7,ka1")
}

fn read_pieces(text: &str) -> Result<Box<[Role]>, &'static str> {
    let letters = text.chars().filter(|&c| c != ',');
    let piece =
        |letter| Role::from_letter(letter).filter(|role| ![Role::King, Role::Pawn].contains(role));
    let roles: Option<Box<[Role]>> = letters.map(piece).collect();
    roles
        .filter(|roles| !roles.is_empty())
        .ok_or("give some of the letters Q, R, B and N")
}
