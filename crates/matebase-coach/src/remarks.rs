//! Judges the moves of an ending, and puts the verdicts into words.

use matebase::{Bounds, Category, Color, Error, Move, Outcome, Position, Source};

use crate::hunt::GameProofs;
use crate::proof::{sentence, verdict};
use crate::reasons::reason;
use crate::words::{count, either_before, mates_in};
use crate::{
    Game, Judge, JudgedMove, Judgement, Mate, Opinion, OpinionJson, ValueJson, Verdict, Worth,
};

const DRAWN: &str = "[%eval 0.00]";
const SUSPECTED: &str = "The engine suspects a mistake, but none is proved.";

/// What there is to say of one position of the ending.
pub struct Remark {
    /// The value for the side to move. A position beyond the tables has none.
    pub value: Option<ValueJson>,
    /// The judgement of the move that led here, unless that was from too many men, or a null move.
    pub judged: Option<Judged>,
    /// Whether the position stands for the third time.
    pub threefold: bool,
    /// The evaluation, as in `[%eval #-3]`. A mate on the board has none, nor has a mate that could not be counted.
    pub eval: Option<String>,
    /// The sentences of the comment.
    pub sentences: Vec<String>,
    /// What should have been played instead of a mistake.
    pub line: Vec<Move>,
}

/// The judgement of a move.
pub struct Judged {
    /// How good the move was.
    pub verdict: Verdict,
    /// The moves to play, in SAN.
    pub best: Vec<String>,
    /// The moves that are known to be no mistake.
    pub keeping: Vec<String>,
    /// Beyond our tables: the mover's bounds before the move, and after it.
    pub bounds: Option<[Bounds; 2]>,
    /// The move is open, and in the engine's opinion it changes the result.
    pub is_suspect: bool,
    /// The engine's opinion of the position after a move that is open, for the mover.
    pub opinion: Option<OpinionJson>,
}

/// One remark for each of a game's last positions. The remark after a move of a side that does not count is empty.
///
/// A mistake gets the [right line](Judgement::right_line), of at most `line_moves` moves.
///
/// # Errors
///
/// As for [`Judge::judge`], but a position that the prover refuses is only left open.
pub fn remarks(
    judge: &Judge,
    proofs: &mut GameProofs,
    line_moves: Option<usize>,
) -> Result<Vec<Remark>, Error> {
    proofs.prove_backwards(judge)?;
    let positions = proofs.positions();
    let mut remarks = Vec::new();
    let mut before: Option<Judgement> = None;
    for (ply, (game, threefold)) in Game::as_played(positions).enumerate() {
        let next = positions.get(ply + 1);
        let judgement = proofs.judge(judge, ply, &game)?;
        let mut remark = Remark {
            value: None,
            judged: None,
            threefold,
            eval: judgement
                .as_ref()
                .and_then(|judgement| eval(judgement.worth())),
            sentences: Vec::new(),
            line: Vec::new(),
        };
        let counts = ply == 0 || proofs.sides().contains(&!game.now().turn());
        match &before {
            _ if ply == 0 || !counts => {}
            Some(before) => {
                let lesson = (proofs.lesson(ply - 1)).filter(|_| !before.game().has_repeated());
                let line = || match lesson {
                    Some(lesson) => Ok(lesson.line.clone()),
                    None => before.right_line(line_moves),
                };
                remark.judge(before, game.now(), line)?
            }
            None => remark.leave_open(),
        }
        if remark.verdict() == Some(Verdict::Open) {
            let is_suspect = proofs.is_suspect(ply - 1);
            remark.add_opinion(is_suspect, proofs.opinion(ply), game.now().turn());
        }
        if let Some(judgement) = &judgement {
            remark.describe(judgement, positions.len() == 1, next.is_none());
        }
        if !counts {
            remark.clear();
        }
        remarks.push(remark);
        before = judgement;
    }
    Ok(remarks)
}

