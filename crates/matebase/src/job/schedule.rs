//! Which slices a job must solve, in which order, and how much memory that takes.

use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::{DtzNeed, Goal, Need};
use super::sources::Sources;
use crate::chess::{ByColor, Error, Material};
use crate::slice::{Layout, Slice, SliceMap, SolvedSlice};
use crate::sort;
use crate::store::{RowCache, SMALL};

/// A slice with fewer blocks keeps both sides to move, needed or not: they cost little, and a game will want them.
const LARGE_SLICE: usize = 64;

pub(crate) struct Schedule {
    pub(super) waves: Vec<Wave>,
    /// The slices that are needed and are there already.
    pub(super) known: SliceMap,
    /// The most bytes in use at once, if every slice turns out to be deep.
    pub memory: u64,
    /// A measure of the time that the job takes.
    pub work: u64,
}

/// Slices of one material that need only those of earlier waves.
pub(super) struct Wave {
    pub tasks: Vec<Task>,
    /// The slices that no later wave needs.
    pub done_with: Vec<Slice>,
    /// The bytes that the wave adds while it runs.
    pub memory: u64,
    pub work: u64,
    /// Some exits lead into a file.
    pub reads: bool,
}

pub(super) struct Task {
    pub slice: Slice,
    sides: ByColor<bool>,
    /// What is known of the slice so far, if that has these sides to move.
    begun: Option<Weak<SolvedSlice>>,
    pub dtz: DtzNeed,
    /// The promotions that the slice is a choice of. Each takes its part at once, so that the four are never in memory
    /// together.
    pub promotions: Vec<Slice>,
}

impl Wave {
    /// How many sides of slices the solver writes scores for. A promotion's scores do not come from the solver.
    pub fn sides(&self) -> usize {
        let solved = self
            .tasks
            .iter()
            .filter(|task| task.slice.promoter().is_none());
        solved.map(|task| count(task.sides) as usize).sum()
    }
}

impl Task {
    /// Where the task's scores go. The task itself holds none, so that they are freed once the job is done with them.
    pub fn solved(&self) -> Arc<SolvedSlice> {
        let begun = self.begun.as_ref().and_then(Weak::upgrade);
        begun.unwrap_or_else(|| Arc::new(SolvedSlice::new(self.sides)))
    }
}

/// What solving one slice takes beside its scores: planes, and seeds, which moves of fixed men make many.
pub(crate) fn working_bytes(layout: &Layout) -> u64 {
    layout.side_bytes() * if layout.ending.has_fixed_men() { 4 } else { 2 }
}

impl Schedule {
    /// The schedule for some `roots`, which are left for the caller when the job is done.
    pub fn new(
        sources: &Sources,
        roots: &[(Slice, Need)],
        threads: usize,
    ) -> Result<Schedule, Error> {
        let mut graph = Graph {
            sources,
            nodes: Vec::new(),
            numbers: FxHashMap::default(),
            unexplored: Vec::new(),
        };
        for &(slice, need) in roots {
            let root = graph.require(slice, need);
            graph.nodes[root].last_wave = usize::MAX;
        }
        while let Some(number) = graph.unexplored.pop() {
            graph.explore(number)?;
        }
        let waves = graph.waves();
        graph.note_last_uses(&waves);
        Ok(graph.schedule(&waves, threads))
    }
}

struct Graph<'a> {
    sources: &'a Sources<'a>,
    nodes: Vec<Node>,
    numbers: FxHashMap<Slice, usize>,
    unexplored: Vec<usize>,
}

struct Node {
    slice: Slice,
    need: Need,
    known: Option<Arc<SolvedSlice>>,
    side_bytes: u64,
    is_task: bool,
    children: Vec<u32>,
    /// How many of the slice's exits lead into a file.
    read: usize,
    promotions: Vec<usize>,
    last_wave: usize,
}

