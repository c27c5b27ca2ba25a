"""What the Data page shows: the overview and the columns."""

from functools import partial

import pandas as pd
import streamlit as st

from fairdash.cache import owned_by, remembered
from fairdash.charts.data import base_rate_chart, column_chart
from fairdash.data.dataset import Dataset
from fairdash.data.profile import describe_columns
from fairdash.data.table import Table
from fairdash.ui import state
from fairdash.ui.reading_controls import override
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded, show_chart, show_table
from fairdash.words import counted, listed

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 100
MOST_LISTED = 8
TYPES = {"number": "Numbers", "text": "Text", "date": "Dates"}


def summary(table: Table, dataset: Dataset | None) -> str:
    rows = len(table.frame) + sum(table.skipped.values())
    size = f"{table.name} has {counted(rows, 'row')} and {counted(table.frame.shape[1], 'column')}."
    if dataset is None:
        return size
    used = dataset.frame.index.nunique()
    return f"{size} {'All rows' if used == rows else f'{used:,} of the rows'} are used."


def show_overview(table: Table, dataset: Dataset | None) -> None:
    if dataset is None:
        _show_changes(table, None)
    else:
        left, right = st.columns([3, 2], gap="large")
        with left:
            show_base_rates(dataset)
            _show_kept_out(dataset)
        with right:
            _show_changes(table, dataset)
    show_preview(table.frame)


def show_base_rates(dataset: Dataset) -> None:
    chart = base_rate_chart(dataset)
    show_chart(chart, "base-rates")
    fold = folded("The figures for every group", "base-rate-table", type="compact")
    if fold.open and chart.table is not None:
        share = st.column_config.NumberColumn(format="percent")
        with fold:
            formats = dict.fromkeys(["Share", "Low", "High"], share)
            show_table(chart.table, "base-rates", column_config=formats)


def _show_changes(table: Table, dataset: Dataset | None) -> None:
    left_out = dataset.left_out if dataset else {}
    lines = [
        f"Left out {counted(rows, 'row')} {reason}."
        for reason, rows in left_out.items()
        if reason not in table.skipped
    ]
    lines += [change.text for change in sorted(table.changes, key=lambda c: not c.important)]
    st.markdown("**Changed or left out**")
    if not lines:
        st.caption("Nothing: the file was read as it is.")
    bullets = [f"- {escape(line)}" for line in lines]
    st.markdown("\n".join(bullets[:MOST_LISTED]))
    if rest := bullets[MOST_LISTED:]:
        st.expander(f"{len(rest):,} more", type="compact").markdown("\n".join(rest))


def _show_kept_out(dataset: Dataset) -> None:
    roles = dataset.roles
    if roles.audited or not (dataset.excluded or roles.keep):
        return
    st.markdown("**Kept out of the model**")
    reasons = dataset.excluded | dict.fromkeys(roles.keep, "is in the model, as you asked")
    with st.container(height=280 if len(reasons) > MOST_LISTED else "content", border=False):
        for place, name in enumerate(dataset.frame.columns):
            if name not in reasons:
                continue
            kept = name in roles.keep
            keep = tuple(n for n in roles.keep if n != name) if kept else (*roles.keep, name)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(escape(f"“{name}” {reasons[name]}."), width="stretch")
                action = partial(state.update_roles, keep=keep)
                st.button("Undo" if kept else "Use it", key=f"keep-{place}", on_click=action)


def show_preview(frame: pd.DataFrame) -> None:
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    cut = f" and {PREVIEW_COLUMNS} columns" * (frame.shape[1] > PREVIEW_COLUMNS)
    st.markdown(f"**The first {counted(len(shown), 'row')}{cut}, as they were understood**")
    # As plain text, or every category of the whole column would be sent to the browser.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), object))
    days = {
        name: st.column_config.DateColumn()
        for name, moments in shown.select_dtypes("datetime").items()
        if moments.dt.normalize().equals(moments)
    }
    st.dataframe(shown, hide_index=True, column_config=days, placeholder="")


def _use(name: str, dataset: Dataset | None) -> str:
    roles = dataset.roles if dataset else state.study().roles
    named = {roles.label: "True outcome", roles.decision: "Decision", roles.score: "Score"}
    named |= {roles.count: "Count"} | dict.fromkeys(roles.sensitive, "Sensitive")
    named = dict.fromkeys(roles.drop, "Left out by you") | named
    if name in named or dataset is None or roles.audited:
        return named.get(name, "")
    return "Kept out" if name in dataset.excluded else "Model input"


def show_columns(table: Table, dataset: Dataset | None) -> None:
    with owned_by(table.fingerprint):
        profile = remembered("column profile", lambda: describe_columns(table.frame))
    names = list(table.frame.columns)
    shown = pd.DataFrame(
        {
            "Column": names,
            "Type": [TYPES[table.guessed.types[name]] for name in names],
            "Use": [_use(name, dataset) for name in names],
            "Missing": 100 * profile["missing"],
            "Distinct": profile["distinct"],
            "Distribution": [[n / max(shape) for n in shape] for shape in profile["shape"]],
            "Values": profile["summary"],
        }
    )
    formats = {
        "Missing": st.column_config.NumberColumn(format="%.1f%%"),
        "Distinct": st.column_config.NumberColumn(format="localized"),
        "Distribution": st.column_config.BarChartColumn(y_min=0, y_max=1, width=140),
        "Values": st.column_config.TextColumn(width="large"),
    }
    st.dataframe(shown, hide_index=True, column_config=formats)
    if gaps := [name for name in names if profile["missing"][name] > 0.5]:
        st.caption(escape(f"More than half of the values are missing in {listed(gaps)}."))
    _show_column(table, dataset, names)


def _show_column(table: Table, dataset: Dataset | None, names: list[str]) -> None:
    controls, plot = st.columns([1, 3], gap="large")
    with controls:
        inputs = [name for name in names if _use(name, dataset) in ("Model input", "")]
        start = names.index(inputs[0]) if inputs else 0
        name = st.selectbox("Look at a column", names, start, key="column", persist_state="session")
        bound(
            st.selectbox,
            "Read it as",
            "column-type",
            table.guessed.types[name],
            lambda kind: override("types", state.study().reading.types | {name: kind}),
            options=list(TYPES),
            format_func=TYPES.get,
            help="Choose Text for numbers that are only codes, such as a postcode.",
        )
    with plot:
        show_chart(column_chart((dataset or table).frame[name], dataset), "column-chart")
