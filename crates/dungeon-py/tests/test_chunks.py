"""Head starts, and the field in chunks against the one in memory."""

import importlib.util
import os
import signal
import threading

import dask
import dask.array as da
import dungeon3d
import numpy as np
import pytest
import xarray
import zarr
from distributed import Client
from oracle import RULES, scipy_field


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("shape", "rule"), RULES)
def test_a_field_with_head_starts_is_the_least_of_its_starts_fields(shape, rule, weighted):
    random = np.random.default_rng(1)
    mask, costs = random.random(shape) > 0.25, random.random(shape, np.float32) * 3 if weighted else None
    cells, initial = np.argwhere(mask)[[3, 4, 4, 300, -1]], [0.1, 50, 1 / 3, 2.5, np.inf]
    field = dungeon3d.distance_field(np.where(mask, costs, np.nan) if weighted else mask, cells, weighted=weighted, initial=initial, **rule)
    singles = [(np.indices(shape).T == cell).all(-1).T for cell in cells]
    expected = np.min([scipy_field(mask, single, **rule, costs=costs) + value for single, value in zip(singles, initial)], axis=0)
    assert field.dtype == np.float32 and np.allclose(field, expected, rtol=1e-6, atol=0)


@pytest.mark.parametrize("call", [dungeon3d.distance_field, dungeon3d.chunked_field])
def test_wrong_arguments_are_refused_alike(call):
    costs = np.array([[1.0, np.nan], [2.0, 1.0]])
    for start, more, error, words in [
        ([(0, 0)], {"initial": [-1]}, ValueError, "0 or more"),
        ([(0, 0)], {"initial": [np.nan]}, ValueError, "0 or more"),
        ([(0, 0)], {"initial": [1, 2]}, ValueError, "one for each"),
        ((0, 1), {}, ValueError, "no open cell"),
        (np.zeros((2, 2), bool), {}, ValueError, "no open cell"),
        (np.ones((2, 3), bool), {}, ValueError, "does not fit"),
        ((2, 0), {}, IndexError, "outside"),
        ((0, 0), {"connectivity": 5}, ValueError, "connectivity"),
        ((0, 0), {"max_distance": -1}, ValueError, "greatest distance"),
        ((0, 0), {"spacing": 3e38}, ValueError, "beyond the range"),
        ((0, 0), {"weighted": False}, ValueError, "which values"),
    ]:
        with pytest.raises(error, match=words):
            np.asarray(call(costs, start, **{"weighted": True} | more))


