"""Runs Streamlit, with workers beside it, so that no data leaves the machine's memory."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from pkgutil import resolve_name

from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util
from streamlit.web import cli

from fairdash.ui.access import AccessGate, access_code, invitation
from fairdash.ui.departures import watch_departures
from fairdash.ui.preparing import prepare_room
from fairdash.ui.warming import WARMER
from fairdash.workers import offload, using
from fairdash.workers.cluster import Cluster
from fairdash.workers.pool import ProcessPool

SCHEDULER_VARIABLE = "FAIRDASH_SCHEDULER"
MIDDLEWARE = [Middleware(AccessGate)]


def keep_data_here() -> None:
    # Streamlit asks the internet for this machine's address when a foreign page knocks.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # Starlette would spool an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize


def _warm(stopped: threading.Event) -> None:
    if access_code():
        prepare_room(stopped)
    else:  # Starts a worker and loads its libraries while the browser is still opening.
        offload(resolve_name, "fairdash.mitigators.pre.unawareness:Unawareness")
    WARMER.run_until(stopped)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if access_code():
        print(invitation(), flush=True)
    scheduler, stopped = os.environ.get(SCHEDULER_VARIABLE), threading.Event()
    with using(await asyncio.to_thread(Cluster, scheduler) if scheduler else ProcessPool()):
        threading.Thread(target=_warm, args=(stopped,), daemon=True).start()
        departures = asyncio.create_task(watch_departures())
        try:
            yield
        finally:
            stopped.set()
            departures.cancel()


def run_server(script: Path, settings: Mapping[str, str]) -> None:
    cli.main(["run", str(script), *(f"--{name}={value}" for name, value in settings.items())])
