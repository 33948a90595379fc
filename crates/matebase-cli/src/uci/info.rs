//! The lines of play that a GUI is shown.

use std::fmt;

use matebase::Outcome;

/// The greatest depth that is reported, as some GUIs keep it in a byte.
const DEEPEST: usize = 255;

/// A score for the side to move, negative if that side stands worse.
#[derive(Clone, Copy)]
pub enum UciScore {
    Centipawns(i64),
    /// A mate in so many moves.
    Mate(i64),
    AtLeastDraw,
    AtMostDraw,
}

pub struct Pv {
    /// The moves, by their names in UCI. There is at least one.
    pub moves: Vec<String>,
    pub score: UciScore,
    /// The result, if it is known and the GUI asks for it.
    pub wdl: Option<Outcome>,
}

/// The depth of one search. A GUI drops a set of lines whose depths differ, or are less than one that it has seen.
#[derive(Default)]
pub struct Depth(usize);

impl Depth {
    /// Takes note of an `info` that the other engine gives.
    pub fn hear(&mut self, info: &str) {
        let depth = field(info, "depth").and_then(|depth| depth.parse().ok());
        self.0 = self.0.max(depth.unwrap_or(0));
    }

    /// An `info` for each line, all with the plies of the longest as their depth.
    pub fn infos(&mut self, lines: &[Pv]) -> Vec<String> {
        let plies = lines.iter().map(|line| line.moves.len().min(DEEPEST));
        self.0 = plies.fold(self.0, usize::max);
        let info = |(line, number)| format!("info depth {} multipv {number} {line}", self.0);
        lines.iter().zip(1..).map(info).collect()
    }
}

/// The word that follows `name` in an `info`, before any free text.
pub fn field<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    let words = info.split_whitespace().take_while(|word| *word != "string");
    words.skip_while(|word| *word != name).nth(1)
}

impl fmt::Display for Pv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.score {
            UciScore::Centipawns(centipawns) => write!(f, "score cp {centipawns}")?,
            UciScore::Mate(moves) => write!(f, "score mate {moves}")?,
            UciScore::AtLeastDraw => f.write_str("score cp 0 lowerbound")?,
            UciScore::AtMostDraw => f.write_str("score cp 0 upperbound")?,
        }
        f.write_str(match self.wdl {
            None => "",
            Some(Outcome::Win) => " wdl 1000 0 0",
            Some(Outcome::Draw) => " wdl 0 1000 0",
            Some(Outcome::Loss) => " wdl 0 0 1000",
        })?;
        write!(f, " pv {}", self.moves.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_does_not_fall_when_the_tables_take_over() {
        let mut depth = Depth::default();
        depth.hear("info depth 30 seldepth 40 score cp 900 pv a1a2");
        depth.hear("info string depth 99");
        let mate = Pv {
            moves: vec!["a1a8".into()],
            score: UciScore::Mate(1),
            wdl: None,
        };
        assert_eq!(
            depth.infos(&[mate]),
            ["info depth 30 multipv 1 score mate 1 pv a1a8"]
        );
    }
}
