"""The impossibility statements, the search for a compromise, and the page."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.data.samples import SAMPLES
from fairdash.learn import privacy
from fairdash.learn.compromise import NEAR, Question, best_for, best_thresholds, brought_closer
from fairdash.learn.impossibility import (
    FAMILIES,
    ORDER,
    conflicting,
    forced,
    rates_of,
    table_with,
    ways_out,
)
from fairdash.learn.strengths import by_strength
from fairdash.notions import Counts
from fairdash.notions.counts import ACCURACY, BASE_RATE, FPR, PPV, TPR
from fairdash.study.analysis import Analysis
from fairdash.study.study import Study
from tests.driving import app_test
from tests.people import people

quick = settings(max_examples=50, deadline=None, derandomize=True, database=None)
cells = st.lists(st.integers(1, 500), min_size=4, max_size=4)
ROLES = Roles(("group",), "hired", ("yes",))
SEPARATION, SUFFICIENCY = "equalized_odds", "conditional_use_accuracy_equality"

EVERY = Counts(*np.array(list(product(range(5), repeat=4)), float).T)
EVERY = EVERY[(BASE_RATE(EVERY) > 0) & (BASE_RATE(EVERY) < 1)]
EXCEPTED = {
    "useless": np.isclose(TPR(EVERY), FPR(EVERY)),
    "no_fp": EVERY.fp == 0,
    "no_fn": EVERY.fn == 0,
    "no_tp": EVERY.tp == 0,
    "no_tn": EVERY.tn == 0,
    "perfect": EVERY.fp + EVERY.fn == 0,
    "inverted": EVERY.tp + EVERY.tn == 0,
}
EQUAL = {r: np.isclose(r(EVERY)[:, None], r(EVERY)) for r in (*ORDER, BASE_RATE, ACCURACY)}


def holding_despite_unequal_outcomes(rates):
    return np.logical_and.reduce([~EQUAL[BASE_RATE], *(EQUAL[rate] for rate in rates)])


def test_every_ruling_and_exception_holds_for_all_pairs_of_small_tables():
    for rates in {rates_of(keys) for n in (2, 3) for keys in combinations(FAMILIES, n)}:
        holds = holding_despite_unequal_outcomes(rates)
        if not conflicting(rates):
            ordinary = ~np.logical_or.reduce(list(EXCEPTED.values()))
            assert holds[ordinary][:, ordinary].any(), rates
            continue
        for key in ways_out(rates):
            excepted = np.outer(EXCEPTED[key], EXCEPTED[key])
            assert (holds & excepted).any(), (rates, key)
            holds &= ~excepted
        assert not holds.any(), rates


def test_equalized_odds_does_not_bring_equal_accuracy():
    assert (holding_despite_unequal_outcomes([TPR, FPR]) & ~EQUAL[ACCURACY]).any()


@quick
@given(cells, st.sampled_from(list(combinations(ORDER, 3))))
def test_any_three_rates_fix_the_outcome_rate(table, rates):
    counts = Counts(*np.array(table, float))
    found = table_with({rate: float(rate(counts)) for rate in rates})
    if found is None:
        assert TPR(counts) == pytest.approx(FPR(counts))
    else:
        assert BASE_RATE(found) == pytest.approx(BASE_RATE(counts))


@quick
@given(cells, st.integers(1, 9), st.integers(1, 9))
def test_equal_outcome_rates_and_error_rates_make_every_rate_equal(table, more, others):
    tp, fp, fn, tn = table
    today = Counts([tp, more * tp], [fp, others * fp], [fn, more * fn], [tn, others * tn])
    level = brought_closer(today, today, 1.0)
    assert all(np.ptp(rate(level)) < 1e-9 for rate in (*ORDER, BASE_RATE))
    assert TPR(level) == pytest.approx(TPR(today)) and (level.n <= today.n + 1e-9).all()


def test_the_forced_share_follows_chouldechovas_formula_on_propublicas_tables():
    counts = Counts(tp=[1369, 505], fp=[805, 349], fn=[532, 461], tn=[990, 1139])
    shared, third, values = forced((TPR, FPR, PPV), counts)
    base = np.array([1901 / 3696, 966 / 2454])
    hits = base * 1874 / 2867
    assert (list(shared), third) == ([TPR, FPR], PPV)
    assert values == pytest.approx(hits / (hits + (1 - base) * 1154 / 3283))


@quick
@given(st.integers(0, 1000))
def test_no_useful_pair_of_thresholds_beats_the_one_found(seed):
    between = np.random.default_rng(seed).integers(1, 40, (2, 6, 2))
    tp, fp = np.sort(between, axis=1)[0, ::-1].cumsum(0)[::-1], between[1].cumsum(0)[::-1]
    counts, rates = Counts(tp, fp, tp[0] - tp, fp[0] - fp), (TPR, FPR, PPV)
    informed = TPR(counts) - FPR(counts)
    useful = [np.flatnonzero(side >= 0.5 * side.max()) for side in informed.T]
    gaps = {at: max(np.ptp(r(counts[at, (0, 1)])) for r in rates) for at in product(*useful)}
    assert gaps[best_thresholds(counts, rates, 0.5)] <= min(gaps.values()) + NEAR


def test_on_compas_each_notion_is_reachable_alone_and_both_only_at_equal_outcome_rates():
    sample, both = SAMPLES["compas"], (SEPARATION, SUFFICIENCY)
    analysis = Analysis(read_table(sample.path), Study(roles=sample.roles))
    pair = ("African-American", "Caucasian")
    today, level = Question(pair, both), Question(pair, both, closed=1.0)
    for key in both:
        assert best_for(analysis, today, (key,)).assessment.findings[key].gap < 0.05
    compromise = best_for(analysis, today, both)
    assert compromise.worst.verdict == "gap"
    assert compromise.assessment.counts.n.tolist() == [3696, 2454]
    assert best_for(analysis, level, both).worst.gap < 0.05


def test_group_thresholds_trade_the_gap_for_unlike_treatment():
    study = Study(roles=Roles(("group",), "hired", ("yes",), drop=("group",)))
    found = by_strength(Analysis(read_table(people(900)), study), "threshold_optimizer")
    assert found[1.0]["groups"].high < found[0.0]["groups"].gap
    assert found[0.0]["switched"].gap == 0 < found[0.5]["switched"].gap < found[1.0]["switched"].low


def opened(app, view):
    app.session_state["tension-view"] = view
    app.run()
    assert not app.exception
    return app


def test_the_page_from_conflict_to_none_and_on_to_private_training(monkeypatch):
    monkeypatch.setattr(privacy, "EPSILONS", (1.0, 50.0))
    monkeypatch.setattr(privacy, "RUNS", 2)
    content = people(900, groups=3).assign(id=range(900)).to_csv(index=False).encode()
    app = app_test("tensions", upload=("people.csv", content), study=Study(roles=ROLES))
    assert "cannot all hold" in app.subheader[0].value
    app.select_slider("tension-closed").set_value(1.0).run()
    assert "No conflict" in app.subheader[0].value

    opened(app, "What privacy forbids")
    assert any("at least 36% as often" in text.value for text in app.markdown)
    opened(app, "What privacy costs")
    assert any("are not private" in text.value for text in app.markdown)
    app.button("privacy-on").click()
    analysis = opened(app, "What privacy costs").session_state.visitor.analysis
    assert (analysis.study.epsilon, analysis.study.roles.drop) == (1.0, ("id",))
    gap = analysis.study.notion
    runs = privacy.privacy_runs(privacy.plain_logistic(analysis))["all", "gap"]
    assert runs[1.0].iloc[0] == analysis.assess(gap).findings[gap].gap != runs[1.0].iloc[1]
    assert "The groups come closer" in opened(app, "Groups against individuals").subheader[0].value


@pytest.mark.parametrize(
    ("roles", "view", "needs"),
    [
        ({}, "Notion against notion", "true outcome"),
        ({"label": "hired"}, "Notion against notion", "score column"),
        ({"label": "hired"}, "What privacy costs", "Choose to train"),
        ({"label": "hired"}, "Groups against individuals", "score column"),
    ],
)
def test_an_audit_is_told_what_each_view_needs(roles, view, needs):
    frame = people(300).assign(offer=lambda f: np.where(f["skill"] > 0, "yes", "no"))
    study = Study(roles=Roles(("group",), positive=("yes",), decision="offer", **roles))
    app = app_test("tensions", upload=("a.csv", frame.to_csv(index=False).encode()), study=study)
    assert any(needs in text.value for text in opened(app, view).main.info)
