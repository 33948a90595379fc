//! The distance to mate under the fifty-move rule.

use matebase::{Category, Error, Options, Position, Tablebase};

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
    assert!(matches!(known.dtm50(&at(78)), Err(Error::Unsolved { .. })));
    assert_eq!(tablebase.dtm50(&at(78)).unwrap(), Some(36));
    assert_eq!(known.dtm50(&at(78)).unwrap(), Some(36));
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
