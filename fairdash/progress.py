"""Lets long work say how far it is, and be stopped, without knowing who watches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[float, str], None]

REPORT_EVERY = 0.1

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda share, text: None)
_latest: ContextVar[tuple[float, str]] = ContextVar("latest", default=(0.0, "Working"))


class Cancelled(Exception):
    """Raised by a watcher to stop work whose result nobody wants any more."""


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send the progress of the enclosed work to `watcher(share_done, text)`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(share: float | None = None, text: str = "") -> None:
    """Tell the watcher, who may cancel. With no arguments, repeats the latest report."""
    if share is not None:
        _latest.set((share, text))
    _watcher.get()(*_latest.get())


def steps(items: Sequence[Item], text: str) -> Iterator[Item]:
    """Yield the items, reporting before each."""
    for done, item in enumerate(items):
        report(done / len(items), text)
        yield item
