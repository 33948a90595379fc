//! A slow solver that is obviously right: it applies the definitions to every position until nothing changes.

use matebase::{Material, Outcome};
use rustc_hash::FxHashMap;
use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{
    Bitboard, Board, CastlingMode, Color, EnPassantMode, Piece, Position, PositionError, Role,
    Setup, Square,
};

use crate::IN_MEMORY;

/// For the side to move: whether it wins, and in how many plies.
type Distance = Option<(bool, u32)>;

/// The men, the side to move, and whether it may take en passant. Three men have room for one such capture.
type Key = u32;

/// DTM and DTZ.
type Solved = FxHashMap<Key, [Worth; 2]>;

fn key(position: &VariantPosition) -> Key {
    let men = position.board().iter().fold(0, |men, (square, piece)| {
        men << 10 | (piece.role as u32) << 7 | (piece.color as u32) << 6 | square as u32
    });
    let may_take = position.legal_ep_square().is_some();
    men << 2 | (position.turn() as u32) << 1 | u32::from(may_take)
}

fn positions(pieces: &[Piece]) -> Vec<VariantPosition> {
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
        let passed = setup.ep_square;
        let position = VariantPosition::from_setup(variant, setup, CastlingMode::Standard);
        let position = position.or_else(PositionError::ignore_impossible_check);
        position
            .ok()
            .filter(|position| position.legal_ep_square() == passed)
    };
    setups.into_iter().filter_map(legal).collect()
}

fn ours(position: &VariantPosition) -> matebase::Position {
    let fen = Fen::from_position(position, EnPassantMode::Legal);
    fen.to_string().parse().unwrap()
}

/// For the side to move: `MATE` less the plies if it wins, the opposite if it loses, and else 0.
type Worth = i16;
const MATE: Worth = 1000;

fn distance(worth: Worth) -> Distance {
    (worth != 0).then(|| (worth > 0, (MATE - worth.abs()) as u32))
}

#[derive(Clone, Copy)]
enum Child {
    /// Another position of this ending, and whether the move resets the clock.
    Here(u32, bool),
    Smaller([Worth; 2]),
}

/// `smaller` holds the endings that a promotion leads to.
fn solve(positions: &[VariantPosition], smaller: &Solved) -> Vec<[Worth; 2]> {
    let numbers: FxHashMap<Key, u32> = positions.iter().map(key).zip(0..).collect();
    let children = |position: &VariantPosition| -> Vec<Child> {
        let child = |legal: shakmaty::Move| {
            let mut after = position.clone();
            after.play_unchecked(legal);
            if legal.is_capture() {
                // With two men left there is no mate.
                Child::Smaller([0; 2])
            } else if legal.is_promotion() {
                Child::Smaller(smaller[&key(&after)])
            } else {
                Child::Here(numbers[&key(&after)], legal.is_zeroing())
            }
        };
        position.legal_moves().into_iter().map(child).collect()
    };
    let graph: Vec<Vec<Child>> = positions.iter().map(children).collect();
    let at_first: Vec<Worth> = positions
        .iter()
        .zip(&graph)
        .map(|(position, moves)| -MATE * Worth::from(moves.is_empty() && position.is_check()))
        .collect();
    let [dtm, dtz] = [0, 1].map(|metric| settle(&graph, at_first.clone(), metric));
    dtm.into_iter().zip(dtz).map(<[Worth; 2]>::from).collect()
}

/// Gives each position the best of its moves, over and over. No three-man DTZ comes near 100.
fn settle(graph: &[Vec<Child>], mut worths: Vec<Worth>, metric: usize) -> Vec<Worth> {
    loop {
        let mut changed = false;
        for (number, children) in graph.iter().enumerate() {
            let moves = children.iter().map(|&child| {
                let (after, zeroing) = match child {
                    Child::Here(number, zeroing) => (worths[number as usize], zeroing),
                    Child::Smaller(worths) => (worths[metric], true),
                };
                let depth = if zeroing && metric == 1 {
                    MATE
                } else {
                    after.abs()
                };
                -after.signum() * (depth - 1)
            });
            if let Some(best) = moves.max() {
                changed |= std::mem::replace(&mut worths[number], best) != best;
            }
        }
        if !changed {
            return worths;
        }
    }
}

/// Each ending must come after those that it promotes into. Capitals are White's.
fn compare(endings: &str) {
    let mut solved = Solved::default();
    for letters in endings.split(' ') {
        let pieces: Vec<Piece> = letters
            .chars()
            .map(|letter| Piece::from_char(letter).unwrap())
            .collect();
        let positions = positions(&pieces);
        let worths = solve(&positions, &solved);
        let ending = || positions.iter().zip(&worths);
        let material = ours(&positions[0]).material();
        let stats = IN_MEMORY.stats(material, matebase::Color::White).unwrap();
        let of_white = || {
            ending().filter(|(position, _)| {
                position.turn().is_white() && position.legal_ep_square().is_none()
            })
        };
        let wins = of_white().filter(|(_, [dtm, _])| *dtm != 0).count();
        assert_eq!(
            [stats.wins(), stats.draws()],
            [wins, of_white().count() - wins].map(|count| count as u64),
            "{letters}"
        );
        for (position, worths) in ending() {
            let position = ours(position);
            let value = IN_MEMORY.value(&position).unwrap();
            let distances = [value.dtm(), value.dtz()]
                .map(|plies| plies.map(|plies| (value.outcome() == Outcome::Win, plies)));
            assert_eq!(distances, worths.map(distance), "{position}");
        }
        solved.extend(positions.iter().map(key).zip(worths));
    }
}

#[test]
#[ignore = "the slow solver takes a while"]
fn agrees_on_every_ending_of_three_men_with_two_kings() {
    assert_eq!(Material::up_to(3).unwrap().len(), 5);
    compare("KQk KRk KBk KNk KPk");
}

#[test]
#[ignore = "slow"]
fn long_agrees_on_every_pair_against_a_lone_king() {
    compare("QQk QRk QBk QNk RRk RBk RNk BBk BNk NNk QPk RPk BPk NPk PPk");
}

#[test]
#[ignore = "slow"]
fn agrees_on_every_single_man_against_a_king_and_a_man() {
    compare(
        "Qkq Qkr Qkb Qkn Rkq Rkr Rkb Rkn Bkq Bkr Bkb Bkn Nkq Nkr Nkb Nkn Qkp Rkp Bkp Nkp Pkq Pkr Pkb Pkn Pkp",
    );
}
