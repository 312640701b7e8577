//! The bytes of one strip or tile, as a stream.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use flate2::bufread::ZlibDecoder;
use tiff::TiffError;
use tiff::tags::Tag;
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use super::page::Chunks;
use super::{File, explain, not_read, tag};
use crate::Error;
use crate::volume::array::{bad_volume, ended_early};

/// For what cannot be streamed.
pub const MOST_WHOLE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    None,
    Lzw,
    Deflate,
    PackBits,
    /// These two are left to the crate.
    Group4,
    Jpeg,
}

impl Codec {
    pub fn current(file: &mut File) -> Result<Self, Error> {
        let name = match tag(file, Tag::Compression, 1)? {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            2 | 3 => "CCITT Group 3".to_owned(),
            6 => "old-style JPEG".to_owned(),
            33003..=33005 | 34712 => "JPEG 2000".to_owned(),
            22610 | 34934 => "JPEG XR".to_owned(),
            34887 => "LERC".to_owned(),
            34925 => "LZMA".to_owned(),
            34926 | 50000 => "Zstandard (zstd)".to_owned(),
            34927 | 50001 => "WebP".to_owned(),
            34933 => "PNG".to_owned(),
            50002 | 52546 => "JPEG XL".to_owned(),
            number => format!("method {number}"),
        };
        Err(not_read(&format!("{name} compression")))
    }
}

/// Chunk number `nth`, of which `rows` rows of `row_bytes` are wanted.
pub fn open<'a>(
    file: &'a mut File,
    chunks: &Chunks,
    nth: usize,
    rows: usize,
    row_bytes: usize,
) -> Result<Box<dyn Read + 'a>, Error> {
    let (offset, length) = (chunks.offsets[nth], chunks.lengths[nth]);
    match (offset, length) {
        // A sparse file leaves out what is all zero.
        (0, 0) => return Ok(Box::new(io::repeat(0))),
        (0, _) => return Err(bad_volume("a strip or tile lies on the header of the TIFF")),
        _ if matches!(chunks.codec, Codec::Group4 | Codec::Jpeg) => {
            return by_the_crate(file, chunks, nth, rows, row_bytes);
        }
        _ => {}
    }
    let input = file.inner();
    // Unlike a plain seek, this keeps what is buffered.
    let ahead = offset.checked_signed_diff(input.stream_position()?);
    input.seek_relative(ahead.ok_or_else(|| ended_early(io::ErrorKind::UnexpectedEof.into()))?)?;
    Ok(match chunks.codec {
        Codec::Lzw => {
            let decoder = Configuration::with_tiff_size_switch(BitOrder::Msb, 8)
                .with_yield_on_full_buffer(true);
            Box::new(Lzw { input: input.take(length), decoder: decoder.build() })
        }
        Codec::PackBits => {
            Box::new(PackBits { input: input.take(length), left: 0, repeated: None })
        }
        // These two know their own end, and some writers give a wrong length.
        Codec::Deflate => Box::new(ZlibDecoder::new(input)),
        Codec::None | Codec::Group4 | Codec::Jpeg => Box::new(input),
    })
}

pub fn has_byte_before(file: &mut File, end: u64) -> Result<bool, Error> {
    let input = file.inner();
    Ok(input.seek(SeekFrom::Start(end.saturating_sub(1))).is_ok() && !input.fill_buf()?.is_empty())
}

/// The marker cannot occur within the coded pixels, but padding may follow it.
fn has_jpeg_end(file: &mut File, offset: u64, length: u64) -> io::Result<bool> {
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let input = file.inner();
    input.seek(SeekFrom::Start(offset))?;
    let mut chunk = input.take(length);
    while chunk.skip_until(END_OF_IMAGE[0])? > 0 {
        if chunk.fill_buf()?.first() == Some(&END_OF_IMAGE[1]) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn by_the_crate(
    file: &mut File,
    chunks: &Chunks,
    nth: usize,
    rows: usize,
    row_bytes: usize,
) -> Result<Box<dyn Read>, Error> {
    // The JPEG decoder makes up whatever is cut off.
    let (offset, length) = (chunks.offsets[nth], chunks.lengths[nth]);
    if !has_byte_before(file, offset.saturating_add(length))?
        || chunks.codec == Codec::Jpeg && !has_jpeg_end(file, offset, length)?
    {
        return Err(ended_early(io::ErrorKind::UnexpectedEof.into()));
    }
    if rows.saturating_mul(row_bytes) > MOST_WHOLE_BYTES {
        return Err(explain(TiffError::LimitsExceeded));
    }
    let mut bytes = vec![0; rows * row_bytes];
    let packed_row = file.image_chunk_buffer_layout(nth as u32).map_err(explain)?.len / rows;
    if packed_row > row_bytes {
        return Err(bad_volume("a strip or tile of the TIFF has rows of the wrong length"));
    }
    file.read_chunk_bytes(nth as u32, &mut bytes[..packed_row * rows]).map_err(explain)?;
    // The crate leaves out what overhangs the page, and inverts for display.
    for row in (0..rows).rev() {
        bytes.copy_within(row * packed_row..(row + 1) * packed_row, row * row_bytes);
    }
    if chunks.is_white_zero {
        for byte in &mut bytes {
            *byte = !*byte;
        }
    }
    Ok(Box::new(io::Cursor::new(bytes)))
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
            let status =
                result.status.map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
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
