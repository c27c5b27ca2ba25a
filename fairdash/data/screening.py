"""Columns that a model should not learn from: identifiers, constants and leaks of the label."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.matching import name_words

SAMPLE_ROWS = 10_000
"""Rows looked at of each outcome, so that screening costs the same for any table."""
IDENTIFIER_WORDS = {"id", "uuid", "guid", "ssn", "email", "phone", "name", "surname", "identifier"}
NUMBERING_WORDS = {"number", "no", "nr", "num", "key", "ref", "index", "row", "code"}
MEASURE_WORDS = {"age", "income", "salary", "score", "year", "years", "amount", "experience"}
LEAK_ERRORS = 0.03
"""A column gives the label away if its mistakes number under this share of the rarer outcome."""
LEAK_PAIRS = 800
"""With fewer pairs of a positive and a negative row, honest columns split them by luck."""


def screen(
    frame: pd.DataFrame, candidates: Sequence[str], label: np.ndarray | None
) -> dict[str, str]:
    """The candidates to keep out of the model, each with its reason.

    `label` is 0 or 1 for each row, or a real amount for regression.
    """
    outcome = None if label is None else np.asarray(label, dtype=float)
    binary = outcome is not None and bool(((outcome == 0) | (outcome == 1)).all())
    rows = _sample(outcome if binary and outcome is not None else np.zeros(len(frame)))
    reasons = {}
    for name in candidates:
        column = frame[name]
        sample = column.iloc[rows]
        reason = _constant(column) or _identifier(name, column, sample)
        if reason is None and outcome is not None:
            reason = (_leaks_class if binary else _leaks_amount)(sample, outcome[rows])
        if reason:
            reasons[name] = reason
    return reasons


def _sample(strata: np.ndarray) -> np.ndarray:
    random = np.random.default_rng(0)
    parts = [np.flatnonzero(strata == value) for value in (0, 1)]
    return np.concatenate(
        [random.choice(part, min(len(part), SAMPLE_ROWS), replace=False) for part in parts]
    )


def _is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _constant(column: pd.Series) -> str | None:
    missing = column.isna().to_numpy()
    if missing.all():
        return "has no values"
    # One value beside blanks is a ticked box, which says something.
    values = (column.cat.codes if _is_category(column) else column).to_numpy()
    if not missing.any() and (values == values[0]).all():
        return "has the same value in every row"
    return None


def _identifier(name: str, column: pd.Series, sample: pd.Series) -> str | None:
    words = name_words(name) or [""]
    named = words[-1] in IDENTIFIER_WORDS or words[0] == "id"
    if _is_category(column):
        return _text_identifier(column, named)
    if column.dtype.kind not in "fiu":
        return None
    sample = sample.dropna()
    values = sample.to_numpy(dtype=float)
    if len(values) < 3 or (values != np.round(values)).any():
        return None
    distinct = sample.nunique()
    unique = distinct == len(values)
    if named and _mostly_distinct(distinct, len(values)):
        return "is an identifier"
    if not unique or MEASURE_WORDS.intersection(words):
        return None
    offsets = values - sample.index.to_numpy() if sample.index.dtype.kind == "i" else values
    if len(values) >= 8 and offsets[0] in (0, 1) and (offsets == offsets[0]).all():
        return "numbers the rows"
    # Measurements repeat by chance. Whole numbers that never do, where ten repeats would be
    # expected, were handed out one to a row.
    repeats_expected = len(values) ** 2 / (2 * (np.ptp(values) + 1))
    if repeats_expected >= 10 or (words[-1] in NUMBERING_WORDS and len(values) >= 20):
        return "is an identifier"
    return None


def _mostly_distinct(distinct: int, filled: int) -> bool:
    """Loose enough for a person's number in a file with several rows a person."""
    return distinct == filled or (distinct >= 50 and distinct >= 0.1 * filled)


def _text_identifier(column: pd.Series, named: bool) -> str | None:
    codes = column.cat.codes.to_numpy()
    used = np.flatnonzero(np.bincount(codes[codes >= 0]))
    filled = int((codes >= 0).sum())
    if len(used) >= 20 and len(used) >= 0.3 * filled:
        examples = column.cat.categories[used[:: max(1, len(used) // 200)]]
        if np.mean([len(str(text).split()) for text in examples]) >= 4:
            return "is free text"
        if len(used) >= 0.9 * filled:
            return "is an identifier"
    if named and filled >= 3 and _mostly_distinct(len(used), filled):
        return "is an identifier"
    return None


def _leaks_class(column: pd.Series, label: np.ndarray) -> str | None:
    positives = int(label.sum())
    rarer = min(positives, len(label) - positives)
    if rarer < 5 or positives * (len(label) - positives) < LEAK_PAIRS:
        return None
    if _filled_for_one_outcome(column.notna().to_numpy(), label == 1):
        return "gives the label away: it is filled in for one outcome only"
    ordered = not _is_category(column)
    codes = pd.factorize(column, sort=ordered)[0] + 1  # 0 is a missing value
    ones = np.bincount(codes, weights=label)
    zeros = np.bincount(codes) - ones
    if ordered and _errors_of_best_cut(ones, zeros) <= LEAK_ERRORS * rarer:
        return "gives the label away: one cut in its values separates the outcomes"
    # Each row is judged by the other rows with its value, so a value seen once predicts nothing.
    errors = ones[ones - 1 <= zeros].sum() + zeros[zeros - 1 <= ones].sum()
    if errors <= LEAK_ERRORS * rarer:
        return "gives the label away: each of its values goes with one outcome"
    return None


def _filled_for_one_outcome(filled: np.ndarray, positive: np.ndarray) -> bool:
    """As a termination date is, even if half of the leavers lack one."""
    return any(
        filled[side].mean() >= 0.5
        and filled[side].sum() >= 10
        and filled[~side].sum() <= LEAK_ERRORS * min(filled[side].sum(), (~side).sum())
        for side in (positive, ~positive)
    )


def _errors_of_best_cut(ones: np.ndarray, zeros: np.ndarray) -> float:
    """The counts are for each value in rising order, after those of the missing values."""
    lead = np.concatenate([[0], np.cumsum(ones[1:] - zeros[1:])])
    rising, falling = zeros[1:].sum() + lead.min(), ones[1:].sum() - lead.max()
    return min(rising, falling) + min(ones[0], zeros[0])


def _leaks_amount(column: pd.Series, amount: np.ndarray) -> str | None:
    known = column.notna().to_numpy() & ~np.isnan(amount)
    if known.sum() < max(40, len(amount) / 2):
        return None
    values, amounts = column[known].reset_index(drop=True), pd.Series(amount[known])
    distinct = values.nunique()
    if distinct < 2 or amounts.nunique() < 2:
        return None
    if not _is_category(values) and abs(values.rank().corr(amounts.rank())) >= 0.999:
        return "gives the label away: it puts the rows in the same order"
    if 3 <= distinct <= len(values) / 10:
        ranges = amounts.groupby(values, observed=True).agg(["min", "max"]).sort_values("min")
        if (ranges["max"].to_numpy()[:-1] < ranges["min"].to_numpy()[1:]).all():
            return "gives the label away: its values are bands of the label"
    return None
