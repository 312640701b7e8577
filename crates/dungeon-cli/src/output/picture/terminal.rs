//! The levels side by side, as text. Colour only repeats what the characters say.

use anstyle::{AnsiColor, Style};
use dungeon_core::Size;

use super::{Glyph, Move, Scene};

/// Enough for the largest dungeon at the judge.
const MOST_CELLS: u64 = 40_000;
const GAP: usize = 3;

/// The columns to wrap to.
pub fn width() -> usize {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated
        .or_else(|| terminal_size::terminal_size().map(|(width, _)| usize::from(width.0)))
        .unwrap_or(80)
}

pub fn fits(size: Size, width: usize) -> bool {
    size.cells() <= MOST_CELLS && size.columns() <= width
}

/// More memory than a drawing takes, with its colours.
pub fn most_bytes(size: Size) -> usize {
    (1 << 20) + size.cells() as usize * 256
}

pub fn draw(scene: &Scene, width: usize) -> String {
    let size = scene.size;
    // Spaced cells look square, but are given up sooner than having one level to a line.
    let spacing = usize::from(size.columns() * 2 * size.levels().min(2) + GAP <= width);
    let cells_width = size.columns() * (1 + spacing) - spacing;
    let labels: Vec<String> = (0..size.levels()).map(|level| scene.label(level)).collect();
    let panel = labels.iter().map(String::len).fold(cells_width, usize::max) + GAP;
    let levels: Vec<usize> = (0..size.levels()).collect();

    let mut text = String::new();
    let mut push_line = |line: String| text.extend([line.trim_end(), "\n"]);
    for levels in levels.chunks(((width + GAP) / panel).max(1)) {
        push_line(levels.iter().map(|&level| format!("{:panel$}", labels[level])).collect());
        for row in 0..size.rows() {
            let cells =
                |level| scene.row(level, row).iter().map(|&mark| symbol(mark)).collect::<Vec<_>>();
            let padded =
                |&level| cells(level).join(&" ".repeat(spacing)) + &" ".repeat(panel - cells_width);
            push_line(levels.iter().map(padded).collect());
        }
        push_line(String::new());
    }
    let mut line = String::new();
    let mut used = 0;
    for (mark, meaning) in scene.legend() {
        if used > 0 && used + meaning.len() + 2 > width {
            push_line(std::mem::take(&mut line));
            used = 0;
        }
        line += &format!("{} {meaning}{:GAP$}", symbol(mark), "");
        used += meaning.len() + 2 + GAP;
    }
    push_line(line);
    text
}

fn symbol(mark: Glyph) -> String {
    let colour = |colour: AnsiColor| colour.on_default().bold();
    let (symbol, style) = match mark {
        Glyph::Rock => ('#', Style::new().dimmed()),
        Glyph::Open => ('.', Style::new()),
        Glyph::Reached => ('░', AnsiColor::Yellow.on_default()),
        Glyph::Start => ('S', colour(AnsiColor::Green)),
        Glyph::Exit => ('E', colour(AnsiColor::Red)),
        Glyph::Route(onward) => {
            const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', ' ', '→'], ['↙', '↓', '↘']];
            match onward {
                Move([0, row, column]) => {
                    (ARROWS[(row + 1) as usize][(column + 1) as usize], colour(AnsiColor::Cyan))
                }
                Move([1, ..]) => ('+', colour(AnsiColor::Magenta)),
                Move(_) => ('-', colour(AnsiColor::Magenta)),
            }
        }
    };
    format!("{style}{symbol}{style:#}")
}
