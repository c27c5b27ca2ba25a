"""Reductions, reject option, GerryFair and group thresholds on Adult, beside the peers' defaults.

Our time includes encoding the user's columns. The peers are handed a matrix that is ready.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from fairlearn import reductions
from sklearn.base import clone

from benchmarks.peers import peer_seconds
from benchmarks.ratio import Ratio, seconds
from benchmarks.toggle import PEER_MODELS
from fairdash.data.samples import SAMPLES
from fairdash.mitigators.catalogue import entry_for
from fairdash.mitigators.post.curves import group_curves
from fairdash.mitigators.post.threshold_optimizer import ThresholdOptimizer
from fairdash.mitigators.rows import THRESHOLD, Rows
from fairdash.models.encoding import Encoder
from fairdash.models.model import Model

TRAINING_ROWS = 34_189
GERRYFAIR_ROUNDS = 50
FRONTIER_POINTS = 100

Work = Callable[[], object]


@dataclass(frozen=True)
class Adult:
    X: pd.DataFrame
    y: np.ndarray
    matrix: np.ndarray
    male: np.ndarray
    scores: np.ndarray


def adult(rows: int) -> Adult:
    X = pd.read_csv(SAMPLES["adult"].path).sample(rows, random_state=0, ignore_index=True)
    y = (X.pop("income") == ">50K").to_numpy(int)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    matrix = Encoder().fit_transform(X).astype(float)
    scores = Model().fit(X, y).predict_proba(X)[:, 1]
    return Adult(X, y, matrix, (X["sex"] == "Male").to_numpy(int), scores)


def with_defaults(key: str, **parameters: Any) -> Any:
    entry = entry_for(key)
    return entry.estimator_class()(strength=entry.strength, **parameters)


def aif360(method: str, matrix: Any, y: Any, male: Any, scores: Any, rounds: int) -> Work:
    import pandas as pd
    from aif360.algorithms.inprocessing import GerryFairClassifier
    from aif360.algorithms.postprocessing import RejectOptionClassification
    from aif360.datasets import BinaryLabelDataset

    frame = pd.DataFrame(matrix).add_prefix("x").assign(male=male, y=y)
    truth = BinaryLabelDataset(df=frame, label_names=["y"], protected_attribute_names=["male"])
    if method == "gerryfair":
        # It plays one round fewer than `max_iters`.
        return lambda: GerryFairClassifier(max_iters=rounds + 1).fit(truth, early_termination=False)
    scored = truth.copy(deepcopy=True)
    scored.scores = scores[:, None]
    return lambda: RejectOptionClassification([{"male": 0}], [{"male": 1}]).fit(truth, scored)


def oxonfair(scores: Any, y: Any, groups: Any) -> Work:
    import numpy as np
    from oxonfair import FairPredictor
    from oxonfair import group_metrics as metrics

    data = {"data": np.c_[1 - scores, scores], "target": y, "groups": groups}
    return lambda: FairPredictor(None, data).fit(metrics.accuracy, metrics.demographic_parity, 0.02)


def reduction_ratios(data: Adult) -> list[Ratio]:
    peers = {
        "exponentiated_gradient": reductions.ExponentiatedGradient,
        "grid_search": reductions.GridSearch,
    }
    ratios = []
    for key, peer in peers.items():
        for name, learner in PEER_MODELS.items():
            ours = with_defaults(key, estimator=Model(name))
            theirs = peer(clone(learner), reductions.DemographicParity())
            ratios.append(
                Ratio(
                    f"{entry_for(key).name}, {name}",
                    seconds(partial(ours.fit, data.X, data.y, sensitive_features=data.X[["sex"]])),
                    "Fairlearn",
                    seconds(
                        partial(theirs.fit, data.matrix, data.y, sensitive_features=data.male), 1
                    ),
                    2,
                )
            )
    return ratios


def aif360_ratios(data: Adult, rounds: int) -> list[Ratio]:
    sex = data.X[["sex"]]
    reject = with_defaults("reject_option")
    gerryfair = with_defaults("gerryfair", rounds=rounds, notion="predictive_equality")
    arguments = data.matrix, data.y, data.male, data.scores, rounds
    return [
        Ratio(
            "Reject option, from scores",
            seconds(lambda: reject.fit_scores(data.scores, data.y, sensitive_features=sex)),
            "AIF360",
            peer_seconds(aif360, "reject_option", *arguments),
            20,
        ),
        Ratio(
            f"GerryFair, {rounds} rounds",
            seconds(lambda: gerryfair.fit(data.X, data.y, sensitive_features=sex)),
            "AIF360",
            peer_seconds(aif360, "gerryfair", *arguments),
            5,
        ),
    ]


def frontier_ratio(data: Adult, groups: np.ndarray) -> Ratio:
    def frontier() -> None:
        rows = Rows.of(data.scores, data.y, groups)
        curves = group_curves(data.scores, rows, THRESHOLD)
        for strength in np.linspace(0, 1, FRONTIER_POINTS):
            optimizer = ThresholdOptimizer(strength=strength)
            optimizer.group_names_ = rows.group_names
            optimizer.fit_curves(curves)

    job = f"Threshold frontier, {len(np.unique(groups))} groups, {FRONTIER_POINTS} points"
    theirs = peer_seconds(oxonfair, data.scores, data.y, groups)
    return Ratio(job, seconds(frontier), "OxonFair", theirs, 100)


def run(rows: int = TRAINING_ROWS) -> list[Ratio]:
    data = adult(rows)
    return [
        *reduction_ratios(data),
        *aif360_ratios(data, GERRYFAIR_ROUNDS),
        frontier_ratio(data, data.X["race"].cat.codes.to_numpy(int)),
    ]
