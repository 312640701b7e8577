use std::fs;

use crate::sandbox::{Sandbox, TWO, gzip, repository};

pub fn volume(name: &str) -> Vec<u8> {
    fs::read(repository().join("crates/dungeon-core/tests/volumes").join(name)).unwrap()
}

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";

#[test]
fn the_extension_chooses_the_format() {
    let sandbox = Sandbox::new()
        .with("a.NPY", volume("fortran.npy"))
        .with("a.tiff", volume("lzw.tif"))
        .with("a.tif.gz", gzip(volume("plain.tif")))
        .with("a.npy.gz", gzip(volume("version-2.npy")));
    for name in ["a.NPY", "a.tiff", "a.tif.gz", "a.npy.gz"] {
        let json = sandbox
            .run(&format!("{name} --open 100,101 --from 0,1,0 --to -1,:,: --json --path"))
            .success();
        let expected = format!(
            "{{\"file\":\"{name}\",\"case\":1,\"line\":null,\"size\":[2,18,67],\
             \"steps\":3,\"path\":[[0,1,0],"
        );
        assert!(json.starts_with(&expected), "{json}");
    }
}

#[test]
fn a_question_that_cannot_be_asked_is_an_error() {
    let sandbox = Sandbox::new().with("a.tif", volume("plain.tif")).with("text.npy", TWO);
    for (line, message) in [
        ("a.tif --from 0,:,: --to 1,:,:", "the file holds 0 (39.5%), 100 (30.7%), 101 (29.8%)"),
        ("a.tif --open 0..89", "ambiguous"),
        ("a.tif --open 100 --from 0,:,:", "--to is needed"),
        (
            "a.tif --open 100 --from 2,0,0 --to 0,:,:",
            "--from: `2,0,0` is outside the grid of size 2x18x67",
        ),
        ("a.tif --open 7 --from 0,:,: --to 1,:,:", "has no open cell"),
        ("a.tif --open 100 --from 0,0", "three parts"),
        ("a.tif --open 100 --max-cells 2000", "(see --max-cells)"),
        ("text.npy --open 0", "not a NumPy array"),
    ] {
        assert_eq!(sandbox.run(line).ends(2, message), "");
    }
}

#[test]
fn crossing_the_levels_of_a_single_slice_is_an_error() {
    let sandbox = Sandbox::new().with("a.tif", volume("flat.tif"));
    for ends in ["0,:,: --to -1,:,:", "0,:9,: --to -1,:9,:", ":,: --to :,:"] {
        let run = sandbox.run(&format!("a.tif --open 100 --from {ends}"));
        assert_eq!(run.ends(2, "a 2D picture has one level"), "");
    }
    sandbox.run("a.tif --open 100 --from :9,: --to :9,:").ends(0, "Escaped in 0");
}

#[test]
fn queries_are_answered_in_order_up_to_the_first_bad_one() {
    let rows = "0 a.map 3 2 0 0 2 0 2.8\n0 a.map 3 2 1 1 1 1 0\n".repeat(5000);
    let sandbox = Sandbox::new()
        .with("a.map", MAP)
        .with("a.scen", format!("version 1\n{rows}"))
        .with("rock.scen", format!("version 1\n{rows}0 a.map 3 2 1 0 0 0 1\n{rows}"))
        .with("a.3dmap", "voxel 3 1 2\n1 0 0\n")
        .with("a.3dscen", "version 1\na.3dmap\n0 0 0 2 0 0 2.8 1\n");
    let answers = "Escaped in 4 minute(s).\nEscaped in 0 minute(s).\n".repeat(5000);
    assert!(sandbox.run("a.map --queries a.scen --jobs 3").success() == answers);
    assert!(
        sandbox
            .run("a.map --queries rock.scen --jobs 3")
            .ends(2, "rock.scen:10002: query 10001: the start (0,1) has no open cell")
            == answers
    );
    sandbox
        .run("a.3dmap --queries a.3dscen --json")
        .prints("{\"file\":\"a.3dmap\",\"case\":1,\"line\":3,\"size\":[2,1,3],\"steps\":4}\n");
    sandbox
        .run("a.3dmap --queries a.scen")
        .ends(2, "a.scen:2:9: this query is for a map of size 1x2x3");
    sandbox.run("a.map a.3dmap --queries a.scen").ends(2, "exactly one map");
}

