"""How a field is measured, in a form that can be sent to a worker."""

import dataclasses
import math
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Corners, Moves, Shape, Spacing
from .._arrays import Open, adopt, as_text, pack

Costs = NDArray[np.float32]
#: The least so far, in units. Sums are exact only in those: a multiple would be rounded.
Totals = NDArray[np.float64]

OUT_OF_RANGE = "a distance is beyond the range of its type; use another unit, or give walls the cost inf"


@dataclasses.dataclass(frozen=True)
class Rule:
    open: str | None
    weighted: bool
    connectivity: int
    corners: str
    #: One for each axis; or else a height and a width for each row, with one row more at each end.
    spacing: list[float] | None
    rows: NDArray[np.float64] | None
    #: The length of a total of 1.
    unit: float
    cut_off: float
    counts_steps: bool
    threads: int

    @classmethod
    def of(cls, array: Any, open: Open, weighted: bool, max_distance: float | None, connectivity: int, corners: Corners, spacing: Spacing, has_head_starts: bool, threads: int) -> "Rule":
        """Refuses what `distance_field` would, before any chunk is read."""
        shape = tuple(array.shape)
        by_axis, by_row = _arguments.sizes(shape, spacing)
        sample = pack(np.zeros([min(side, 2) for side in shape], array.dtype), open, weighted)
        sample.check((connectivity, str(corners), by_axis, by_row))
        rows = None
        if by_row is not None:
            rows = np.stack([np.pad(np.broadcast_to(part, shape[-2]), 1, "edge") for part in _arguments.plain_spacing(spacing)], 1)
        # Two sizes for three axes are those of the rows and the columns.
        sizes = zip(shape[::-1], (list(by_axis or [1.0]) * 3)[::-1])
        return cls(
            open=None if open is None else as_text(open),
            weighted=weighted,
            connectivity=operator.index(connectivity),
            corners=str(corners),
            spacing=None if by_axis is None else list(by_axis),
            rows=rows,
            unit=min((size for side, size in sizes if side > 1), default=1.0),
            cut_off=_arguments.cut_off(max_distance),
            counts_steps=not weighted and not has_head_starts and spacing is None and connectivity in (4, 6),
            threads=_arguments.threads(threads),
        )

    def for_rows(self, first: int, count: int) -> "Rule":
        """For a part of the grid, whose first row may be -1."""
        return self if self.rows is None else dataclasses.replace(self, rows=self.rows[first + 1 :][:count])

    def costs(self, chunk: Any) -> Costs:
        """With infinity for rock. Without costs, an open cell costs 1."""
        return adopt(pack(chunk, self.open, self.weighted).all_costs(), chunk.shape)

    def lower(self, costs: Costs, totals: Totals) -> None:
        """Lowers each total to the least that any route from another gives. Past the cut-off it is infinite."""
        by_row = None if self.rows is None else _arguments.sizes(costs.shape, list(self.rows.T))[1]
        moves: Moves = (self.connectivity, self.corners, self.spacing, by_row)
        pack(costs, None, True).copy(self.threads).lower(totals.reshape(-1), moves, self.cut_off)

    def unreached(self, shape: Shape) -> NDArray[Any]:
        return np.full(shape, -1, np.int32) if self.counts_steps else np.full(shape, math.inf, np.float32)

    def field(self, totals: Totals) -> NDArray[Any]:
        field = self.unreached(totals.shape)
        is_reached = totals <= min(self.cut_off if self.counts_steps else math.inf, np.finfo(float).max)
        with np.errstate(over="ignore", under="ignore", invalid="ignore"):
            np.multiply(totals, self.unit, out=field, where=is_reached, casting="unsafe")
        fits = field == totals if self.counts_steps else (totals == 0) | (field >= np.finfo(np.float32).tiny) & (field < math.inf)
        if not fits.all(where=is_reached):
            raise ValueError(OUT_OF_RANGE)
        return field
