//! The one reader of positions: FEN, EPD, a link or a piece list, with whatever was pasted around it.

use matebase::Position;
use shakmaty::CastlingMode;

use super::fields::{Fields, TURN};
use super::link::read_link;
use super::men::{is_piece_list, read_men};
use super::{InputError, play_uci};
use crate::Game;

/// The position, and a note for each thing that had to be assumed or dropped.
///
/// ```
/// use matebase_coach::input::read_position;
///
/// let (position, notes) = read_position("Study 1: \"k7/8/2K5/8/8/8/8/7R w\"")?;
/// assert_eq!(position.to_string(), "k7/8/2K5/8/8/8/8/7R w - - 0 1");
/// assert!(notes.is_empty());
/// # Ok::<(), matebase_coach::input::InputError>(())
/// ```
pub fn read_position(text: &str) -> Result<(Position, Vec<String>), InputError> {
    let (game, notes) = read_game(text)?;
    Ok((game.now().clone(), notes))
}

/// As [`read_position`], but with the history that the text gives, as in UCI's `position fen … moves …`.
pub fn read_game(text: &str) -> Result<(Game, Vec<String>), InputError> {
    read_start(text)?.play()
}

/// A position, before the moves of a UCI command are played.
pub(crate) struct Start {
    pub position: Position,
    pub moves: Vec<String>,
    pub notes: Vec<String>,
}

impl Start {
    /// Reads a text. `complete` may add the fields that the text does not give, as from the other columns of a table.
    pub(super) fn read(
        text: &str,
        complete: impl FnOnce(&mut Fields) -> Result<(), InputError>,
    ) -> Result<Start, InputError> {
        let (mut fields, mode) = if is_piece_list(text) {
            (list_fields(text)?, CastlingMode::Standard)
        } else {
            written_fields(text, CastlingMode::Standard)?
        };
        complete(&mut fields)?;
        let mode = match fields.is_chess960 {
            true => CastlingMode::Chess960,
            false => mode,
        };
        settle(&mut fields, mode)?;
        Ok(Start {
            position: fields.fen().parse()?,
            moves: fields.moves,
            notes: fields.notes,
        })
    }

    pub(super) fn play(self) -> Result<(Game, Vec<String>), InputError> {
        let mut game = Game::new(self.position);
        for uci in &self.moves {
            game.push(play_uci(game.now(), uci)?);
        }
        Ok((game, self.notes))
    }
}

pub(crate) fn read_start(text: &str) -> Result<Start, InputError> {
    Start::read(text, |_| Ok(()))
}

/// The FEN in a text or in its link, for a game that castles in this way.
pub(crate) fn read_fields(text: &str, mode: CastlingMode) -> Result<Fields, InputError> {
    let (mut fields, mode) = written_fields(text, mode)?;
    settle(&mut fields, mode)?;
    Ok(fields)
}

/// The fields of a text's FEN, and how its game castles. A link may overrule `mode`.
fn written_fields(text: &str, mode: CastlingMode) -> Result<(Fields, CastlingMode), InputError> {
    let text = plain(text);
    let link = read_link(&text)?;
    let (fen, mode) = link.map_or((text, mode), |link| (link.fen, link.castling));
    Ok((Fields::read(&fen)?, mode))
}

/// The fields of a piece list, which gives the board and the side to move.
fn list_fields(text: &str) -> Result<Fields, InputError> {
    let list = text.split(['#', ';']).next().unwrap_or_default();
    let (men, turn) = read_men(plain(list).trim_matches(['"', ' ']))?;
    let fen = Position::from_men(men, turn)?.to_string();
    Fields::read(&fen.split(' ').take(TURN + 1).collect::<Vec<_>>().join(" "))
}

/// Notes what is assumed, and drops what is stale.
fn settle(fields: &mut Fields, mode: CastlingMode) -> Result<(), InputError> {
    if fields.get(TURN).is_none() {
        fields
            .notes
            .push("no side to move is given, so it is White".into());
    }
    fields.drop_stale_rights(mode)
}

