"""A bounded pool of worker processes.

The standard library's pool can neither stop a running job nor survive a killed worker.
"""

import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from joblib.externals.loky.backend import get_context

from fairdash import cache
from fairdash.errors import InputError
from fairdash.progress import REPORT_EVERY, report, watching
from fairdash.workers import STOPPED

Result = TypeVar("Result")

IDLE_SECONDS = 60
"""After this long without a job, a worker lets go of what it remembers."""
GRACE_SECONDS = 1.5
"""A superseded job that ends this soon is let run out, since a new worker takes longer to start."""
WORKERS = min((os.cpu_count() or 1) + 2, 8)
"""A few more than cores, so that two long fits leave room for everyone's short ones."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _serve(connection: Any) -> None:
    """A worker's whole life. It ends when the server closes the connection."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    # The server goes first, so that answers already known do not wait for other people's fits.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    last_owner = None
    with suppress(EOFError, OSError):
        while True:
            if not connection.poll(IDLE_SECONDS):
                cache.forget()
                continue
            last_owner = _do_job(connection, last_owner)


def _do_job(connection: Any, last_owner: str | None) -> str | None:
    owner, work, args = connection.recv()
    if owner != last_owner:
        cache.forget()
    due = time.monotonic() + REPORT_EVERY

    def send_progress(share: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            connection.send(("progress", (share, text)))
            due = time.monotonic() + REPORT_EVERY

    try:
        with cache.owned_by(owner), watching(send_progress):
            connection.send(("result", work(*args)))
    except Exception as error:
        connection.send(("error", error))
    return owner


class _Worker:
    def __init__(self) -> None:
        # Unlike multiprocessing's, loky's processes do not rerun the server's main script.
        context = get_context("loky")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), env=ONE_THREAD)
        self.process.start()
        theirs.close()

    def run(self, work: Callable[..., Any], args: tuple[Any, ...]) -> tuple[str, Any]:
        self.connection.send((cache.owner(), work, args))
        while True:
            if not self.connection.poll(REPORT_EVERY):
                report()
                continue
            kind, content = self.connection.recv()
            if kind != "progress":
                return kind, content
            report(*content)

    def runs_out(self) -> bool:
        """Whether the job at hand ends within the grace period. Its result is thrown away."""
        end = time.monotonic() + GRACE_SECONDS
        with suppress(EOFError, OSError):
            while (left := end - time.monotonic()) > 0 and self.connection.poll(left):
                if self.connection.recv()[0] != "progress":
                    return True
        return False

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


class ProcessPool:
    def __init__(self, size: int = WORKERS) -> None:
        # Last in, first out: a lone visitor keeps one warm worker, and the rest never start.
        self._idle: queue.LifoQueue[_Worker | None] = queue.LifoQueue()
        self.workers: set[_Worker] = set()
        for _ in range(size):
            self._idle.put(None)

    def run(self, work: Callable[..., Result], *args: Any) -> Result:
        worker = self._take()
        try:
            if worker is None or not worker.process.is_alive():
                self._stop(worker)
                self.workers.add(worker := _Worker())
            kind, content = worker.run(work, args)
        except BaseException as problem:
            # Superseded or dead: either way the visitor waits no longer.
            threading.Thread(target=self._recall, args=(worker,), daemon=True).start()
            if isinstance(problem, EOFError | ConnectionError):
                raise InputError(STOPPED) from problem
            raise
        self._idle.put(worker)
        if kind == "error":
            raise InputError(STOPPED) if isinstance(content, MemoryError) else content
        return content

    def _take(self) -> _Worker | None:
        while True:
            with suppress(queue.Empty):
                return self._idle.get(timeout=REPORT_EVERY)
            report()

    def _recall(self, worker: _Worker | None) -> None:
        if worker is not None and not worker.runs_out():
            self._stop(worker)
            worker = None
        self._idle.put(worker)

    def _stop(self, worker: _Worker | None) -> None:
        if worker in self.workers:
            self.workers.discard(worker)
            worker.stop()

    def close(self) -> None:
        for worker in list(self.workers):
            self._stop(worker)
