"""Readies a server for a room, whose visitors all start at once and with the same sample."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fairdash.data.samples import SAMPLES
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.study.analysis import Analysis
from fairdash.study.frontier import threshold_frontier
from fairdash.study.study import Study
from fairdash.ui.overview import draw_ahead
from fairdash.ui.state import FIRST_SAMPLE, sample_table
from fairdash.ui.warming import every_mix
from fairdash.workers import offload
from fairdash.workers.pool import WORKERS

READY = "  Ready for the room."


def _load_libraries() -> None:
    for entry in CATALOGUE.values():
        if entry.featured:
            entry.estimator_class()


def prepare_room(stopped: threading.Event) -> None:
    sample = SAMPLES[FIRST_SAMPLE]
    first = Analysis(sample_table(sample.key), Study.preset(sample))
    with suppress(InputError):  # A worker died. Visitors compute what is left.
        # Sent together, so that each job starts a worker of its own.
        with ThreadPoolExecutor(WORKERS) as threads:
            list(threads.map(offload, [_load_libraries] * WORKERS))
        threshold_frontier(first)
        for study in every_mix(first.study):
            if stopped.is_set():
                return
            draw_ahead(first.with_study(study))
        print(READY, flush=True)
