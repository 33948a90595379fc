mod proofs;

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout};

use matebase::Position;
use matebase_coach::Game;
use matebase_coach::input::play_uci;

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

    /// What the engine says, up to the first line that holds `last`.
    fn until(&mut self, commands: &str, last: &str) -> Vec<String> {
        // One write, so that no pause can come between the commands.
        let lines = format!("{commands}\n");
        let mut input = self.engine.stdin.as_ref().unwrap();
        input.write_all(lines.as_bytes()).unwrap();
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

/// The words of an `info` that follow `name`.
fn after<'a>(info: &'a str, name: &str) -> Vec<&'a str> {
    let words = info.split(' ').skip_while(|word| *word != name);
    words.skip(1).collect()
}

/// Whether an `info` claims a mate, which its line must then show to the end.
#[track_caller]
fn shows_its_mate(game: &Game, info: &str) -> bool {
    let ["mate", moves, ..] = after(info, "score")[..] else {
        return false;
    };
    let moves: i64 = moves.parse().unwrap();
    let line = after(info, "pv");
    let mut game = game.clone();
    for name in &line {
        game.push(play_uci(game.now(), name).unwrap());
        assert!(game.occurrences(game.now()) < 3, "{info}");
    }
    let plies = if moves > 0 { 2 * moves - 1 } else { -2 * moves };
    assert!(
        line.len() as i64 == plies && game.now().is_checkmate(),
        "{info}"
    );
    true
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
    assert!(said[0].starts_with("info string too many men") && said[2] == "bestmove d8h4");
    assert_eq!(said[1], "info depth 1 multipv 1 score mate 1 pv d8h4");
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
    let fen = "8/8/8/8/8/2k5/1R6/7K w - - 0 60";
    let said = gui.until(
        &format!("position fen {fen}\ngo wtime 1 btime 30000"),
        "bestmove",
    );
    // On a busy machine the line may come too late.
    let is_mate = shows_its_mate(&Game::new(fen.parse().unwrap()), &said[0]);
    let score = if is_mate { "mate 16" } else { "cp 19969" };
    assert!(
        said[0].contains(&format!("{score} wdl 1000 0 0")),
        "{said:?}"
    );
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
    let depth = |info| after(info, "depth")[0].parse::<u8>().unwrap();
    assert!(depth(&said[0]) <= depth(&said[1]), "{said:?}");
    assert!(
        said[0].contains("score cp 199") && said[1].contains("score mate 17 "),
        "{said:?}"
    );
    assert_eq!(gui.until("stop", "bestmove"), ["bestmove c3c4"]);
    gui.quit();
}

#[test]
fn with_time_it_counts_a_small_ending_before_it_moves() {
    let said = talk("position fen 8/8/1k6/8/1p6/2R5/1K6/8 w - - 95 60\ngo\n");
    assert!(said[0].contains("score mate 17 "), "{said:?}");
}

#[test]
fn it_answers_first_and_stores_the_table_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &["uci"], format!("{ROOK}\ngo\n").as_bytes());
    assert!(ran.out.ends_with("bestmove c6b6\n") && folder.path().join("KRvK.mtb").exists());
    let place = format!(" in {} ", folder.path().display());
    assert!(
        ran.err.contains("storing 1 table of about ") && ran.err.contains(&place),
        "{ran:?}"
    );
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

    // Only the solver takes a side without a king, so no proof can answer first.
    let go = "position fen 4k3/5p2/8/8/8/8/2P5/R6R w\ngo wtime 400 btime 400\nisready";
    let said = gui.until(go, "bestmove");
    assert!(
        said[0] == "readyok" && said[1].contains("RRPvKP is still being solved"),
        "{said:?}"
    );
    gui.quit();
}

