"""The count-based notions, with intervals, against peers that compute no intervals.

Each tool is handed columns already in memory, in the form that it reads: groups are a category
column for fairdash and text for the peers.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from fairlearn import metrics

from benchmarks.peers import peer_seconds
from benchmarks.ratio import Ratio, seconds
from benchmarks.toggle import RATES
from fairdash.notions import Outcomes, assess


def aequitas(groups: np.ndarray, decision: np.ndarray, label: np.ndarray) -> Callable[[], object]:
    import pandas as pd
    from aequitas.group import Group

    frame = pd.DataFrame({"group": groups, "score": decision, "label_value": label})
    return lambda: Group().get_crosstabs(frame)


def run(rows: int = 1_000_000) -> list[Ratio]:
    rng = np.random.default_rng(0)
    names = np.array(["first", "second", "third", "fourth", "fifth"], dtype=object)
    groups = rng.choice(names, rows, p=[0.6, 0.25, 0.1, 0.04, 0.01])
    label = 1 * (rng.random(rows) < 0.3)
    decision = 1 * (rng.random(rows) < 0.15 + 0.55 * label)
    outcomes = Outcomes(pd.Categorical(groups), decision.astype(float), label)

    def fairlearn() -> object:
        return metrics.MetricFrame(
            metrics=RATES, y_true=label, y_pred=decision, sensitive_features=groups
        ).difference()

    job, ours = f"Count-based notions, {rows:,} rows", seconds(lambda: assess(outcomes), 7)
    crosstabs = peer_seconds(aequitas, groups, decision, label, repeats=7)
    return [
        Ratio(job, ours, "Fairlearn MetricFrame, six metrics", seconds(fairlearn, 1), 100),
        Ratio(job, ours, "Aequitas get_crosstabs", crosstabs, 2),
    ]