#[test]
fn a_field_has_the_shape_of_its_input() {
    let sandbox =
        Sandbox::new().with("a.map", MAP).with("a.in", TWO).with("v.npy", volume("flat.npy"));
    let field = |line: &str| {
        sandbox.run(&format!("distances {line} -o f.npy")).success();
        let bytes = fs::read(sandbox.path("f.npy")).unwrap();
        let values: Vec<i32> = bytes[128..]
            .chunks(4)
            .map(|value| i32::from_le_bytes(value.try_into().unwrap()))
            .collect();
        (
            String::from_utf8_lossy(&bytes[..128]).split(['(', ')']).nth(1).unwrap().to_owned(),
            values,
        )
    };
    assert_eq!(field("a.map --from 0,0,0"), ("2, 3".into(), vec![0, -1, 4, 1, 2, 3]));
    assert_eq!(field("a.in --case 2"), ("1, 1, 3".into(), vec![0, -1, -1]));

    let before = fs::read(sandbox.path("f.npy")).unwrap();
    sandbox.run("distances a.map --from 0,0,1 -o f.npy").ends(2, "start (0,1) has no open cell");
    sandbox.run("distances a.in -o f.npy").ends(2, "choose one with --case");
    sandbox
        .run("distances v.npy --open 100 --from :,:,: -o ./v.npy")
        .ends(2, "overwrite the input");
    assert_eq!(fs::read(sandbox.path("f.npy")).unwrap(), before);
}

#[test]
fn slices_are_stacked_in_natural_order_without_their_sidecars() {
    let slice = |row: &str| format!("P2 3 1 255 {row}\n");
    let sandbox = Sandbox::new()
        .with("s/z9.pgm", slice("1 0 0"))
        .with("s/z10.pgm.gz", gzip(slice("1 1 1")))
        .with("s/z011.pgm", slice("0 0 1"))
        .with("s/._z9.pgm", "\0\x05")
        .with("s/scan.log", "3.5 um");
    let question = "--open 1 --from 0,0,0 --to -1,0,-1";
    for paths in ["s", "s/z011.pgm s/z10.pgm.gz s/z9.pgm"] {
        sandbox.run(&format!("{paths} --stack {question}")).prints("Escaped in 4 minute(s).\n");
        sandbox.run(&format!("show {paths} --stack {question}")).ends(0, "4 steps");
    }
    for command in ["solve", "show"] {
        sandbox.run(&format!("{command} s {question}")).ends(2, "add --stack");
    }
    let sandbox = sandbox.with("s/z13.pgm", slice("0 0 1"));
    sandbox
        .run(&format!("s --stack {question}"))
        .ends(2, "gap in the numbers from z011.pgm to z13.pgm");
    let sandbox = sandbox.with("s/z12.pgm", "P2 2 1 255 1 1\n");
    sandbox
        .run(&format!("s --stack {question}"))
        .ends(2, "z12.pgm: this slice is 1x2 of u8, unlike the first");
}

#[test]
fn a_folder_that_may_be_partial_or_mixed_is_refused() {
    for (names, code, message) in [
        ("z0_ch2.pgm z5_ch2.pgm z10_ch2.pgm", 0, "Escaped"),
        ("a.pgm b.pgm", 0, "Escaped"),
        ("0.pgm 1.pgm preview.jpg", 0, "passed over 1 file"),
        ("0.pgm 1.pgm 2.jpg", 2, "2.jpg is in another format"),
        ("s1.pgm s2.pgm s3.webp", 2, "s3.webp is in another format"),
        ("s1.pgm s2.pgm s3_fixed.bmp", 2, "s3_fixed.bmp is in another format"),
        ("s1.pgm s2.pgm s2_small.bmp", 0, "passed over 1 file"),
        ("1.ppm 2.ppm", 0, "Escaped"),
        ("z0.5.pgm z1.0.pgm z2.0.pgm", 2, "name the files"),
        ("a.pgm b.pgm c.png", 2, "c.png is in another format"),
        ("0.jpg 1.jpg preview.pgm", 2, "JPEG, GIF, WebP, AVIF or TGA format is not read here"),
        ("z0_ch0.pgm z0_ch1.pgm z1_ch0.pgm z1_ch1.pgm", 2, "to z1_ch0.pgm a second number"),
        ("0.pgm 4.pgm 6.pgm", 2, "gap in the numbers from 0.pgm to 4.pgm"),
        ("1.pgm 01.pgm 2.pgm", 2, "the same slice twice"),
        ("1.pgm 1(2).pgm 2.pgm", 2, "1(2).pgm are not named alike"),
    ] {
        let add = |sandbox: Sandbox, name| sandbox.with(&format!("s/{name}"), "P2 1 1 255 1\n");
        let sandbox = names.split(' ').fold(Sandbox::new(), add);
        sandbox.run("s --stack --open 1 --from :,0,0 --to 0,0,0").ends(code, message);
    }
    let sandbox = Sandbox::new().with("s/0.tif", volume("flat.tif"));
    let sandbox = sandbox.with("s/1.tif", volume("special-group4-one-strip.tif"));
    sandbox
        .run("measure s --stack --open 1")
        .ends(2, "1.tif: this slice is 18x67 of u8 from 0 to 1");
}