#[test]
fn all_lines_have_one_depth_and_reach_their_mates_with_no_table() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = Gui::start(folder.path(), &["uci"]);
    for fen in ["8/8/8/8/8/2K5/7Q/k7 w", "8/8/8/8/8/k7/4P3/4K3 w"] {
        let go = format!("setoption name MultiPV value 3\nposition fen {fen}\ngo depth 20");
        let infos = &gui.until(&go, "bestmove")[..3];
        let longest = infos.iter().map(|info| after(info, "pv").len()).max();
        for info in infos {
            assert_eq!(after(info, "depth")[0].parse().ok(), longest, "{infos:?}");
            assert!(
                shows_its_mate(&Game::new(fen.parse().unwrap()), info),
                "{info}"
            );
        }
    }
    gui.quit();
}

#[test]
fn every_move_comes_with_a_score_as_fastchess_demands() {
    let mut gui = Gui::start(tables(), &[]);
    let ids = gui.until("uci", "uciok");
    assert!(ids[0].starts_with("id name ") && ids[1].starts_with("id author "));
    for (position, limits, score) in [
        ("startpos", "wtime 100 btime 100", "0"),
        ("startpos moves e2e4", "btime 100", "0"),
        (
            "startpos moves e2e4 d7d5",
            "wtime 100 winc 100 btime 100 binc 100",
            "100",
        ),
    ] {
        gui.until(
            &format!("ucinewgame\nposition {position}\nisready"),
            "readyok",
        );
        let said = gui.until(&format!("go {limits}"), "bestmove");
        assert!(said[0].starts_with("info string") && said[0].contains("material"));
        let best = after(&said[2], "bestmove")[0];
        assert_eq!(after(&said[1], "score"), ["cp", score, "pv", best]);
    }
    gui.quit();
}

#[test]
fn a_mate_comes_with_its_whole_line_in_long_games_with_repetitions() {
    store("KQvKR");
    let mut random = fastrand::Rng::with_seed(24);
    let mut gui = Gui::start(tables(), &["uci"]);
    let (mut mates, mut mates_after_repetition) = (0, 0);
    for fen in ["8/8/1QK2kr1/8/8/8/8/8 w", "8/8/8/8/8/2k5/1R6/7K w"] {
        let mut game = Game::new(fen.parse().unwrap());
        let mut played: Vec<String> = Vec::new();
        let mut has_repeated = false;
        while game.end().is_none() && played.len() < 60 {
            let limit = random.choice(["", "wtime 1 btime 1"]).unwrap();
            let go = format!("position fen {fen} moves {}\ngo {limit}", played.join(" "));
            let said = gui.until(&go, "bestmove");
            let is_mate = shows_its_mate(&game, &said[0]);
            mates += usize::from(is_mate);
            mates_after_repetition += usize::from(is_mate && has_repeated);
            // Each side often takes its last move back, though never into a third repetition.
            let is_allowed = |after: &Position| game.occurrences(after) < 2 && after.clock() > 0;
            let back = played
                .iter()
                .nth_back(1)
                .map(|last| [&last[2..], &last[..2]].concat());
            let back = back
                .filter(|back| play_uci(game.now(), back).is_ok_and(|after| is_allowed(&after)));
            let best = after(&said[1], "bestmove")[0].into();
            let name = back.filter(|_| random.bool()).unwrap_or(best);
            game.push(play_uci(game.now(), &name).unwrap());
            has_repeated |= game.occurrences(game.now()) > 1;
            played.push(name);
        }
    }
    assert!(
        mates > 10 && mates_after_repetition > 3,
        "{mates}, {mates_after_repetition}"
    );
    gui.quit();
}

#[test]
fn a_game_has_at_most_20_000_plies() {
    let longest = format!("{ROOK} moves {}", "h1h2 a8b8 h2h1 b8a8 ".repeat(5_000));
    let said = talk(&format!("{longest}\ngo\n{longest} h1h2\ngo\n"));
    assert!(said[0].contains("score cp") && said[2].contains("the limit is 20000"));
    assert_eq!(said[4], "bestmove (none)");
}

