//! Small files that unpack to gigabytes.

use crate::sandbox::{Run, Sandbox, gzip, some_of};
use crate::volumes::volume;

/// The signature of a PNG and its first chunk.
const PNG_HEADER_BYTES: usize = 33;

/// `start`, and then 4 GiB of `filler`. A gzip file may have any number of members.
fn endless(start: impl AsRef<[u8]>, filler: u8) -> Vec<u8> {
    [gzip(start), gzip(vec![filler; 1 << 20]).repeat(4096)].concat()
}

/// In 1 GB of memory, and with files of at most 512 MB.
fn capped(sandbox: Sandbox, line: &str) -> Run {
    sandbox.shell(&format!("ulimit -v 1000000; ulimit -f 1000000; dungeon {line}"))
}

#[test]
fn a_picture_with_no_end_is_refused_by_the_limit_that_it_broke() {
    let chunk = |name: &[u8]| {
        [&volume("flat.png")[..PNG_HEADER_BYTES], &i32::MAX.to_be_bytes(), name, b"a\0"].concat()
    };
    let mut far_pixels = volume("flat.bmp");
    far_pixels[10..14].copy_from_slice(&i32::MAX.to_le_bytes());
    for (name, file, limit) in some_of([
        ("a.png.gz", endless(volume("flat.png"), 0), "256 MiB"),
        ("a.bmp.gz", endless(volume("flat.bmp"), 0), "256 MiB"),
        ("a.tif.gz", endless(volume("flat.tif"), 0), "256 MiB"),
        ("a.png.gz", endless(chunk(b"tEXt"), b'a'), "128 MiB"),
        ("a.png.gz", endless(chunk(b"eXIf"), b'a'), "128 MiB"),
        ("a.bmp.gz", endless(far_pixels, 0), "128 MiB"),
        ("a.pam.gz", endless("P7\nTUPLTYPE ", b'a'), "16 MiB"),
        ("a.pgm.gz", endless("P2", b' '), "16 MiB"),
        ("a.pgm.gz", endless("P2 16000 16000 1 1", b' '), "16 MiB"),
        ("a.pgm.gz", endless("P5 1 1 255 a", b' '), "16 MiB"),
    ]) {
        capped(Sandbox::new().with(name, file), &format!("measure {name} --open 0")).ends(2, limit);
    }
    let slice = Sandbox::new().with("s/1.tif.gz", endless(volume("flat.tif"), 0));
    capped(slice, "measure s --stack --open 0").ends(2, "256 MiB");
}

#[test]
fn a_word_or_a_gap_with_no_end_is_refused() {
    const MAP: &str = "type octile\nheight 1\nwidth 1\nmap\n.\n";
    for (name, start, filler) in [
        ("a.map.gz", "type ", b'a'),
        ("a.map.gz", "type octile\nheight ", b'0'),
        ("a.map.gz", MAP, b'\n'),
        ("a.3dmap.gz", "voxel 1 1 1", b' '),
        ("a.asc.gz", "ncols 9 nrows 9 xllcorner 0 yllcorner 0 cellsize 1 5", b' '),
        ("a.scen.gz", "version 1\n0 ", b'a'),
        ("a.3dscen.gz", "version 1\n", b'a'),
    ] {
        let sandbox = Sandbox::new().with(name, endless(start, filler)).with("b.map", MAP);
        let command = if name.contains("scen") { "b.map --queries" } else { "measure --open 0" };
        capped(sandbox, &format!("{command} {name}")).ends(2, "the limit is 16 MiB");
    }
}

#[test]
fn a_colour_profile_is_never_unpacked() {
    // After a full flush, Deflate's blocks can be repeated.
    let mut packer = flate2::Compress::new(flate2::Compression::best(), false);
    let mut block = Vec::with_capacity(1 << 16);
    packer.compress_vec(&vec![0; 1 << 20], &mut block, flate2::FlushCompress::Full).unwrap();
    let chunk = [&b"iCCPa\0\0\x78\x9c"[..], &block.repeat(4096)].concat();
    let mut sum = flate2::Crc::new();
    sum.update(&chunk);
    let picture = volume("flat.png");
    let (header, rest) = picture.split_at(PNG_HEADER_BYTES);
    let length = chunk.len() as u32 - 4;
    let file = [header, &length.to_be_bytes(), &chunk, &sum.sum().to_be_bytes(), rest].concat();
    let run = capped(Sandbox::new().with("a.png", file), "a.png --open 0.. --from 0,0 --to 0,5");
    run.prints("Escaped in 5 minute(s).\n");
}
