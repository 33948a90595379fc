mod page;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};

use crate::{MATEBASE, command, run_in, tables};

const FIVE_MEN: &str = "/standard?fen=8/8/8/3k4/8/b7/8/KNN5_w";
/// Headers, each of which marks a request as another site's.
const FOREIGN: [&str; 5] = [
    "Origin: https://example.org\r\n",
    "Origin: null\r\n",
    "Sec-Fetch-Site: cross-site\r\n",
    "Referer: http://example.org/\r\n",
    "Host: example.org\r\n",
];

struct Server(Child, String);

struct Reply {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Server {
    fn start(folder: &Path, more: &[&str]) -> Server {
        let mut child = command(
            folder,
            &[&["serve", "--listen", "127.0.0.1:0"], more].concat(),
        )
        .spawn()
        .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Server(child, line.split('/').nth(2).unwrap().into())
    }

    /// Stops the server, and gives its standard error.
    fn log(mut self) -> String {
        self.0.kill().unwrap();
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }

    fn send(&self, request: &str, headers: &str) -> Reply {
        Reply::read(self.begin(request, headers))
    }

    /// Sends a body, which may be shorter than `length`.
    fn upload(&self, route: &str, length: usize, body: &[u8]) -> TcpStream {
        let length = format!("Content-Length: {length}\r\n");
        let mut stream = self.begin(&format!("POST /board/{route}"), &length);
        stream.write_all(body).unwrap();
        stream
    }

    fn post(&self, route: &str, body: &str) -> Reply {
        Reply::read(self.upload(route, body.len(), body.as_bytes()))
    }

