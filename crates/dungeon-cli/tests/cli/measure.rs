//! `dungeon measure`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::volumes::volume;

/// A channel that steps down a row, and a pocket.
const CHANNEL: &str = "P2 3 4 255  1 0 0  0 1 1  0 0 0  1 0 0\n";

#[test]
fn a_row_has_the_rule_and_the_measures() {
    let sandbox = Sandbox::new().with("a.pgm", CHANNEL);
    let printed = sandbox.run("measure a.pgm --open 1 --spacing 3,4 --json").success();
    let rows: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let row = |axis, percolates, spanning, [shortest, ratio, std]: [Option<f64>; 3]| {
        json!({"file": "a.pgm", "axis": axis, "connectivity": 26, "corners": "cut", "spacing": [3.0, 3.0, 4.0],
            "porosity": 1.0 / 3.0, "percolates": percolates, "spanning_porosity": spanning, "shortest": shortest,
            "tortuosity_min": ratio, "tortuosity_mean": ratio, "tortuosity_std": std, "straighten": false})
    };
    assert_eq!(rows[0], row("row", false, 0.0, [None; 3]));
    let [shortest, ratio] =
        ["shortest", "tortuosity_mean"].map(|name| rows[1][name].as_f64().unwrap());
    assert!((shortest - 9.0).abs() < 1e-6 && (ratio - 1.125).abs() < 1e-6);
    assert_eq!(rows[1..], [row("column", true, 0.25, [shortest, ratio, 0.0].map(Some))]);
    assert!(!sandbox.run("measure a.pgm --open 1 --connectivity 6").success().contains("true"));
}

#[test]
fn a_folder_goes_on_past_a_bad_file_and_is_the_same_on_any_threads() {
    let sandbox = Sandbox::new()
        .with("d/a.tif", volume("plain.tif"))
        .with("d/b.npy", "damaged")
        .with("d/more/rock.pgm", "P2 2 2 255 0 0 0 0\n")
        .with("d/more/z.npy", volume("fortran.npy"))
        .with("d/.hidden.npy", "")
        .with("d/notes.txt", "");
    let run = |jobs| sandbox.run(&format!("measure d --open 100,101 --csv --jobs {jobs}"));
    let one = run(1);
    assert_eq!(one.stderr.lines().count(), 2, "{one:?}");
    assert!(
        one.stderr
            .contains("rock.pgm: it has no open cell, as --open matches nothing; the file holds 0")
    );
    assert!(one.stdout.contains("rock.pgm,row,26,cut,\"1,1,1\",0,false,0,,,,,false\n"), "{one:?}");
    for jobs in [2, 7] {
        let other = run(jobs);
        assert_eq!((&other.stdout, &other.stderr), (&one.stdout, &one.stderr));
    }
    assert_eq!(one.ends(2, "b.npy: ").lines().count(), 1 + 3 + 2 + 3);
    sandbox.run("measure d/more/rock.pgm --open 7").ends(0, "false");
}

#[test]
fn an_outline_leaves_out_the_cells_round_a_sample() {
    let outline = "P2 3 4 9  9 9 9  9 9 9  0 0 0  0 0 0\n";
    let sandbox = Sandbox::new()
        .with("d/a.pgm", CHANNEL)
        .with("d/core.pgm", outline)
        .with("b.pgm", "P2 1 1 1 1");
    let printed = sandbox.run("measure d --open 1 --within d/core.pgm --csv").success();
    assert_eq!(
        (printed.lines().count(), printed.matches(",0.5,true,0.5,").count()),
        (3, 2),
        "{printed}"
    );
    sandbox.run("measure d/a.pgm --open 1 --within b.pgm").ends(2, "the outline is of size 1x1x1");
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    for name in ["=1+1,2.pgm", "+a,.pgm", "-a,.pgm", "@a,.pgm"] {
        let printed = Sandbox::new()
            .with(name, CHANNEL)
            .run(&format!("measure --open 1 --csv -- {name}"))
            .success();
        assert!(printed.contains(&format!("\n\"./{name}\",row,")), "{printed}");
    }
}

#[test]
fn open_values_that_match_none_of_several_are_an_error() {
    let run = Sandbox::new().with("a.pgm", CHANNEL).run("measure a.pgm --open 255");
    assert_eq!(run.ends(2, "matches nothing; the file holds 0 (66.7%), 1 (33.3%)"), "");
}

#[test]
fn a_stated_voxel_size_counts_for_lengths_alone() {
    let sandbox = Sandbox::new()
        .with("a.tif", volume("size-imagej.tif"))
        .with("b.tif", volume("size-no-depth.tif"));
    let across = "--open 0.. --from 0,0,0 --to 1,0,0";
    sandbox.run("measure a.tif --open 0").ends(0, " 2,0.25,0.33 ");
    sandbox.run("measure b.tif --open 0").ends(2, "--spacing");
    let twice = sandbox.run("measure b.tif b.tif --open 0 --spacing 1,1,1e7");
    assert_eq!(twice.stderr.lines().count(), 2, "an error for each sample, not each axis");
    sandbox.run("measure b.tif --open 0 --spacing 7").ends(0, " 7,7,7 ");
    sandbox.run(&format!("a.tif {across} --connectivity 26")).prints("Length 2.000000 micron\n");
    sandbox.run(&format!("b.tif {across} --connectivity 26")).ends(2, "--spacing");
    sandbox.run(&format!("a.tif b.tif {across}")).ends(0, &"Escaped in 1 minute(s).\n".repeat(2));
    sandbox.run("distances a.tif --open 0.. --from 0,0,0 --connectivity 26 -o f.tif").success();
    sandbox.run("measure f.tif --open 0..").ends(0, " 2,0.25,0.33 ");
}

/// The first file needs all memory, and tells so only when the others have filled the output.
#[cfg(unix)]
#[test]
fn a_vast_sample_that_is_slow_to_come_waits_for_no_later_one() {
    let mut sandbox = Sandbox::new();
    for nth in 0..6000 {
        sandbox = sandbox.with(&format!("d/{nth}.3dmap"), "voxel 2 2 2\n");
    }
    let slow = "mkfifo a.3dmap; (sleep 1; printf 'rev_voxel 2500 2500 2500\\nx' > a.3dmap) &";
    let run = sandbox.shell(&format!("{slow} timeout 100 dungeon measure -j 2 --json a.3dmap d"));
    assert_eq!(run.ends(2, "a.3dmap:2:1").lines().count(), 3 * 6000);
}

#[test]
fn a_folder_of_raw_samples_has_those_under_any_name() {
    let sandbox =
        Sandbox::new().with("d/a.raw", [1; 6]).with("d/b.dat", [1; 6]).with("d/notes.txt", "2 um");
    assert_eq!(
        sandbox.run("measure d --shape 2,3 --open 1 --json").success().lines().count(),
        2 + 2
    );
}

#[test]
fn a_folder_of_slices_gets_a_hint() {
    let sandbox = Sandbox::new().with("d/0.pgm", CHANNEL).with("d/1.pgm", CHANNEL);
    assert_eq!(
        sandbox.run("measure d --open 1 --json").ends(0, "add --stack").lines().count(),
        2 + 2
    );
    assert_eq!(sandbox.run("measure d --open 1 --json --stack").success().lines().count(), 3);
}
