"""How the figures were made: rows, exclusions, limits, file hash, settings and versions."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import pandas as pd

from fairdash.data.resolving import columns_named
from fairdash.models.learners import LEARNERS
from fairdash.models.settings import with_defaults
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import how_measured
from fairdash.study.privacy import privacy_notes
from fairdash.study.summary import OTHER_DATA, row_counts
from fairdash.words import listed

LIBRARIES = ("fairdash", "numpy", "pandas", "scipy", "scikit-learn", "fairlearn", "jax", "plotly")
ROLES = {
    "sensitive": "Sensitive columns",
    "label": "True outcome",
    "decision": "Decision",
    "score": "Score",
    "positive": "Counted as positive",
    "at_least": "Outcome is positive from",
    "threshold": "Decision is positive from",
    "harmful": "A positive decision harms",
    "given": "Compared within",
    "count": "People in each row",
    "drop": "Columns left out",
    "keep": "Kept despite screening",
    "bands": "Bands start at",
    "merge": "Merged groups",
    "groups": "Groups compared",
    "reference": "Reference group",
    "where": "Row filters",
}


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield (
        f"{how_measured(analysis)} A gap is the difference between the two groups that differ "
        "most. Its 95% interval allows for all the pairs of groups that were compared."
    )
    yield "Rows", _rows(analysis)
    if notes := _notes(analysis):
        yield "What was left out or changed on the way:"
        yield notes
    yield "What this report cannot tell you:"
    yield list(_limits(analysis))
    yield "Settings", listing("Setting", _settings(analysis))
    yield "File and versions", listing("Item", provenance(analysis))


def _rows(analysis: Analysis) -> pd.DataFrame:
    counts = row_counts(analysis)
    lines = {"Read": counts["read"]}
    lines |= {f"Left out: {reason}": rows for reason, rows in counts.get("left_out", {}).items()}
    lines |= {"Used": counts["used"], "Measured on": counts["evaluated"]}
    return pd.DataFrame(lines.items(), columns=["Rows", "Number"])


def _notes(analysis: Analysis) -> list[str]:
    dataset, table = analysis.dataset, analysis.table
    # The reader quotes the cells that it changed, and in an unused column those may be names.
    used = columns_named(dataset.roles) - set(dataset.roles.drop)
    used |= set(dataset.features if analysis.trains else ())
    other_data = analysis.study.data not in ("", table.fingerprint)
    return [
        *[OTHER_DATA] * other_data,
        *privacy_notes(analysis.study),
        *dataset.notes,
        *(change.text for change in table.changes if change.column in (None, *used)),
    ]


def _limits(analysis: Analysis) -> Iterator[str]:
    yield (
        "A gap is evidence of a difference, not of its cause, and no verdict here is a legal one. "
        "“Within tolerance” speaks for that notion and these groups alone."
    )
    if label := analysis.dataset.roles.label:
        yield f"{label} is taken as the truth. Any bias in it passes into the error rates."
    else:
        yield "There is no true outcome, so nothing here says whether the decisions were right."
    yield (
        "The intervals cover chance among people like those in the file. They do not cover people "
        "who never reached it, repeated rows for one person, or change over time."
    )
    if analysis.trains:
        yield "The model was trained for this study. It says nothing certain of a system in use."


def _settings(analysis: Analysis) -> dict[str, Any]:
    study, roles = analysis.study, asdict(analysis.dataset.roles)
    settings = {ROLES.get(role, role): value for role, value in roles.items()}
    if analysis.trains:
        learner = LEARNERS[study.model]
        own = next((step.entry.own_model for step in study.stack if step.entry.own_model), None)
        settings["Model"] = own or learner.name
        if not own:
            settings["Model settings"] = with_defaults(learner.settings, study.model_settings)
        settings["Model inputs"] = analysis.dataset.features
    for step in study.stack:
        chosen = with_defaults(step.entry.settings, step.settings)
        settings[step.entry.name] = {"strength": step.strength} | chosen
    if any(step.entry.uses_graph for step in study.stack):
        settings["Causal graph"] = tuple(" → ".join(arrow) for arrow in study.graph)
    return settings | {"Notion": study.notion, "Tolerance": study.tolerance, "Seed": study.seed}


def provenance(analysis: Analysis) -> dict[str, Any]:
    table = analysis.table
    read_as = {name: v for name, v in asdict(table.guessed).items() if v is not None}
    return {
        "File": table.name,
        "SHA-256 of the file": table.sha256,
        "Fingerprint, as read": table.fingerprint,
        "Read with": read_as | {"types": table.options.types},
        "Versions": (f"Python {platform.python_version()}", *_versions()),
    }


def _versions() -> Iterator[str]:
    for name in LIBRARIES:
        try:
            yield f"{name} {version(name)}"
        except PackageNotFoundError:
            yield f"{name} (not installed as a package)"


def listing(heading: str, values: dict[str, Any]) -> pd.DataFrame:
    written = ((name, _written(value)) for name, value in values.items())
    return pd.DataFrame([line for line in written if line[1]], columns=[heading, "Value"])


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text}" for name, v in value.items() if (text := _written(v)))
    if isinstance(value, tuple | list):
        return listed(map(_written, value), most=150)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and len(value) == 1 and not value.isalnum():
        return repr(value)
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


SECTION = Section("Method and limits", 90, blocks)
