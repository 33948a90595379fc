//! Reads files that gzip or zstd has compressed.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use matebase_coach::input::Format;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The bytes of a file, unpacked if its first ones say so.
pub(crate) fn unpack(mut reader: impl BufRead + 'static) -> io::Result<Box<dyn BufRead>> {
    let start = reader.fill_buf()?;
    let (decoder, packer): (Box<dyn Read>, _) = match Format::of(start) {
        Some(Format::Gzip) => (Box::new(MultiGzDecoder::new(reader)), "gzip"),
        Some(Format::Zstd) => {
            let frame = FrameDecoder::new();
            (Box::new(Frames { reader, frame }), "zstd")
        }
        // A terminal gives its end only once.
        _ if start.is_empty() => return Ok(Box::new(io::empty())),
        _ => return Ok(Box::new(reader)),
    };
    Ok(Box::new(BufReader::new(Unpacked { decoder, packer })))
}

/// A decoder whose errors say what they mean to the user.
struct Unpacked {
    decoder: Box<dyn Read>,
    packer: &'static str,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let packer = self.packer;
            let text = format!(
                "the {packer} data is cut off or damaged, so the rest is not read ({error})"
            );
            io::Error::new(error.kind(), text)
        })
    }
}

/// All the frames of a zstd file. ruzstd reads one, and Lichess's files have many.
struct Frames<R> {
    reader: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Frames<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.reader) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let mut skipped = self.reader.by_ref().take(length.into());
                io::copy(&mut skipped, &mut io::sink()).map(drop)
            }
            started => started.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            let checksum = self.frame.get_checksum_from_data();
            if !self.frame.is_finished() {
                let block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame
                    .decode_blocks(&mut self.reader, block)
                    .map_err(io::Error::other)?;
            } else if checksum.is_some() && checksum != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("wrong checksum"));
            } else if self.reader.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.start_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}
