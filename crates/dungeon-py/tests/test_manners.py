"""Threads and Ctrl-C."""

import collections
import os
import signal
import subprocess
import sys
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


def slow_length():
    cells = np.ones((600, 600, 600), bool)
    cells[300] = False
    grid = dungeon3d.Grid(cells, connectivity=26)
    return grid, lambda: grid.distance((0, 0, 0), (-1, -1, -1), spacing=(0.01, 1, 100))


def slow_batch():
    grid, _ = slow_length()
    return grid, lambda: grid.distances([(0, 0, at) for at in range(4)], [(-1, -1, at) for at in range(4)])


def slow_cost():
    costs = np.random.default_rng(1).integers(1, 256, (400, 400, 400), np.uint8)
    costs[0, 0, :2] = 1
    grid = dungeon3d.Grid(costs, weighted=True, connectivity=26, threads=2)
    return grid, lambda: grid.distance((0, 0, 0), (-1, -1, -1))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there are no timers here")
@pytest.mark.parametrize("prepare", [slow_length, slow_batch, slow_cost])
def test_ctrl_c_stops_long_work_and_leaves_the_grid_usable(prepare):
    """Signals that wait for a call's return are handled once. So a third one in the same native call
    shows that the search listens, and many more would show that it went on."""
    grid, search = prepare()
    heard = collections.Counter()

    def interrupt_at_the_third(_, frame):
        if frame.f_globals["__name__"] == "dungeon3d._grid":
            place = frame.f_code, frame.f_lasti
            heard[place] += 1
            if heard[place] == 3:
                raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_at_the_third)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            search()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert 3 <= max(heard.values()) <= 8
    assert grid.distance((0, 0, 0), (0, 0, 1)) == 1


DAEMON = """
import ctypes, threading, time
import dungeon3d, numpy as np

grid = dungeon3d.Grid(np.random.default_rng(1).integers(1, 256, (300, 300, 300), np.uint8), weighted=True)

def search_for_ever():
    while True:
        grid.distance_field((0, 0, 0), connectivity=26)

threading.Thread(target=search_for_ever, daemon=True).start()
# Python exits before the search first looks for a signal.
time.sleep(0.02)
# The process then lives for a second after the interpreter is gone.
libc = ctypes.CDLL(None)
libc.__cxa_atexit(libc.sleep, ctypes.c_void_p(1), None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it calls the C library")
def test_python_exits_quietly_while_a_daemon_thread_searches():
    done = subprocess.run([sys.executable, "-c", DAEMON], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
