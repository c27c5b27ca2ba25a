"""What to hand in: the report, charts, tables, decisions, a script and the study."""

from dataclasses import replace

import streamlit as st

from fairdash.report.document import all_sections, as_html, charts_in, contents, tables_in, zipped
from fairdash.report.script import study_script
from fairdash.report.sections.comparison import section_for
from fairdash.report.spreadsheet import as_csv
from fairdash.study.decisions import evaluated_decisions
from fairdash.study.saving import dump_study
from fairdash.ui import state
from fairdash.ui.comparison import max_gap, wishes
from fairdash.ui.takeaway import show_reopening, show_second_file
from fairdash.ui.widgets import download, show_chart
from fairdash.words import counted

analysis, sample = state.analysis(), state.visitor().sample

st.header("Report and downloads", anchor=False)
st.markdown("What can I hand in, and how can someone repeat it?")
report, decisions, new_people, script, saving = st.tabs(
    ["Report", "Each person's decision", "Decide on new people", "Python script", "Save or reopen"],
    key="takeaway",
    on_change="rerun",
)

if report.open:
    with report:
        st.markdown(
            "One file that opens offline and prints on A4: findings in plain words, then charts, "
            "tables, method and limits. It holds no one's row."
        )
        slow = {section.title: section for section in all_sections() if section.slow}
        compared = section_for(wishes(), max_gap())
        slow[compared.title] = compared
        chosen = st.pills(
            "Add sections that take longer",
            list(slow),
            selection_mode="multi",
            key="slow-sections",
            persist_state="session",
        )
        filled = contents(analysis, [slow[title] for title in chosen])
        with st.container(horizontal=True):
            download(
                "Save the report",
                lambda: as_html(analysis, filled).encode(),
                "fairness-report.html",
                type="primary",
            )
            download("Save every table as CSV", lambda: zipped(tables_in(filled)), "tables.zip")
        charts = {f"{n}. {chart.title}": chart for n, chart in enumerate(charts_in(filled), 1)}
        with st.container(border=True):
            label = "To save a chart as an image, point at it and click the camera"
            if title := st.selectbox(label, list(charts), key="report-chart"):
                show_chart(charts[title], "picture", heading=False)

if decisions.open:
    with decisions:
        rows = evaluated_decisions(analysis)
        st.markdown(
            f"The {counted(len(rows), 'row')} behind the figures, with your own columns and each "
            "one's decision (1 is positive). Unlike the report, this file holds people's data."
        )
        download("Save the decisions", lambda: as_csv(rows), "decisions.csv", type="primary")
        added = rows.columns[len(analysis.frame.columns) :]
        st.dataframe(rows.head(100)[[*added, *analysis.frame.columns]], hide_index=True)

if new_people.open:
    with new_people:
        show_second_file(analysis)

if script.open:
    with script:
        code = study_script(analysis, sample.key if sample else None)
        download("Save the script", code.encode, "repeat_study.py", type="primary")
        st.code(code, "python", wrap_lines=True)

if saving.open:
    with saving:
        st.markdown("A study holds your choices and a fingerprint of the data, but no rows.")
        study = replace(analysis.study, data=analysis.table.fingerprint)
        download("Save the study", lambda: dump_study(study), "study.json", type="primary")
        show_reopening()
