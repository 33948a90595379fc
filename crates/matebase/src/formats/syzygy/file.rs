//! Which files there are, and how their parts are laid out.

use std::io::{self, Write};

use super::blocks::Packed;
use super::checksum::Checksum;
use super::order::Order;
use crate::chess::materials::MAX_MEN;
use crate::chess::{Error, Material};

/// Blocks start at a multiple of this, and so does the checksum.
pub(super) const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// The file that says who wins.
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

    pub(super) fn magic(self) -> [u8; 4] {
        match self {
            Kind::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Kind::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// The byte after the magic number: whether both sides to move are stored, whether there are pawns, and how many men.
pub(super) fn layout_byte(material: Material) -> u8 {
    u8::from(!material.is_even())
        | u8::from(material.pawns() > 0) << 1
        | (material.men() as u8) << 4
}

/// Writes a whole file. `files` has, for each file of the leading pawn, the part of each side to move that is stored.
pub(super) fn write(
    out: &mut dyn Write,
    kind: Kind,
    material: Material,
    files: &[Vec<Stored>],
) -> io::Result<()> {
    let mut out = Output {
        out,
        len: 0,
        checksum: Checksum::default(),
    };
    out.put(&kind.magic())?;
    out.put(&[layout_byte(material)])?;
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
    out.out.write_all(&out.checksum.finish())
}

struct Output<'a> {
    out: &'a mut dyn Write,
    len: usize,
    checksum: Checksum,
}

impl Output<'_> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len();
        self.checksum.update(bytes);
        self.out.write_all(bytes)
    }

    fn align(&mut self, multiple: usize) -> io::Result<()> {
        self.put(&[0; ALIGNMENT][..self.len.next_multiple_of(multiple) - self.len])
    }
}
