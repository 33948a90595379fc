use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};
use matebase::{Color, Correspondence, Effort, Map, Position, Prover, Role, Shortfall, Square};
use matebase_coach::diagram::fen_letter;
use matebase_coach::input::{join_arguments, quote, read_position};
use matebase_coach::maps::{
    CorrespondenceJson, MapJson, NUMBERS_MEAN, Numbering, Sign, caption, correspondence_svg,
    legend, map_svg, marks, no_zugzwang_in_words, read_square,
};
use matebase_coach::proof::shortfall_in_words;
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::count;

use crate::answer_text::{BOLD, write_json};
use crate::oracle::Oracle;
use crate::status::note;
use crate::tables::{Sources, parse_time};
use crate::{PIECES, interrupt};

/// Show the result with one man on each square, or the corresponding squares of the kings
#[derive(clap::Args)]
#[command(
    override_usage = "matebase map [OPTIONS] <FEN> <SQUARE>
       matebase map [OPTIONS] <FEN> --corresponding",
    after_help = "Examples:
  matebase map '8/4k3/8/8/4P3/8/8/4K3 b' e1
  matebase map --svg '8/4k3/8/8/4P3/8/8/4K3 b' e1 > key-squares.svg
  matebase map '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w' --corresponding"
)]
pub struct Args {
    /// A position in any form that `probe` reads, and then the square of the man to map
    #[arg(value_name = "FEN SQUARE", required = true)]
    words: Vec<String>,
    /// Number the squares on which the kings are in mutual zugzwang, with all else staying
    #[arg(long)]
    corresponding: bool,
    /// The most time for all proofs together, such as 30s or 5m; up to five men are solved whatever that takes
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_time)]
    time: Duration,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print a diagram in SVG
    #[arg(long, conflicts_with = "json")]
    svg: bool,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (position, square) = args.read()?;
    interrupt::catch()?;
    let oracle = Oracle::new(&args.sources, ON_THE_SPOT)?;
    let effort = Effort::default().time(args.time).distances();
    let out = &mut anstream::stdout().lock();
    if let Some(square) = square {
        let map = oracle.answer(|tablebase| {
            interrupt::stoppable(|| Prover::new(tablebase).map(&position, square, &effort))
        })?;
        match (args.json, args.svg) {
            (true, _) => write_json(out, &MapJson::from(&map))?,
            (_, true) => write!(out, "{}", map_svg(&map, PIECES))?,
            _ => write_map(out, &map)?,
        }
        note_open(map.open(), "square", map.shortfall(), "--time");
    } else {
        let found = oracle.answer(|tablebase| {
            interrupt::stoppable(|| Prover::new(tablebase).corresponding(&position, &effort))
        })?;
        match (args.json, args.svg) {
            (true, _) => write_json(out, &CorrespondenceJson::from(&found))?,
            (_, true) => write!(out, "{}", correspondence_svg(&found, PIECES))?,
            _ => write_correspondence(out, &found)?,
        }
        note_open(found.open().len(), "placement", found.shortfall(), "--time");
    }
    // The system frees gigabytes quicker than we could.
    std::mem::forget(oracle);
    Ok(())
}

/// Says how many squares or positions are not settled, if any are, and why. `option` is the one that gives more time.
pub fn note_open(open: usize, noun: &str, shortfall: Option<Shortfall>, option: &str) {
    let cause = match shortfall {
        _ if open == 0 => return,
        _ if interrupt::is_stopped() => "the work was stopped".into(),
        Some(shortfall) => shortfall_in_words(shortfall, option, "--memory"),
        None => "no proof reaches that far".into(),
    };
    note(format_args!("{} not settled: {cause}", count(open, noun)));
}

