use serde_json::Value;

use crate::{Ran, run_in, tables};

pub fn find(arguments: &str) -> Ran {
    let arguments: Vec<&str> = ["find"].into_iter().chain(arguments.split(' ')).collect();
    run_in(tables(), &arguments, b"")
}

fn probe(fens: &str) -> Vec<Value> {
    run_in(tables(), &["probe", "--json"], fens.as_bytes()).json()
}

#[test]
fn saavedras_position_is_among_the_promotions_to_a_rook() {
    let ran = find("KPvKR --at Pc7,ka1 --promotes R --limit 1000");
    assert!(ran.out.contains("8/2P5/8/8/3r4/8/2K5/k7 w"), "{ran:?}");
    assert!(
        probe(&ran.out)
            .iter()
            .all(|answer| answer["best"].to_string().starts_with("[\"c8=R"))
    );
}

#[test]
fn json_has_the_values_that_probe_gives() {
    for arguments in [
        "KvKP --turn b --result win --json",
        "KvKP --turn b --result win --json --random 3",
    ] {
        let listed = find(arguments).json();
        let fens: Vec<&str> = listed
            .iter()
            .map(|listed| listed["fen"].as_str().unwrap())
            .collect();
        assert!(
            fens.len() == 20
                && fens
                    .iter()
                    .all(|fen| fen.contains('p') && fen.contains(" b "))
        );
        for (listed, answer) in listed.iter().zip(probe(&fens.join("\n"))) {
            let fields = listed.as_object().unwrap();
            assert!(fields.len() == 5 && fields.iter().all(|(name, value)| answer[name] == *value));
            assert_eq!(listed["result"], "win");
        }
    }
}

#[test]
fn probe_marks_what_find_lists() {
    for (option, mark) in [
        ("--mutual-zugzwang", "mutual_zugzwang"),
        ("--only-move", "only_move"),
    ] {
        let answers = probe(&find(&format!("KPvK {option} --random 1 --limit 80")).out);
        assert!(answers.len() == 80 && answers.iter().all(|answer| answer[mark] == true));
        assert!(probe("8/8/8/8/8/k7/6P1/7K w")[0].get(mark).is_none());
    }
}

#[test]
fn a_slip_in_the_options_is_named() {
    find("KPvKR --at pc2").refused(&["Black has no P"]);
    find("KPvKR --at Pc7,Pc6").refused(&["White has no P for c6"]);
    find("KPvKR --at Pc7,kc7").refused(&["c7 twice"]);
    for (arguments, cure) in [
        ("--at c7", "as in Pc7"),
        ("--promotes K", "Q, R, B and N"),
        ("--turn x", "w or b"),
    ] {
        let ran = find(&format!("KPvK {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(cure), "{ran:?}");
    }
}

#[test]
fn random_positions_cover_the_whole_board() {
    let ran = find("KPvK --random 1 --limit 2000");
    let pawn = |fen: &str| {
        let position: matebase::Position = fen.parse().unwrap();
        let pawn = position
            .men()
            .find(|man| man.role() == matebase::Role::Pawn);
        pawn.unwrap().square().index()
    };
    let squares: std::collections::BTreeSet<u8> = ran.out.lines().map(pawn).collect();
    assert_eq!(squares.len(), 48);
}
