"""Uses idle time to compute what the likely next toggles will need."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations

from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.study.analysis import Analysis
from fairdash.study.pairings import why_not, workable
from fairdash.study.study import Step, Study

QUIET_SECONDS = 1.0
MOST_CELLS = 2_000_000
QUICK_MODELS = ("logistic", "boosting", "tree")


def likely_next(study: Study) -> Iterator[Study]:
    """The study with one toggle in view flipped, the cheapest first."""
    for entry in sorted(CATALOGUE.values(), key=lambda entry: entry.cost):
        if study.step(entry.key):
            yield study.without_step(entry.key)
        elif entry.featured and not entry.own_model and not why_not(entry, study):
            yield study.with_step(Step.of(entry.key))


def every_mix(study: Study) -> Iterator[Study]:
    """The study with each combination of the toggles in view, the fewest first."""
    steps = [Step.of(key) for key, entry in CATALOGUE.items() if entry.featured]
    for count in range(len(steps) + 1):
        for mix in combinations(steps, count):
            if workable(mixed := study.with_steps(*mix)) == mixed:
                yield mixed


class Warmer:
    """One background thread, which works only while no visitor is waiting for anything."""

    def __init__(self) -> None:
        self._wishes: list[tuple[Analysis, Callable[[Analysis], object]]] = []
        self._visitors: set[object] = set()
        self._last_visit = 0.0

    @contextmanager
    def yielding(self) -> Iterator[None]:
        self._visitors.add(visit := object())
        try:
            yield
        finally:
            self._visitors.discard(visit)
            self._last_visit = time.monotonic()

    def suggest(self, analysis: Analysis, compute: Callable[[Analysis], object]) -> None:
        """Replaces earlier suggestions, so that nothing piles up or outlives its visitor."""
        small = analysis.table.frame.size <= MOST_CELLS and analysis.study.model in QUICK_MODELS
        studies = likely_next(analysis.study) if small else ()
        self._wishes = [(analysis.with_study(study), compute) for study in studies]

    def grant_one(self) -> bool:
        wishes = self._wishes
        if not wishes or self._visitors or time.monotonic() - self._last_visit < QUIET_SECONDS:
            return False
        analysis, compute = wishes.pop(0)
        with suppress(InputError):  # The visitor will be told, should they ask for this.
            compute(analysis)
        return True

    def run_until(self, stopped: threading.Event) -> None:
        while not stopped.is_set():
            if not self.grant_one():
                stopped.wait(0.2)


WARMER = Warmer()
