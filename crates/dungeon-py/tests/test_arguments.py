"""Arrays as they come, ends in each form, and what is refused."""

import copy
import tracemalloc

import dask.array
import dungeon3d
import h5py
import netCDF4
import nibabel
import numpy as np
import pytest
import zarr
from dungeon3d import _arrays

SCAN = np.random.default_rng(1).integers(0, 200, (7, 33, 70)).astype("u2")
CUBE = np.ones((3, 4, 5), bool)


def open_cells(array, **options):
    return dungeon3d.distance_field(array, ..., **options) == 0


@pytest.fixture(params=[1 << 22, 5000, 300, 20])
def any_slabs(request, monkeypatch):
    monkeypatch.setattr(_arrays, "SLAB_BYTES", request.param)
    monkeypatch.setattr(_arrays, "MOST_STORED_SLAB_BYTES", max(request.param, 2000))


@pytest.mark.usefixtures("any_slabs")
def test_every_layout(tmp_path):
    np.save(tmp_path / "a.npy", SCAN)
    for array in [
        np.asfortranarray(SCAN),
        SCAN[::-1, ::2, ::-3],
        SCAN.transpose(1, 2, 0),
        SCAN.astype(">f8"),
        SCAN[3].T,
        SCAN[:, :1],
        np.broadcast_to(SCAN[0], (2, 33, 70)),
        np.frombuffer(b"." + SCAN.tobytes(), "u2", offset=1).reshape(SCAN.shape),
        np.load(tmp_path / "a.npy", mmap_mode="r"),
    ]:
        np.testing.assert_array_equal(open_cells(array, open="..=99"), array < 100)


@pytest.mark.usefixtures("any_slabs")
def test_arrays_in_files(tmp_path):
    stored = zarr.open_array(tmp_path / "a.zarr", mode="w", shape=SCAN.shape, chunks=(3, 16, 32), dtype="u2")
    stored[:] = SCAN
    image = nibabel.Nifti1Image(SCAN * 2, np.eye(4))
    image.header.set_slope_inter(0.5, 0)
    nibabel.save(image, tmp_path / "a.nii")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        chunked = file.create_dataset("a", data=SCAN, chunks=(2, 8, 8), dtype=">u2")
        for array in [stored, chunked, file.create_dataset("b", data=SCAN), nibabel.load(tmp_path / "a.nii").dataobj]:
            np.testing.assert_array_equal(open_cells(array, open=range(100)), SCAN < 100)


