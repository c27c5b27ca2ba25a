import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    """Applicants whose `club` all but gives away their `sex`; `noise` means nothing."""
    rng = np.random.default_rng(0)
    size = 1500
    male = rng.random(size) < 0.6
    return pd.DataFrame(
        {
            "skill": rng.normal(size=size),
            "years": rng.integers(0, 30, size) + 4.0 * male,
            "sex": pd.Categorical(np.where(male, "man", "woman")),
            "club": pd.Categorical(np.where(male ^ (rng.random(size) < 0.08), "golf", "choir")),
            "town": pd.Categorical(rng.choice(list("abcd"), size)),
            "noise": rng.normal(size=size),
        }
    )


@pytest.fixture(scope="session")
def chance():
    def pipeline(frame):
        odds = (
            1.6 * frame["skill"]
            + 0.1 * (frame["years"] - 16)
            + 1.0 * (frame["sex"] == "man")
            + 0.5 * (frame["town"] == "a")
            - 0.6
        )
        return 1 / (1 + np.exp(-odds.to_numpy(dtype=float)))

    return pipeline


@pytest.fixture(scope="session")
def applicants(people, chance):
    hired = np.random.default_rng(1).random(len(people)) < chance(people)
    return people.assign(hired=np.where(hired, "yes", "no"))
