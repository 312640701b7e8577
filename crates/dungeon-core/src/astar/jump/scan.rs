//! Which jump points follow a cell (Harabor and Grastien, 2011 and 2014).
//!
//! Of equally short routes, only those are followed that take their diagonal moves first. So a route
//! goes on straight until rock beside it ends, and only there may it turn. Without diagonals, the
//! moves across the rows take their part.
//!
//! ```text
//! c . . . . . . #      From c, each cell of the diagonal starts a scan along its row, 55 cells to
//! | \ - - - - - #      a word. Those down the columns all go side by side, as the bits of one
//! | | \ - - J . .      word. So they need no turned copy of the grid.
//! | | | \ # # . .
//! ```

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::ones;
use crate::grid::{Plane, Spot};

/// A word holds this many cells of a scan, with one more at each end.
const WINDOW: i32 = 55;

/// A scan ends in a jump point after this many cells, so that a short route on a vast plain stays cheap.
/// Each column of a fan then gives one, so it must be longer than the aisles of a large hall.
const LONGEST_SCAN: i32 = 20 * WINDOW;

/// The same for a diagonal. The scans from its further cells are then left until they are needed.
const LONGEST_DIAGONAL: i32 = 32;

/// How the search arrives where it begins.
pub const NO_WAY: Spot = [0, 0];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Diagonals {
    #[default]
    None,
    CuttingCorners,
    AvoidingCorners,
}

/// What the scans from one cell found. All places are relative to that cell.
#[derive(Default)]
pub struct Findings {
    /// Each jump point, with the way in which it was reached.
    pub points: Vec<(Spot, Spot)>,
    /// The corners of a box round all that was scanned.
    pub bounds: [Spot; 2],
    pub cells: u32,
    pub words: u32,
}

pub struct Scanner<'a> {
    pub plane: Plane<'a>,
    pub diagonals: Diagonals,
    pub origin: isize,
    pub found: &'a mut Findings,
}

/// Cells of a row in the order in which a scan meets them: rightward, or with -1 leftward.
struct Heading<const RIGHT: i32>;

impl<const RIGHT: i32> Heading<RIGHT> {
    /// Places 1 to `WINDOW`.
    const SCANNED: u64 =
        if RIGHT > 0 { (2 << WINDOW) - 2 } else { ((2u64 << WINDOW) - 2).reverse_bits() };

    /// With the cell at `index` in place 0.
    #[inline(always)]
    fn view(plane: &Plane, index: isize) -> u64 {
        if RIGHT > 0 { plane.cells_from(index) } else { plane.cells_up_to(index) }
    }

    #[inline(always)]
    fn place(nth: i32) -> u64 {
        if RIGHT > 0 { 1 << nth } else { 1 << 63 >> nth }
    }

    #[inline(always)]
    fn first(cells: u64) -> i32 {
        (if RIGHT > 0 { cells.trailing_zeros() } else { cells.leading_zeros() }) as i32
    }

    /// Each cell moved one place on.
    #[inline(always)]
    fn ahead(cells: u64) -> u64 {
        if RIGHT > 0 { cells << 1 } else { cells >> 1 }
    }

    #[inline(always)]
    fn back(cells: u64) -> u64 {
        if RIGHT > 0 { cells >> 1 } else { cells << 1 }
    }
}

