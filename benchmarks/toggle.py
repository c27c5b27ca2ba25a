"""One uncached toggle on Adult, beside the same job in scikit-learn, Fairlearn and lime.

Both sides start with the data read and the baseline on show. Ours mitigates, measures every
notion with intervals and explains 300 rows. Theirs mitigates, measures six rates without
intervals and explains 50 rows.
"""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from fairlearn import metrics
from fairlearn.postprocessing import ThresholdOptimizer
from lime.lime_tabular import LimeTabularExplainer
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, precision_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.ratio import Ratio, seconds
from fairdash.cache import forget
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.study.analysis import Analysis
from fairdash.study.frontier import threshold_frontier
from fairdash.study.overview import compute_overview
from fairdash.study.study import Step, Study

ADULT = SAMPLES["adult"]
PEER_MODELS = {
    "logistic": LogisticRegression(max_iter=1000),
    "boosting": HistGradientBoostingClassifier(
        max_iter=50, learning_rate=0.2, max_leaf_nodes=20, early_stopping=False, l2_regularization=1
    ),
}
"""With the same settings as ours."""
RATES = {
    "selection": metrics.selection_rate,
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "ppv": precision_score,
    "npv": partial(precision_score, pos_label=0),
    "accuracy": accuracy_score,
}


def our_toggle(model: str, key: str) -> float:
    table, times = read_table(ADULT.path), []
    for seed in range(5):
        forget()
        baseline = Analysis(table, Study(roles=ADULT.roles, model=model, seed=seed))
        compute_overview(baseline)
        threshold_frontier(baseline)
        toggled = baseline.varied(mitigators=(Step.of(key),))
        times.append(seconds(lambda a=toggled: (a.assessment, compute_overview(a)), repeats=1))
    return statistics.median(times)


def their_toggles(model: str) -> dict[str, Callable[[], object]]:
    frame = pd.read_csv(ADULT.path)
    y = (frame.pop("income") == ">50K").to_numpy(int)
    text = [i for i, dtype in enumerate(frame.dtypes) if dtype.kind not in "if"]
    X = frame.apply(lambda c: c if c.dtype.kind in "if" else pd.factorize(c)[0]).to_numpy(float)
    sex = frame.columns.get_loc("sex")
    train, test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=0)
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer((one_hot, text), remainder=StandardScaler())
    pipeline = Pipeline([("encode", encoder), ("model", PEER_MODELS[model])]).fit(train, y_train)
    explainer = LimeTabularExplainer(train, categorical_features=text, random_state=0)

    def measure_and_explain(decide: Any, explained: Any) -> None:
        metrics.MetricFrame(
            metrics=RATES, y_true=y_test, y_pred=decide(test), sensitive_features=test[:, sex]
        ).difference()
        for person in test[:50]:
            explainer.explain_instance(person, explained, num_features=X.shape[1])

    def reweighing() -> None:
        cells = pd.DataFrame({"group": train[:, sex], "label": y_train})
        group, label, both = (
            cells.groupby(by)["label"].transform("size") for by in ("group", "label", list(cells))
        )
        weights = group * label / both / len(cells)
        fitted = clone(pipeline).fit(train, y_train, model__sample_weight=weights)
        measure_and_explain(fitted.predict, fitted.predict_proba)

    def thresholds() -> None:
        optimizer = ThresholdOptimizer(estimator=pipeline, prefit=True)
        optimizer.fit(train, y_train, sensitive_features=train[:, sex])

        def decide(rows: np.ndarray) -> np.ndarray:
            return optimizer.predict(rows, sensitive_features=rows[:, sex], random_state=0)

        measure_and_explain(decide, lambda rows: np.eye(2)[decide(rows)])

    return {"reweighing": reweighing, "threshold_optimizer": thresholds}


def run() -> Iterator[Ratio]:
    for model in PEER_MODELS:
        for key, theirs in their_toggles(model).items():
            peer = "scikit-learn, Fairlearn and lime"
            yield Ratio(f"Toggle {key}, {model}", our_toggle(model, key), peer, seconds(theirs), 10)
