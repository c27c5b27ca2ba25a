"""Every page, mitigator and command on fresh tables: `python -m benchmarks.sizes [TABLE ...]`.

Pages and mitigators are timed with the libraries loaded and nothing cached but the baseline.
Commands are timed as processes, start-up included.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fairdash
from benchmarks.ratio import seconds
from fairdash.cache import forget
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.study.overview import compute_overview
from fairdash.study.study import Step
from fairdash.ui.background import UNWATCHED_SECONDS
from fairdash.ui.navigation import LINKS, Link
from tests.driving import app_test
from tests.people import people

Job = tuple[str, Callable[[], object]]
SETTINGS = {"proxy_fairness": {"proxy": "job"}}


def fresh(rows: int, numbers: int = 4, categories: int = 20) -> pd.DataFrame:
    rng = np.random.default_rng()
    extra = {f"x{n}": rng.normal(size=rows).round(2) for n in range(numbers)}
    extra["town"] = np.char.add("town ", rng.integers(categories, size=rows).astype(str))
    frame = people(rows, groups=3, seed=int(rng.integers(2**31)), untidy=True)
    return pd.concat([pd.DataFrame(extra), frame], axis=1)


TABLES = {
    "1,000": partial(fresh, 1_000),
    "50,000": partial(fresh, 50_000),
    "500,000": partial(fresh, 500_000),
    "wide": partial(fresh, 5_000, numbers=500),
    "categories": partial(fresh, 50_000, categories=5_000),
}


def page_jobs(link: Link, upload: tuple[str, bytes], step: Step) -> Iterator[Job]:
    """The first view, and then a toggle at a strength that no other page has asked for."""
    apps = []
    yield f"{link.title}: first view", lambda: apps.append(app_test(link.name, upload=upload))
    visitor = apps[0].session_state.visitor
    visitor.study = visitor.study.with_step(step)
    yield f"{link.title}: toggle", apps[0].run
    assert not apps[0].exception
    if link.name == "tradeoffs":  # Its background work would slow the next page down.
        time.sleep(2 * UNWATCHED_SECONDS)


def jobs(path: Path) -> Iterator[Job]:
    roles = ["--sensitive", "group", "--json"]
    for command, column in (("audit", "--decision"), ("train", "--label"), ("compare", "--label")):
        line = [sys.executable, "-m", "fairdash", command, path, column, "hired", *roles]
        yield (
            f"`fairdash {command}`",
            partial(subprocess.run, line, check=True, capture_output=True),
        )
    upload = path.name, path.read_bytes()
    pages = [link for link in LINKS.values() if link.sidebar]
    for link, strength in zip(pages, np.linspace(0.5, 0.99, len(pages)).round(2), strict=True):
        yield from page_jobs(link, upload, Step.of("reweighing", float(strength)))
    baseline = fairdash.train(path, label="hired", sensitive="group").analysis
    for key, entry in CATALOGUE.items():
        if "classification" in entry.tasks:
            toggled = baseline.varied(mitigators=(Step.of(key, **SETTINGS.get(key, {})),))
            yield f"`{key}`", partial(compute_overview, toggled)


def main(names: list[str]) -> None:
    app_test(sample="german")
    times: dict[str, dict[str, float]] = {}
    for name in names or TABLES:
        forget()
        with tempfile.TemporaryDirectory() as folder:
            TABLES[name]().to_csv(path := Path(folder, "table.csv"), index=False)
            for job, work in jobs(path):
                times.setdefault(job, {})[name] = taken = seconds(work, repeats=1)
                print(f"{name}, {job}: {taken:.2f}", file=sys.stderr, flush=True)
    print(
        "| Seconds |", " | ".join(names or TABLES), "|\n|---" + "|--:" * len(names or TABLES) + "|"
    )
    for job, row in times.items():
        print(f"| {job} |", " | ".join(f"{taken:.2f}" for taken in row.values()), "|")


if __name__ == "__main__":
    main(sys.argv[1:])
