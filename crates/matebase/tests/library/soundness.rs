//! No proof contradicts a table that is hidden from it, by either method alone or by both.

use std::time::Duration;

use matebase::{
    Bounds, Category, Color, Effort, Man, Material, Options, Outcome, Position, Proof, Prover,
    Role, Square, Tablebase, Value, inside,
};
use proptest::prelude::*;

use crate::positions::{en_passant_position, promoting_position, seeded, square};
use crate::{IN_MEMORY, material, public_data, testdata, with_folder};

fn prover() -> Prover {
    Prover::new(&Tablebase::default())
}

pub fn work(milliseconds: u64) -> Effort {
    Effort::default()
        .time(Duration::MAX)
        .work(Duration::from_millis(milliseconds))
}

/// By subgames alone, by the search alone, and by both.
pub fn each_method(effort: &Effort) -> [Effort; 3] {
    [
        inside::without_search(effort.clone()),
        inside::without_subgames(effort.clone()),
        effort.clone(),
    ]
}

fn assert_within(bounds: Bounds, truth: Outcome, what: &str) {
    let range = bounds.at_least()..=bounds.at_most();
    assert!(range.contains(&truth), "{what}: {truth}, not {bounds:?}");
}

fn assert_within_categories(bounds: Bounds, truth: Value, what: &str) {
    assert!(
        bounds.categories().contains(&truth.category()),
        "{what}: {truth:?}, not {bounds:?}"
    );
    assert!(
        bounds.dtz().is_none_or(|dtz| truth.dtz() == Some(dtz)),
        "{what}: {truth:?}, not {bounds:?}"
    );
}

/// Says whether the position was settled.
pub fn assert_sound(exact: &Tablebase, position: &Position, proof: &Proof) -> bool {
    let analysis = exact.probe(position).unwrap();
    let value = analysis.value();
    assert_within(proof.bounds(), value.outcome(), &position.to_string());
    assert_within_categories(proof.bounds(), value, &position.to_string());
    assert_eq!(proof.moves().len(), analysis.moves().len());
    let of_move = |san: &str| {
        let mut moves = analysis.moves().iter();
        moves.find(|(legal, _)| legal.san() == san).unwrap().1
    };
    for (legal, bounds) in proof.moves() {
        let what = format!("{position}, {}", legal.san());
        assert_within(*bounds, of_move(legal.san()).outcome(), &what);
        assert_within_categories(*bounds, of_move(legal.san()), &what);
    }
    let at_least = proof.bounds().at_least();
    let best = proof.best().map(|best| of_move(best.san()));
    let has_best = at_least > Outcome::Loss && !proof.moves().is_empty();
    // A win may run out of work before a move is known to make progress.
    let is_cut_short = at_least == Outcome::Win && proof.shortfall().is_some();
    assert!(
        best.is_some() == has_best || is_cut_short,
        "{position}: {proof:?}"
    );
    assert!(best.is_none_or(|best| best.outcome() >= at_least));
    if proof.in_time() {
        let category = best.unwrap_or(value).category();
        assert!(
            matches!(category, Category::Win | Category::Loss),
            "{position}"
        );
    }
    if let Some(mate) = proof.mate() {
        let dtm = value.dtm().unwrap();
        assert!(
            dtm <= mate.plies && (dtm == mate.plies || !mate.is_shortest),
            "{position}: {mate:?}, not {dtm}"
        );
    }
    assert!(
        proof
            .bounds()
            .dtm()
            .is_none_or(|dtm| value.dtm() == Some(dtm)),
        "{position}"
    );
    proof.bounds().result().is_some()
}

/// Two kings, and men of these roles. The first is White's.
pub fn position_with(roles: Vec<Role>) -> impl Strategy<Value = Position> {
    let places = prop::collection::vec((any::<bool>(), 0..64u8), roles.len());
    let clock = prop_oneof![Just(0), 0..100u32];
    (places, 0..64u8, 0..64u8, any::<bool>(), clock).prop_filter_map(
        "illegal",
        move |(places, white, black, white_moves, clock)| {
            let color = |is_white| if is_white { Color::White } else { Color::Black };
            let kings = [(true, white), (false, black)].map(|king| (&Role::King, king));
            let men = (roles.iter().zip(places).chain(kings))
                .map(|(&role, (is_white, index))| Man::new(color(is_white), role, square(index)));
            let position = Position::from_men(men, color(white_moves)).ok()?;
            position.with_clock(clock).ok()
        },
    )
}