    fn begin(&self, request: &str, headers: &str) -> TcpStream {
        let host = if headers.contains("Host") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.1)
        };
        let mut stream = TcpStream::connect(&self.1).unwrap();
        // A server that refuses a request need not read it to its end.
        let _ = stream.write_all(
            format!("{request} HTTP/1.1\r\n{host}Connection: close\r\n{headers}\r\n").as_bytes(),
        );
        stream
    }

    fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {}", path.replace(' ', "+")), "")
            .json()
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Reply {
        let mut bytes = Vec::new();
        let _ = stream.read_to_end(&mut bytes);
        let gap = bytes.windows(4).position(|four| four == b"\r\n\r\n");
        let body = bytes.split_off(gap.unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head,
            body,
        }
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn the_api_gives_lichess_fields_in_their_order_in_both_encodings() {
    let server = Server::start(tables(), &[]);
    let request = "GET /standard?fen=3k4%2F8/3K4/8/8/8/8/R7+w_-%20-+99+80&dtc=never&other=1";
    let reply = server.send(request, "");
    let fields = |rest: &str| {
        format!(
            r#""stalemate":false,"variant_win":false,"variant_loss":false,"insufficient_material":false,{rest}"#
        )
    };
    let start = format!(
        r#"{{"checkmate":false,{},"moves":[{{"uci":"a1a8","san":"Ra8#","zeroing":false,"conversion":false,"checkmate":true,{}}},"#,
        fields(r#""dtz":1,"precise_dtz":1,"dtm":1,"dtw":null,"dtc":null,"category":"win""#),
        fields(r#""dtz":-1,"precise_dtz":-1,"dtm":null,"dtw":null,"dtc":null,"category":"loss""#)
    );
    assert!(
        reply.body.starts_with(start.as_bytes())
            && reply.head.contains("access-control-allow-origin: *")
    );
    let cbor = server.send(
        request,
        "Accept: application/json;q=0.5, text/html, application/cbor\r\n",
    );
    assert_eq!(
        ciborium::from_reader::<Value, _>(&cbor.body[..]).unwrap(),
        serde_json::from_slice::<Value>(&reply.body).unwrap()
    );
}

#[test]
fn the_api_orders_moves_and_knows_what_it_does_not_know() {
    let server = Server::start(tables(), &[]);
    let standard = |fen: &str| server.get(&format!("/standard?fen={fen}"));
    let sans = |answer: &Value| {
        answer["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|legal| legal["san"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let race = sans(&standard("4k3/6KP/8/8/8/8/7p/8 w - - 0 1"));
    assert!(race.starts_with("h8=Q+ h8=R+ "), "{race}");
    assert!(sans(&standard("8/8/8/8/8/8/1Rk5/7K b")).starts_with("Kxb2 Kc3"));
    assert_eq!(standard("8/6k1/8/8/8/8/8/4K2R w K")["dtm"], 19);
    assert_eq!(standard("8/6k1/8/8/8/8/8/4K2R w Qq e3")["dtm"], 23);
    let opening = standard("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq");
    assert_eq!(
        (
            &opening["category"],
            &opening["dtz"],
            sans(&opening).split(' ').count()
        ),
        (&json!("unknown"), &json!(null), 20)
    );

    let line = server.get("/standard/mainline?fen=8/4P3/8/8/8/k7/8/4K3 w");
    assert_eq!(
        (&line["winner"], &line["dtz"], &line["mainline"][0]),
        (
            &json!("w"),
            &json!(1),
            &json!({"uci": "e7e8q", "san": "e8=Q", "dtz": -12, "precise_dtz": -12})
        )
    );
    let cut_short = server.get("/standard/mainline?fen=3k4/8/8/8/3K4/5R2/8/8 w - - 90 80");
    assert_eq!(
        (
            &cut_short["winner"],
            cut_short["mainline"].as_array().unwrap().len()
        ),
        (&json!(null), 10)
    );
}

#[test]
#[ignore = "takes seconds"]
fn a_dtz_over_100_is_true_or_null() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), &["build", "KBBvKN"], b"").status, 0);
    let server = Server::start(folder.path(), &[]);
    let ask = |route: &str, headers| {
        let request = format!("GET /standard{route}?fen=8/8/8/5B2/8/1kn5/1B6/3K4");
        server.send(&request, headers).json()
    };
    let column = |moves: &Value, name: &str| {
        Vec::from_iter(
            moves
                .as_array()
                .unwrap()
                .iter()
                .map(|legal| legal[name].clone()),
        )
    };
    // Another site's page starts no such work.
    let (unknown, unknown_line) = (ask("", FOREIGN[0]), ask("/mainline", FOREIGN[0]));
    assert!(unknown["dtz"].is_null() && unknown["category"] == "cursed-win");
    assert!(unknown["moves"][0]["dtz"].is_null() && unknown_line["dtz"].is_null());

    let (known, line) = (ask("", ""), ask("/mainline", ""));
    assert!(
        known["dtz"] == 131 && known["precise_dtz"] == 131,
        "{known}"
    );
    for name in ["category", "dtm"] {
        assert_eq!(
            column(&unknown["moves"], name),
            column(&known["moves"], name)
        );
    }
    let falling = (1..=100).map(|ply| json!((131 - ply) * if ply % 2 == 1 { -1 } else { 1 }));
    assert_eq!(column(&line["mainline"], "dtz"), Vec::from_iter(falling));
    for line in [line, unknown_line] {
        assert!(line["winner"].is_null() && column(&line["mainline"], "san").len() >= 100);
    }
}

#[test]
fn the_api_answers_from_syzygy_files_and_starts_no_proof() {
    let (files, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = files.path().to_str().unwrap();
    assert_eq!(
        run_in(tables(), &["export", "--syzygy", path, "KQQQvK"], b"").status,
        0
    );
    let mut server = Server::start(folder.path(), &["--syzygy", path]);
    let queens = "fen=8/8/8/3k4/8/8/8/KQQQ4 b";
    let lost = server.get(&format!("/standard?{queens}"));
    let first = &lost["moves"][0];
    assert!(
        lost["category"] == "loss" && lost["dtm"].is_null(),
        "{lost}"
    );
    let plies = first["dtz"].as_i64().unwrap() + 1;
    assert!(first["category"] == "win" && lost["precise_dtz"] == -plies);
    let late = server.get(&format!("/standard?{queens} - - {} 90", 101 - plies));
    assert_eq!(late["category"], "blessed-loss");
    assert_eq!(
        server.get(&format!("/standard/mainline?{queens}"))["winner"],
        "w"
    );
    let mate = &server.get("/standard?fen=k7/8/8/8/8/8/8/KQQQ4 w")["moves"][0];
    assert!(mate["checkmate"] == true && mate["dtz"] == -1, "{mate}");

    let fine = "fen=8/k7/3p4/p2P1p2/P2P1P2/8/8/K7+w";
    for absent in [FIVE_MEN, &format!("/standard?{fine}")] {
        assert_eq!(server.get(absent)["category"], "unknown");
    }
    assert!(!folder.path().join("KQQQvK.mtb").exists());

    // With no DTZ, only the clock's start is beyond doubt.
    std::fs::remove_file(files.path().join("KQQQvK.rtbz")).unwrap();
    server = Server::start(folder.path(), &["--syzygy", path]);
    let doubtful = server.get(&format!("/standard?{queens} - - 50 90"));
    assert!(doubtful["category"] == "maybe-loss" && doubtful["dtz"].is_null());
    assert!(server.log().contains("KQQQvK.rtbz is missing"));
}

#[test]
fn storing_unasked_tells_the_log_where_and_how_much() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &[]);
    assert_eq!(server.get("/standard?fen=k7/8/2K5/8/8/8/8/7R")["dtm"], 3);
    let (log, place) = (server.log(), format!(" in {} ", folder.path().display()));
    assert!(
        log.contains("storing 1 table of about ") && log.contains(&place),
        "{log}"
    );
}

