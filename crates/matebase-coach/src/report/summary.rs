//! Adds games up, and says what may be concluded.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use matebase::{Color, Outcome};

use super::PlayedEnding;
use super::case::{Case, SidePlay};
use super::kind::EndingKind;
use super::record::{HANDFUL, Points, Record};
use crate::pgn::{PgnError, Replay};
use crate::words::count;

/// The most players that have a row in the text and on the printed page.
const MOST_PLAYERS: usize = 40;

/// The endings of one player, or of a whole club. It is displayed as text, and serialized as `report --json` prints it.
pub struct Report {
    /// The address of the page that drills.
    board: String,
    most_cases: usize,
    /// The games in which a side counts.
    pub(super) games: u64,
    /// The games that reach an ending, and have no result.
    pub(super) unfinished: u64,
    pub(super) total: Record,
    kinds: BTreeMap<EndingKind, Record>,
    players: BTreeMap<String, Record>,
    /// The cases that are listed: the costliest, and of those the earliest.
    cases: BTreeMap<(Reverse<Points>, u64), Case>,
    pub(super) all_cases: u64,
}

impl Report {
    /// An empty report, whose links lead to the page at `board`. It keeps up to `most_cases` of the places where points
    /// went.
    pub fn new(board: &str, most_cases: usize) -> Report {
        Report {
            board: board.into(),
            most_cases,
            games: 0,
            unfinished: 0,
            total: Record::default(),
            kinds: BTreeMap::new(),
            players: BTreeMap::new(),
            cases: BTreeMap::new(),
            all_cases: 0,
        }
    }

    /// Adds the game with this number. The moves of its ending that were not judged count as open.
    pub fn add(
        &mut self,
        number: u64,
        replay: &Replay,
        mut ending: PlayedEnding,
    ) -> Result<(), PgnError> {
        if ending.sides.is_empty() {
            return Ok(());
        }
        let positions = replay.surely_played(replay.provable()?)?;
        self.games += 1;
        ending.extend_back(&positions);
        let kinds = EndingKind::of_each(&positions);
        if kinds.is_empty() || kinds.len() != ending.judged_plies.len() {
            return Ok(());
        }
        let for_white = replay.result_for_white();
        self.unfinished += u64::from(for_white.is_none());
        let (mut total, mut by_kind) = (Record::default(), BTreeMap::<EndingKind, Record>::new());
        for &side in &ending.sides {
            let play = SidePlay {
                judged_plies: &ending.judged_plies,
                kinds: &kinds,
                side,
                score: for_white
                    .map(|score: Outcome| if side == Color::White { score } else { !score }),
                is_whole: replay.bad_move().is_none(),
            };
            let player = replay.game().short_tag(&side.to_string());
            total += play.record();
            for (kind, record) in play.records() {
                *by_kind.entry(kind).or_default() += record;
            }
            if let Some(player) = &player {
                *self.players.entry(player.clone()).or_default() += of_one_game(play.record());
            }
            for mut case in play.cases(&self.board) {
                case.game = number;
                case.title = replay.game().title().unwrap_or_default();
                case.player.clone_from(&player);
                self.keep(case);
            }
        }
        self.total += of_one_game(total);
        for (kind, record) in by_kind {
            *self.kinds.entry(kind).or_default() += of_one_game(record);
        }
        Ok(())
    }

    /// Whether any move of an ending is not judged.
    pub fn has_open_moves(&self) -> bool {
        self.total.moves_open > 0
    }

    /// The totals in a few words, for a last note.
    pub fn in_brief(&self) -> String {
        let Record {
            games,
            mistakes,
            moves_open,
            ..
        } = self.total;
        let (endings, mistakes) = (count(games, "ending"), count(mistakes, "mistake"));
        format!(
            "{endings}, {mistakes}; {} stayed open",
            count(moves_open, "move")
        )
    }

    /// The record of each kind of ending, the commonest first.
    pub(super) fn endings(&self) -> Vec<(&str, Record)> {
        by_games(
            self.kinds
                .iter()
                .map(|(kind, record)| (kind.name(), *record)),
        )
    }