impl Remark {
    /// The verdict on the move that led here, if it was judged.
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
        right_line: impl FnOnce() -> Result<Vec<Move>, Error>,
    ) -> Result<(), Error> {
        let Some(played) = before.move_to(after) else {
            return Ok(());
        };
        let fault = fault(before.worth(), played);
        // The reason is asked first, as a line may push the position's slices out of the cache.
        let why = fault.as_ref().and_then(|_| reason(before, played));
        if played.verdict.is_mistake() {
            self.line = right_line()?;
        }
        match fault {
            Some(fault) => {
                self.sentences.push(fault);
                self.sentences.extend(alternative(before, &self.line));
                self.sentences.extend(why);
            }
            None if !before.is_exact() => self.sentences.push(what_is_proved(played)),
            None => {}
        }
        let may_be_spoiled = before.worth().may_be_spoiled() || played.worth.may_be_spoiled();
        if played.verdict.is_mistake() && may_be_spoiled {
            self.sentences
                .push("That is not proved under the fifty-move rule.".into());
        }
        self.judged = Some(Judged {
            verdict: played.verdict,
            best: before.best().into_iter().map(String::from).collect(),
            keeping: before.keeping().into_iter().map(String::from).collect(),
            bounds: (!before.is_exact()).then(|| [before.worth().bounds(), played.worth.bounds()]),
            is_suspect: false,
            opinion: None,
        });
        Ok(())
    }

    /// Marks as open a move from a position that was never tried.
    fn leave_open(&mut self) {
        self.sentences.push("Not settled.".into());
        self.judged = Some(Judged {
            verdict: Verdict::Open,
            best: Vec::new(),
            keeping: Vec::new(),
            bounds: Some([Bounds::default(); 2]),
            is_suspect: false,
            opinion: None,
        });
    }

    /// Adds to a move that is open the engine's opinion of the position after it, in which `turn` is to move.
    fn add_opinion(&mut self, is_suspect: bool, opinion: Option<&Opinion>, turn: Color) {
        self.sentences.extend(is_suspect.then(|| SUSPECTED.into()));
        self.sentences
            .extend(opinion.map(|opinion| opinion.in_words(turn)));
        if let Some(judged) = &mut self.judged {
            judged.is_suspect = is_suspect;
            judged.opinion = opinion.map(Opinion::to_json_for_mover);
        }
    }

    /// Adds what there is to say of the position itself. A game of one position is a diagram.
    fn describe(&mut self, judgement: &Judgement, is_diagram: bool, is_last: bool) {
        let (position, worth) = (judgement.game().now(), judgement.worth());
        let source = judgement.proof().source();
        self.value =
            (source != Source::Proof).then(|| ValueJson::without_history(worth.bounds(), source));
        let state = match judgement.is_exact() {
            true => state(position.turn(), worth),
            false => sentence(judgement),
        };
        if self.threefold {
            self.sentences.push(format!(
                "Threefold repetition: a draw can be claimed. Otherwise: {state}."
            ));
        } else if is_diagram && !position.is_checkmate() || is_last && worth.is_spoiled() {
            self.sentences.push(format!("{state}."));
        }
    }
}

/// The sentence for a move beyond the tables that is not proved to be a mistake.
fn what_is_proved(played: &JudgedMove) -> String {
    match (played.verdict, played.worth.bounds() == Bounds::default()) {
        (Verdict::Good, _) => format!("Proved to keep the result: {}.", verdict(played.worth)),
        (_, true) => "Not settled.".into(),
        _ => format!(
            "Not settled whether this keeps the result. After it: {}.",
            verdict(played.worth)
        ),
    }
}

/// What is wrong with a move, if anything.
pub(crate) fn fault(position: Worth, played: &JudgedMove) -> Option<String> {
    let was_won = position.bounds().at_least() == Outcome::Win;
    let text = match (played.verdict, played.cost) {
        (Verdict::Best | Verdict::Good | Verdict::Open, _) => return None,
        (Verdict::Blunder, _) => match (position.at_most(), played.worth.at_least()) {
            (_, Outcome::Loss) if played.worth.bounds().at_most() == Outcome::Loss => "This loses.",
            (Outcome::Win, _) if was_won => "This lets the win go.",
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

/// What the right moves would have kept. `line` is the right line that follows the comment.
fn alternative(before: &Judgement, line: &[Move]) -> Option<String> {
    let worth = before.worth();
    let moves = either_before(&before.hint().map(|_| before.best())?, line);
    Some(match (worth.bounds().category(), worth.mate()) {
        (_, Mate::Repetition) => format!("{moves} draws by repetition."),
        (Some(Category::Win), Mate::In(_)) => format!("{worth}, starting with {moves}."),
        (Some(Category::Loss), _) => format!("After {moves}, {worth}."),
        (Some(Category::CursedWin), _) => {
            format!("{moves} would win, but for the fifty-move rule.")
        }
        (Some(Category::Draw), _) => format!("{moves} holds the draw."),
        (Some(Category::BlessedLoss), _) => format!("{moves} draws by the fifty-move rule."),
        _ if worth.bounds().at_least() == Outcome::Win => format!("{moves} wins."),
        _ => format!("{moves} does not lose."),
    })
}

fn state(turn: Color, worth: Worth) -> String {
    if worth.is_spoiled() {
        let mate = mates_in(turn, worth.bounds().dtm());
        format!("{mate}, but it is a draw by the fifty-move rule")
    } else {
        worth.to_string()
    }
}

/// The `[%eval]` command for a worth, from White's side.
fn eval(worth: Worth) -> Option<String> {
    let sign = match worth.winner() {
        Some(Color::White) => "",
        Some(Color::Black) => "-",
        None => return worth.result().map(|_| DRAWN.into()),
    };
    let plies = worth.mate().plies().filter(|&plies| plies > 0)?;
    Some(format!("[%eval #{sign}{}]", plies.div_ceil(2)))
}
