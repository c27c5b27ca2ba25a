"""The report: one HTML page that opens offline and prints on A4."""

import base64
import io
import pkgutil
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from fairdash.charts.chart import Chart
from fairdash.errors import InputError
from fairdash.progress import steps
from fairdash.report.section import Block, Section
from fairdash.report.spreadsheet import as_csv
from fairdash.study.analysis import Analysis
from fairdash.tasks.kinds import TASKS
from fairdash.tasks.summary import dataset_of, review_of

FOLDER = Path(__file__).parent
MOST_ROWS = 250
"""A longer table is cut on the page, and whole in its CSV."""
MOST_COLUMNS = 9
"""A wider table is shown in parts, so that it fits the paper."""

Contents = list[tuple[str, list[Block]]]
"""Each section's title and blocks."""


@cache
def all_sections() -> tuple[Section, ...]:
    modules = pkgutil.iter_modules([str(FOLDER / "sections")])
    found = (import_module(f"fairdash.report.sections.{module.name}").SECTION for module in modules)
    return tuple(sorted(found, key=lambda section: section.order))


def contents(analysis: Analysis, extra: Sequence[Section] = ()) -> Contents:
    """The quick sections and the `extra` ones. One that cannot be computed says why."""
    wanted = [*(section for section in all_sections() if not section.slow), *extra]
    wanted = [section for section in wanted if analysis.study.task in section.tasks]
    # A study that cannot run is refused, not reported on.
    _ = review_of(analysis) if analysis.study.task in TASKS else analysis.outcomes
    filled = []
    for section in steps(sorted(wanted, key=lambda s: s.order), "Writing the report"):
        blocks: list[Block] = []
        try:
            blocks.extend(section.blocks(analysis))
        except InputError as problem:
            blocks.append(f"This could not be worked out. {problem}")
        if blocks:
            filled.append((section.title, blocks))
    return filled


def render_report(analysis: Analysis, extra: Sequence[Section] = ()) -> str:
    """The report as HTML. `extra` adds sections, such as the slow ones of `all_sections()`."""
    return as_html(analysis, contents(analysis, extra))


def as_html(analysis: Analysis, filled: Contents) -> str:
    roles = analysis.study.roles
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"), autoescape=True, trim_blocks=True
    )
    return environment.get_template("report.html").render(
        name=analysis.table.name,
        sensitive=dataset_of(analysis).roles.sensitive if roles.sensitive else [roles.item],
        sections=[(title, [_drawable(block) for block in blocks]) for title, blocks in filled],
        plotly=get_plotlyjs() if charts_in(filled) else "",
    )


def charts_in(filled: Contents) -> list[Chart]:
    return [block for _, blocks in filled for block in blocks if isinstance(block, Chart)]


def tables_in(filled: Contents) -> Iterator[tuple[str, pd.DataFrame]]:
    for block in (block for _, blocks in filled for block in blocks):
        if isinstance(block, tuple):
            yield block
        elif isinstance(block, Chart) and block.table is not None:
            yield block.title, block.table


def zipped(tables: Iterable[tuple[str, pd.DataFrame]]) -> bytes:
    """A ZIP archive with one CSV for each table."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (title, table) in enumerate(tables, 1):
            archive.writestr(f"{number:02}-{file_stem(title)}.csv", as_csv(table))
    return content.getvalue()


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "table"


def _drawable(block: Block) -> dict[str, Any]:
    if isinstance(block, str):
        return {"text": block}
    if isinstance(block, list):
        return {"points": block}
    if isinstance(block, tuple):
        return {"table": _table(*block)}
    return {
        "chart": block,
        "stem": file_stem(block.title),
        "figure": to_json_plotly(block.figure),
        "height": block.figure.layout.height or 320,
        "table": None if block.table is None else _table(block.title, block.table),
    }


def _table(title: str, table: pd.DataFrame) -> dict[str, Any]:
    columns = [
        {"name": name, "numeric": values.dtype.kind in "iuf", "cells": _cells(values)}
        for name, values in table.head(MOST_ROWS).items()
    ]
    rest = range(1, max(len(columns), 2), MOST_COLUMNS - 1)
    return {
        "title": title,
        "parts": [columns[:1] + columns[start : start + MOST_COLUMNS - 1] for start in rest],
        "shown": min(len(table), MOST_ROWS),
        "rows": len(table),
        "stem": file_stem(title),
        "csv": base64.b64encode(as_csv(table)).decode(),
    }


def _cells(values: pd.Series) -> list[str]:
    if values.dtype.kind == "b":
        return ["–" if pd.isna(value) else "yes" if value else "no" for value in values]
    if values.dtype.kind not in "iuf":
        return ["" if pd.isna(value) is True else str(value) for value in values]
    known = values.dropna()
    digits = next((d for d in (0, 1, 2) if (known.round(d) == known).all()), 3)
    digits = min(digits, 1) if len(known) and known.abs().median() >= 10 else digits
    return ["undefined" if pd.isna(value) else f"{value:,.{digits}f}" for value in values]
