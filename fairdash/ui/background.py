"""Work that goes on while its page stays usable, for as long as the page is being looked at."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, TypeVar

from fairdash.progress import Cancelled, watching

Stage = TypeVar("Stage")

UNWATCHED_SECONDS = 4.0


class Background(Generic[Stage]):
    """Takes `latest` through the stages. It stops by itself unless `keep_going` is called."""

    def __init__(self, latest: Stage) -> None:
        self.latest = latest
        self._until = 0.0
        self._thread = threading.Thread()

    def keep_going(self, stages: Iterator[Stage], wait: float = 0.0) -> None:
        """`stages` is used only if the work is not under way."""
        self._until = time.monotonic() + UNWATCHED_SECONDS
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=self._run, args=(stages,), daemon=True)
            self._thread.start()
        self._thread.join(wait)

    def stop(self) -> None:
        self._until = 0.0

    def _run(self, stages: Iterator[Stage]) -> None:
        with suppress(Cancelled), watching(self._check):
            for stage in stages:
                self.latest = stage

    def _check(self, share: float, text: str) -> None:
        if time.monotonic() > self._until:
            raise Cancelled
