"""Notions whose gap is the largest difference between two groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from fairdash.notions import intervals
from fairdash.notions.counts import ACCURACY, FPR, MISS_SHARE, SELECTION, TPR, Rate, divide
from fairdash.notions.findings import Finding, plain
from fairdash.notions.intervals import Bounds
from fairdash.notions.pairs import ROUNDING, Measures, compare, conclude
from fairdash.notions.tally import Tally


def measure_rates(rates: Sequence[Rate], tally: Tally) -> Measures:
    return Measures.of_shares(
        [rate.key for rate in rates],
        [rate.name for rate in rates],
        np.array([rate.numerator(tally.counts) for rate in rates]),
        np.array([rate.denominator(tally.counts) for rate in rates]),
    )


def _judge(
    measures: Measures, tally: Tally, tolerance: float, four_fifths: bool = False
) -> Finding:
    pairs, _ = compare(measures, tally.compared, tolerance, four_fifths=four_fifths)
    return conclude(measures, pairs, tally, tolerance)


def equal_rates(rates: Sequence[Rate], tally: Tally, tolerance: float) -> Finding:
    finding = _judge(measure_rates(rates, tally), tally, tolerance, rates[0] is SELECTION)
    if finding.verdict == "gap" and finding.gap <= tolerance + ROUNDING:
        note = (
            "The difference is inside the tolerance, but one group gets the rarer decision "
            "less than four-fifths as often as another."
        )
        return replace(finding, notes=(note, *finding.notes))
    return finding


def equal_treatment(tally: Tally, tolerance: float) -> Finding:
    ratios = map(plain, divide(tally.counts.fn, tally.counts.fp))
    figures = {"fn_over_fp": dict(zip(tally.groups, ratios, strict=True))}
    return replace(equal_rates((MISS_SHARE,), tally, tolerance), figures=figures)


def max_min(tally: Tally, tolerance: float) -> Finding:
    finding = equal_rates((ACCURACY,), tally, tolerance)
    if finding.lowest is None:
        return finding
    worst = finding.rates[ACCURACY.key].value[tally.groups.index(finding.lowest)]
    return replace(finding, figures={"worst": plain(worst)})


def equal_disincentives(tally: Tally, tolerance: float) -> Finding:
    both = measure_rates((TPR, FPR), tally)

    def bounds(alpha: float) -> Bounds:
        estimate = np.array([both.value, *both.bounds(alpha)])
        return intervals.difference(tuple(estimate[:, :1]), tuple(estimate[:, 1:]))[1:]

    value, name = both.value[:1] - both.value[1:], "true minus false positive rate"
    measures = Measures(["tpr_minus_fpr"], [name], value, tally.counts.n[None], bounds)
    return _judge(measures, tally, tolerance)


def balance(label: int, tally: Tally, tolerance: float) -> Finding:
    """Equal mean scores among the people with this label."""
    scores = tally.scores
    assert scores is not None
    total, mean = (FPR, TPR)[label].denominator(tally.counts)[None], scores.means[label][None]
    # One far-off extra score keeps a tiny or constant group from looking certain.
    error = divide(np.sqrt(scores.squares[label] + (scores.scale / 2) ** 2), total)
    limits = (0, 1) if scores.is_probability else (-np.inf, np.inf)

    def bounds(alpha: float) -> Bounds:
        reach = -special.stdtrit(np.maximum(total - 1, 1), alpha / 2) * error
        return np.clip(mean - reach, *limits), np.clip(mean + reach, *limits)

    name = f"mean score of {(FPR, TPR)[label].among}"
    measures = Measures(["mean_score"], [name], mean, total, bounds)
    finding = replace(_judge(measures, tally, tolerance * scores.scale), unit="score")
    if scores.is_probability:
        return finding
    # A ratio of scores means nothing when their zero is arbitrary.
    return replace(finding, ratio=np.nan, ratio_low=np.nan, ratio_high=np.nan)
