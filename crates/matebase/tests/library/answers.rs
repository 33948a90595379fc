//! Values that other programs computed.

use std::collections::HashMap;

use matebase::{Category, Color, Man, Options, Outcome, Position, Role, Square, Tablebase};

use crate::{IN_MEMORY, material, public_data, testdata, with_folder};

const FILES: [&str; 6] = [
    "pawnless",
    "pawns",
    "kingless",
    "tricky",
    "five-men",
    "five-men-dtz",
];

/// Checks the rows whose position is `wanted`, and counts them.
fn check(tablebase: &Tablebase, wanted: impl Fn(&Position) -> bool) -> usize {
    let mut count = 0;
    for file in FILES {
        let text = std::fs::read_to_string(testdata(&format!("answers/{file}.tsv"))).unwrap();
        for line in text.lines().skip(1) {
            let row: HashMap<&str, &str> = text
                .lines()
                .next()
                .unwrap()
                .split('\t')
                .zip(line.split('\t'))
                .collect();
            let position: Position = row["fen"].parse().unwrap();
            if wanted(&position) {
                check_row(tablebase, &position, &row);
                count += 1;
            }
        }
    }
    count
}

fn check_row(tablebase: &Tablebase, position: &Position, row: &HashMap<&str, &str>) {
    let analysis = tablebase.probe(position).unwrap();
    let value = analysis.value();
    let number = |plies: Option<u32>| plies.map_or("-".into(), |plies| plies.to_string());
    let best: Vec<&str> = analysis.best().iter().map(|best| best.san()).collect();
    // The files' best moves ignore the clock.
    let may_be_late =
        value.category() != Category::Draw && position.clock() + value.dtm().unwrap_or(0) > 100;
    for best in analysis.best() {
        let mut moves = analysis.moves().iter();
        let (_, of_best) = moves.find(|(legal, _)| legal.san() == best.san()).unwrap();
        assert_eq!(of_best.category(), value.category(), "{position}");
    }
    for (column, ours) in [
        ("result", value.outcome().to_string()),
        ("dtm", number(value.dtm())),
        ("dtz", number(value.dtz())),
        ("category", value.category().to_string()),
        (
            "best",
            if best.is_empty() {
                "-".into()
            } else {
                best.join(" ")
            },
        ),
    ] {
        if column == "best" && may_be_late {
            continue;
        }
        if let Some(&theirs) = row.get(column).filter(|&&theirs| theirs != "?") {
            assert_eq!(ours, theirs, "{column} of {position}");
        }
    }
}

fn men(position: &Position) -> usize {
    position.material().men()
}

#[test]
fn up_to_four_men() {
    assert!(check(&IN_MEMORY, |position| men(position) <= 4) > 650);
}

#[test]
fn counts_are_those_of_the_whole_board() {
    let black = IN_MEMORY
        .stats("KRvK".parse().unwrap(), Color::Black)
        .unwrap();
    assert_eq!(
        (black.wins(), black.draws(), black.losses()),
        (0, 22_244, 201_700)
    );
    let white = IN_MEMORY
        .stats("KQvKR".parse().unwrap(), Color::White)
        .unwrap();
    let (plies, position) = white.longest_win().unwrap();
    assert_eq!(
        (plies, IN_MEMORY.value(position).unwrap().dtm()),
        (69, Some(69))
    );
}

#[test]
fn one_ending_of_five_men() {
    assert_eq!(
        check(&Tablebase::default(), |position| position
            .material()
            .to_string()
            == "KRBvKR"),
        20
    );
}

fn with_tables(test: impl FnOnce(&Tablebase)) {
    with_folder(|folder| test(&Tablebase::new(Options::default().folder(folder))));
}

#[test]
#[ignore = "builds five-man tables"]
fn answers_of_four_endings_and_of_four_men_from_files() {
    let endings = ["KRBvKR", "KBBvKN", "KRPvKR", "KNNvKP"].map(material);
    let wanted = |position: &Position| men(position) <= 4 || endings.contains(&position.material());
    with_tables(|tablebase| assert_eq!(check(tablebase, wanted), 819));
}

#[test]
#[ignore = "builds most five-man tables"]
fn long_every_answer_from_files() {
    with_tables(|tablebase| assert_eq!(check(tablebase, |_| true), 845));
}

/// "Chess (King-Rook vs. King)", by Michael Bain and Arthur van Hoff, UCI Machine Learning Repository.
#[test]
#[ignore = "needs data that is not ours to ship"]
fn public_king_and_rook_against_king() {
    let words = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen";
    let text = public_data("krkopt.data");
    for line in text.lines() {
        let fields: Vec<&str> = line.split(',').collect();
        let man = |color, role, i: usize| {
            Man::new(
                color,
                role,
                Square::from_name(&fields[i..i + 2].concat()).unwrap(),
            )
        };
        let men = [
            man(Color::White, Role::King, 0),
            man(Color::White, Role::Rook, 2),
            man(Color::Black, Role::King, 4),
        ];
        let value = IN_MEMORY
            .value(&Position::from_men(men, Color::Black).unwrap())
            .unwrap();
        assert_eq!(
            value.dtm(),
            words
                .split(' ')
                .position(|word| word == fields[6])
                .map(|moves| 2 * moves as u32),
            "{line}"
        );
    }
    assert_eq!(text.lines().count(), 28_056);
}

/// Prophet's list, by markus7800. Checks every ending that the folder holds, and at least those of four men.
#[test]
#[ignore = "needs data that is not ours to ship"]
fn public_longest_mates() {
    with_tables(|tablebase| {
        tablebase
            .build(&matebase::Material::up_to(4).unwrap())
            .unwrap();
        let stored: Vec<_> = tablebase
            .stored()
            .unwrap()
            .into_iter()
            .map(|(material, _)| material)
            .collect();

        let mut count = 0;
        for line in public_data("prophet-longest-mates.csv").lines().skip(1) {
            let [name, _, _, fen, plies, ..] = line.split(',').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let material = name.parse().unwrap();
            if !stored.contains(&material) {
                continue;
            }
            let side = if material.to_string().replace('v', "") == name {
                Color::White
            } else {
                Color::Black
            };
            let stats = tablebase.stats(material, side).unwrap();
            assert_eq!(
                stats.longest_win().map(|(plies, _)| plies),
                plies.parse().ok(),
                "{name}"
            );
            if !fen.is_empty() {
                let value = tablebase.value(&fen.parse().unwrap()).unwrap();
                assert_eq!(
                    (value.outcome(), value.dtm()),
                    (Outcome::Win, plies.parse().ok()),
                    "{fen}"
                );
            }
            count += 1;
        }
        println!("{count} longest mates agree");
        assert!(count >= 65);
    });
}

#[test]
fn in_a_draw_the_losing_moves_go_by_their_mates() {
    let position = "8/1K6/1r6/8/8/2N5/2r5/8 w".parse().unwrap();
    let analysis = Tablebase::default().probe(&position).unwrap();
    let sans = Vec::from_iter(analysis.moves().iter().map(|(legal, _)| legal.san()));
    assert_eq!(sans, ["Kxb6", "Kc7", "Kc8", "Ka7", "Ka8"]);
}
