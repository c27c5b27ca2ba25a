"""The catalogue in words, for the Methods page and the docs."""

from collections.abc import Iterable

from fairdash.mitigators.entry import Entry
from fairdash.notions import NOTIONS
from fairdash.words import listed


def by_family(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    families: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.family):
        families.setdefault(entry.family, []).append(entry)
    return families


def aims(entry: Entry) -> str:
    names = (NOTIONS[k].name if k in NOTIONS else k.replace("_", " ") for k in entry.notions)
    return listed(names, last="or").capitalize() or "No group gap in particular"


def needs(entry: Entry) -> str:
    """What using the method commits to."""
    facts = {
        "the group, to train and to decide": entry.needs_group_to_decide,
        "the group, only to train": entry.needs_group_to_train and not entry.needs_group_to_decide,
        "no record of the group": not entry.needs_group_to_train,
        f"its own model ({entry.own_model})": entry.own_model,
        "a causal graph": entry.uses_graph,
        "drawing of lots": entry.randomises,
    }
    text = "; ".join(fact for fact, holds in facts.items() if holds)
    return text[:1].upper() + text[1:]
