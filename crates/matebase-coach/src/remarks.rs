//! Judges the moves of an ending, and puts the verdicts into words.

use matebase::{Category, Color, Effort, Error, Move, Outcome, Position, Prover, Tablebase, Value};

use crate::judge::Proved;
use crate::proof::sentence;
use crate::words::{count, either, mates_in};
use crate::{Game, JudgedMove, Judgement, Mate, Verdict, Worth};

const DRAWN: &str = "[%eval 0.00]";

/// What there is to say of one position of the ending.
pub struct Remark {
    /// For the side to move. A position beyond the tables has none.
    pub value: Option<Value>,
    /// The move that led here, unless that was from too many men, or a null move.
    pub judged: Option<Judged>,
    /// Whether it stands for the third time.
    pub threefold: bool,
    /// As in `[%eval #-3]`. A mate on the board has none, nor has one that could not be counted.
    pub eval: Option<String>,
    /// The comment.
    pub sentences: Vec<String>,
    /// What should have been played instead of a mistake.
    pub line: Vec<Move>,
}

/// The judgement of a move.
pub struct Judged {
    /// How good it was.
    pub verdict: Verdict,
    /// The moves that would have been judged best, in SAN.
    pub best: Vec<String>,
    /// Those that would have been no mistake.
    pub keeping: Vec<String>,
    /// It was judged by proofs, which know no best move and may not know all that keep the result.
    pub by_proof: bool,
}

/// One remark for each position of an ending, which are given in the order of play.
///
/// A mistake gets the [right line](Judgement::right_line), of at most `line_moves` moves.
///
/// # Errors
///
/// As for [`Tablebase::probe`].
pub fn remarks(
    tablebase: &Tablebase,
    ending: &[Position],
    line_moves: Option<usize>,
) -> Result<Vec<Remark>, Error> {
    let mut remarks = Vec::new();
    let mut before: Option<Judgement> = None;
    for (ply, position) in ending.iter().enumerate() {
        let game = match &before {
            Some(before) => before.game().then(position),
            None => Game::new(position.clone()),
        };
        let next = ending.get(ply + 1);
        let is_played = |legal: &Move| next.is_some_and(|next| legal.after().repeats(next));
        let judgement = Judgement::counting(tablebase, &game, is_played)?;
        let worth = judgement.worth();
        let mut remark = Remark {
            value: Some(worth.value()),
            judged: None,
            threefold: game.occurrences(position) == 3,
            eval: eval(worth),
            sentences: Vec::new(),
            line: Vec::new(),
        };
        if let Some(before) = &before {
            remark.judge(before, position, line_moves)?;
        }
        let state = state(position.turn(), worth);
        let is_diagram = ending.len() == 1 && !position.is_checkmate();
        if remark.threefold {
            remark.sentences.push(format!(
                "Threefold repetition: a draw can be claimed. Otherwise: {state}."
            ));
        } else if is_diagram || next.is_none() && worth.is_spoiled() {
            remark.sentences.push(format!("{state}."));
        }
        remarks.push(remark);
        before = Some(judgement);
    }
    Ok(remarks)
}

/// One remark for each of these positions, given the [`remarks`] on the last of them. The others are proved.
///
/// # Errors
///
/// As for [`Prover::prove`], but a position beyond its limits is only left open.
pub fn with_proofs(
    prover: &mut Prover,
    effort: &Effort,
    positions: &[Position],
    remarks: Vec<Remark>,
) -> Result<Vec<Remark>, Error> {
    let (larger, ending) = positions.split_at(positions.len().saturating_sub(remarks.len()));
    let Some(first) = larger.first() else {
        return Ok(remarks);
    };
    let value = remarks.first().and_then(|remark| remark.value);
    let proofs = Proved::game(prover, effort, larger, ending.first().zip(value))?;
    let mut game = Game::new(first.clone());
    let mut all = Vec::new();
    for (position, proved) in larger.iter().zip(&proofs) {
        if !all.is_empty() {
            game.push(position.clone());
        }
        let is_drawn = proved.known.result() == Some(Outcome::Draw);
        let is_diagram = positions.len() == 1 && !position.is_checkmate();
        let proof = proved.proof.iter().filter(|_| is_diagram);
        all.push(Remark {
            value: None,
            judged: None,
            threefold: game.occurrences(position) == 3,
            eval: is_drawn.then(|| DRAWN.into()),
            sentences: proof
                .map(|proof| format!("{}.", sentence(position, proof)))
                .collect(),
            line: Vec::new(),
        });
    }
    all.extend(remarks);
    for (before, remark) in proofs.iter().zip(&mut all[1..]) {
        remark.judge_by_proof(before);
    }
    Ok(all)
}

impl Remark {
    /// That of the move which led here, if it was judged.
    pub fn verdict(&self) -> Option<Verdict> {
        self.judged.as_ref().map(|judged| judged.verdict)
    }

    /// Leaves nothing to be written of this position, or of the move to it.
    pub fn clear(&mut self) {
        self.judged = None;
        self.eval = None;
        self.sentences.clear();
        self.line.clear();
    }

