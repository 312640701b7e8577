"""Times dungeon against dijkstra3d and scikit-image on one volume, and compares the answers.

    pip install numpy tifffile dijkstra3d scikit-image
    python python_peers.py VOLUME --open 0 --from 0,0,3 --to 399,399,396

dungeon is timed as a whole process, with reading and writing. The peers are timed on the search
alone, with the array already in memory. The field starts from every open cell of level 0.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dijkstra3d
import numpy as np
import tifffile
from skimage.graph import MCP


def timed(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), result


def report(question: str, peer: str, theirs: float, ours: float, same: bool) -> None:
    if not same:
        sys.exit(f"{question}: the answers differ")
    print(f"| {question} | {peer} | {theirs:.2f} s | {ours:.3f} s | {theirs / ours:.0f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("volume", type=Path, help="a 3D .npy or .tif")
    parser.add_argument("--open", type=int, required=True, help="the value of open cells")
    parser.add_argument("--from", dest="start", required=True)
    parser.add_argument("--to", dest="exit", required=True)
    parser.add_argument("--dungeon", default="target/release/dungeon")
    args = parser.parse_args()

    stored = np.load(args.volume) if args.volume.suffix == ".npy" else tifffile.imread(args.volume)
    is_open = stored == args.open
    start, end = (tuple(map(int, text.split(","))) for text in (args.start, args.exit))

    def dungeon(command: str, *options: str) -> bytes:
        return subprocess.check_output([args.dungeon, command, args.volume, "--open", str(args.open), *options])

    # dijkstra3d works in Fortran order, and would otherwise be timed on a copy as well.
    fortran = np.asfortranarray(is_open)
    theirs, route = timed(lambda: dijkstra3d.binary_dijkstra(fortran, start, end, connectivity=6), 3)
    ours, line = timed(lambda: dungeon("solve", "--from", args.start, "--to", args.exit, "--path", "--json"), 5)
    report("One route", "dijkstra3d", theirs, ours, len(route) == len(json.loads(line)["path"] or []))

    costs = np.where(is_open, 1.0, -1.0)
    sources = [(0, row, column) for row, column in np.argwhere(is_open[0])]
    mcp: Any = MCP
    theirs, (field, _) = timed(lambda: mcp(costs, fully_connected=False).find_costs(sources), 1)
    with tempfile.TemporaryDirectory() as folder:
        output = str(Path(folder, "field.npy"))
        ours, _ = timed(lambda: dungeon("distances", "--from", "0,:,:", "-o", output), 5)
        # MCP counts the first cell as a step.
        same = np.array_equal(np.load(output), np.where(np.isfinite(field), field - 1, -1))
    report("Distance field", "scikit-image", theirs, ours, same)


if __name__ == "__main__":
    main()
