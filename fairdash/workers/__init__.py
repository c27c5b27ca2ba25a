"""The one door through which heavy work goes: to this thread, to a pool, or to a cluster."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")

STOPPED = (
    "The computation stopped, most likely for lack of memory. Nothing else is lost. "
    "Try again, with fewer rows or a simpler model."
)


class Executor(Protocol):
    def run(self, work: Callable[..., Result], *args: Any) -> Result:
        """Wait for `work(*args)`, reporting progress, and give up if a report raises."""

    def close(self) -> None: ...


_executors: list[Executor] = []


def offload(work: Callable[..., Result], *args: Any) -> Result:
    """Run `work(*args)`. The work, its arguments and its result must pickle."""
    return _executors[-1].run(work, *args) if _executors else work(*args)


@contextmanager
def using(executor: Executor) -> Iterator[None]:
    """Send every thread's heavy work to the executor, and close it afterwards."""
    _executors.append(executor)
    try:
        with closing(executor):
            yield
    finally:
        _executors.remove(executor)
