"""Fairlets against k-means, and every other task's methods at two sizes.

A method's own time is from a table that is already read, and includes its measuring. Its "speed-up"
against itself at ten times the size is its growth: 10× is linear.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
from sklearn.cluster import KMeans

from benchmarks import made_up
from benchmarks.ratio import Ratio, seconds
from fairdash.cache import forget
from fairdash.data.reading import read_table
from fairdash.data.table import Table
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.tasks.kinds import CLUSTERS, TASKS
from fairdash.tasks.summary import review_of

GENERAL = ("convex_pairs", "adversarial", "fair_tree")
"""Methods for a yes or no that are offered for amounts too."""


def sized(task: str, times: int) -> pd.DataFrame:
    """The task's sample at this many times its size."""
    if task == "regression":
        law = pd.read_csv(TASKS[task].sample.path)
        return law if times == 1 else law.sample(frac=times, replace=True, random_state=0)
    make, size = {
        "ranking": (made_up.applicants, 300),
        "clustering": (made_up.customers, 600),
        "matching": (made_up.reviews, 60),
    }[task]
    return make(size * times)


def from_scratch(table: Table, study: Study) -> None:
    forget(table.fingerprint)
    review_of(Analysis(table, study))


def method_seconds(task: str, key: str, frame: pd.DataFrame, times: int = 1) -> float:
    roles = TASKS[task].sample.roles
    roles = replace(roles, top=roles.top and roles.top * times)
    study = Study(task=task, roles=roles).with_step(Step.of(key))
    return seconds(partial(from_scratch, read_table(frame), study))


def fairlets(rows: int) -> Ratio:
    frame = made_up.customers(rows)
    numbers = frame.drop(columns="sex")
    points = ((numbers - numbers.mean()) / numbers.std()).to_numpy()
    theirs = seconds(lambda: KMeans(CLUSTERS, n_init=10, random_state=0).fit(points))
    ours = method_seconds("clustering", "fairlets", frame)
    return Ratio(f"Fairlets, {rows:,} rows", ours, "scikit-learn k-means, ten starts", theirs, 0.1)


def run(rows: int = 50_000, times: int = 10) -> Iterator[Ratio]:
    yield fairlets(rows)
    for task in TASKS:
        small, large = sized(task, 1), sized(task, times)
        for key, entry in CATALOGUE.items():
            if entry.tasks == (task,) or (task == "regression" and key in GENERAL):
                yield Ratio(
                    f"`{key}`, {len(small):,} rows",
                    method_seconds(task, key, small),
                    f"itself on {len(large):,} rows (growth)",
                    method_seconds(task, key, large, times),
                )
