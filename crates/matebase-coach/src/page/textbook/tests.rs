use matebase::{Options, Outcome, Position, Tablebase};

use super::*;
use crate::drill::image;
use crate::{Game, Judge};

/// The lines that bear out each lesson's idea. `!` marks the only move that keeps the result, `?` one that spoils
/// it, and any other move keeps it. `=` says that the game is drawn on the board.
const CLAIMS: &[(&str, &[&str])] = &[
    ("Square", &["Kf4! b5 Ke5! b6 Kd6! b7 Kc7! b8=Q+ Kxb8! ="]),
    (
        "Key-squares",
        &["Kc2! Ke7 Kb3! Kd6 Kb4! Kc6 Kc4! Kd6 Kb5", "Kd2?"],
    ),
    ("Opposition", &["Ke7! Kd5 Kd7! Ke5 Ke7!"]),
    (
        "Straight-back",
        &["Ke8! Kd6 Kd8! e7+ Ke8! Ke6 =", "Ke8! Kf6 Kf8!"],
    ),
    ("Sixth-rank", &["Kd6 Kd8 e6 Ke8 e7! Kf7 Kd7!"]),
    ("Knights-pawn", &["g6? =", "Kg6 Kg8 Kh6 Kh8 g6 Kg8 g7!"]),
    (
        "Rooks-pawn",
        &["Kc8 Kb6 Kb8!", "Kc8 Ka7 Kc7! a6 Kc8 Ka8 Kc7 a7 Kc8 ="],
    ),
    (
        "Reti",
        &[
            "Kg7! h4 Kf6! Kb6 Ke5! h3 Kd6!",
            "Kg7! h4 Kf6! Kb6 Ke5! Kxc6 Kf4",
        ],
    ),
    ("Trebuchet", &["Ke6! Kc4 Ke5! Kb5 Kxd5", "Ke5? Kc4!"]),
    (
        "Shoulder",
        &["Ke6! Kc3 Kd5! Kb4 Kc6! Ka5 Kb7", "Ke7?", "Ke6! Kc3 Kd6?"],
    ),
    ("Wrong-bishop", &["Kg7 h6+ Kh8 Kg6 Kg8! Bc4+ Kh8! h7 ="]),
    (
        "Knight-circuit",
        &["Nc8+! Kb7 Nd6+! Kc7 Nb5+! Kb6 Nd6! a7 Nc8+!"],
    ),
    ("Stamma", &["Nb4+! Ka1 Kc1! a2 Nc2#!"]),
    (
        "Centurini",
        &["Bh4 Kb6 Bf2+ Ka6 Bc5 Bg3 Be7 Kb6 Bd8+ Kc6 Bh4 Bh2 Bf2 Bf4 Ba7 Bh2 Bb8 Bg1 Bg3 Ba7 Bf2"],
    ),
    ("Centre-pawn", &["Qe4+ Kf2 Qd3 Ke1 Qe3+ Kd1 Kb7"]),
    ("Bishops-pawn", &["Ka1 Qxc2 ="]),
    ("Corner-pawn", &["Ka1! Kg7 ="]),
    ("Near-king", &["Qd2+ Kb1 Kb4 a1=Q Kb3 Qc3+ Kxc3 Ka1 Qb2#"]),
    (
        "Philidor-queen",
        &["Qe5+ Ka8 Qa1+ Kb8 Qa5 Rh7 Qe5+ Ka8 Qa1+ Kb8 Qb1+ Ka8 Qxh7"],
    ),
    ("Cut-off", &["Rg5! a4 Kg7 a3 Rg3 a2 Ra3 Kb5 Rxa2"]),
    ("Knight-promotion", &["c1=Q? Rh1#", "c1=N+! Ke3 Nb3!"]),
    (
        "Saavedra",
        &[
            "c7! Rd6+ Kb5! Rd5+ Kb4 Rd4+ Kb3 Rd3+ Kc2! Rd4 c8=R Ra4 Kb3!",
            "c7! Rd6+ Kb5! Rd5+ Kb4 Rd4+ Kb3 Rd3+ Kc2! Rd4 c8=Q? Rc4+! Qxc4 =",
        ],
    ),
    ("Safe-corner", &["Bc4 Ra8+ Bg8! Rb8 ="]),
    (
        "Lucena",
        &["Rd1+ Ke7 Rd4 Ra1 Kc7 Rc1+ Kb6 Rb1+ Kc6 Rc1+ Kb5 Rb1+ Rb4"],
    ),
    ("Philidor", &["Rb6 e6 Rb1 Kd6 Rd1+"]),
    ("Back-rank", &["Rc8 Kh6 Rb8 g6 Rc8 Rg7+ Kh8! Rh7+ Kg8!"]),
    ("Short-side", &["Kg8! Ra8+ Kh7! Rf8 Ra1 Ke7 Ra7+", "Ke8?"]),
    (
        "Long-side",
        &["Ra8+! Kd7 Ra7+! Kd6 Ra6+! Kc7 Ra7+! Kb6 Rxe7"],
    ),
    ("Vancura", &["Rb6 Kc5 Rf6 Kb5 Rf5+! Kb6 Rf6+! Kb7 Rf7+"]),
    ("Skewer", &["Rh8! Rxa7 Rh7+! Ke6 Rxa7"]),
];

