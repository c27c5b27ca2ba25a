"""Search half of the people for the worst-treated subgroups, and test them on the other half."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.notions.conditions import Conditions, conditions_on
from fairdash.notions.counts import SELECTION, Counts, Rate, divide
from fairdash.notions.findings import plain_count
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.pairs import Measures, compare
from fairdash.progress import steps

MOST_FINDINGS = 5
MOST_SEARCHED_ROWS = 50_000
SMALLEST = 5
ANCHORS = 30
"""Columns that are paired with every other: the sensitive ones, then the most telling."""
BEAM = 10
"""Pairs of conditions that are tried with a third."""

Rule = tuple[tuple[int, int], ...]
"""Conditions that must all hold, each as its column's position and its own."""


@dataclass(frozen=True)
class Subgroup:
    """Except for `n`, the figures come from the half that the search never saw."""

    description: str
    columns: tuple[str, ...]
    n: float
    """People who fit the description, in both halves."""
    tested: float
    """The rate's denominator in the second half."""
    rate: float
    others_rate: float
    gap: float
    low: float
    high: float

    def to_dict(self) -> dict[str, Any]:
        counts = {"n": plain_count(self.n), "tested": plain_count(self.tested)}
        return asdict(self) | counts | {"columns": list(self.columns)}


@dataclass(frozen=True)
class SubgroupSearch:
    rate: Rate
    confirmed: tuple[Subgroup, ...]
    """Worst first."""
    candidates: int
    columns: tuple[str, ...]

    def to_dict(self) -> list[dict[str, Any]]:
        return [subgroup.to_dict() | {"measure": self.rate.key} for subgroup in self.confirmed]


def find_subgroups(
    frame: pd.DataFrame,
    outcomes: Outcomes,
    rate: Rate = SELECTION,
    tolerance: float = 0.05,
    seed: int = 0,
    sensitive_only: bool = False,
) -> SubgroupSearch:
    """Subgroups of up to three conditions whose `rate` is worse than everyone else's.

    `frame` has a row for each outcome and the columns to search: leave out the label, decision
    and score. The sensitive columns of `outcomes` are always searched; with `sensitive_only`,
    every subgroup has a condition on one of them.
    """
    if rate is not SELECTION and outcomes.label is None:
        raise InputError(f"The {rate.name} needs the true outcome. Choose a label column.")
    sensitive = {} if outcomes.sensitive is None else dict(outcomes.sensitive.items())
    named = sensitive | {name: frame[name] for name in frame if name not in sensitive}
    columns = [conditions_on(str(name), values) for name, values in named.items()]
    columns = [column for column in columns if column.texts]
    leading = sum(column.column in sensitive for column in columns)

    weight = np.ones(len(outcomes.decision)) if outcomes.weight is None else outcomes.weight
    rng, whole = np.random.default_rng(seed), np.maximum(np.rint(weight), 1).astype(int)
    # A row that stands for many people is itself divided between the halves.
    share = rng.binomial(whole, min(0.5, MOST_SEARCHED_ROWS / len(weight))) / whole
    each = _count_each(outcomes, weight)
    count, total = rate.numerator(each), rate.denominator(each)
    more_is_worse = rate.more_is_worse(outcomes.harmful)
    harmed = count if more_is_worse else total - count

    rules: list[Rule] = []
    remaining = share * total > 0
    for _ in steps(range(MOST_FINDINGS if columns else 0), "Searching for subgroups"):
        search = _Search(columns, np.flatnonzero(remaining), share * harmed, share * total)
        quality, rule = search.best(leading, sensitive_only)
        if quality <= (search.penalty if rules else 0):
            break
        rules.append(rule)
        remaining &= ~_holds(rule, columns)

    def test(inside: np.ndarray, among: np.ndarray) -> tuple[float, ...] | None:
        sides = np.array([inside, ~inside]) * among
        measures = Measures.of_shares([""], [""], (sides @ count)[None], (sides @ total)[None])
        both, others = np.ones(2, dtype=bool), len(rules) - 1
        pairs, _ = compare(
            measures, both, tolerance, other_tests=others, four_fifths=rate is SELECTION
        )
        if not pairs.shown.any() or (pairs.upper[0] == 0) != more_is_worse:
            return None
        gap = pairs.size[0], pairs.low[0], pairs.high[0]
        return tuple(map(float, (weight @ inside, measures.total[0, 0], *measures.value[0], *gap)))

    confirmed, unexplained = [], 1 - share
    for rule in rules:
        inside = _holds(rule, columns)
        # A subgroup must not owe its gap to overlapping with one that is already reported.
        if (figures := test(inside, 1 - share)) and test(inside, unexplained):
            description = " and ".join(columns[c].texts[i] for c, i in sorted(rule))
            used = tuple(dict.fromkeys(columns[c].column for c, _ in sorted(rule)))
            confirmed.append(Subgroup(description, used, *figures))
            unexplained = unexplained * ~inside
    confirmed.sort(key=lambda subgroup: subgroup.rate, reverse=more_is_worse)
    return SubgroupSearch(rate, tuple(confirmed), len(rules), tuple(c.column for c in columns))


