"""An analysis as plain data: the JSON of the command line and of the Python calls."""

from dataclasses import asdict
from typing import Any

from fairdash.data.matching import match_key
from fairdash.models.privacy import guarantee
from fairdash.notions import NOTIONS, Impact, by_column, impact
from fairdash.study.affected import subgroup_search
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats, changed_decisions, method_notes, method_tables
from fairdash.words import listed

OTHER_DATA = "The study was saved with other data, so its figures may differ from these."
NEEDS_EVERY_SCORE = "Needs every score, and a file of this size is only counted."


def summary(analysis: Analysis, explain: str | None = None, subgroups: bool = False) -> dict:
    result = _figures(analysis, explain)
    if analysis.study.epsilon is not None:
        result["privacy"] = asdict(guarantee(analysis.study.epsilon))
    if subgroups:
        result["subgroups"] = subgroup_search(analysis).to_dict()
    if analysis.study.mitigators:
        result["mitigate"] = {step.key: step.strength for step in analysis.study.stack}
        result["changed"] = changed_decisions(analysis)
        result["details"] = {
            title: table.replace({float("inf"): "never", float("-inf"): "always"})
            .astype(object)
            .where(table.notna(), None)
            .to_dict("records")
            for title, table in method_tables(analysis).items()
        }
        result["baseline"] = _figures(analysis.baseline, explain)
    return result


def _figures(analysis: Analysis, explain: str | None) -> dict[str, Any]:
    result = {"rows": row_counts(analysis), **analysis.assessment.to_dict()}
    for column, alone in by_column(analysis.outcomes, analysis.study.tolerance).items():
        figures = alone.to_dict()
        result.setdefault("by_column", {})[column] = {k: figures[k] for k in ("groups", "notions")}
    result["unavailable"] = analysis.assessment.unavailable | dict.fromkeys(
        _not_streamed(analysis), NEEDS_EVERY_SCORE
    )
    result["impact"] = impact_ratios(analysis).to_dict()
    if analysis.trains:
        # Imported here so that an audit does not load scikit-learn.
        from fairdash.study.explaining import explanation
        from fairdash.study.individuals import individual_notions

        individual = individual_notions(analysis)
        result["notions"] |= {key: finding.to_dict() for key, finding in individual.items()}
        result["features"] = list(analysis.dataset.features)
        if explain:
            result["ranking"] = explanation(analysis, explain).ranking().to_dict("records")
    return result | {"notes": list(notes(analysis))}


def row_counts(analysis: Analysis) -> dict[str, Any]:
    dataset = analysis.dataset
    used = dataset.rows_read - sum(dataset.left_out.values())
    evaluated = len(analysis.evaluated) if analysis.table.repeats is None else used
    counts = {"read": dataset.rows_read, "used": used, "evaluated": evaluated}
    return counts | ({"left_out": dataset.left_out} if dataset.left_out else {})


def notes(analysis: Analysis) -> tuple[str, ...]:
    """All that a reader of the figures should be told, the most pressing first."""
    other_data = analysis.study.data not in ("", analysis.table.fingerprint)
    return (
        *[OTHER_DATA] * other_data,
        *caveats(analysis),
        *method_notes(analysis),
        *_streaming_notes(analysis),
        *analysis.dataset.notes,
        *analysis.assess("statistical_parity").notes,
        *impact_ratios(analysis).notes,
        *analysis.table.notes,
    )


def _not_streamed(analysis: Analysis) -> list[str]:
    """The notions that the same file would have in memory."""
    roles = analysis.dataset.roles
    lost = roles.label and roles.score in analysis.table.thinned
    return [key for key, notion in NOTIONS.items() if lost and "score" in notion.needs]


def _streaming_notes(analysis: Analysis) -> list[str]:
    if analysis.table.repeats is None:
        return []
    text = "The file is too large to hold, so it was read in parts. Every row was counted."
    if analysis.dataset.roles.score in analysis.table.thinned:
        lost = [*_not_streamed(analysis), "the differences in mean score"]
        text += f" Left out, since they need every score: {listed(lost)}."
    return [text]


def impact_ratios(analysis: Analysis) -> Impact:
    reference = analysis.dataset.roles.reference
    if reference is not None:
        spelled = {match_key(name): name for name in analysis.dataset.groups.categories}
        reference = spelled.get(match_key(reference), reference)
    return impact(analysis.outcomes, reference, analysis.study.tolerance)
