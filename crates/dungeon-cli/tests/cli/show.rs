use std::fs::File;
use std::io::BufReader;

use crate::sandbox::{Run, Sandbox, TWO};

#[test]
fn levels_stand_side_by_side_and_wrap() {
    let sandbox = Sandbox::new().with("a.in", "3 2 2\n..\nS#\n\n#.\n##\n\n#.\nE.\n\n0 0 0\n");
    let wide = sandbox.run("show a.in").success();
    assert!(
        wide.contains(
            "level 0   level 1   level 2\n→ +       # +       # ↓\nS #       # #       E ←\n"
        ),
        "{wide}"
    );
    let narrow = Run::of(sandbox.command("show a.in").env("COLUMNS", "24")).success();
    assert!(
        narrow.contains("level 0   level 1\n")
            && narrow.lines().skip(1).all(|line| line.chars().count() <= 24),
        "{narrow}"
    );
}

#[test]
fn a_change_of_level_at_the_start_is_marked_too() {
    let drawing = Sandbox::new().run_on("show -", "2 1 1\nE\nS\n").success();
    assert!(
        drawing.contains("level 1 (S-)") && drawing.contains("- to the previous level"),
        "{drawing}"
    );
}

#[test]
fn a_trapped_start_shades_what_it_reaches() {
    assert!(Sandbox::new().run_on("show -", "1 1 6\n.S.#.E\n").success().contains("░ S ░ # . E\n"));
}

#[test]
fn colour_is_optional() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    let coloured = |no_colour| {
        Run::of(
            sandbox
                .command("show a.in --case 2")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_colour),
        )
    };
    assert!(coloured("").success().contains('\x1b'));
    assert!(!coloured("1").success().contains('\x1b'));
}

#[test]
fn what_cannot_be_shown_gets_a_message() {
    let big = Sandbox::new().run("gen --size 70,70,70 --seed 1").success();
    let sandbox =
        Sandbox::new().with("big.in", big).with("a.in", TWO).with("surplus.in", "1 1 2\nSE\n..\n");
    sandbox.run("show a.in").ends(0, "More dungeons follow");
    sandbox.run("show a.in --case 3").ends(2, "no dungeon 3");
    sandbox.run("show surplus.in").ends(2, "in doubt");
    sandbox.run_on("show - --case 3", &TWO.repeat(2)).ends(2, "if files were joined");
    sandbox.run("show a.in -o a.jpg").ends(2, ".svg or .png");
    sandbox.run("show big.in").ends(2, "too large to draw");
    sandbox.run("show big.in -o a.svg").ends(2, "use `-o route.png`");
}

#[cfg(unix)]
#[test]
fn svg_has_labels_a_legend_and_an_escaped_name() {
    let sandbox = Sandbox::new().with("<b>&.in", TWO);
    sandbox.run("show <b>&.in --case 1 -o a.svg").success();
    let svg = sandbox.read("a.svg");
    assert!(
        ["&lt;b&gt;&amp;.in", "level 1", "to the next level"].iter().all(|text| svg.contains(text))
            && !svg.contains("<b>")
    );
}

#[test]
fn png_shows_the_route_for_any_shape() {
    for size in ["9,9,9", "1,1,2", "1,700,3", "100000,1,1"] {
        let sandbox = Sandbox::new();
        let text = sandbox.run(&format!("gen --family snake --size {size} --seed 1")).success();
        sandbox.run_on("show - -o a.png", &text).success();
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(sandbox.path("a.png")).unwrap()))
                .read_info()
                .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        // The legend, which has the route's colour too, is in the last 60 rows.
        let views = &pixels[..frame.line_size * (frame.height as usize - 60)];
        assert!(views.chunks(3).filter(|pixel| pixel == &[0, 140, 255]).count() > 500, "{size}");
    }
}
