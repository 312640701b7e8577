"""What a worker does with one chunk. It keeps nothing, so a task that is lost can simply run again."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arguments import Shape
from .rule import Costs, Rule, Totals


class Layer(NamedTuple):
    """Some cells of the grid, most often one layer across an axis."""

    costs: Costs
    totals: Totals

    def cut(self, index: tuple[slice, ...]) -> "Layer":
        """A copy, which does not keep the whole alive."""
        return Layer(self.costs[index].copy(), self.totals[index].copy())


class Starts(NamedTuple):
    """An index into a chunk, and the totals of those cells."""

    where: Any
    totals: Totals | float


class Finding(NamedTuple):
    #: By axis, the chunk's first layer and its last.
    faces: list[list[Layer]]
    has_open_start: bool


def along(axis: int, part: slice) -> tuple[slice, ...]:
    return (slice(None),) * axis + (part,)


FIRST_AND_LAST = (slice(None, 1), slice(-1, None))


@dataclasses.dataclass(frozen=True)
class Visit:
    rule: Rule
    #: The chunk's first cell in the whole array.
    origin: Shape
    #: By axis: 1 if there is a border at each end of it, or 0 if the whole array has just one cell along it.
    margins: Shape
    #: What is known of the border, by its axis and its end.
    border: dict[tuple[int, int], Layer]
    starts: Starts | None

    def faces(self, chunk: Any, mask: Any = None) -> Finding:
        own, has_open_start = self._search(chunk, mask)
        faces = [[own.cut(along(axis, end)) for end in FIRST_AND_LAST] for axis in range(chunk.ndim)]
        return Finding(faces, has_open_start)

    def field(self, chunk: Any, mask: Any = None) -> NDArray[Any]:
        return self.rule.field(self._search(chunk, mask)[0].totals)

    def _search(self, chunk: Any, mask: Any) -> tuple[Layer, bool]:
        """The chunk's own cells, and whether a start among them is open."""
        shape = [side + 2 * margin for side, margin in zip(chunk.shape, self.margins)]
        inner = tuple(slice(margin, margin + side) for side, margin in zip(chunk.shape, self.margins))
        costs = np.full(shape, np.inf, np.float32)
        totals = np.full(shape, np.inf)
        try:
            costs[inner] = self.rule.costs(chunk)
        except ValueError as error:
            raise ValueError(f"in the chunk that begins at {self.origin}: {error}") from None
        for (axis, end), layer in self.border.items():
            costs[along(axis, FIRST_AND_LAST[end])], totals[along(axis, FIRST_AND_LAST[end])] = layer
        starts = self.starts if mask is None else Starts(np.ma.filled(mask, False), 0.0)
        has_open_start = False
        if starts is not None:
            totals[inner][starts.where] = starts.totals
            has_open_start = bool(np.isfinite(costs[inner][starts.where]).any())
        self.rule.lower(costs, totals)
        return Layer(costs[inner], totals[inner]), has_open_start
