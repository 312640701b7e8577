//! The route over a flat map, or over three views of a grid of any size.

use std::io;

use dungeon_core::{Grid, Position, Region, Route};

use super::canvas::{CHARACTER, Canvas, Colour, Point};
use super::projection::{Scale, View, project};

/// Pixels for the longest side: of a flat map, and of a grid in three views.
const LONGEST_FLAT: usize = 1024;
const LONGEST: usize = 512;

/// Room for the label of a view, and for the legend.
const MIN_PANEL: usize = 400;
const MIN_WIDTH: usize = 700;

const MARGIN: usize = 24;
const LINE: usize = 28;

const AXES: [&str; 3] = ["level", "row", "column"];

const INK: Colour = [30, 30, 30];
const ROUTE: Colour = [0, 140, 255];
const START: Colour = [30, 190, 70];
const EXIT: Colour = [235, 40, 40];

/// More memory than the largest picture takes to draw.
pub const MOST_BYTES: usize = 64 << 20;

/// `ends` are drawn if there is no route.
pub fn draw(
    grid: &Grid,
    spacing: [f64; 3],
    ends: [Vec<Region>; 2],
    route: Option<&Route>,
    title: &str,
) -> io::Result<Vec<u8>> {
    let sides: [usize; 3] = grid.size().into();
    let all: [View; 3] = [[1, 2], [0, 2], [0, 1]];
    let (views, longest) = match sides.iter().position(|&side| side == 1) {
        Some(axis) => (&all[axis..=axis], LONGEST_FLAT),
        None => (&all[..], LONGEST),
    };
    let scale = Scale::new(sides, spacing, views, longest);
    let panel_width = |&[_, across]: &View| scale.pixels[across].max(MIN_PANEL) + MARGIN;
    let top = MARGIN + 2 * LINE;
    let tallest = views.iter().map(|view| scale.pixels[view[0]]).fold(0, usize::max);
    let for_title = (title.chars().count() * CHARACTER + MARGIN).clamp(MIN_WIDTH, LONGEST_FLAT);
    let width = MARGIN + views.iter().map(panel_width).sum::<usize>().max(for_title);
    let mut canvas = Canvas::white([width, top + tallest + LINE + MARGIN + 8]);
    canvas.text([MARGIN, MARGIN], title, INK);

    let ends =
        route.map_or(ends, |route| [route.start(), route.exit()].map(|end| vec![end.into()]));
    let mut left = MARGIN;
    let thickness = longest / LONGEST;
    for (&view @ [down, across], colours) in views.iter().zip(project(grid, &scale, views)) {
        canvas.text(
            [left, top - LINE + 4],
            &format!("{} down, {} across", AXES[down], AXES[across]),
            INK,
        );
        for y in 0..scale.pixels[down] {
            for x in 0..scale.pixels[across] {
                canvas.set([left + x, top + y], colours[scale.bin_at(view, [y, x])]);
            }
        }
        let point = |cell: Position| {
            let cell: [usize; 3] = cell.into();
            [left + scale.centre(across, cell[across]), top + scale.centre(down, cell[down])]
        };
        for (from, to) in
            route.iter().flat_map(|route| route.positions().zip(route.positions().skip(1)))
        {
            canvas.line(point(from), point(to), thickness, ROUTE);
        }
        for (regions, colour) in ends.iter().zip([START, EXIT]) {
            for region in regions {
                draw_end(
                    &mut canvas,
                    [region.first(), region.last()].map(point),
                    thickness,
                    colour,
                );
            }
        }
        left += panel_width(&view);
    }
    let mut left = MARGIN;
    let shading = match (grid.is_weighted(), views.len()) {
        (true, _) => "lighter: cheaper",
        (false, 1) => "dark: rock",
        (false, _) => "lighter: more open",
    };
    for (meaning, colour) in [("start", START), ("route", ROUTE), ("exit", EXIT), (shading, INK)] {
        left = canvas.text([left, top + tallest + LINE / 2], meaning, colour) + MARGIN;
    }
    canvas.to_png()
}

/// A cell is a square with a white rim, and a box is its outline.
fn draw_end(canvas: &mut Canvas, [first, last]: [Point; 2], thickness: usize, colour: Colour) {
    if first == last {
        canvas.square(first, 4 * thickness + 3, [255; 3]);
        return canvas.square(first, 4 * thickness + 1, colour);
    }
    for corner in [[first[0], last[1]], [last[0], first[1]]] {
        canvas.line(first, corner, 2 * thickness, colour);
        canvas.line(corner, last, 2 * thickness, colour);
    }
}
