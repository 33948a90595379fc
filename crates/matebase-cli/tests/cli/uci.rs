use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout};

use crate::{MATEBASE, command, run_in, tables};

const ROOK: &str = "position fen k7/8/2K5/8/8/8/8/7R w - - 0 1";

fn talk(commands: &str) -> Vec<String> {
    let ran = run_in(tables(), &["uci"], commands.as_bytes());
    assert_eq!(ran.status, 0);
    ran.out.lines().map(String::from).collect()
}

/// The engine, with a GUI that waits for its answers.
struct Gui {
    engine: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Gui {
    fn start(tables: &Path, arguments: &[&str]) -> Gui {
        let mut engine = command(tables, arguments).spawn().unwrap();
        let output = BufReader::new(engine.stdout.take().unwrap()).lines();
        Gui { engine, output }
    }

    /// What it says, up to the first line that holds `last`.
    fn until(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.engine.stdin.as_ref().unwrap(), "{commands}").unwrap();
        let mut said = vec![self.output.next().unwrap().unwrap()];
        while !said.last().unwrap().contains(last) {
            said.push(self.output.next().unwrap().unwrap());
        }
        said
    }

    fn quit(mut self) {
        writeln!(self.engine.stdin.as_ref().unwrap(), "quit").unwrap();
        assert!(self.engine.wait().unwrap().success());
    }
}

fn store(material: &str) {
    assert_eq!(run_in(tables(), &["build", material], b"").status, 0);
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
fn the_loser_takes_a_threefold_repetition() {
    let moves = "h1h2 a3b3 h2h1 b3a3 h1h2 a3b3 h2h1";
    let said = talk(&format!(
        "position fen 8/8/8/8/8/k7/8/4K2R w - - 0 1 moves {moves}\ngo\n"
    ));
    assert_eq!(
        said,
        ["info depth 1 multipv 1 score cp 0 pv b3a3", "bestmove b3a3"]
    );
}

#[test]
fn it_reads_castling_as_king_takes_rook_and_null_moves() {
    let castled = talk("position fen 8/6k1/8/8/8/8/8/5RK1 b - - 1 1\ngo\n");
    let by_rook = talk("position fen 8/6k1/8/8/8/8/8/4K2R w K - 0 1 moves e1h1\ngo\n");
    let passed = talk("position fen 8/6k1/8/8/8/8/8/5RK1 w - - 0 1 moves 0000\ngo\n");
    assert!(castled[0].contains("score mate -"), "{castled:?}");
    assert_eq!([&by_rook, &passed], [&castled; 2]);
}

#[test]
fn in_a_draw_it_leaves_one_right_reply() {
    let fen = "8/8/8/4k3/8/4K3/4P3/8 w - - 0 1";
    let said = talk(&format!("position fen {fen}\ngo\n"));
    let best = said[1].strip_prefix("bestmove ").unwrap();
    let after = format!("position fen {fen} moves {best}");
    let answer = run_in(tables(), &["probe", "--json", &after], b"")
        .json()
        .remove(0);
    assert_eq!(answer["result"], "draw");
    assert!(answer["best"].as_array().unwrap().len() <= 2, "{answer}");
}

#[test]
fn by_its_path_alone_it_takes_a_bots_options_and_uses_a_stored_table_with_no_time() {
    store("KRvK");
    let mut gui = Gui::start(tables(), &[]);
    let said = gui.until("uci", "uciok").join("\n");
    for name in [
        "Move Overhead",
        "Threads",
        "Hash",
        "SyzygyPath",
        "UCI_ShowWDL",
        "Ponder",
    ] {
        assert!(said.contains(&format!("option name {name} type")), "{name}");
    }
    let options = "setoption name Move Overhead value 250\nsetoption name UCI_ShowWDL value true";
    assert_eq!(
        gui.until(&format!("{options}\nisready"), "readyok"),
        ["readyok"]
    );
    let go = "position fen 8/8/8/8/8/2k5/1R6/7K w - - 0 60\ngo wtime 1 btime 30000";
    let said = gui.until(go, "bestmove");
    assert!(said[0].contains("score mate 16 wdl 1000 0 0"), "{said:?}");
    assert!(
        ["b2b1", "b2b5", "b2h2"]
            .iter()
            .any(|best| said[1].ends_with(best))
    );
    gui.quit();
}

#[test]
fn it_claims_no_mate_until_that_is_counted_in_the_background() {
    store("KRvKP");
    let mut gui = Gui::start(tables(), &["uci"]);
    let go = "position fen 8/8/1k6/8/1p6/2R5/1K6/8 w - - 95 60\ngo infinite";
    let said = gui.until(go, "score mate");
    assert!(
        said[0].contains("score cp 199") && said[1].contains("score mate 17 "),
        "{said:?}"
    );
    assert_eq!(gui.until("stop", "bestmove"), ["bestmove c3c4"]);
    gui.quit();
}

#[test]
fn it_answers_first_and_stores_the_table_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &["uci"], format!("{ROOK}\ngo\n").as_bytes());
    assert!(ran.out.ends_with("bestmove c6b6\n") && folder.path().join("KRvK.mtb").exists());
}

#[test]
fn with_no_table_its_line_goes_on_through_the_later_endings() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = Gui::start(folder.path(), &["uci"]);
    let said = gui.until("position fen 8/8/1QK2kr1/8/8/8/8/8 w\ngo", "bestmove");
    assert!(
        said[0].starts_with("info depth 45 multipv 1 score mate 23 "),
        "{said:?}"
    );
    gui.quit();
}

#[test]
fn another_engine_gets_what_the_tables_lack() {
    let start = "position startpos moves f2f3 e7e5 g2g4\ngo\n";
    let said = talk(&format!("setoption name Engine value {MATEBASE}\n{start}"));
    assert_eq!(said.last().unwrap(), "bestmove d8h4");
    // Without a subcommand, this exits at once.
    let said = talk(&format!(
        "setoption name Engine value {}\n{start}",
        env!("CARGO")
    ));
    assert!(
        said.concat().contains("the other engine has stopped"),
        "{said:?}"
    );
    assert_eq!(said.last().unwrap(), "bestmove d8h4");
}

#[test]
fn it_holds_an_infinite_search_and_moves_in_time_while_an_ending_is_solved() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = Gui::start(folder.path(), &["uci", "--threads", "1"]);
    gui.until(&format!("{ROOK}\ngo infinite"), "info depth");
    assert_eq!(gui.until("isready", "readyok"), ["readyok"]);
    assert_eq!(gui.until("stop", "bestmove"), ["bestmove c6b6"]);

    let go = "position fen 8/5k2/5p2/8/8/2P5/2PK4/8 w\ngo wtime 400 btime 400\nisready";
    let said = gui.until(go, "bestmove");
    assert!(
        said[0] == "readyok" && said[1].contains("KPPvKP is still being solved"),
        "{said:?}"
    );
    gui.quit();
}
