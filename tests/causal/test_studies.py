import json

import numpy as np
import pandas as pd
import pytest

from fairdash.api.causes import causal_effects
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.errors import InputError
from fairdash.study import causes
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.study.twins import flips, twins_of

BERKELEY = SAMPLES["berkeley"]


def berkeley(table=BERKELEY.path, **changes):
    options = {"positive": "yes", "reference": "Male", "graph": BERKELEY.graph} | changes
    return causal_effects(table, outcome="admitted", sensitive="gender", **options).to_dict()


def values(result):
    return {kind: round(found["value"], 4) for kind, found in result["effects"]["Female"].items()}


def analysis_of(key, *mitigators):
    sample = SAMPLES[key]
    study = Study(roles=sample.roles, graph=sample.graph)
    return Analysis(read_table(sample.path), study.with_steps(*map(Step.of, mitigators)))


def test_berkeley_gives_the_published_effects():
    result = berkeley()
    assert values(result) == {
        "observed": -0.1416,
        "total": -0.1416,
        "ett": -0.1416,
        "direct": 0.0710,
        "indirect": -0.2126,
    }
    assert result["effects"]["Female"]["direct"]["low"] > 0
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_department_as_a_confounder_gives_the_gap_within_departments():
    graph = [("department", "gender"), ("department", "admitted"), ("gender", "admitted")]
    assert values(berkeley(graph=graph))["total"] == 0.0426


def test_spelling_and_counts_change_nothing():
    graph = [(cause.upper(), f" {effect}") for cause, effect in BERKELEY.graph]
    assert berkeley(graph=graph, reference=" male") == berkeley()
    counts = pd.read_csv(BERKELEY.path).value_counts().reset_index()
    assert values(berkeley(counts, count="count")) == values(berkeley())


def test_rows_without_a_group_are_counted():
    frame = pd.read_csv(BERKELEY.path)
    frame.loc[:9, "gender"] = np.nan
    result = berkeley(frame)
    assert result["rows"]["used"] == 4516 and "Left out 10 rows with no gender." in result["notes"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"graph": [*BERKELEY.graph, ("admitted", "department")]}, "cycle"),
        ({"graph": [("gender", "faculty")]}, 'no column "faculty"'),
        ({"graph": ["gender"]}, "pair"),
        ({"reference": "Men"}, 'no group "Men"'),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        berkeley(**changes)


def test_an_audit_shows_how_the_finding_turns_on_the_graph():
    analysis = analysis_of("berkeley")
    comparison = causes.default_comparison(analysis)
    assert comparison == causes.Comparison("gender", "Female", "Male")
    found = causes.across_graphs(analysis, causes.BASELINE, comparison)
    assert [round(effects.total.value, 4) for effects in found.values()] == [-0.1416, 0.0426]
    with pytest.raises(InputError, match="no model"):
        flips(analysis, comparison)


def test_counterfactual_training_cuts_flips_on_law_school_by_four_fifths():
    analysis = analysis_of("law", "counterfactual")
    comparison = causes.default_comparison(analysis)
    before, after = flips(analysis.baseline, comparison), flips(analysis, comparison)
    assert set(before) == {"Black", "White"}
    for group in before:
        assert after[group].share.value < 0.2 * before[group].share.value
    assert abs(causes.effects_on(analysis, causes.MITIGATED, comparison).total.value) < 0.08


def test_a_twin_across_bands_lands_in_the_other_band():
    analysis = analysis_of("german")
    person = analysis.dataset.frame.query("age < 30").head(1)
    twins = twins_of(analysis, person)
    assert list(twins.frame.index) == ["36 or more"] and twins.frame.age.item() >= 36
    shaped = {"age", "employed_for", "savings", "housing", "amount", "duration_months"}
    assert {"age", "amount"} <= set(twins.changed["36 or more"]) <= shaped