#[test]
fn searchmoves_reads_castling_both_ways_and_allows_only_what_it_lists() {
    let go = |list| {
        talk(&format!(
            "position fen 8/6k1/8/8/8/8/8/4K2R w K\ngo searchmoves {list} depth 5\n"
        ))
    };
    for list in ["e1g1", "e1h1", "0000 E1H1 a1a2"] {
        assert_eq!(go(list)[1], "bestmove e1g1");
    }
    for list in ["0000", "a1a2"] {
        assert_eq!(
            go(list),
            [
                "info string searchmoves lists no legal move",
                "bestmove (none)"
            ]
        );
    }
}

#[test]
fn it_follows_a_game_of_chess960_into_the_tables() {
    let go = |position, limits| {
        talk(&format!(
            "setoption name UCI_Chess960 value true\nposition fen {position}\ngo {limits}\n"
        ))
    };
    let said = go("8/6k1/8/8/8/8/8/4K2R w H - 0 1", "searchmoves e1h1");
    assert!(
        said[0].contains("score mate")
            && said[0].contains(" pv e1h1 ")
            && said[1] == "bestmove e1h1"
    );
    for fen in [
        "7k/8/8/8/8/8/8/1R3K2 w B - 0 1",
        "7k/8/8/8/8/8/8/1R3K2 w Q - 0 1",
    ] {
        let said = go(fen, "searchmoves f1b1");
        assert!(
            said[0].contains("Chess960") && said[2] == "bestmove f1b1",
            "{said:?}"
        );
    }
    let castled = go("7k/8/8/8/8/8/8/1R3K2 w B - 0 1 moves f1b1", "");
    assert_eq!(castled, go("7k/8/8/8/8/8/8/2KR4 b - - 1 1", ""));
    assert!(castled[0].contains("score mate -"), "{castled:?}");
}

#[test]
fn a_bot_or_a_gui_can_limit_the_solver() {
    let folder = tempfile::tempdir().unwrap();
    let tables = format!("--tables={}", folder.path().display());
    let go = "position fen 1K1k4/1P6/8/8/8/8/r7/2R5 w\ngo\n";
    for (argument, option) in [("2MiB", "0"), ("2MiB", "4096"), ("4GiB", "2")] {
        let arguments = ["--threads=1", &format!("--memory={argument}"), &tables];
        let commands = format!("setoption name Memory value {option}\n{go}");
        let ran = run_in(folder.path(), &arguments, commands.as_bytes());
        assert!(ran.out.contains("and 2 MiB are allowed"), "{ran:?}");
    }
    assert_eq!(run_in(folder.path(), &[&tables, "list"], b"").status, 2);
}

#[test]
fn the_other_engine_takes_arguments_and_empty_clears_a_path() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder
        .path()
        .join(format!("an engine{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(MATEBASE, &program).unwrap();
    let (program, own) = (program.display(), folder.path().join("own"));
    let mut gui = Gui::start(tables(), &["--tables", own.to_str().unwrap()]);
    let mut go = |option: &str| {
        let commands =
            format!("setoption name BuildMen value 0\nsetoption name {option}\n{ROOK}\ngo");
        gui.until(&commands, "bestmove").concat()
    };
    for (engine, is_solved) in [
        (format!("{program}"), true),
        (
            format!("{program} --tables \"{}/a b\" --memory 1", own.display()),
            false,
        ),
        (format!("\"{program}\" uci --threads 1"), true),
        ("<empty>".into(), false),
    ] {
        let said = go(&format!("Engine value {engine}"));
        assert_eq!(said.contains("score mate 2"), is_solved, "{engine}: {said}");
        assert!(
            !said.contains("cannot start") && !said.contains("has stopped"),
            "{said}"
        );
    }
    store("KRvK");
    assert!(go(&format!("Tables value {}", tables().display())).contains("score mate 2"));
    assert!(go("Tables value <empty>").contains("KRvK is missing"));
    gui.quit();
}
