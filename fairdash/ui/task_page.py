"""The page that amounts, shortlists, segments and assignments share."""

from dataclasses import replace

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.charts.sentences import evidence
from fairdash.charts.task_gaps import figures_table, groups_table
from fairdash.charts.task_tradeoff import task_tradeoff_chart
from fairdash.charts.tasks import drivers_chart, task_charts
from fairdash.data.table import AmbiguousFile
from fairdash.explain import METHODS
from fairdash.report.document import render_report
from fairdash.report.script import study_script
from fairdash.report.spreadsheet import as_csv
from fairdash.study.analysis import Analysis
from fairdash.study.saving import dump_study
from fairdash.tasks.kinds import MADE_UP, TASKS
from fairdash.tasks.summary import answered_rows, caveats, review_notes, review_of
from fairdash.ui.task_sidebar import show_task_sidebar
from fairdash.ui.task_state import Desk
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, download, folded, show_chart, show_table

LARGE_FIGURES = 4
PREVIEW_ROWS = 200


def show_task(key: str) -> Desk:
    """Draw the sidebar, the headline and the charts."""
    desk = Desk(TASKS[key])
    with st.sidebar:
        show_task_sidebar(desk)
    sample = desk.visitor.sample
    made_up = " These data are made up." if sample and sample.credit == MADE_UP else ""
    st.caption(f"**{desk.task.title}.** {desk.task.question}{made_up}")
    if problem := desk.visitor.problem:
        if not isinstance(problem, AmbiguousFile):
            raise problem
        _ask(desk, problem)
        st.stop()
    analysis = desk.analysis()
    _show_headline(analysis)
    main, *others = task_charts(analysis)
    _show_row([main, task_tradeoff_chart(analysis, desk.tried())], f"{key}-top")
    if key == "regression" and analysis.trains:
        left, right = st.columns(2, border=True)
        with left:
            show_chart(others[0], "regression-gaps")
        with right:
            _show_drivers(analysis)
    else:
        _show_row(others, f"{key}-below")
    return desk


def _show_row(charts: list[Chart], key: str) -> None:
    for place, column in enumerate(st.columns(len(charts), border=True)):
        with column:
            show_chart(charts[place], f"{key}-{place}")


def _show_drivers(analysis: Analysis) -> None:
    chart = st.container()
    method = st.radio(
        "Explain by",
        METHODS,
        format_func=str.upper,
        horizontal=True,
        key="amounts-explainer",
        label_visibility="collapsed",
    )
    with chart:
        show_chart(drivers_chart(analysis, method), "regression-drivers")


def _ask(desk: Desk, doubt: AmbiguousFile) -> None:
    upload = desk.visitor.upload
    st.warning(escape(doubt.question), icon=":material/help:")
    for value, meaning in doubt.choices.items():
        reading = replace(desk.study().reading, **{doubt.field: value})
        st.button(escape(meaning), on_click=desk.open_upload, args=(upload, reading))


def _show_headline(analysis: Analysis) -> None:
    before, after = review_of(analysis.baseline), review_of(analysis)
    st.container(key="headline").subheader(escape(after.headline), anchor=False)
    if found := after.findings.get("statistical_parity"):
        st.caption(
            escape(f"{TASKS[analysis.study.task].gaps['statistical_parity']}. {evidence(found)}")
        )
    figures = list(after.figures.items())[:LARGE_FIGURES]
    for column, (key, figure) in zip(st.columns(len(figures)), figures, strict=True):
        values = dict.fromkeys([before.figures[key].written, figure.written])
        column.metric(
            figure.name, " → ".join(values).replace(" points →", " →"), help=figure.meaning
        )
    with st.container(key="caveats", gap="xsmall"):
        for warning in caveats(analysis):
            st.warning(escape(warning), icon=":material/warning:")
        if after.said:
            st.info(escape(" ".join(after.said)), icon=":material/info:")


def show_details(desk: Desk, rows_title: str, rows_name: str) -> None:
    """The downloads, and the folded tables and notes."""
    analysis, key = desk.analysis(), desk.task.key
    review, saved = review_of(analysis), replace(analysis.study, data=analysis.table.fingerprint)
    with st.container(horizontal=True):
        download(
            f"Save the {rows_name}", lambda: as_csv(answered_rows(analysis)), f"{rows_name}.csv"
        )
        download("Save the report", lambda: render_report(analysis).encode(), "report.html")
        download("Save the script", lambda: study_script(analysis).encode(), "repeat_study.py")
        download("Save the study", lambda: dump_study(saved), "study.json")
    if (fold := folded(rows_title, f"{key}-rows")).open:
        rows = answered_rows(analysis)
        added = rows.columns[len(analysis.table.frame.columns) :]
        shown = rows.head(PREVIEW_ROWS)[[*added[1:], *analysis.table.frame.columns]]
        fold.caption(
            f"The first {len(shown):,} of {len(rows):,} rows. The saved file has them all."
        )
        fold.dataframe(shown, hide_index=True)
    if (fold := folded("All the figures", f"{key}-figures")).open:
        with fold:
            show_table(figures_table(analysis), "figures")
            if len(review.groups):
                show_table(groups_table(analysis), "groups")
            for title, table in review.tables.items():
                show_table(table, title)
    if (fold := folded("How this was measured", f"{key}-measured")).open:
        lines = review.measured, *review_notes(analysis), *analysis.table.notes
        fold.markdown("\n".join(f"- {escape(line)}" for line in lines))
        if review.findings:
            with fold:
                _show_tolerance_and_seed(desk)


def _show_tolerance_and_seed(desk: Desk) -> None:
    study, names = desk.study(), desk.task.gaps
    bound(
        st.slider,
        "Tolerance",
        "task-tolerance",
        study.tolerance,
        lambda share: desk.update(tolerance=round(share, 4)),
        max_value=0.2,
        step=0.005,
        format="percent",
    )
    findings = review_of(desk.analysis()).findings.items()
    allowed = (f"{names[key]}: {found.written(found.tolerance)}." for key, found in findings)
    st.caption(escape(f"The gaps that this tolerates. {' '.join(allowed)}"))
    label, limits = "Seed: another gives other draws", {"min_value": 0, "max_value": 2**31 - 1}
    bound(st.number_input, label, "task-seed", study.seed, lambda s: desk.update(seed=s), **limits)
