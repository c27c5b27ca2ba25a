import numpy as np
import pandas as pd

from fairdash.causal.graph import CausalGraph
from fairdash.charts.causal_graph import graph_source
from fairdash.charts.chart import Chart
from fairdash.report.sections.causes import SECTION
from tests.driving import app_test


def text(app):
    shown = [*app.markdown, *app.caption, *app.error]
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def study(app):
    return app.session_state.visitor.study


def editing(app):
    # AppTest does not send an expander's state back, as a browser does.
    app.session_state["edit-graph"] = True
    return app.run()


def test_changing_a_role_changes_the_finding_and_can_be_undone():
    app = editing(app_test("causes", sample="berkeley"))
    assert "+7.1 directly and −21.3 through department" in text(app)
    app.multiselect(key="graph-confounders").select("department")
    assert "the effect of gender is +4.3 points" in text(editing(app))
    assert app.multiselect(key="graph-mediators").value == []
    app.button(key="graph-reset").click()
    assert "+7.1 directly" in text(editing(app))


def test_a_cycle_is_refused_and_the_graph_stays():
    app = editing(app_test("causes", sample="berkeley"))
    graph = study(app).graph
    next(box for box in app.selectbox if box.label == "Column").select("department")
    editing(app).multiselect(key="graph-causes").select("admitted")
    assert "The arrows form a cycle" in text(editing(app))
    assert study(app).graph == graph


def test_an_upload_starts_from_a_guess_and_reaches_the_report():
    rng = np.random.default_rng(0)
    women = rng.random(400) < 0.5
    degree = rng.random(400) < 0.3 + 0.4 * women
    hired = rng.random(400) < 0.2 + 0.6 * degree
    frame = pd.DataFrame(
        {
            "sex": np.where(women, "F", "M"),
            "course": np.where(degree, "long", "short"),
            "hired": np.where(hired, "yes", "no"),
        }
    )
    app = app_test("causes", upload=("people.csv", frame.to_csv(index=False).encode()))
    assert "a guess" in text(app) and "through course" in text(app) and not app.error
    charts = [b for b in SECTION.blocks(app.session_state.visitor.analysis) if isinstance(b, Chart)]
    effects, flips, graphs = (chart.table for chart in charts)
    assert len(effects) == 10 and flips.People.sum() == 400 and graphs.Graph.nunique() == 2


def test_column_names_stay_text_in_the_drawing():
    source = graph_source(CausalGraph([('a" URL="x', "<b>\\N")]), 'a" URL="x', "<b>\\N")
    assert 'URL="' not in source and "&lt;b&gt;\\\\N" in source


def test_a_wide_graph_is_drawn_by_role():
    edges = [edge for at in range(40) for edge in (("a", f"m{at}"), (f"m{at}", "y"))]
    source = graph_source(CausalGraph(edges), "a", "y")
    assert source.count("->") == 2 and "36 more" in source.replace("\\n", " ")
