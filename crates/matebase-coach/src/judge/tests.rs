use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use matebase::{Category, Color, Effort, Move, Outcome, Position, Tablebase};

use super::{Judge, JudgedMove, Judgement, Mate, Verdict};
use crate::hunt::GameProofs;
use crate::input::read_position;
use crate::{End, Game};

static TABLEBASE: LazyLock<Tablebase> = LazyLock::new(Tablebase::default);

const ROOK: &str = "k7/8/2K5/8/8/8/8/7R w - - 0 1";

fn game(fen: &str, sans: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    for san in sans.split_whitespace() {
        let mut moves = game.now().moves().into_iter();
        game.push(
            moves
                .find(|legal| legal.san() == san)
                .expect(san)
                .after()
                .clone(),
        );
    }
    game
}

fn judge(game: &Game) -> Judgement {
    Judge::new(&TABLEBASE)
        .counting_every_move()
        .judge(game)
        .unwrap()
}

fn verdict(judgement: &Judgement, san: &str) -> Verdict {
    let mut moves = judgement.moves().iter();
    moves
        .find(|judged| judged.legal.san() == san)
        .expect(san)
        .verdict
}

/// Seeded positions of these men, White's in capitals, with a clock from the range.
fn positions(men: &str, clocks: std::ops::Range<u32>, seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(seed);
    let attempts = std::iter::repeat_with(move || {
        let men: Vec<String> = men
            .chars()
            .map(|letter| random_man(letter, &mut rng))
            .collect();
        let turn = if rng.bool() { 'W' } else { 'B' };
        let (position, _) = read_position(&format!("{} {turn}", men.join(" "))).ok()?;
        position.with_clock(rng.u32(clocks.clone())).ok()
    });
    attempts.flatten()
}

/// A man on a random square, written as in a piece list.
fn random_man(letter: char, rng: &mut Rng) -> String {
    let color = if letter.is_uppercase() { 'W' } else { 'B' };
    let role = letter.to_ascii_uppercase();
    format!("{color}{role}{}{}", rng.char('a'..='h'), rng.u8(1..=8))
}

fn near_the_limit(each: usize) -> impl Iterator<Item = Position> {
    [("KRk", 78), ("KPk", 88), ("KRkp", 90), ("KRkn", 90)]
        .into_iter()
        .flat_map(move |(men, clock)| positions(men, clock..101, 1).take(each))
}

/// Plays on until the game ends, with the side to move following the hints of `judge`.
fn follow_hints(mut game: Game, judge: impl Fn(&Game) -> Judgement) -> (Game, usize) {
    let player = game.now().turn();
    let mut plies = 0;
    while game.end().is_none() {
        let judgement = judge(&game);
        let next = if game.now().turn() == player {
            judgement.hint()
        } else {
            judgement.choose(plies as u64).unwrap()
        };
        game.push(next.unwrap().legal.after().clone());
        plies += 1;
    }
    (game, plies)
}

#[test]
fn moves_are_ranked_by_result_and_then_by_the_mate_that_holds() {
    let judgement = judge(&game("k7/8/2K5/8/8/8/6P1/7R w - - 98 90", ""));
    let ranking: Vec<_> = judgement
        .moves()
        .iter()
        .map(|judged| judged.legal.san())
        .collect();
    assert_eq!(ranking[..2], ["g3", "g4"]);
    assert_eq!(verdict(&judgement, "Kb6"), Verdict::FiftyMove);

    for position in near_the_limit(15) {
        let judgement = judge(&Game::new(position));
        let key = |judged: &JudgedMove| {
            let plies = i64::from(judged.worth.mate().plies().unwrap_or(0));
            let category = judged.worth.bounds().category().unwrap();
            (
                category,
                if category == Category::Win {
                    -plies
                } else {
                    plies
                },
            )
        };
        assert!(
            judgement.moves().iter().rev().is_sorted_by_key(key),
            "{judgement:?}"
        );
    }
}

#[test]
fn the_count_follows_from_the_moves_and_its_line_beats_the_clock() {
    let mut delayed = 0;
    for position in near_the_limit(60) {
        let judgement = judge(&Game::new(position.clone()));
        let value = TABLEBASE.value(&position).unwrap();
        // The judge takes it from the moves, and the library from the position.
        let plies = judgement.worth().mate().plies();
        assert_eq!(plies, TABLEBASE.dtm50(&position).unwrap(), "{position}");
        let is_decisive = matches!(value.category(), Category::Win | Category::Loss);
        assert_eq!(plies.is_some(), is_decisive, "{position}");
        delayed += usize::from(plies > value.dtm());

        let line = judgement.line().unwrap();
        assert_eq!(line.len(), plies.unwrap_or(0) as usize, "{position}");
        let mut game = Game::new(position.clone());
        for step in &line {
            assert_eq!(game.end(), None, "{position}");
            game = self::game(&game.now().to_string(), step.san());
        }
        assert_eq!(
            game.end() == Some(End::Checkmate),
            is_decisive,
            "{position}"
        );
    }
    assert!(delayed >= 5, "{delayed}");
}

