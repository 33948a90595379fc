//! The web board's requests, from every source.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use matebase::{Options, Tablebase};
use matebase_coach::page::{Page, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{ENDLESS, command, run};

const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7+w";
/// Only Kd4 wins.
const SIX_MEN: &str = "8/8/3k4/1p3p2/1P3P2/3K4/8/8";

/// A server with an empty folder.
struct Board {
    server: Child,
    address: String,
    _folder: TempDir,
}

impl Board {
    fn open(options: &[&str]) -> Board {
        let folder = tempfile::tempdir().unwrap();
        let mut serve = command(folder.path(), &["serve", "--listen", "127.0.0.1:0"]);
        let mut server = serve.args(options).spawn().unwrap();
        let mut greeting = String::new();
        let mut out = BufReader::new(server.stdout.take().unwrap());
        out.read_line(&mut greeting).unwrap();
        Board {
            server,
            address: greeting.split('/').nth(2).unwrap().into(),
            _folder: folder,
        }
    }

    /// The status, and the body if that is JSON.
    fn ask(&self, method: &str, route: &str, header: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("{header}Content-Length: {}", body.len());
        let request = format!("{method} /board/{route} HTTP/1.0\r\n{head}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let json = serde_json::from_str(body).unwrap_or_default();
        (head[9..12].parse().unwrap(), json)
    }

    fn get(&self, route: &str) -> Value {
        self.ask("GET", route, "", "").1
    }

    fn post(&self, route: &str, body: &str) -> Value {
        self.ask("POST", route, "", body).1
    }

    fn prove(&self, fields: &str) -> Value {
        self.post(&format!("prove?seconds=240&fen={fields}"), "")
    }

    /// The body of the request `exercises` for a game.
    fn ending_of(&self, pgn: &str) -> String {
        let fields = &self.post("games", pgn)["endings"][0]["fields"];
        let text = |name: &str| fields[name].as_str().unwrap();
        let (positions, sides, set_up) = (text("positions"), text("sides"), &fields["set_up"]);
        format!("positions={positions}&sides={sides}&set_up={set_up}&milliseconds=240000")
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

/// The moves whose judgement has this value in a field.
fn moves_with(position: &Value, field: &str, value: impl Into<Value>) -> Vec<String> {
    let value = value.into();
    let moves = position["moves"].as_array().unwrap().iter();
    let fitting = moves.filter(|legal| legal["judged"][field] == value);
    Vec::from_iter(fitting.map(|legal| legal["san"].as_str().unwrap().into()))
}

#[test]
fn only_our_own_page_or_a_program_starts_a_proof() {
    let board = Board::open(&[]);
    let prove = format!("prove?seconds=60&fen={FINE}");
    let ending = format!("positions={FINE}&sides=w&set_up=true");
    for header in [
        "Origin: https://example.org\r\n",
        "Sec-Fetch-Site: cross-site\r\n",
        "Host: example.org\r\n",
    ] {
        assert_eq!(board.ask("POST", &prove, header, "").0, 403);
        for route in [
            "map?square=a1&turn=w&",
            "corresponding?",
            "reason?move=a1b1&",
        ] {
            let request = format!("{route}seconds=60&fen={FINE}");
            assert_eq!(board.ask("POST", &request, header, "").0, 403);
            assert_eq!(board.ask("GET", &request, "", "").0, 405);
        }
        assert_eq!(board.ask("POST", "exercises", header, &ending).0, 403);
    }
    assert_eq!(board.ask("GET", &prove, "", "").0, 405);
    board.get(&format!("defence?fen={FINE}&proved=true&seconds=60"));
    let known = format!("position?fen={FINE}&solve=9&seconds=60");
    let before = board.get(&known);
    assert!(
        before["provable"] == true && before["solved"].is_null() && before["unsolved"].is_null()
    );

    board.prove(FINE);
    let after = board.get(&known);
    assert_eq!(after["solved"]["verdict"], "White wins");
    assert_eq!(moves_with(&after, "best", true), ["Kb1"]);

    let crowded = board.prove("rr4k1/pp3ppp/8/8/8/8/PP3PPP/RR4K1+w");
    assert!(crowded["shortfall"].to_string().contains("too many men"));
}

#[test]
fn the_hints_of_a_proved_win_end_in_mate_and_the_defence_follows_them() {
    for fen in [FINE, "4k3/8/8/1p3p2/1P3P2/8/7P/4K3+w"] {
        let board = Board::open(&[]);
        let mut moves = String::new();
        let end = loop {
            let game = format!("{fen}&moves={moves}");
            let position = board.prove(&game);
            if !position["end"].is_null() {
                break position["end"].clone();
            }
            let hint = &position["solved"]["line"][0]["uci"];
            if position["solved"]["source"] == "proof" {
                let defence = board.get(&format!("defence?proved=true&fen={game}"));
                assert_eq!(&defence["uci"], hint, "{game}");
            }
            moves += &format!("{},", hint.as_str().unwrap());
        };
        assert_eq!(end, "checkmate", "{moves}");
    }
}

#[test]
fn a_proof_judges_moves_and_the_clock_as_a_table_does() {
    let board = Board::open(&[]);
    let open = board.prove("7k/ppp5/8/PPP5/8/8/8/7K+w");
    let (unproved, spoiling) = (
        moves_with(&open, "verdict", "open"),
        moves_with(&open, "spoils", true),
    );
    assert!(!unproved.is_empty() && unproved.iter().all(|san| !spoiling.contains(san)));
    let settled = board.prove(&format!("{FINE}&every_move=true"));
    assert_eq!(moves_with(&settled, "verdict", "blunder"), ["Ka2", "Kb2"]);
    assert!(settled["solved"]["dtm50"].is_null() && settled["shortfall"].is_null());

    let late = board.prove(&format!("{FINE}+-+-+100+90"));
    assert_eq!(late["solved"]["verdict"], "Draw by the fifty-move rule");
    assert_eq!(late["solved"]["category"], "cursed-win");
}

#[test]
fn a_proof_that_falls_short_says_of_what_and_offers_no_move() {
    let fen = ENDLESS.replace(' ', "+");
    let hurried = Board::open(&[]).post(&format!("prove?seconds=0&fen={fen}"), "");
    assert_eq!(hurried["shortfall"]["time"], true);
    let cramped = Board::open(&["--memory", "16MiB"]).prove(&fen);
    assert_eq!(cramped["shortfall"]["time"], false, "{cramped}");
    assert!(cramped["shortfall"]["words"].to_string().contains("memory"));
    for position in [hurried, cramped] {
        assert!(moves_with(&position, "best", true).is_empty());
    }
}

#[test]
fn five_men_that_do_not_fit_are_left_to_a_proof() {
    let board = Board::open(&["--memory", "100MiB"]);
    let fen = "4k3/4p3/8/8/8/8/PP6/4K3+w";
    let refused = board.get(&format!("position?solve=5&fen={fen}"));
    assert!(refused["provable"] == true && refused["unsolved"]["missing"].is_null());
    assert_eq!(board.prove(fen)["solved"]["verdict"], "White wins");
}

#[test]
fn a_set_takes_proved_mistakes_and_exercises() {
    let board = Board::open(&[]);
    let exercises = |start: &str, moves: &str| {
        let ending = board.ending_of(&format!("[FEN \"{SIX_MEN} {start}\"]\n\n{moves} *"));
        board.post("exercises?solve=5", &ending)
    };
    let fen = format!("{SIX_MEN} w - - 0 1");
    let drill = |played: Option<&str>| {
        let exercise = json!({"fen": fen, "material": "KPPvKPP", "goal": "win", "played": played});
        json!({"exercises": [exercise], "unsettled": 0})
    };
    assert_eq!(exercises("w", ""), drill(None));
    let mut mistake = exercises("w", "1. Kd2");
    let fields = mistake["exercises"][0].as_object_mut().unwrap();
    let refutation = fields.remove("refutation").unwrap().to_string();
    assert!(refutation.starts_with("\"1... K"), "{refutation}");
    assert_eq!(mistake, drill(Some("1. Kd2")));

    let pgn = "1. e4 e5 *";
    assert!(
        board.post("games", pgn)["notes"][0]
            .to_string()
            .contains("too many pieces")
    );
}

#[test]
fn syzygy_files_answer_in_the_same_shape_with_no_mate() {
    let files = tempfile::tempdir().unwrap();
    let folder = files.path().to_str().unwrap();
    assert_eq!(run(&["export", "--syzygy", folder, "KRvK"], "").status, 0);
    let tablebase = Tablebase::new(Options::default().syzygy(folder));
    let request = Request::parse("position", "fen=k7/8/2K5/8/8/8/8/7R+w").unwrap();
    let answer = |tablebase| json!(Page::default().answer(tablebase, &request).unwrap());

    let known = tablebase.solving_up_to(0);
    let position = answer(&known);
    let solved = &position["solved"];
    assert_eq!(
        [&solved["source"], &solved["verdict"]],
        ["syzygy", "White wins"]
    );
    assert!(solved["dtm"].is_null() && solved["counting"] == false);
    assert!([&solved["dtz"], &solved["rounded_dtz"]].contains(&&json!(3)));
    assert_eq!(moves_with(&position, "best", true), ["Kb6", "Kc7"]);
    assert_eq!(position["unsolved"]["missing"], "KRvK");
    assert_eq!(answer(&tablebase)["solved"]["dtm50"], 3);
}

#[cfg(target_os = "linux")]
#[test]
fn serve_opens_its_own_address_or_says_that_it_cannot() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let serve = || {
        let mut serve = command(
            folder.path(),
            &["serve", "--open", "--listen", "127.0.0.1:0"],
        );
        let mut server = serve.env("PATH", folder.path()).spawn().unwrap();
        let first_line =
            |from: &mut dyn Read| BufReader::new(from).lines().next().unwrap().unwrap();
        let greeting = first_line(server.stdout.as_mut().unwrap());
        let address = greeting.rsplit(' ').next().unwrap().to_owned();
        (server, address)
    };
    let (mut server, address) = serve();
    let mut note = String::new();
    BufReader::new(server.stderr.take().unwrap())
        .read_line(&mut note)
        .unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(
        note.contains("no browser could be opened") && note.contains(&address),
        "{note}"
    );

    // The stand-in for the browser writes to a pipe, so reading that waits for it.
    let (opener, pipe) = (folder.path().join("xdg-open"), folder.path().join("opened"));
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    fs::write(&opener, "#!/bin/sh\necho \"$@\" > \"$PATH/opened\"\n").unwrap();
    fs::set_permissions(&opener, Permissions::from_mode(0o755)).unwrap();
    let (mut server, address) = serve();
    let opened = fs::read_to_string(pipe).unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(opened.split_whitespace().last(), Some(&*address));
}
