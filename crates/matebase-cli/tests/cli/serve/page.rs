//! What the page asks of the server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use super::{FIVE_MEN, FOREIGN, Server};
use crate::{MATEBASE, tables};

#[test]
fn the_page_may_ask_for_only_what_is_known_and_for_counts() {
    let server = Server::start(tables(), &[]);
    // A capture would be judged by the table that it leads into.
    let missing = server.get("/board/position?fen=8/8/8/3k4/8/7b/8/KNN5 w");
    assert_eq!(missing["unsolved"]["missing"], "KNNvKB");
    assert!(missing["moves"][0]["judged"].is_null() && missing["moves"][0]["san"].is_string());

    let delayed = "/board/position?fen=1k6/8/8/2K5/8/8/6P1/7R w - - 96 90";
    let at_once = &server.get(delayed)["solved"];
    assert_eq!(at_once["verdict"], "White wins");
    assert!(at_once["dtm50"].is_null() && at_once["counting"] == true);
    let counted = &server.get(&format!("{delayed}&count=true"))["solved"];
    let plies = counted["line"].as_array().unwrap().len();
    assert!(counted["dtm50"] == plies && plies > 5, "{counted}");

    let illegal = server.send("GET /board/position?fen=k7/8/2K5/8/8/8/8/7R&moves=h1g2", "");
    assert_eq!(illegal.status, 422);
}

#[test]
fn only_our_own_page_or_a_program_may_queue_a_build() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, building) = (
        Server::start(folder.path(), &[]),
        Server::start(folder.path(), &["--build", "--threads", "1"]),
    );
    assert_eq!(
        (
            &plain.get(FIVE_MEN)["category"],
            &plain.get("/board/builds")["jobs"]
        ),
        (&json!("unknown"), &json!([]))
    );
    for headers in FOREIGN {
        assert_eq!(
            building.send(&format!("GET {FIVE_MEN}"), headers).status,
            200
        );
        assert_eq!(
            building
                .send("POST /board/builds?material=KNNvKB", headers)
                .status,
            403
        );
    }
    let foreign = "Origin: https://example.org\r\n";
    for request in [
        "GET /board/position?solve=5&fen=8/8/8/3k4/8/b7/8/KNN5_w",
        "DELETE /board/builds?material=KNNvKB",
    ] {
        assert_eq!(building.send(request, foreign).status, 403);
    }
    building.get("/standard?fen=8/8/8/3k4/bb6/8/8/K1NN4_w");
    assert_eq!(
        building
            .send("POST /board/builds?material=KRRvKRB", "")
            .status,
        422
    );
    let queued_tables = || {
        let queue = building.get("/board/builds");
        let jobs = queue["jobs"].as_array().unwrap().iter();
        let storing = jobs.filter(|job| job["kind"] == "store");
        json!(Vec::from_iter(storing.map(|job| &job["material"])))
    };
    assert_eq!(queued_tables(), json!([]));

    building.get(FIVE_MEN);
    assert_eq!(queued_tables(), json!(["KNNvKB"]));
    assert_eq!(building.get("/standard?fen=k7/8/2K5/8/8/8/8/7R")["dtm"], 3);
}

