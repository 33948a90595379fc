//! The engine beyond our tables: by a proof, or by the user's Syzygy files.

use fastrand::Rng;
use matebase_coach::Game;
use matebase_coach::input::play_uci;

use super::{Gui, ROOK, after, talk};
use crate::{FINE, MATEBASE, run_in, tables};

/// A rook ending that is far beyond a proof of some seconds.
const ROOKS: &str = "8/5pk1/4p1p1/7p/7P/r5P1/5PK1/1R6 w";

#[derive(Clone, Copy)]
enum Defence {
    Random,
    /// The defender repeats a position if it can, and else resists as the engine says.
    Stubborn,
}

fn proving_engine() -> Gui {
    let mut gui = Gui::start(tables(), &["uci"]);
    // Five men would be solved and stored meanwhile, which takes long.
    gui.until("setoption name BuildMen value 4\nisready", "readyok");
    gui
}

/// The first score that the engine finds in a position, and then its move.
fn first_answer(gui: &mut Gui, position: &str) -> (String, String) {
    let info = gui
        .until(&format!("{position}\ngo infinite"), "score")
        .pop()
        .unwrap();
    let last = gui.until("stop", "bestmove").pop().unwrap();
    (
        after(&info, "score")[..2].join(" "),
        after(&last, "bestmove")[0].into(),
    )
}

/// Plays to mate by the answers of `ask`, and gives the game's moves. A threefold repetition would end it too soon.
fn play(fen: &str, defence: Defence, mut ask: impl FnMut(&str) -> (String, String)) -> Vec<String> {
    let mut rng = Rng::with_seed(25);
    let mut game = Game::new(fen.parse().unwrap());
    let mut played: Vec<String> = Vec::new();
    while game.end().is_none() {
        let position = format!("position fen {fen} moves {}", played.join(" "));
        let mut engine_move = |sign: i32| {
            let (score, best) = ask(&position);
            let (unit, number) = score.split_once(' ').unwrap();
            let least = if unit == "mate" { 1 } else { 19_000 };
            assert!(
                sign * number.parse::<i32>().unwrap() >= least,
                "{position}: {score}"
            );
            best
        };
        let moves = game.now().moves();
        let repeating = moves
            .iter()
            .find(|legal| game.occurrences(legal.after()) > 0);
        let name = match defence {
            _ if played.len().is_multiple_of(2) => engine_move(1),
            Defence::Random => rng.choice(&moves).unwrap().uci(),
            Defence::Stubborn => repeating.map_or_else(|| engine_move(-1), |legal| legal.uci()),
        };
        game.push(play_uci(game.now(), &name).unwrap());
        played.push(name);
    }
    assert!(
        game.now().is_checkmate() && played.len() % 2 == 1,
        "{fen}: {played:?}"
    );
    played
}