#[test]
fn named_slices_are_all_taken_in_their_order_unless_a_shell_sorted_them() {
    let sandbox = Sandbox::new().with("B_1.pgm", "P2 1 1 9 1").with("a_7.pgm", "P2 1 1 9 0");
    let sandbox =
        sandbox.with("a_10.pgm", "P2 1 1 9 0").with(".a.dat", "P2 1 1 9 0").with("a.log", "");
    for (names, level) in [
        ("a_10.pgm B_1.pgm .a.dat", 1),
        ("a_7.pgm a_7.pgm a_10.pgm B_1.pgm", 3),
        ("B_1.pgm a_10.pgm a_7.pgm", 2),
    ] {
        let printed =
            sandbox.run(&format!("{names} --stack --open 1 --from :,0,0 --to :,0,0 --path"));
        assert!(printed.success().ends_with(&format!("({level},0,0)\n")), "{names}");
    }
    sandbox.run("a_7.pgm a.log --stack --open 1").ends(2, "a.log: the file is empty");
}

#[test]
fn slices_that_are_named_by_position_are_stacked_by_it() {
    for (names, paths) in [
        ("z0.25um z0.5um z0.75um z1um z1.25um", &["s", "s/*"][..]),
        ("z-2 z-1 z0 z1", &["s", "s/*"]),
        ("z-7 z-1 z0 z10", &["s/*"]),
        ("a-8 a-9 a-10", &["s", "s/*"]),
        ("1.8 1.9 1.10 1.11", &["s", "s/*"]),
        ("scan.9 scan.10 scan.11", &["s", "s/*"]),
    ] {
        // A staircase, which only the right order joins up.
        let mut sandbox = Sandbox::new();
        let count = names.split(' ').count();
        for (level, name) in names.split(' ').enumerate() {
            let row = (0..=count)
                .map(|column| if (level..level + 2).contains(&column) { "1 " } else { "0 " });
            sandbox = sandbox.with(
                &format!("s/{name}.pgm"),
                format!("P2 {} 1 1 {}", count + 1, String::from_iter(row)),
            );
        }
        let mut sorted = Vec::from_iter(names.split(' ').map(|name| format!("s/{name}.pgm")));
        sorted.sort();
        for paths in paths.iter().map(|paths| paths.replace("s/*", &sorted.join(" "))) {
            let run = sandbox.run(&format!("{paths} --stack --open 1 --from 0,0,0 --to -1,0,-1"));
            run.prints(&format!("Escaped in {} minute(s).\n", 2 * count - 1));
        }
    }
    let sandbox = Sandbox::new().with("0.25.pgm", "").with("0.5.pgm", "").with("3.5.pgm", "");
    sandbox.run("0.25.pgm 0.5.pgm 3.5.pgm --stack --open 1").ends(2, "may be decimals");
}

#[test]
fn an_ome_description_is_read_from_its_companion_file() {
    for (sizes, code, message) in [
        ("SizeZ='2' PhysicalSizeX='1' PhysicalSizeY='1' PhysicalSizeZ='4'", 0, " 4,1,1 "),
        ("SizeT='2' TimeIncrement='1'", 2, "time"),
    ] {
        let xml = format!("<OME><Image><Pixels SizeX='67' SizeY='18' {sizes}/></Image></OME>");
        let sandbox =
            Sandbox::new().with("d/a.tif", volume("refuse-companion.tif")).with("d/a.ome", xml);
        sandbox.run("measure d/a.tif --open 0").ends(code, message);
    }
}

#[test]
fn the_checksum_of_a_compressed_file_is_always_reached() {
    let damaged = |bytes: Vec<u8>| {
        let mut packed = gzip([bytes, vec![b'\n'; 3 << 20]].concat());
        let sum = packed.len() - 8;
        packed[sum] ^= 1;
        packed
    };
    let sandbox = Sandbox::new()
        .with("a.tif.gz", damaged(volume("flat.tif")))
        .with("a.in.gz", damaged(TWO.into()));
    for line in
        ["measure a.tif.gz --open 0", "measure --stack a.tif.gz --open 0", "show a.in.gz --case 1"]
    {
        sandbox.run(line).ends(2, "checksum");
    }
}

