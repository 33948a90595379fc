//! A puzzle as a game of PGN, which a Lichess study imports as a chapter.

use matebase::{Color, Move};

use super::Puzzle;
use super::puzzle::TAGS;
use crate::pgn::{fill, moves_of, tag_line};
use crate::words::{color_name, numbered_from};

impl Puzzle {
    /// The puzzle as a game of PGN. Its main line is the answer, and the other right moves and the mistake are
    /// variations of its first move.
    pub fn to_pgn(&self, number: usize) -> String {
        format!("{}\n{}", self.header(number), fill(&self.movetext()))
    }

    fn header(&self, number: usize) -> String {
        let position = self.exercise.position();
        let unknown = |name| if name == "Date" { "????.??.??" } else { "?" };
        let own = TAGS.into_iter().zip(&self.tags);
        let own =
            own.map(|(name, value)| tag_line(name, value.as_deref().unwrap_or(unknown(name))));
        own.chain([
            tag_line("Result", self.result()),
            tag_line("SetUp", "1"),
            tag_line("FEN", &position.to_string()),
            tag_line(
                "ChapterName",
                &format!("{number}. {}", self.exercise.task()),
            ),
            tag_line("ChapterMode", "gamebook"),
            tag_line("Orientation", color_name(position.turn())),
        ])
        .collect()
    }

    /// The answer's result, not that of the game that it comes from.
    ///
    /// Black's answer has none: with any, Lichess shows White's side, and so plays the solution itself.
    fn result(&self) -> &'static str {
        match self.line.last().map(Move::after) {
            _ if self.exercise.position().turn() == Color::Black => "*",
            Some(end) if end.is_stalemate() => "1/2-1/2",
            Some(end) if end.is_checkmate() => "1-0",
            _ => "*",
        }
    }

    fn movetext(&self) -> Vec<String> {
        let task = format!("{}.", self.exercise.task());
        let (first, rest) = self.line.split_at(1);
        let alternatives = self.alternatives();
        let verb = self.verb();
        let doubt = self.doubt();
        let praise = match (alternatives.len(), &doubt) {
            (0, None) => format!("The only move that {verb}."),
            _ => format!("This {verb}."),
        };
        let mut words = vec![
            comment([task].into_iter().chain(self.conditions())),
            self.numbered(first),
            comment(
                [praise]
                    .into_iter()
                    .chain(self.worth())
                    .chain(doubt)
                    .chain(self.answer_reason.clone()),
            ),
        ];
        let number = self.numbered(first).replace(first[0].san(), "");
        for san in alternatives {
            words.push(format!("({number}{san} {{ This {verb} too. }})"));
        }
        words.push(format!("({}", self.played()));
        let said = [
            "Played in the game.".into(),
            Vec::from_iter([self.fault()].into_iter().chain(self.circles())).join(" "),
            self.comment.clone(),
        ];
        match self.refutation() {
            Some(refutation) => {
                words.push(comment(said));
                words.extend(moves_of(&format!("{refutation})")));
            }
            None => words.push(format!("{})", comment(said))),
        }
        if !rest.is_empty() {
            words.extend(moves_of(&numbered_from(first[0].after(), rest)));
        }
        words.push(self.result().into());
        words
    }
}

/// The sentences as one comment. PGN cannot escape a brace, so round brackets stand in.
fn comment(sentences: impl IntoIterator<Item = String>) -> String {
    let sentences: Vec<String> = sentences.into_iter().collect();
    let text = sentences.join(" ").replace('{', "(").replace('}', ")");
    format!("{{ {} }}", text.trim_end())
}
