"""Times `chunked_field` on two threads, and measures its memory.

    pip install "crates/dungeon-py[dask]" scipy
    python chunks.py

Each row has a process of its own, so that the peak is that row's. It needs Linux or macOS.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import dask
import dask.array as da
import dungeon3d
import numpy as np
from ground import maze
from timing import timed

RULE: dict[str, Any] = {"weighted": True, "connectivity": 8}


def waves(side: int, chunk: int) -> Any:
    """Lazy costs from 1 to 21 that change slowly, with no period in common with the chunks."""
    along = np.arange(side, dtype=np.float32)
    down, across = np.sin(along / 97) + np.sin(along / 411), np.cos(along / 131) + np.sin(along / 373)

    def one_chunk(block_id: tuple[int, int]) -> Any:
        row, column = np.multiply(block_id, chunk)
        return 11 + 2.5 * np.outer(down[row : row + chunk], across[column : column + chunk])

    return da.map_blocks(one_chunk, chunks=da.core.normalize_chunks(chunk, (side, side)), meta=np.zeros((0, 0), np.float32))


def against_memory(values: Any, chunk: int) -> str:
    whole, expected = timed(partial(dungeon3d.distance_field, values, (0, 0), threads=2, **RULE), 3)
    lazy = da.from_array(values, chunk, name=False)
    seconds, field = timed(lambda: dungeon3d.chunked_field(lazy, (0, 0), **RULE).compute(), 1)
    if not np.array_equal(field, expected):
        sys.exit("the fields differ")
    return f"{seconds:.1f} s, {seconds / whole:.1f} times the field in memory"


def smooth() -> str:
    return against_memory(waves(6000, 1500).compute(), 1500)


def corridors(chunk: int) -> str:
    return against_memory(maze(501), chunk)


def lazy(side: int, max_distance: float | None = None) -> str:
    def work() -> Any:
        middle = side // 2
        field = dungeon3d.chunked_field(waves(side, 2000), (middle, middle), max_distance=max_distance, **RULE)
        near = slice(None) if max_distance is None else slice(middle - 2000, middle + 2000)
        return field[near, near].max().compute()

    seconds = timed(work, 1)[0]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{seconds:.1f} s, {peak / 1e6:.0f} MB"


def on_two_threads(row: Any) -> Any:
    with dask.config.set(num_workers=2):
        return row()


def main() -> None:
    print("| Costs | Chunks | Takes |\n|---|---|---|")
    for name, row in [
        ("Smooth, 6000² | 1500²", smooth),
        ("Smooth, 6325² | 2000²", partial(lazy, 6325)),
        ("Smooth, 20,000²: ten times the cells | 2000²", partial(lazy, 20_000)),
        ("Smooth, 100,000², with `max_distance=10000` | 2000²", partial(lazy, 100_000, 10_000)),
        ("A maze, 1001² | 501²", partial(corridors, 501)),
        ("The same maze | 101²", partial(corridors, 101)),
    ]:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(f"| {name} | {process.submit(on_two_threads, row).result()} |", flush=True)


if __name__ == "__main__":
    main()
