//! Wins with some positions declared drawn, against a slow search over positions.

use std::collections::{BTreeSet, HashMap};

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
    /// The positions just after a move that leaves a slice, and those in which the search ends.
    gates: BTreeSet<usize>,
}

fn pawns(position: &Position) -> usize {
    position
        .men()
        .filter(|man| man.role() == Role::Pawn)
        .count()
}

fn has_en_passant(position: &Position) -> bool {
    pawns(position) > 1 && position.to_string().split(' ').nth(3) != Some("-")
}

fn key(position: &Position) -> u64 {
    let flags = [
        position.turn() == Color::White,
        position.may_castle(),
        has_en_passant(position),
    ];
    let flags = flags
        .into_iter()
        .fold(1, |key, flag| key << 1 | u64::from(flag));
    position.men().fold(flags, |key, man| {
        key << 10
            | u64::from(man.square().index()) << 4
            | (man.role() as u64) << 1
            | man.color() as u64
    })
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
        let mut numbers = HashMap::from([(key(&start), 0)]);
        let mut graph = Graph {
            winner: start.turn(),
            positions: vec![start],
            parents: vec![Vec::new()],
            needs: Vec::new(),
            gates: BTreeSet::new(),
        };
        while let Some(position) = graph.positions.get(graph.needs.len()).cloned() {
            let is_winner = position.turn() == graph.winner;
            let mut open = 0;
            let mut has_left = false;
            for legal in position.moves() {
                let after = legal.after();
                let known = numbers.contains_key(&key(after));
                if is_winner && !known && IN_MEMORY.value(after).unwrap().outcome() != Outcome::Loss
                {
                    continue;
                }
                if pawns(after) < least_pawns {
                    graph.gates.extend(is_winner.then_some(graph.needs.len()));
                    has_left = true;
                    continue;
                }
                let child = *numbers.entry(key(after)).or_insert(graph.positions.len());
                if child == graph.positions.len() {
                    graph.positions.push(after.clone());
                    graph.parents.push(Vec::new());
                }
                graph.parents[child].push(graph.needs.len());
                if legal.is_zeroing()
                    || after.may_castle() != position.may_castle()
                    || legal.san().ends_with('#')
                {
                    graph.gates.insert(child);
                }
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

    /// Compares every position, with the line cut off at several places. Gives at how many others are forced into it.
    fn compare(&self, line: &[usize]) -> usize {
        let positions: Vec<Position> = line
            .iter()
            .map(|&number| self.positions[number].clone())
            .collect();
        let all: Vec<&Position> = self.positions.iter().collect();
        let returns = IN_MEMORY
            .forced_returns(self.winner, &positions, &all)
            .unwrap();
        let own: BTreeSet<usize> = line.iter().copied().collect();
        let others = returns
            .iter()
            .enumerate()
            .filter(|(number, _)| !own.contains(number));
        let places: BTreeSet<usize> = others.filter_map(|(_, place)| *place).collect();
        let some = places.iter().step_by(places.len() / 16 + 1);
        for cut in some
            .flat_map(|&place| [place, place + 1])
            .chain([line.len()])
        {
            for ((position, returns), wins) in all.iter().zip(&returns).zip(self.wins(&line[..cut]))
            {
                assert_eq!(
                    returns.is_none_or(|place| place >= cut),
                    wins,
                    "{position} at {cut}"
                );
            }
        }
        places.len()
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

    /// No line of play, but the nearest gates in a random order: far more wins must go through those.
    fn wall(&self) -> Vec<usize> {
        let gates = self.gates.iter().copied();
        let gates = gates.filter(|&gate| !has_en_passant(&self.positions[gate]));
        let mut wall: Vec<usize> = gates.take(4_000).collect();
        wall.sort_by_key(|&gate| random(gate, 1));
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
            .map(|seed| graph.compare(&graph.play(14, seed)))
            .sum();
        assert!(forced > 0, "{fen}");
    }
}

fn agree_on_wall(fen: &str, least_pawns: usize) {
    let graph = Graph::new(fen, least_pawns);
    let places = graph.compare(&graph.wall());
    println!("{fen}: {} positions, {places} places", graph.needs.len());
    assert!(places > 0, "{fen}");
}

#[test]
#[ignore = "it searches a million positions"]
fn long_a_slow_search_agrees_across_promotions() {
    agree_on_wall("8/8/8/8/8/2k5/6p1/K7 b", 0);
    // Here the loser promotes, and his new piece is taken.
    agree_on_wall("8/5KPk/8/8/8/8/p7/8 w", 1);
}

#[test]
#[ignore = "it searches a million positions"]
fn a_slow_search_agrees_across_castling_like_men_captures_and_en_passant() {
    agree_on_wall("r3k3/8/8/8/8/8/8/4K3 b q", 0);
    agree_on_wall("8/8/8/3k4/8/8/8/RR6 w", 0);
    agree_on_wall("8/8/3K2k1/4p3/4P3/8/8/8 w", 1);
    agree_on_wall("k7/8/8/8/3p4/8/4P3/4K3 w", 2);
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
