import numpy as np
import pandas as pd
import pytest

import fairdash


@pytest.fixture(scope="session")
def applicants():
    rng = np.random.default_rng(0)
    sex, skill = rng.choice(["Female", "Male"], 300), rng.normal(size=300).round(2)
    return pd.DataFrame(
        {
            "name": [f"Person {number}" for number in range(300)],
            "sex": sex,
            "branch": rng.choice(["007", "012", "North"], 300),
            "skill": skill,
            "hired": np.where(skill + (sex == "Male") + rng.normal(size=300) > 0.5, "yes", "no"),
        }
    )


@pytest.fixture(scope="session")
def trained(applicants):
    options = {"mitigate": "threshold_optimizer", "notion": "equalized_odds"}
    return fairdash.train(applicants, label="hired", sensitive="sex", **options)
