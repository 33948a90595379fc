use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ENDLESS, FINE, Ran, pgn, run, testdata};

const RETI: &str = "7K/8/k1P5/7p/8/8/8/8 w - - 0 1";
const PAWN: &str = "8/8/8/4k3/8/4K3/4P3/8 w - - 0 1";
const SAAVEDRA: &str = "8/8/1KP5/3r4/8/8/8/k7 w - - 0 1";

fn study(text: &str) -> Ran {
    run(&["study", "--json", "--no-store"], text)
}

/// The report on each line. They come from one run, so that they share what is solved.
fn studies<const N: usize>(fen: &str, lines: [&str; N]) -> [Value; N] {
    let ran = study(&lines.map(|moves| pgn(fen, moves)).concat());
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.json().try_into().unwrap()
}

/// The first so many of the classic studies.
fn classics(games: usize) -> Vec<Value> {
    let text = fs::read_to_string(testdata("answers/studies.pgn")).unwrap();
    let reports = study(
        &text
            .split_inclusive(" 1-0\n")
            .take(games)
            .collect::<String>(),
    )
    .json();
    let mut rows = String::from("game\tply\tsan\tduals\twastes\n");
    for report in &reports {
        assert_eq!(
            [&report["sound"], &report["faults"]],
            [&json!(true), &json!([])]
        );
        for checked in report["moves"].as_array().unwrap() {
            let list = |name: &str| match Vec::<String>::deserialize(&checked[name]).unwrap() {
                moves if moves.is_empty() => "-".into(),
                moves => moves.join(" "),
            };
            let (game, ply, san) = (
                &report["game"],
                &checked["ply"],
                checked["san"].as_str().unwrap(),
            );
            rows += &format!(
                "{game}\t{ply}\t{san}\t{}\t{}\n",
                list("duals"),
                list("wastes")
            );
        }
    }
    let known = fs::read_to_string(testdata("answers/studies.tsv")).unwrap();
    let known = known.split(&format!("\n{}\t", games + 1)).next().unwrap();
    assert_eq!(rows.trim_end(), known.trim_end());
    reports
}

#[test]
fn saavedra_and_grigoriev_have_their_known_duals() {
    // 4. Kc3 Rd1 5. Kc2 Rd4.
    assert_eq!(classics(2)[0]["moves"][3]["rejoins"], json!({"Kc3": 10}));
}

#[test]
#[ignore = "it solves five men"]
fn centurini_has_its_known_duals() {
    assert_eq!(classics(3).len(), 3);
}

#[test]
fn each_claim_of_a_variation_is_checked() {
    let main = "2. Kf6 Kb6 3. Ke5 1/2-1/2";
    let cases = [
        ("h4 (1... Kb6 2. Kf6 h4 3. Ke5)", ""),
        (
            "h4 (1... h4 2. Kg6!)",
            "2. Kg6! after 1... h4 is given as good, but Black wins",
        ),
        (
            "h4 (1... h4 2. Kg6 h3 3. c7)",
            "2. Kg6 after 1... h4 is given as good",
        ),
        (
            "h4 (1... h4 2. Kf6 (2. Kg6 $1))",
            "2. Kg6! after 1... h4 is given as good",
        ),
        (
            "h4 (1... h4 2. Kf6 (2. Kg6 {<or>}))",
            "2. Kg6 after 1... h4 is given as good",
        ),
        ("h4 (1... h4 2. Kf6 (2. Kg6))", ""),
        ("h4 (1... h4 2. Kg6? h3 3. Kf7! h2)", ""),
        (
            "h4 (1... h4 2. Kf6 $2)",
            "2. Kf6? after 1... h4 is given as a try, but it is a draw",
        ),
        (
            "h4 (1... h4 2. Kg6? Kb6 (2... h3?))",
            "2... h3? after 2. Kg6 is given as a mistake",
        ),
        (
            "h4 (1... h4 2. Kg6? Ka5!)",
            "2... Ka5! after 2. Kg6 is given as a refutation, but White wins",
        ),
        (
            "h4 (1... Kb6 {<cook MG>})",
            "1... Kb6 after 1. Kg7 is given as a cook",
        ),
        ("h4 (1... -- 2. Kg6)", ""),
        ("h4 (1... h3)", "move 1... \"h3\": illegal move"),
    ];
    let lines = cases.map(|(reply, _)| format!("1. Kg7 {reply} {main}"));
    for (report, (reply, fault)) in studies(RETI, lines.each_ref().map(|line| &**line))
        .iter()
        .zip(cases)
    {
        let faults = report["faults"].as_array().unwrap();
        assert_eq!(
            faults.len(),
            usize::from(!fault.is_empty()),
            "{reply}: {faults:?}"
        );
        assert!(
            faults
                .iter()
                .all(|found| found.as_str().unwrap().contains(fault)),
            "{reply}: {faults:?}"
        );
        assert_eq!(
            [&report["stipulation"], &report["sound"]],
            [&json!("draw"), &json!(true)]
        );
    }
}

