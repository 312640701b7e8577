//! The bytes of one strip or tile, as a stream.

use std::io::{self, BufRead, Read};

use fax::Color;
use fax::decoder::{DecodeStatus, Group4Decoder, pels};
use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::directory::{MOST_WHOLE_BYTES, Tag, TiffFile, too_large};
use super::page::{Chunks, Codec};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{PIECE_BYTES, ended_early};

/// Chunk number `nth`, whose rows have `row_bytes`.
pub fn open<'a>(
    file: &'a mut TiffFile,
    chunks: &Chunks,
    nth: usize,
    row_bytes: usize,
) -> Result<Box<dyn Read + 'a>, Error> {
    let offset = chunks.offsets[nth];
    let length = chunks.lengths[nth];
    if chunks.is_sparse(nth) {
        return Ok(Box::new(io::repeat(0)));
    }
    if offset == 0 {
        return Err(bad_volume("a strip or tile lies on the header of the TIFF"));
    }
    file.go_to(offset)?;
    Ok(match chunks.codec {
        Codec::Lzw => {
            let decoder = Configuration::with_tiff_size_switch(BitOrder::Msb, 8)
                .with_yield_on_full_buffer(true);
            Box::new(Lzw { input: (&mut file.input).take(length), decoder: decoder.build() })
        }
        Codec::PackBits => {
            Box::new(PackBits { input: (&mut file.input).take(length), left: 0, repeated: None })
        }
        Codec::Group4 => {
            let width = u16::try_from(chunks.columns)
                .map_err(|_| file.not_read("Group 4 rows of over 65,535 cells"))?;
            let decoder = Group4Decoder::new((&mut file.input).take(length).bytes(), width)?;
            Box::new(Group4 { decoder, width, row: io::Cursor::default() })
        }
        Codec::Jpeg => Box::new(io::Cursor::new(jpeg(file, offset, length, row_bytes)?)),
        // These know their own end, and some writers give a wrong length.
        Codec::Zstandard => {
            let decoder = StreamingDecoder::new(&mut file.input);
            Box::new(Zstandard(decoder.map_err(|error| damaged(invalid(error)))?))
        }
        Codec::Deflate => Box::new(ZlibDecoder::new(&mut file.input)),
        Codec::None => Box::new(&mut file.input),
    })
}

/// Reads on to the end of a Deflate or Zstandard stream, where its checksum is. Rows that overhang the page
/// may come first.
pub fn finish(
    mut stream: impl Read,
    chunks: &Chunks,
    nth: usize,
    row_bytes: usize,
) -> Result<(), Error> {
    if !matches!(chunks.codec, Codec::Deflate | Codec::Zstandard) || chunks.is_sparse(nth) {
        return Ok(());
    }
    let most = (chunks.rows.saturating_mul(row_bytes).min(MOST_WHOLE_BYTES) + PIECE_BYTES) as u64;
    if io::copy(&mut stream.by_ref().take(most), &mut io::sink()).map_err(damaged)? == most {
        return Err(bad_volume("a strip or tile of the TIFF is damaged: it holds too many values"));
    }
    Ok(())
}

/// For an error from the stream of a chunk.
pub fn damaged(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            bad_volume(format!("a strip or tile of the TIFF is damaged: {error}"))
        }
        _ => ended_early(error),
    }
}

fn invalid(error: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error.to_string())
}

fn jpeg(file: &mut TiffFile, offset: u64, length: u64, row_bytes: usize) -> Result<Vec<u8>, Error> {
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut coded = file.read_at(offset, length)?;
    // The decoder makes up whatever is cut off. The marker cannot occur within the coded pixels.
    if !coded.windows(2).any(|marker| marker == END_OF_IMAGE) {
        return Err(ended_early(io::ErrorKind::UnexpectedEof.into()));
    }
    // Shared tables are a JPEG of their own. Its end and the chunk's start fall out between them.
    if let Some(tables) = file.bytes(Tag::JpegTables)?.strip_suffix(&END_OF_IMAGE) {
        coded.splice(..2, tables.iter().copied());
    }
    let unreadable = |error: zune_jpeg::errors::DecodeErrors| {
        bad_volume(format!(
            "cannot read the JPEG in this TIFF: {}",
            error.to_string().escape_debug()
        ))
    };
    let mut decoder = JpegDecoder::new(ZCursor::new(coded));
    decoder.decode_headers().map_err(unreadable)?;
    let (colours, (columns, rows)) =
        decoder.input_colorspace().zip(decoder.dimensions()).expect("the headers were read");
    if columns * colours.num_components() != row_bytes {
        return Err(bad_volume("a strip or tile of the TIFF has rows of the wrong length"));
    }
    if rows * row_bytes > MOST_WHOLE_BYTES {
        return Err(too_large());
    }
    decoder.set_options(DecoderOptions::default().jpeg_set_out_colorspace(colours));
    decoder.decode().map_err(unreadable)
}

/// Gives black as 1, as libtiff does, whichever value the page shows as black.
struct Group4<R> {
    decoder: Group4Decoder<io::Bytes<R>>,
    width: u16,
    row: io::Cursor<Vec<u8>>,
}

impl<R: Read> Read for Group4<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row.fill_buf()?.is_empty()
            && self.decoder.advance().map_err(invalid)? == DecodeStatus::Incomplete
        {
            let mut row = vec![0; usize::from(self.width).div_ceil(8)];
            for (nth, colour) in pels(self.decoder.transition(), self.width).enumerate() {
                row[nth / 8] |= u8::from(colour == Color::Black) << (7 - nth % 8);
            }
            self.row = io::Cursor::new(row);
        }
        self.row.read(buffer)
    }
}

/// Compares the checksum at the end, if there is one. The decoder only works it out.
struct Zstandard<R: Read>(StreamingDecoder<R, FrameDecoder>);

impl<R: Read> Read for Zstandard<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer).map_err(invalid)?;
        let frame = &self.0.decoder;
        if count == 0
            && !buffer.is_empty()
            && let Some(stored) = frame.get_checksum_from_data()
            && Some(stored) != frame.get_calculated_checksum()
        {
            return Err(invalid("its checksum is wrong"));
        }
        Ok(count)
    }
}

struct Lzw<R> {
    input: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let result = self.decoder.decode_bytes(self.input.fill_buf()?, buffer);
            self.input.consume(result.consumed_in);
            let status = result.status.map_err(invalid)?;
            let is_stuck = result.consumed_in == 0 && !matches!(status, LzwStatus::Ok);
            if result.consumed_out > 0 || is_stuck || buffer.is_empty() {
                return Ok(result.consumed_out);
            }
        }
    }
}

/// A count from 0 up announces one more bytes than it says. One below 0 announces a byte to be
/// repeated one more times than its size, except that -128 means nothing.
struct PackBits<R> {
    input: R,
    left: usize,
    repeated: Option<u8>,
}

impl<R: BufRead> Read for PackBits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            let mut next = || {
                let mut byte = [0];
                self.input.read_exact(&mut byte).map(|()| byte[0])
            };
            let count = next()? as i8;
            if count != i8::MIN {
                self.repeated = (count < 0).then(next).transpose()?;
                self.left = usize::from(count.unsigned_abs()) + 1;
            }
        }
        let mut count = self.left.min(buffer.len());
        match self.repeated {
            Some(byte) => buffer[..count].fill(byte),
            None => count = self.input.read(&mut buffer[..count])?,
        }
        self.left -= count;
        Ok(count)
    }
}
