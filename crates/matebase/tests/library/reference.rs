//! A slow solver that is obviously right: it applies the definitions to every position until nothing changes.

use std::collections::HashMap;

use matebase::{Material, Outcome};
use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{
    Bitboard, Board, CastlingMode, Color, EnPassantMode, Piece, Position, PositionError, Role,
    Setup, Square,
};

use crate::IN_MEMORY;

/// For the side to move: whether it wins, and in how many plies.
type Distance = Option<(bool, u32)>;

/// The board, the side to move, and the square on which it may take en passant.
type Key = (Board, Color, Option<Square>);

/// DTM and DTZ.
type Solved = HashMap<Key, [Distance; 2]>;

fn key(position: &VariantPosition) -> Key {
    (
        position.board().clone(),
        position.turn(),
        position.ep_square(EnPassantMode::Legal),
    )
}

fn positions(pieces: &[Piece]) -> Vec<(Setup, VariantPosition)> {
    let mut boards = vec![Board::empty()];
    for &piece in pieces {
        let place = |board: &Board| {
            let free = if piece.role == Role::Pawn {
                !Bitboard::BACKRANKS
            } else {
                Bitboard::FULL
            } & !board.occupied();
            // Like men are not told apart.
            let above = board.by_piece(piece).last();
            let with = |square: Square| {
                let mut board = board.clone();
                board.set_piece_at(square, piece);
                board
            };
            free.into_iter()
                .filter(|&square| Some(square) > above)
                .map(with)
                .collect::<Vec<_>>()
        };
        boards = boards.iter().flat_map(place).collect();
    }
    let mut setups = Vec::new();
    for board in boards {
        for turn in Color::ALL {
            let pawns = board.by_piece((!turn).pawn()).into_iter();
            let passed = pawns.map(|pawn| pawn.offset(turn.fold_wb(8, -8)));
            setups.extend(passed.chain([None]).map(|ep_square| Setup {
                board: board.clone(),
                turn,
                ep_square,
                ..Setup::empty()
            }));
        }
    }
    let legal = |setup: Setup| {
        let variant = if setup.board.kings().count() == 2 {
            Variant::Chess
        } else {
            Variant::Horde
        };
        let position = VariantPosition::from_setup(variant, setup.clone(), CastlingMode::Standard);
        Some((
            setup,
            position
                .or_else(PositionError::ignore_impossible_check)
                .ok()?,
        ))
    };
    let is_plain =
        |(setup, position): &(Setup, VariantPosition)| setup.ep_square == key(position).2;
    setups
        .into_iter()
        .filter_map(legal)
        .filter(is_plain)
        .collect()
}

enum Child {
    /// Another position of this ending, and whether the move resets the clock.
    Here(usize, bool),
    Smaller([Distance; 2]),
}

/// `smaller` holds the endings that a promotion leads to.
fn solve(pieces: &[Piece], smaller: &Solved) -> Solved {
    let positions = positions(pieces);
    let numbers: HashMap<_, _> = positions
        .iter()
        .enumerate()
        .map(|(i, (_, position))| (key(position), i))
        .collect();
    let children = |position: &VariantPosition| -> Vec<Child> {
        let child = |legal: shakmaty::Move| {
            let mut after = position.clone();
            after.play_unchecked(legal);
            let key = key(&after);
            match numbers.get(&key) {
                Some(&number) => Child::Here(number, legal.is_zeroing()),
                // With two men left there is no mate.
                None if legal.is_capture() => Child::Smaller([None; 2]),
                None => Child::Smaller(smaller[&key]),
            }
        };
        position.legal_moves().into_iter().map(child).collect()
    };
    let graph: Vec<Vec<Child>> = positions
        .iter()
        .map(|(_, position)| children(position))
        .collect();
    let mated: Vec<bool> = positions
        .iter()
        .zip(&graph)
        .map(|((_, position), moves)| moves.is_empty() && position.is_check())
        .collect();
    let [dtm, dtz] = [0, 1].map(|metric| settle(&graph, &mated, metric));
    numbers
        .into_iter()
        .map(|(key, number)| (key, [dtm[number], dtz[number]]))
        .collect()
}