    /// The record of each player. Whoever has reached the most endings comes first.
    pub(super) fn players(&self) -> Vec<(&str, Record)> {
        by_games(self.players.iter().map(|(name, record)| (&**name, *record)))
    }

    /// The rows that people are shown, and a sentence on the rest. One player alone needs no table.
    pub(super) fn shown_players(&self) -> (Vec<(&str, Record)>, Option<String>) {
        let mut players = self.players();
        let more = players.len().saturating_sub(MOST_PLAYERS);
        players.truncate(if players.len() > 1 { MOST_PLAYERS } else { 0 });
        let rest = format!("The JSON has {}.", count(more, "more player"));
        (players, (more > 0).then_some(rest))
    }

    pub(super) fn cases(&self) -> impl ExactSizeIterator<Item = &Case> {
        self.cases.values()
    }

    /// A sentence on the cases that are not listed, if there are any, or if none is.
    pub(super) fn unlisted(&self) -> Option<String> {
        match self.all_cases - self.cases.len() as u64 {
            _ if self.all_cases == 0 => Some("No mistake and no lost point is proved.".into()),
            0 => None,
            more => Some(format!(
                "Left out: {more} more, of which none cost more than these."
            )),
        }
    }

    /// Sentences on what the report rests on.
    pub(super) fn basis(&self) -> Vec<String> {
        let Record {
            games,
            moves_judged,
            moves_open,
            moves_suspect,
            ..
        } = self.total;
        let mut sentences = vec![
            format!(
                "Of {}, {games} reached an ending.",
                count(self.games, "game")
            ),
            format!(
                "In those endings, {} judged, and {moves_open} stayed open.",
                match moves_judged {
                    1 => "1 move was".into(),
                    moves => format!("{moves} moves were"),
                }
            ),
        ];
        if moves_suspect > 0 {
            sentences.push(format!(
                "The engine suspects {moves_suspect} of the open moves; that is its opinion, and is not counted."
            ));
        }
        if moves_open > 0 {
            sentences.push("Only what is proved counts, so there may have been more chances and more mistakes.".into());
        }
        if self.unfinished > 0 {
            let games = count(self.unfinished, "game");
            sentences.push(format!(
                "Wins, draws and points leave out {games} with no result."
            ));
        }
        sentences
    }

    /// The kind of ending in which the most games lost points, if its lead is more than chance would give.
    pub(super) fn costliest(&self) -> Option<(&str, Record)> {
        let mut endings = self.endings();
        endings.sort_by_key(|(_, record)| Reverse(record.games_with_points_lost));
        let games = |place: usize| {
            endings
                .get(place)
                .map_or(0, |(_, record)| record.games_with_points_lost)
        };
        // The sign test, at two standard deviations.
        let is_clear = (games(0) - games(1)).pow(2) >= 4 * (games(0) + games(1));
        (endings.first().copied()).filter(|_| games(0) >= HANDFUL && is_clear)
    }

    /// One sentence on the ending to work on, or on why there is none.
    pub(super) fn conclusion(&self) -> String {
        let all = self.total.games_with_points_lost;
        match self.costliest() {
            Some((name, record)) => format!(
                "The ending to work on is \"{name}\": points went there in {} of the {all} games that lost any.",
                record.games_with_points_lost
            ),
            None if all < HANDFUL => format!(
                "Points are proved to have gone in {}, which is too few for a conclusion.",
                count(all, "game")
            ),
            None => {
                format!("Points went in {all} games, and no kind of ending clearly stands out.")
            }
        }
    }

    fn keep(&mut self, case: Case) {
        self.cases
            .insert((Reverse(case.points_lost), self.all_cases), case);
        self.all_cases += 1;
        if self.cases.len() > self.most_cases {
            self.cases.pop_last();
        }
    }
}

fn of_one_game(record: Record) -> Record {
    Record {
        games: 1,
        games_with_points_lost: u64::from(record.points_lost > Points(0)),
        ..record
    }
}

fn by_games<'a>(rows: impl Iterator<Item = (&'a str, Record)>) -> Vec<(&'a str, Record)> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, record)| Reverse(record.games));
    rows
}
