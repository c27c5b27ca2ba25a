"""A speed figure: our time beside a peer's or a floor's, from the same run."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    job: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None
    """The least acceptable speed-up: 10 is "ten times faster", 0.5 "within twice the time"."""

    @property
    def speed_up(self) -> float:
        return self.theirs / self.ours


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time of the work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
