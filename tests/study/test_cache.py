from concurrent.futures import ThreadPoolExecutor

import numpy as np
from cachetools import LRUCache

from fairdash import cache


def ask(owner, key, compute):
    with cache.owned_by(owner):
        return cache.remembered(key, compute)


def test_many_visitors_share_one_computation():
    calls = []

    def compute():
        calls.append(np.sort(np.random.default_rng(0).random(500_000)))
        return len(calls)

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: ask("shared", "key", compute), range(6))) == {1}


def test_a_table_is_forgotten_alone():
    assert [ask(owner, "key", lambda owner=owner: owner) for owner in "ab"] == ["a", "b"]
    cache.forget("a")
    assert [ask(owner, "key", lambda: "new") for owner in "ab"] == ["new", "b"]


def test_the_cache_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(cache, "_results", LRUCache(20_000, getsizeof=lambda entry: entry[1]))
    for key in range(10):
        ask("table", key, lambda: np.zeros(1000))
    assert len(ask("table", "huge", lambda: np.zeros(10_000))) == 10_000
    assert [key for _, key in cache._results] == [8, 9]
