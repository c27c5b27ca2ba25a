"""Any task's review, what must be said beside it, and the same as plain data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.notions.findings import plain
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import MISSED_BY
from fairdash.study.decisions import beside
from fairdash.study.keeping import kept
from fairdash.study.summary import OTHER_DATA
from fairdash.tasks.clustering import reviewing as clustering
from fairdash.tasks.matching import reviewing as matching
from fairdash.tasks.ranking import reviewing as ranking
from fairdash.tasks.ranking import scoring
from fairdash.tasks.regression import reviewing as regression
from fairdash.tasks.review import Review
from fairdash.words import points

_REVIEWS = {
    "regression": regression.review,
    "ranking": ranking.review,
    "clustering": clustering.review,
    "matching": matching.review,
}


@kept()
def review_of(analysis: Analysis) -> Review:
    return _REVIEWS[analysis.study.task](analysis)


def dataset_of(analysis: Analysis) -> Dataset:
    """The people and their groups. Matching has none."""
    by_task = {"ranking": scoring.dataset_of, "clustering": clustering.dataset_of}
    return by_task.get(analysis.study.task, lambda plain: plain.dataset)(analysis)


def caveats(analysis: Analysis) -> Iterator[str]:
    """Warnings about the result as a whole."""
    after = review_of(analysis)
    yield from after.warnings
    if not analysis.mitigated:
        return
    before = review_of(analysis.baseline)
    old, new = (next(iter(review.answers.values())) for review in (before, after))
    if np.array_equal(before.positions, after.positions) and np.allclose(old, new, rtol=1e-9):
        yield f"{analysis.study.title} changed nothing."
        return
    for step in analysis.study.stack:
        aim = step.entry.aim(analysis.study.notion)
        if not step.strength or aim not in after.shortfalls:
            continue
        was, now = before.shortfalls[aim], after.shortfalls[aim]
        if now >= was:
            yield f"{step.entry.name} did not improve on its aim ({aim.replace('_', ' ')})."
        elif step.entry.constrains and now > (allowed := (1 - step.strength) * was) + MISSED_BY:
            chance = " Chance alone could explain that." * (after.findings[aim].low <= allowed)
            yield (
                f"{step.entry.name} aimed at a gap of {points(allowed)}, and on unseen rows it is "
                f"{points(now)}.{chance}"
            )
    if (
        "rmse" in after.groups
        and after.shortfalls["group_loss"] > 1.02 * before.shortfalls["group_loss"]
    ):
        worse = after.groups["rmse"] >= before.groups["rmse"]
        if worse.all():
            yield "The amounts are now further from the truth for every group."


def review_notes(analysis: Analysis) -> tuple[str, ...]:
    review, table = review_of(analysis), analysis.table
    said = (note for finding in review.findings.values() for note in finding.notes)
    other_data = analysis.study.data not in ("", table.fingerprint)
    return (
        *[OTHER_DATA] * other_data,
        *review.notes,
        *dict.fromkeys(said),
    )


def answered_rows(analysis: Analysis) -> pd.DataFrame:
    """The user's own rows, each with what it gets."""
    review = review_of(analysis)
    rows = analysis.table.frame.take(review.positions)
    return beside(rows, {"row": review.positions + 1, **review.answers})


def summary(analysis: Analysis, explain: str | None = None, subgroups: bool = False) -> dict:
    if subgroups:
        raise InputError("Subgroups are searched for in yes-or-no decisions only.")
    if explain and not (analysis.study.task == "regression" and analysis.trains):
        raise InputError("Only a model of a yes or no, or of an amount, can be explained.")
    result = {"task": analysis.study.task, **_figures(analysis, explain)}
    result["meanings"] = {key: f.meaning for key, f in review_of(analysis).figures.items()}
    if analysis.study.mitigators:
        result["mitigate"] = {step.key: step.strength for step in analysis.study.stack}
        result["baseline"] = _figures(analysis.baseline, explain)
    return result


def _figures(analysis: Analysis, explain: str | None) -> dict[str, Any]:
    review = review_of(analysis)
    result: dict[str, Any] = {"rows": review.rows, "headline": review.headline}
    for key, figure in review.figures.items():
        result[key] = plain(figure.value)
        if figure.interval:
            result[f"{key}_interval"] = list(map(plain, figure.interval))
    result["groups"] = _nulled(review.groups).to_dict("index")
    result["notions"] = {key: finding.to_dict() for key, finding in review.findings.items()}
    result["details"] = {name: _nulled(t).to_dict("records") for name, t in review.tables.items()}
    if explain:
        from fairdash.study.explaining import explanation

        result["ranking"] = explanation(analysis, explain).ranking().to_dict("records")
    notes = *caveats(analysis), *review.said, review.measured, *review_notes(analysis)
    return result | {"notes": [*notes, *analysis.table.notes]}


def _nulled(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).where(table.notna(), None)
