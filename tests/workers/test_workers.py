import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import ModuleType

import psutil
import pytest

import fairdash
from fairdash.cache import forget
from fairdash.progress import Cancelled, watching
from fairdash.workers import using
from fairdash.workers.pool import ProcessPool
from tests.people import people

OPTIONS = {
    "label": "hired",
    "sensitive": "group",
    "mitigate": ["reweighing", "threshold_optimizer"],
    "explain": "lime",
}


def trained(**options):
    forget()
    return fairdash.train(people(300), **OPTIONS, **options).to_dict()


@pytest.fixture
def pool():
    with closing(ProcessPool(2)) as started:
        yield started


def test_workers_give_the_same_results(pool):
    expected = trained()
    with using(pool):
        assert trained() == expected
        assert len(pool.workers) == 1


def test_a_killed_worker_fails_its_own_job_only(pool):
    with ThreadPoolExecutor() as visitors:
        other = visitors.submit(pool.run, time.sleep, 1)
        with pytest.raises(fairdash.InputError, match="Nothing else is lost"):
            pool.run(signal.raise_signal, signal.SIGTERM)
        assert other.result() is None
    idle = psutil.Process(pool.run(os.getpid))
    idle.kill()
    while idle.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert pool.run(abs, -2) == 2


def test_running_out_of_memory_is_a_message(pool):
    with pytest.raises(fairdash.InputError, match="lack of memory"):
        pool.run(bytearray, 2**62)


@pytest.mark.parametrize(("seconds", "grace", "survives"), [(600, 0.1, False), (0.3, 60, True)])
def test_a_superseded_job_is_stopped_unless_nearly_done(monkeypatch, seconds, grace, survives):
    def cancel(share, text):
        raise Cancelled

    monkeypatch.setattr("fairdash.workers.pool.GRACE_SECONDS", grace)
    with closing(ProcessPool(1)) as pool:
        worker = pool.run(os.getpid)
        with watching(cancel), pytest.raises(Cancelled):
            pool.run(time.sleep, seconds)
        assert (pool.run(os.getpid) == worker) == psutil.pid_exists(worker) == survives


def test_the_pool_is_bounded(pool):
    with ThreadPoolExecutor(6) as visitors:
        assert len(set(visitors.map(lambda _: pool.run(os.getpid), range(30)))) <= 2


def test_a_dask_cluster_gives_the_same_results(monkeypatch):
    from distributed import Client, LocalCluster

    # AppTest leaves its script as the main module, which Dask's new processes would run.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    expected = trained()
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        assert trained(scheduler=cluster.scheduler_address) == expected
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 15
