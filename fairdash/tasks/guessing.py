"""A first guess at the roles of an upload's columns, for each task."""

from fairdash.data.guessing import SCORE_NAMES, guess_roles
from fairdash.data.matching import name_words
from fairdash.data.roles import Roles
from fairdash.data.screening import screen
from fairdash.data.table import Table
from fairdash.tasks.kinds import CLUSTERS, PER_ITEM

AMOUNTS = {"pay", "salary", "wage", "income", "price", "premium", "grade", "amount", "bonus"}
REVIEWERS = {"reviewer", "referee", "judge", "worker", "mentor", "assessor", "examiner"}
ITEMS = {"item", "paper", "submission", "proposal", "task", "case", "project"}


def _named(names: list[str], words: set[str] | frozenset[str], otherwise: int) -> str | None:
    """Take the first column with such a word in its name, or else the one at this position."""
    if not names:
        return None
    found = next((name for name in names if words & set(name_words(name))), names[otherwise])
    names.remove(found)
    return found


def guess_task_roles(table: Table, task: str) -> Roles:
    frame = table.frame
    numbers = [name for name, dtype in frame.dtypes.items() if dtype.kind == "f"]
    if task == "matching":
        affinity = _named(numbers, SCORE_NAMES | {"affinity", "similarity", "bid"}, -1)
        others = [name for name in frame.columns if name != affinity]
        reviewer, item = _named(others, REVIEWERS, 0), _named(others, ITEMS, 0)
        return Roles(reviewer=reviewer, item=item, affinity=affinity, per_item=PER_ITEM)
    sensitive = guess_roles(table).sensitive
    if task == "clustering":
        return Roles(sensitive=sensitive, clusters=CLUSTERS)
    unusable = screen(frame, numbers, None)
    free = [name for name in numbers if name not in (*sensitive, *unusable)]
    if task == "ranking":
        return Roles(sensitive=sensitive, score=_named(free, SCORE_NAMES, -1))
    return Roles(sensitive=sensitive, label=_named(free, AMOUNTS, -1))
