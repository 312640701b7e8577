"""The outermost cells of every chunk that has been visited, and which chunks they have better offers to."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from .._arguments import Shape
from .rule import Rule
from .visit import FIRST_AND_LAST, Finding, Layer, Starts, Visit, along

#: The place of a chunk among the others.
Index = tuple[int, ...]


class Borders:
    def __init__(self, chunks: tuple[Shape, ...], rule: Rule) -> None:
        self.chunks = chunks
        self.rule = rule
        self.firsts = [(0, *itertools.accumulate(sides)) for sides in chunks]
        # A border on an axis of one cell would make its spacing count.
        self.margins = tuple(int(sum(sides) > 1) for sides in chunks)
        self.faces: dict[Index, list[list[Layer]]] = {}

    def shape(self, index: Index) -> Shape:
        return tuple(sides[nth] for sides, nth in zip(self.chunks, index))

    def visit(self, index: Index, starts: Starts | None) -> Visit:
        origin = tuple(firsts[nth] for firsts, nth in zip(self.firsts, index))
        rule = self.rule.for_rows(origin[-2] - self.margins[-2], self.shape(index)[-2] + 2 * self.margins[-2])
        border = {(axis, end): self._layer(_beyond(index, axis, end), axis, 1 - end) for axis, end in self._inner_ends(index)}
        return Visit(rule, origin, self.margins, border, starts)

    def take(self, findings: dict[Index, Finding]) -> dict[Index, float]:
        """Notes what some visits have found. Returns the chunks that they have better offers to, each with the least."""
        seams = set()
        for index, finding in findings.items():
            self.faces[index] = finding.faces
            for neighbour in self._neighbours(index):
                axis = next(axis for axis, (own, other) in enumerate(zip(index, neighbour)) if own != other)
                seams.add((neighbour, axis, int(index[axis] > neighbour[axis])))
        offers: dict[Index, float] = {}
        for index, axis, end in seams:
            offers[index] = min(offers.get(index, math.inf), self._least_offer(index, axis, end))
        return {index: offer for index, offer in offers.items() if offer < math.inf}

    def _least_offer(self, index: Index, axis: int, end: int) -> float:
        """To one face of a chunk, from the cells beyond it."""
        beyond = self._layer(_beyond(index, axis, end), axis, 1 - end)
        if index not in self.faces:
            return float(beyond.totals.min())
        own = self._layer(index, axis, end)
        layers = [own, beyond] if end else [beyond, own]
        costs = np.concatenate([layer.costs for layer in layers], axis)
        totals = np.concatenate([layer.totals for layer in layers], axis)
        first_row = self.firsts[-2][index[-2] + (end if axis == len(index) - 2 else 0)] - self.margins[-2]
        self.rule.for_rows(first_row, costs.shape[-2]).lower(costs, totals)
        inner = tuple(slice(None) if other == axis or not margin else slice(1, -1) for other, margin in enumerate(self.margins))
        offered = totals[along(axis, FIRST_AND_LAST[1 - end])][inner]
        return float(offered.min(where=offered < own.totals[inner], initial=math.inf))

    def _layer(self, index: Index, axis: int, end: int) -> Layer:
        """A face of a chunk, with one more cell all round. Cells of chunks that have not been visited are rock."""
        margins = [0 if other == axis else margin for other, margin in enumerate(self.margins)]
        shape = [1 if other == axis else side + 2 * margins[other] for other, side in enumerate(self.shape(index))]
        layer = Layer(np.full(shape, np.inf, np.float32), np.full(shape, np.inf))
        for change in itertools.product(*[range(-margin, margin + 1) for margin in margins]):
            faces = self.faces.get(tuple(nth + by for nth, by in zip(index, change)))
            if faces is not None:
                source = tuple(FIRST_AND_LAST[by < 0] if by else slice(None) for by in change)
                target = tuple(FIRST_AND_LAST[by > 0] if by else slice(margin, side - margin) for by, margin, side in zip(change, margins, shape))
                layer.costs[target] = faces[axis][end].costs[source]
                layer.totals[target] = faces[axis][end].totals[source]
        return layer

    def _inner_ends(self, index: Index) -> Iterator[tuple[int, int]]:
        """The faces of a chunk behind which there is another."""
        return ((axis, end) for axis, sides in enumerate(self.chunks) for end in (0, 1) if 0 <= _beyond(index, axis, end)[axis] < len(sides))

    def _neighbours(self, index: Index) -> Iterator[Index]:
        near = [range(max(nth - 1, 0), min(nth + 2, len(sides))) for nth, sides in zip(index, self.chunks)]
        return (other for other in itertools.product(*near) if other != index)


def _beyond(index: Index, axis: int, end: int) -> Index:
    return (*index[:axis], index[axis] + 2 * end - 1, *index[axis + 1 :])
