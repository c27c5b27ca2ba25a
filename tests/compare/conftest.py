import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    def make(rows, seed=0):
        rng = np.random.default_rng(seed)
        group = rng.integers(2, size=rows)
        skill = rng.normal(0.8 * group - 0.6, 1)
        chance = 1 / (1 + np.exp(-2 * skill))
        columns = {"group": np.array(["a", "b"])[group], "skill": skill.round(3)}
        return pd.DataFrame(columns | {"hired": (rng.random(rows) < chance).astype(int)})

    return make
