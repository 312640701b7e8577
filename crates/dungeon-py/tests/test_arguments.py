"""Arrays as they come, ends in each form, and what is refused."""

import tracemalloc

import dungeon3d
import h5py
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
    with pytest.warns(UserWarning, match="inf"):
        dungeon3d.Grid(np.array([[1, np.inf]]), open="1..")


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
        (ValueError, "2D or 3D", {"array": CUBE[None]}),
        (ValueError, "has cells", {"array": CUBE[:0]}),
        (TypeError, "complex", {"array": CUBE * 1j}),
        (TypeError, "bool, integers or floats", {"array": "scan.tif"}),
        (TypeError, "masked", {"array": np.ma.array(CUBE)}),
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
    assert grid.distances([], []).shape == (0,)
