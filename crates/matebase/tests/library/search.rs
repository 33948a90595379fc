//! Searches of whole endings, against one probe at a time.

use std::collections::BTreeSet;

use matebase::{Color, Man, Outcome, Position, Query, Role, Square};

use crate::{IN_MEMORY, material};

fn all(name: &str, query: Query) -> Vec<Position> {
    let found = IN_MEMORY.find(material(name), query, usize::MAX).unwrap();
    assert_eq!(found.total(), found.positions().len() as u64);
    found.positions().to_vec()
}

/// The least FEN among a position's images.
fn class(position: &Position) -> String {
    let symmetries = if position.men().any(|man| man.role() == Role::Pawn) {
        2
    } else {
        8
    };
    let image = |symmetry: u8| {
        let men = position.men().map(|man| {
            let index = man.square().index() ^ ((symmetry & 1) * 7) ^ ((symmetry >> 1 & 1) * 56);
            Man::new(
                man.color(),
                man.role(),
                Square::new(if symmetry < 4 {
                    index
                } else {
                    index % 8 * 8 + index / 8
                })
                .unwrap(),
            )
        });
        Position::from_men(men, position.turn())
            .unwrap()
            .to_string()
    };
    (0..symmetries).map(image).min().unwrap()
}

#[test]
fn known_counts_up_to_symmetry() {
    assert_eq!(all("KPvK", Query::default().mutual_zugzwang()).len(), 80);
    assert_eq!(
        all("KRvK", Query::default().turn(Color::Black)).len(),
        28_056
    );
    assert_eq!(all("KRvK", Query::default().dtm(32)).len(), 390);
    // A zugzwang of even material counts once, not once for each colour.
    assert_eq!(
        ["KRvKB", "KRvKN", "KPvKP"].map(|name| all(name, Query::default().mutual_zugzwang()).len()),
        [5, 18, 121]
    );
}

#[test]
fn no_position_is_listed_with_its_image() {
    for (name, plies) in [("KRRvK", 1), ("RRvK", 3), ("PPvK", 9), ("KQvKQ", 5)] {
        let found = all(name, Query::default().dtm(plies));
        let classes: BTreeSet<String> = found.iter().map(class).collect();
        assert_eq!(classes.len(), found.len(), "{name}");
        for seed in 0..30 {
            let query = Query::default().dtm(plies).turn(Color::White);
            let picked = IN_MEMORY
                .pick(material(name), query, seed)
                .unwrap()
                .unwrap();
            assert_eq!(IN_MEMORY.value(&picked).unwrap().dtm(), Some(plies));
            assert!(classes.contains(&class(&picked)), "{picked}");
        }
    }
    assert!(
        IN_MEMORY
            .pick(material("KRvK"), Query::default().dtm(33), 0)
            .unwrap()
            .is_none()
    );
}

#[test]
fn only_moves_are_those_that_probes_find() {
    for (name, query, step) in [
        ("KPvK", Query::default(), 5),
        ("RPvK", Query::default(), 11),
        ("KPvKP", Query::default().dtm(27), 1),
        ("KRvKP", Query::default().dtm(41), 1),
        ("KRvKN", Query::default().dtm(35), 1),
        (
            "KRvKB",
            Query::default().outcome(Outcome::Draw).turn(Color::Black),
            211,
        ),
    ] {
        let only: BTreeSet<String> = all(name, query.only_move())
            .iter()
            .map(Position::to_string)
            .collect();
        assert!(!only.is_empty(), "{name}");
        for position in all(name, query).iter().step_by(step) {
            let analysis = IN_MEMORY.probe(position).unwrap();
            let outcome = analysis.value().outcome();
            let keeping = analysis
                .moves()
                .iter()
                .filter(|(_, value)| value.outcome() == outcome)
                .count();
            assert_eq!(
                only.contains(&position.to_string()),
                outcome != Outcome::Loss && keeping == 1,
                "{position}"
            );
        }
    }
}
