//! Samples in memory, raw, and behind NumPy headers that are written here.

use dungeon_core::VolumeError::*;
use dungeon_core::testing::{damage, is_open, opening};
use dungeon_core::{Grid, Position, Raw, Size, VolumeReader};

/// Each type's awkward values, against Rust's own comparisons. Infinity is always rock.
#[test]
fn samples_in_memory_are_compared_as_numbers() {
    macro_rules! assert_compares {
        ($type:ty, $values:expr) => {
            let values: &[$type] = &$values;
            let samples: Vec<$type> = values.iter().copied().cycle().take(3 * 11 * 70).collect();
            let size = Size::new(3, 11, 70);
            for (low, high) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                let is_finite = |value: &$type| !value.to_string().ends_with("inf");
                if low < high || low == high && is_finite(low) {
                    let mut open = samples
                        .iter()
                        .map(|value| (low..=high).contains(&value) && is_finite(value));
                    let expected = Grid::from_fn(size, |_| open.next().unwrap()).unwrap();
                    let grid = opening(&format!("{low}..={high}")).read_samples(size, &samples);
                    assert_eq!(grid.unwrap(), expected, "{} {low} {high}", stringify!($type));
                }
            }
        };
    }
    macro_rules! integers {
        ($($type:ty),*) => {$(
            assert_compares!($type, [<$type>::MIN, <$type>::MIN + 1, 0, 1, 127, <$type>::MAX - 1, <$type>::MAX]);
        )*};
    }
    integers!(u8, u16, u32, u64, i8, i16, i32, i64);
    assert_compares!(bool, [false, true]);
    assert_compares!(f32, [-f32::INFINITY, -2.5, -1e-42, -0.0, 0.0, 0.1, f32::INFINITY, f32::NAN]);
    assert_compares!(f64, [-f64::NAN, f64::MIN, -0.1, -0.0, 0.0, 5e-324, 7.0, f64::INFINITY]);

    let too_few = opening("0").read_samples(Size::new(1, 2, 2), &[0u8; 3]);
    assert!(matches!(damage(too_few), Unusable(_)));
    let counted = VolumeReader::new().read_samples(Size::new(1, 1, 4), &[-3i32, 9, 9, 9]);
    assert!(counted.unwrap_err().to_string().ends_with("9 (75.0%), -3 (25.0%)"));
}

fn npy(header: &str, values: impl Iterator<Item = u8>) -> Vec<u8> {
    let length = (header.len() as u16).to_le_bytes();
    let start = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat();
    start.into_iter().chain(values).collect()
}

#[test]
fn both_orders_give_the_same_cells_in_any_shape() {
    assert_both_orders_give(is_open);
}

/// Few cells are turned one by one.
#[test]
fn both_orders_give_the_same_few_cells() {
    assert_both_orders_give(|cell| (cell.level() * 5 + cell.row() * 3 + cell.column()) % 41 == 0);
}

fn assert_both_orders_give(is_open: fn(Position) -> bool) {
    let sides = [1, 2, 9, 33, 64, 130];
    for nth in Size::new(6, 6, 6).positions() {
        let size = Size::from(<[usize; 3]>::from(nth).map(|nth| sides[nth]));
        let [levels, rows, columns] = size.into();
        let in_fortran_order = (Size::new(columns, rows, levels).positions())
            .map(|cell| Position::new(cell.column(), cell.row(), cell.level()));
        let orders: [(_, Vec<_>); 2] =
            [("False", size.positions().collect()), ("True", in_fortran_order.collect())];
        for (fortran, cells) in orders {
            let shape = format!("({levels}, {rows}, {columns})");
            let header =
                format!("{{'descr': '|b1', 'fortran_order': {fortran}, 'shape': {shape}}}");
            let file = npy(&header, cells.into_iter().map(|cell| is_open(cell).into()));
            let grid = opening("true").read_npy(&file[..]).unwrap().into_grid();
            assert_eq!(grid, Grid::from_fn(size, is_open).unwrap(), "{header}");
        }
    }
}

#[test]
fn numpy_headers_from_other_writers_are_read() {
    for header in [
        "{'descr':'<u1','fortran_order':False,'shape':(2,3)}",
        "{\"shape\": [2, 3, ], \"fortran_order\": False, \"descr\": \">u1\"}   \n",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (2L, 3L), 'note': 'a, b: c', }\n",
    ] {
        let volume = opening("4..").read_npy(&npy(header, 0..6)[..]).expect(header);
        assert_eq!((volume.grid().size(), volume.grid().open_cells()), (Size::new(1, 2, 3), 2));
    }
}

#[test]
fn a_wild_numpy_header_is_refused() {
    let nested = format!("{}1{}", "(".repeat(4000), ")".repeat(4000));
    for shape in ["(4294967296, 4294967296, 4)", "(2000, 2000, 2000)", "(-1, 2)", "(2 2)", &nested]
    {
        let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}\n");
        let file = npy(&header, 0..0);
        assert!(matches!(damage(opening("0").read_npy(&file[..])), Unusable(_)), "{shape}");
    }
}

#[test]
fn raw_samples_must_fit_exactly() {
    let raw = Raw::new(&[2, 1, 2], ">i2".parse().unwrap()).unwrap();
    let bytes = [0, 1, 1, 0, 255, 255, 0, 1, 9];
    let grid = opening("-1..=1").read_raw(&bytes[..8], raw).unwrap().into_grid();
    assert_eq!(
        grid,
        Grid::from_fn(Size::new(2, 1, 2), |cell| cell != Position::new(0, 0, 1)).unwrap()
    );
    for length in [7, 9] {
        let message = opening("1").read_raw(&bytes[..length], raw).unwrap_err().to_string();
        assert!(message.contains(&format!("take 8 bytes, but there are {length}")), "{message}");
    }
}

#[test]
fn open_values_that_match_nothing_are_told_from_solid_rock() {
    let raw = Raw::new(&[100, 100], "uint8".parse().unwrap()).unwrap();
    for (last, values, is_mistake) in [(0, "1", false), (255, "1", true), (255, "255", false)] {
        let bytes = [vec![0; 9999], vec![last]].concat();
        let checked = opening(values).read_raw(&bytes[..], raw).unwrap().check_open_values();
        assert_eq!(checked.is_err_and(|error| error.to_string().contains("0 and 255")), is_mistake);
    }
}
