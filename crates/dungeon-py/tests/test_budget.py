"""The memory and the threads that a call takes. Each case has a process of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

PRELUDE = """
import re, resource, threading
from pathlib import Path
import dungeon3d, numpy as np

random = np.random.default_rng(1)

def status(name):
    return int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

def added_bytes(work):
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    work()
    return 1024 * (status("VmHWM") - before)

def snake(side):
    cells = np.ones((side, side), bool)
    cells[1::2] = False
    cells[1::4, -1] = cells[3::4, 0] = True
    return cells
"""


def output(script):
    done = subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def bytes_a_cell(setup, call):
    return float(output(f"{setup}\nprint(added_bytes(lambda: {call}) / np.prod(grid.shape))"))


def test_pairs_by_cost_keep_to_the_budget_on_many_threads():
    setup = "grid = dungeon3d.Grid(np.ones((2100, 2100), 'u1'), weighted=True, threads=16)"
    assert bytes_a_cell(setup, "grid.distances([(0, at) for at in range(16)], [(-1, -at) for at in range(16)])") < 24


def test_shared_ends_by_steps_keep_to_the_budget_on_many_threads():
    setup = """
grid = dungeon3d.Grid(snake(2101), threads=16)
starts = np.repeat([(0, at) for at in range(16)], 20, axis=0)
ends = [(-1, at) for at in range(len(starts))]
"""
    assert bytes_a_cell(setup, "grid.distances(starts, ends)") < 24


@pytest.mark.parametrize("weighted", [False, True])
def test_numbers_keep_no_routes(weighted):
    setup = f"""
cells = snake(1001)
grid = dungeon3d.Grid(cells, open=True, weighted={weighted}, connectivity=8)
ends = np.argwhere(cells)[-2000:]
"""
    assert bytes_a_cell(setup, "grid.distances((0, 0), ends)") < 20


@pytest.mark.parametrize("share", [0.3, 0.02, 0.001])
def test_a_length_field_from_scattered_starts_takes_16_bytes_a_cell(share):
    setup = f"""
grid = dungeon3d.Grid(np.ones((215, 215, 215), bool), connectivity=26)
starts = random.random(grid.shape) < {share}
"""
    assert bytes_a_cell(setup, "grid.distance_field(starts)") < 16


@pytest.mark.parametrize("ground", [1e6, 1e30])
def test_the_ground_beside_a_winding_road_waits_in_little_memory_also_with_equal_totals(ground):
    setup = f"grid = dungeon3d.Grid(np.where(snake(3001), 1, {ground}), weighted=True)"
    assert bytes_a_cell(setup, "grid.distance_field((0, 0))") < 12


def test_a_box_with_strides_is_not_spelt_out():
    setup = "grid = dungeon3d.Grid(np.ones((200, 200, 200), bool))"
    assert bytes_a_cell(setup, "grid.__setitem__(np.s_[::2, :, ::3], False)") < 0.5


@pytest.mark.parametrize("threads", [1, 4])
def test_a_batch_and_its_searches_share_their_threads(threads):
    script = f"""
grid = dungeon3d.Grid(random.integers(1, 256, (1500, 1500)), weighted=True, connectivity=8, threads={threads})
work = threading.Thread(target=grid.distances, args=([(0, at) for at in range(12)], [(-1, -at) for at in range(12)]))
before, counts = status("Threads"), []
work.start()
while work.is_alive():
    counts.append(status("Threads"))
    work.join(0.002)
# The caller only waits. A thread that is just ending may be counted beside the next.
print(sorted(counts)[len(counts) * 8 // 10] - before - 1)
"""
    assert int(output(script)) == threads


@pytest.mark.parametrize("call", ["routes", "distances"])
@pytest.mark.parametrize("spare_megabytes", [20, 60, 80, 110, 200])
def test_too_little_memory_is_a_memory_error(call, spare_megabytes):
    script = f"""
grid = dungeon3d.Grid(np.ones((300, 300), bool))
starts = random.integers(0, 290, (500_000, 2))
ends = starts + 3
resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") * 1024 + ({spare_megabytes} << 20), -1))
try:
    print(len(grid.{call}(starts, ends)))
except MemoryError:
    print("refused")
"""
    assert output(script) in (["refused"] if spare_megabytes == 20 else ["refused", "500000"])