#[test]
fn bad_requests_get_their_status() {
    let server = Server::start(tables(), &[]);
    let rook = "fen=k7/8/2K5/8/8/8/8/7R";
    for (request, headers, status) in [
        ("GET /standard".into(), "", 400),
        ("GET /standard?fen=%3Cscript%3E".into(), "", 400),
        ("GET /standard?fen=k7/8/8/8/8/8/8/6RR".into(), "", 400),
        (format!("GET /standard?{rook}&dtc=sometimes"), "", 400),
        (format!("GET /crazy?{rook}"), "", 400),
        (format!("GET /standard/?{rook}"), "", 404),
        (
            "GET /standard/mainline?fen=k7/ppp5/8/8/8/8/PPP5/K7".into(),
            "",
            404,
        ),
        (format!("POST /standard?{rook}"), "", 405),
        (
            format!("GET /standard?{rook}"),
            "Accept: application/*\r\n",
            406,
        ),
        (
            format!("GET /standard?{rook}"),
            &*format!("Cookie: {}\r\n", "x".repeat(32 << 10)),
            431,
        ),
        (
            format!("GET /standard?{rook}"),
            &*format!("Cookie: {}\r\n", "x".repeat(32_000)),
            200,
        ),
        ("NO SUCH THING".into(), "", 400),
    ] {
        let reply = server.send(&request, headers);
        assert!(
            reply.status == status && !reply.head.contains("html"),
            "{request}: {}",
            reply.head
        );
        let is_shared = reply.head.contains("access-control-allow-origin: *");
        assert!(is_shared || !(404..=406).contains(&status), "{request}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_tried_once_and_costs_no_answer() {
    let server = Server::start(&Path::new(MATEBASE).join("tables"), &[]);
    for (fen, dtm) in [("k7/8/2K5/8/8/8/8/7R", 3), ("k7/8/1K6/8/8/8/8/7R", 1)] {
        assert_eq!(server.get(&format!("/standard?fen={fen}"))["dtm"], dtm);
        let position = server.get(&format!("/board/position?fen={fen}"));
        assert_eq!(position["solved"]["dtm50"], dtm);
        assert_eq!(server.get("/board/counts?material=KRvK")[0]["losses"], 0);
        assert!(
            server
                .get("/board/pick?material=KRvK&goal=win&seed=1")
                .is_string()
        );
    }
    let log = server.log();
    assert_eq!(log.matches("KRvK was not stored").count(), 1, "{log}");
}
