//! Reads a move as people type it.

use anyhow::{Context, bail, ensure};
use shakmaty::san::San;
use shakmaty::{CastlingMode, CastlingSide, File, Move, MoveList, Rank, Role, Square};

/// The one legal move that `text` can mean.
pub fn read_move(text: &str, legal: &MoveList) -> anyhow::Result<Move> {
    ensure!(
        !["--", "Z0", "0000", "@@@@", "null"].contains(&text),
        "a null move cannot be replayed"
    );
    let bare = text.trim_end_matches(['+', '#', '=', '-', '/', '†', '‡']);
    let bare = ["e.p.", "e.p", "ep"]
        .iter()
        .find_map(|mark| bare.strip_suffix(mark))
        .unwrap_or(bare);
    let letters: String = bare
        .chars()
        .filter(|&c| !"xX×:-–—−=/+".contains(c))
        .map(from_figurine)
        .collect();
    let castling = |side: CastlingSide| {
        legal
            .iter()
            .copied()
            .find(|legal| legal.castling_side() == Some(side))
    };
    if letters.chars().all(|c| "0Oo".contains(c)) && (2..=3).contains(&letters.len()) {
        return castling(CastlingSide::from_king_side(letters.len() == 2)).context("illegal move");
    }
    let pattern = Pattern::read(&letters)?;
    let mut fitting: Vec<Move> = legal
        .iter()
        .copied()
        .filter(|&legal| pattern.fits(legal))
        .collect();
    ensure!(
        pattern.promotion.is_some() || !fitting.iter().any(|legal| legal.is_promotion()),
        "the promotion piece is missing"
    );
    fitting.retain(|legal| legal.promotion() == pattern.promotion);
    match fitting[..] {
        [] => bail!("illegal move"),
        [only] => Ok(only),
        [one, other, ..] => bail!(
            "ambiguous move: it may be {} or {}",
            San::disambiguate(one, legal),
            San::disambiguate(other, legal)
        ),
    }
}

fn from_figurine(letter: char) -> char {
    "♔♕♖♗♘♙♚♛♜♝♞♟"
        .chars()
        .position(|figurine| figurine == letter)
        .map_or(letter, |i| char::from(b"KQRBNP"[i % 6]))
}

struct Pattern {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(letters: &str) -> anyhow::Result<Pattern> {
        let role = |letter: char| {
            Role::from_char(letter).with_context(|| {
                format!("unknown piece letter {letter:?}; only K, Q, R, B and N are read")
            })
        };
        let mut rest: Vec<char> = letters.chars().collect();
        ensure!(
            rest.iter().any(char::is_ascii_digit) && rest.len() <= 6,
            "this is no move"
        );
        let promotion = rest.pop_if(|last| last.is_alphabetic());
        let mover =
            (rest[0].is_alphabetic() && File::from_char(rest[0]).is_none()).then(|| rest.remove(0));
        let (from, to) = rest.split_last_chunk::<2>().context("this is no move")?;
        let to = File::from_char(to[0])
            .zip(Rank::from_char(to[1]))
            .context("it names no square")?;
        let (file, rank) = (
            from.first().and_then(|&c| File::from_char(c)),
            from.last().and_then(|&c| Rank::from_char(c)),
        );
        ensure!(
            from.len() == usize::from(file.is_some()) + usize::from(rank.is_some()),
            "this is no move"
        );
        Ok(Pattern {
            role: mover.map(role).transpose()?,
            file,
            rank,
            to: Square::from_coords(to.0, to.1),
            promotion: promotion.map(role).transpose()?,
        })
    }

    /// But for the promotion.
    fn fits(&self, legal: Move) -> bool {
        let uci = legal.to_uci(CastlingMode::Standard);
        let (Some(from), Some(to)) = (uci.from(), uci.to()) else {
            return false;
        };
        let whole_square = self.file.is_some() && self.rank.is_some();
        // With no letter it is a pawn, unless the square says who. With no file, a pawn goes straight on.
        let role = self.role.unwrap_or(if whole_square {
            legal.role()
        } else {
            Role::Pawn
        });
        let file = self.file.unwrap_or(if role == Role::Pawn {
            to.file()
        } else {
            from.file()
        });
        (role, file, self.rank.unwrap_or(from.rank()), self.to)
            == (legal.role(), from.file(), from.rank(), to)
            && (whole_square || !legal.is_castle())
    }
}
