//! Fields as files.

use std::io::Cursor;

use dungeon_core::testing::opening;
use dungeon_core::{Grid, GridBuilder, Moves, Position, Size, Solver};

const NUMPY: &[u8] = include_bytes!("volumes/le-i4.npy");
const STACK: &[u8] = include_bytes!("volumes/plain.tif");
const PICTURE: &[u8] = include_bytes!("volumes/flat.tif");

fn grid_of(tiff: &[u8]) -> Grid {
    opening("1..").read_tiff(Cursor::new(tiff)).unwrap().into_grid()
}

#[test]
fn a_field_is_written_as_numpy_writes_it() {
    let grid = opening("1..").read_npy(NUMPY).unwrap().into_grid();
    let field = Solver::new().distance_field(&grid, Position::new(0, 1, 0)).unwrap();
    let mut file = Vec::new();
    field.write_npy(&mut file, false).unwrap();
    assert_eq!(file[..128], NUMPY[..128]);
    let values = file[128..].chunks(4).map(|value| i32::from_le_bytes(value.try_into().unwrap()));
    assert!(values.eq(field.iter().map(|steps| steps.map_or(-1, |steps| steps as i32))));
}

#[test]
fn a_field_is_written_as_a_tiff_that_reads_back() {
    for (tiff, flat) in [(STACK, false), (PICTURE, true), (PICTURE, false)] {
        let grid = grid_of(tiff);
        let field = Solver::new().distance_field(&grid, Position::new(0, 1, 0)).unwrap();
        let mut file = Vec::new();
        field.write_tiff(&mut file, flat).unwrap();
        for (values, steps) in [("2", 2..=2), ("..=0,1..", 0..=u64::MAX)] {
            let volume = opening(values).read_tiff(Cursor::new(&file)).unwrap();
            assert_eq!((volume.is_flat(), volume.spacing().unwrap()), (flat, None));
            let is_among = |cell| field.get(cell).is_some_and(|own| steps.contains(&own));
            assert_eq!(volume.into_grid(), Grid::from_fn(grid.size(), is_among).unwrap());
        }
    }
}

#[test]
fn a_tiff_of_lengths_states_its_spacing() {
    let grid = grid_of(STACK);
    for (spacing, unit) in [([3.0, 0.66, 170.1], Some("mm")), ([2.5e-6; 3], None)] {
        let moves = Moves::new().with_spacing(spacing).unwrap();
        let mut file = Vec::new();
        let field = Solver::new().length_field(&grid, Position::new(0, 1, 0), moves).unwrap();
        field.write_tiff_at(&mut file, false, &Default::default(), unit).unwrap();
        let volume = opening("0").read_tiff(Cursor::new(file)).unwrap();
        assert_eq!((volume.spacing().unwrap(), volume.unit()), (Some(spacing), unit));
    }
}

#[test]
fn a_tiff_never_rounds_steps() {
    let line = GridBuilder::all_open(Size::new(1, 1, (1 << 24) + 2)).unwrap().build();
    let field = Solver::new().distance_field(&line, Position::new(0, 0, 0)).unwrap();
    assert!(field.write_tiff(std::io::sink(), true).unwrap_err().to_string().contains(".npy"));
}
