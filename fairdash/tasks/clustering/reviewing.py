"""Segments: how balanced they are, and how tight."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.models.encoding import Encoder
from fairdash.models.settings import with_defaults
from fairdash.notions import Finding
from fairdash.notions.counts import divide
from fairdash.notions.pairs import Measures
from fairdash.progress import report
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept, the_splits
from fairdash.study.study import Step
from fairdash.tasks.clustering import fairlets
from fairdash.tasks.clustering.means import centres_of, distances, k_means
from fairdash.tasks.gaps import Grouped, ratio_of
from fairdash.tasks.review import Figure, Review, amount, row_counts
from fairdash.words import counted, listed
from fairdash.workers import offload

MOST_CLUSTERS = 50
MOST_CELLS = 50_000_000


def dataset_of(analysis: Analysis) -> Dataset:
    if not 2 <= (analysis.study.roles.clusters or 0) <= MOST_CLUSTERS:
        raise InputError(f"The number of clusters must be from 2 to {MOST_CLUSTERS}.")
    return analysis.varied(task="regression", mitigators=()).dataset


def inputs_of(dataset: Dataset) -> list[str]:
    return [name for name in dataset.features if name not in dataset.roles.sensitive]


@kept(the_splits)
def _plain(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """The encoded people, and their clusters by k-means."""
    dataset, count = dataset_of(analysis), analysis.study.roles.clusters or 0
    frame = dataset.frame[inputs_of(dataset)]
    if frame.columns.empty:
        raise InputError("No column is left to form segments from. Leave out fewer columns.")
    if len(frame) < count:
        raise InputError(f"{counted(len(frame), 'row')} can form at most {len(frame)} clusters.")
    encoder = Encoder().fit(frame)
    if (cells := len(frame) * len(encoder.sources_)) > MOST_CELLS:
        raise InputError(
            f"Once encoded these columns have {cells:,} cells, and clustering takes up to "
            f"{MOST_CELLS:,}. Leave out text columns that have many values."
        )
    report(0, "Clustering")
    points = encoder.transform(frame).astype(float)
    return points, _by_size(offload(k_means, points, count, analysis.study.seed).labels_)


def _by_size(labels: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def balances(counts: np.ndarray) -> np.ndarray:
    """The rarest group's count over the commonest's, for each row of counts."""
    return divide(counts.min(-1), counts.max(-1))


def _counts(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    shape = int(labels.max()) + 1, int(groups.max()) + 1
    return np.bincount(labels * shape[1] + groups, minlength=np.prod(shape)).reshape(shape)


def _by_fairlets(analysis: Analysis, step: Step, people: Grouped) -> tuple[np.ndarray, list[str]]:
    (points, plain), seed = _plain(analysis), analysis.study.seed
    sizes, known = people.compared_sizes, people.codes >= 0
    largest = max(sizes, key=sizes.__getitem__)
    red = people.codes[known] == list(sizes).index(largest)
    whole = Fraction(*sorted(np.bincount(red).tolist()))
    start = np.nanmin(balances(_counts(plain[known], red)))
    target = with_defaults(step.entry.settings, step.settings)["balance"]
    aim = target or start + step.strength * (float(whole) - start)
    if aim <= start:
        return plain, []
    ratio = fairlets.fairlet_ratio(aim, whole)
    if ratio < target - 1e-9:
        why = "is above" if target > whole else "is too close to"
        raise InputError(
            f"A balance of {target:g} {why} the whole table's, {amount(float(whole))}. "
            f"The nearest that can be met is {np.floor(1000 * float(ratio)) / 1000:g}."
        )
    exact = ratio.numerator == 1 and red.sum() * (~red).sum() <= fairlets.MOST_EXACT_PAIRS
    report(0, "Forming fairlets")
    if exact:
        sets = offload(fairlets.exact_fairlets, points[known], red, ratio.denominator)
    else:
        sets = offload(fairlets.tree_fairlets, points[known], red, ratio, seed)
    count = analysis.study.roles.clusters or 0
    report(0.8, "Clustering the fairlets")
    means = offload(k_means, centres_of(points[known], sets), count, seed, np.bincount(sets))
    labels = means.predict(points)
    labels[known] = means.labels_[sets]
    said = (
        f"{counted(sets.max() + 1, 'fairlet')}, found {'exactly' if exact else 'by a tree'}, give "
        f"every segment a balance of {amount(float(ratio))} or more"
    )
    return labels, [
        said + f" between “{largest}” and the other groups together" * (len(sizes) > 2) + "."
    ]


def _segments(analysis: Analysis, people: Grouped) -> tuple[np.ndarray, list[str]]:
    points, plain = _plain(analysis)
    step = next((step for step in analysis.study.stack if step.strength), None)
    if step is None:
        return plain, []
    if step.key == "fairlets":
        return _by_fairlets(analysis, step, people)
    from fairdash.tasks.clustering.deep import deep_clusters

    inputs = points, people.codes, centres_of(points, plain)
    return offload(deep_clusters, *inputs, step.strength, analysis.study.seed), []


def review(analysis: Analysis) -> Review:
    dataset, (points, plain) = dataset_of(analysis), _plain(analysis)
    people = Grouped.of(dataset.groups, dataset.compared)
    labels, said = _segments(analysis, people)
    labels = _by_size(labels)
    counts, compared = _counts(labels, people.index), people.tally.compared
    names = [f"Segment {number + 1}" for number in range(len(counts))]
    placed = Measures.of_shares(
        names, [f"share in {name}" for name in names], 1.0 * counts, people.sizes + 0 * counts
    )
    parity = people.gap(placed, analysis.study.tolerance)
    balance, cost = balances(counts[:, compared]), distances(points, labels)
    meaning = "The rarest group's count over the commonest's. 1 is equal numbers."
    figures = {
        "balance": Figure("Lowest balance", np.nanmin(balance), meaning, higher_is_better=True),
        "table_balance": Figure(
            "Whole table's balance", float(balances(people.sizes[compared])), meaning
        ),
        "cost": Figure(
            "Clustering cost",
            cost.mean(),
            "The mean squared distance from the segment's centre, in standard deviations.",
        ),
        "extra_cost": Figure(
            "Cost over k-means",
            ratio_of(cost.mean(), distances(points, plain).mean()) - 1,
            "How much looser the segments are than those of plain k-means.",
            unit="share",
        ),
    }
    wanted = dataset.roles.clusters or 0
    fewer = f"Only {len(counts)} of the {wanted} segments hold anyone."
    segments = pd.DataFrame({"segment": names, "people": counts.sum(1), "balance": balance})
    by_group = pd.DataFrame(counts, columns=[f"people: {name}" for name in people.names])
    return Review(
        headline=_headline(parity),
        figures=figures,
        shortfalls={"balance": -figures["balance"].value, "statistical_parity": parity.gap},
        positions=dataset.frame.index.to_numpy(),
        answers={"segment": labels + 1},
        rows=row_counts(dataset.rows_read, dataset.left_out, len(labels)),
        measured=(
            f"All {counted(len(labels), 'row')} were clustered on {listed(inputs_of(dataset))}. "
            "The figures describe these rows, and the intervals take the segments as given."
        ),
        findings={"statistical_parity": replace(parity, rows_needed=None)},
        groups=people.table(cost=people.sums(cost) / people.sizes),
        curves={"counts": counts},
        tables={"Segments": segments.join(by_group)},
        warnings=(fewer,) * (len(counts) < wanted),
        said=tuple(said),
        notes=dataset.notes,
    )


def _headline(parity: Finding) -> str:
    if parity.rate is None:
        return parity.reason or ""
    shares = dict(zip(parity.groups, parity.rates[parity.rate].value, strict=True))
    high, low = parity.highest or "", parity.lowest or ""
    return f"{parity.rate} holds {shares[high]:.0%} of “{high}” and {shares[low]:.0%} of “{low}”."