impl Graph<'_> {
    fn require(&mut self, slice: Slice, need: Need) -> usize {
        let number = *self.numbers.entry(slice).or_insert(self.nodes.len());
        if number == self.nodes.len() {
            self.nodes.push(self.node(slice, need));
        }
        let node = &mut self.nodes[number];
        node.need = node.need.and(need);
        let is_met = |known: &Arc<SolvedSlice>| node.need.is_met(self.sources.goal, known);
        if !node.is_task && !node.known.as_ref().is_some_and(is_met) {
            node.is_task = true;
            self.unexplored.push(number);
        }
        number
    }

    fn node(&self, slice: Slice, mut need: Need) -> Node {
        let layout = self.sources.layout(slice.ending);
        if slice.promoter().is_none() && layout.blocks() < LARGE_SLICE {
            need.sides = ByColor::new(true, true);
        }
        Node {
            slice,
            need,
            known: self.sources.known(slice),
            side_bytes: layout.side_bytes(),
            is_task: false,
            children: Vec::new(),
            read: 0,
            promotions: Vec::new(),
            last_wave: 0,
        }
    }

    fn explore(&mut self, number: usize) -> Result<(), Error> {
        let slice = self.nodes[number].slice;
        let needs = self.sources.needs(slice)?;
        self.nodes[number].read = needs.read;
        for (child, need) in needs.slices {
            let child = self.require(child, need);
            self.nodes[number].children.push(child as u32);
            if slice.promoter().is_some() {
                self.nodes[child].promotions.push(number);
            }
        }
        Ok(())
    }

    /// The tasks, a material at a time. Going depth first lets each be dropped soon after it is solved.
    fn waves(&self) -> Vec<Vec<usize>> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        for node in self.nodes.iter().filter(|node| node.is_task) {
            children_first(node.slice.material(), &mut seen, &mut order);
        }
        // The small materials come first, so that the large can hand their workspace on.
        sort::by_key(&mut order, |material| material.men() > SMALL);
        let ranks: FxHashMap<Material, usize> = order.into_iter().zip(0..).collect();
        let tasks = self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.is_task);
        let mut tasks: Vec<_> = tasks
            .map(|(number, node)| ((ranks[&node.slice.material()], node.slice.height()), number))
            .collect();
        sort::by(&mut tasks, Ord::cmp);
        let waves = tasks.chunk_by(|(a, _), (b, _)| a == b);
        waves
            .map(|wave| wave.iter().map(|&(_, number)| number).collect())
            .collect()
    }

    fn note_last_uses(&mut self, waves: &[Vec<usize>]) {
        let mut lasts: Vec<usize> = (0..waves.len()).collect();
        // The DTZ of a slice with a castling right may be asked for late, and needs the DTZ of its material's other
        // slices.
        for wave in (1..waves.len()).rev() {
            let [earlier, later] =
                [wave - 1, lasts[wave]].map(|wave| self.nodes[waves[wave][0]].slice);
            if later.ending.castling.any() && earlier.material() == later.material() {
                lasts[wave - 1] = lasts[wave];
            }
        }
        for (wave, last) in waves.iter().zip(lasts) {
            for &number in wave {
                let is_promotion = self.nodes[number].slice.promoter().is_some();
                let children = std::mem::take(&mut self.nodes[number].children);
                for used in children
                    .into_iter()
                    .map(|child| child as usize)
                    .chain([number])
                {
                    let node = &mut self.nodes[used];
                    let has_given_its_part = is_promotion && used != number && node.is_task;
                    if !has_given_its_part {
                        node.last_wave = node.last_wave.max(last);
                    }
                }
            }
        }
    }

    fn schedule(&self, waves: &[Vec<usize>], threads: usize) -> Schedule {
        let known = self.nodes.iter().filter(|node| !node.is_task);
        let mut schedule = Schedule {
            waves: waves.iter().map(|wave| self.wave(wave, threads)).collect(),
            known: known
                .filter_map(|node| Some((node.slice, node.known.clone()?)))
                .collect(),
            memory: 0,
            work: 0,
        };
        let mut freed = vec![0; waves.len()];
        let mut held = 0;
        for node in &self.nodes {
            held += if node.is_task { 0 } else { self.bytes(node) };
            if let Some(wave) = schedule.waves.get_mut(node.last_wave) {
                wave.done_with.push(node.slice);
                freed[node.last_wave] += self.bytes(node);
            }
        }
        schedule.memory = held;
        let mut begun = FxHashSet::default();
        for ((numbers, wave), freed) in waves.iter().zip(&schedule.waves).zip(freed) {
            let promotions = numbers
                .iter()
                .flat_map(|&number| &self.nodes[number].promotions);
            let new = numbers
                .iter()
                .chain(promotions)
                .filter(|&&number| begun.insert(number));
            held += new
                .map(|&number| self.bytes(&self.nodes[number]))
                .sum::<u64>();
            schedule.memory = schedule
                .memory
                .max(held + self.working_bytes(numbers, threads));
            schedule.work += wave.work;
            held -= freed;
        }
        schedule
    }

    fn wave(&self, numbers: &[usize], threads: usize) -> Wave {
        let mut wave = Wave {
            tasks: Vec::new(),
            done_with: Vec::new(),
            memory: self.working_bytes(numbers, threads),
            work: 0,
            reads: self.reads(numbers),
        };
        for node in numbers.iter().map(|&number| &self.nodes[number]) {
            let reusable = node
                .known
                .as_ref()
                .filter(|known| node.need.has_sides(known));
            wave.memory += node.side_bytes * count(node.need.sides);
            wave.work += node.side_bytes;
            wave.tasks.push(Task {
                slice: node.slice,
                sides: node.need.sides,
                begun: reusable.map(Arc::downgrade),
                dtz: node.need.dtz,
                promotions: node
                    .promotions
                    .iter()
                    .map(|&number| self.nodes[number].slice)
                    .collect(),
            });
        }
        wave
    }

    /// The most bytes that a node's scores take.
    fn bytes(&self, node: &Node) -> u64 {
        if let Some(known) = node.known.as_ref().filter(|_| !node.is_task) {
            return known.bytes();
        }
        // No ending of so few men is deep.
        let may_need_dtz = node.need.dtz > DtzNeed::IfDeep || node.slice.material().men() > SMALL;
        let metrics = if self.sources.goal == Goal::Both && may_need_dtz {
            2
        } else {
            1
        };
        node.side_bytes * count(node.need.sides) * metrics
    }

    fn working_bytes(&self, wave: &[usize], threads: usize) -> u64 {
        let bytes = |&number: &usize| {
            let node = &self.nodes[number];
            let layout = self.sources.layout(node.slice.ending);
            let phase = if self.sources.goal == Goal::UnderRule {
                2 * node.side_bytes
            } else {
                0
            };
            working_bytes(&layout) + phase + node.side_bytes * node.read as u64
        };
        let largest = wave.iter().map(bytes).max().unwrap_or(0);
        if self.reads(wave) {
            largest + RowCache::BYTES
        } else {
            largest * wave.len().min(threads) as u64
        }
    }

    fn reads(&self, wave: &[usize]) -> bool {
        wave.iter().any(|&number| self.nodes[number].read > 0)
    }
}

fn count(sides: ByColor<bool>) -> u64 {
    sides.iter().map(|&side| u64::from(side)).sum()
}

fn children_first(material: Material, seen: &mut FxHashSet<Material>, order: &mut Vec<Material>) {
    if seen.insert(material) {
        for child in material.children() {
            children_first(child, seen, order);
        }
        order.push(material);
    }
}