/// Gives each position the best of its moves, over and over. No three-man DTZ comes near 100.
fn settle(graph: &[Vec<Child>], mated: &[bool], metric: usize) -> Vec<Distance> {
    let mut distances: Vec<Distance> = mated
        .iter()
        .map(|&mated| mated.then_some((false, 0)))
        .collect();
    loop {
        let mut changed = false;
        for (number, children) in graph
            .iter()
            .enumerate()
            .filter(|(_, children)| !children.is_empty())
        {
            let moves = children.iter().map(|child| {
                let (distance, zeroing) = match *child {
                    Child::Here(number, zeroing) => (distances[number], zeroing),
                    Child::Smaller(distances) => (distances[metric], true),
                };
                distance.map(|(wins, plies)| {
                    (!wins, if zeroing && metric == 1 { 1 } else { plies + 1 })
                })
            });
            let worth = |distance: &Distance| {
                distance.map_or(0, |(wins, plies)| {
                    (1000 - plies as i32) * if wins { 1 } else { -1 }
                })
            };
            let best = moves.max_by_key(worth).unwrap();
            changed |= std::mem::replace(&mut distances[number], best) != best;
        }
        if !changed {
            return distances;
        }
    }
}

/// Each ending must come after those that it promotes into. Capitals are White's.
fn compare(endings: &str) {
    let mut solved = Solved::new();
    for letters in endings.split(' ') {
        let pieces: Vec<Piece> = letters
            .chars()
            .map(|letter| Piece::from_char(letter).unwrap())
            .collect();
        let ending = solve(&pieces, &solved);
        let position = Fen::try_from_setup(positions(&pieces).swap_remove(0).0)
            .unwrap()
            .to_string();
        let stats = IN_MEMORY
            .stats(
                position.parse::<matebase::Position>().unwrap().material(),
                matebase::Color::White,
            )
            .unwrap();
        let of_white = || {
            ending
                .iter()
                .filter(|((_, turn, passed), _)| turn.is_white() && passed.is_none())
        };
        let wins = of_white().filter(|(_, [dtm, _])| dtm.is_some()).count();
        assert_eq!(
            [stats.wins(), stats.draws()],
            [wins, of_white().count() - wins].map(|count| count as u64),
            "{letters}"
        );
        for ((board, turn, passed), [dtm, dtz]) in &ending {
            let fen = Fen::try_from_setup(Setup {
                board: board.clone(),
                turn: *turn,
                ep_square: *passed,
                ..Setup::empty()
            })
            .unwrap()
            .to_string();
            let value = IN_MEMORY.value(&fen.parse().unwrap()).unwrap();
            let ours = [value.dtm(), value.dtz()]
                .map(|plies| plies.map(|plies| (value.outcome() == Outcome::Win, plies)));
            assert_eq!(ours, [*dtm, *dtz], "{fen}");
        }
        solved.extend(ending);
    }
}

#[test]
fn agrees_on_every_ending_of_three_men_with_two_kings() {
    assert_eq!(Material::up_to(3).unwrap().len(), 5);
    compare("KQk KRk KBk KNk KPk");
}

#[test]
#[ignore = "slow"]
fn agrees_on_every_pair_against_a_lone_king() {
    compare("QQk QRk QBk QNk RRk RBk RNk BBk BNk NNk QPk RPk BPk NPk PPk");
}

#[test]
#[ignore = "slow"]
fn agrees_on_every_single_man_against_a_king_and_a_man() {
    compare(
        "Qkq Qkr Qkb Qkn Rkq Rkr Rkb Rkn Bkq Bkr Bkb Bkn Nkq Nkr Nkb Nkn Qkp Rkp Bkp Nkp Pkq Pkr Pkb Pkn Pkp",
    );
}
