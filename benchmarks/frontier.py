"""On Adult: our frontier beside Fairlearn's on the same splits, and how often a promise holds.

python -m benchmarks.frontier [--splits 3] [--resplits 100] [--model logistic]
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairdash.cache import forget
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.notions import assess
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import compare
from fairdash.study.planning import Wishes
from fairdash.study.promising import Promise, keep_gap_under
from fairdash.study.study import Study

LIMITS = {"statistical_parity": 0.02, "equalized_odds": 0.03}
CONSTRAINTS = {"statistical_parity": "demographic_parity", "equalized_odds": "equalized_odds"}


def adult(model: str = "logistic") -> Analysis:
    sample = SAMPLES["adult"]
    return Analysis(read_table(sample.path), Study(roles=sample.roles, model=model))


def our_best(analysis: Analysis, wishes: Wishes) -> float:
    """The best accuracy within the limit, picked with hindsight as the peer's is."""
    limit = LIMITS[analysis.study.notion]
    within = (c for c in compare(analysis, wishes).candidates if c.finding.gap <= limit)
    return max((found.quality.value for found in within), default=np.nan)


def peer_chances(analysis: Analysis, reductions: bool) -> Iterator[np.ndarray]:
    """Fairlearn's decisions on the unseen rows, around the same learner on the same encoding."""
    from fairlearn.postprocessing import ThresholdOptimizer
    from fairlearn.reductions import DemographicParity, EqualizedOdds, ExponentiatedGradient

    (fold,), dataset, notion = analysis.folds, analysis.dataset, analysis.study.notion
    model, group = fold.pipeline.scorer, dataset.groups.codes
    matrix = model.encoder_.transform(dataset.frame)
    matrix = matrix.toarray() if hasattr(matrix, "toarray") else matrix
    seen, unseen = fold.seen, fold.unseen
    training = matrix[seen], dataset.label[seen]
    parity = notion == "statistical_parity"
    # Fairlearn relaxes only the constraints of one rate.
    for slack in (None, 0.005, 0.01, 0.015, 0.02, 0.025) if parity else (None,):
        peer = ThresholdOptimizer(
            estimator=model.learner_,
            constraints=CONSTRAINTS[notion],
            prefit=True,
            predict_method="predict_proba",
            tol=slack,
        ).fit(*training, sensitive_features=group[seen])
        yield peer._pmf_predict(matrix[unseen], sensitive_features=group[unseen])[:, 1]
    for slack in (0.005, 0.01, 0.02) if reductions else ():
        moment = (DemographicParity if parity else EqualizedOdds)(difference_bound=slack)
        peer = ExponentiatedGradient(model.learner_, moment)
        peer.fit(*training, sensitive_features=group[seen])
        yield peer._pmf_predict(matrix[unseen])[:, 1]


def peer_best(analysis: Analysis, reductions: bool = True) -> float:
    notion = analysis.study.notion
    measured = (
        assess(replace(analysis.outcomes, decision=chances), notions=[notion])
        for chances in peer_chances(analysis, reductions)
    )
    within = (m.accuracy for m in measured if m.findings[notion].gap <= LIMITS[notion])
    return max(within, default=np.nan)


def promises(
    analysis: Analysis, max_gap: float, seeds: Sequence[int], wishes: Wishes
) -> Iterator[Promise]:
    for seed in seeds:
        yield keep_gap_under(analysis.varied(seed=seed), max_gap, wishes)
        forget(analysis.table.fingerprint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--resplits", type=int, default=100)
    parser.add_argument("--model", default="logistic")
    parser.add_argument("--thresholds-only", action="store_true", help="On both sides; quick.")
    options = parser.parse_args()
    base = adult(options.model)
    wishes = Wishes(methods=("threshold_optimizer",) * options.thresholds_only)
    for notion, limit in LIMITS.items():
        for seed in range(options.splits):
            analysis = base.varied(notion=notion, seed=seed)
            ours = our_best(analysis, wishes)
            theirs = peer_best(analysis, reductions=not options.thresholds_only)
            print(f"{notion} ≤ {limit}, seed {seed}: ours {ours:.4f}, Fairlearn {theirs:.4f}")
    held, accuracies = 0, []
    for promise in promises(base, 0.03, range(options.resplits), wishes):
        held += promise.held
        accuracies.append(promise.result.quality.value)
        print(
            f"{promise.study.title}: gap {promise.result.finding.gap:.4f}. So far 0.03 held in "
            f"{held} of {len(accuracies)}, at a mean accuracy of {np.mean(accuracies):.4f}"
        )


if __name__ == "__main__":
    main()
