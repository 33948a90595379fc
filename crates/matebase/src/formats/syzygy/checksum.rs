//! The checksum that ends a Syzygy file, as the generator's `tbcheck` works it out.
//!
//! Each 16 MiB are hashed by CityHashCrc256 of version 1.0.3, and those hashes together by CityHashCrc128.

use std::array;
use std::num::Wrapping;

pub(super) const CHECKSUM_BYTES: usize = 16;

const CHUNK: usize = 16 << 20;
/// Up to this many bytes, CityHashCrc128 is plain CityHash128.
const LONGEST_PLAIN: usize = 900;
/// A step takes in one word for each lane.
const LANES: usize = 5;
const STEP: usize = 8 * LANES;
const ROUND: usize = 6 * STEP;
/// No CRC bears on a later step, so the words of this many steps are gathered for one call.
const STEPS_PER_CRC: usize = 1024;
const PRIME: Word = Wrapping(0xc3a5_c85c_97cb_3127);

type Word = Wrapping<u64>;

#[derive(Default)]
pub(super) struct Checksum {
    /// The bytes that are not hashed yet, fewer than a chunk.
    pending: Vec<u8>,
    chunk_hashes: Vec<u8>,
}

impl Checksum {
    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (taken, rest) = bytes.split_at(bytes.len().min(CHUNK - self.pending.len()));
            self.pending.extend_from_slice(taken);
            if self.pending.len() == CHUNK {
                self.end_chunk();
            }
            bytes = rest;
        }
    }

    pub fn finish(mut self) -> [u8; CHECKSUM_BYTES] {
        if !self.pending.is_empty() {
            self.end_chunk();
        }
        let [first, second] = if self.chunk_hashes.len() <= LONGEST_PLAIN {
            let hash = cityhash_rs::cityhash_103_128(&self.chunk_hashes);
            [(hash >> 64) as u64, hash as u64]
        } else {
            let [_, _, first, second] = city_crc_256(&self.chunk_hashes);
            [first, second]
        };
        (u128::from(second) << 64 | u128::from(first)).to_le_bytes()
    }

    fn end_chunk(&mut self) {
        let hash = city_crc_256(&self.pending).map(u64::to_le_bytes);
        self.chunk_hashes.extend(hash.as_flattened());
        self.pending.clear();
    }
}

fn city_crc_256(bytes: &[u8]) -> [u64; 4] {
    let mut padded = [0; ROUND];
    let (bytes, seed) = if bytes.len() < ROUND {
        padded[..bytes.len()].copy_from_slice(bytes);
        (&padded[..], !(bytes.len() as u32))
    } else {
        (bytes, 0)
    };
    let len = Wrapping(bytes.len() as u64);
    let second_lane = word(bytes, 96) + PRIME;
    let start = [mix(second_lane, len), word(bytes, 120) * PRIME + len];
    let mut state = State {
        ring: [
            word(bytes, 56) + PRIME,
            second_lane,
            start[0],
            start[1],
            word(bytes, 184) + Wrapping(seed.into()),
            start[0] + start[1],
        ],
        crcs: [seed, 0, 0, 0, 0],
        gathered: Default::default(),
    };
    let (steps, rest) = bytes.as_chunks::<STEP>();
    let last = bytes.last_chunk().filter(|_| !rest.is_empty());
    let in_whole_rounds = bytes.len() / ROUND * (ROUND / STEP);
    for (number, step) in steps.iter().chain(last).enumerate() {
        state.step(step, number < in_whole_rounds && number % 2 == 0);
    }
    state.finish(start).map(|word| word.0)
}

struct State {
    /// Each lane is made from the next, and the last lane from what the first was a step earlier.
    ring: [Word; LANES + 1],
    /// By lane, the CRC-32C register of every value that it has had but the `gathered` ones.
    crcs: [u32; LANES],
    gathered: [Vec<u8>; LANES],
}

impl State {
    /// A light step leaves out the multiplication.
    fn step(&mut self, bytes: &[u8; STEP], is_light: bool) {
        let (rotations, factor) = if is_light {
            ([40, 26, 40, 32, 24], Wrapping(1))
        } else {
            ([41, 27, 41, 33, 25], PRIME)
        };
        let old = self.ring;
        for (lane, rotation) in rotations.into_iter().enumerate() {
            let rotated = Wrapping(old[lane + 1].0.rotate_right(rotation));
            self.ring[lane] = rotated * factor + word(bytes, 8 * lane);
            self.gathered[lane].extend_from_slice(&self.ring[lane].0.to_le_bytes());
        }
        self.ring[LANES] = old[0];
        if self.gathered[0].len() == 8 * STEPS_PER_CRC {
            self.update_crcs();
        }
    }

    fn update_crcs(&mut self) {
        for (crc, gathered) in self.crcs.iter_mut().zip(&mut self.gathered) {
            // The standard CRC inverts its register before and after, and CityHash does not.
            *crc = !crc32c::crc32c_append(!*crc, gathered);
            gathered.clear();
        }
    }

    fn finish(mut self, start: [Word; 2]) -> [Word; 4] {
        self.update_crcs();
        let ring = self.ring;
        let crcs: [Word; LANES] = array::from_fn(|lane| Wrapping(self.crcs[lane].into()));
        let [early, late] = [1, 3].map(|lane| (crcs[lane] << 32) + crcs[lane + 1]);
        let lanes = [
            mix(ring[0], late),
            ring[1] + early,
            mix(ring[2], crcs[0]) + crcs[3],
            mix(ring[3], ring[4] + start[0]),
        ];
        let outer = mix(lanes[0], lanes[3]) + late + ring[4];
        let inner = mix(lanes[1], lanes[2]) + lanes[0];
        let rest = mix(late + ring[4], crcs[3] + mix(early, ring[LANES])) + lanes[2];

        let scramble = |word: Word| fold(word * PRIME) * PRIME;
        let first = outer + inner + rest + early;
        let second = scramble(lanes[0] + rest) + lanes[1];
        let third = scramble(second) + lanes[2];
        let fourth = scramble(third + outer);
        let mut sum = Wrapping(0);
        [first, second + start[1], third, fourth].map(|term| {
            sum += term;
            sum
        })
    }
}

fn word(bytes: &[u8], start: usize) -> Word {
    let word: u64 = bytemuck::pod_read_unaligned(&bytes[start..start + 8]);
    Wrapping(u64::from_le(word))
}

/// CityHash's way to make one word of two.
fn mix(first: Word, second: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    let round = |word: Word| fold((word ^ second) * FACTOR);
    round(round(first)) * FACTOR
}

fn fold(word: Word) -> Word {
    word ^ word >> 47
}