impl Args {
    /// The position and, unless the corresponding squares are wanted, the square.
    fn read(&self) -> anyhow::Result<(Position, Option<Square>)> {
        let (words, square) = match self.words.split_last() {
            _ if self.corresponding => (&self.words[..], None),
            Some((last, words)) if !words.is_empty() => (words, Some(read_square(last)?)),
            _ => bail!("after the position, name the square of a man, or give --corresponding"),
        };
        let text = match &join_arguments(words)[..] {
            [text] => text.clone(),
            [_, more, ..] if self.corresponding && read_square(more).is_ok() => {
                bail!("--corresponding moves both kings, and takes no square")
            }
            texts => bail!("give one position, and not {}", quote(&texts.join(" "))),
        };
        let (position, notes) = read_position(&text).with_context(|| quote(&text))?;
        notes.into_iter().for_each(note);
        Ok((position, square))
    }
}

fn write_map(out: &mut impl Write, map: &Map) -> io::Result<()> {
    let (marks, own) = (marks(map), map.man());
    write_grid(out, |square| {
        let man = map.position().man_on(square);
        let mut text = String::from_iter(man.map(fen_letter));
        let Some(mark) = marks.iter().find(|mark| mark.square == square) else {
            return (text, BOLD);
        };
        text += mark.sign.ascii();
        text.extend(mark.mate_in.map(|moves| moves.to_string()));
        let style = match mark.sign {
            Sign::Win => AnsiColor::Green.on_default(),
            Sign::Loss => AnsiColor::Red.on_default(),
            _ => Style::new(),
        };
        (text, if man.is_some() { style.bold() } else { style })
    })?;
    writeln!(out, "\n{}\n{BOLD}{}{BOLD:#}.", map.position(), caption(map))?;
    for sign in legend(&marks) {
        let squares = marks.iter().filter(|mark| mark.sign == sign).count();
        let (meaning, squares) = (sign.meaning(own.color()), count(squares, "square"));
        writeln!(out, "  {:3}{meaning}: {squares}", sign.ascii())?;
    }
    if marks.iter().any(|mark| mark.mate_in.is_some()) {
        writeln!(out, "Numbers are moves to mate, with the clock ignored.")?;
    }
    Ok(())
}

fn write_correspondence(out: &mut impl Write, found: &Correspondence) -> io::Result<()> {
    let (position, numbering) = (found.position(), Numbering::new(found.pairs()));
    if found.pairs().is_empty() {
        let verdict = no_zugzwang_in_words(found);
        return writeln!(out, "{position}\n{BOLD}{verdict}{BOLD:#}.");
    }
    for side in [Color::White, Color::Black] {
        writeln!(out, "{side}'s king:")?;
        write_grid(out, |square| match position.man_on(square) {
            Some(man) if man.role() != Role::King => (fen_letter(man).into(), BOLD),
            _ => (numbering.label(side, square), Style::new()),
        })?;
        writeln!(out)?;
    }
    let pairs = count(found.pairs().len(), "mutual zugzwang");
    writeln!(out, "{position}\n{BOLD}{pairs}{BOLD:#}. {NUMBERS_MEAN}.")?;
    for (group, number) in numbering.groups().iter().zip(1..) {
        let names = |squares: &Vec<Square>| Vec::from_iter(squares.iter().map(Square::to_string));
        let [white, black] = group.each_ref().map(|squares| names(squares).join(" "));
        writeln!(out, "{number:4}  {white} : {black}")?;
    }
    Ok(())
}

/// A board whose squares hold some text each. An empty text is shown as a dot.
fn write_grid(out: &mut impl Write, cell: impl Fn(Square) -> (String, Style)) -> io::Result<()> {
    let cells = Vec::from_iter(Square::all().map(cell));
    let width = 1 + cells.iter().map(|(text, _)| text.len()).fold(2, usize::max);
    for (rank, cells) in cells.chunks(8).enumerate().rev() {
        write!(out, "{}", rank + 1)?;
        for (text, style) in cells {
            let text = if text.is_empty() { "." } else { text };
            write!(out, "{style}{text:>width$}{style:#}")?;
        }
        writeln!(out)?;
    }
    let files = ('a'..='h').map(|file| format!("{file:>width$}"));
    writeln!(out, " {}", String::from_iter(files))
}