#[test]
fn the_hints_win_what_is_won_even_with_no_count() {
    // The shared one may hold counts from other tests.
    let fresh = Tablebase::default();
    let quick = |game: &Game| Judge::quick(&fresh).judge(game).unwrap();
    let mut uncounted = 0;
    for position in near_the_limit(40) {
        if TABLEBASE.value(&position).unwrap().category() != Category::Win {
            continue;
        }
        let start = Game::new(position.clone());
        let first = quick(&start);
        if !first.worth().is_counted() {
            uncounted += 1;
            assert_eq!(
                first.worth().to_string(),
                format!("{} wins", position.turn())
            );
            assert!(!first.best().is_empty());
        }
        let (end, _) = follow_hints(start.clone(), quick);
        assert!(
            end.now().is_checkmate() && end.now().turn() != position.turn(),
            "{position}"
        );

        let (end, plies) = follow_hints(start, judge);
        assert!(end.now().is_checkmate(), "{position}");
        assert_eq!(
            TABLEBASE.dtm50(&position).unwrap(),
            Some(plies as u32),
            "{position}"
        );
    }
    assert!(uncounted >= 3, "{uncounted}");
}

#[test]
fn the_winner_avoids_a_threefold_repetition_by_his_move_or_by_the_reply() {
    let own = judge(&game(
        ROOK,
        "Kb6 Kb8 Kc6 Ka8 Kb6 Kb8 Kc6 Ka7 Rh2 Ka8 Rh3 Kb8 Rh2 Ka7 Rh1 Ka8",
    ));
    assert_eq!(verdict(&own, "Kb6"), Verdict::Repetition);
    assert_eq!(own.best(), ["Kc7"]);

    let by_reply = judge(&game(ROOK, "Rh2 Kb8 Rh1 Ka8 Rh2 Kb8"));
    assert_eq!(verdict(&by_reply, "Rh1"), Verdict::Repetition);
    assert_eq!(
        by_reply.advice(),
        ["Rh1 would allow a threefold repetition."]
    );
}

#[test]
fn the_loser_claims_one() {
    let judgement = judge(&game(ROOK, "Rh2 Kb8 Rh1 Ka8 Rh2 Kb8 Rh1"));
    assert_eq!(judgement.worth().to_string(), "Draw by repetition");
    assert_eq!(judgement.choose(0).unwrap().unwrap().legal.san(), "Ka8");
    assert_eq!(verdict(&judgement, "Ka7"), Verdict::Repetition);
}

/// Whether White mates within so many plies, by the rules alone. The tables' DTM only cuts the search short.
fn mates_within(game: &Game, plies: u32) -> bool {
    let dtm = TABLEBASE.value(game.now()).unwrap().dtm();
    if game.end().is_some() || dtm.is_none_or(|dtm| dtm > plies) {
        return game.end() == Some(End::Checkmate);
    }
    let mut moves = game.now().moves().into_iter();
    let mates = |legal: Move| mates_within(&game.then(legal.after()), plies - 1);
    match game.now().turn() {
        Color::White => moves.any(mates),
        Color::Black => moves.all(mates),
    }
}

/// A game in which White stays near the mate, and both sides like to repeat.
fn dithering(rng: &mut Rng) -> Game {
    let mut game = game("1k6/8/3K4/8/8/8/8/7R w", "");
    for _ in 0..2 * rng.usize(4..12) {
        let analysis = TABLEBASE.probe(game.now()).unwrap();
        let times = |legal: &Move| game.occurrences(legal.after());
        let mut moves: Vec<_> = analysis.moves().iter().collect();
        moves.retain(|(legal, value)| matches!(value.dtm(), Some(2..=7)) && times(legal) < 2);
        rng.shuffle(&mut moves);
        let is_repeating = rng.u8(..4) > 0;
        moves.sort_by_key(|(legal, _)| is_repeating && times(legal) == 0);
        let Some((legal, _)) = moves.first() else {
            break;
        };
        game.push(legal.after().clone());
    }
    game
}

#[test]
#[ignore = "takes seconds"]
fn the_count_around_repetitions_is_that_of_the_rules_and_the_hints_keep_it() {
    let mut rng = Rng::with_seed(2);
    let mut detours = 0;
    for _ in 0..150 {
        let game = dithering(&mut rng);
        let judgement = judge(&game);
        if judgement.worth().result() != Some(Outcome::Win) {
            continue;
        }
        let Mate::In(plies) = judgement.worth().mate() else {
            panic!("{game:?}");
        };
        assert!(mates_within(&game, plies), "{game:?}");
        assert!(plies == 1 || !mates_within(&game, plies - 2), "{game:?}");
        assert_eq!(judgement.line().unwrap().len(), plies as usize);
        detours += usize::from(Some(plies) > judgement.worth().bounds().dtm());
        let (end, played) = follow_hints(game, judge);
        assert_eq!((end.end(), played), (Some(End::Checkmate), plies as usize));
    }
    assert!(detours >= 3, "{detours}");
}

