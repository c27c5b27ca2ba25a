"""Made-up applicants, for whom the truth is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.roles import Roles

TRUTH = "truly_qualified"
ROLES = Roles(sensitive=("group",), label="recorded_qualified", positive=("yes",), drop=(TRUTH,))
SIGNAL = 1.6
"""How far, in standard deviations, the qualified score above the rest on the test."""


@dataclass(frozen=True)
class Dials:
    base_rate_a: float = 0.5
    base_rate_b: float = 0.5
    label_bias: float = 0.3
    """The share of group B's qualified people who are recorded as unqualified."""
    proxy_strength: float = 0.7
    """The correlation of district with group."""
    size_a: int = 2_000
    size_b: int = 1_000


def generate(dials: Dials, seed: int = 0) -> pd.DataFrame:
    """The test measures the truth equally well in both groups; the district only hints at group."""
    in_b = np.repeat([False, True], [dials.size_a, dials.size_b])
    rng = np.random.default_rng(seed)
    merit, bias, home = rng.random((3, len(in_b)))
    qualified = merit < np.where(in_b, dials.base_rate_b, dials.base_rate_a)
    recorded = qualified & ~(in_b & (bias < dials.label_bias))
    in_south = in_b ^ (home < (1 - dials.proxy_strength) / 2)
    return pd.DataFrame(
        {
            "group": np.where(in_b, "B", "A"),
            "test_score": (50 + 10 * rng.normal(SIGNAL * (qualified - 0.5))).round(1),
            "district": np.where(in_south, "south", "north"),
            TRUTH: np.where(qualified, "yes", "no"),
            "recorded_qualified": np.where(recorded, "yes", "no"),
        }
    )
