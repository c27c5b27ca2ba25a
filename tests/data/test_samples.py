from graphlib import TopologicalSorter

import pandas as pd
import pytest

from fairdash.data.samples import SAMPLES

ROWS = {
    "compas": 7214,
    "adult": 48842,
    "german": 1000,
    "crime": 1993,
    "law": 21791,
    "hiring": 12,
    "berkeley": 4526,
    "crossed": 1_000,
}


def read(key):
    return pd.read_csv(SAMPLES[key].path)


def cells(label, decision):
    """TN, FP, FN, TP."""
    return pd.crosstab(label, decision).to_numpy().ravel().tolist()


def test_compas_comes_first():
    assert list(SAMPLES) == list(ROWS)


@pytest.mark.parametrize("key", SAMPLES)
def test_preset_and_graph_fit_the_file(key):
    sample, frame = SAMPLES[key], read(key)
    assert len(frame) == ROWS[key]
    for roles in filter(None, (sample.roles, sample.audit_roles)):
        named = {roles.label, roles.decision, roles.score, roles.given} - {None}
        assert named.union(roles.sensitive, roles.drop, roles.bands) <= set(frame)
        assert set(roles.positive) <= set(frame[roles.label or roles.decision].astype(str))
        assert all(set(names) <= set(frame[column]) for column, names in roles.groups.items())
    sorter = TopologicalSorter()
    for cause, effect in sample.graph:
        sorter.add(effect, cause)
    assert set(sample.roles.sensitive) <= set(sorter.static_order()) <= set(frame)
    assert set(sample.other_sensitive) <= set(frame)


def test_compas_gives_propublicas_tables():
    roles = SAMPLES["compas"].audit_roles
    tables = {
        race: cells(rows[roles.label], rows[roles.score] >= roles.threshold)
        for race, rows in read("compas").groupby("race")
    }
    assert tables["African-American"] == [990, 805, 532, 1369]
    assert tables["Caucasian"] == [1139, 349, 461, 505]


def test_compas_has_no_column_that_could_name_a_person():
    assert read("compas").nunique().max() < 70


def test_compas_keeps_the_published_subsets():
    frame = read("compas").query("race in ['African-American', 'Caucasian']")
    assert (frame.screening != "no arrest date").sum() == 5915
    assert (frame.screening == "within 30 days").sum() == 5278


def test_hiring_gives_the_worked_example():
    frame = read("hiring")
    assert ((frame.score >= 0.5) == (frame.selected == "yes")).all()
    tables = {name: cells(rows.hired, rows.selected) for name, rows in frame.groupby("gender")}
    assert tables == {"Female": [1, 1, 2, 1], "Male": [1, 1, 2, 3]}


def test_berkeley_gives_the_published_gap():
    frame = read("berkeley")
    rates = (frame.admitted == "yes").groupby(frame.gender).mean()
    assert rates["Female"] - rates["Male"] == pytest.approx(-0.1416, abs=5e-5)


def test_values_are_readable():
    adult, german = read("adult"), read("german")
    assert set(adult.income) == {">50K", "<=50K"}
    assert adult.workclass.isna().sum() == 2799
    assert german.notna().all(axis=None)
    assert not german.astype(str).stack().str.fullmatch(r"A\d+").any()
