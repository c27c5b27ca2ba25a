import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from fairdash.charts.survey import accuracy_chart, reliance_table
from fairdash.learn.survey import repeating
from fairdash.learn.survey.claims import claims
from fairdash.learn.survey.experiments import (
    BASELINE,
    EXPERIMENTS,
    FIXOUT,
    NOTION_KEYS,
    REWEIGHING,
    THRESHOLDS,
)
from fairdash.learn.survey.repeating import Repeat
from fairdash.ui.state import sample_table
from tests.driving import app_test

# Accuracy, then SP, EO, PE and PP, from a run with plain scikit-learn on other folds.
EXPECTED = {
    ("compas", 0, BASELINE): (0.675, +0.28, +0.29, +0.19, +0.05),
    ("compas", 0, REWEIGHING): (0.654, -0.04, -0.04, -0.11, +0.19),
    ("compas", 1, BASELINE): (0.674, -0.33, -0.36, -0.24, +0.02),
    ("compas", 1, REWEIGHING): (0.667, +0.01, +0.03, +0.06, -0.16),
    ("german", 1, BASELINE): (0.748, -0.10, -0.06, -0.08, +0.01),
    ("german", 1, REWEIGHING): (0.744, -0.04, +0.04, -0.03, -0.03),
    ("crime", 0, BASELINE): (0.839, +0.65, +0.46, +0.33, +0.23),
    ("crime", 0, REWEIGHING): (0.804, +0.44, +0.18, +0.11, +0.40),
    ("crime", 1, BASELINE): (0.841, +0.57, +0.34, +0.28, +0.14),
    ("crime", 1, REWEIGHING): (0.814, +0.40, +0.14, +0.11, +0.25),
}
# One sign differs: this is -0.02 here. With so few defaults, chance moves it by 0.1.
UNSETTLED = ("german", 1, REWEIGHING, "EO")


def repeat_of(sample):
    return Repeat.of(EXPERIMENTS[sample], sample_table(sample))


@pytest.mark.parametrize(("sample", "column", "method"), EXPECTED)
def test_the_signs_are_those_of_an_independent_run(sample, column, method):
    repeat, contrast = repeat_of(sample), EXPERIMENTS[sample].contrasts[column]
    accuracy, *differences = EXPECTED[sample, column, method]
    assert repeat.assessment(contrast, method).accuracy == pytest.approx(accuracy, abs=0.02)
    for notion, expected in zip(NOTION_KEYS, differences, strict=True):
        found = repeat.difference(contrast, method, notion)
        assert found.low < expected < found.high
        assert found.value * expected > 0 or (sample, column, method, notion) == UNSETTLED


def test_every_row_is_measured_once():
    for sample, rows in {"compas": 5915, "german": 1000, "crime": 1993}.items():
        result = repeat_of(sample).assessment(EXPERIMENTS[sample].contrasts[0], BASELINE)
        assert result.counts.n.sum() == rows


def test_a_difference_has_newcombes_interval():
    repeat, race = repeat_of("compas"), EXPERIMENTS["compas"].contrasts[0]
    counts = repeat.assessment(race, BASELINE).counts
    shares = np.column_stack([counts.selected, counts.n]).ravel()
    expected = confint_proportions_2indep(*shares, method="newcomb")
    assert repeat.difference(race, BASELINE, "SP")[1:] == pytest.approx(expected)


def test_german_credit_is_set_beside_the_printed_figures(monkeypatch):
    repeat, (sex, _) = repeat_of("german"), EXPERIMENTS["german"].contrasts
    assert abs(repeat.difference(sex, THRESHOLDS, "EO").value) < 0.06
    before, after = (repeat.reliance(sex, method).mean() for method in (BASELINE, FIXOUT))
    assert after["importance"] < before["importance"] / 2
    assert repeat.folds_fixed() == 10
    assert reliance_table(repeat)["Rank, printed"].tolist() == ["15.0", "17.6", "11.0", "14.1"]
    assert [claim.agrees for claim in claims(repeat)] == [False, False, False]

    for other in ("compas", "crime"):
        monkeypatch.delitem(EXPERIMENTS, other)
    page = app_test("survey")
    assert "That coding is unsound" in page.caption[0].value
    assert len(page.get("plotly_chart")) == 3

    monkeypatch.setattr(repeating, "offload", None)  # The next visitor trains nothing.
    printed = accuracy_chart([repeat_of("german")]).table["Printed"].dropna()
    assert printed.tolist() == [0.71, 0.69] * 2
