"""The building blocks of every page."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.charts.chart import PLOTLY_CONFIG, Chart
from fairdash.errors import InputError
from fairdash.progress import REPORT_EVERY, watching
from fairdash.report.spreadsheet import as_csv
from fairdash.ui.text import escape
from fairdash.ui.warming import WARMER

QUIET_SECONDS = 0.4


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    save: Callable[[Any], None],
    **options: Any,
) -> None:
    """A widget that always shows `value`, and calls `save(new)` when the user changes it.

    So the study can be changed from anywhere, and every control follows.
    """
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: save(st.session_state[key]), **options)


@contextmanager
def working() -> Iterator[None]:
    """Show the progress of slow work, stop it at a newer click, and show bad input as a message.

    Until the work is done Streamlit leaves the last charts up, faded.
    """
    bar, due = st.empty(), time.monotonic() + QUIET_SECONDS

    def report(share: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            # Drawing is also where Streamlit ends a run that a newer click has replaced.
            bar.container(key=f"progress-{time.monotonic_ns()}").progress(share, escape(text) + "…")
            due = time.monotonic() + REPORT_EVERY

    try:
        with WARMER.yielding(), watching(report):
            yield
    except InputError as problem:
        st.error(escape(problem), icon=":material/error:")
    bar.empty()


def fragment(draw: Callable[..., None]) -> Callable[..., None]:
    """`st.fragment`, with progress and messages as on a whole page."""

    @st.fragment
    @wraps(draw)
    def guarded(*args: Any, **kwargs: Any) -> None:
        with working():
            draw(*args, **kwargs)

    return guarded


def presenting() -> bool:
    """Whether to use large type and few controls."""
    return st.session_state.get("presenting", False)


def show_chart(chart: Chart, key: str, heading: bool = True, **options: Any) -> Any:
    """The title, the sentence and the figure. Returns what `st.plotly_chart` does."""
    title = f"**{escape(chart.title)}**  \n" if heading else ""
    st.markdown(title + escape(chart.sentence))
    if presenting() and chart.figure.layout.height:
        options["height"] = round(1.3 * chart.figure.layout.height)
    return st.plotly_chart(
        chart.figure, key=key, config=PLOTLY_CONFIG, alt=chart.sentence, **options
    )


def show_table(table: pd.DataFrame, name: str, **options: Any) -> Any:
    """A table without its index, and a button that saves it. `name` is unique on the page."""
    shown = st.dataframe(table, hide_index=True, **options)
    download("Save as CSV", lambda: as_csv(table), f"{name}.csv", type="tertiary")
    return shown


def download(label: str, content: Callable[[], bytes], file_name: str, **options: Any) -> None:
    """A button whose file is made only when it is clicked."""
    # Streamlit tells large files apart by a few slices and their name, so two visitors could be
    # given one file. A name that is never used twice prevents that.
    path = PurePath(file_name)
    st.download_button(
        label,
        content,
        f"{path.stem}-{secrets.token_hex(6)}{path.suffix}",
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def folded(label: str, key: str, **options: Any) -> Any:
    """An expander to draw in only `if` it is `.open`, so that what is hidden costs nothing."""
    return st.expander(label, key=key, on_change="rerun", **options)
