"""What the benchmarks share."""

import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[[], Any], runs: int, least_seconds: float = 0) -> tuple[float, Any]:
    """The best seconds, and the last result."""
    seconds: list[float] = []
    while len(seconds) < runs or sum(seconds) < least_seconds:
        result = None
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result