#[test]
fn soundness_and_the_comments_of_the_study_database() {
    let [slip, wrong_result, ended, second_line, known] = studies(
        SAAVEDRA,
        [
            "1. c7 Rd6+ 2. Kb7 1-0",
            "1. c7 1/2-1/2",
            "1. c7 Rd6+ 2. Kb5 {<eg>} Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=Q 1-0",
            "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kc3 Rd1 (4... Rd3+ {<main>} 5. Kxd3) 1-0",
            "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 (4. Kc3? {<cook>}) 1-0",
        ],
    );
    assert_eq!([&slip["sound"], &slip["moves"][1]["keeps"]], [false, false]);
    assert_eq!(
        [&wrong_result["sound"], &wrong_result["result"]],
        [&json!(false), &json!("win")]
    );
    assert_eq!(ended["moves"].as_array().unwrap().len(), 2);
    assert!(ended["sound"] == true && ended["faults"][0].as_str().unwrap().contains("6. c8=Q"));
    let line = &second_line["main_lines"][0];
    assert_eq!(
        [&line["first"], &line["moves"][0]["san"]],
        ["4... Rd3+", "Kxd3"]
    );
    assert_eq!(
        [&known["moves"][3]["known"], &known["faults"]],
        [&json!(["Kc3"]), &json!([])]
    );
}

#[test]
fn in_a_draw_every_other_drawing_move_is_a_dual() {
    let [report] = studies(
        "8/8/8/8/4k3/4p3/4K3/8 w",
        ["1. Ke1 Kd3 2. Kd1 e2+ 3. Ke1 Ke3 1/2-1/2"],
    );
    let [mirror] = studies(
        "8/8/8/4k3/4p3/8/4K3/8 w",
        ["1. Ke3 Kd5 2. Ke2 Kd4 3. Kd2 e3+ 4. Ke2 1/2-1/2"],
    );
    assert!(
        report["sound"] == true
            && report["moves"]
                .as_array()
                .unwrap()
                .iter()
                .all(|checked| checked["duals"] == json!([]))
    );
    assert_eq!(
        [&mirror["moves"][3]["duals"], &mirror["moves"][3]["wastes"]],
        [&json!(["Ke1"]), &json!([])]
    );
}

#[test]
fn black_may_be_the_one_to_win() {
    let [report] = studies(
        "K7/8/8/8/3R4/1kp5/8/8 b",
        ["1... c2 2. Rd3+ Kb4 3. Rd4+ Kb5 4. Rd5+ Kb6 0-1"],
    );
    assert_eq!(
        [
            &report["side"],
            &report["moves"][3]["duals"][0],
            &report["moves"][3]["wastes"][0]
        ],
        ["black", "Kc6", "Kb4"]
    );
}

fn sample(name: &str) -> String {
    fs::read_to_string(testdata("inputs").join(name)).unwrap()
}

fn faults(report: &Value) -> Vec<String> {
    Vec::deserialize(&report["faults"]).unwrap()
}

