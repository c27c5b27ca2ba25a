"""The open classroom votes. A room lives in memory and holds column names and ballots, no data."""

import secrets
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from cachetools import TTLCache

from fairdash.errors import InputError
from fairdash.learn.voting import Ballot
from fairdash.ui.access import ALPHABET

MOST_ROOMS = 50
MOST_VOTERS = 500
MOST_COLUMNS = 30
LONGEST_NAME = 200
HOURS_OPEN = 4
CODE_LENGTH = 6


@dataclass(frozen=True, eq=False)
class Room:
    code: str
    teacher: str
    columns: tuple[str, ...]
    outcome: str | None
    """The name of the predicted column, if the teacher shares it."""
    votes: dict[str, Ballot] = field(default_factory=dict)
    """By each browser's random token."""

    @property
    def ballots(self) -> list[Ballot]:
        """Sorted, so that they do not tell who voted when."""
        return sorted(self.votes.copy().values(), key=sorted)


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._open: TTLCache[str, Room] = TTLCache(MOST_ROOMS, 3600 * HOURS_OPEN, clock)
        self._lock = threading.RLock()

    def open(self, teacher: str, columns: Sequence[str], outcome: str | None = None) -> Room:
        """A new room, in place of any that this teacher has."""
        if not 1 <= len(columns) <= MOST_COLUMNS:
            raise InputError(f"Choose from 1 to {MOST_COLUMNS} columns to vote on.")
        if max(map(len, [*columns, outcome or ""])) > LONGEST_NAME:
            raise InputError(
                f"A shared name can have {LONGEST_NAME} letters. Leave longer ones out."
            )
        with self._lock:
            self.close(teacher)
            if len(self._open) >= MOST_ROOMS:
                raise InputError(
                    f"This server has {MOST_ROOMS} rooms open, which is its limit. "
                    "Try again when one has closed."
                )
            code = ""
            while not code or code in self._open:
                code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
            room = self._open[code] = Room(code, teacher, tuple(columns), outcome)
            return room

    def of_teacher(self, teacher: str) -> Room | None:
        with self._lock:
            self._open.expire()
            return next((room for room in self._open.values() if room.teacher == teacher), None)

    def close(self, teacher: str) -> None:
        with self._lock:
            if room := self.of_teacher(teacher):
                self._open.pop(room.code, None)

    def find(self, code: str) -> Room:
        with self._lock:
            self._open.expire()
            room = self._open.get("".join(code.lower().split()))
        if room is None:
            raise InputError("No room is open under this code. Check it, or ask for a new one.")
        return room

    def vote(self, code: str, voter: str, accepted: Collection[str]) -> None:
        """Record a ballot, in place of this voter's earlier one."""
        with self._lock:
            room = self.find(code)
            if voter not in room.votes and len(room.votes) >= MOST_VOTERS:
                raise InputError(f"This room is full, with {MOST_VOTERS} voters. Ask for another.")
            room.votes[voter] = frozenset(accepted).intersection(room.columns)


ROOMS = Rooms()
