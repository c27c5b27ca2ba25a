"""How the figures on amounts, a shortlist, segments or an assignment were made."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from fairdash.models.settings import with_defaults
from fairdash.report.section import Block, Section
from fairdash.report.sections.method import ROLES, listing, provenance
from fairdash.study.analysis import Analysis
from fairdash.tasks.kinds import TASKS, model_name, needs_outcome
from fairdash.tasks.summary import dataset_of, review_notes, review_of

NAMES = ROLES | {
    "legitimate": "Legitimate factors",
    "top": "Places on the shortlist",
    "clusters": "Segments",
    "per_item": "Reviewers for each item",
    "max_load": "Most items for a reviewer",
    "min_load": "Fewest items for a reviewer",
}
LIMITS = {
    "regression": (
        "A gap is evidence of a difference, not of its cause. A factor called legitimate may "
        "itself reflect unequal treatment, and one that is not in the file explains nothing here."
    ),
    "ranking": (
        "Scores and outcomes are taken as they are, with any bias in them. The intervals treat "
        "people as independent, although they compete for the same places."
    ),
    "clustering": "Balance says who is in each segment, and nothing of how a segment is treated.",
    "matching": "The affinities are taken as they are, with any error in them.",
}


def blocks(analysis: Analysis) -> Iterator[Block]:
    review = review_of(analysis)
    yield review.measured
    counts = {name.capitalize(): review.rows[name] for name in ("read", "used", "evaluated")}
    yield "Rows", listing("Rows", counts)
    # The reader's notes quote cells, which may be names, so they stay out of the report.
    if notes := review_notes(analysis):
        yield list(notes)
    yield f"{LIMITS[analysis.study.task]} No verdict here is a legal one."
    yield "Settings", listing("Setting", _settings(analysis))
    yield "File and versions", listing("Item", provenance(analysis))


def _settings(analysis: Analysis) -> dict[str, Any]:
    study, roles = analysis.study, asdict(analysis.study.roles)
    settings = {NAMES.get(r, r.capitalize()): roles[r] or None for r in TASKS[study.task].roles}
    settings[NAMES["at_least"]] = study.roles.at_least
    if needs_outcome(study):
        own = [step.entry.own_model for step in study.stack if step.entry.own_model]
        settings["Model"] = own or model_name(study.model)
        settings["Model settings"] = None if own else study.model_settings
        settings["Model inputs"] = dataset_of(analysis).features
    for step in study.stack:
        chosen = with_defaults(step.entry.settings, step.settings)
        settings[step.entry.name] = {"strength": step.strength, **chosen}
    return settings | {"Task": study.task, "Tolerance": study.tolerance, "Seed": study.seed}


SECTION = Section("Method and limits", 90, blocks, tasks=tuple(TASKS))
