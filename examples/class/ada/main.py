"""A right solution, in two files."""

import sys

from search import escape

words = iter(sys.stdin.read().split())
while True:
    levels, rows, columns = (int(next(words)) for _ in range(3))
    if levels == 0:
        break
    cells = {
        (level, row, column): cell
        for level in range(levels)
        for row in range(rows)
        for column, cell in enumerate(next(words))
    }
    minutes = escape(cells)
    print("Trapped!" if minutes is None else f"Escaped in {minutes} minute(s).")
