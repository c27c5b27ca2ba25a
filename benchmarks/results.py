"""Runs each mitigator's defaults on three samples, and rewrites the tables in the docs.

python -m benchmarks.results [KEY ...] [--seeds N] [--docs-only]
"""

import argparse
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

import msgspec

from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE, STAGES, entry_for
from fairdash.mitigators.entry import Entry
from fairdash.notions import NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import one_answer
from fairdash.study.measured import FILE, SAMPLE_NAMES, Measured, recorded
from fairdash.study.methods import aims, by_family, needs
from fairdash.study.study import DEFAULT_NOTION, Step, Study
from fairdash.words import counted, listed

DOCS = Path(__file__).parents[1] / "docs"
KEYS = [key for key, entry in CATALOGUE.items() if "classification" in entry.tasks]


def _target(entry: Entry) -> str:
    """The first notion that it can aim at and that is a gap in points; else parity."""
    first = entry.aim(DEFAULT_NOTION)
    return first if first in NOTIONS and NOTIONS[first].rates else DEFAULT_NOTION


def measure(entry: Entry, sample: str, start: Analysis, seeds: int) -> Measured:
    notion = _target(entry)
    runs = []
    try:
        for seed in range(seeds):
            after = start.varied(mitigators=(Step.of(entry.key),), seed=seed)
            old, new = after.baseline.assess(notion), after.assess(notion)
            base_rate = after.outcomes.label.mean()
            gaps = old.findings[notion].gap, new.findings[notion].gap
            figures = *gaps, old.accuracy, new.accuracy, max(base_rate, 1 - base_rate)
            runs.append((*figures, gaps[1] < gaps[0], one_answer(after)))
    except InputError as refusal:
        return Measured(entry.key, sample, seeds, failure=str(refusal))
    *figures, narrowed, collapses = zip(*runs, strict=True)
    means = [round(fmean(values), 4) for values in figures]
    counts = int(sum(narrowed)), int(sum(collapses))
    return Measured(entry.key, sample, seeds, notion, notion in entry.notions, *means, *counts)


def save(row: Measured) -> None:
    """Replace one row of the data file, and drop those of methods that no longer exist."""
    rows = {(old.key, old.sample): old for old in recorded()} | {(row.key, row.sample): row}
    lines = [msgspec.json.encode(rows[place]) for place in sorted(rows) if place[0] in KEYS]
    FILE.write_bytes(b"[\n" + b",\n".join(lines) + b"\n]\n")
    recorded.cache_clear()


def _table(rows: Iterable[Mapping[str, str]]) -> str:
    rows = list(rows)
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def results_text() -> str:
    parts = []
    for sample, name in SAMPLE_NAMES.items():
        rows = [r for key in KEYS for r in recorded() if (r.key, r.sample) == (key, sample)]
        if not rows:
            continue
        floor = max(row.one_answer for row in rows)
        parts += [
            f"## {name}",
            f"Always giving the commoner answer is {floor:.1%} accurate.",
            _table({"Method": f"`{row.key}`", **row.cells()} for row in rows),
        ]
    if absent := [f"`{key}`" for key in KEYS if all(row.key != key for row in recorded())]:
        parts.append(f"Not measured: {listed(absent, len(absent))}.")
    return "\n\n".join(parts)


def catalogue_text() -> str:
    parts = [f"The catalogue has {counted(len(CATALOGUE), 'method')}."]
    for stage, title in STAGES.items():
        families = by_family(entry for entry in CATALOGUE.values() if entry.stage == stage)
        rows = [
            {
                "Method": f"**{entry.name}** `{entry.key}`",
                "Family": family,
                "Idea": entry.summary,
                "Aims at": aims(entry),
                "Needs": needs(entry),
                "Default strength": f"{entry.strength:g}" if entry.has_strength else "on or off",
                "Source": entry.source,
            }
            for family, entries in families.items()
            for entry in entries
        ]
        parts += [f"### {title}", _table(rows)] if rows else []
    return "\n\n".join(parts)


def filled(page: str) -> str:
    """A page of the docs, with its generated part up to date."""
    text = {"results.md": results_text, "methods.md": catalogue_text}[page]()
    marked = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)
    return marked.sub(lambda _: f"\n{text}\n\n", (DOCS / page).read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", type=entry_for, help="by default, every method")
    parser.add_argument("--seeds", type=int, default=5, choices=range(1, 101), metavar="N")
    parser.add_argument("--docs-only", action="store_true", help="measure nothing")
    options = parser.parse_args()
    for name in () if options.docs_only else SAMPLE_NAMES:
        sample = SAMPLES[name]
        table = read_table(sample.path)
        for entry in options.keys or map(entry_for, KEYS):
            start = Analysis(table, Study.preset(sample))
            save(row := measure(entry, name, start, options.seeds))
            print(name, entry.key, *row.cells().values(), sep=" | ", flush=True)
    for page in ("results.md", "methods.md"):
        (DOCS / page).write_text(filled(page), encoding="utf-8")


if __name__ == "__main__":
    main()
