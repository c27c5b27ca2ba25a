import numpy as np
import pandas as pd
import pytest

from fairdash.notions import Outcomes
from fairdash.paths import SAMPLE_FOLDER


@pytest.fixture(scope="session")
def sample():
    return lambda name: pd.read_csv(SAMPLE_FOLDER / f"{name}.csv")


@pytest.fixture(scope="session")
def selected():
    """Outcomes from `{group: (selected, people)}`, as rows that stand for many people."""

    def build(groups, **more):
        names = pd.Categorical(np.repeat(list(groups), 2), categories=list(groups))
        weight = np.array([[k, n - k] for k, n in groups.values()], dtype=float).ravel()
        return Outcomes(names, np.tile([1.0, 0.0], len(groups)), weight=weight, **more)

    return build