#[test]
fn a_defender_who_throws_the_draw_away_spoils_a_solution_unless_that_is_marked() {
    let cases = [
        ("1. Kd3 Kd5 2. e4+ Ke5 3. Ke3 Ke6", true, ""),
        ("1. Kd3 Ke6 2. Ke4", false, "1... Ke6 after 1. Kd3"),
        ("1. Kd3 Ke6!? 2. Ke4", false, "1... Ke6!? after 1. Kd3"),
        ("1. Kd3 Ke6? 2. Ke4", true, ""),
        ("1. Kd3 Kd5 (1... Ke6 2. Ke4)", true, ""),
        ("1. Kd3 Kd5 (1... Ke6!)", true, "1... Ke6! after 1. Kd3"),
        (
            "1. Kd3 Kd5 (1... Ke6 {<main>})",
            false,
            "1... Ke6 after 1. Kd3",
        ),
        ("1. Kd3 (1. Kf3 Ke6) Kd5", true, "1... Ke6 after 1. Kf3"),
        ("1. Kd3 {<eg>} Ke6", true, "1... Ke6 after 1. Kd3"),
        ("1. Kd3 Kd5 (1... Ke6? 2. e4?)", true, ""),
    ];
    let lines = cases.map(|(moves, ..)| format!("{moves} 1/2-1/2"));
    let reports = studies(PAWN, lines.each_ref().map(|line| &**line));
    for (report, (moves, sound, fault)) in reports.iter().zip(cases) {
        let expected =
            (!fault.is_empty()).then(|| format!("{fault} is given as good, but White wins"));
        let found = faults(report);
        let found = found.iter().map(|fault| fault.split_once(": ").unwrap().1);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{moves}");
        assert_eq!(report["sound"], sound, "{moves}");
    }
}

#[test]
fn a_try_that_goes_on_to_lose_is_a_fault() {
    let [report] = studies(SAAVEDRA, ["1. c7 Rd6+ 2. Kb5 (2. Kb7? Rd7 3. Ka6) 1-0"]);
    let fault = "line 3: 3. Ka6 after 2... Rd7 is given as good, but Black wins";
    assert_eq!(faults(&report), [fault]);
}

#[test]
#[ignore = "it solves five men"]
fn philidors_defence_is_checked() {
    let report = &study(&sample("defender-errs.pgn")).json()[0];
    assert!(
        report["sound"] == false && faults(report)[0].contains("2... Rb8!"),
        "{report}"
    );
}

#[test]
fn a_line_in_brackets_may_go_on_from_the_last_move() {
    let report = &study(&sample("continued-line.pgn")).json()[0];
    assert!(
        faults(report)
            .iter()
            .all(|fault| !fault.contains("illegal")),
        "{report}"
    );

    let cases = [
        ("1. Kd3 (1... Ke6 2. e4!) Kd5", ""),
        ("1. Kd3 (1... Ke6!) Kd5", "1... Ke6! after 1. Kd3"),
        ("1. Kd3 (1. ... Ke6!)", "1... Ke6! after 1. Kd3"),
        ("1. Kd3 (Ke6!)", "1... Ke6! after 1. Kd3"),
        ("1. Kd3 Kd5 (2. Ke3 Ke6)", "2... Ke6 after 2. Ke3"),
        ("1. Kd3 Kd5 (1. Ke6!)", "1... Ke6! after 1. Kd3"),
        ("1. Kd3 (1. Ke6)", "illegal move"),
    ];
    let lines = cases.map(|(moves, _)| format!("{moves} 1/2-1/2"));
    let reports = studies(PAWN, lines.each_ref().map(|line| &**line));
    for (report, (moves, fault)) in reports.iter().zip(cases) {
        let found = faults(report).concat();
        assert!(
            found.contains(fault) && found.is_empty() == fault.is_empty(),
            "{moves}: {found}"
        );
    }
}

#[test]
fn a_study_with_no_moves_is_not_sound() {
    let [right, wrong] = studies(SAAVEDRA, ["1-0", "1/2-1/2"]);
    assert!(right["sound"].is_null() && right["result"] == "win" && wrong["sound"] == false);
    let text = run(&["study", "--no-store"], pgn(SAAVEDRA, "1-0")).out;
    assert!(
        text.contains("no moves") && !text.contains("sound"),
        "{text}"
    );
}

