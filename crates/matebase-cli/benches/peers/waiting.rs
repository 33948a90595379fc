//! How long a user waits for a verdict, beside the last release: with the tables stored, and with none.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use matebase::{Material, Move, Options, Position, Tablebase};
use matebase_coach::words::numbered;
use tempfile::NamedTempFile;

use crate::probes::random_positions;
use crate::process::{best_of, matebase, on_two_threads, ours, run};
use crate::release::{compare, print_head, print_row};

const STORED_POSITIONS: usize = 2000;
const UNSTORED_POSITIONS: usize = 100;
const WITH_THREE_PAWNS: usize = 5;
/// One position in so many is followed to its count.
const COUNTED_EVERY: usize = 5;
/// The others are given up after this. That leaves a median unchanged as long as it is less.
const CUT_OFF: Duration = Duration::from_secs(7);

/// `annotate` and `probe`, with all tables of five men stored.
pub fn with_tables(release: &Path, tables: &Path, games: &Path) -> Result<()> {
    run(matebase(&["build", "--men", "5", "--tables"]).arg(tables))?;
    print_head();
    let annotate = |program, file: &Path| {
        run(on_two_threads(program, &["annotate", "--tables"])
            .arg(tables)
            .arg(file))
    };
    print_row(
        "`annotate`",
        &annotate(release, games)?,
        &best_of(3, || annotate(ours(), games))?,
    );

    let stored = Tablebase::new(Options::default().folder(tables));
    let positions = five_men(|_| true, STORED_POSITIONS)?;
    let mut fens = NamedTempFile::new()?;
    for position in &positions {
        let analysis = stored.probe(position)?;
        if analysis
            .moves()
            .iter()
            .all(|(_, value)| value.dtm() <= Some(100))
        {
            writeln!(fens, "{position}")?;
        }
    }
    compare(
        "`probe --json`, where the clock cannot matter",
        release,
        |program| {
            run(on_two_threads(program, &["probe", "--json", "--tables"])
                .arg(tables)
                .stdin(fens.reopen()?))
        },
    )?;

    let (mut latest, mut long_mates) = ([f64::MIN; 2], 0);
    for position in &positions {
        let probe = |program, options: &[&str]| {
            let mut command =
                on_two_threads(program, &["probe", &position.to_string(), "--tables"]);
            command.arg(tables).args(options);
            command
        };
        let is_long = stored.value(position)?.dtm() > Some(100);
        let then = run(&mut probe(release, &["--json"]))?.seconds;
        let now = match is_long {
            true => wait_for(&mut probe(ours(), &[]), is_verdict, Duration::MAX)?,
            false => run(&mut probe(ours(), &[]))?.seconds,
        };
        latest[usize::from(is_long)] = latest[usize::from(is_long)].max(now - then);
        long_mates += usize::from(is_long);
    }
    println!(
        "\nThe whole text comes at most {:.3} s after the release's JSON. Of {long_mates} mates over 100 plies, the verdict does {:.3} s after.",
        latest[0], latest[1]
    );

    let seconds = |plies| -> Result<f64> {
        let game = NamedTempFile::new()?;
        fs::write(&game, long_game(&stored, plies)?)?;
        Ok(best_of(3, || annotate(ours(), game.path()))?.seconds)
    };
    let (short, long) = (seconds(1000)?, seconds(10_000)?);
    println!(
        "`annotate` of 1,000 plies takes {short:.3} s, and of 10,000 {long:.3} s: {:.1} times as long.",
        long / short
    );
    Ok(())
}

