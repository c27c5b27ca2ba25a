"""Every mitigator on offer. Importing this loads none of them."""

import pkgutil
from importlib import import_module
from pathlib import Path

from fairdash.errors import InputError
from fairdash.mitigators.entry import Entry
from fairdash.words import listed

STAGES = {
    "pre": "Before training",
    "in": "During training",
    "post": "After training",
    "hybrid": "Hybrid",
}


def _entries() -> list[Entry]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent / "entries")])
    found = [
        entry
        for module in modules
        for entry in import_module(f"fairdash.mitigators.entries.{module.name}").ENTRIES
    ]
    return sorted(found, key=lambda entry: list(STAGES).index(entry.stage))


CATALOGUE = {entry.key: entry for entry in _entries()}


def entry_for(key: str) -> Entry:
    try:
        return CATALOGUE[key.strip().lower().replace("-", "_")]
    except KeyError:
        raise InputError(
            f"There is no mitigator {key}. Choose from {listed(CATALOGUE, len(CATALOGUE))}."
        ) from None
