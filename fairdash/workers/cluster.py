"""The same jobs on a Dask cluster whose workers have fairdash installed."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from fairdash.errors import InputError
from fairdash.progress import REPORT_EVERY, report
from fairdash.workers import STOPPED

Result = TypeVar("Result")

CONNECT_SECONDS = 10


def _unpacked(job: Callable[[], Result]) -> Result:
    return job()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "A scheduler needs Dask. Run: pip install -r requirements-cluster.txt"
            ) from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error

    def run(self, work: Callable[..., Result], *args: Any) -> Result:
        from distributed import KilledWorker

        # As one closure, since Dask would take the arguments apart in search of its own tasks.
        future = self._client.submit(_unpacked, lambda: work(*args), pure=False)
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        try:
            while not done.wait(REPORT_EVERY):
                report()
            return future.result()
        except KilledWorker as error:
            raise InputError(STOPPED) from error
        finally:
            future.cancel()

    def close(self) -> None:
        self._client.close()