    fn judge(
        &mut self,
        before: &Judgement,
        after: &Position,
        line_moves: Option<usize>,
    ) -> Result<(), Error> {
        let Some((played, right)) = before.move_to(after).zip(before.hint()) else {
            return Ok(());
        };
        if let Some(fault) = fault(before.worth(), played) {
            self.sentences
                .push(format!("{fault} {}", alternative(before, right)));
        }
        if played.verdict.is_mistake() {
            self.line = before.right_line(line_moves)?;
        }
        self.judged = Some(Judged {
            verdict: played.verdict,
            best: before.best().into_iter().map(String::from).collect(),
            keeping: before.keeping().into_iter().map(String::from).collect(),
            by_proof: false,
        });
        Ok(())
    }

    fn judge_by_proof(&mut self, before: &Proved) {
        self.judged = before.verdict(self.threefold).map(|verdict| Judged {
            verdict,
            best: Vec::new(),
            keeping: before.keeping().into_iter().map(String::from).collect(),
            by_proof: true,
        });
        if self.verdict() == Some(Verdict::Blunder) {
            self.sentences.insert(0, proved_fault(before));
            self.line.extend(before.best().cloned());
        }
    }
}

/// What is proved of a blunder, and of a right move.
fn proved_fault(before: &Proved) -> String {
    let played = before.played.as_ref().map(|(_, worth)| *worth);
    let mut text = match played.and_then(|worth| worth.result()) {
        Some(Outcome::Loss) => "This loses.".to_string(),
        _ => "This lets the win go.".to_string(),
    };
    if let Some(best) = before.best() {
        let keeps = match before.known.result() {
            Some(Outcome::Win) => "wins",
            Some(_) => "holds the draw",
            None => "does not lose",
        };
        text += &format!(" {} {keeps}.", best.san());
    }
    if before.known.may_be_spoiled() || played.is_some_and(|worth| worth.may_be_spoiled()) {
        text += " That is not proved under the fifty-move rule.";
    }
    text
}

/// What is wrong with a move, if anything.
pub(crate) fn fault(position: Worth, played: &JudgedMove) -> Option<String> {
    let was_won = position.value().outcome() == Outcome::Win;
    let text = match (played.verdict, played.cost) {
        (Verdict::Best | Verdict::Good | Verdict::Open, _) => return None,
        (Verdict::Blunder, _) => match (position.result(), played.worth.result()) {
            (_, Outcome::Loss) => "This loses.",
            (Outcome::Win, _) => "This lets the win go.",
            _ if played.worth.is_spoiled() => "This would lose, but for the fifty-move rule.",
            _ => "This is a draw even without the fifty-move rule.",
        },
        (Verdict::FiftyMove, _) if was_won => "Too slow for the fifty-move rule: now it is a draw.",
        (Verdict::FiftyMove, _) => "Now the mate beats the fifty-move rule.",
        (Verdict::Repetition, _) if was_won => "This allows a threefold repetition.",
        (Verdict::Repetition, _) => "This misses a threefold repetition.",
        (Verdict::Slower, Some(cost)) => {
            return Some(format!("Slower by {}.", count(cost, "move")));
        }
        (Verdict::Faster, Some(cost)) => {
            return Some(format!("Mated {} sooner.", count(cost, "move")));
        }
        (Verdict::Slower, None) => "Slower.",
        (Verdict::Faster, None) => "Mated sooner.",
    };
    Some(text.into())
}

/// What the right moves would have kept.
fn alternative(before: &Judgement, right: &JudgedMove) -> String {
    let worth = before.worth();
    let moves = match &before.best()[..] {
        [] => right.legal.san().into(),
        best => either(best),
    };
    match (worth.value().category(), worth.mate()) {
        (_, Mate::Repetition) => format!("{moves} draws by repetition."),
        (Category::Win, Mate::Uncounted) => format!("{moves} wins."),
        (Category::Win, _) => format!("{worth}, starting with {moves}."),
        (Category::Loss, _) => format!("After {moves}, {worth}."),
        (Category::CursedWin, _) => format!("{moves} would win, but for the fifty-move rule."),
        (Category::Draw, _) => format!("{moves} holds the draw."),
        (Category::BlessedLoss, _) => format!("{moves} draws by the fifty-move rule."),
    }
}

fn state(turn: Color, worth: Worth) -> String {
    if worth.is_spoiled() {
        let mate = mates_in(turn, worth.value().dtm());
        format!("{mate}, but it is a draw by the fifty-move rule")
    } else {
        worth.to_string()
    }
}

/// From White's side.
fn eval(worth: Worth) -> Option<String> {
    let sign = match worth.winner() {
        Some(Color::White) => "",
        Some(Color::Black) => "-",
        None => return Some(DRAWN.into()),
    };
    let plies = worth.mate().plies().filter(|&plies| plies > 0)?;
    Some(format!("[%eval #{sign}{}]", plies.div_ceil(2)))
}