pub fn with_pawn(others: usize) -> impl Strategy<Value = Position> {
    use Role::*;
    let role = prop::sample::select(&[Queen, Rook, Bishop, Knight, Pawn, Pawn][..]);
    prop::collection::vec(role, others).prop_flat_map(|mut roles| {
        roles.push(Pawn);
        position_with(roles)
    })
}

/// Gives how many each method settled. The search has a tenth of the work, as it seldom gains by more.
fn settled_soundly(exact: &Tablebase, positions: &[Position], milliseconds: u64) -> [usize; 3] {
    let [subgames, _, both] = each_method(&work(milliseconds));
    [
        subgames,
        inside::without_subgames(work(milliseconds / 10)),
        both,
    ]
    .map(|effort| {
        let prover = prover();
        let is_settled = |position: &&Position| {
            assert_sound(exact, position, &prover.prove(position, &effort).unwrap())
        };
        positions.iter().filter(is_settled).count()
    })
}

fn four_men(count: usize) -> Vec<Position> {
    let positions = (seeded(with_pawn(1)).take(count * 8 / 10))
        .chain(seeded(en_passant_position()).take(count / 10))
        .chain(seeded(promoting_position()).take(count / 10));
    positions.collect()
}

fn positions_of(ending: Material, count: usize) -> Vec<Position> {
    let roles = ending
        .to_string()
        .chars()
        .filter_map(Role::from_letter)
        .filter(|&role| role != Role::King)
        .collect();
    seeded(position_with(roles))
        .filter(|position| position.material() == ending)
        .take(count)
        .collect()
}

#[test]
#[ignore = "slow"]
fn no_method_contradicts_a_table_of_four_men() {
    let [subgames, search, both] = settled_soundly(&IN_MEMORY, &four_men(200), 200);
    assert!(
        subgames >= 190 && search >= 30 && both >= 190,
        "{subgames} {search} {both}"
    );
}

#[test]
#[ignore = "slow"]
fn no_method_contradicts_a_table_of_five_men() {
    with_folder(|folder| {
        let exact = Tablebase::new(Options::default().folder(folder));
        for ending in ["KRPvKR", "KNNvKP"].map(material) {
            let [subgames, _, both] = settled_soundly(&exact, &positions_of(ending, 100), 200);
            assert!(subgames >= 20 && both >= 20, "{ending}: {subgames} {both}");
        }
    });
}

#[test]
#[ignore = "slow"]
fn no_proof_of_three_pieces_contradicts_its_table() {
    with_folder(|folder| {
        let exact = Tablebase::new(Options::default().folder(folder));
        let positions = seeded(position_with(vec![Role::Rook, Role::Bishop, Role::Rook]));
        let positions = positions.filter(|position| position.material() == material("KRBvKR"));
        let (prover, effort) = (prover(), work(3000));
        // With no capture at hand, only a subgame of all three pieces can settle a position.
        let is_quiet = |position: &Position| {
            position
                .moves()
                .iter()
                .all(|legal| legal.capture().is_none())
        };
        let is_settled = |position: &Position| {
            assert_sound(&exact, position, &prover.prove(position, &effort).unwrap())
        };
        assert!(
            positions
                .filter(is_quiet)
                .take(40)
                .filter(is_settled)
                .count()
                >= 30
        );
    });
}

/// The test needs all tables of five men in `MATEBASE_TABLES`, or else makes them.
#[test]
#[ignore = "long"]
fn long_no_method_contradicts_a_table_on_20_000_positions() {
    println!(
        "Four men: {:?} settled",
        settled_soundly(&IN_MEMORY, &four_men(10_000), 40)
    );
    with_folder(|folder| {
        let exact = Tablebase::new(Options::default().folder(folder));
        let endings = Material::up_to(5).unwrap().into_iter();
        let endings =
            Vec::from_iter(endings.filter(|ending| {
                ending.men() == 5 && ending.to_string().matches('K').count() == 2
            }));
        let mut settled = [0; 3];
        for &ending in &endings {
            let counts = settled_soundly(
                &exact,
                &positions_of(ending, 10_000usize.div_ceil(endings.len())),
                20,
            );
            settled = [0, 1, 2].map(|method| settled[method] + counts[method]);
        }
        println!("Five men: {settled:?} settled");
        assert!(settled.iter().all(|&count| count >= 2_000));
    });
}

