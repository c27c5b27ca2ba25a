from dataclasses import replace

import pytest

from benchmarks import results
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.study.analysis import Analysis
from fairdash.study.measured import Measured
from fairdash.study.study import Step, Study
from tests.driving import app_test


@pytest.mark.parametrize(
    ("gap", "accuracy", "collapses", "verdict"),
    [
        (0.05, 0.78, 0, "Cuts the gap"),
        (0.05, 0.65, 0, "Cuts the gap; loses most of the lead"),
        (0.15, 0.80, 0, "Narrows the gap a little"),
        (0.195, 0.80, 0, "Leaves the gap as it is"),
        (0.25, 0.80, 0, "Widens the gap"),
        (0.0, 0.60, 2, "Collapsed to one answer in 2 of 5"),
    ],
)
def test_failures_are_said_plainly(gap, accuracy, collapses, verdict):
    figures = {"gap_before": 0.2, "accuracy_before": 0.8, "one_answer": 0.6, "collapses": collapses}
    row = Measured("key", "adult", 5, gap_after=gap, accuracy_after=accuracy, **figures)
    assert row.verdict == verdict


def test_a_row_holds_the_study_s_own_figures_or_its_refusal():
    sample = SAMPLES["german"]
    start = Analysis(read_table(sample.path), Study(roles=sample.roles))
    row = results.measure(CATALOGUE["reweighing"], "german", start, seeds=1)
    after = start.varied(mitigators=(Step.of("reweighing"),)).assess("statistical_parity")
    assert row.gap_after == round(after.findings["statistical_parity"].gap, 4)
    assert (row.accuracy_after, row.one_answer) == (round(after.accuracy, 4), 0.7)
    unlabelled = start.varied(roles=replace(sample.roles, label="absent"))
    assert "absent" in results.measure(CATALOGUE["reweighing"], "german", unlabelled, 1).verdict


@pytest.mark.parametrize("page", ["results.md", "methods.md"])
def test_the_docs_are_up_to_date(page):
    """If not, run `python -m benchmarks.results --docs-only`."""
    assert (results.DOCS / page).read_text(encoding="utf-8") == results.filled(page)


def test_the_page_describes_a_method_and_switches_it_on():
    app = app_test("methods", sample="german")
    app.button(key="about-laftr").click().run()
    assert app.main.subheader[0].value == "LAFTR"
    assert list(app.table[0].value) == ["Adult", "COMPAS", "German credit"]
    app.button(key="method-switch").click().run()
    assert app.session_state.visitor.study.mitigators == (Step.of("laftr"),)
    app.button(key="about-ffvae").click().run()
    assert app.button(key="method-switch").disabled
