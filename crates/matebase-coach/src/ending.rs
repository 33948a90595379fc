//! Questions about a whole ending, as people ask them and as programs read the answers.

use std::ops::ControlFlow;

use matebase::{
    Bounds, Color, Error, Man, Material, Outcome, Position, Query, Role, Source, Square, Stats,
    Tablebase, Value,
};
use serde::Serialize;

use crate::ValueJson;
use crate::proof::BoundsJson;

/// The object that `stats --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct StatsJson {
    material: String,
    white: SideJson,
    black: SideJson,
}

#[derive(Clone, Debug, Serialize)]
struct SideJson {
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: Option<u32>,
    longest_win_fen: Option<String>,
}

impl StatsJson {
    /// The object, from the counts with each side to move.
    pub fn new(material: Material, white: &Stats, black: &Stats) -> StatsJson {
        let side = |stats: &Stats| SideJson {
            wins: stats.wins(),
            draws: stats.draws(),
            losses: stats.losses(),
            longest_win: stats.longest_win().map(|(plies, _)| plies),
            longest_win_fen: stats
                .longest_win()
                .map(|(_, position)| position.to_string()),
        };
        StatsJson {
            material: material.to_string(),
            white: side(white),
            black: side(black),
        }
    }
}

/// The object that `find --json` prints for each position.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
    #[serde(flatten)]
    bounds: Option<BoundsJson>,
}

impl Listed {
    /// A position of a table, with its value for the side to move.
    fn new(position: &Position, value: Value) -> Listed {
        Listed {
            fen: position.to_string(),
            value: value.into(),
            bounds: None,
        }
    }

    /// A position that no table holds, with its proved bounds.
    pub fn proved(position: &Position, bounds: Bounds) -> Listed {
        Listed {
            fen: position.to_string(),
            value: ValueJson::without_history(bounds, Source::Proof),
            bounds: Some(bounds.into()),
        }
    }
}

/// What `find` is asked for.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each field is the option of that name")]
pub struct FindRequest {
    /// The material as it was typed. With `turn` or `at`, White is the side that it names first.
    pub material: String,
    pub turn: Option<Color>,
    pub result: Option<Outcome>,
    pub mate_in: Option<u16>,
    pub at: Vec<Man>,
    pub promotes: Option<Box<[Role]>>,
    pub mutual_zugzwang: bool,
    pub only_move: bool,
    pub limit: u64,
    pub random: Option<u64>,
}

/// What is wrong with a part of a [`FindRequest`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is told by its message")]
pub enum FindError {
    #[error("give w or b")]
    Turn,
    #[error("give win, draw or loss, for the side to move")]
    Result,
    #[error("give a letter and a square for each man, as in Pc7,ka1")]
    Man,
    #[error("give some of the letters Q, R, B and N")]
    Pieces,
    #[error("it names {0} twice")]
    SharedSquare(Square),
    #[error(
        "{} has no {} for {}; White is the side typed first, and has the capitals",
        .0.color(),
        .0.role().letter(),
        .0.square()
    )]
    NoSuchMan(Man),
    #[error("a pawn cannot stand on {0}")]
    PawnOnLastRank(Square),
    #[error(
        "beyond the tables each pawn needs its square, as in --at Pb5,pb6, and {0} has one with none"
    )]
    FreePawn(Color),
    #[error("--mate-in and --promotes need the distances of a table, which a proof does not give")]
    NeedsDistances,
}

impl FindRequest {
    /// Refuses men in `at` that the material lacks or that share a square. Such a slip would else pass for a search
    /// that finds nothing.
    pub fn check_men(&self) -> Result<(), FindError> {
        let [white, black] = sides(&self.material);
        for (place, &man) in self.at.iter().enumerate() {
            let earlier = &self.at[..place];
            if earlier.iter().any(|other| other.square() == man.square()) {
                return Err(FindError::SharedSquare(man.square()));
            }
            let side = if man.color() == Color::White {
                &white
            } else {
                &black
            };
            let has = side.iter().filter(|&&role| role == man.role()).count();
            let is_like = |other: &&Man| (other.color(), other.role()) == (man.color(), man.role());
            if earlier.iter().filter(is_like).count() >= has {
                return Err(FindError::NoSuchMan(man));
            }
        }
        Ok(())
    }

