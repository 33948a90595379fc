//! Wins with some positions declared drawn, against a slow search over positions.

use std::collections::HashMap;

use matebase::{Color, Error, Outcome, Position, Role};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::IN_MEMORY;

/// Every position that the winner's wins lead through from one start.
struct Graph {
    winner: Color,
    positions: Vec<Position>,
    parents: Vec<Vec<usize>>,
    /// How many of its moves must be won before it is.
    needs: Vec<usize>,
}

fn pawns(position: &Position) -> usize {
    position
        .men()
        .filter(|man| man.role() == Role::Pawn)
        .count()
}

impl Graph {
    /// A position with fewer than `least_pawns` is taken as won, and may not be declared drawn.
    fn new(fen: &str, least_pawns: usize) -> Graph {
        let start: Position = fen.parse().unwrap();
        assert_eq!(
            IN_MEMORY.value(&start).unwrap().outcome(),
            Outcome::Win,
            "{fen}"
        );
        let key = |position: &Position| {
            position
                .to_string()
                .rsplitn(3, ' ')
                .last()
                .unwrap()
                .to_owned()
        };
        let mut numbers = HashMap::from([(key(&start), 0)]);
        let mut graph = Graph {
            winner: start.turn(),
            positions: vec![start],
            parents: vec![Vec::new()],
            needs: Vec::new(),
        };
        while let Some(position) = graph.positions.get(graph.needs.len()).cloned() {
            let is_winner = position.turn() == graph.winner;
            let mut open = 0;
            let mut has_left = false;
            for legal in position.moves() {
                let after = legal.after();
                if is_winner && IN_MEMORY.value(after).unwrap().outcome() != Outcome::Loss {
                    continue;
                }
                if pawns(after) < least_pawns {
                    has_left = true;
                    continue;
                }
                let child = *numbers.entry(key(after)).or_insert(graph.positions.len());
                if child == graph.positions.len() {
                    graph.positions.push(after.clone());
                    graph.parents.push(Vec::new());
                }
                graph.parents[child].push(graph.needs.len());
                open += 1;
            }
            graph.needs.push(if is_winner {
                usize::from(!has_left)
            } else {
                open
            });
        }
        graph
    }

    fn wins(&self, drawn: &[usize]) -> Vec<bool> {
        let mut needs = self.needs.clone();
        drawn.iter().for_each(|&number| needs[number] = usize::MAX);
        let mut found: Vec<usize> = (0..needs.len())
            .filter(|&number| needs[number] == 0)
            .collect();
        while let Some(number) = found.pop() {
            for &parent in &self.parents[number] {
                found.extend((needs[parent] == 1).then_some(parent));
                needs[parent] = needs[parent].saturating_sub(1);
            }
        }
        needs.into_iter().map(|needs| needs == 0).collect()
    }

    /// Compares every position, with the line cut off at so many places. Gives how many are forced into it.
    fn compare(&self, line: &[usize], cuts: usize) -> usize {
        let positions: Vec<Position> = line
            .iter()
            .map(|&number| self.positions[number].clone())
            .collect();
        let all: Vec<&Position> = self.positions.iter().collect();
        let returns = IN_MEMORY
            .forced_returns(self.winner, &positions, &all)
            .unwrap();
        for cut in (1..=line.len()).rev().step_by(line.len().div_ceil(cuts)) {
            for ((position, returns), wins) in all.iter().zip(&returns).zip(self.wins(&line[..cut]))
            {
                assert_eq!(
                    returns.is_none_or(|place| place >= cut),
                    wins,
                    "{position} at {cut}"
                );
            }
        }
        let is_forced =
            |&(number, place): &(usize, &Option<usize>)| place.is_some() && !line.contains(&number);
        returns.iter().enumerate().filter(is_forced).count()
    }

    /// A line of play from the start, in which the winner keeps his win.
    fn play(&self, plies: u64, seed: u64) -> Vec<usize> {
        let mut line = vec![0];
        for ply in 0..plies {
            let last = line[line.len() - 1];
            let children =
                (0..self.parents.len()).filter(|&child| self.parents[child].contains(&last));
            line.extend(children.min_by_key(|&child| random(child, seed << 8 | ply)));
        }
        line
    }

    /// No line of play, but the positions nearest to the end, through which most wins must go.
    fn wall(&self, len: usize) -> Vec<usize> {
        let has_no_en_passant =
            |&number: &usize| self.positions[number].to_string().split(' ').nth(3) == Some("-");
        let mut wall: Vec<usize> = (0..self.needs.len()).filter(has_no_en_passant).collect();
        wall.sort_by_cached_key(|&number| {
            let is_chosen = self.needs[number] == 0
                || random(number, 0).is_multiple_of(self.needs.len() as u64 / 200);
            (
                !is_chosen,
                IN_MEMORY.value(&self.positions[number]).unwrap().dtm(),
            )
        });
        wall.truncate(len);
        wall.sort_by_key(|&number| random(number, 1));
        wall
    }
}

fn random(number: usize, seed: u64) -> u64 {
    xxh3_64_with_seed(&number.to_le_bytes(), seed)
}

#[test]
fn a_slow_search_agrees_on_seeded_lines() {
    for fen in ["8/8/8/4k3/8/8/1P6/2K5 w", "5k2/6p1/8/8/3K4/8/8/8 b"] {
        let graph = Graph::new(fen, 1);
        let forced: usize = (0..8)
            .map(|seed| graph.compare(&graph.play(14, seed), 15))
            .sum();
        assert!(forced > 0, "{fen}");
    }
}

#[test]
#[ignore = "it searches millions of positions"]
fn a_slow_search_agrees_across_every_kind_of_exit() {
    for (kind, fen, least_pawns) in [
        ("promotion, and no folding", "8/8/8/8/8/2k5/6p1/K7 b", 0),
        ("castling", "r3k3/8/8/8/8/8/8/4K3 b q", 0),
        ("like men", "8/8/8/3k4/8/8/8/RR6 w", 0),
        ("taking a pawn", "8/8/2K3k1/4p3/4P3/8/8/8 w", 1),
        ("en passant", "7k/8/8/8/1p6/8/P7/1K6 w", 2),
        (
            "the loser's promotion, and taking the piece",
            "8/5KPk/8/8/8/8/p7/8 w",
            1,
        ),
    ] {
        let start = std::time::Instant::now();
        let graph = Graph::new(fen, least_pawns);
        let forced = graph.compare(&graph.wall(3_000), 6);
        println!(
            "{kind}: {} positions, {forced} forced, {:?}",
            graph.needs.len(),
            start.elapsed()
        );
        assert!(forced > 100, "{kind}");
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let small: Position = "8/8/8/4k3/8/8/1P6/2K5 w".parse().unwrap();
    let large: Position = "8/8/8/4k3/8/8/PPPP4/2K5 w".parse().unwrap();
    let refusal = IN_MEMORY.forced_returns(Color::White, &[], &[&large]);
    assert!(matches!(refusal, Err(Error::TooManyMen { .. })));
    let refusal = IN_MEMORY.forced_returns(Color::White, &vec![small.clone(); 4_001], &[&small]);
    assert!(matches!(refusal, Err(Error::Illegal { .. })));
    let returns = IN_MEMORY.forced_returns(Color::White, &[large, small.clone()], &[&small]);
    assert_eq!(returns.unwrap(), [Some(1)]);
}
