"""Every option, declared once for the command line, the Python calls and the docs."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from fairdash.errors import InputError

ALL = ("audit", "train", "compare")
TRAINING = ("train", "compare")
COMPARING = ("compare",)
TASKS = ("audit", "train")


@dataclass(frozen=True)
class Option:
    name: str
    value: str
    """What the value is called in the help; empty for a switch."""
    help: str
    kind: type = str
    repeatable: bool = False
    commands: tuple[str, ...] = ALL


def _many(name: str, value: str, text: str, commands: tuple[str, ...] = ALL) -> Option:
    return Option(name, value, f"{text} Repeatable.", repeatable=True, commands=commands)


OPTIONS: dict[str, tuple[Option, ...]] = {
    "Columns": (
        _many("sensitive", "COL", "A column of groups; several give their intersections."),
        Option("label", "COL", "The true outcome. An audit can do without."),
        _many("positive", "VALUE", "A label or decision value that counts as positive."),
        Option("at_least", "X", "For a numeric label: positive from X up.", float),
        Option("harmful", "", "A positive decision harms the person.", bool),
        Option("decision", "COL", "The decision that was made.", commands=("audit",)),
        Option("score", "COL", "A score, for calibration or to decide by.", commands=("audit",)),
        Option("threshold", "T", "Positive when the score is T or more.", float, False, ("audit",)),
        Option("given", "COL", "The resolving column of conditional statistical parity."),
        Option("count", "COL", "Each row stands for this many people."),
        _many("drop", "COL", "Not a model input, nor searched for subgroups."),
        _many("keep", "COL", "A model input although it looks like an identifier or a leak."),
    ),
    "Rows and groups": (
        _many("where", "FILTER", "Keep only rows such as 'age >= 18' or 'state = NY|NJ'."),
        _many("bands", "COL=X|Y", "Cut a numeric sensitive column at these values."),
        _many("merge", "COL:OLD|OLD=NEW", "Merge or rename groups."),
        _many("groups", "COL=A|B", "Compare only these groups; the others are still listed."),
        Option("reference", "GROUP", "The group that impact ratios are taken against."),
    ),
    "Model and mitigators": (
        Option(
            "model",
            "KEY",
            "logistic (the default), boosting, forest, tree, adaboost or mlp.",
            commands=TRAINING,
        ),
        _many("mitigate", "KEY[=STRENGTH]", "A mitigator; see 'fairdash methods'."),
        _many("setting", "KEY.NAME=VALUE", "A setting of the model or of a mitigator."),
        _many("graph", "CAUSE->EFFECT", "An arrow of the causal graph.", TRAINING),
        Option("notion", "KEY", "The notion to aim at; by default statistical_parity."),
        Option(
            "epsilon",
            "E",
            "Train with differential privacy; smaller is more private.",
            float,
            commands=("train",),
        ),
        Option("scheduler", "ADDRESS", "Send the fits to a Dask cluster.", commands=TRAINING),
        Option("seed", "N", "Fixes the splits and all that is drawn; by default 0.", int),
    ),
    "Beyond yes or no": (
        Option("task", "KEY", "regression, ranking, clustering or matching."),
        _many("legitimate", "COL", "Regression: a column that may rightly explain a gap.", TASKS),
        Option("top", "K", "Ranking: the length of the shortlist.", int, False, TASKS),
        Option("clusters", "K", "Clustering: how many; by default 4.", int, False, TASKS),
        Option("reviewer", "COL", "Matching: who is assigned.", commands=TASKS),
        Option("item", "COL", "Matching: what they are assigned to.", commands=TASKS),
        Option("affinity", "COL", "Matching: how well the two suit.", commands=TASKS),
        Option("per_item", "N", "Matching: reviewers an item; by default 3.", int, False, TASKS),
        Option("max_load", "N", "Matching: the most items for a reviewer.", int, False, TASKS),
        Option("min_load", "N", "Matching: the fewest items for a reviewer.", int, False, TASKS),
    ),
    "Comparing": (
        Option(
            "max_gap", "G", "Pick the best pipeline that keeps within G.", float, False, COMPARING
        ),
        Option(
            "no_group", "", "Only pipelines that decide without the group.", bool, False, COMPARING
        ),
        Option("no_random", "", "Only methods that draw no lots.", bool, False, COMPARING),
        Option("all_methods", "", "Also run the slow methods.", bool, False, COMPARING),
        _many("method", "KEY", "Compare only this mitigator, however slow.", COMPARING),
        Option(
            "quality",
            "KEY",
            "accuracy (the default), balanced_accuracy, auc or cost.",
            commands=COMPARING,
        ),
        Option("miss_cost", "X", "For cost: a miss, in false alarms.", float, False, COMPARING),
    ),
    "Results": (
        Option("tolerance", "T", "The largest gap that is tolerated; by default 0.05.", float),
        Option("explain", "lime|shap", "Add the feature ranking.", commands=TRAINING),
        Option("subgroups", "", "Also search for the worst-treated subgroups.", bool),
        Option("report", "FILE.html", "Also write the report."),
        Option("decisions", "FILE.csv", "Also write each evaluated row's score and decision."),
        Option("save_study", "FILE.json", "Also write the study's choices."),
        Option("study", "FILE.json", "Start from a saved study; other options override it."),
    ),
    "Reading the file": (
        Option("encoding", "NAME", "The text encoding, such as cp1252."),
        Option("separator", "SIGN", "What separates the columns."),
        Option("sheet", "NAME", "The sheet of a workbook."),
        Option("header", "LINE", "The line with the column names; 0 if there is none.", int),
        Option("decimal", ".|,", "The decimal sign."),
        Option("day_first", "", "Whether 01/02/2024 is the first of February.", bool),
        Option("ragged", "skip|pad", "What to do with rows of another width."),
        _many("types", "COL=TYPE", "Read a column as number, text or date."),
    ),
}


def options_of(command: str) -> dict[str, Option]:
    listed = (option for options in OPTIONS.values() for option in options)
    return {option.name: option for option in listed if command in option.commands}


def checked_options(command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, each in its type. Repeatable ones are tuples or mappings."""
    declared, checked = options_of(command), {}
    for name, value in given.items():
        if value is None:
            continue
        if name not in declared:
            near = difflib.get_close_matches(name, declared, 1)
            hint = f" Did you mean {near[0]}?" if near else ""
            raise InputError(f"{command} has no option {name}.{hint}")
        checked[name] = _typed(declared[name], value)
    return checked


def _typed(option: Option, value: Any) -> Any:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    if option.repeatable:
        return value if isinstance(value, Mapping) else tuple(value) if several else (value,)
    if several:
        raise InputError(f"{option.name} takes one value, not several.")
    if option.kind is bool:
        if value not in (True, False):
            raise InputError(f"{option.name} must be True or False, not {value!r}.")
        return bool(value)
    return str(value) if option.kind is str else option.kind(number(option.name, value))


def number(name: str, value: Any) -> float:
    try:
        if abs(result := float(value)) < float("inf"):
            return result
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a number such as 0.5, not {value!r}.")
