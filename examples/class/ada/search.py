"""A breadth-first search."""

from __future__ import annotations

from collections import deque

MOVES = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


def escape(cells: dict[tuple[int, int, int], str]) -> int | None:
    start = next(place for place, cell in cells.items() if cell == "S")
    steps = {start: 0}
    queue = deque([start])
    while queue:
        at = queue.popleft()
        if cells[at] == "E":
            return steps[at]
        for move in MOVES:
            to = (at[0] + move[0], at[1] + move[1], at[2] + move[2])
            if cells.get(to, "#") != "#" and to not in steps:
                steps[to] = steps[at] + 1
                queue.append(to)
    return None
