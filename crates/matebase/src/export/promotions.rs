//! Hands each ending's results on to the endings that promote into it, so that those need not solve it again.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::chess::{Error, Material};
use crate::cpu::Cpu;
use crate::job::{Goal, Sources};
use crate::slice::{BlockMut, Layout, Measure, Metric, Scores, Slice, SliceMap, SliceScores};
use crate::store::{SMALL, Store};

/// A guess at how many times smaller a promotion's packed results are than its scores.
const PACKING: u64 = 8;

/// The promotions of the endings that are still to be exported.
pub(super) struct Promotions(Vec<PackedPromotion>);

/// The best results of a promotion's choices so far.
struct PackedPromotion {
    slice: Slice,
    choices: usize,
    /// The results, compressed block by block.
    blocks: Vec<Vec<u8>>,
}

impl Promotions {
    /// Small endings stay in memory anyway, so they get none.
    pub fn of(store: &Store, endings: &[Material]) -> Result<Promotions, Error> {
        let sources = Sources::new(store, Goal::FullDtz);
        let mut slices = BTreeSet::new();
        for &material in endings.iter().filter(|&&material| has_promotions(material)) {
            for slice in Slice::all(material) {
                let children = sources
                    .needs(slice)?
                    .slices
                    .into_iter()
                    .map(|(child, _)| child);
                slices
                    .extend(children.filter(|child| {
                        child.promoter().is_some() && child.material() == material
                    }));
            }
        }
        let begin = |slice: Slice| PackedPromotion {
            slice,
            choices: 0,
            blocks: Vec::new(),
        };
        Ok(Promotions(slices.into_iter().map(begin).collect()))
    }

    /// An estimate of the bytes that the promotions of an ending with so many cells take.
    pub fn bytes(material: Material, cells: u64) -> u64 {
        // Each pawn has six ranks beside his last, on which only one side is to move.
        let promoted = material.pawns() as u64 * cells / 12;
        if has_promotions(material) {
            promoted / PACKING
        } else {
            0
        }
    }

    /// Takes in the choices that lead to `material`, whose slices are among the `solved`.
    pub fn offer(
        &mut self,
        cpu: Cpu,
        sources: &Sources,
        material: Material,
        solved: &SliceMap,
    ) -> Result<(), Error> {
        let mut offers = Vec::new();
        for promotions in self.0.chunk_by_mut(|a, b| a.slice.ending == b.slice.ending) {
            if promotions[0]
                .slice
                .material()
                .children()
                .contains(&material)
            {
                offers.extend(promotions);
            }
        }
        cpu.try_for_each(offers.into_iter(), |promotion| {
            let mut choices = sources.choices(promotion.slice).into_iter();
            let Some(choice) =
                choices.find(|choice| choice.location().slice.material() == material)
            else {
                return Ok(());
            };
            let location = choice.location();
            let scores = solved[&location.slice].get(Metric::Dtz);
            let view = scores.and_then(|scores| scores.view(&choice.lineup, &location));
            let layout = sources.layout(promotion.slice.ending);
            let mut best = promotion.unpack(cpu, &layout)?;
            let view = view.expect("an ending is solved for both sides to move");
            view.lower(cpu, &layout, &choice.lineup, &mut best);
            promotion.blocks = cpu.map(best.blocks_mut().collect(), pack);
            promotion.choices += 1;
            Ok(())
        })
    }

    /// Gives up an ending's promotions. One that lacks a choice is left out, as when that ending had its files already.
    pub fn take(
        &mut self,
        cpu: Cpu,
        sources: &Sources,
        material: Material,
    ) -> Result<SliceMap, Error> {
        let mut taken = Vec::from_iter(
            self.0
                .extract_if(.., |promotion| promotion.slice.material() == material),
        );
        taken.retain(|promotion| promotion.choices == sources.choices(promotion.slice).len());
        let layout = sources.layout(material.into());
        let slices = cpu.try_map(taken, |promotion| {
            let turn = sources.choices(promotion.slice)[0].turn;
            let scores = promotion.unpack(cpu, &layout)?;
            let scores = SliceScores::of_side(layout.clone(), Measure::FULL_DTZ, turn, scores);
            Ok::<_, Error>((promotion.slice, Arc::new(scores.into())))
        })?;
        Ok(slices.into_iter().collect())
    }
}

impl PackedPromotion {
    fn unpack(&self, cpu: Cpu, layout: &Layout) -> Result<Scores, Error> {
        let mut scores = Scores::new(layout)?;
        cpu.for_each(
            scores.blocks_mut().zip(&self.blocks).collect(),
            |(mut block, packed)| {
                let [low, _] = block.bytes_mut(false);
                lz4_flex::decompress_into(packed, low)
                    .expect("the block was packed from as many bytes");
            },
        );
        Ok(scores)
    }
}

fn has_promotions(material: Material) -> bool {
    material.men() > SMALL && material.pawns() > 0
}

/// Behind a promotion only the results matter, and those compress far better than distances.
fn pack(block: BlockMut) -> Vec<u8> {
    let [low, _] = block.bytes();
    let mut results = Vec::with_capacity(low.len());
    for first in (0..low.len()).step_by(64) {
        results.extend(
            block
                .word(first)
                .map(|score| score.shortest_alike().0 as u8),
        );
    }
    let mut packed = lz4_flex::compress(&results);
    packed.shrink_to_fit();
    packed
}
