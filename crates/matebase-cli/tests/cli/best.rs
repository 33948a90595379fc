//! What `probe` and `prove` call best keeps the result, with the clock and the history that they are given.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use fastrand::Rng;
use matebase::{Move, Position};
use serde_json::{Value, json};

use crate::{command, run_in, tables};

const CATEGORIES: [&str; 5] = ["loss", "blessed-loss", "draw", "cursed-win", "win"];

fn answer(arguments: &[&str]) -> Value {
    run_in(tables(), &[arguments, &["--json"]].concat(), b"")
        .json()
        .remove(0)
}

/// One process, asked a position at a time.
struct Prober(Child, BufReader<ChildStdout>);

#[derive(Clone)]
struct Game {
    positions: Vec<Position>,
    text: String,
}

impl Prober {
    fn new(options: &[&str]) -> Prober {
        let arguments = [&["probe", "--json", "--no-store"], options].concat();
        let mut child = command(tables(), &arguments).spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Prober(child, out)
    }

    fn ask(&mut self, game: &Game) -> Value {
        writeln!(self.0.stdin.as_mut().unwrap(), "{}", game.text).unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Prober {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

impl Game {
    fn now(&self) -> &Position {
        self.positions.last().unwrap()
    }

    fn times(&self, position: &Position) -> usize {
        self.positions
            .iter()
            .filter(|other| other.repeats(position))
            .count()
    }

    fn is_drawn(&self) -> bool {
        !self.now().is_checkmate() && (self.times(self.now()) >= 3 || self.now().clock() >= 100)
    }

    fn play(&mut self, legal: &Move) {
        self.text += if self.positions.len() == 1 {
            " moves "
        } else {
            " "
        };
        self.text += &legal.uci();
        self.positions.push(legal.after().clone());
    }

    fn play_san(&mut self, san: &Value) {
        let mut moves = self.now().moves().into_iter();
        self.play(&moves.find(|legal| legal.san() == san).unwrap());
    }
}

/// A game of quiet moves, in which both sides like to repeat, that ends with the clock at `clock`.
fn random_game(men: &str, clock: u32, rng: &mut Rng) -> Option<Game> {
    let mut board = [['1'; 8]; 8];
    for letter in men.chars() {
        board[rng.usize(..8)][rng.usize(..8)] = letter;
    }
    let plies = rng.u32(..=clock.min(12));
    let (ranks, turn) = (
        board.map(String::from_iter).join("/"),
        rng.choice(["w", "b"])?,
    );
    let ranks = (2..=8).rev().fold(ranks, |ranks, run| {
        ranks.replace(&"1".repeat(run), &run.to_string())
    });
    let start: Position = format!("{ranks} {turn} - - {} 1", clock - plies)
        .parse()
        .ok()?;
    let mut game = Game {
        text: format!("position fen {start}"),
        positions: vec![start],
    };
    for _ in 0..plies {
        let mut moves = game.now().moves();
        moves.retain(|legal| !legal.is_zeroing() && game.times(legal.after()) < 2);
        rng.shuffle(&mut moves);
        let goes_back = |legal: &&Move| {
            let earlier = game.positions.iter().rev().nth(2);
            let own = |position: &Position| {
                Vec::from_iter(
                    position
                        .men()
                        .filter(|man| man.color() == game.now().turn()),
                )
            };
            earlier.is_some_and(|earlier| own(earlier) == own(legal.after()))
        };
        let back = moves.iter().find(goes_back).filter(|_| rng.u8(..5) > 0);
        let legal = back.or(moves.first())?.clone();
        game.play(&legal);
    }
    (game.now().material().men() == men.len()).then_some(game)
}

fn rank(answer: &Value) -> usize {
    CATEGORIES
        .iter()
        .position(|name| answer["category"] == *name)
        .unwrap()
}

/// The winner plays any of `best`. The loser repeats if he can, and else does the same.
fn play_best(prober: &mut Prober, mut game: Game, rng: &mut Rng) -> Game {
    while !game.is_drawn() && !game.now().moves().is_empty() {
        let answer = prober.ask(&game);
        let best = answer["best"].as_array().unwrap();
        let moves = answer["moves"].as_array().unwrap();
        assert!(best.contains(&moves[0]["san"]), "{}", game.text);
        for legal in moves.iter().filter(|legal| best.contains(&legal["san"])) {
            assert!(rank(legal) >= rank(&answer), "{}", game.text);
        }
        if !["win", "loss"].contains(&CATEGORIES[rank(&answer)]) {
            break;
        }
        let mut repeating = game
            .now()
            .moves()
            .into_iter()
            .filter(|legal| game.times(legal.after()) == 2);
        match repeating.next().filter(|_| answer["category"] == "loss") {
            Some(legal) => game.play(&legal),
            None => game.play_san(rng.choice(best).unwrap()),
        }
    }
    game
}

fn assert_best_and_line_keep_the_category(endings: &[&str], games: u32) {
    let (mut prober, mut with_line) = (Prober::new(&[]), Prober::new(&["--line"]));
    let mut rng = Rng::with_seed(24);
    let (mut wins, mut with_repetitions) = (0, 0);
    for number in 0..games {
        let men = endings[number as usize % endings.len()];
        let clock = 99 - number * 37 % 100;
        let game = std::iter::repeat_with(|| random_game(men, clock, &mut rng))
            .flatten()
            .next()
            .unwrap();
        let answer = with_line.ask(&game);
        let winner = match CATEGORIES[rank(&answer)] {
            "win" => Some(game.now().turn()),
            "loss" => Some(!game.now().turn()),
            _ => None,
        };
        let mut lined = game.clone();
        for san in answer["line"].as_array().unwrap() {
            assert!(!lined.is_drawn(), "{}", game.text);
            lined.play_san(san);
        }
        for end in [lined, play_best(&mut prober, game.clone(), &mut rng)] {
            let mater = end.now().is_checkmate().then(|| !end.now().turn());
            assert_eq!(mater, winner, "{}\n{}", game.text, end.text);
        }
        wins += u32::from(winner.is_some());
        with_repetitions += u32::from(
            winner.is_some()
                && game
                    .positions
                    .iter()
                    .any(|position| game.times(position) == 2),
        );
    }
    assert!(
        wins > games / 3 && with_repetitions > games / 8,
        "{wins} {with_repetitions}"
    );
}

#[test]
fn at_any_clock_and_after_repetitions_best_and_line_keep_the_category() {
    assert_best_and_line_keep_the_category(&["KRk", "KPk", "KQk"], 100);
}

#[test]
#[ignore = "slow"]
fn with_four_men_best_and_line_keep_the_category() {
    assert_best_and_line_keep_the_category(&["KQkr", "KRkp", "KPkp", "KBNk", "KPk"], 300);
}

#[test]
fn on_the_last_ply_of_the_clock_only_the_pawn_s_moves_are_best() {
    let late = answer(&["probe", "--line", "k7/8/8/8/8/8/4P3/4K3 w - - 99 1"]);
    assert_eq!(
        (&late["category"], &late["best"]),
        (&json!("win"), &json!(["e3"]))
    );
    assert_eq!([&late["moves"][0]["san"], &late["line"][0]], ["e3", "e3"]);
}

#[test]
fn a_history_that_is_given_counts() {
    let game =
        "position fen k7/8/2K5/8/8/8/8/7R w - - 0 1 moves c6b6 a8b8 b6c6 b8a8 c6b6 a8b8 b6c6 b8a8";
    let answer = answer(&["probe", game]);
    assert_eq!(answer["best"], json!(["Kc7"]));
    let repeating = answer["moves"]
        .as_array()
        .unwrap()
        .iter()
        .find(|legal| legal["san"] == "Kb6")
        .unwrap();
    assert_eq!(
        (&repeating["category"], &repeating["repetition"]),
        (&json!("draw"), &json!(true))
    );
    assert!(
        run_in(tables(), &["prove", game], b"")
            .out
            .contains("White wins, by Kc7")
    );
}

#[test]
fn prove_says_first_that_the_rule_draws() {
    let fen = "k7/8/2K5/8/8/8/8/7R w - - 99 90";
    run_in(tables(), &["build", "KRvK"], b"");
    for ran in [
        run_in(tables(), &["prove", fen], b""),
        crate::run(&["prove", fen], ""),
    ] {
        assert!(
            ran.out
                .contains("White to move. Draw by the fifty-move rule."),
            "{ran:?}"
        );
    }
    assert_eq!(answer(&["prove", fen])["category"], "cursed-win");
}

#[test]
#[ignore = "solves five men twice"]
fn a_dtz_over_100_is_the_true_one_or_none() {
    let fen = "8/8/8/4k3/2p5/K1N5/N7/8 b";
    let worked_out = answer(&["probe", "--no-store", fen]);
    let moves = worked_out["moves"].as_array().unwrap();
    assert_eq!(worked_out["category"], "blessed-loss");
    assert!(worked_out["dtz"].as_u64().unwrap() > 101);
    assert_eq!(
        moves.iter().filter_map(|legal| legal["dtz"].as_u64()).max(),
        worked_out["dtz"].as_u64()
    );
    let text = run_in(tables(), &["probe", "--no-store", fen], b"").out;
    assert!(
        text.contains("DTZ over 100") && !text.contains("DTZ 101"),
        "{text}"
    );
}
