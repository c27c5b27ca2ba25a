"""Every gradient-trained method on Adult, beside plain logistic regression and the peers.

Our time includes encoding the user's columns. The others are handed a matrix that is ready.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median
from typing import Any

from sklearn.linear_model import LogisticRegression

from benchmarks.classic import TRAINING_ROWS, Adult, Work, adult
from benchmarks.peers import peer_seconds
from benchmarks.ratio import Ratio, seconds
from fairdash.cache import owned_by
from fairdash.mitigators.catalogue import CATALOGUE

OTHER_STRENGTHS = (0.25, 0.45, 0.65)
PEER_EPOCHS = 10


def gradient_keys() -> list[str]:
    # Imported here, so that a process which loads this module has not yet paid for JAX.
    from fairdash.mitigators.gradient.base import GradientMitigator

    return [
        key
        for key, entry in CATALOGUE.items()
        if entry.path and issubclass(entry.estimator_class(), GradientMitigator)
    ]


def _first_and_next(key: str, data: Adult) -> tuple[float, float]:
    entry = CATALOGUE[key]

    def fit(strength: float) -> None:
        method = entry.estimator_class()(strength=strength)
        method.fit(data.X, data.y, sensitive_features=data.X[["sex"]])

    with owned_by("benchmark"):
        first = seconds(partial(fit, entry.strength), 1)
        return first, median(seconds(partial(fit, strength), 1) for strength in OTHER_STRENGTHS)


def fit_times(key: str, data: Adult) -> tuple[float, float]:
    """A new process's first fit, with importing JAX and compiling, and then a new strength."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_first_and_next, key, data).result()


def aif360(key: str, matrix: Any, y: Any, male: Any) -> Work:
    import pandas as pd
    from aif360.algorithms.inprocessing import PrejudiceRemover
    from aif360.algorithms.preprocessing import LFR
    from aif360.datasets import BinaryLabelDataset

    frame = pd.DataFrame(matrix).add_prefix("x").assign(male=male, y=y)
    truth = BinaryLabelDataset(df=frame, label_names=["y"], protected_attribute_names=["male"])
    if key == "lfr":
        return lambda: LFR([{"male": 0}], [{"male": 1}], seed=0).fit(truth)
    return lambda: PrejudiceRemover(sensitive_attr="male", class_attr="y").fit(truth)


def fairlearn(matrix: Any, y: Any, male: Any, epochs: int) -> Work:
    import torch  # noqa: F401  (loaded before the clock starts)
    from fairlearn.adversarial import AdversarialFairnessClassifier

    def fit() -> object:
        method = AdversarialFairnessClassifier(
            backend="torch", predictor_model=[], adversary_model=[], epochs=epochs, random_state=0
        )
        return method.fit(matrix, y, sensitive_features=male)

    return fit


def run(rows: int = TRAINING_ROWS) -> list[Ratio]:
    data = adult(rows)
    arguments = data.matrix, data.y, data.male
    floor = seconds(lambda: LogisticRegression(max_iter=1000).fit(data.matrix, data.y))
    plain = "scikit-learn's logistic regression"
    times = {key: fit_times(key, data) for key in gradient_keys()}
    ratios = []
    for key, (first, later) in times.items():
        name = CATALOGUE[key].name
        ratios.append(Ratio(f"{name}, first fit", first, plain, floor, 1 / 10))
        ratios.append(Ratio(f"{name}, new strength", later, plain, floor, 1 / 3))
    peers = {
        key: ("AIF360", peer_seconds(aif360, key, *arguments), 20)
        for key in ("prejudice_remover", "lfr")
    }
    theirs = peer_seconds(fairlearn, *arguments, PEER_EPOCHS, repeats=3)
    peers["adversarial"] = f"Fairlearn, {PEER_EPOCHS} epochs", theirs, 5
    for key, (peer, theirs, target) in peers.items():
        name, (first, later) = CATALOGUE[key].name, times[key]
        ratios.append(Ratio(f"{name}, first fit", first, peer, theirs))
        ratios.append(Ratio(f"{name}, new strength", later, peer, theirs, target))
    return ratios
