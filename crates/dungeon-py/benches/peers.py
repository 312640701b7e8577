"""Times dungeon3d against dijkstra3d and cc3d on one volume, and compares the answers.

    pip install crates/dungeon-py tifffile dijkstra3d connected-components-3d
    python peers.py VOLUME --open 0 --from 0,0,3 --to 399,399,396

Each gets a bool array in its own order, so our time includes packing and theirs no copy. The
field starts from every open cell of level 0.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cc3d
import dijkstra3d
import dungeon3d
import numpy as np
import tifffile
from numpy.typing import NDArray
from timing import timed

# The peer sums in float32.
TOLERANCE = 1e-4


def length(route: NDArray[Any]) -> float:
    return float(np.linalg.norm(np.diff(route.astype(float), axis=0), axis=1).sum())


def peer_field(mask: NDArray[np.bool_], axis: int, at: int) -> Any:
    starts = np.insert(np.argwhere(mask.take(at, axis)), axis, at, axis=1)
    return dijkstra3d.euclidean_distance_field(mask, [tuple(start) for start in starts])


def peer_measures(mask: NDArray[np.bool_]) -> list[float]:
    """The mean tortuosity on each axis, after the labelling that spanning porosity needs."""
    cc3d.connected_components(mask)
    faces = [peer_field(mask, axis, side - 1).take(0, axis) / (side - 1) for axis, side in enumerate(mask.shape)]
    return [face[np.isfinite(face)].mean() for face in faces]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("volume", type=Path, help="a 3D .npy or .tif")
    parser.add_argument("--open", type=int, required=True, help="the value of open cells")
    parser.add_argument("--from", dest="start", required=True)
    parser.add_argument("--to", dest="exit", required=True)
    parser.add_argument("--runs", type=int, default=5, help="of ours; the peer gets half as many")
    args = parser.parse_args()

    stored = np.load(args.volume) if args.volume.suffix == ".npy" else tifffile.imread(args.volume)
    c_order, fortran = np.ascontiguousarray(stored == args.open), np.asfortranarray(stored == args.open)
    start, end = (tuple(map(int, text.split(","))) for text in (args.start, args.exit))

    def compare(question: str, theirs: Callable[[], Any], ours: Callable[[Any], Any], figure: Callable[[Any], Any]) -> None:
        peer, expected = timed(theirs, max(args.runs // 2, 1))
        own, found = timed(lambda: ours(c_order), args.runs)
        turned, _ = timed(lambda: ours(fortran), args.runs)
        if not np.allclose(figure(found), figure(expected), rtol=TOLERANCE):
            sys.exit(f"{question}: the answers differ")
        print(f"| {question} | {peer:.1f} | {own:.3f} ({peer / own:.1f}×) | {turned:.3f} |", flush=True)

    def compare_routes(neighbours: int) -> None:
        compare(
            f"Route, {neighbours} neighbours",
            lambda: dijkstra3d.binary_dijkstra(fortran, start, end, connectivity=neighbours),
            lambda mask: dungeon3d.route(mask, start, end, connectivity=neighbours),
            length,
        )

    print("| Question | Peer | Ours | From Fortran order |\n|---|--:|--:|--:|")
    compare_routes(6)
    compare_routes(26)
    compare(
        "Field, 26 neighbours",
        lambda: peer_field(fortran, 0, 0),
        lambda mask: dungeon3d.distance_field(mask, np.s_[0, :, :], connectivity=26),
        np.asarray,
    )
    compare(
        "Measures on three axes",
        lambda: peer_measures(fortran),
        lambda mask: [row["tortuosity_mean"] for row in dungeon3d.measure(mask)],
        np.asarray,
    )


if __name__ == "__main__":
    main()
