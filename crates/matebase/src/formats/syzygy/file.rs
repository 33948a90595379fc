//! Which files there are, and how their parts are laid out.

use std::io::{self, Write};

use xxhash_rust::xxh3::Xxh3;

use super::blocks::Packed;
use super::order::Order;
use crate::chess::materials::MAX_MEN;
use crate::chess::{Error, Material};

/// Blocks start at a multiple of this, and so does the checksum.
const ALIGNMENT: usize = 64;
const CHECKSUM_BYTES: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Who wins.
    Wdl,
    Dtz,
}

/// A part, as it goes into its file.
pub(super) struct Stored {
    pub order: Order,
    pub packed: Packed,
    /// The lists of a DTZ part, each after its length.
    pub map: Vec<u8>,
}

/// Refuses a material whose files cannot be written.
pub(crate) fn check_material(material: Material) -> Result<(), Error> {
    let reason = match material.men() {
        _ if material.is_kingless() => "Syzygy files need two kings",
        ..=2 => "readers know that it is drawn, and want no file",
        MAX_MEN if material.pawns() > 0 => "six men are exported only without pawns",
        3..=MAX_MEN => return Ok(()),
        _ => "the limit is six men",
    };
    Err(Error::Material {
        cause: format!("{material} cannot be exported: {reason}"),
    })
}

impl Kind {
    pub const BOTH: [Kind; 2] = [Kind::Wdl, Kind::Dtz];

    pub fn extension(self) -> &'static str {
        match self {
            Kind::Wdl => "rtbw",
            Kind::Dtz => "rtbz",
        }
    }

    /// Whether readers will accept a file that starts so, and has so many bytes.
    pub fn looks_whole(self, start: &[u8], len: u64) -> bool {
        start.starts_with(&self.magic())
            && len > CHECKSUM_BYTES
            && len % ALIGNMENT as u64 == CHECKSUM_BYTES
    }

    fn magic(self) -> [u8; 4] {
        match self {
            Kind::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Kind::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// `files` has, for each file of the leading pawn, the part of each side to move that is stored.
pub(super) fn write(
    out: &mut dyn Write,
    kind: Kind,
    material: Material,
    files: &[Vec<Stored>],
) -> io::Result<()> {
    let mut out = Output {
        out,
        len: 0,
        hash: Xxh3::new(),
    };
    out.put(&kind.magic())?;
    out.put(&[u8::from(!material.is_even())
        | u8::from(material.pawns() > 0) << 1
        | (material.men() as u8) << 4])?;
    for sides in files {
        let [white, black] = [0, sides.len() - 1].map(|side| sides[side].order.nibbles());
        let bytes = white
            .iter()
            .zip(black)
            .map(|(white, black)| white | black << 4);
        out.put(&Vec::from_iter(bytes))?;
    }
    let parts = || files.iter().flatten();
    out.align(2)?;
    parts().try_for_each(|part| out.put(&part.packed.header))?;
    parts().try_for_each(|part| out.put(&part.map))?;
    out.align(2)?;
    parts().try_for_each(|part| out.put(&part.packed.index))?;
    parts().try_for_each(|part| out.put(&part.packed.lengths))?;
    for part in parts() {
        out.align(ALIGNMENT)?;
        out.put(&part.packed.blocks)?;
    }
    out.align(ALIGNMENT)?;
    // No reader looks at it. The generator's is a CityHash of version 1.0.3, which no portable library gives.
    out.put(&out.hash.digest128().to_be_bytes())
}

struct Output<'a> {
    out: &'a mut dyn Write,
    len: usize,
    hash: Xxh3,
}

impl Output<'_> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len();
        self.hash.update(bytes);
        self.out.write_all(bytes)
    }

    fn align(&mut self, multiple: usize) -> io::Result<()> {
        self.put(&[0; ALIGNMENT][..self.len.next_multiple_of(multiple) - self.len])
    }
}
