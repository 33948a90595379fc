//! `prove --move`: the answer for just some moves.

use std::io::Write;

use matebase::{Error, Move};
use matebase_coach::pgn::read_typed_move;
use matebase_coach::proof::{ProofAnswer, check_in_words, sentence, shortfall_in_words};
use matebase_coach::words::numbered;
use matebase_coach::{Judge, NamedMove, NamedMoveJson};
use serde::Serialize;

use crate::answer_text::{BOLD, write_heading};
use crate::interrupt;
use crate::positions::Asked;
use crate::status::note;

/// The options that bear on the answer.
pub struct Wanted<'a> {
    /// The moves, as they were typed.
    pub moves: &'a [String],
    pub line: bool,
    pub check: bool,
    pub json: bool,
}

#[derive(Serialize)]
struct AnswerJson {
    #[serde(flatten)]
    position: ProofAnswer,
    moves: Vec<NamedMoveJson>,
}

impl Wanted<'_> {
    pub fn answer(&self, judge: &Judge, asked: &Asked) -> anyhow::Result<Vec<u8>> {
        let position = asked.game.now();
        let mut moves: Vec<Move> = Vec::new();
        for text in self.moves {
            let legal = read_typed_move(position, text)?;
            if moves.iter().all(|other| other.san() != legal.san()) {
                moves.push(legal);
            }
        }
        let (judgement, named) = judge.prove_moves(&asked.game, &moves)?;
        let mut with_lines = Vec::new();
        for named in named {
            self.note_what_is_lacking(&named, asked.place);
            let line = match self.line.then(|| named.line()).transpose() {
                Err(Error::Cancelled) => None,
                line => line?,
            };
            with_lines.push((named, line));
        }
        if self.json {
            let moves = with_lines.iter();
            return Ok(asked.json(&AnswerJson {
                position: ProofAnswer::new(&judgement, false),
                moves: Vec::from_iter(moves.map(|(named, line)| named.to_json(line.as_deref()))),
            })?);
        }
        let (mut out, turn) = (Vec::new(), position.turn());
        write_heading(&mut out, position)?;
        writeln!(out, "{turn} to move. {}.\n", sentence(&judgement))?;
        for (named, line) in with_lines {
            let (san, sentences) = (named.legal.san(), named.sentences().join(" "));
            writeln!(out, "  {BOLD}{san:8}{BOLD:#} {sentences}")?;
            if let Some(line) = line {
                writeln!(out, "  {:8} Line: {}", "", numbered(turn, 1, &line))?;
            }
        }
        Ok(out)
    }

    fn note_what_is_lacking(&self, named: &NamedMove, place: &str) {
        let (proof, san) = (named.after.proof(), named.legal.san());
        if self.check {
            note(format_args!("{place}: {san}: {}", check_in_words(proof)));
        }
        let is_lacking = proof.bounds().result().is_none() && !interrupt::is_stopped();
        if let Some(shortfall) = proof.shortfall().filter(|_| is_lacking) {
            let words = shortfall_in_words(shortfall, "--time", "--memory");
            note(format_args!("{place}: {san}: {words}"));
        }
    }
}