#[test]
fn with_no_stipulation_the_true_result_is_taken_unless_the_option_overrules() {
    let task = |text: &str, more: &[&str]| {
        let report = &run(&[&["study", "--json", "--no-store"], more].concat(), text).json()[0];
        let fields = ["side", "stipulation", "stipulated_by", "sound"];
        fields
            .map(|name| report[name].to_string().replace('"', ""))
            .join(" ")
    };
    let chapter = sample("no-stipulation.pgn");
    assert_eq!(task(&chapter, &[]), "white win start true");
    assert_eq!(
        task(&chapter, &["--stipulation", "draw"]),
        "white draw option false"
    );
    let lost = pgn("8/8/8/8/8/1k6/7r/K7 w", "1. Kb1 Rh1# *");
    assert_eq!(task(&lost, &[]), "black win start true");
    let drawn = pgn("8/8/8/4k3/8/3K4/4P3/8 b", "1... Kd5 *");
    assert_eq!(task(&drawn, &[]), "black draw start true");
    let mislabelled = pgn(SAAVEDRA, "1. c7 1/2-1/2");
    assert_eq!(
        task(&mislabelled, &["--stipulation", "win"]),
        "white win option true"
    );
    assert!(
        run(&["study", "--no-store"], chapter)
            .out
            .contains("the start's true result")
    );
    assert_eq!(run(&["study", "--stipulation", "loss"], "").status, 2);
}

#[cfg(unix)]
#[test]
fn the_deepest_variations_fit_in_the_stack_of_windows() {
    let moves = format!("Kb6 {}{} 1-0", "(Kc7 ".repeat(1_000), ")".repeat(1_000));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("deep.pgn");
    fs::write(&file, pgn("k7/8/2K5/8/8/8/8/7R w", &moves)).unwrap();
    let arguments = format!("study '{}'", file.display());
    let ran = crate::tables::run_limited("ulimit -s 1024", folder.path(), &arguments);
    assert!(ran.out.contains("White to win: sound"), "{ran:?}");
}

#[test]
fn escape_codes_stay_text() {
    let game = pgn(SAAVEDRA, "1. c7 (1. K\u{9b}2J) 1-0");
    let ran = run(
        &["study", "--no-store"],
        format!("[White \"a\x1b[2J\u{9b}\"]\n{game}"),
    );
    let is_text = |c: char| c == '\n' || !c.is_control();
    assert!(
        ran.out.contains("this is no move") && ran.out.chars().all(is_text),
        "{ran:?}"
    );
}

#[test]
fn a_bad_study_costs_only_itself() {
    let fen = "8/k1P5/2K5/8/8/8/8/8 w";
    let text = [
        "1. e4 *\n\n".into(),
        pgn(fen, "1. Kb7 1-0"),
        format!("[Result \"1/2-1/2\"]\n{}", pgn(fen, "1. c8=R 1-0")),
        pgn(
            fen,
            &format!(
                "1. c8=R {}{} 1-0",
                "(1. c8=R ".repeat(1_000),
                ")".repeat(1_000)
            ),
        ),
    ];
    let ran = study(&text.concat());
    ran.refused(&[
        "game 1: it has no stipulation",
        "illegal move",
        "Result tag",
        "4 games, 3 refused; 1 sound",
    ]);
    let reports = ran.json();
    assert!(
        reports[..3]
            .iter()
            .all(|report| report["error"].is_string())
            && reports[3]["sound"] == true
    );
}

#[test]
fn a_line_that_breaks_off_at_a_bad_move_is_never_sound() {
    let second_line = "1. c7 Rd6+ (1... Rb5+ {<main>} 2. Kxb5 Kh8) 2. Kb5 1-0";
    let [report] = studies(SAAVEDRA, [second_line]);
    assert!(report["sound"].is_null(), "{report}");
    assert!(faults(&report)[0].contains("illegal move"));
    for moves in ["1. c7 Rd6+ 2. Kh8 1-0", "1. c7 {<eg>} Rd6+ 2. Kh8 1-0"] {
        let ran = study(&pgn(SAAVEDRA, moves));
        ran.refused(&["illegal move", "0 sound"]);
        assert!(ran.json()[0].get("sound").is_none());
    }
}

#[test]
fn with_too_many_men_the_cause_is_named_and_no_move_is_listed() {
    let game = "1. e4 e5 (1... c5 2. Nf3!) 1-0";
    let report = &study(game).json()[0];
    assert!(report["sound"].is_null());
    assert!(report["open"][0].to_string().contains("too many men"));
    let text = run(&["study"], game).out;
    assert!(
        text.contains("Open:\n  positions with too many men"),
        "{text}"
    );
    assert!(text.contains("not settled; other moves not checked\n"));
}

