"""A shortlist: who is on it, how high, and what that costs."""

import numpy as np

from fairdash.errors import InputError
from fairdash.models.settings import with_defaults
from fairdash.notions import Finding, intervals
from fairdash.notions.counts import divide
from fairdash.notions.intervals import Bounds
from fairdash.notions.pairs import Measures, compare
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import how_measured, own_model_notes
from fairdash.study.study import Study
from fairdash.tasks.gaps import SPREAD, Grouped
from fairdash.tasks.ranking.lottery import ROUNDS, Lottery, certain, maxmin_lottery
from fairdash.tasks.ranking.pairwise import graded, pairs_won
from fairdash.tasks.ranking.quotas import Quotas, quota_shares
from fairdash.tasks.ranking.scoring import scores, scoring, true_outcomes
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
    lots, unmitigated = (
        np.random.default_rng(study.seed).permutation(count),
        scores(analysis.baseline),
    )
    order, plain_order = np.lexsort((lots, -score)), np.lexsort((lots, -unmitigated))
    score, people = score[order], Grouped.of(outcomes.groups.take(order), dataset.compared)
    positions = plain.frame.index.to_numpy()[order]
    lottery, merit = _lottery(study, people, top), np.arange(count)
    place, attention = lottery.drawn(count, study.seed), (merit < top) / np.log2(merit + 2)
    chance, exposure = lottery.expected(1.0 * (merit < top)), lottery.expected(attention)
    lost = lottery.expected(merit) - np.argsort(plain_order)[order]

    chosen = people.sums(chance).round(9)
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
    figures = _figures(
        findings["statistical_parity"], _kept(unmitigated[order], exposure, attention), lost
    )
    ranked, notes = np.argsort(place), list(dataset.notes)
    if (truth := true_outcomes(analysis)) is not None:
        truth = truth[positions]
        known = ranked[~np.isnan(truth[ranked])]
        if len(np.unique(truth[known])) < 2:
            raise InputError(
                f"{study.roles.label} does not differ between these people, so it cannot judge "
                "their order. Choose another outcome, or none."
            )
        for key, accuracy in _pairwise(graded(truth[known]), people.index[known], people).items():
            findings[key], columns[key] = people.gap(accuracy, study.tolerance), accuracy.value[0]
        if len(known) == count:
            meaning = "The list's outcomes, weighted by place, against a perfect list's (NDCG)."
            figures["ndcg"] = Figure(
                "Quality by outcome", _kept(truth, exposure, attention), meaning, "share"
            )
        else:
            unknown = counted(count - len(known), "person", "people")
            notes.append(f"No outcome is known for {unknown}: ranked, but left out of the pairs.")
    answers = {"place": place + 1, "shortlisted": place < top, "score": score}
    if len(lottery.chances) > 1:
        answers["chance_of_shortlist"] = chance
    tied = score == score[top - 1]
    ties = f"{counted(tied.sum(), 'person', 'people')} tie at the cut, and were ordered by lot."
    return Review(
        headline=_headline(findings["statistical_parity"], people, chosen, top),
        figures=figures,
        shortfalls={key: finding.gap for key, finding in findings.items()},
        positions=positions[ranked],
        answers={name: values[ranked] for name, values in answers.items()},
        rows=row_counts(dataset.rows_read, dataset.left_out, count),
        measured=how_measured(plain),
        findings=findings,
        groups=people.table(**columns),
        curves=_prefix_shares(lottery, people, top),
        said=(*own_model_notes(study), *_about(lottery), *[ties] * bool(tied[top:].any())),
        notes=tuple(notes),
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


def _kept(worth: np.ndarray, exposure: np.ndarray, attention: np.ndarray) -> float:
    """The list's worth above the lowest, as a share of the most that any list could have."""
    gain = worth - worth.min()
    return min(1.0, gain @ exposure / (np.sort(gain)[::-1] @ attention)) if gain.any() else 1.0


def _figures(parity: Finding, score_kept: float, lost: np.ndarray) -> dict[str, Figure]:
    return {
        "shortlist_gap": Figure.of_gap(
            "Gap in share shortlisted", parity, "The highest group's less the lowest's."
        ),
        "utility_lost": Figure(
            "Score given up",
            round(1 - score_kept, 12),
            "The list's scores above the lowest, weighted by place, against the baseline's list.",
            unit="share",
        ),
        "worst_displacement": Figure(
            "Most places lost", lost.max(), "By any one person, against the baseline's list."
        ),
    }


def _pairwise(grades: np.ndarray, index: np.ndarray, people: Grouped) -> dict[str, Measures]:
    """How often a group's member stands above someone worse. The arrays are in ranked order."""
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
            worse = np.count_nonzero(grades[rivals] < grades[mine].max(initial=0))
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
