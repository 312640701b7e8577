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
        assert!(sandbox.picture("a.png").places_of([0, 140, 255]).len() > 500, "{size}");
    }
}

#[test]
fn a_flat_map_is_drawn_once_and_large_in_true_proportions_with_both_ends() {
    let sandbox = Sandbox::new().with("a.in", "1 4 4\nS...\n....\n####\n...E\n");
    for (spacing, apart) in [("1", [768, 768]), ("1,4", [768, 192]), ("2,1", [384, 768])] {
        sandbox.run(&format!("show a.in --spacing {spacing} -o a.png")).success();
        let picture = sandbox.picture("a.png");
        let [start, exit] = [[30, 190, 70], [235, 40, 40]].map(|end| picture.places_of(end));
        assert_eq!(
            (start.len(), [exit[0][0] - start[0][0], exit[0][1] - start[0][1]]),
            (19 * 19, apart)
        );
    }
    sandbox.run("show a.in --spacing 1,4 -o a.svg").success();
    assert!(
        sandbox
            .read("a.svg")
            .contains(r##"height="80" shape-rendering="crispEdges" stroke="#3d4450" width="320""##)
    );
}

pub struct Pixels {
    width: usize,
    pixels: Vec<u8>,
}

impl Sandbox {
    pub fn picture(&self, name: &str) -> Pixels {
        let file = BufReader::new(File::open(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        // The legend, which has every colour, is in the last rows.
        pixels.truncate(frame.line_size * (frame.height as usize - 48));
        Pixels { width: frame.width as usize, pixels }
    }
}

impl Pixels {
    pub fn places_of(&self, colour: [u8; 3]) -> Vec<[usize; 2]> {
        let found = self.pixels.chunks(3).enumerate().filter(|(_, pixel)| *pixel == colour);
        found.map(|(nth, _)| [nth % self.width, nth / self.width]).collect()
    }
}