def test_nothing_is_copied_whole():
    array = np.ones((200, 400, 800), bool)[:, :, ::-2]
    tracemalloc.start()
    field = dungeon3d.distance_field(array, (0, 0, 0), max_distance=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.size / 2 and field.flags.writeable and field[0, 0, 1] == 1


def test_open_values():
    for given, expected in [(7, [7]), (np.uint8(7), [7]), ([1, "5..=6"], [1, 5, 6]), (np.array([2.0, 3.0]), [2, 3])]:
        np.testing.assert_array_equal(open_cells(SCAN, open=given), np.isin(SCAN, expected))
    np.testing.assert_array_equal(open_cells(SCAN < 9, open=False), SCAN >= 9)
    assert open_cells(np.array([[1, np.inf, -np.inf, np.nan]]), open="..=0,1..").tolist() == [[True, False, False, False]]


@pytest.mark.usefixtures("any_slabs")
def test_masked_cells_are_rock(tmp_path):
    masked = np.ma.masked_where(SCAN % 3 == 0, SCAN)
    masked[0, 0, 0] = np.ma.masked
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        axes = [file.createDimension(name, side) for name, side in zip("zyx", SCAN.shape)]
        variable = file.createVariable("a", "i2", axes, fill_value=-1)
        variable.scale_factor = 0.5
        variable[:] = masked + 0.5
        for array in [masked, masked.T.copy().T, list(masked), variable]:
            np.testing.assert_array_equal(open_cells(array, open="-9..=99.5"), (masked < 100).filled(False))
    lazy = dask.array.ma.masked_equal(dask.array.from_array(SCAN[:2, :3] % 3, 50), 0)
    np.testing.assert_array_equal(open_cells(lazy, open="0.."), SCAN[:2, :3] % 3 != 0)
    end = np.ma.array(CUBE, mask=SCAN[:3, :4, :5] < 50)
    np.testing.assert_array_equal(dungeon3d.distance_field(CUBE, end) == 0, ~end.mask)


def test_surplus_axes_of_length_one_are_dropped_the_last_first():
    for array, kept in [(SCAN[None, ..., None], SCAN), (SCAN[None, 0, ..., None], SCAN[:1]), (SCAN.T[:, None], SCAN.T)]:
        np.testing.assert_array_equal(open_cells(array, open="..=99"), kept < 100, strict=True)
        assert dungeon3d.distance(array < 100, array < 50, kept < 50) == 0


def test_a_compressed_file_is_unpacked_once(tmp_path, monkeypatch):
    monkeypatch.setattr(_arrays, "SLAB_BYTES", 300)
    nibabel.save(nibabel.Nifti1Image(SCAN, np.eye(4)), tmp_path / "a.nii.gz")
    proxy = nibabel.load(tmp_path / "a.nii.gz").dataobj
    assert len(list(_arrays._slabs(proxy, SCAN.dtype, True))) == 1
    np.testing.assert_array_equal(open_cells(proxy, open="..=99"), SCAN < 100)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_pairs_take_what_nonzero_gives(count):
    mask = np.zeros(CUBE.shape, bool)
    mask[2, 0, 1 : 1 + count] = True
    assert dungeon3d.Grid(CUBE).distances((0, 0, 0), np.nonzero(mask)).tolist() == list(range(3, 3 + count))


def test_measure_refuses_open_values_that_match_nothing():
    grid = dungeon3d.Grid([[0, 255], [0, 0]], open=1)
    with pytest.raises(ValueError, match="0 and 255"):
        grid.measure()
    grid[0, 0] = True
    assert grid.measure()[0]["porosity"] == 0.25
    assert dungeon3d.measure(~CUBE)[0]["porosity"] == 0


def test_a_copy_has_its_own_cells():
    grid = dungeon3d.Grid(CUBE)
    other = copy.copy(grid)
    other[0, 0, 0] = False
    grid[1, 1, 1] = False
    assert [grid[0, 0, 0], grid[1, 1, 1], other[0, 0, 0], other[1, 1, 1]] == [True, False, False, True]


@pytest.mark.parametrize(
    "index", [(1, -1, 2), np.s_[0, :, :], np.s_[..., -1], np.s_[::2, 3:0:-1, 1:99], np.nonzero(SCAN[:3, :4, :5] < 50), SCAN[:3, :4, :5] < 50]
)
def test_an_end_picks_what_numpy_picks(index):
    expected = ~CUBE
    expected[index] = True
    np.testing.assert_array_equal(dungeon3d.distance_field(CUBE, index) == 0, expected)
    grid = dungeon3d.Grid(CUBE)
    grid[index] = False
    assert [grid[cell] for cell in np.ndindex(*grid.shape)] == (~expected).reshape(-1).tolist()


@pytest.mark.parametrize(
    ("error", "cause", "changes"),
    [
        (ValueError, "open=0", {"array": SCAN}),
        (ValueError, "ambiguous", {"array": SCAN, "open": "0..9"}),
        (ValueError, "2D or 3D", {"array": np.stack([CUBE, CUBE])}),
        (ValueError, "has cells", {"array": CUBE[:0]}),
        (TypeError, "complex", {"array": CUBE * 1j}),
        (TypeError, "bool, integers or floats", {"array": "scan.tif"}),
        (ValueError, "masked", {"start": np.ma.masked_equal([(0, 0, 1)], 1)}),
        (MemoryError, "max_cells", {"array": np.broadcast_to(True, (10**5,) * 3)}),
        (ValueError, "no open cell", {"array": ~CUBE}),
        (IndexError, "outside axis 2", {"start": (0, 0, 2**70)}),
        (IndexError, "needs 3 parts", {"start": (0, 0)}),
        (IndexError, "outside the grid", {"start": [(0, 0, 0), (-4, 0, 0)]}),
        (TypeError, "integers and slices", {"start": (0, 0, 1.5)}),
        (TypeError, "a tuple is one index", {"start": ((0, 0, 0), (1, 1, 1), (2, 2, 2))}),
        (ValueError, "no open cell", {"start": np.s_[0, 0, 9:]}),
        (ValueError, "does not fit", {"start": CUBE[0]}),
        (ValueError, "connectivity", {"connectivity": 8}),
        (ValueError, "corners", {"corners": "round"}),
        (ValueError, "3 axes", {"spacing": (1, 2)}),
        (ValueError, "2 axes", {"array": CUBE[0], "start": (0, 0), "end": (1, 1), "spacing": (3, 1, 2)}),
        (ValueError, "10000 times", {"spacing": (1, 1, 1e5)}),
        (ValueError, "positive", {"spacing": (1, 0, 1)}),
    ],
)
def test_faults_name_their_cause(error, cause, changes):
    with pytest.raises(error, match=cause):
        dungeon3d.distance(**{"array": CUBE, "start": (0, 0, 0), "end": (1, 1, 1), **changes})


def test_the_first_bad_pair_is_named():
    grid = dungeon3d.Grid([[True, False]])
    with pytest.raises(ValueError, match="pair 500: the exit"):
        grid.distances((0, 0), [(0, 0)] * 500 + [(0, 1)] * 500)
    with pytest.raises(TypeError, match="a tuple is one index"):
        grid.distances((0, 0), ([0, 0], [0, 0]))
    assert grid.distances([], []).shape == (0,)
