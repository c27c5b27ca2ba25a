import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import fairdash
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.notions import Outcomes
from fairdash.study.analysis import Analysis
from fairdash.study.gains import gains_and_losses
from fairdash.study.planning import TOO_SLOW, Wishes, plan
from fairdash.study.quality import Quality
from fairdash.study.study import Step, Study
from tests.driving import app_test

ROLES = {"label": "hired", "sensitive": "group"}
STUDY = Study(roles=Roles(sensitive=("group",), label="hired"))


def test_candidates_match_train_and_the_frontier_is_undominated(people):
    frame = people(600)
    figures = fairdash.compare(frame, **ROLES, method=["reweighing", "reject_option"]).to_dict()
    json.dumps(figures, allow_nan=False)
    candidates = figures["candidates"]
    assert candidates[0]["mitigate"] == {}
    alone = fairdash.train(frame, **ROLES, mitigate=candidates[-1]["mitigate"]).to_dict()
    assert candidates[-1]["accuracy"] == pytest.approx(alone["accuracy"])
    assert candidates[-1]["gap"] == alone["notions"]["statistical_parity"]["gap"]
    places = {(c["gap"], c["accuracy"]) for c in candidates}
    best = {p for p in places if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in places)}
    assert {(c["gap"], c["accuracy"]) for c in candidates if c["frontier"]} == best


def test_a_failing_method_is_listed_and_stops_nothing(people, monkeypatch):
    broken = replace(CATALOGUE["reweighing"], key="broken", path="pre.reweighing:Absent")
    monkeypatch.setitem(CATALOGUE, "broken", broken)
    methods = ["broken", "unawareness"]
    figures = fairdash.compare(people(300), **ROLES, method=methods, max_gap=0.2).to_dict()
    assert "Absent" in figures["failed"]["broken"]
    assert "Absent" in figures["promise"]["failed"]["broken"]
    assert [c["mitigate"] for c in figures["candidates"]] == [{}, {"unawareness": 1}]


def test_every_method_is_run_or_has_a_reason(people):
    base = Analysis(read_table(people(300)), STUDY)
    usual, whole = (plan(base, Wishes(all_methods=on), 30, lambda _: 3) for on in (False, True))
    for chosen in (usual, whole):
        keys = [*(line.entry.key for line in chosen.lines), *chosen.left_out]
        assert sorted(keys) == sorted(
            k for k, e in CATALOGUE.items() if "classification" in e.tasks
        )
    assert TOO_SLOW in usual.left_out.values()
    assert TOO_SLOW not in whole.left_out.values()


def test_without_the_group_no_model_reads_it(people):
    base = Analysis(read_table(people(300)), STUDY)
    lines = plan(base, Wishes(no_group=True, no_random=True), 1e9, lambda _: 1).lines
    assert lines
    for line in lines:
        assert not line.entry.needs_group_to_decide and not line.entry.randomises
        assert line.at(1).step("unawareness")


def test_qualities_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    label = rng.integers(2, size=400)
    score = label + rng.normal(size=400)
    decision = 1.0 * (score > 0.8)
    outcomes = Outcomes(pd.Categorical(rng.choice(["a", "b"], 400)), decision, label, score)
    _, fp, fn, _ = metrics.confusion_matrix(label, decision).ravel()
    for key, expected in {
        "accuracy": metrics.accuracy_score(label, decision),
        "balanced_accuracy": metrics.balanced_accuracy_score(label, decision),
        "auc": metrics.roc_auc_score(label, score),
        "cost": (fp + 3 * fn) / 4,
    }.items():
        found = Quality(key, 3).of(outcomes)
        assert found.low < found.value == pytest.approx(expected)
        assert found.value < found.high
    assert Quality("auc").of_one_answer(outcomes) == 0.5


def test_escaping_a_harmful_decision_is_a_gain():
    before = Outcomes(pd.Categorical(list("aaabb")), np.array([1, 1, 0, 0, 0]), harmful=True)
    table = gains_and_losses(before, replace(before, decision=np.array([0, 0, 1, 1, 0])))
    assert table.to_numpy().tolist() == [["a", 3, 2, 1, 1], ["b", 2, 0, 1, -1]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"max_gap": 3}, "three points"), ({"quality": "f1"}, "auc"), ({"method": "x"}, "mitigator")],
)
def test_bad_options_name_their_cause(people, options, cause):
    with pytest.raises(fairdash.InputError, match=cause):
        fairdash.compare(people(300), **ROLES, **options)


def test_the_page_on_scores_without_an_outcome(people):
    content = people(600).drop(columns="hired").to_csv(index=False).encode()
    study = Study(roles=Roles(sensitive=("group",), score="skill", threshold=0.0))
    app = app_test("tradeoffs", upload=("scores.csv", content), study=study)
    while any(button.key == "stop" for button in app.button):
        app.run()
    assert not app.error
    app.selectbox("use-setting").set_value("Group thresholds 80%").run()
    assert app.session_state.visitor.study.mitigators == (Step.of("threshold_optimizer", 0.8),)
    app.number_input("max-gap").set_value(20.0).run()
    assert "Decisions unchanged" in app.success[0].value
