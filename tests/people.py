"""Made-up people whose outcome depends on their group, for tests that need a real gap."""

import numpy as np
import pandas as pd
from scipy.special import expit


def people(rows=1000, groups=2, seed=0, untidy=False):
    """Columns: group, skill, years, job and the label hired. `untidy` adds missing values."""
    rng = np.random.default_rng(seed)
    group = rng.integers(groups, size=rows)
    advantage = 1 - 2 * group / (groups - 1)
    skill = rng.normal(0.4 * advantage, 1)
    job = rng.choice(["clerk", "driver", "nurse"], rows)
    chance = expit(1.5 * skill + 0.5 * advantage + 0.6 * (job == "nurse") - 0.4)
    frame = pd.DataFrame(
        {
            "group": np.array(list("abcdefghij"))[group],
            "skill": skill.round(3),
            "years": rng.integers(30, size=rows).astype(float),
            "job": job,
            "hired": np.where(rng.random(rows) < chance, "yes", "no"),
        }
    )
    if untidy:
        for name in ("group", "years", "job"):
            frame[name] = frame[name].mask(rng.random(rows) < 0.04)
    return frame
