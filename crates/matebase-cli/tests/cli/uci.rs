use std::io::{BufRead, BufReader, Write};

use crate::{MATEBASE, command, run_in, tables};

const ROOK: &str = "position fen k7/8/2K5/8/8/8/8/7R w - - 0 1";

fn talk(commands: &str) -> Vec<String> {
    let ran = run_in(tables(), &["uci"], commands.as_bytes());
    assert_eq!(ran.status, 0);
    ran.out.lines().map(String::from).collect()
}

#[test]
fn it_gives_the_mate_and_its_whole_line() {
    let said = talk(&format!(
        "nonsense\njoho uci\nsetoption name Engine value\nsetoption\n{ROOK}\ngo\n"
    ));
    assert_eq!(
        said[said.len() - 3..],
        [
            "uciok",
            "info depth 3 multipv 1 score mate 2 pv c6b6 a8b8 h1h8",
            "bestmove c6b6"
        ]
    );
    assert_eq!(
        talk(&format!("{ROOK} moves c6b6\ngo\n"))[0],
        "info depth 2 multipv 1 score mate -1 pv a8b8 h1h8"
    );
    assert_eq!(
        talk(&format!("{ROOK} moves c6b6 a8b8 h1h8\ngo\n")),
        ["info depth 0 score mate 0", "bestmove (none)"]
    );
}

#[test]
fn it_keeps_to_searchmoves_and_gives_several_lines() {
    let said = talk(&format!(
        "setoption name multipv value 5\n{ROOK}\ngo searchmoves h1h2 c6c7 depth 3\n"
    ));
    assert!(
        said[0].contains("multipv 1 score mate 2 pv c6c7")
            && said[1].contains("multipv 2 score mate 3 pv h1h2")
    );
    assert_eq!(said[2..], ["bestmove c6c7"]);
}

#[test]
fn it_minds_the_clock_and_repetitions() {
    // Kb6 would mate sooner, but only the pawn move comes in time.
    let said = talk("position fen k7/8/2K5/8/8/8/6P1/7R w - - 99 90\ngo\n");
    assert!(
        said[0].contains("score mate 3") && said[1].starts_with("bestmove g2"),
        "{said:?}"
    );
    assert!(talk("position fen k7/8/2K5/8/8/8/8/7R w - - 98 90\ngo\n")[0].contains("score cp 1 "));
    let twice = "c6b6 a8b8 b6c6 b8a8 ".repeat(2);
    assert_eq!(
        talk(&format!("{ROOK} moves {twice}\ngo\n"))[1],
        "bestmove c6c7"
    );
}

#[test]
fn a_bad_position_gets_no_move_and_one_beyond_the_tables_a_legal_one() {
    let said = talk(&format!("{ROOK}\nposition startpos moves e2e5\ngo\n"));
    assert!(said[0].contains("e2e5") && said[2] == "bestmove (none)");
    let said = talk("position startpos moves f2f3 e7e5 g2g4\ngo movetime 1000\n");
    assert!(said[0].starts_with("info string too many men") && said[1] == "bestmove d8h4");
}

#[test]
fn an_engine_that_dies_costs_no_game() {
    // Without a subcommand, it exits at once.
    let said = talk(&format!(
        "setoption name Engine value {MATEBASE}\nposition startpos moves f2f3 e7e5 g2g4\ngo\n"
    ));
    assert_eq!(said.last().unwrap(), "bestmove d8h4");
}

#[test]
fn it_moves_in_time_while_a_table_is_built_and_holds_an_infinite_search() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = command(folder.path(), &["uci", "--threads", "1"])
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        engine.stdin.take().unwrap(),
        BufReader::new(engine.stdout.take().unwrap()).lines(),
    );
    let mut until = |commands: &str, last: &str| {
        writeln!(input, "{commands}").unwrap();
        let mut said = vec![output.next().unwrap().unwrap()];
        while !said.last().unwrap().starts_with(last) {
            said.push(output.next().unwrap().unwrap());
        }
        said
    };
    until(&format!("{ROOK}\ngo infinite"), "info depth");
    assert_eq!(until("isready", "readyok"), ["readyok"]);
    assert_eq!(until("stop", "bestmove"), ["bestmove c6b6"]);

    let said = until(
        "position fen 8/5k2/5p2/8/8/2P5/2PK4/8 w\ngo wtime 400 btime 400\nisready",
        "bestmove",
    );
    assert!(
        said[0] == "readyok" && said[1].contains("KPPvKP is still being solved"),
        "{said:?}"
    );
    drop(input);
    assert!(engine.wait().unwrap().success());
}