fn lessons() -> impl Iterator<Item = (&'static TextbookPosition, Position)> {
    let lessons = TEXTBOOK.iter().flat_map(|chapter| chapter.lessons);
    lessons.map(|lesson| (lesson, lesson.fen.parse().unwrap()))
}

/// What is untrue in a line, if anything.
fn fault(tablebase: &Tablebase, start: &Position, line: &str) -> Option<String> {
    let mut game = Game::new(start.clone());
    for word in line.split(' ') {
        if word == "=" {
            return game.end().is_none().then(|| "play goes on".into());
        }
        let judgement = Judge::quick(tablebase).judge(&game).unwrap();
        let moves = judgement.moves().iter();
        let keeping = moves.filter(|judged| judged.worth.result() == judgement.worth().result());
        let keeping: Vec<&str> = keeping.map(|judged| judged.legal.san()).collect();
        let san = word.trim_end_matches(['!', '?']);
        let is_true = match &word[san.len()..] {
            "!" => keeping == [san],
            "?" => !keeping.contains(&san),
            _ => keeping.contains(&san),
        };
        let mut moves = judgement.moves().iter();
        match moves.find(|judged| judged.legal.san() == san) {
            Some(judged) if is_true => game.push(judged.legal.after().clone()),
            _ => return Some(format!("{word}, where {keeping:?} keep the result")),
        }
    }
    None
}

fn check(is_wanted: impl Fn(usize) -> bool) {
    let tablebase = Tablebase::new(Options::default().answer_first());
    let mut faults = Vec::new();
    for (lesson, start) in lessons().filter(|(_, start)| is_wanted(start.material().men())) {
        let result = match lesson.goal {
            Win => Outcome::Win,
            _ => Outcome::Draw,
        };
        for number in 0..2 {
            let game = Game::new(image(&start, number).unwrap());
            let worth = Judge::quick(&tablebase).judge(&game).unwrap().worth();
            assert_eq!(worth.result(), Some(result), "{}", lesson.name);
        }
        let (_, lines) = CLAIMS.iter().find(|claim| claim.0 == lesson.name).unwrap();
        let untrue = lines
            .iter()
            .filter_map(|line| fault(&tablebase, &start, line));
        faults.extend(untrue.map(|fault| format!("{}: {fault}", lesson.name)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_lesson_has_its_own_name_and_its_claims() {
    let mut names: Vec<&str> = lessons().map(|(lesson, _)| lesson.name).collect();
    assert_eq!(names, Vec::from_iter(CLAIMS.iter().map(|claim| claim.0)));
    names.sort_unstable();
    names.dedup();
    assert_eq!(names.len(), CLAIMS.len());
}

#[test]
fn the_lessons_of_three_men_are_true() {
    check(|men| men == 3);
}

#[test]
#[ignore = "solves rook and bishop endings of five men"]
fn the_larger_lessons_are_true() {
    check(|men| men > 3);
}
