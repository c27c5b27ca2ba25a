import doctest
from pathlib import Path

import pytest

from fairdash.notions import NOTIONS

DOCS = Path(__file__).parents[2] / "docs" / "notions.md"


def row(notion):
    cells = (
        f"**{notion.name}** `{notion.key}`",
        notion.meaning,
        notion.formula.replace("|", "\\|"),
        ", ".join(notion.needs),
        ", ".join(notion.synonyms),
        notion.source,
    )
    return f"| {' | '.join(cells)} |"


@pytest.mark.parametrize("key", NOTIONS)
def test_the_table_matches_the_declarations(key):
    assert row(NOTIONS[key]) in DOCS.read_text(encoding="utf-8").splitlines()


def test_the_example_runs():
    result = doctest.testfile(str(DOCS), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
