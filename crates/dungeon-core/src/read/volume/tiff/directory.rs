//! The directories of a TIFF or BigTIFF, and the values of their tags.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use crate::Error;
use crate::bits::unsigned;
use crate::error::bad_volume;
use crate::read::volume::array::{Seekable, ended_early};

/// For a tag, and for a strip or tile that cannot be streamed.
pub const MOST_WHOLE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    NewSubfileType = 254,
    SubfileType = 255,
    ImageWidth = 256,
    ImageLength = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    FillOrder = 266,
    ImageDescription = 270,
    StripOffsets = 273,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    XResolution = 282,
    YResolution = 283,
    PlanarConfiguration = 284,
    ResolutionUnit = 296,
    Software = 305,
    Predictor = 317,
    TileWidth = 322,
    TileLength = 323,
    TileOffsets = 324,
    TileByteCounts = 325,
    ExtraSamples = 338,
    SampleFormat = 339,
    JpegTables = 347,
    /// SGI's, for several levels in one page.
    ImageDepth = 32997,
    /// GeoTIFF's.
    ModelPixelScale = 33550,
    ModelTiepoint = 33922,
    ModelTransformation = 34264,
    GeoKeyDirectory = 34735,
    GeoDoubleParams = 34736,
    GeoAsciiParams = 34737,
    GdalMetadata = 42112,
    GdalNodata = 42113,
}

/// The types of a tag's values.
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const RATIONAL: u16 = 5;
const FLOAT: u16 = 11;
pub const DOUBLE: u16 = 12;

/// The bytes of one value, by its type.
const TYPE_BYTES: [usize; 19] = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];

#[derive(Clone, Copy)]
struct Entry {
    tag: u16,
    kind: u16,
    count: u64,
    /// The values if they fit, and else where they are.
    field: [u8; 8],
}

/// A TIFF, with one directory selected.
pub struct TiffFile<'a> {
    pub input: BufReader<&'a mut dyn Seekable>,
    pub is_big_endian: bool,
    /// The bytes of an offset: 4, or 8 in a BigTIFF.
    offset_bytes: usize,
    entries: Vec<Entry>,
    /// Where the selected directory is, and the next one; 0 if there is none.
    pub selected: u64,
    pub next: u64,
    /// Whether it is a map or a single page, of which GDAL loses nothing.
    suits_gdal: bool,
}

impl<'a> TiffFile<'a> {
    /// Selects the first directory.
    pub fn open(input: &'a mut dyn Seekable) -> Result<Self, Error> {
        let mut input = BufReader::new(input);
        let mut signature = [0; 4];
        input.read_exact(&mut signature).map_err(ended_early)?;
        let offset_bytes = match &signature {
            b"II*\0" | b"MM\0*" => 4,
            b"II+\0" | b"MM\0+" => 8,
            _ => return Err(bad_volume("not a TIFF: its signature is missing")),
        };
        let is_big_endian = signature[0] == b'M';
        let mut file = Self {
            input,
            is_big_endian,
            offset_bytes,
            entries: Vec::new(),
            selected: 0,
            next: 0,
            suits_gdal: false,
        };
        let first = file.read_at(offset_bytes as u64, offset_bytes as u64)?;
        file.select(file.integer(&first))?;
        let is_map = [Tag::ModelTiepoint, Tag::ModelTransformation, Tag::GdalNodata]
            .into_iter()
            .any(|tag| file.has(tag));
        file.suits_gdal = is_map || file.next == 0;
        Ok(file)
    }

    pub fn select(&mut self, directory: u64) -> Result<(), Error> {
        let wide = self.offset_bytes;
        let count_bytes = if wide == 4 { 2 } else { 8 };
        let entry_bytes = 4 + 2 * wide;
        let count = self.read_at(directory, count_bytes)?;
        let length = self.integer(&count).saturating_mul(entry_bytes as u64);
        let bytes = self.read_at(directory + count_bytes, length.saturating_add(wide as u64))?;
        let (entries, next) = bytes.split_at(length as usize);
        let entry = |bytes: &[u8]| {
            let mut field = [0; 8];
            field[..wide].copy_from_slice(&bytes[4 + wide..]);
            Entry {
                tag: self.integer(&bytes[..2]) as u16,
                kind: self.integer(&bytes[2..4]) as u16,
                count: self.integer(&bytes[4..4 + wide]),
                field,
            }
        };
        self.entries = entries.chunks(entry_bytes).map(entry).collect();
        self.selected = directory;
        self.next = self.integer(next);
        Ok(())
    }

    /// Unlike a plain seek, this keeps what is buffered.
    pub fn go_to(&mut self, offset: u64) -> Result<(), Error> {
        let ahead = offset.checked_signed_diff(self.input.stream_position()?);
        let ahead = ahead.ok_or_else(|| ended_early(io::ErrorKind::UnexpectedEof.into()))?;
        Ok(self.input.seek_relative(ahead)?)
    }