#[test]
fn raw_samples_are_read_under_any_name() {
    let sandbox = Sandbox::new()
        .with("a.raw", [1; 6])
        .with("b.dat.gz", gzip([0, 1].repeat(6)))
        .with("c.raw", TWO);
    for line in [
        "a.raw --shape 2,3",
        "b.dat.gz --shape 1,2,3 --dtype >u2",
        "b.dat.gz --shape 2,3 --dtype >H",
    ] {
        sandbox
            .run(&format!("{line} --open 1 --from 0,0 --to 1,2"))
            .prints("Escaped in 3 minute(s).\n");
    }
    sandbox.run("a.raw --open 1").ends(2, "--shape L,R,C");
    sandbox
        .run("a.raw --open 1 --shape 2,3 --dtype uint16")
        .ends(2, "take 12 bytes, but there are 6");
    sandbox.run("b.dat.gz --open 1 --shape 2,3").ends(2, "take 6 bytes, but there are 12");
    sandbox.run("c.raw").ends(2, "give it as `--shape");
}

#[test]
fn a_format_without_a_reader_is_named_and_so_are_the_values_that_were_not_matched() {
    let sandbox = Sandbox::new()
        .with("a.nii.gz", gzip([0; 400]))
        .with("b.zarr/zarr.json", "{}")
        .with("a.tif", volume("plain.tif"));
    sandbox.run("a.nii.gz --open 1").ends(2, "the NIfTI format is not read here; in Python");
    sandbox.run("b.zarr --open 1").ends(2, "Zarr");
    sandbox
        .run("a.tif --open 1 --from 0,:,: --to 1,:,:")
        .ends(2, "matches nothing; the file holds 0 (39.5%), 100");
}

#[test]
fn a_compressed_file_is_refused_before_it_is_unpacked() {
    // Unpacking either to its end would meet the damage there.
    for (start, reason) in [(vec![0; 8], "signature"), (volume("plain.tif"), "--max-cells")] {
        let packed = [
            gzip([start, vec![0; 8 << 20]].concat()),
            b"damage, long enough for a header".to_vec(),
        ]
        .concat();
        Sandbox::new()
            .with("a.tif.gz", packed)
            .run("a.tif.gz --open 0 --max-cells 100")
            .ends(2, reason);
    }
}

#[test]
fn a_scenario_for_another_map_is_an_error() {
    let row = |map: &str| format!("0 maps/{map}.map 3 2 0 0 2 0 4\n");
    let sandbox = Sandbox::new()
        .with("a.map", MAP)
        .with("copy.map", MAP)
        .with("b.map", MAP.replace('@', "."))
        .with("d/a.scen", format!("version 1\n{}", row("a")))
        .with("d/gone.scen", format!("version 1\n{}", row("gone")))
        .with("d/both.scen", format!("version 1\n{}{}", row("a"), row("b")));
    sandbox.run("copy.map --queries d/a.scen").success();
    sandbox.run("b.map --queries d/gone.scen").success();
    assert_eq!(
        sandbox.run("b.map --queries d/a.scen").ends(2, "for the map a.map, not for b.map"),
        ""
    );
    let printed = sandbox.run("a.map --queries d/both.scen").ends(2, "for the map `b.map`");
    assert_eq!(printed, "Escaped in 4 minute(s).\n");
}

#[test]
fn pages_that_are_labelled_as_time_need_stack() {
    let sandbox = Sandbox::new().with("a.tif", volume("refuse-frames.tif"));
    let line = "a.tif --open 100,101 --from 0,1,0 --to -1,:,:";
    assert_eq!(sandbox.run(line).ends(2, "if they are levels after all, add --stack"), "");
    sandbox.run(&format!("{line} --stack")).prints("Escaped in 3 minute(s).\n");
    sandbox.run("measure a.tif --open 100,101 --stack --within a.tif").success();
    let sandbox = sandbox.with("b.npy", volume("fortran.npy")).with("c.raw", "1");
    sandbox.run("measure b.npy --open 100,101 --within a.tif").success();
    sandbox.run("measure b.npy --open 100,101 --within c.raw").ends(2, "only for raw samples");
}

#[test]
fn a_map_without_a_reader_is_sent_to_gdal() {
    for name in ["a.vrt", "a.nc", "a.IMG", "a.jp2"] {
        let run = Sandbox::new().with(name, "").run(&format!("{name} --weighted"));
        assert!(!run.stderr.contains("np.save"), "{run:?}");
        run.ends(2, "gdal_translate");
    }
}