#[test]
fn a_repetition_that_the_winner_cannot_avoid_is_a_draw_however_far_off() {
    // After Kd6, only Kf5 or Kd4 keeps the win. Going back to e4 now repeats, and no other move keeps the opposition.
    let barred = judge(&game(
        "8/8/4k3/8/4K3/4P3/8/8 b",
        "Kd6 Kd4 Ke6 Ke4 Kd6 Kd4 Ke6",
    ));
    assert_eq!(barred.worth().to_string(), "Draw by repetition");
}

#[test]
fn where_play_went_on_after_the_clock_ran_out_nobody_has_claimed_the_draw() {
    let mut game = game("8/8/8/3k4/8/2r5/8/R3K3 w - - 100 90", "");
    let mut positions = vec![game.now().clone()];
    for san in ["Ra5+", "Kd4", "Ra3", "Rxa3"] {
        game = self::game(&game.now().to_string(), san);
        positions.push(game.now().clone());
    }
    let judge = Judge::new(&TABLEBASE);
    let remarks = crate::remarks(&judge, &mut positions.clone().into(), None).unwrap();
    assert_eq!(remarks[3].sentences[0], "This loses.");
    let exercises =
        crate::puzzles::exercises(&judge, &mut GameProofs::new(positions, vec![Color::White]))
            .unwrap();
    assert_eq!(
        Vec::from_iter(exercises.iter().map(|found| found.played().san())),
        ["Ra3"]
    );
}

#[test]
fn a_proof_is_judged_by_its_bounds_and_with_its_history() {
    let tablebase = Tablebase::default();
    let judge = Judge::new(&tablebase).proving(Effort::default().every_move());
    let fine = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
    let won = judge.judge(&game(fine, "")).unwrap();
    assert_eq!(
        (won.worth().to_string(), won.best()),
        ("White wins".into(), vec!["Kb1"])
    );
    assert_eq!(
        [verdict(&won, "Kb1"), verdict(&won, "Kb2")],
        [Verdict::Good, Verdict::Blunder]
    );
    assert!(won.line().unwrap().last().unwrap().after().is_checkmate());

    let repeating = judge
        .judge(&game(fine, "Kb1 Kb7 Ka1 Ka7 Kb1 Kb7 Ka1 Ka7"))
        .unwrap();
    assert_eq!(repeating.worth().to_string(), "Draw by repetition");

    let knows_nothing =
        Judge::new(&Tablebase::default()).proving(Effort::default().time(Duration::ZERO));
    let open = knows_nothing.judge(&game(fine, "")).unwrap();
    assert_eq!(
        (open.worth().to_string(), verdict(&open, "Kb1")),
        ("Not settled".into(), Verdict::Open)
    );
    assert!(open.hint().is_none() && open.keeping().is_empty());
}

#[test]
fn a_move_into_a_loss_that_the_clock_saves_keeps_the_result() {
    let judgement = judge(&game("8/8/8/8/8/2k5/1R6/7K b - - 90 60", ""));
    let mut moves = judgement.moves().iter();
    let declined = moves.find(|judged| judged.legal.san() == "Kd4").unwrap();
    assert_eq!(declined.verdict, Verdict::Blunder);
    assert_eq!(declined.worth.result(), judgement.worth().result());
}

#[test]
fn in_a_draw_the_opponent_sets_the_hardest_trap() {
    let judgement = judge(&game("8/8/4k3/8/8/4K3/4P3/8 b", "Ke5"));
    let mut traps = judgement.tries().unwrap();
    traps.retain(|trap| trap.wrong > 0);
    traps.sort_by_key(|trap| judgement.ease(trap));
    let chosen = judgement.choose(0).unwrap().unwrap();
    let trap = traps
        .iter()
        .find(|trap| trap.judged.legal.san() == chosen.legal.san());
    assert_eq!(trap.unwrap().right.len(), traps[0].right.len());
    for trap in &traps {
        let replies = TABLEBASE.probe(trap.judged.legal.after()).unwrap();
        assert_eq!(trap.right.len(), replies.best().len());
        assert_eq!(trap.right.len() + trap.wrong, replies.moves().len());
    }
    assert!(judge(&game(ROOK, "")).tries().unwrap().is_empty());
}

#[test]
fn in_a_draw_the_opponent_neither_hangs_a_man_nor_repeats() {
    for (fen, least_plies) in [
        ("8/8/8/4k3/8/4K3/4P3/8 w", 20),
        ("8/8/3nk3/8/8/4K3/3R4/8 w", 40),
        ("8/8/4k3/8/8/4K3/3R4/r7 w", 40),
    ] {
        for seed in 0..3 {
            let mut game = game(fen, "");
            let material = game.now().material();
            for ply in 0..least_plies {
                let judgement = judge(&game);
                assert_eq!(judgement.worth().result(), Some(Outcome::Draw));
                // The defender takes whatever he safely can.
                let next = match game.now().turn() {
                    Color::White => judgement.choose(seed + ply).unwrap(),
                    Color::Black => judgement.hint(),
                };
                game.push(next.unwrap().legal.after().clone());
                assert_eq!(
                    (game.end(), game.now().material()),
                    (None, material),
                    "{game:?}"
                );
            }
        }
    }
}
