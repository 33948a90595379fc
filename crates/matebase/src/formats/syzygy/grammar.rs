//! The symbols in which a part is spelled: each is a value, or a pair of others.
//!
//! The symbols are learnt in rounds, from samples. A round spells its sample, keeps the symbols that were used most, and
//! joins those that were most often neighbours. So they suit the parser, and make use of the cells that are free.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::parser::{LONGEST, Parser};
use crate::cpu::Cpu;

/// The most symbols. Their numbers have twelve bits, and the last marks a value.
pub(super) const MOST_SYMBOLS: usize = 4095;
/// The deepest that pairs nest, as shakmaty-syzygy refuses more.
const DEEPEST: u8 = 16;
/// A sample is made of stretches of this many cells.
const STRETCH: usize = 2048;
const FEWEST_STRETCHES: usize = 32;
/// A sample should have each symbol about so often.
const USES_PER_SYMBOL: usize = 48;
/// A symbol's uses count this many times a new pair's, as pairs overlap, and among so many pairs some are just lucky.
const INCUMBENCY: usize = 3;
/// A symbol takes three bytes, and each use saves about half a byte.
const USES_TO_PAY: usize = 8;

pub(super) struct Symbol {
    pub values: Vec<u8>,
    /// The symbol's two halves, or `None` for a single value.
    pub pair: Option<[u16; 2]>,
    depth: u8,
    /// How often the last sample had the symbol.
    uses: usize,
}

pub(super) struct Grammar {
    /// The symbols, with first the single values in order. A pair comes after its halves.
    pub symbols: Vec<Symbol>,
    values: u8,
    /// The bits for each cell that the last sample took.
    pub bits_per_cell: f64,
}

/// How much work goes into a grammar.
pub(super) struct Effort {
    pub symbols: usize,
    pub rounds: usize,
    /// The most in one round's sample.
    pub cells: usize,
}

/// A symbol that the next round may have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    Kept(u16),
    Joined([u16; 2]),
}

impl Grammar {
    /// Learns a grammar from a sample. `cells` stand for a part of `total` cells, with `values` different values.
    pub fn learn(cpu: Cpu, cells: &[Cell], total: usize, values: u8, effort: &Effort) -> Grammar {
        let stretches: Vec<&[Cell]> = cells.chunks(STRETCH).collect();
        // Steps of the golden ratio spread any number of stretches evenly.
        let spread = |step: u64| step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let mut unseen = (0..).map(|step| ((spread(step) * stretches.len() as u64) >> 32) as usize);
        let most = effort.cells.div_ceil(STRETCH);
        let mut grammar = Grammar::of_values(values);
        let mut wanted = FEWEST_STRETCHES;
        for round in (0..effort.rounds).rev() {
            let sample: Vec<&[Cell]> = if wanted.min(most) >= stretches.len() {
                stretches.clone()
            } else {
                unseen
                    .by_ref()
                    .take(wanted.min(most))
                    .map(|place| stretches[place])
                    .collect()
            };
            let sampled: usize = sample.iter().map(|cells| cells.len()).sum();
            let parser = grammar.parser(cpu);
            let texts = cpu.map(sample, |cells| parser.parse(cpu.level, cells));
            grammar.count(&texts, sampled);
            if round == 0 {
                break;
            }
            let size = (grammar.symbols.len() * 8 / 5 + 24).min(effort.symbols);
            grammar = grammar.next(cpu, &texts, size, (USES_TO_PAY * sampled / total).max(2));
            let spelled: usize = texts.iter().map(Vec::len).sum();
            wanted = (USES_PER_SYMBOL * size * texts.len() / spelled).max(FEWEST_STRETCHES);
        }
        grammar
    }

    /// A parser that prefers the longest symbols, and of those the commonest.
    pub fn parser(&self, cpu: Cpu) -> Parser {
        let mut ranked: Vec<(u16, &Symbol)> = (0..).zip(&self.symbols).collect();
        ranked.sort_by_key(|(_, symbol)| Reverse((symbol.values.len(), symbol.uses)));
        let symbols = ranked
            .into_iter()
            .map(|(number, symbol)| (number, &symbol.values[..]));
        Parser::new(cpu, self.values, &Vec::from_iter(symbols))
    }

    fn of_values(values: u8) -> Grammar {
        let symbol = |value: u8| Symbol {
            values: vec![value],
            pair: None,
            depth: 0,
            uses: 0,
        };
        Grammar {
            symbols: (0..values).map(symbol).collect(),
            values,
            bits_per_cell: 0.0,
        }
    }

    fn count(&mut self, texts: &[Vec<u16>], cells: usize) {
        self.symbols.iter_mut().for_each(|symbol| symbol.uses = 0);
        for &symbol in texts.iter().flatten() {
            self.symbols[usize::from(symbol)].uses += 1;
        }
        let all: usize = texts.iter().map(Vec::len).sum();
        let bits = |symbol: &Symbol| {
            symbol.uses as f64 * (all as f64 / symbol.uses.max(1) as f64).log2().max(1.0)
        };
        self.bits_per_cell = self.symbols.iter().map(bits).sum::<f64>() / cells as f64;
    }

