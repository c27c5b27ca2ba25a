"""The manual stays true."""

import re

from fairdash.api.options import ALL, OPTIONS
from fairdash.paths import APP_FOLDER

PAGES = [APP_FOLDER / "README.md", *(APP_FOLDER / "docs").rglob("*.md")]


def options_table():
    lines = ["| Option | Meaning | Only for |", "|---|---|---|"]
    for option in (option for options in OPTIONS.values() for option in options):
        flag = f"--{option.name.replace('_', '-')} {option.value}".strip()
        only = "" if option.commands == ALL else ", ".join(option.commands)
        cells = (cell.replace("|", "\\|") for cell in (f"`{flag}`", option.help, only))
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def test_every_option_is_documented():
    assert options_table() in (APP_FOLDER / "docs/interface.md").read_text(encoding="utf-8")


def test_every_link_leads_somewhere_and_every_page_is_linked():
    targets = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    }
    assert [target for target in targets if not target.exists()] == []
    assert [page for page in PAGES[1:] if page.resolve() not in targets] == []