/// The text without the dashes and quotes that word processors put in.
fn plain(text: &str) -> String {
    text.replace(['‐', '‑', '–', '—', '−'], "-")
        .replace(['“', '”', '„', '«', '»'], "\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "k7/8/2K5/8/8/8/8/7R";

    /// The FEN and the notes that a text gives. `@` stands for the board, and `~` for the board as a link's parameter
    /// has it.
    fn read(text: &str) -> Result<(String, String), InputError> {
        let text = text
            .replace('@', BOARD)
            .replace('~', &BOARD.replace('/', "%2F"));
        let (position, notes) = read_position(&text)?;
        Ok((position.to_string().replace(BOARD, "@"), notes.join("; ")))
    }

    #[track_caller]
    fn all_give(fen: &str, note: &str, texts: &[&str]) {
        for text in texts {
            let (read, notes) = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(read, fen, "{text}");
            assert!(
                notes.contains(note) && notes.is_empty() == note.is_empty(),
                "{text}: {notes}"
            );
        }
    }

    #[test]
    fn every_form_gives_the_clean_position() {
        all_give(
            "@ b - - 7 9",
            "",
            &[
                "@ b - - 7 9",
                "@  b  -  -  7  9",
                "@ b - -  7 9",
                "Study 1/2: '@ B - - 7 9'",
                "1.@ b - - 7 9",
                "@ b - - 7 9 (mate in 2)",
                "fen=@ b - - 7 9 # from https://example.org/a",
                "position fen k7/8/2K5/8/8/8/8/6R1 w - - 6 9 moves g1h1",
                "position fen @ w - - 6 9 moves 0000",
            ],
        );
    }

    #[test]
    fn the_clock_is_found_among_any_operations() {
        all_give(
            "@ b - - 7 9",
            "",
            &[
                "@ b - - note \"hmvc 1;\"; hmvc 7; fmvn 9",
                "@ b - - 0 1 hmvc 7; fmvn 9;",
                "@ b - - 7 9 hmvc 7;",
                "k7/8/2K5/8/8/8/8/6R1 w - - 6 9 Moves g1h1",
                "@ b - - 7 9 Moves to mate: 2",
                r#"@ b - - c0 "a 5\" board"; hmvc 7; fmvn 9;"#,
                r#"@ b - - c0 "say \"hmvc 1;\" twice"; hmvc 7; fmvn 9;"#,
                r#"@ b - - c0 "C:\games\"; hmvc 7; fmvn 9;"#,
                r#"@ b - - c0 "C:\\"; hmvc 7; c1 "a 5\" board"; fmvn 9;"#,
                r#""@ b - - id ""a""; hmvc 7; fmvn 9;",win"#,
                r#""@ b - - hmvc 7; fmvn 9""#,
                r#""@ b - -" hmvc 7; fmvn 9;"#,
                r#"@ b - - hmvc 7; fmvn 9; c0 "a 5" board";"#,
                "@ b - - bm Rh8# HMVC 7 fmvn 9",
                "@ b - -\thmvc 7;\tfmvn 9;",
            ],
        );
        all_give("@ b - - 0 1", "hmvc", &["@ b - - c0 \"hmvc 7;\";"]);
    }

    #[test]
    fn columns_are_told_from_fields() {
        all_give(
            "@ b - - 7 9",
            "",
            &[
                "3,\"@ b - - 7 9\",mate",
                "01/02/2024\t@ b - - 7 9\t12\twin",
                "| 3 | @ b - - 7 9 | win |",
                "@ b - - 7 9    win   12",
                "https://lichess.org/abcd1234,@ b - - 7 9",
                "@ b - - 7 9,https://lichess.org/abcd1234",
                "@,b,-,-,7,9",
                "@,b,,,7.0,9.0",
                "@, b, -, -, 7, 9",
                "@;b;-;-;7;9;win",
                "@\tb\t-\t-\t7\t9\t12",
                "\"@\",\"b\",\"-\",\"-\",\"7\",\"9\"",
                "@\tb - - 7 9",
            ],
        );
        all_give(
            "@ b - - 0 1",
            "",
            &["@,b,win,e3", "@ b - -\twin\t12", "@ b # K against KQ"],
        );
        all_give(
            "@ b - - 0 1",
            "not taken as the clock",
            &[
                "@ b - -\t99",
                "@ b - -,99",
                "@ b - -;99;3",
                "@ b - -    99",
                "@\tb - -\t99",
                "@,b,12",
                "@ b\t12",
            ],
        );
        let capture = "8/8/8/8/4Pp2/8/8/k1K5";
        all_give(
            &format!("{capture} b - e3 0 1"),
            "",
            &[&format!("{capture},b,,e3")],
        );
        all_give(
            "@ b - - 0 1",
            "only the first",
            &["@ b,k7/8/1K6/8/8/8/8/7R w"],
        );
    }

    #[test]
    fn every_link_gives_the_clean_position() {
        all_give(
            "@ b - - 7 9",
            "",
            &[
                "see <lichess.org/analysis/@ b - - 7 9>",
                "[this](https://lichess.org/analysis/fromPosition/@_b_-_-_7_9)",
                "https://lichess.org/analysis/chess960/@_b_-_-_7_9/",
                "https://lichess.org/editor/@_b_-_-_7_9?variant=standard&color=black,win",
                "https://lichess.org/analysis/@_b_-_-_7_9\t1/2-1/2",
                "https://www.chess.com/analysis?flip=true&amp;fen=~+b+-+-+7+9&amp;moveList=",
                "example.org/board#/view?position=~%20b%20-%20-%207%209",
                "https://example.org/query/?k7/8/2K5/8/8/8/8/6R1_w_-_-_6_9_moves_g1h1",
            ],
        );
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for (text, cause) in [
            ("@ b - - abc 9", "clock"),
            ("@ b - - hmvc;", "hmvc"),
            ("@ b - - 99 80 hmvc 0;", "but hmvc says"),
            ("8/8/8/8/4Pp2/8/8/k1K5,b,x,e3", "\"e3\" stands apart"),
            ("4k3/8/8/8/8/8/8/4K2R w,win,K", "\"K\" stands apart"),
            ("@ b - - c0 \"a 5\" board\"; hmvc 7;", "quotes"),
            ("@ b 7 9", "castling"),
            ("@ b - - 0 1 a8a7", "follows its six fields"),
            ("@,12,black", "\"black\" may be one"),
            ("Black to move: @", "\"Black\" may be one"),
            ("@ b - - 0 1 moves h1h8", "not a legal move"),
            ("@ w - - 0 1 moves h1h8 0000", "not a legal move"),
            ("7k/8/8/8/8/8/8/1R3K2 w B - 0 1", "Chess960"),
            ("WKa1 BKa3 WRa1 B", "two men stand on a1"),
            ("WKa1 BKa3 WRc2", "side to move"),
            ("hello", "no FEN"),
            ("\u{1b}[32m@ w\u{1b}[0m", "colour code"),
            ("a //", "no FEN"),
            ("a //8/8", "8 ranks"),
            (
                "https://lichess.org/analysis/kingOfTheHill/@_w",
                "kingOfTheHill",
            ),
            (
                "https://lichess.org/editor/@_w?variant=antichess",
                "antichess",
            ),
            ("tablebase.lichess.ovh/atomic?fen=@_w", "atomic"),
            ("https://www.pychess.org/analysis/makruk?fen=@_w", "makruk"),
            ("https://example.org/?fen=@_w&game=horde", "horde"),
            (
                "https://www.chess.com/analysis?fen=~+w&moveList=hp",
                "moveList",
            ),
            ("https://example.org/?fen=@&turn=b", "turn"),
            ("https://example.org/?pgn=[FEN \"@ w\"] 1.Kb6", "pgn"),
            (
                "https://lichess.org/analysis/pgn/[FEN \"@ w\"] 1.Kb6",
                "moves of a game",
            ),
            (
                "https://example.org/?fen=7k/8/8/8/8/8/8/1R3K2_w_Q&is960=true",
                "Chess960",
            ),
            ("@ w - - 0 1 +2+0", "follows its six fields"),
            (
                "https://lichess.org/analysis/chess960/7k/8/8/8/8/8/8/1R3K2_w_Q_-_0_1",
                "Chess960",
            ),
        ] {
            let error = read(text).expect_err(text).to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn a_king_takes_his_rook_to_castle() {
        for (text, fen) in [
            (
                "4k3/8/8/8/8/8/8/4K2R w K - moves e1h1",
                "4k3/8/8/8/8/8/8/5RK1 b - - 1 1",
            ),
            (
                "r3k3/8/8/8/8/8/8/4K3 b q - moves e8a8",
                "2kr4/8/8/8/8/8/8/4K3 w - - 1 2",
            ),
            (
                "k7/8/8/8/8/8/8/K3R3 w - - moves e1h1",
                "k7/8/8/8/8/8/8/K6R b - - 1 1",
            ),
            (
                "4k3/8/8/8/8/8/8/4K2R w K - moves e1g1",
                "4k3/8/8/8/8/8/8/5RK1 b - - 1 1",
            ),
        ] {
            assert_eq!(read(text).unwrap().0, fen);
        }
        assert!(read("4k3/8/8/8/8/8/8/4K2R w - - moves e1h1").is_err());
    }
}
