//! `.map` and `.3dmap`.

use std::io::Read;

use crate::grid::GridWriter;
use crate::read::source::{Encoding, Mark, Stream};
use crate::read::volume::tokens::Tokens;
use crate::{Error, FaultKind, Grid, GridBuilder, Position, Size, Volume, VolumeReader};

impl VolumeReader {
    /// Reads a Moving AI `.map`. `.`, `G`, `S` and `E` are open; `@`, `O`, `T` and `W` are rock.
    pub fn read_map(&self, input: impl Read) -> Result<Volume, Error> {
        let mut stream = Stream::new(input, Encoding::ByMark);
        let grid = stream.parse(|source| Tokens { source }.map(self))?;
        Ok(Volume::new(grid, true, Default::default()))
    }

    /// Reads a Moving AI `.3dmap`: `voxel X Y Z`, then `x y z` for each rock cell; or
    /// `rev_voxel`, and each open cell. The file is
    /// sparse, so only [`max_cells`](Self::max_cells) bounds the memory that it takes.
    pub fn read_3dmap(&self, input: impl Read) -> Result<Volume, Error> {
        let mut stream = Stream::new(input, Encoding::ByMark);
        let grid = stream.parse(|source| Tokens { source }.voxel_map(self))?;
        Ok(Volume::new(grid, false, Default::default()))
    }
}

impl Tokens<'_, '_> {
    fn accept_size(&mut self, size: Size, reader: &VolumeReader, mark: Mark) -> Result<(), Error> {
        let limit = reader.max_cells;
        if size.cells() == 0 {
            return Err(self.fault(FaultKind::Expected { what: "sides of at least 1" }, mark));
        } else if size.cells() > limit {
            return Err(self.fault(FaultKind::TooManyCells { size, limit }, mark));
        }
        reader.announce(size);
        Ok(())
    }

    fn map(&mut self, reader: &VolumeReader) -> Result<Grid, Error> {
        self.source.expect_progress();
        self.keyword("type", "`type octile`, which begins a Moving AI map")?;
        self.skip_token();
        self.keyword("height", "`height H`")?;
        let mark = self.source.pin();
        let [rows] = self.numbers("the height, as a whole number")?;
        self.keyword("width", "`width W`")?;
        let [columns] = self.numbers("the width, as a whole number")?;
        self.keyword("map", "`map`")?;
        let size = Size::new(1, rows, columns);
        self.accept_size(size, reader, mark)?;

        let mut grid = GridWriter::new(size)?;
        for row in 0..rows {
            if !self.next_token() {
                return Err(self.fault_here(FaultKind::EndsEarly { expected: rows, found: row }));
            }
            for first in (0..columns).step_by(64) {
                self.source.expect_progress();
                let mut bits = 0;
                for column in first..columns.min(first + 64) {
                    bits |= u64::from(self.terrain(column, columns)?) << (column - first);
                }
                grid.open_run(Position::new(0, row, first), bits)?;
            }
            self.source.skip_spaces();
            if !self.source.at_line_end() {
                return Err(self.fault_here(FaultKind::LongRow { expected: columns }));
            }
        }
        if self.next_token() {
            Err(self.expected("the end of the file, after as many rows as the height"))
        } else {
            Ok(grid.finish()?)
        }
    }

    /// Whether the next cell is open.
    fn terrain(&mut self, column: usize, columns: usize) -> Result<bool, Error> {
        let open = match self.source.peek() {
            Some(b'.' | b'G' | b'S' | b'E') => true,
            Some(b'@' | b'O' | b'T' | b'W') => false,
            None | Some(b'\n' | b'\r') => {
                return Err(
                    self.fault_here(FaultKind::ShortRow { expected: columns, found: column })
                );
            }
            _ => return Err(self.expected("a cell: one of `.GSE@OTW`")),
        };
        self.source.advance(1);
        Ok(open)
    }

    fn voxel_map(&mut self, reader: &VolumeReader) -> Result<Grid, Error> {
        self.source.expect_progress();
        self.next_token();
        let lists_open = self.source.peek_line(4).eq_ignore_ascii_case(b"rev_");
        self.keyword(
            if lists_open { "rev_voxel" } else { "voxel" },
            "`voxel X Y Z`, which begins a Moving AI voxel map",
        )?;
        self.source.skip_spaces();
        let mark = self.source.pin();
        let [columns, rows, levels] = self.numbers("three whole numbers `X Y Z`")?;
        self.line_end()?;
        let size = Size::new(levels, rows, columns);
        self.accept_size(size, reader, mark)?;

        let mut builder =
            if lists_open { GridBuilder::all_rock(size) } else { GridBuilder::all_open(size) }?;
        while self.next_token() {
            self.source.expect_progress();
            let cell = self.cell::<3>(size, "three whole numbers `x y z`")?;
            builder.set_open(cell, lists_open);
            self.line_end()?;
        }
        Ok(builder.build())
    }

    /// Reads `x y` or `x y z`, which must lie within `size`.
    pub(super) fn cell<const AXES: usize>(
        &mut self,
        size: Size,
        what: &'static str,
    ) -> Result<Position, Error> {
        self.source.skip_spaces();
        let mark = self.source.mark();
        let numbers = self.numbers::<AXES>(what)?;
        let cell = Position([2, 1, 0].map(|nth| numbers.get(nth).copied().unwrap_or(0)));
        if size.contains(cell) {
            Ok(cell)
        } else {
            Err(self.fault(FaultKind::OutsideMap { cell, size }, mark))
        }
    }
}
