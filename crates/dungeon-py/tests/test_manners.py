"""Threads and Ctrl-C."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import dungeon3d
import numpy as np
import pytest


def test_threads_share_a_grid_that_changes():
    grid = dungeon3d.Grid(np.ones((3, 200, 200), bool))
    grid[1, :, :] = False
    grid[1, -1, -1] = True

    def work(nth):
        grid[1, 0, 0] = nth % 2 == 0
        return grid.distance((0, 0, 0), (2, 0, 0))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(200))) <= {2, 798}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_search_what_another_thread_was_searching():
    grid, is_done = dungeon3d.Grid(np.ones((9, 9), bool)), threading.Event()

    def search():
        return grid.distances((0, 0), [(8, 8)] * 4)[0] + grid.distance((0, 0), (8, 8))

    def keep_searching():
        while not is_done.is_set():
            search()

    thread = threading.Thread(target=keep_searching)
    thread.start()
    try:
        for _ in range(200):
            if (child := os.fork()) == 0:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(30)
                os._exit(int(search()))
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 32
    finally:
        is_done.set()
        thread.join()


@pytest.fixture
def interruptible():
    """A background job inherits SIGINT as ignored, and Python then installs no handler."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("is_one_search", [True, False])
def test_ctrl_c_stops_long_work_and_leaves_the_grid_usable(is_one_search):
    cells = np.ones((600, 600, 600), bool)
    cells[300] = False
    grid = dungeon3d.Grid(cells)
    # The timer can fire only if the lock is released.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        if is_one_search:
            grid.distance((0, 0, 0), (-1, -1, -1), connectivity=26, spacing=(0.01, 1, 100))
        else:
            grid.distances((0, 0, 0), [(-1, -1, -1)] * 10_000, connectivity=26)
    assert grid.distance((0, 0, 0), (0, 3, 4), connectivity=26) == pytest.approx(1 + 3 * 2**0.5)


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_stops_a_search_by_cost():
    grid = dungeon3d.Grid(np.random.default_rng(1).integers(1, 256, (400, 400, 400), np.uint8), weighted=True)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        grid.distance((0, 0, 0), (-1, -1, -1), connectivity=26)
    grid[0, 0, :2] = 1
    assert grid.distance((0, 0, 0), (0, 0, 1)) == 1
