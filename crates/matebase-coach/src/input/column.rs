//! What a table's heading calls a column, and the field of a FEN that the column's cells give.

use matebase::Square;
use shakmaty::CastlingMode;

use super::InputError;
use super::cells::whole_number;
use super::fields::{CASTLING, CLOCK, EN_PASSANT, Fields, MOVE_NUMBER, TURN};
use super::variant::{is_variant, read_variant};

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColumnKind {
    Position,
    /// The FEN's field at this place.
    Field(usize),
    /// Yes or no: whether the side with this letter is to move.
    IsTurnOf(&'static str),
    Id,
    Variant,
}

/// Words of a name that say nothing of what the column holds.
const FILLERS: &str = "availability count counter of right rights square string target the";

/// What each name means, without its fillers and in one word. The first names can mean nothing else. The second may,
/// as `clock` may be a time and `board` a number, so they count only where the position lacks what they would give.
const NAMES: [(ColumnKind, &str, &str); 10] = [
    (
        ColumnKind::Position,
        "fen fens epd xfen",
        "board position positions pos pieceplacement placement stellung link url",
    ),
    (
        ColumnKind::Field(TURN),
        "stm sidetomove sidetoplay tomove toplay activecolor activecolour activeside activeplayer colortomove \
         colourtomove playertomove whosemove whoseturn onmove nextplayer amzug trait",
        "side turn color colour active mover",
    ),
    (
        ColumnKind::IsTurnOf("w"),
        "whitetomove whitetoplay wtm iswhitetomove whiteturn whitesturn iswhiteturn",
        "",
    ),
    (
        ColumnKind::IsTurnOf("b"),
        "blacktomove blacktoplay btm isblacktomove blackturn blacksturn isblackturn",
        "",
    ),
    (
        ColumnKind::Field(CASTLING),
        "castling rochade",
        "castle castles",
    ),
    (ColumnKind::Field(EN_PASSANT), "enpassant epsq", "ep"),
    (
        ColumnKind::Field(CLOCK),
        "halfmove halfmoveclock halfmovesclock halfclock plyclock hmvc hmc rule50 50move 50moves 50moverule 50moveclock \
         fiftymove fiftymoves fiftymoverule fiftymoveclock",
        "halfmoves clock fifty halbzüge",
    ),
    (
        ColumnKind::Field(MOVE_NUMBER),
        "",
        "fullmove fullmoves fullmovenumber fmvn movenumber moveno",
    ),
    (ColumnKind::Id, "id", ""),
    (ColumnKind::Variant, "variant", ""),
];

pub(super) struct Column {
    /// The name, as the heading has it.
    pub name: String,
    /// `None` if the column does not bear on the position.
    pub kind: Option<ColumnKind>,
    /// The name can mean nothing else.
    pub is_sure: bool,
}

/// The words of a column's name, in lower case, and without a unit in brackets.
pub(super) fn words(name: &str) -> Vec<String> {
    let name = name.split(['(', '（', '[']).next().unwrap_or_default();
    let mut spaced = String::new();
    for c in name.chars() {
        // A capital starts a new word, as in `startFen`.
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl Column {
    pub fn new(name: String) -> Column {
        let mut words = words(&name);
        words.retain(|word| !is_among(word, FILLERS));
        let key = words.concat();
        let known = NAMES
            .iter()
            .find(|(_, sure, likely)| is_among(&key, sure) || is_among(&key, likely));
        Column {
            name,
            kind: known.map(|&(kind, ..)| kind),
            is_sure: known.is_some_and(|(_, sure, _)| is_among(&key, sure)),
        }
    }

    /// Gives the position what this column's cell says of it.
    pub fn apply(&self, cell: &str, fields: &mut Fields) -> Result<(), InputError> {
        let word = cell.to_lowercase();
        let (place, value) = match self.kind {
            _ if cell.is_empty() => return Ok(()),
            Some(ColumnKind::Variant) if is_variant(cell) => {
                fields.is_chess960 |= read_variant(cell)? == CastlingMode::Chess960;
                return Ok(());
            }
            Some(ColumnKind::Field(place)) => (place, field(place, cell)),
            Some(ColumnKind::IsTurnOf(side)) => {
                let other = if side == "w" { "b" } else { "w" };
                let turn = truth(&word).map(|is_so| if is_so { side } else { other });
                (TURN, turn.map(String::from))
            }
            _ => return Ok(()),
        };
        let (column, cell) = (self.name.clone(), cell.into());
        match (fields.get(place), value) {
            (None, Some(value)) => fields.set(place, value),
            (None, None) if place != MOVE_NUMBER => {
                let wanted = wanted(self.kind);
                return Err(InputError::Cell {
                    column,
                    cell,
                    wanted,
                });
            }
            (Some(own), Some(value)) if self.is_sure && own != value => {
                let own = own.into();
                return Err(InputError::Contradiction { column, cell, own });
            }
            _ => {}
        }
        Ok(())
    }
}

/// The cell as a FEN has it at this place, if it fits there.
fn field(place: usize, cell: &str) -> Option<String> {
    let word = cell.to_lowercase();
    let value = match place {
        TURN => side(&word)?,
        CLOCK | MOVE_NUMBER => whole_number(cell)?,
        _ if is_among(&word, "- none null nan na n/a") => "-",
        EN_PASSANT => Square::from_name(&word).and(Some(&*word))?,
        _ if word.chars().all(|c| "kqabcdefgh".contains(c)) => cell,
        _ => return None,
    };
    Some(value.into())
}

/// The FEN's letter for a word in lower case.
pub(super) fn side(word: &str) -> Option<&'static str> {
    match word.trim_end_matches('.').split(" to ").next()? {
        "w" | "white" | "wtm" | "weiß" | "weiss" => Some("w"),
        "b" | "black" | "btm" | "schwarz" => Some("b"),
        _ => None,
    }
}

fn truth(word: &str) -> Option<bool> {
    match whole_number(word).unwrap_or(word) {
        "true" | "t" | "yes" | "y" | "1" | "wahr" | "vrai" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "falsch" | "faux" => Some(false),
        _ => None,
    }
}

fn wanted(kind: Option<ColumnKind>) -> &'static str {
    match kind {
        Some(ColumnKind::Field(TURN)) => "the side to move, as w or b",
        Some(ColumnKind::Field(CASTLING)) => "the castling rights, as in KQ",
        Some(ColumnKind::Field(EN_PASSANT)) => "the en passant square",
        Some(ColumnKind::Field(_)) => "the fifty-move clock, as a whole number of plies",
        _ => "true or false, for the side to move",
    }
}