    /// The next grammar, with up to `size` symbols, each of which `texts` could use at least `least` times.
    fn next(&self, cpu: Cpu, texts: &[Vec<u16>], size: usize, least: usize) -> Grammar {
        let kept = (0..)
            .zip(&self.symbols)
            .map(|(number, symbol)| (INCUMBENCY * symbol.uses, Candidate::Kept(number)));
        let joined = common_pairs(cpu, texts, least)
            .into_iter()
            .map(|(pair, uses)| (uses, Candidate::Joined(pair)));
        let mut candidates: Vec<_> = kept
            .chain(joined)
            .filter(|&(merit, _)| merit >= least)
            .collect();
        candidates.sort_unstable_by_key(|&(merit, candidate)| (Reverse(merit), candidate));

        let mut next = Successor::new(self);
        for (merit, candidate) in candidates {
            let before = next.grammar.symbols.len();
            match candidate {
                Candidate::Kept(number) => drop(next.keep(number)),
                Candidate::Joined(pair) => next.join(pair, merit),
            }
            if next.grammar.symbols.len() > size {
                next.grammar.symbols.truncate(before);
                break;
            }
        }
        next.grammar
    }
}

/// The pairs of symbols that are neighbours at least `least` times, in no set order, each with how often.
fn common_pairs(cpu: Cpu, texts: &[Vec<u16>], least: usize) -> Vec<([u16; 2], usize)> {
    // Each thread counts the pairs with its own left symbols, so no counts have to be merged.
    let shares = cpu.threads.next_power_of_two();
    let count = |share: usize| {
        let mut uses: FxHashMap<[u16; 2], usize> = FxHashMap::default();
        let mut own = Vec::new();
        uses.reserve(texts.iter().map(Vec::len).sum::<usize>() / (2 * shares));
        for text in texts {
            // No branch could guess whose pair comes next.
            own.resize(text.len(), [0; 2]);
            let mut len = 0;
            for &pair in text.array_windows() {
                own[len] = pair;
                len += usize::from(usize::from(pair[0]) & (shares - 1) == share);
            }
            own[..len]
                .iter()
                .for_each(|&pair| *uses.entry(pair).or_default() += 1);
        }
        Vec::from_iter(uses.into_iter().filter(|&(_, uses)| uses >= least))
    };
    cpu.map((0..shares).collect(), count).concat()
}

/// The next round's grammar, while it is made.
struct Successor<'a> {
    old: &'a Grammar,
    grammar: Grammar,
    /// For each old symbol, its new number if it has one.
    renumbered: Vec<Option<u16>>,
    by_values: FxHashMap<Vec<u8>, u16>,
}

impl<'a> Successor<'a> {
    fn new(old: &'a Grammar) -> Successor<'a> {
        let mut grammar = Grammar::of_values(old.values);
        for (new, old) in grammar.symbols.iter_mut().zip(&old.symbols) {
            new.uses = old.uses;
        }
        Successor {
            old,
            grammar,
            renumbered: vec![None; old.symbols.len()],
            by_values: FxHashMap::default(),
        }
    }

    /// Takes over an old symbol and all that it is made of. Gives its new number.
    fn keep(&mut self, number: u16) -> u16 {
        let old = &self.old.symbols[usize::from(number)];
        let Some(pair) = old.pair else {
            return number;
        };
        if let Some(new) = self.renumbered[usize::from(number)] {
            return new;
        }
        let new = self.add(old.values.clone(), pair, old.depth, old.uses);
        self.renumbered[usize::from(number)] = Some(new);
        new
    }

    fn join(&mut self, pair: [u16; 2], uses: usize) {
        let [left, right] = pair.map(|half| &self.old.symbols[usize::from(half)]);
        let depth = left.depth.max(right.depth) + 1;
        if left.values.len() + right.values.len() <= LONGEST && depth <= DEEPEST {
            self.add(
                [&left.values[..], &right.values].concat(),
                pair,
                depth,
                uses,
            );
        }
    }

    /// Adds a symbol, whose `pair` has old numbers. A symbol with the same values serves instead, unless it nests
    /// deeper.
    fn add(&mut self, values: Vec<u8>, pair: [u16; 2], depth: u8, uses: usize) -> u16 {
        if let Some(&same) = self.by_values.get(&values)
            && self.grammar.symbols[usize::from(same)].depth <= depth
        {
            return same;
        }
        let pair = Some(pair.map(|half| self.keep(half)));
        let number = self.grammar.symbols.len() as u16;
        self.by_values.insert(values.clone(), number);
        self.grammar.symbols.push(Symbol {
            values,
            pair,
            depth,
            uses,
        });
        number
    }
}