    /// Takes memory only for bytes that are there.
    pub fn read_at(&mut self, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        if length > MOST_WHOLE_BYTES as u64 {
            return Err(too_large());
        }
        self.go_to(offset)?;
        let mut bytes = Vec::new();
        if self.input.by_ref().take(length).read_to_end(&mut bytes)? < length as usize {
            return Err(ended_early(io::ErrorKind::UnexpectedEof.into()));
        }
        Ok(bytes)
    }

    pub fn has_byte_before(&mut self, end: u64) -> bool {
        self.input.seek(SeekFrom::Start(end.saturating_sub(1))).is_ok()
            && self.input.read_exact(&mut [0]).is_ok()
    }

    /// Whether its byte order is not this machine's.
    pub fn is_swapped(&self) -> bool {
        self.is_big_endian != cfg!(target_endian = "big")
    }

    fn integer(&self, bytes: &[u8]) -> u64 {
        unsigned(bytes, self.is_big_endian)
    }

    /// Entries of a type that the format does not know are to be passed over.
    fn entries_of(&self, tag: Tag) -> impl Iterator<Item = Entry> {
        let is_wanted = move |entry: &Entry| entry.tag == tag as u16 && entry.value_bytes() > 0;
        self.entries.iter().copied().filter(is_wanted)
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.entries_of(tag).next().is_some()
    }

    fn bytes_of(&mut self, entry: Entry) -> Result<Vec<u8>, Error> {
        let length = entry.count.saturating_mul(entry.value_bytes() as u64);
        let field = &entry.field[..self.offset_bytes];
        if length <= field.len() as u64 {
            return Ok(field[..length as usize].to_vec());
        }
        self.read_at(self.integer(field), length)
    }

    /// Empty if the tag is missing.
    pub fn bytes(&mut self, tag: Tag) -> Result<Vec<u8>, Error> {
        let entry = self.entries_of(tag).last();
        entry.map_or(Ok(Vec::new()), |entry| self.bytes_of(entry))
    }

    /// Empty if the tag is missing.
    pub fn integers(&mut self, tag: Tag) -> Result<Vec<u64>, Error> {
        let width = self.entries_of(tag).last().map_or(1, Entry::value_bytes);
        Ok(self.bytes(tag)?.chunks(width).map(|bytes| self.integer(bytes)).collect())
    }

    /// The first value of a tag.
    pub fn number(&mut self, tag: Tag, default: u32) -> Result<u32, Error> {
        let first = self.integers(tag)?.first().copied().unwrap_or(default.into());
        first.try_into().map_err(|_| bad_volume(format!("the TIFF's {tag:?} is too large")))
    }

    pub fn fraction(&mut self, tag: Tag) -> Result<Option<f64>, Error> {
        let kind = self.entries_of(tag).last().map(|entry| entry.kind);
        let bytes = self.bytes(tag)?;
        Ok(match (kind, bytes.len()) {
            (Some(RATIONAL), 8) => {
                Some(self.integer(&bytes[..4]) as f64 / self.integer(&bytes[4..]) as f64)
            }
            (Some(FLOAT), 4) => Some(f32::from_bits(self.integer(&bytes) as u32).into()),
            (Some(DOUBLE), 8) => Some(f64::from_bits(self.integer(&bytes))),
            _ => None,
        })
    }

    /// Empty if the tag is missing, or of another type.
    pub fn doubles(&mut self, tag: Tag) -> Result<Vec<f64>, Error> {
        if self.entries_of(tag).last().is_none_or(|entry| entry.kind != DOUBLE) {
            return Ok(Vec::new());
        }
        Ok(self.integers(tag)?.into_iter().map(f64::from_bits).collect())
    }

    pub fn not_read(&self, feature: &str) -> Error {
        bad_volume(format!("a TIFF with {feature} is not read; {}", self.way_out("")))
    }

    /// How to convert it with the least loss. `options` are for GDAL, each with a space after it.
    pub fn way_out(&self, options: &str) -> String {
        if self.suits_gdal {
            format!("convert it with `gdal_translate {options}a.tif b.tif`")
        } else {
            CONVERT_STACK.to_owned()
        }
    }

    /// The first two texts of a tag. Where a user and a writer each have a description, it stands
    /// twice. It should be ASCII, but often holds a `µ`.
    pub fn texts(&mut self, tag: Tag) -> Result<Vec<String>, Error> {
        let entries: Vec<Entry> = self.entries_of(tag).take(2).collect();
        let padding = ['\0', ' ', '\n', '\r', '\t', '\u{feff}'];
        let text =
            |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim_matches(padding).to_owned();
        entries.into_iter().map(|entry| self.bytes_of(entry).map(text)).collect()
    }
}

impl Entry {
    fn value_bytes(self) -> usize {
        TYPE_BYTES.get(usize::from(self.kind)).copied().unwrap_or(0)
    }
}

pub fn too_large() -> Error {
    bad_volume("a tile or tag of the TIFF is too large; expected at most 128 MiB in each")
}

/// The way out for a stack. `gdal_translate` would keep only its first page.
pub const CONVERT_STACK: &str = "convert it in Python, with imagecodecs installed: \
    np.save('a.npy', tifffile.imread('a.tif')). That keeps only the stored values, so apply any \
    calibration or nodata value first, and give the size of a cell yourself";
