"""Lets long work say how far it is, and be stopped, without knowing who watches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[float, str], None]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda share, text: None)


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


def steps(items: Sequence[Item], text: str) -> Iterator[Item]:
    """Yield the items, reporting before each. Each report is also a chance to cancel."""
    watcher = _watcher.get()
    for done, item in enumerate(items):
        watcher(done / len(items), text)
        yield item