/// `probe --no-store` of five men with pawns, each in a process and an empty folder of its own.
pub fn without_tables(release: &Path) -> Result<()> {
    println!(
        "\n| Positions | Release | Verdict | Ratio | Count, over the release's |\n|---|--:|--:|--:|--:|"
    );
    let any = five_men(|pawns| pawns > 0, UNSTORED_POSITIONS)?;
    let three = five_men(|pawns| pawns == 3, WITH_THREE_PAWNS)?;
    for (name, positions, cut_off) in [
        ("With pawns", any, CUT_OFF),
        ("With three", three, Duration::MAX),
    ] {
        let (mut thens, mut verdicts, mut counts) = (Vec::new(), Vec::new(), [0.0; 2]);
        for (number, position) in positions.iter().enumerate() {
            let folder = tempfile::tempdir()?;
            let wait = |program, is_wanted: fn(&str) -> bool, longest| {
                let mut probe = on_two_threads(
                    program,
                    &["probe", "--no-store", &position.to_string(), "--tables"],
                );
                wait_for(probe.arg(folder.path()), is_wanted, longest)
            };
            let is_counted = number % COUNTED_EVERY == 0;
            let then = wait(
                release,
                is_count,
                if is_counted { Duration::MAX } else { cut_off },
            )?;
            let verdict = wait(ours(), is_verdict, cut_off)?;
            if is_counted {
                counts = [
                    counts[0] + then,
                    counts[1] + wait(ours(), is_count, Duration::MAX)?,
                ];
            }
            eprintln!("{then:.2} s, {verdict:.3} s: {position}");
            thens.push(then);
            verdicts.push(verdict);
        }
        let [then, verdict] = [thens, verdicts].map(median);
        ensure!(
            then.max(verdict) < cut_off.as_secs_f64(),
            "a median is beyond the cut-off"
        );
        println!(
            "| {name} | {then:.2} s | {verdict:.3} s | {:.0} | {:.2} |",
            then / verdict,
            counts[1] / counts[0]
        );
    }
    Ok(())
}

fn is_verdict(line: &str) -> bool {
    [" wins", " mates in", "Draw", "Checkmate"]
        .iter()
        .any(|word| line.contains(word))
}

fn is_count(line: &str) -> bool {
    line.contains(" to move. ")
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// The seconds until a process prints a line that is wanted, or else `longest`. It is then ended.
fn wait_for(command: &mut Command, is_wanted: fn(&str) -> bool, longest: Duration) -> Result<f64> {
    let start = Instant::now();
    let mut child: Child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
    let (sender, printed) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(lines.any(|line| line.is_ok_and(|line| is_wanted(&line))))
    });
    let is_printed = printed.recv_timeout(longest);
    let seconds = start.elapsed().as_secs_f64();
    child.kill()?;
    child.wait()?;
    ensure!(
        is_printed != Ok(false),
        "{command:?} ended without an answer"
    );
    Ok(seconds)
}

/// Seeded positions, drawn evenly from the endings of five men with such a number of pawns.
fn five_men(has_pawns: impl Fn(usize) -> bool, count: usize) -> Result<Vec<Position>> {
    let mut endings = Material::up_to(5)?;
    endings
        .retain(|ending| ending.men() == 5 && has_pawns(ending.to_string().matches('P').count()));
    let mut rng = Rng::with_seed(5);
    let draw = |_| random_positions(*rng.choice(&endings)?, rng.u64(..)).next();
    Ok((0..count)
        .filter_map(draw)
        .map(|(position, _)| position)
        .collect())
}

/// Rook against rook, with no capture and no claim.
fn long_game(tablebase: &Tablebase, plies: usize) -> Result<String> {
    let start: Position = "8/8/4k3/r7/8/4K3/8/7R w".parse()?;
    let (mut rng, mut line) = (Rng::with_seed(1), Vec::new());
    while line.len() < plies {
        let analysis = tablebase.probe(line.last().map_or(&start, Move::after))?;
        let mut moves = analysis.best();
        moves.retain(|legal| {
            !legal.is_zeroing()
                && legal
                    .after()
                    .moves()
                    .iter()
                    .all(|reply| !reply.is_zeroing())
        });
        match rng.choice(&moves) {
            Some(&legal) => line.push(legal.clone()),
            // A capture cannot be avoided, so some moves are taken back.
            None => line.truncate(line.len().saturating_sub(10)),
        }
    }
    Ok(format!(
        "[FEN \"{start}\"]\n\n{} *\n",
        numbered(start.turn(), 1, &line)
    ))
}