impl Scanner<'_> {
    #[inline(always)]
    pub fn scan_from(&mut self, way: Spot) -> Result<(), OutOfMemory> {
        self.found.points.clear();
        self.found.bounds = [[0; 2]; 2];
        self.found.cells = 1;
        self.found.words = 0;
        for right in [-1, 1] {
            if self.goes_on(way, [0, right]) {
                self.along_row(right, [0, 0])?;
            }
        }
        for down in [-1, 1] {
            let mut goes_straight = self.goes_on(way, [down, 0]);
            if self.diagonals == Diagonals::None {
                if goes_straight {
                    self.across_rows(down)?;
                }
                continue;
            }
            // The scan straight down shares the word of a diagonal, if there is one.
            if self.goes_on(way, [down, -1]) {
                self.fan::<-1>(down, std::mem::take(&mut goes_straight), true)?;
            }
            let goes_right = self.goes_on(way, [down, 1]);
            if goes_straight || goes_right {
                self.fan::<1>(down, goes_straight, goes_right)?;
            }
        }
        Ok(())
    }

    /// Whether a route that came in `way` may need to go on in `next`.
    #[inline(always)]
    fn goes_on(&self, way: Spot, next: Spot) -> bool {
        let is_rock = |spot: Spot| !self.plane.is_open(self.origin + self.plane.index(spot));
        let keeps = [0, 1].map(|axis| next[axis] == 0 || next[axis] == way[axis]);
        let reverses = [0, 1].map(|axis| next[axis] != 0 && next[axis] == -way[axis]);
        if is_rock(next) {
            return false;
        } else if way == NO_WAY || keeps == [true; 2] {
            return true;
        }
        // The part of the move that is new.
        let turn = [0, 1].map(|axis| if keeps[axis] { 0 } else { next[axis] });
        let is_sideways = reverses == [false; 2];
        match self.diagonals {
            Diagonals::None if way[0] != 0 => is_sideways,
            Diagonals::None | Diagonals::AvoidingCorners => {
                is_sideways && is_rock([turn[0] - way[0], turn[1] - way[1]])
            }
            Diagonals::CuttingCorners => {
                next[0] * next[1] != 0 && keeps != [false; 2] && is_rock(turn)
            }
        }
    }

    #[inline(always)]
    fn cover(&mut self, spot: Spot) {
        let [first, last] = &mut self.found.bounds;
        *first = [first[0].min(spot[0]), first[1].min(spot[1])];
        *last = [last[0].max(spot[0]), last[1].max(spot[1])];
    }

    #[inline(always)]
    fn along_row(&mut self, right: i32, from: Spot) -> Result<(), OutOfMemory> {
        if right > 0 { self.row::<1>(from) } else { self.row::<-1>(from) }
    }

    #[inline(always)]
    fn row<const RIGHT: i32>(&mut self, from: Spot) -> Result<(), OutOfMemory> {
        let plane = &self.plane;
        let first = self.origin + self.plane.index(from);
        let mut length = 0;
        let is_point = loop {
            let index = first + (RIGHT * length) as isize;
            let view = |offset: isize| Heading::<RIGHT>::view(plane, index + offset);
            let above = view(-plane.stride);
            let own = view(0);
            let below = view(plane.stride);
            let rock_ends = |side: u64| match self.diagonals {
                Diagonals::CuttingCorners => !side & Heading::<RIGHT>::back(side),
                _ => side & !Heading::<RIGHT>::ahead(side),
            };
            let stops = (!own | rock_ends(above) | rock_ends(below)) & Heading::<RIGHT>::SCANNED;
            self.found.words += 1;
            if stops != 0 {
                let nth = Heading::<RIGHT>::first(stops);
                let is_open = own & Heading::<RIGHT>::place(nth) != 0;
                length += nth - i32::from(!is_open);
                break is_open;
            }
            length += WINDOW;
            if length == LONGEST_SCAN {
                break true;
            }
        };
        let last = [from[0], from[1] + RIGHT * length];
        self.found.cells += length as u32;
        self.cover(last);
        if is_point { self.found.points.try_push((last, [0, RIGHT])) } else { Ok(()) }
    }

    /// Without diagonals: across the rows, and along each both ways.
    #[inline(always)]
    fn across_rows(&mut self, down: i32) -> Result<(), OutOfMemory> {
        for length in 1..=LONGEST_DIAGONAL {
            let spot = [down * length, 0];
            if !self.plane.is_open(self.origin + self.plane.index(spot)) {
                break;
            }
            self.found.cells += 1;
            if length == LONGEST_DIAGONAL {
                self.cover(spot);
                return self.found.points.try_push((spot, [down, 0]));
            }
            self.row::<-1>(spot)?;
            self.row::<1>(spot)?;
        }
        Ok(())
    }

    /// Along a diagonal, and from each of its cells along the row and down the column.
    #[inline(always)]
    fn fan<const RIGHT: i32>(
        &mut self,
        down: i32,
        goes_straight: bool,
        mut is_diagonal_open: bool,
    ) -> Result<(), OutOfMemory> {
        let plane = self.plane;
        let cuts = self.diagonals == Diagonals::CuttingCorners;
        // The origin's column is in place 1.
        let first = self.origin - RIGHT as isize;
        let view = |length: i32| {
            Heading::<RIGHT>::view(&plane, first + (down * length) as isize * plane.stride)
        };
        let place = Heading::<RIGHT>::place;
        let mut columns = if goes_straight { place(1) } else { 0 };
        let mut before = view(0);
        let mut own = view(1);
        let mut length = 0;
        while is_diagonal_open || columns & own != 0 {
            // Down a long aisle, row after row is the same as far as these columns can see.
            let near = columns | columns << 1 | columns >> 1;
            if !is_diagonal_open && (before ^ own) & near == 0 {
                let first = length;
                while length + 1 < LONGEST_SCAN && (view(length + 2) ^ own) & near == 0 {
                    length += 1;
                }
                self.found.cells += (length - first) as u32 * columns.count_ones();
            }
            length += 1;
            let after = view(length + 1);
            columns &= own;
            self.found.cells += columns.count_ones();
            let rock_ends = if cuts { !own & after } else { own & !before };
            let beside = if length == LONGEST_SCAN { !0 } else { rock_ends << 1 | rock_ends >> 1 };
            for bit in ones(columns & beside) {
                let spot = [down * length, RIGHT * (Heading::<RIGHT>::first(1 << bit) - 1)];
                self.found.points.try_push((spot, [down, 0]))?;
            }
            columns &= !beside;
            if is_diagonal_open {
                let spot = [down * length, RIGHT * length];
                let here = place(length + 1);
                let behind = place(length);
                is_diagonal_open =
                    own & here != 0 && (cuts || before & here != 0 && own & behind != 0);
                let is_forced = cuts
                    && (rock_ends & behind | !before & Heading::<RIGHT>::back(before) & here) != 0;
                if is_diagonal_open && (is_forced || length == LONGEST_DIAGONAL) {
                    self.cover(spot);
                    self.found.points.try_push((spot, [down, RIGHT]))?;
                    is_diagonal_open = false;
                } else if is_diagonal_open {
                    columns |= here;
                    self.found.cells += 1;
                    self.row::<RIGHT>(spot)?;
                }
            }
            before = own;
            own = after;
        }
        self.found.words += length as u32 / 2;
        self.cover([down * length, 0]);
        Ok(())
    }
}

/// A route of this `change` as the scans take it: two ways, each with its number of moves.
#[inline(always)]
pub fn legs(diagonals: Diagonals, change: Spot) -> [(Spot, i32); 2] {
    let [down, right] = change.map(i32::signum);
    let [rows, columns] = change.map(i32::abs);
    match diagonals {
        Diagonals::None => [([down, 0], rows), ([0, right], columns)],
        _ if rows > columns => [([down, right], columns), ([down, 0], rows - columns)],
        _ => [([down, right], rows), ([0, right], columns - rows)],
    }
}

/// Whether that route from the cell at `index` is free of rock.
#[inline(always)]
pub fn is_clear(plane: &Plane, diagonals: Diagonals, mut index: isize, change: Spot) -> bool {
    legs(diagonals, change).into_iter().all(|(way, count)| {
        let down = way[0] as isize * plane.stride;
        let right = way[1] as isize;
        let has_corners = diagonals == Diagonals::AvoidingCorners && down != 0 && right != 0;
        (0..count).all(|_| {
            index += down + right;
            plane.is_open(index)
                && (!has_corners || plane.is_open(index - down) && plane.is_open(index - right))
        })
    })
}
