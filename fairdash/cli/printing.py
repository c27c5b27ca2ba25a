"""The JSON's figures as readable tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from fairdash.progress import watching
from fairdash.words import percent

VERDICTS = {"gap": "GAP", "within": "within tolerance", "unsure": "too little data"}
MOST_ROWS = 15
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _console() -> Console:
    # Users' text is never markup. In a pipe, lines are not broken at 80 columns.
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    return console


@contextmanager
def showing_progress() -> Iterator[None]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Working", total=1)
        with watching(lambda share, text: bar.update(task, completed=share, description=text)):
            yield


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if value == round(value) or abs(value) >= 100 else f"{value:.3f}"
    return "undefined" if value is None else _CONTROL.sub(" ", str(value))


def _table(title: str, header: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(title=_cell(title), title_justify="left", box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(_cell(name), overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    _console().print(table)


def _records(title: str, records: Sequence[dict[str, Any]], keys: Sequence[str] = ()) -> None:
    if records:
        keys = keys or list(records[0])
        _table(title, keys, ([record.get(key) for key in keys] for record in records))


def _notions(title: str, notions: dict[str, Any], before: dict[str, Any] | None = None) -> None:
    def row(key: str, found: dict[str, Any]) -> list[Any]:
        defined = found["gap"] is not None
        interval = f"{_cell(found['low'])} to {_cell(found['high'])}" if defined else ""
        pair = f"{found['highest']} over {found['lowest']}" if found.get("highest") else ""
        verdict = VERDICTS.get(found["verdict"], found["verdict"])
        baseline = [before[key]["gap"]] if before else []
        return [key, *baseline, found["gap"], interval, verdict, found.get("reason") or pair]

    header = [
        "notion",
        *["baseline"] * bool(before),
        "gap",
        "95% interval",
        "verdict",
        "worst pair",
    ]
    _table(title, header, (row(key, found) for key, found in notions.items()))


def print_figures(figures: dict[str, Any]) -> None:
    console, before = _console(), figures.get("baseline", {})
    console.print(
        "Rows: {read:,} read, {used:,} used, {evaluated:,} evaluated".format(**figures["rows"])
    )
    if "headline" in figures:
        console.print(_cell(figures["headline"]))
    for key in ("accuracy", *figures.get("meanings", ())):
        if key in figures:
            written = percent if key == "accuracy" else _cell
            was = f" (baseline {written(before[key])})" if key in before else ""
            console.print(f"{key}: {written(figures[key])}{was}")
    console.print()
    _records("Groups", [{"group": name, **counts} for name, counts in figures["groups"].items()])
    if figures["notions"]:
        _notions("Fairness notions", figures["notions"], before.get("notions"))
    for column, alone in figures.get("by_column", {}).items():
        _notions(f"By {column} alone", alone["notions"])
    ratios = [{"group": name, **row} for name, row in figures.get("impact", {}).items()]
    _records("The favourable decision", ratios, ["group", "rate", "ratio", "below_four_fifths"])
    for title, records in figures.get("details", {}).items():
        _records(title, records)
    _records("What drives the decisions", figures.get("ranking", [])[:MOST_ROWS])
    _records("Worst-treated subgroups", figures.get("subgroups", []), ["description", "n", "rate"])
    if figures.get("subgroups") == []:
        console.print("No subgroup was confirmed as treated worse.")
    candidates = [
        candidate | {"mitigate": " ".join(f"{k}={v:g}" for k, v in candidate["mitigate"].items())}
        for candidate in figures.get("candidates", [])
    ]
    _records("Candidates", candidates, ["mitigate", "accuracy", "gap", "acceptance", "frontier"])
    for note in figures["notes"]:
        console.print(f"- {_cell(note)}")


def print_methods(methods: list[dict[str, Any]]) -> None:
    keys = ("key", "stage", "summary", "needs_group_to_decide", "randomises")
    header = ("key", "stage", "what it does", "needs the group", "draws lots")
    tables: dict[str, list[list[Any]]] = {"classification": []}
    for method in methods:
        for task in method["tasks"]:
            tables.setdefault(task, []).append([method[key] for key in keys])
    for task, rows in tables.items():
        _table("Mitigators" + f" for --task {task}" * (task != "classification"), header, rows)