def _count_each(outcomes: Outcomes, weight: np.ndarray) -> Counts:
    yes = outcomes.decision * weight
    if outcomes.label is None:
        return Counts(n=weight, selected=yes)
    no, positive = weight - yes, outcomes.label > 0
    return Counts(yes * positive, yes * ~positive, no * positive, no * ~positive)


def _holds(rule: Rule, columns: Sequence[Conditions]) -> np.ndarray:
    return np.all([columns[column].holds(condition) for column, condition in rule], axis=0)


class _Search:
    """Ranks rules by their squared z-score against the rest, less a price for each condition.

    Among rules far beyond chance, the depth of the harm counts too. Pairs are tried
    exhaustively, since a gerrymandered pair shows in neither of its columns.
    """

    def __init__(
        self, columns: Sequence[Conditions], rows: np.ndarray, harmed: np.ndarray, total: np.ndarray
    ) -> None:
        self.members = [column.members.astype(float) for column in columns]
        self.levels = [column.level[rows] for column in columns]
        self.amounts = harmed[rows], total[rows]
        self.harmed, self.total = (amount.sum() for amount in self.amounts)
        self.penalty = 2 * math.log(max(sum(map(len, self.members)), 2))

    def best(self, leading: int, sensitive_only: bool) -> tuple[float, Rule]:
        singles = list(self._extended(()))
        telling = sorted(range(leading, len(singles)), key=lambda column: -singles[column][0])
        order = [*range(leading), *telling]
        anchors = leading if sensitive_only else max(leading, ANCHORS)
        pairs = [
            self._paired(first, second)
            for rank, first in enumerate(order[:anchors])
            for second in order[rank:]
        ]
        pairs.sort(reverse=True)
        triples = [found for _, rule in pairs[:BEAM] for found in self._extended(rule)]
        found = (singles[:leading] if sensitive_only else singles) + pairs + triples
        return max(found, default=(0.0, ()))

    def _quality(self, harmed: np.ndarray, total: np.ndarray, conditions: int) -> np.ndarray:
        overall, rest = divide(self.harmed, self.total), self.total - total
        excess = harmed - overall * total
        squared = divide(excess**2 * self.total, total * rest * overall * (1 - overall))
        usable = (excess > 0) & (np.minimum(total, rest) >= SMALLEST) & np.isfinite(squared)
        evidence = squared - self.penalty * (conditions - 1)
        # Evidence alone would favour broad, mild subgroups over narrow, severe ones.
        severity = np.maximum(evidence - 2 * self.penalty, 0) * 100 * divide(excess, total)
        return np.where(usable, evidence + severity, -np.inf)

    def _extended(self, rule: Rule) -> Iterator[tuple[float, Rule]]:
        """For each column, the rule with that column's best condition added."""
        inside = np.ones(len(self.amounts[0]), dtype=bool)
        for column, condition in rule:
            inside &= self.members[column][condition][self.levels[column]] > 0
        amounts = [amount[inside] for amount in self.amounts]
        for column, members in enumerate(self.members):
            level = self.levels[column][inside]
            harmed, total = (members @ np.bincount(level, a, members.shape[1]) for a in amounts)
            quality = self._quality(harmed, total, len(rule) + 1)
            yield float(quality.max()), (*rule, (column, int(quality.argmax())))

    def _paired(self, first: int, second: int) -> tuple[float, Rule]:
        across, down = self.members[first], self.members[second]
        shape = across.shape[1], down.shape[1]
        cell = self.levels[first].astype(np.intp) * shape[1] + self.levels[second]
        harmed, total = (
            across @ np.bincount(cell, amount, math.prod(shape)).reshape(shape) @ down.T
            for amount in self.amounts
        )
        quality = self._quality(harmed, total, 2)
        one, other = divmod(int(quality.argmax()), len(down))
        return float(quality.max()), ((first, one), (second, other))
