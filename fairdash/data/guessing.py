"""A first guess at what the columns of an upload mean. The user sees it and can change it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.limits import MAX_GROUPS
from fairdash.data.matching import as_text, is_missing_marker, match_key, name_words
from fairdash.data.roles import Roles
from fairdash.data.screening import screen
from fairdash.data.table import Table


def _words(text: str) -> frozenset[str]:
    return frozenset(map(match_key, text.split()))


YES = _words("yes y true t 1 ja oui si sí sim wahr vrai да")
GOOD = _words(
    """hired hire approved approve accepted accept admitted admit granted grant selected passed
    pass good promoted offered offer success successful eligible survived repaid paid shortlisted
    invited qualified funded graduated favourable favorable"""
)
BAD = _words("flagged fraud default defaulted reoffended recidivist churned left terminated")
RAISED = _words("positive pos high higher above")
NO = _words(
    """no n false f 0 -1 nein non não nee falsch faux нет rejected reject denied deny declined
    decline refused failed fail failure bad unsuccessful ineligible unqualified negative neg low
    lower below died stayed active legitimate legit cleared unfavourable unfavorable"""
)
UNDECIDED = _words("unknown pending withdrawn waitlisted waitlist other maybe")
NEGATION = re.compile(r"^(did not|didn't|not|non|no|un)[ _-]?")

SENSITIVE_NAMES = (
    _words("sex gender geschlecht sexe sexo genre género genero female male"),
    _words("race ethnicity ethnic racial raza ethnie caste minority"),
    _words("sensitive protected"),
    _words("religion disability disabled nationality citizenship orientation veteran foreign"),
    _words("age alter âge edad"),
    _words("marital pregnant pregnancy language group"),
)
SENSITIVE_VALUES = (
    _words("male female m f man woman men women männlich weiblich homme femme"),
    _words("white black asian hispanic caucasian african-american latino"),
)
TRUTH_NAMES = _words("label target outcome actual truth true y class result observed")
HARM_NAMES = _words(
    """recid recidivism recidivist reoffended reoffend rearrested arrested default defaulted fraud
    flagged flag denied rejected declined risk churn churned attrition terminated fired left
    dropout delinquent searched detained suspended evicted died death disease crime bad failed"""
)
OUTCOME_NAMES = GOOD | HARM_NAMES | _words("decision approval admission promotion status income")
PREDICTION_NAMES = _words("pred predicted prediction predictions yhat hat")
SCORE_NAMES = _words("score prob proba probability")
COUNT_NAMES = _words("count freq frequency n")
FEW_VALUES = 12


def guess_positive(values: Sequence[str]) -> tuple[str, ...] | None:
    """The values that evidently mean "yes", or None if that is not evident."""
    keys = {value: match_key(value) for value in values if not is_missing_marker(value)}
    answers = set(keys.values()) - UNDECIDED
    negated = {key for key in answers if NEGATION.sub("", key) in answers - {key}}
    negative = negated | (answers & NO) | {key for key in answers if key.startswith(("<", "≤"))}
    rest = answers - negative
    affirmed = {NEGATION.sub("", key) for key in negated}
    known = YES | GOOD | BAD | RAISED | affirmed
    if rest & GOOD and rest & BAD:  # "repaid" beside "defaulted"
        rest -= BAD
    if rest and all(key in known or key.startswith((">", "≥")) for key in rest):
        return tuple(value for value, key in keys.items() if key in rest)
    return None


@dataclass(frozen=True)
class _Column:
    name: str
    words: frozenset[str]
    series: pd.Series
    distinct: int
    values: tuple[str, ...]
    """From the most to the least common, if there are few."""

    @property
    def numeric(self) -> bool:
        return self.series.dtype.kind == "f"

    @property
    def positive(self) -> tuple[str, ...] | None:
        return guess_positive(self.values)


def _describe(name: str, series: pd.Series) -> _Column:
    counts = series.iloc[:: max(1, len(series) // 100_000)].value_counts()
    counts = counts[counts > 0]
    few = counts.sort_index().sort_values(ascending=False, kind="stable").index[:FEW_VALUES]
    values = tuple(as_text(value) for value in few if not is_missing_marker(value))
    words = frozenset(map(match_key, name_words(name)))
    if len(counts) > FEW_VALUES:
        return _Column(name, words, series, len(counts), ())
    return _Column(name, words, series, len(values), values)


def guess_roles(table: Table) -> Roles:
    """The likeliest roles. A role stays empty where no column could fill it."""
    frame = table.frame
    unusable = screen(frame, list(frame.columns), None)
    columns = [
        _describe(name, frame[name])
        for name in frame.columns
        if name not in unusable and frame[name].dtype.kind != "M"
    ]
    count = next((column for column in columns if _counts_people(column, frame)), None)
    columns = [column for column in columns if column is not count and column.distinct > 1]
    sensitive = min(filter(_is_sensitive, columns), key=_sensitive_rank, default=None)
    others = [column for column in columns if column is not sensitive]
    decision, score = _decisions_made(others)
    made = decision or score
    label = _label([c for c in others if c is not decision and c is not score], made is not None)
    if table.guessed.header == 0:  # without names, custom puts the outcome last
        label = _label(others[-1:], False) or label
    if sensitive is None:
        sensitive = _any_groups([c for c in others if c is not label and c is not made])
    if made is None and label and label.positive and len(columns) <= 2:
        decision, label = label, None  # there is nothing to train on
    roles = Roles(
        sensitive=(sensitive.name,) if sensitive else (),
        label=label.name if label else None,
        decision=decision.name if decision else None,
        score=score.name if score and not decision else None,
        threshold=0.5 if score and not decision else None,
        count=count.name if count else None,
    )
    return _with_outcome(roles, label, decision)


def _counts_people(column: _Column, frame: pd.DataFrame) -> bool:
    """A tally: a column called "count", beside rows that are all different."""
    if not (column.numeric and match_key(column.name) in COUNT_NAMES and len(frame) <= 5_000):
        return False
    rest = frame.drop(columns=column.name)
    whole = (column.series >= 0) & (column.series % 1 == 0)
    return bool(whole.all() and (rest.nunique() <= 50).all() and not rest.duplicated().any())


def _sensitive_rank(column: _Column) -> tuple[int, int]:
    keys = set(map(match_key, column.values))
    ranks = [rank for rank, names in enumerate(SENSITIVE_NAMES) if column.words & names]
    ranks += [rank for rank, values in enumerate(SENSITIVE_VALUES) if len(keys & values) >= 2]
    rank = min(ranks, default=len(SENSITIVE_NAMES))
    # "pct_female" measures an area; it is not a person's sex.
    if rank < 4 and column.numeric and not column.values:
        rank = len(SENSITIVE_NAMES) - 1
    return rank, len(column.words)


def _is_sensitive(column: _Column) -> bool:
    groupable = column.numeric or column.distinct <= MAX_GROUPS
    return groupable and _sensitive_rank(column)[0] < len(SENSITIVE_NAMES)


def _any_groups(columns: list[_Column]) -> _Column | None:
    few = [column for column in columns if column.values]
    return min(few, key=lambda column: (column.numeric, column.distinct), default=None)


def _decisions_made(columns: list[_Column]) -> tuple[_Column | None, _Column | None]:
    """The columns of decisions and of scores, where a model or a person evidently made them."""
    answers = [column for column in columns if column.positive]
    truths = [column for column in answers if column.words & (TRUTH_NAMES | OUTCOME_NAMES)]

    def is_decision(column: _Column) -> bool:
        beside_truth = any(truth is not column for truth in truths)
        named = "decision" in column.words or column.words == {"score"}
        return bool(column.words & PREDICTION_NAMES) or (named and beside_truth)

    def is_score(column: _Column) -> bool:
        if not (column.numeric and column.distinct > 2 and column.words & SCORE_NAMES):
            return False
        of_model = column.words & (PREDICTION_NAMES | {"model", "y", "proba"}) or len(columns) <= 2
        return bool(of_model) and bool(column.series.dropna().between(0, 1).all())

    return next(filter(is_decision, answers), None), next(filter(is_score, columns), None)


def _label(columns: list[_Column], audited: bool) -> _Column | None:
    def merit(column: _Column) -> float:
        named = 4 * bool(column.words & TRUTH_NAMES) or 3 * bool(column.words & OUTCOME_NAMES)
        answer = bool(column.positive)
        worded = bool(set(map(match_key, column.positive or ())) - YES)
        shape = 2 * (answer or column.distinct == 2) + answer + worded
        last = column is columns[-1]
        return named * (1 if shape else 0.5) + shape + 2.5 * last - 3 * _is_sensitive(column)

    usable = [column for column in columns if column.numeric or column.values]
    if audited:  # the truth is optional there, so only a column that is named as one will do
        usable = [c for c in usable if c.positive and c.words & (TRUTH_NAMES | OUTCOME_NAMES)]
    return max(reversed(usable), key=merit, default=None)


def _with_outcome(roles: Roles, label: _Column | None, decision: _Column | None) -> Roles:
    outcomes = [column for column in (label, decision) if column]
    positive: list[str] = []
    for column in outcomes:
        if column.positive:
            positive += column.positive
        elif column.numeric and column.distinct > 2:
            roles = replace(roles, at_least=middle_cut(column.series))
        else:
            positive.append(column.values[-1] if column.distinct == 2 else column.values[0])
    keys = set(map(match_key, positive))
    named_harm = any(column.words & HARM_NAMES for column in outcomes)
    harmful = bool(keys & BAD) or (named_harm and not keys & GOOD)
    return replace(roles, positive=tuple(dict.fromkeys(positive)), harmful=harmful)


def middle_cut(series: pd.Series) -> float:
    """The median, or the next value up where the median would make everyone positive."""
    values = series.dropna().to_numpy()
    median = np.quantile(values, 0.5, method="higher")
    return float(max(median, values[values > values.min()].min()))
