//! The distance to mate under the fifty-move rule.

use std::collections::HashSet;

use matebase::{Category, Error, Move, Options, Position, Tablebase};

use crate::positions::{castling_position, en_passant_position, position, seeded};
use crate::{IN_MEMORY, testdata, with_folder};

/// The distance that the position's moves give it.
fn from_moves(tablebase: &Tablebase, position: &Position) -> Option<u32> {
    let analysis = tablebase.probe(position).unwrap();
    let category = analysis.value().category();
    let keeping = analysis
        .moves()
        .iter()
        .filter(|(_, value)| value.category() == category);
    let children: Vec<&Position> = keeping.map(|(legal, _)| legal.after()).collect();
    let plies = || {
        tablebase
            .dtm50_each(&children)
            .unwrap()
            .into_iter()
            .map(|plies| plies.unwrap() + 1)
    };
    match category {
        Category::Win => plies().min(),
        Category::Loss => plies().max().or(Some(0)),
        _ => None,
    }
}

#[track_caller]
fn assert_follows_from_its_moves(tablebase: &Tablebase, position: &Position) -> Option<u32> {
    let plies = tablebase.dtm50(position).unwrap();
    assert_eq!(plies, from_moves(tablebase, position), "{position}");
    plies
}

#[test]
fn every_answer_of_chesstb() {
    let text = std::fs::read_to_string(testdata("answers/fifty.tsv")).unwrap();
    for line in text.lines().skip(1) {
        let row: Vec<&str> = line.split('\t').collect();
        let position: Position = row[0].parse().unwrap();
        let plies: Option<u32> = row[3].parse().ok();
        if let Some(plies) = plies {
            assert!(IN_MEMORY.mates_within(&position, plies).unwrap(), "{line}");
            assert!(
                !IN_MEMORY.mates_within(&position, plies - 1).unwrap(),
                "{line}"
            );
        }
        assert_eq!(IN_MEMORY.dtm50(&position).unwrap(), plies, "{line}");
    }
    assert_eq!(text.lines().count(), 113);
}

#[test]
fn on_the_last_clocks_that_win_it_follows_from_the_moves_with_castling_and_en_passant_too() {
    let castling = seeded(castling_position()).take(12);
    let positions = seeded(position())
        .take(40)
        .chain(seeded(en_passant_position()).take(40))
        .chain(castling);
    let mut slower = 0;
    for position in positions {
        let value = IN_MEMORY.value(&position).unwrap();
        let Some(dtz) = value.dtz() else { continue };
        let late = position.with_clock(100 - dtz).unwrap();
        slower += usize::from(assert_follows_from_its_moves(&IN_MEMORY, &late) > value.dtm());
    }
    assert!(slower >= 5, "{slower}");
}

#[test]
fn it_takes_no_work_where_the_clock_cannot_matter() {
    let tablebase = Tablebase::default();
    let known = tablebase.solving_up_to(0);
    let at = |clock: u32| {
        "8/8/k1K5/8/4r3/8/2Q5/8 b"
            .parse::<Position>()
            .unwrap()
            .with_clock(clock)
            .unwrap()
    };
    assert_eq!(tablebase.value(&at(0)).unwrap().dtm(), Some(34));
    assert_eq!(
        [66, 99].map(|clock| known.dtm50(&at(clock)).unwrap()),
        [Some(34), None]
    );
    assert!(matches!(known.dtm50(&at(78)), Err(Error::Missing { .. })));
    assert_eq!(tablebase.dtm50(&at(78)).unwrap(), Some(36));
    assert_eq!(known.dtm50(&at(78)).unwrap(), Some(36));
}

/// Each side plays any of its best moves.
fn assert_best_keeps_the_category(
    tablebase: &Tablebase,
    start: &Position,
    rng: &mut fastrand::Rng,
) {
    let category = tablebase.value(start).unwrap().category();
    let mut seen = HashSet::new();
    let mut position = start.clone();
    while matches!(category, Category::Win | Category::Loss) && !position.is_checkmate() {
        assert!(
            seen.insert(position.key()) && position.clock() < 100,
            "{start}"
        );
        let analysis = tablebase.probe(&position).unwrap();
        assert!(
            analysis
                .best()
                .iter()
                .any(|best| best.san() == analysis.moves()[0].0.san())
        );
        position = rng.choice(analysis.best()).unwrap().after().clone();
    }
    let is_won = position.is_checkmate() && position.turn() != start.turn();
    assert_eq!(is_won, category == Category::Win, "{start}");
    let analysis = tablebase.probe(start).unwrap();
    let best = &analysis.moves()[..analysis.best().len()];
    assert!(
        best.iter().all(|(_, value)| value.category() == category),
        "{start}"
    );
}