#[test]
#[ignore = "takes seconds"]
fn proved_wins_end_in_mate_against_any_defence() {
    for fen in [
        FINE,
        "4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w",
        "7k/ppp5/8/PPP5/8/8/8/7K w",
        "4k3/8/8/1p3p2/1P3P2/8/8/2N1K3 w",
    ] {
        for defence in [Defence::Random, Defence::Stubborn] {
            let mut gui = proving_engine();
            let played = play(fen, defence, |position| first_answer(&mut gui, position));
            assert!(fen != FINE || played[0] == "a1b1");
            gui.quit();
        }
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_new_process_for_every_move_still_mates() {
    for defence in [Defence::Random, Defence::Stubborn] {
        play("4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w", defence, |position| {
            let mut gui = proving_engine();
            let answer = first_answer(&mut gui, position);
            gui.quit();
            answer
        });
    }
}

#[test]
fn a_proved_result_claims_no_count_and_its_line_ends_in_mate() {
    let go = |position: &str| {
        talk(&format!(
            "setoption name UCI_ShowWDL value true\nposition fen {position}\ngo\n"
        ))
    };
    for (fen, score) in [
        (FINE, "cp 20000 wdl 1000 0 0 pv a1b1 "),
        (
            "8/8/3k4/1p3p2/1P3P2/3K4/8/8 w",
            "cp 20000 wdl 1000 0 0 pv d3d4 ",
        ),
        (
            "8/k7/3p4/p2P1p2/P2P1P2/8/8/1K6 b",
            "cp -20000 wdl 0 0 1000 pv ",
        ),
    ] {
        let said = go(fen);
        assert!(said.len() == 2 && said[0].contains(score), "{said:?}");
        let line = after(&said[0], "pv").into_iter();
        let end = line.fold(fen.parse().unwrap(), |now, name| {
            play_uci(&now, name).unwrap()
        });
        assert!(end.is_checkmate(), "{said:?}");
    }
    let drawn = go("8/8/3k4/1p3p2/1P3P2/8/8/3K4 w");
    assert!(drawn[0].contains("score cp 0 wdl 0 1000 0 pv"), "{drawn:?}");
    let too_late = go(&format!("{FINE} - - 100 90"));
    assert!(
        too_late[0].contains("score cp 1 wdl 0 1000 0"),
        "{too_late:?}"
    );
    assert!(go("k7/p1P5/P1K5/8/8/8/7P/8 w")[0].contains("score mate 1 "));
}

#[test]
fn other_moves_than_the_proofs_own_are_proved_on_request() {
    let said = talk(&format!(
        "position fen {FINE}\ngo searchmoves a1b2\nsetoption name MultiPV value 3\ngo\n"
    ));
    assert!(said[0].ends_with("score cp 0 pv a1b2"), "{said:?}");
    let scores = said[2..5].iter().map(|info| after(info, "score")[1]);
    assert_eq!(Vec::from_iter(scores), ["20000", "0", "0"]);
}

#[test]
fn a_mere_bound_is_shown_as_one() {
    // Each thread takes some of the memory.
    let limits = "setoption name Memory value 4\nsetoption name Threads value 2";
    let options = format!("{limits}\nsetoption name UCI_ShowWDL value true");
    let said = talk(&format!("{options}\nposition fen {FINE}\ngo\n"));
    assert!(said[0].contains("the memory ran out at 4 MiB"), "{said:?}");
    assert!(said[0].contains("proved not to lose"), "{said:?}");
    assert!(said[1].contains("score cp 0 lowerbound pv"), "{said:?}");
}

#[test]
fn what_a_proof_might_settle_names_no_table_to_build() {
    // Six men have a table that could be built. They get no time, as `Move Overhead` takes it all.
    for (fen, time) in [(ROOKS, 20), ("8/2r2k2/8/5p2/8/2P5/2RK4/8 w", 1)] {
        let said = talk(&format!("position fen {fen}\ngo movetime {time}\n"));
        assert!(
            said[0].starts_with("info string no proof has settled"),
            "{said:?}"
        );
    }
    let said = talk(&format!(
        "setoption name BuildMen value 0\nposition fen {FINE}\ngo\n"
    ));
    assert!(said[0].contains("just a legal move"), "{said:?}");
}

#[test]
fn with_five_men_it_plays_a_proved_move_while_the_solving_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = Gui::start(folder.path(), &["uci", "--threads", "1"]);
    let said = gui.until(
        "position fen 8/8/8/1p6/1P6/2K5/7P/k7 w\ngo infinite",
        "score",
    );
    assert!(said[0].contains("score cp 20000 "), "{said:?}");
    let best = after(&said[0], "pv")[0];
    assert_eq!(
        gui.until("stop", "bestmove").pop(),
        Some(format!("bestmove {best}"))
    );
    gui.quit();
}

#[test]
#[ignore = "takes seconds"]
fn a_proof_takes_over_from_the_other_engine_and_else_leaves_it_the_move() {
    let mut gui = Gui::start(tables(), &["uci"]);
    // The other engine only guesses.
    let options = format!(
        "setoption name Engine value {MATEBASE}\nsetoption name EngineOptions value BuildMen=0"
    );
    gui.until(
        &format!("{options}\nposition fen {FINE}\ngo infinite"),
        "score cp 20000",
    );
    assert_eq!(
        gui.until("stop", "bestmove").pop().unwrap(),
        "bestmove a1b1"
    );
    let said = gui.until(&format!("position fen {ROOKS}\ngo depth 1"), "bestmove");
    assert!(said[0].starts_with("info string too many men"), "{said:?}");
    gui.quit();
}

#[test]
fn syzygy_files_answer_and_a_missing_folder_is_no_error() {
    let (files, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = files.path().to_str().unwrap();
    assert_eq!(
        run_in(tables(), &["export", "--syzygy", path, "KRvK"], b"").status,
        0
    );
    let go = |arguments: &[&str], syzygy_path: &str| {
        let commands = format!(
            "setoption name BuildMen value 0\nsetoption name SyzygyPath value {syzygy_path}\n{ROOK}\ngo\n"
        );
        run_in(folder.path(), arguments, commands.as_bytes()).out
    };
    let by_option = go(&[], path);
    let line = after(by_option.lines().next().unwrap(), "score");
    assert!(
        line[..3] == ["cp", "20000", "pv"] && line.len() == 6,
        "{by_option}"
    );
    assert_eq!(
        go(&["--syzygy", path], "./syzygy/"),
        format!("info string SyzygyPath: there is no folder ./syzygy/\n{by_option}")
    );
    std::fs::write(files.path().join("KRvK.rtbw"), "no table").unwrap();
    assert!(go(&[], path).contains("KRvK.rtbw is damaged"));
}