#[test]
fn the_defence_is_perfect_varied_and_sets_traps() {
    let server = Server::start(tables(), &[]);
    let replies = |fen: &str| {
        (0..20)
            .map(|seed| {
                server.get(&format!("/board/defence?fen={fen}&seed={seed}"))["san"]
                    .as_str()
                    .unwrap()
                    .to_string()
            })
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(
        Vec::from_iter(replies("8/8/1QK2kr1/8/8/8/8/8 w")),
        ["Kd5+", "Qe3"]
    );
    // Of White's drawing moves, the ones played leave Black the fewest right replies.
    let pawn = "8/4k3/8/4P3/4K3/8/8/8 w";
    let drawing = |fen: &str| {
        let moves = server.get(&format!("/board/position?fen={fen}"))["moves"]
            .as_array()
            .unwrap()
            .clone();
        moves
            .into_iter()
            .filter(|legal| legal["judged"]["result"] == "draw")
            .collect::<Vec<_>>()
    };
    let right: BTreeMap<String, usize> = drawing(pawn)
        .iter()
        .map(|legal| {
            (
                legal["san"].as_str().unwrap().into(),
                drawing(legal["fen"].as_str().unwrap()).len(),
            )
        })
        .collect();
    let (fewest, most) = (right.values().min().unwrap(), right.values().max().unwrap());
    assert!(
        fewest < most && replies(pawn).iter().all(|san| right[san] == *fewest),
        "{right:?}"
    );
}

#[test]
fn every_file_of_the_page_is_served_as_it_is() {
    let server = Server::start(tables(), &[]);
    for file in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("web")
        .read_dir()
        .unwrap()
    {
        let file = file.unwrap();
        let reply = match file.file_name().to_str().unwrap() {
            "index.html" => server.send("GET /", ""),
            name if name.starts_with('.') || name.ends_with(".ts") => continue,
            name => server.send(&format!("GET /board/{name}"), ""),
        };
        assert!(
            reply.body == std::fs::read(file.path()).unwrap(),
            "{file:?}"
        );
    }
    let script = server.send("GET /board/main.js", "");
    assert!(script.head.contains("text/javascript; charset=utf-8"));
}

#[test]
fn a_foreign_host_gets_nothing_of_the_board_and_nobody_the_folders_path() {
    let folder = tempfile::Builder::new()
        .prefix("private")
        .tempdir()
        .unwrap();
    std::fs::write(folder.path().join("KRvK.mtb"), "no table").unwrap();
    let damaged = Server::start(folder.path(), &[]);
    let unwritable = Server::start(&Path::new(MATEBASE).join("private"), &[]);
    let rook = "fen=k7/8/2K5/8/8/8/8/7R";
    for (server, cause) in [
        (damaged, "KRvK.mtb in the table folder is damaged"),
        (unwritable, "cannot write"),
    ] {
        let mut heard = String::new();
        for request in [
            format!("GET /board/position?{rook}"),
            format!("GET /board/defence?{rook}"),
            "GET /board/counts?material=KRvK".into(),
            "GET /board/builds".into(),
            "GET /board/main.js".into(),
            "POST /board/games".into(),
        ] {
            for host in ["other.test", "localhost.other.test:80"] {
                assert_eq!(
                    server.send(&request, &format!("Host: {host}\r\n")).status,
                    403
                );
            }
            for headers in ["Host: localhost:1\r\n", FOREIGN[0]] {
                heard += str::from_utf8(&server.send(&request, headers).body).unwrap();
            }
        }
        assert!(
            heard.contains(cause) && !heard.contains("private"),
            "{heard}"
        );
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_set_has_few_notes_and_says_where_it_stops() {
    let server = Server::start(tables(), &[]);
    let faulty = format!("[Event \"?\"]\n\n1. {} *\n\n", "e5".repeat(500)).repeat(200);
    let endings = "[FEN \"k7/8/2K5/8/8/8/8/7R w\"]\n\n1. Kb6 *\n\n".repeat(10_001);
    let set = server.post("games", &(faulty + &endings)).json();
    let notes = set["notes"].as_array().unwrap();
    assert!(notes.len() == 92 && notes.iter().all(|note| note.to_string().len() < 400));
    assert_eq!(notes[90], "and 110 more notes");
    assert!(notes[91].to_string().contains("all after game 10200"));
    assert_eq!(set["endings"].as_array().unwrap().len(), 10_000);
}

#[test]
fn uploads_hold_up_no_lookup_and_share_one_budget() {
    let server = Server::start(tables(), &[]);
    let lookup = || server.get("/standard?fen=k7/8/2K5/8/8/8/8/7R")["dtm"].clone();
    assert_eq!(lookup(), 3);
    // Each upload takes far longer to read than this test, and three fill the budget.
    let pgn = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Ke3 *\n".repeat(230_000);
    let uploads = [(); 3].map(|()| server.upload("games", pgn.len(), pgn.as_bytes()));
    let refused = server.post("games", &pgn);
    assert!(refused.status == 503 && refused.head.contains("retry-after"));
    assert_eq!(lookup(), 3);
    assert_eq!(server.post("game", "text=1.+e4").status, 200);
    for upload in uploads {
        upload.set_nonblocking(true).unwrap();
        assert!(upload.peek(&mut [0]).is_err(), "it was answered first");
    }

    assert_eq!(server.post("games", "1. e4 *").json()["games"], 1);
    assert_eq!(server.post("game", &"x".repeat(256 << 10)).status, 422);
    assert_eq!(server.post("games", &" ".repeat((8 << 20) + 1)).status, 413);
}