/// Each row has a position, and then its result, or the least and the most that it can be.
fn assert_rows_stand(rows: &str, milliseconds: u64) -> usize {
    let outcome = |name: &str| {
        [Outcome::Loss, Outcome::Draw, Outcome::Win]
            .into_iter()
            .find(|known| known.name() == name)
    };
    let mut bounded = 0;
    for row in rows.lines().skip(1) {
        let columns = Vec::from_iter(row.split('\t'));
        let known = Vec::from_iter(columns[1..].iter().filter_map(|name| outcome(name)));
        let Some((&least, &most)) = known.first().zip(known.last()) else {
            continue;
        };
        for effort in each_method(&work(milliseconds)) {
            let bounds = prover()
                .prove(&columns[0].parse().unwrap(), &effort)
                .unwrap()
                .bounds();
            assert!(
                bounds.at_least() <= most && bounds.at_most() >= least,
                "{row}: {bounds:?}"
            );
            bounded += usize::from(bounds != Bounds::default());
        }
    }
    bounded
}

#[test]
#[ignore = "slow"]
fn no_method_contradicts_a_real_ending() {
    let rows = std::fs::read_to_string(testdata("answers/real-endings.tsv")).unwrap();
    assert!(assert_rows_stand(&rows, 100) >= 15);
}

#[test]
#[ignore = "needs data that is not ours to ship"]
fn public_values_of_six_to_eight_men() {
    assert!(assert_rows_stand(&public_data("table-values.tsv"), 100) >= 5);
}

/// The position with its files mirrored, or else with its ranks mirrored and its colours swapped.
fn image(position: &Position, swaps_colours: bool) -> Position {
    let color = |color: Color| if swaps_colours { !color } else { color };
    let mirrored =
        |square: Square| Square::new(square.index() ^ if swaps_colours { 56 } else { 7 }).unwrap();
    let men = position
        .men()
        .map(|man| Man::new(color(man.color()), man.role(), mirrored(man.square())));
    Position::from_men(men, color(position.turn()))
        .unwrap()
        .with_clock(position.clock())
        .unwrap()
}

/// Gives how many had a bound. Each image, and the children together, have a prover of their own.
fn larger_positions_agree(count: usize) -> usize {
    use Role::*;
    let role =
        prop::sample::select(&[Queen, Rook, Bishop, Knight, Pawn, Pawn, Pawn, Pawn, Pawn][..]);
    let positions = seeded(prop::collection::vec(role, 4..=6).prop_flat_map(position_with));
    let agrees = |position: &Position| {
        let agree = |one: Bounds, other: Bounds| {
            let (one, other) = (one.categories(), other.categories());
            assert!(
                one.start() <= other.end() && other.start() <= one.end(),
                "{position}: {one:?} and {other:?}"
            );
        };
        let proof = prover().prove(position, &work(40)).unwrap();
        for swaps_colours in [false, true] {
            agree(
                proof.bounds(),
                prover()
                    .prove(&image(position, swaps_colours), &work(40))
                    .unwrap()
                    .bounds(),
            );
        }
        let prover = prover();
        for (legal, bounds) in proof
            .moves()
            .iter()
            .filter(|(_, bounds)| *bounds != Bounds::default())
        {
            let is_best = proof.best().is_some_and(|best| best.san() == legal.san());
            let after = !prover
                .prove(legal.after(), &work(if is_best { 40 } else { 4 }))
                .unwrap()
                .bounds();
            assert!(
                after.at_least() <= bounds.at_most() && bounds.at_least() <= after.at_most(),
                "{position}, {}",
                legal.san()
            );
        }
        proof.bounds() != Bounds::default()
    };
    positions.take(count).filter(agrees).count()
}

#[test]
#[ignore = "slow"]
fn larger_positions_agree_with_their_images_and_children() {
    assert!(larger_positions_agree(100) >= 30);
}

#[test]
#[ignore = "long"]
fn long_1000_larger_positions_agree_with_their_images_and_children() {
    let bounded = larger_positions_agree(1000);
    println!("{bounded} of 1000 have a bound");
    assert!(bounded >= 300);
}

#[test]
fn a_later_subgame_that_ignores_the_clock_does_not_hide_one_that_beats_it() {
    let prover = prover();
    // The clock of the second makes its proof go on to subgames with no limit on the plies.
    for fen in ["1k6/8/q7/8/8/8/8/6K1 w", "8/8/Kp6/p3k3/8/8/8/8 w - - 95 1"] {
        let effort = inside::without_search(work(40));
        prover.prove(&fen.parse().unwrap(), &effort).unwrap();
    }
    let position = "8/2k5/8/8/q7/8/8/6K1 w".parse().unwrap();
    let at_once = prover.prove(&position, &Effort::default().time(Duration::ZERO));
    assert_eq!(at_once.unwrap().bounds().category(), Some(Category::Loss));
}
