"""Releases an upload, and all that derives from it, once its visitor has left."""

import asyncio
import gc
import time
from collections.abc import Callable

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 90.0
"""Long enough for a laptop to find the network again."""
CHECK_EVERY = 5.0

_releases: dict[str, Callable[[], None]] = {}
_last_seen: dict[str, float] = {}


def on_departure(release: Callable[[], None]) -> None:
    if context := get_script_run_ctx():
        _releases[context.session_id] = release


def release_departed(runtime: Runtime, now: float) -> None:
    # Left to itself, Streamlit drops a closed session only when another one closes.
    for session in list(_releases):
        if runtime.is_active_session(session):
            _last_seen[session] = now
        elif now - _last_seen.setdefault(session, now) >= GRACE_SECONDS:
            del _last_seen[session]
            _releases.pop(session)()
            runtime.close_session(session)
            gc.collect()


async def watch_departures() -> None:
    while True:
        await asyncio.sleep(CHECK_EVERY)
        release_departed(Runtime.instance(), time.monotonic())