def any_case(seed):
    """An array, its chunks, a start and the other arguments."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    shape = pick((17, 23), (40, 9), (1, 30), (30, 1), (6, 7, 8), (1, 12, 13), (9, 1, 11), (8, 9, 1))
    chunks = tuple(tuple(np.diff(np.sort([0, *random.integers(0, side + 1, pick(0, 1, 3, 4)), side])).tolist()) for side in shape)
    mask = random.random(shape) > pick(0, 0.2, 0.4)
    cells = np.stack([random.integers(0, side, 4) for side in shape], 1)
    mask[tuple(cells[0])] = True
    is_flat = len(shape) == 2 or shape[0] == 1
    by_row = (1 + random.random(shape[-2]), 10 ** random.uniform(-3, 3, shape[-2]))
    options = {
        "connectivity": pick(6, 18, 26),
        "corners": pick("cut", "avoid"),
        "spacing": pick(None, None, 0.3, tuple(0.1 + random.random(len(shape))), by_row if is_flat else None),
        "max_distance": pick(None, None, 6),
    }
    costs = pick(random.random(shape), random.choice([0.0, 0.0, 1.0, 7.0], shape), 10 ** random.uniform(-6, 6, shape))
    array, reading = pick((mask, {}), (mask * np.uint8(5), {"open": 5}), (np.where(mask, costs, np.inf), {"weighted": True}), (np.ma.array(costs, mask=~mask), {"weighted": True}))
    in_mask = random.random(shape) < 0.02
    in_mask[tuple(cells[0])] = True
    box = tuple(slice(at % 3, None, 3) if axis else int(at) for axis, at in enumerate(cells[0]))
    start, more = pick((tuple(cells[0].tolist()), {}), (cells, {}), (cells[[0, 1, 1, 2]], {"initial": 8 * random.random(4)}), (in_mask, {}), (box, {}))
    return array, chunks, start, options | reading | more


@pytest.mark.parametrize("seed", range(250))
def test_any_chunks_and_any_number_of_workers_give_the_field_in_memory(seed):
    array, chunks, start, options = any_case(seed)
    expected = dungeon3d.distance_field(array, start, **options)
    lazy = da.from_array(array, chunks, asarray=False)
    with dask.config.set(scheduler="threads" if seed % 2 else "synchronous", num_workers=1 + seed % 5):
        field = dungeon3d.chunked_field(lazy, start, **options)
        assert (field.chunks, field.dtype) == (lazy.chunks, expected.dtype)
        found = field.compute()
    assert found.dtype == expected.dtype
    if options.get("weighted") or expected.dtype == np.int32:
        assert np.array_equal(found, expected)
    else:
        assert np.allclose(found, expected, rtol=1e-6, atol=0)


def serpentine(side):
    """One corridor, which crosses the middle column in every other row."""
    mask = np.ones((side, side), bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    return mask


def test_a_route_that_crosses_borders_again_and_again_ends_right_and_shows_its_progress(capsys):
    mask = serpentine(81)
    field = dungeon3d.chunked_field(da.from_array(mask, (41, 20)), (0, 0), progress=True)
    assert np.array_equal(field.compute(), dungeon3d.distance_field(mask, (0, 0)))
    assert "10 of 10 chunks reached" in capsys.readouterr().err


def test_zarr_and_xarray_keep_their_chunks_and_the_field_can_be_stored(tmp_path):
    costs = 1 + np.random.default_rng(1).random((90, 70))
    stored = zarr.open_array(tmp_path / "costs.zarr", mode="w", shape=costs.shape, chunks=(40, 30), dtype=costs.dtype)
    stored[:] = costs
    expected = dungeon3d.distance_field(costs, costs > 1.999, weighted=True)
    for nth, array in enumerate([stored, xarray.DataArray(da.from_zarr(stored)), xarray.DataArray(costs), costs]):
        field = dungeon3d.chunked_field(array, da.from_array(costs, 17) > 1.999, weighted=True)
        assert field.chunksize == ((40, 30) if nth < 2 else (90, 70))
        field.to_zarr(tmp_path / f"{nth}.zarr")
        assert np.array_equal(zarr.open_array(tmp_path / f"{nth}.zarr")[:], expected)


def test_chunks_out_of_reach_are_never_read_and_no_thread_is_started():
    read, threads = set(), set()

    def note(chunk, block_id):
        read.add(block_id)
        return chunk

    def count_threads():
        while not is_done.wait(0.001):
            threads.add(len(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else 0)

    vast = da.ones((100_000, 100_000), dtype="f4", chunks=1000).map_blocks(note, meta=np.zeros((0, 0), "f4"))
    is_done = threading.Event()
    counter = threading.Thread(target=count_threads)
    counter.start()
    while not threads:
        is_done.wait(0.001)
    before = max(threads)
    with dask.config.set(scheduler="synchronous"):
        field = dungeon3d.chunked_field(vast, (50_500, 50_900), weighted=True, max_distance=400)
        line = field[50_500, 48_000:54_000].compute()
    is_done.set()
    counter.join()
    assert read == {(50, 50), (50, 51)}
    assert np.array_equal(line[np.isfinite(line)], abs(np.arange(-400, 401)))
    assert max(threads) == before


def die_once(chunk, mark, block_id=None):
    if block_id == (1, 1) and not os.path.exists(mark):
        open(mark, "x").close()
        os._exit(1)
    return chunk


def test_a_cluster_that_loses_a_worker_gives_the_same_field(tmp_path):
    costs = 1 + np.random.default_rng(1).random((300, 300))
    lazy = da.from_array(costs, 100).map_blocks(die_once, str(tmp_path / "died"), meta=costs[:0, :0])
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, local_directory=tmp_path):
        field = dungeon3d.chunked_field(lazy, (0, 0), weighted=True, connectivity=8).compute()
    assert (tmp_path / "died").exists()
    assert np.array_equal(field, dungeon3d.distance_field(costs, (0, 0), weighted=True, connectivity=8))


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="there are no signals to threads here")
def test_ctrl_c_stops_it():
    reads = []

    def interrupt_at_the_third(chunk):
        reads.append(1)
        if len(reads) == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return chunk

    lazy = da.from_array(serpentine(201), (201, 50)).map_blocks(interrupt_at_the_third, meta=np.zeros((0, 0), bool))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            dungeon3d.chunked_field(lazy, (0, 0))
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(reads) < 10


def test_extra_axes_of_length_1_are_dropped_as_in_memory():
    mask = np.ones((1, 1, 4, 1, 6), bool)
    field = dungeon3d.chunked_field(da.from_array(mask, 3), (0, 0, 0)).compute()
    assert np.array_equal(field, dungeon3d.distance_field(mask, (0, 0, 0)))
    with pytest.raises(TypeError, match="not a Dataset"):
        dungeon3d.chunked_field(xarray.Dataset(), (0, 0))


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"dask\[array\]"):
        dungeon3d.chunked_field(np.ones((2, 2), bool), (0, 0))
