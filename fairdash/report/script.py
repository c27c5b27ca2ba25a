"""A short Python script that repeats a study."""

from dataclasses import fields
from typing import Any

from fairdash.study.analysis import Analysis
from fairdash.study.study import Study
from fairdash.tasks.kinds import RULED_TASKS, TASKS

_NOT_OPTIONS = ("data", "reading", "roles", "model_settings", "mitigators")
_SCRIPT = '''\
"""Repeats a fairdash study. Give the data file as an argument if it is somewhere else."""

import sys

import fairdash
{imports}
data = sys.argv[1] if len(sys.argv) > 1 else {data}
result = fairdash.{call}(
    data,
{options}
)
if result.analysis.table.fingerprint != {fingerprint!r}:
    print("These data differ from the study's, so the figures may too.", file=sys.stderr)

figures = result.to_dict()
{own_figures}\
for key, notion in figures["notions"].items():
    print(key, notion["gap"], notion["verdict"])
'''
_TASK_FIGURES = """\
for key in figures["meanings"]:
    print(key, figures[key])
"""
_ENDING = """
# For new people: result.decide("new.csv"), or pipeline.predict(frame).
pipeline = result.pipeline
"""


def study_script(analysis: Analysis, sample: str | None = None) -> str:
    """Users' text enters only through `repr`, so it cannot become code."""
    roles, task = analysis.study.roles, analysis.study.task
    options = call_options(analysis.study)
    script = _SCRIPT.format(
        imports="from fairdash.data.samples import SAMPLES\n" if sample else "",
        data=f"SAMPLES[{sample!r}].path" if sample else repr(analysis.table.name),
        call="train" if analysis.trains else "audit",
        options="\n".join(f"    {name}={value!r}," for name, value in options.items()),
        own_figures=_TASK_FIGURES * (task in TASKS),
        fingerprint=analysis.table.fingerprint,
    )
    by_cut = task not in TASKS and roles.score and roles.threshold is not None
    return script + _ENDING * bool(task in RULED_TASKS and (analysis.trains or by_cut))


def call_options(study: Study) -> dict[str, Any]:
    """The keywords of `train` or `audit` that give this study."""
    options = _changed(study.roles) | _changed(study) | _changed(study.reading)
    settings = {f"{s.key}.{name}": v for s in study.stack for name, v in s.settings.items()}
    if study.roles.audited:
        unused: tuple[str, ...] = ("model", "graph", *["threshold"] * (study.task in TASKS))
    else:
        unused = ("threshold",)
        settings |= {f"model.{name}": value for name, value in study.model_settings.items()}
    if study.roles.merge:
        # In a bare name, "|" would mean "or".
        options["merge"] = {
            column: {(old,) if "|" in old else old: new for old, new in renames.items()}
            for column, renames in study.roles.merge.items()
        }
    more = {"mitigate": {step.key: step.strength for step in study.stack}, "setting": settings}
    options |= {name: value for name, value in more.items() if value}
    return {name: value for name, value in options.items() if name not in (*_NOT_OPTIONS, *unused)}


def _changed(choices: Any) -> dict[str, Any]:
    default = type(choices)()
    values = {field.name: getattr(choices, field.name) for field in fields(choices)}
    return {name: value for name, value in values.items() if value != getattr(default, name)}