#[test]
fn at_every_clock_the_best_moves_and_the_line_keep_the_category_and_a_win_ends_in_mate() {
    let mut rng = fastrand::Rng::with_seed(24);
    let mut racing = 0;
    for (number, position) in seeded(position()).take(600).enumerate() {
        let value = IN_MEMORY.value(&position).unwrap();
        // Every other clock is one on which the win only just stands.
        let late = value
            .dtz()
            .filter(|_| number % 2 == 1)
            .map(|dtz| (99 - dtz).min(99));
        let position = position
            .with_clock(late.unwrap_or(number as u32 / 2 % 100))
            .unwrap();
        racing += usize::from(late.is_some() && position.clock() + value.dtm().unwrap() > 100);
        assert_best_keeps_the_category(&IN_MEMORY, &position, &mut rng);

        // Counting a line takes solving, so most are walked without.
        let counts = number % 20 == 1;
        let line = IN_MEMORY
            .solving_up_to(if counts { 4 } else { 0 })
            .line(&position)
            .unwrap();
        let category = IN_MEMORY.value(&position).unwrap().category();
        let end = line.last().map_or(&position, Move::after);
        assert_eq!(
            end.is_checkmate(),
            matches!(category, Category::Win | Category::Loss),
            "{position}"
        );
        assert_eq!(line.len() % 2 == 1, category == Category::Win, "{position}");
        assert!(
            line.iter()
                .rev()
                .skip(1)
                .all(|legal| legal.after().clock() < 100),
            "{position}"
        );
        if counts {
            assert_eq!(
                line.len() as u32,
                IN_MEMORY.dtm50(&position).unwrap().unwrap_or(0)
            );
        }
    }
    assert!(racing > 50, "{racing}");

    let pawn = IN_MEMORY
        .probe(&"k7/8/8/8/8/8/4P3/4K3 w - - 99 1".parse().unwrap())
        .unwrap();
    assert!(pawn.best().iter().all(|best| best.is_zeroing()));
}

fn with_tables(test: impl FnOnce(&Tablebase)) {
    with_folder(|folder| {
        test(&Tablebase::new(
            Options::default().folder(folder).answer_first(),
        ))
    });
}

/// chesstb publishes these, and the records below.
#[test]
#[ignore = "solves five-man endings"]
fn long_one_position_at_every_clock() {
    let steps = [
        (69, 24),
        (81, 25),
        (85, 27),
        (87, 29),
        (89, 35),
        (91, 36),
        (95, 40),
    ];
    let position: Position = "8/1n6/8/8/7k/8/1K4RP/8 w".parse().unwrap();
    with_tables(|tablebase| {
        for clock in 0..=100 {
            let moves = steps
                .iter()
                .find(|&&(last, _)| clock <= last)
                .map(|&(_, moves)| moves);
            let plies = tablebase
                .dtm50(&position.clone().with_clock(clock).unwrap())
                .unwrap();
            assert_eq!(plies.map(|plies| plies.div_ceil(2)), moves, "clock {clock}");
        }
    });
}

#[test]
#[ignore = "solves five-man endings many times over"]
fn long_the_records_of_two_endings() {
    with_tables(|tablebase| {
        for (fen, plies) in [
            ("8/8/1B6/1n6/8/4N3/8/1K5k w", 159),
            ("8/7p/k7/8/N7/K7/5N2/8 w", 223),
        ] {
            assert_eq!(
                assert_follows_from_its_moves(tablebase, &fen.parse().unwrap()),
                Some(plies)
            );
        }
    });
}

#[test]
#[ignore = "takes minutes"]
fn long_the_record_of_two_pawns_against_one() {
    let position = "8/8/8/2K5/4P1p1/4P3/k7/8 w".parse().unwrap();
    with_tables(|tablebase| assert_eq!(tablebase.dtm50(&position).unwrap(), Some(281)));
}
