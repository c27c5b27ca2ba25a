"""`fairdash.audit` and `fairdash.train`."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from fairdash.api.building import Source, build_analysis, build_study
from fairdash.api.options import checked_options
from fairdash.api.result import Result, finished
from fairdash.errors import InputError
from fairdash.tasks.kinds import needs_outcome
from fairdash.workers import using
from fairdash.workers.cluster import Cluster

_TO_AUDIT = {
    "classification": (
        "Name the column of decisions (--decision), or of scores (--score with --threshold)."
    ),
    "regression": "Name the column of amounts to examine (--score).",
    "ranking": "Name the column to rank by (--score).",
}


def audit(table: Source, **options: Any) -> Result:
    """Measure the decisions or scores that are already in a file or DataFrame.

    The options are the command line's, with `_` for `-`.
    """
    options = checked_call("audit", table, options)
    study = build_study(options)
    if needs_outcome(study):
        if "study" in options:
            raise InputError("The saved study trains a model, so run it with train.")
        raise InputError(f"{_TO_AUDIT[study.task]} To train a model instead, use train.")
    analysis = build_analysis(table, options, stream=True)
    return finished(analysis, options)


def train(table: Source, **options: Any) -> Result:
    """Train a model, apply the mitigators, and measure on rows that nothing was fitted on.

    The options are the command line's, with `_` for `-`.
    """
    options = checked_call("train", table, options)
    analysis = build_analysis(table, options)
    if not analysis.trains:
        raise InputError("The saved study trains nothing, so run it with audit.")
    with on_scheduler(options):
        return finished(analysis, options)


def on_scheduler(options: dict[str, Any]) -> AbstractContextManager[None]:
    address = options.get("scheduler")
    return using(Cluster(address)) if address else nullcontext()


def checked_call(command: str, table: Source, options: dict[str, Any]) -> dict[str, Any]:
    options = checked_options(command, options)
    for name in ("report", "decisions", "save_study"):
        target = options.get(name)
        if (
            target
            and isinstance(table, str | Path)
            and Path(target).resolve() == Path(table).resolve()
        ):
            raise InputError(f"Writing {target} would overwrite the data. Choose another name.")
    return options
