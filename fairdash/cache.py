"""Results kept in memory, bounded in bytes, each filed under the table that it derives from."""

import io
import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from fairdash.progress import REPORT_EVERY, report

Value = TypeVar("Value")

MOST_BYTES = 1_000_000_000
_ABSENT = object()


class _Measurer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        unnamed = isinstance(value, FunctionType) and "<" in value.__qualname__
        return (int, ()) if unnamed else NotImplemented


def size_in_bytes(value: object) -> int:
    # Out-of-band pickling measures arrays without copying them.
    buffers: list[pickle.PickleBuffer] = []
    rest = io.BytesIO()
    _Measurer(rest, protocol=5, buffer_callback=buffers.append).dump(value)
    return rest.tell() + sum(memoryview(buffer).nbytes for buffer in buffers)


_results: LRUCache[tuple[str, Hashable], tuple[Any, int]] = LRUCache(
    MOST_BYTES, getsizeof=lambda entry: entry[1]
)
_computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_lock = threading.Lock()
_owner: ContextVar[str | None] = ContextVar("owner", default=None)


@contextmanager
def owned_by(fingerprint: str | None) -> Iterator[None]:
    """File what the enclosed work remembers under this table."""
    token = _owner.set(fingerprint)
    try:
        yield
    finally:
        _owner.reset(token)


def owner() -> str | None:
    return _owner.get()


def remembered(key: Hashable, compute: Callable[[], Value]) -> Value:
    """Compute once for each key, however many threads ask. The value must pickle.

    Outside `owned_by` nothing is kept, so an estimator used alone holds on to no data.
    """
    if (table := owner()) is None:
        return compute()
    with _lock:
        turn = _computing.setdefault((table, key), threading.RLock())
    while not turn.acquire(timeout=REPORT_EVERY):
        report()
    try:
        with _lock:
            value, _ = _results.get((table, key), (_ABSENT, 0))
        if value is _ABSENT:
            value = compute()
            if (size := size_in_bytes(value)) <= _results.maxsize:
                with _lock:
                    _results[table, key] = value, size
        return value
    finally:
        turn.release()


def forget(fingerprint: str | None = None) -> None:
    """Release all that derives from one table, or from every table."""
    with _lock:
        for key in [key for key in _results if fingerprint in (None, key[0])]:
            del _results[key]
