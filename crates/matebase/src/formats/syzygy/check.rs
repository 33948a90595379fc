//! Tells whether a Syzygy file, whoever wrote it, is whole and is what its name says.

use std::io::{self, Read};

use xxhash_rust::xxh3::Xxh3;

use super::checksum::{CHECKSUM_BYTES, Checksum};
use super::file::{ALIGNMENT, Kind, layout_byte};
use super::order::piece_code;
use crate::chess::{Color, Material, Role};

const BUFFER: u64 = 1 << 20;

/// Reads all `len` bytes of a file, and says what is wrong with it, if anything is.
pub(crate) fn find_damage(
    file: &mut dyn Read,
    len: u64,
    kind: Kind,
    material: Material,
) -> io::Result<Option<&'static str>> {
    const NOT_WHOLE: &str = "it is not a whole Syzygy file";
    if len < ALIGNMENT as u64 || len % ALIGNMENT as u64 != CHECKSUM_BYTES as u64 {
        return Ok(Some(NOT_WHOLE));
    }
    let mut head = [0; ALIGNMENT];
    file.read_exact(&mut head)?;
    let Some(header) = head.strip_prefix(&kind.magic()) else {
        return Ok(Some(NOT_WHOLE));
    };
    if !names(header, material) {
        return Ok(Some("it holds another ending"));
    }
    let is_sound = has_its_checksum(&mut head.chain(file), len)?;
    Ok((!is_sound).then_some("it fails its checksum"))
}

/// Whether a header lists the men of this material, in any order and with either side as White.
fn names(header: &[u8], material: Material) -> bool {
    let has_pawns = |color| material.count(color, Role::Pawn) > 0;
    let digits = 1 + usize::from(Color::BOTH.into_iter().all(has_pawns));
    let men = &header[1 + digits..][..material.men()];
    let mut listed: Vec<u8> = men.iter().map(|byte| byte & 15).collect();
    listed.sort_unstable();
    let is_listed = |flip: bool| {
        let pieces = material.pieces().map(|man| man.flipped_if(flip));
        let mut codes: Vec<u8> = pieces.map(piece_code).collect();
        codes.sort_unstable();
        codes == listed
    };
    header[0] == layout_byte(material) && (is_listed(false) || is_listed(true))
}

/// The files that Matebase 0.1 exported end in their XXH128 instead of the generator's checksum.
fn has_its_checksum(file: &mut dyn Read, len: u64) -> io::Result<bool> {
    let mut checksum = Checksum::default();
    let mut xxh128 = Xxh3::new();
    let mut left = len - CHECKSUM_BYTES as u64;
    let mut buffer = vec![0; left.min(BUFFER) as usize];
    while left > 0 {
        let bytes = &mut buffer[..left.min(BUFFER) as usize];
        file.read_exact(bytes)?;
        checksum.update(bytes);
        xxh128.update(bytes);
        left -= bytes.len() as u64;
    }
    let mut stored = [0; CHECKSUM_BYTES];
    file.read_exact(&mut stored)?;
    Ok(stored == checksum.finish() || stored == xxh128.digest128().to_be_bytes())
}
