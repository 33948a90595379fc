//! Searches of whole endings, against one probe at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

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
#[ignore = "takes seconds"]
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

/// From `Pc7`, with White's men in capitals.
fn man(letter: char, square: Square) -> Man {
    let color = if letter.is_uppercase() {
        Color::White
    } else {
        Color::Black
    };
    Man::new(color, Role::from_letter(letter).unwrap(), square)
}

/// Every position with the `placed` men on their squares and the `free` ones anywhere, by its FEN.
fn brute_force(placed: &[Man], free: &str) -> BTreeMap<String, Position> {
    let mut positions = BTreeMap::new();
    for number in 0..1usize << (6 * free.len()) {
        let square = |place: usize| Square::new((number >> (6 * place) & 63) as u8).unwrap();
        let free = free
            .chars()
            .enumerate()
            .map(|(place, letter)| man(letter, square(place)));
        for turn in [Color::White, Color::Black] {
            if let Ok(position) =
                Position::from_men(free.clone().chain(placed.iter().copied()), turn)
            {
                positions.insert(position.to_string(), position);
            }
        }
    }
    positions
}

fn promotes(position: &Position, roles: &[Role]) -> bool {
    let analysis = IN_MEMORY.probe(position).unwrap();
    let best = analysis.best();
    !best.is_empty()
        && best
            .iter()
            .all(|best| best.promotion().is_some_and(|role| roles.contains(&role)))
}

#[test]
fn named_squares_and_promotions_give_what_brute_force_does() {
    let under = [Role::Rook, Role::Bishop, Role::Knight];
    let mut promoting = 0;
    for (name, is_swapped, placed, free) in [
        ("KPvK", false, "Pc7", "Kk"),
        ("KPvK", true, "pg2", "Kk"),
        ("KRvK", false, "ka1", "KR"),
        ("KRvK", true, "rd4", "Kk"),
        ("RRvK", false, "Rc3", "Rk"),
        ("PPvK", false, "Pb7", "Pk"),
        ("KRvKP", true, "Pc7 ka1", "Kr"),
        ("KRvKP", false, "pf2 Kh2", "Rk"),
        ("KPvKP", false, "Pb7 ph2", "Kk"),
    ] {
        let read = |word: &str| {
            man(
                word.chars().next().unwrap(),
                Square::from_name(&word[1..]).unwrap(),
            )
        };
        let placed: Vec<Man> = placed.split(' ').map(read).collect();
        let query = placed.iter().copied().fold(Query::default(), Query::at);
        let query = if is_swapped {
            query.colors_swapped()
        } else {
            query
        };
        let positions = brute_force(&placed, free);
        let agree = |query: Query, is_match: &dyn Fn(&Position) -> bool| {
            let mut found: Vec<String> = all(name, query).iter().map(Position::to_string).collect();
            found.sort();
            let matches = positions.iter().filter(|(_, position)| is_match(position));
            assert!(
                found.iter().eq(matches.map(|(fen, _)| fen)),
                "{name} {query:?}"
            );
            found.len()
        };
        assert!(agree(query, &|_| true) > 0);
        agree(
            query.turn(Color::Black).outcome(Outcome::Draw),
            &|position| {
                position.turn() == Color::Black
                    && IN_MEMORY.value(position).unwrap().outcome() == Outcome::Draw
            },
        );
        agree(query.mutual_zugzwang(), &|position| {
            position.turn() == Color::White && IN_MEMORY.is_mutual_zugzwang(position).unwrap()
        });
        if name.contains('P') {
            promoting += agree(query.promotes(&under), &|position| {
                promotes(position, &under)
            })
            .min(1);
            agree(query.promotes(&[Role::Queen]), &|position| {
                promotes(position, &[Role::Queen])
            });
        }
        let picked = IN_MEMORY.pick(material(name), query, 1).unwrap().unwrap();
        assert!(positions.contains_key(&picked.to_string()));
    }
    assert!(promoting >= 5);
}

fn sample(name: &str, query: Query, seed: u64, limit: u64) -> Vec<String> {
    let mut drawn = Vec::new();
    let take = |position: Position, value| {
        assert_eq!(IN_MEMORY.value(&position).unwrap(), value);
        drawn.push(position.to_string());
        ControlFlow::Continue(())
    };
    IN_MEMORY
        .sample_each(material(name), query, seed, limit, take)
        .unwrap();
    drawn
}

#[test]
#[ignore = "takes seconds"]
fn a_sample_is_a_shuffle_of_the_matches_on_the_whole_board() {
    let corner = man('k', Square::from_name("a1").unwrap());
    let mates_in = |plies, positions: BTreeMap<String, Position>| -> Vec<String> {
        let is_match =
            |position: &Position| IN_MEMORY.value(position).unwrap().dtm() == Some(plies);
        let matches = positions
            .into_iter()
            .filter(|(_, position)| is_match(position));
        matches.map(|(fen, _)| fen).collect()
    };
    let any = Query::default();
    for (name, query, matches) in [
        ("KRvK", any.dtm(3), mates_in(3, brute_force(&[], "KRk"))),
        ("KPvK", any.dtm(9), mates_in(9, brute_force(&[], "KPk"))),
        ("RRvK", any.dtm(3), mates_in(3, brute_force(&[], "RRk"))),
        (
            "KRvK",
            any.at(corner).colors_swapped(),
            brute_force(&[corner], "Kr").into_keys().collect(),
        ),
        ("KRvK", any.dtm(33), Vec::new()),
    ] {
        let mut drawn = sample(name, query, 7, u64::MAX);
        assert!(drawn.starts_with(&sample(name, query, 7, 10)));
        assert!(matches.is_empty() || !drawn.starts_with(&sample(name, query, 8, 10)));
        drawn.sort();
        assert!(drawn == matches, "{name} {query:?}");
    }
}

#[test]
fn with_even_material_a_sample_has_either_side_to_move() {
    let drawn = sample("KQvKQ", Query::default(), 1, 400);
    let white = drawn.iter().filter(|fen| fen.contains(" w ")).count();
    assert!((150..250).contains(&white), "{white}");
}

#[test]
fn picks_put_a_man_on_every_square() {
    let pick = |seed| IN_MEMORY.pick(material("KRvK"), Query::default(), seed);
    let rook = |position: Position| position.men().find(|man| man.role() == Role::Rook);
    let rooks = (0..1_000).filter_map(|seed| rook(pick(seed).unwrap()?));
    let squares: BTreeSet<u8> = rooks.map(|rook| rook.square().index()).collect();
    assert_eq!(squares.len(), 64);
}

#[test]
#[ignore = "takes seconds"]
fn a_sample_is_even_however_the_matches_crowd_into_rows() {
    let query = Query::default()
        .at(man('k', Square::from_name("a8").unwrap()))
        .dtm(1);
    let matches = all("KPvK", query).len();
    let mut counts: BTreeMap<String, f64> = BTreeMap::new();
    for seed in 0..2_000 {
        *counts
            .entry(sample("KPvK", query, seed, 1).remove(0))
            .or_default() += 1.0;
    }
    let mean = 2_000.0 / matches as f64;
    let chi_squared: f64 = counts
        .values()
        .map(|count| (count - mean).powi(2) / mean)
        .sum();
    assert!(matches > 4 && counts.len() == matches);
    assert!(chi_squared < 3.0 * matches as f64, "{counts:?}");
}