#[test]
fn the_text_leaves_out_the_duals_of_an_elementary_final_mate_unless_asked() {
    let game = pgn(
        "8/8/8/8/8/8/4P3/k3K3 w",
        "1. e4 Ka2 2. e5 Ka3 3. e6 Ka4 4. e7 Ka5 5. e8=Q Ka6 6. Qe6+ Kb7 7. Qd7+ 1-0",
    );
    let text =
        |game: &str, more: &[&str]| run(&[&["study", "--no-store"], more].concat(), game).out;
    let (brief, full) = (text(&game, &[]), text(&game, &["--all-duals"]));
    assert!(
        brief.contains("  6. Qe6+      from here the mate is elementary"),
        "{brief}"
    );
    assert!(
        brief.contains("  5. e8=Q      dual: ") && !brief.contains("7. Qd7+"),
        "{brief}"
    );
    assert!(
        full.contains("  7. Qd7+      dual: ") && !full.contains("elementary"),
        "{full}"
    );
    let last = &study(&game).json()[0]["moves"][6];
    assert!(last["final_mate"] == true && last["duals"][0].is_string());
    let slip = text(&game.replace("Qd7+", "Qc8+"), &[]);
    assert!(
        slip.contains("7. Qc8+      fails: it is a draw; right: "),
        "{slip}"
    );
}

#[test]
#[ignore = "takes seconds"]
fn a_budget_gives_the_easy_study_its_turn_behind_a_hard_one() {
    let fine = pgn(FINE, "1. Kb1 Kb7 2. Kc1 1-0");
    let ran = run(&["study", "--budget", "1h"], &fine);
    let lists = "False: nothing\nProved:\n  at the start, White wins\n  2 moves of the solution";
    assert!(
        ran.out.contains(lists) && ran.out.ends_with("Open: nothing\n"),
        "{ran:?}"
    );
    let hard = pgn(ENDLESS, "1. h3 h6 1/2-1/2");
    let ran = run(
        &["study", "--json", "--budget", "4s"],
        hard + &pgn(PAWN, "1. Kd3 1/2-1/2"),
    );
    assert!(
        ran.json()[0]["sound"].is_null() && ran.json()[1]["sound"] == true,
        "{ran:?}"
    );
}

#[test]
fn syzygy_files_answer_what_there_is_no_memory_to_solve() {
    let files = tempfile::tempdir().unwrap();
    let folder = files.path().to_str().unwrap();
    assert_eq!(run(&["export", "--syzygy", folder, "KPvK"], "").status, 0);
    let text = pgn(PAWN, "1. Kd3 Ke6 2. Ke4 1/2-1/2");
    let starved = ["study", "--json", "--memory", "1KiB", "--time", "0s"];
    run(&starved, &text).refused(&["memory"]);
    let by_files = run(&[&starved[..], &["--syzygy", folder]].concat(), &text);
    assert_eq!(by_files.json(), study(&text).json());
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known_and_reads_no_more() {
    use std::io::{BufRead, BufReader, Read};

    let hard = pgn(ENDLESS, "1. h3 h6 1/2-1/2");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("studies.pgn");
    // With no side to move, a note tells that the work on the hard study is about to start.
    let easy = pgn(PAWN, "1. Kd3 1/2-1/2");
    fs::write(&file, hard.replacen(" w", "", 1) + &easy).unwrap();
    let arguments = ["study", "--time", "10m", file.to_str().unwrap()];
    // A Ctrl-C that comes before that work ends the program, so it comes later each time.
    for delay in [1, 4, 16] {
        let mut child = crate::command(folder.path(), &arguments).spawn().unwrap();
        let (mut notes, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        notes.read_line(&mut said).unwrap();
        let interrupt = format!("sleep {delay}; kill -INT {}", child.id());
        let sent = std::process::Command::new("sh")
            .args(["-c", &interrupt])
            .status();
        assert!(sent.unwrap().success());
        notes.read_to_string(&mut said).unwrap();
        let output = child.wait_with_output().unwrap();
        if output.status.code() == Some(130) {
            continue;
        }
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(text.contains("Open:\n  the check was stopped\n"), "{text}");
        assert!(!text.contains("Study 2") && said.contains("stopped in game 1"));
        return;
    }
    panic!("the work never started");
}
