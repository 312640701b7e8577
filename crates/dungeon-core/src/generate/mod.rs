//! Seeded dungeons of many kinds.

mod corridors;
mod rock;

use crate::error::QuestionError;
use crate::{Dungeon, Error, GridBuilder, Position, Size};

/// A kind of dungeon. Those with their ends in corners are mirrored at random along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Scattered rock, by default anything from 0 to 70%, with the ends anywhere.
    Random,
    /// No rock, with the ends in opposite corners.
    Open,
    /// Scattered rock, by default 30%, with the ends in clearings in opposite corners.
    /// At about 68% it stops being connected.
    Rubble,
    /// Rubble with a solid wall between the ends, if a side of at least 3 leaves room for one.
    Sealed,
    /// Rubble, by default 10%, with three walls whose holes are far apart.
    Baffles,
    /// Smooth pores and throats like those of sandstone, by default about 70% rock.
    Caves,
    /// A perfect maze: one route between any two rooms.
    Maze,
    /// One corridor that winds to and fro through the whole block.
    Snake,
    /// Corridors packed tightly at random, with a route that in a cube is longer than a snake's.
    Tangle,
}

impl Family {
    /// Every family. Later releases may add more.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Open,
        Self::Rubble,
        Self::Sealed,
        Self::Baffles,
        Self::Caves,
        Self::Maze,
        Self::Snake,
        Self::Tangle,
    ];

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Open => "open",
            Self::Rubble => "rubble",
            Self::Sealed => "sealed",
            Self::Baffles => "baffles",
            Self::Caves => "caves",
            Self::Maze => "maze",
            Self::Snake => "snake",
            Self::Tangle => "tangle",
        }
    }

    /// Whether a share of rock can be chosen for it.
    pub const fn has_rock_share(self) -> bool {
        !matches!(self, Self::Open | Self::Maze | Self::Snake | Self::Tangle)
    }
}

/// Makes dungeons. The same seed and calls give the same dungeons on every platform, though not
/// in every release.
///
/// ```
/// use dungeon_core::{Family, Generator, Size, Solver};
///
/// let snake = Generator::new(7).dungeon(Family::Snake, Size::new(5, 5, 5), None)?;
/// assert_eq!(Solver::new().distance(snake.grid(), snake.start(), snake.exit())?, Some(52));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator(fastrand::Rng);

impl Generator {
    /// A generator whose output depends only on `seed`.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// The next dungeon. `rock_percent` replaces the family's own share of rock, if it
    /// [has one](Family::has_rock_share); more than 100 counts as 100.
    ///
    /// # Errors
    /// `size` has fewer than two cells, or memory is refused.
    pub fn dungeon(
        &mut self,
        family: Family,
        size: Size,
        rock_percent: Option<u8>,
    ) -> Result<Dungeon, Error> {
        let mirrored = [(); 3].map(|()| self.below(2) == 1);
        let builder = if family == Family::Open {
            GridBuilder::all_open(size)
        } else {
            GridBuilder::all_rock(size)
        }?;
        if size.cells() == 1 {
            return Err(QuestionError::SameCell.into());
        }
        let mut site = Site { generator: self, builder, size, mirrored };
        let rock = |default: u8| usize::from(rock_percent.unwrap_or(default).min(100));
        let [start, mut exit] = match family {
            Family::Random => {
                let default = site.generator.below(8) as u8 * 10;
                rock::random(&mut site, rock(default))
            }
            Family::Open => site.corners(),
            Family::Rubble => rock::rubble(&mut site, rock(30)),
            Family::Sealed => rock::sealed(&mut site, rock(30)),
            Family::Baffles => rock::baffles(&mut site, rock(10)),
            Family::Caves => return rock::caves(site, rock(70)),
            Family::Maze => corridors::maze(&mut site)?,
            Family::Snake => corridors::snake(&mut site),
            Family::Tangle => corridors::tangle(&mut site)?,
        };
        if start == exit {
            // Too small for a second room, so the first one's neighbour has to do.
            exit = size.positions().find(|&cell| cell.manhattan(start) == 1).expect("two cells");
        }
        site.set_open(start, true);
        site.set_open(exit, true);
        let start = site.place(start);
        let exit = site.place(exit);
        Dungeon::new(site.builder.build(), start, exit)
    }

    /// A size of at least two cells, with each side from 1 to `max_side` (which counts as at
    /// least 2).
    pub fn size(&mut self, max_side: usize) -> Size {
        loop {
            let size = Size([(); 3].map(|()| 1 + self.below(max_side.max(2))));
            if size.cells() > 1 {
                return size;
            }
        }
    }

    /// A number below `bound`, which is not 0.
    fn below(&mut self, bound: usize) -> usize {
        // Not `usize`, whose numbers depend on its width.
        self.0.u64(..bound as u64) as usize
    }

    fn position(&mut self, size: Size) -> Position {
        Position(size.0.map(|side| self.below(side)))
    }
}

/// A grid under construction, seen through its mirrors.
struct Site<'a> {
    generator: &'a mut Generator,
    builder: GridBuilder,
    size: Size,
    mirrored: [bool; 3],
}

impl Site<'_> {
    #[inline]
    fn place(&self, mut cell: Position) -> Position {
        for axis in 0..3 {
            if self.mirrored[axis] {
                cell.0[axis] = self.size.0[axis] - 1 - cell.0[axis];
            }
        }
        cell
    }

    #[inline]
    fn set_open(&mut self, cell: Position, open: bool) {
        self.builder.set_open(self.place(cell), open);
    }

    #[inline]
    fn is_open(&self, cell: Position) -> bool {
        self.size.contains(cell) && self.builder.is_open(self.place(cell))
    }

    fn corners(&self) -> [Position; 2] {
        [Position([0; 3]), Position(self.size.0.map(|side| side - 1))]
    }
}