    /// Hands on each position that is listed, and gives the number of all matches.
    pub fn positions(
        &self,
        tablebase: &Tablebase,
        mut take: impl FnMut(Position) -> ControlFlow<()> + Send,
    ) -> Result<u64, Error> {
        let material = self.material.parse()?;
        let query = self.query(material);
        match self.random {
            Some(seed) => {
                tablebase.sample_each(material, query, seed, self.limit, |found, _| take(found))
            }
            None => tablebase.find_each(material, query, self.limit, take),
        }
    }

    /// As [`FindRequest::positions`], with each position's value.
    pub fn listed(
        &self,
        tablebase: &Tablebase,
        mut take: impl FnMut(Listed) -> ControlFlow<()> + Send,
    ) -> Result<u64, Error> {
        if let Some(seed) = self.random {
            let material = self.material.parse()?;
            let take = |position, value| take(Listed::new(&position, value));
            return tablebase.sample_each(material, self.query(material), seed, self.limit, take);
        }
        let mut failure = None;
        let total = self.positions(tablebase, |position| match tablebase.value(&position) {
            Ok(value) => take(Listed::new(&position, value)),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        });
        failure.map_or(total, Err)
    }

    fn query(&self, material: Material) -> Query {
        let mut query = self.at.iter().copied().fold(Query::default(), Query::at);
        if let Some(turn) = self.turn {
            query = query.turn(turn);
        }
        if let Some(result) = self.result {
            query = query.outcome(result);
        }
        if let Some(moves) = self.mate_in {
            query = query.dtm((2 * u32::from(moves)).saturating_sub(1));
        }
        if let Some(roles) = &self.promotes {
            query = query.promotes(roles);
        }
        if self.mutual_zugzwang {
            query = query.mutual_zugzwang();
        }
        if self.only_move {
            query = query.only_move();
        }
        let names_a_side = self.turn.is_some() || !self.at.is_empty();
        if names_a_side && sides(&self.material) != sides(&material.to_string()) {
            query = query.colors_swapped();
        }
        query
    }
}

/// The men of each side of a material's name, in the order in which the sides are typed.
pub(crate) fn sides(name: &str) -> [Vec<Role>; 2] {
    let second = name.find(['v', 'V']).or(name.rfind(['k', 'K']));
    <[&str; 2]>::from(name.split_at(second.unwrap_or(0))).map(|side| {
        let mut roles: Vec<Role> = side.chars().filter_map(Role::from_letter).collect();
        roles.sort_unstable();
        roles
    })
}

/// Reads `w` or `b`.
pub fn read_turn(text: &str) -> Result<Color, FindError> {
    match &*text.to_lowercase() {
        "w" | "white" => Ok(Color::White),
        "b" | "black" => Ok(Color::Black),
        _ => Err(FindError::Turn),
    }
}

/// Reads `win`, `draw` or `loss`.
pub fn read_result(text: &str) -> Result<Outcome, FindError> {
    let mut outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss].into_iter();
    let outcome = outcomes.find(|outcome| outcome.to_string().eq_ignore_ascii_case(text));
    outcome.ok_or(FindError::Result)
}

/// Reads a man on his square, as in `Pc7`. White's have capitals.
pub fn read_man(text: &str) -> Result<Man, FindError> {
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
    man.ok_or(FindError::Man)
}

/// Reads what a pawn may promote to, as in `RBN`.
pub fn read_pieces(text: &str) -> Result<Box<[Role]>, FindError> {
    let letters = text.chars().filter(|&c| c != ',');
    let piece =
        |letter| Role::from_letter(letter).filter(|role| ![Role::King, Role::Pawn].contains(role));
    let roles: Option<Box<[Role]>> = letters.map(piece).collect();
    roles
        .filter(|roles| !roles.is_empty())
        .ok_or(FindError::Pieces)
}
