//! The levels side by side, as SVG.

use dungeon_core::Size;
use svg::Document;
use svg::node::element::{Group, Path, Rectangle, Text};

use super::{Glyph, Move, Scene};

/// Past this a viewer slows to a crawl, and nobody can follow the cells.
const MOST_CELLS: u64 = 250_000;

/// The shorter side of a cell. The other is at most this many times as long.
const CELL: usize = 20;
const MOST_STRETCH: f64 = 50.0;
const MARGIN: usize = 20;
const LINE: usize = 26;
const MIN_PANEL: usize = 90;
const WRAP_WIDTH: usize = 1280;
/// Generous for one character of the text, whose font the viewer picks.
const CHARACTER: usize = 8;

pub fn fits(size: Size) -> bool {
    size.cells() <= MOST_CELLS
}

/// More memory than a drawing takes, where each cell is an element of its own.
pub fn most_bytes(size: Size) -> usize {
    (1 << 20) + size.cells() as usize * 4096
}

/// The library escapes `title` for XML.
pub fn draw(scene: &Scene, [_, down, across]: [f64; 3], title: &str) -> String {
    let size = scene.size;
    let stretch =
        |side: f64| (CELL as f64 * (side / down.min(across)).min(MOST_STRETCH)).round() as usize;
    let cell @ [cell_width, cell_height] = [across, down].map(stretch);
    let panel = (
        (size.columns() * cell_width).max(MIN_PANEL) + MARGIN,
        size.rows() * cell_height + LINE + MARGIN / 2,
    );
    let across = (WRAP_WIDTH / panel.0).max(size.levels().isqrt()).clamp(1, size.levels());
    let mut content = Group::new().add(label(title, MARGIN, MARGIN + 8).set("font-weight", "bold"));
    for level in 0..size.levels() {
        let left = MARGIN + level % across * panel.0;
        let top = MARGIN + 2 * LINE + level / across * panel.1;
        content = content.add(
            draw_level(scene, level, cell).set("transform", format!("translate({left} {top})")),
        );
    }

    let legend_top = MARGIN + LINE + size.levels().div_ceil(across) * panel.1 + MARGIN / 2;
    let mut legend_left = MARGIN;
    for (mark, meaning) in scene.legend() {
        content = content.add(draw_cells(mark, legend_left, legend_top, [CELL; 2]));
        content = content.add(label(meaning, legend_left + CELL + 6, legend_top + 15));
        legend_left += CELL + meaning.len() * CHARACTER + MARGIN;
    }

    let width = (MARGIN + across * panel.0)
        .max(legend_left)
        .max(2 * MARGIN + title.chars().count() * (CHARACTER + 1));
    let height = legend_top + CELL + MARGIN;
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .set("font-size", 14)
        .add(rectangle(0, 0, width, height, "white"))
        .add(content);
    format!("{document}\n")
}

fn draw_level(scene: &Scene, level: usize, [cell_width, cell_height]: [usize; 2]) -> Group {
    let width = scene.size.columns() * cell_width;
    let height = scene.size.rows() * cell_height;
    let mut group = Group::new().add(Text::new(scene.label(level)).set("y", -7));
    for row in 0..scene.size.rows() {
        let mut left = 0;
        let plain_run = |a: &Glyph, b: &Glyph| {
            a == b
                && (*a == Glyph::Rock
                    || scene.shades.is_empty() && matches!(a, Glyph::Open | Glyph::Reached))
        };
        for run in scene.row(level, row).chunk_by(plain_run) {
            let nth = (level * scene.size.rows() + row) * scene.size.columns() + left / cell_width;
            let top = row * cell_height;
            let sides = [run.len() * cell_width, cell_height];
            group = match (run[0], scene.shades.get(nth)) {
                (Glyph::Open, Some([red, green, blue])) => group.add(rectangle(
                    left,
                    top,
                    cell_width,
                    cell_height,
                    &format!("rgb({red},{green},{blue})"),
                )),
                (mark, _) => group.add(draw_cells(mark, left, top, sides)),
            };
            left += run.len() * cell_width;
        }
    }
    group.add(rectangle(0, 0, width, height, "none").set("stroke", "#3d4450"))
}

fn draw_cells(mark: Glyph, left: usize, top: usize, [width, height]: [usize; 2]) -> Group {
    let fill = match mark {
        Glyph::Rock => "#3d4450",
        Glyph::Open => "#f4f1ea",
        Glyph::Reached => "#f6cf71",
        Glyph::Start => "#1a7f37",
        Glyph::Exit => "#cf222e",
        Glyph::Route(onward) if onward.level_change() != 0 => "#8250df",
        Glyph::Route(_) => "#0969da",
    };
    let group = Group::new().add(rectangle(left, top, width, height, fill));
    let left = left + (width - CELL) / 2;
    let top = top + (height - CELL) / 2;
    let letter = |letter| {
        label(letter, left + CELL / 2, top + 15).set("text-anchor", "middle").set("fill", "white")
    };
    let strokes = match mark {
        Glyph::Start => return group.add(letter("S")),
        Glyph::Exit => return group.add(letter("E")),
        Glyph::Route(onward) => strokes(onward),
        _ => return group,
    };
    group.add(
        Path::new()
            .set("d", format!("M{left} {top}{strokes}"))
            .set("fill", "none")
            .set("stroke", "white")
            .set("stroke-width", 2),
    )
}

/// From a cell's top left corner. A change of level is a sign; if it goes sideways as well, a line
/// leads from that to the edge.
fn strokes(Move([level, down, across]): Move) -> String {
    let sign = match level {
        0 => "",
        1 => "m5 10h10m-5 -5v10",
        _ => "m5 10h10",
    };
    let arrow = match (down, across) {
        (0, 0) => "",
        _ if level != 0 => {
            let (x, y) = if level == 1 { (0, -5) } else { (-5, 0) };
            return format!(
                "{sign}m{} {}l{} {}",
                x + 7 * across,
                y + 7 * down,
                3 * across,
                3 * down
            );
        }
        (0, -1) => "m15 10h-10m4 -4l-4 4l4 4",
        (0, _) => "m5 10h10m-4 -4l4 4l-4 4",
        (-1, 0) => "m10 15v-10m-4 4l4 -4l4 4",
        (_, 0) => "m10 5v10m-4 -4l4 4l4 -4",
        (-1, -1) => "m15 15l-9 -9m0 6v-6h6",
        (-1, _) => "m5 15l9 -9m0 6v-6h-6",
        (_, -1) => "m15 5l-9 9m0 -6v6h6",
        (_, _) => "m5 5l9 9m0 -6v6h-6",
    };
    [sign, arrow].concat()
}

fn rectangle(left: usize, top: usize, width: usize, height: usize, fill: &str) -> Rectangle {
    let placed =
        Rectangle::new().set("x", left).set("y", top).set("width", width).set("height", height);
    placed.set("fill", fill).set("shape-rendering", "crispEdges")
}

fn label(text: &str, left: usize, baseline: usize) -> Text {
    Text::new(text).set("x", left).set("y", baseline)
}
