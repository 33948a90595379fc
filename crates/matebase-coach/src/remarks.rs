//! Judges the moves of an ending, and puts the verdicts into words.

use matebase::{Analysis, Category, Color, Error, Move, Outcome, Position, Tablebase, Value};

use crate::judge::{Verdict, dtm_in_time, is_spoiled, judge, line_in_time, occurrences};
use crate::words::{count, numbered, verdict};

/// What there is to say of one position of the ending.
pub struct Remark {
    /// For the side to move.
    pub value: Value,
    /// The move that led here, unless that was from too many men.
    pub judged: Option<Judged>,
    /// Whether it stands for the third time.
    pub threefold: bool,
    /// As in `[%eval #-3]`. A mate on the board has none.
    pub eval: Option<String>,
    /// The comment.
    pub sentences: Vec<String>,
    /// What should have been played instead.
    pub line: Option<String>,
}

/// The judgement of a move.
pub struct Judged {
    /// How good it was.
    pub verdict: Verdict,
    /// The best moves, in SAN.
    pub best: Vec<String>,
}

/// One remark for each position.
pub fn remarks(tablebase: &Tablebase, ending: &[Position]) -> Result<Vec<Remark>, Error> {
    let mut remarks = Vec::new();
    for (i, position) in ending.iter().enumerate() {
        let value = tablebase.value(position)?;
        let threefold = occurrences(position, ending[..=i].iter()) == 3;
        let mut remark = Remark {
            value,
            judged: None,
            threefold,
            eval: eval(position.turn(), value),
            sentences: Vec::new(),
            line: None,
        };
        if let Some(before) = ending[..i].last() {
            remark.judge(tablebase, before, position)?;
        }
        let state = state(position.turn(), value);
        if threefold {
            remark.sentences.push(format!(
                "Threefold repetition: a draw can be claimed. Otherwise: {state}."
            ));
        } else if ending.len() == 1 && value.dtm() != Some(0)
            || i + 1 == ending.len() && is_spoiled(value)
        {
            remark.sentences.push(format!("{state}."));
        }
        remarks.push(remark);
    }
    Ok(remarks)
}

impl Remark {
    fn judge(
        &mut self,
        tablebase: &Tablebase,
        before: &Position,
        after: &Position,
    ) -> Result<(), Error> {
        let analysis = tablebase.probe(before)?;
        let Some(&(_, played)) = analysis
            .moves()
            .iter()
            .find(|(legal, _)| legal.after().repeats(after))
        else {
            return Ok(());
        };
        let (verdict, cost) = judge(&analysis, played);
        self.sentences
            .extend(sentence(before.turn(), &analysis, played, (verdict, cost)));
        if matches!(verdict, Verdict::Blunder | Verdict::FiftyMove) {
            self.line = Some(numbered(
                before.turn(),
                before.move_number(),
                &line_in_time(tablebase, before)?,
            ));
        }
        self.judged = Some(Judged {
            verdict,
            best: analysis
                .best()
                .into_iter()
                .map(|best| best.san().into())
                .collect(),
        });
        Ok(())
    }
}

fn sentence(
    mover: Color,
    analysis: &Analysis,
    played: Value,
    (judged, cost): (Verdict, u32),
) -> Option<String> {
    let right: Vec<&str> = analysis
        .best_in_time()
        .into_iter()
        .map(Move::san)
        .take(3)
        .collect();
    let (right, before) = (right.join(" or "), analysis.value());
    let kept = match before.category() {
        Category::Win | Category::Loss => {
            format!("After {right}, {}.", verdict(mover, dtm_in_time(analysis)))
        }
        Category::CursedWin => format!("{right} would win, but for the fifty-move rule."),
        Category::Draw => format!("{right} holds the draw."),
        Category::BlessedLoss => format!("{right} draws by the fifty-move rule."),
    };
    Some(match judged {
        Verdict::Best => return None,
        Verdict::Blunder if played.outcome() == Outcome::Draw => {
            format!("This lets the win go. {kept}")
        }
        Verdict::Blunder => format!("This loses. {kept}"),
        Verdict::FiftyMove if before.outcome() == Outcome::Win => {
            format!("Too slow for the fifty-move rule: now it is a draw. {kept}")
        }
        Verdict::FiftyMove => format!("Now the mate beats the fifty-move rule. {kept}"),
        Verdict::Slower => format!("Slower by {}. {kept}", count(cost, "move")),
        Verdict::Faster => format!("Mated {} sooner. {kept}", count(cost, "move")),
    })
}

fn state(turn: Color, value: Value) -> String {
    let rule = if is_spoiled(value) {
        ", but it is a draw by the fifty-move rule"
    } else {
        ""
    };
    format!("{}{rule}", verdict(turn, value.dtm()))
}

/// From White's side, and under the fifty-move rule.
fn eval(turn: Color, value: Value) -> Option<String> {
    let white_wins = (value.outcome() == Outcome::Win) == (turn == Color::White);
    match value.dtm() {
        Some(0) => None,
        Some(plies) if !is_spoiled(value) => Some(format!(
            "[%eval #{}{}]",
            if white_wins { "" } else { "-" },
            plies.div_ceil(2)
        )),
        _ => Some("[%eval 0.00]".into()),
    }
}
