"""A shortlist: who is on it, how high, and what that costs."""

import numpy as np

from fairdash.errors import InputError
from fairdash.models.settings import with_defaults
from fairdash.notions import Finding, intervals
from fairdash.notions.counts import divide
from fairdash.notions.intervals import Bounds
from fairdash.notions.pairs import Measures, compare
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import how_measured
from fairdash.study.study import Study
from fairdash.tasks.gaps import SPREAD, Grouped, ratio_of
from fairdash.tasks.ranking.lottery import ROUNDS, Lottery, certain, maxmin_lottery
from fairdash.tasks.ranking.pairwise import graded, pairs_won
from fairdash.tasks.ranking.quotas import Quotas, quota_shares
from fairdash.tasks.ranking.scoring import scores, scoring
from fairdash.tasks.review import Figure, Review, row_counts
from fairdash.words import counted
from fairdash.workers import offload

DRAWN_LENGTHS = 200


def default_top(people: int) -> int:
    return max(1, min(100, people // 5))


def review(analysis: Analysis) -> Review:
    study, plain = analysis.study, scoring(analysis)
    dataset, outcomes, score = plain.dataset, plain.outcomes, scores(analysis)
    count = len(score)
    top = default_top(count) if study.roles.top is None else study.roles.top
    if not 1 <= top <= count:
        raise InputError(f"The shortlist can have from 1 to {count:,} places, not {top:,}.")
    # Ties go by lot, so that the order of the file favours nobody.
    order = np.lexsort((np.random.default_rng(study.seed).permutation(count), -score))
    score, people = score[order], Grouped.of(outcomes.groups.take(order), dataset.compared)
    lottery, merit = _lottery(study, people, top), np.arange(count)
    place, attention = lottery.drawn(count, study.seed), (merit < top) / np.log2(merit + 2)
    chance, exposure = lottery.expected(1.0 * (merit < top)), lottery.expected(attention)
    lost = lottery.expected(merit) - merit

    chosen = people.sums(chance)
    rates = Measures.of_shares(
        ["selection"], ["share shortlisted"], chosen[None], people.sizes[None]
    )
    pairs, _ = compare(rates, people.tally.compared, study.tolerance, four_fifths=True)
    seen = people.means("exposure", "exposure", exposure / exposure.mean())
    findings = {
        "statistical_parity": people.concluded(rates, pairs, study.tolerance, "points"),
        "exposure": people.gap(seen, SPREAD * study.tolerance, "of the average"),
    }
    columns = {"shortlisted": chosen, "share_of_list": chosen / top, "exposure": seen.value[0]}
    figures = _figures(findings["statistical_parity"], score, exposure, attention, lost)
    if outcomes.label is not None:
        truth = outcomes.label[order].astype(float)
        for key, accuracy in _pairwise(graded(truth), np.argsort(place), people).items():
            findings[key], columns[key] = people.gap(accuracy, study.tolerance), accuracy.value[0]
        gain = truth - truth.min()
        quality = ratio_of(gain @ exposure, np.sort(gain)[::-1] @ attention)
        meaning = "The list's true outcomes, weighted by place, against a perfect list's (NDCG)."
        figures["ndcg"] = Figure("Quality by outcome", quality, meaning, is_share=True)
    answers = {"place": place + 1, "shortlisted": place < top, "score": score}
    if len(lottery.chances) > 1:
        answers["chance_of_shortlist"] = chance
    ranked, tied = np.argsort(place), score == score[top - 1]
    ties = f"{counted(tied.sum(), 'person', 'people')} tie at the cut, and were ordered by lot."
    return Review(
        headline=_headline(findings["statistical_parity"], people, chosen, top),
        figures=figures,
        shortfalls={key: finding.gap for key, finding in findings.items()},
        positions=plain.frame.index.to_numpy()[order][ranked],
        answers={name: values[ranked] for name, values in answers.items()},
        rows=row_counts(dataset.rows_read, dataset.left_out, count),
        measured=how_measured(plain),
        findings=findings,
        groups=people.table(**columns),
        curves=_prefix_shares(lottery, people, top),
        said=(*_about(lottery), *[ties] * bool(tied[top:].any())),
        notes=dataset.notes,
    )


def _lottery(study: Study, people: Grouped, top: int) -> Lottery:
    step, merit = study.deciding_step, np.arange(len(people.index))
    if step is None:
        return certain(merit)
    share = with_defaults(step.entry.settings, step.settings)["share"]
    shares = quota_shares(people.compared_sizes, len(merit), top, step.strength, share)
    quotas = Quotas.of(people.codes, shares, top)
    if step.key == "maxmin_ranking":
        return offload(maxmin_lottery, quotas)
    return certain(quotas.best(merit))


def _about(lottery: Lottery) -> list[str]:
    drawn = (
        f"The lottery has {counted(len(lottery.chances), 'ranking')}, each within the quotas. The "
        "figures are what to expect; the saved list and the pairs in order are one seeded draw."
    )
    rough = f"The search stopped after {ROUNDS} rounds, so the burden could be a little more even."
    return [drawn] * (len(lottery.chances) > 1) + [rough] * (not lottery.exact)


def _figures(
    parity: Finding,
    score: np.ndarray,
    exposure: np.ndarray,
    attention: np.ndarray,
    lost: np.ndarray,
) -> dict[str, Figure]:
    gain = score - score.min()
    return {
        "shortlist_gap": Figure(
            "Gap in share shortlisted", parity.gap, "The highest group's less the lowest's.", True
        ),
        "utility_lost": Figure(
            "Score given up",
            max(0.0, 1 - gain @ exposure / (gain @ attention)) if gain.any() else 0.0,
            "The list's scores above the lowest, weighted by place, against ranking by score.",
            is_share=True,
        ),
        "worst_displacement": Figure(
            "Most places lost", lost.max(), "By any one person, against ranking by score alone."
        ),
    }


def _pairwise(grades: np.ndarray, ranked: np.ndarray, people: Grouped) -> dict[str, Measures]:
    """How often a group's member stands above someone with a worse outcome."""
    grades, index = grades[ranked], people.index[ranked]
    anyone = pairs_won(grades)
    between, within = np.zeros((2, 3, len(people.names)))
    for group in range(len(people.names)):
        mine = index == group
        own = pairs_won(grades[mine])
        for totals, counts, rivals in (
            (within, own, mine),
            (between, anyone[:, mine] - own, ~mine),
        ):
            # Pairs share people, so they weigh no more than the scarcer side's count.
            worse = np.count_nonzero(grades[rivals] < grades[mine].max())
            sides = min(np.count_nonzero(counts[1]), worse)
            both_sides = totals is within and grades.max() > 1
            totals[:, group] = *counts.sum(1), np.ceil(sides / 2) if both_sides else sides
    return {
        "pairwise_accuracy": _accuracy("between", *between),
        "pairwise_accuracy_within": _accuracy("within", *within),
    }


def _accuracy(key: str, won: np.ndarray, pairs: np.ndarray, weight: np.ndarray) -> Measures:
    share = divide(won, pairs)[None]

    def bounds(alpha: float) -> Bounds:
        return intervals.wilson(share * weight, weight[None], alpha)

    return Measures([key], ["share of pairs in order"], share, pairs[None], bounds)


def _prefix_shares(lottery: Lottery, people: Grouped, top: int) -> dict[str, np.ndarray]:
    lengths = np.unique(np.linspace(1, top, DRAWN_LENGTHS).round().astype(int))
    ranking, person = np.nonzero(lottery.places < top)
    held = np.zeros((len(people.names), len(lengths)))
    first_in = np.searchsorted(lengths, lottery.places[ranking, person] + 1)
    np.add.at(held, (people.index[person], first_in), lottery.chances[ranking])
    return {"lengths": lengths, "shares": held.cumsum(1) / lengths}


def _headline(parity: Finding, people: Grouped, chosen: np.ndarray, top: int) -> str:
    if parity.lowest is None:
        return parity.reason or ""
    group = people.names.index(parity.lowest)
    return (
        f"“{parity.lowest}” are {people.sizes[group] / people.sizes.sum():.0%} of the people and "
        f"get {chosen[group] / top:.0%} of the top {counted(top, 'place')}."
    )
