import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.charts.chart import Chart
from fairdash.charts.notions import notion_chart, particulars
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.data.samples import SAMPLES
from fairdash.report.sections import groups, notions, scores
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from tests.driving import app_test

MARKUP = ["<b>x</b>", "%{x}", "=1+1 **y**"]
AUDIT = Study(roles=SAMPLES["compas"].audit_roles)


def words(app):
    elements = [*app.main.markdown, *app.main.warning, *app.main.info, *app.main.subheader]
    assert not app.exception and not app.main.error
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def open_tab(app, tabs, name):
    app.session_state[tabs] = name
    return app.run()


def marked_up(rows):
    rng = np.random.default_rng(0)
    race, job = rng.choice([*MARKUP, None], rows), rng.choice(MARKUP, rows)
    score = (rng.random(rows) * np.where(race == MARKUP[0], 0.6, 1)).round(3)
    frame = pd.DataFrame({"<i>race</i>": race, "sex": rng.choice(["f", "m"], rows), "<i>job": job})
    frame = frame.assign(score=score, good=1 * (rng.random(rows) < score))
    roles = Roles(("<i>race</i>", "sex"), "good", ("1",), score="score", threshold=0.5)
    table = read_table(frame.to_csv(index=False).encode(), name="file.csv")
    return Analysis(table, Study(roles=replace(roles, given="<i>job")))


@pytest.mark.parametrize(("rows", "steps"), [(14, ()), (900, (Step.of("threshold_optimizer"),))])
def test_every_chart_is_drawn_and_keeps_markup_as_text(rows, steps):
    analysis = marked_up(rows).varied(mitigators=steps)
    blocks = [block for part in (notions, scores, groups) for block in part.blocks(analysis)]
    for key, finding in analysis.assessment.findings.items():
        blocks += [notion_chart(analysis, key), particulars(key, finding)]
    charts = [block for block in blocks if isinstance(block, Chart)]
    assert len(charts) > 20
    for chart in charts:
        drawn = json.dumps(json.loads(chart.figure.to_json()))
        assert not any(raw in drawn for raw in ("<b>x", "%{x}", "<i>race", "<i>job")), chart.title
        assert "nan" not in chart.sentence.split(), chart.sentence


def test_notions_page_offers_what_the_columns_allow():
    app = app_test("notions", "berkeley")
    assert "Needs the true outcome and a score: Balance for the positive class" in words(app)
    app.radio(key="notion-shown").set_value("conditional_statistical_parity").run()
    assert "The gap is 4.3 points" in words(app)
    app.button(key="aim").click().run()
    assert app.session_state.visitor.study.notion == "conditional_statistical_parity"


def test_groups_page_on_berkeley():
    app = app_test("groups", "berkeley")
    assert "from 30% for “Female” to 45% for “Male”" in words(app)
    assert "Pooling reverses the gap" in words(open_tab(app, "group-tabs", "Split by a column"))
    assert "department is F" in words(open_tab(app, "group-tabs", "Worst-treated subgroups"))
    assert "(0.68, 260 people short)" in words(open_tab(app, "group-tabs", "Impact ratios"))
    assert "needs a column" in words(open_tab(app, "group-tabs", "Local Law 144"))


def test_thresholds_give_the_published_errors_and_can_be_adopted():
    app = open_tab(app_test("scores", "compas", AUDIT), "score-tabs", "Try other thresholds")
    errors = app.main.dataframe[0].value.set_index("Group")[["False alarms", "Misses"]]
    assert errors.loc["African-American"].tolist() == [805, 532]
    app.main.select_slider[0].set_value(8.0)
    open_tab(app, "score-tabs", "Try other thresholds").main.button[0].click()
    open_tab(app, "score-tabs", "Try other thresholds")
    assert app.session_state.visitor.study.roles.threshold == 8


def test_the_answers_lead_to_a_notion():
    app = app_test("choose_notion", "compas", AUDIT)
    for key, answer, notion in [
        ("worse", "false_alarm", "Predictive equality"),
        ("effect", False, "Predictive parity"),
        ("worse", "miss", "Equal opportunity"),
        ("use", True, "Calibration"),
        ("trust", False, "Statistical parity"),
        ("factor", True, "Conditional statistical parity"),
    ]:
        app.radio(key=key).set_value(answer).run()
        assert app.main.subheader[0].value.startswith(notion)
    assert "Needs a column to compare within" in words(app)
