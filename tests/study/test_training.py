"""The rules that every number obeys."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import fairdash
from fairdash.cache import forget
from fairdash.data.samples import SAMPLES
from fairdash.models.learners import LEARNERS
from fairdash.models.model import Model
from fairdash.study import fitting
from fairdash.study.explaining import explanation
from fairdash.study.frontier import threshold_frontier
from fairdash.study.study import Step
from tests.people import people

ROLES = {"label": "hired", "sensitive": "group"}


def gap(figures, notion="statistical_parity"):
    return figures["notions"][notion]["gap"]


def test_adult_with_logistic_regression():
    def train(**options):
        return fairdash.train(SAMPLES["adult"].path, label="income", sensitive="sex", **options)

    plain = train().to_dict()
    assert plain["rows"] == {"read": 48842, "used": 48842, "evaluated": 14653}
    assert plain["accuracy"] == pytest.approx(0.852, abs=0.005)
    assert gap(train(mitigate="reweighing").to_dict()) / gap(plain) == pytest.approx(0.5, abs=0.08)
    thresholds = train(mitigate="threshold_optimizer").to_dict()
    assert gap(thresholds) < 0.03
    assert thresholds["accuracy"] == pytest.approx(0.835, abs=0.007)
    assert thresholds["baseline"]["accuracy"] == plain["accuracy"]


def test_the_model_agrees_with_plain_scikit_learn():
    frame = people(500)
    X, y = frame.drop(columns="hired"), frame["hired"]
    columns = (OneHotEncoder(), ["group", "job"]), (StandardScaler(), ["skill", "years"])
    plain = make_pipeline(make_column_transformer(*columns), LogisticRegression(tol=1e-8))
    np.testing.assert_allclose(
        Model().fit(X, y).predict_proba(X), plain.fit(X, y).predict_proba(X), atol=1e-3
    )


@pytest.mark.parametrize("model", LEARNERS)
def test_no_model_beats_chance_on_noise_and_all_learn_a_signal(model):
    frame = people(500, untidy=True)
    assert fairdash.train(frame, **ROLES, model=model).to_dict()["accuracy"] > 0.68
    noise = frame.assign(hired=np.random.default_rng(1).permutation(np.arange(500) % 2))
    assert fairdash.train(noise, **ROLES, model=model).to_dict()["accuracy_low"] < 0.5


def test_a_rows_own_label_never_reaches_its_decision():
    frame = people(400)
    stack = ["reweighing", "threshold_optimizer"]
    analysis = fairdash.train(frame, **ROLES, mitigate=stack, model="tree").analysis
    fold, dataset = analysis.folds[0], analysis.dataset
    label = dataset.label.copy()
    label[fold.unseen] ^= 1

    tampered = analysis.with_study(analysis.study)
    tampered.__dict__["dataset"] = replace(dataset, label=label)
    fitting.splits(tampered)
    forget()
    refitted = fitting.fitted_pipeline(tampered, 0)
    forget()
    assert refitted.scorer is not fold.pipeline.scorer
    assert (refitted.chance(dataset.frame) == fold.pipeline.chance(dataset.frame)).all()


def test_results_repeat_and_ignore_the_order_of_mitigators():
    frame = people(400, groups=3, untidy=True)
    stack = ["threshold_optimizer", "unawareness", "reweighing"]
    first = fairdash.train(frame, **ROLES, mitigate=stack, explain="lime").to_dict()
    forget()
    assert fairdash.train(frame, **ROLES, mitigate=stack[::-1], explain="lime").to_dict() == first
    assert fairdash.train(frame, **ROLES, mitigate=stack, seed=1).to_dict() != first


def test_a_new_notion_or_threshold_refits_nothing(monkeypatch):
    analysis = fairdash.train(people(300), **ROLES, mitigate="threshold_optimizer").analysis
    explanation(analysis, "lime")
    monkeypatch.setattr(Model, "fit", None)
    monkeypatch.setattr(Model, "predict_proba", None)
    other = analysis.varied(
        notion="equalized_odds", tolerance=0.1, mitigators=(Step.of("threshold_optimizer", 0.4),)
    )
    assert other.assessment.accuracy > 0.5
    assert explanation(other, "lime").contributions.any()


def test_a_frontier_point_is_what_its_study_gives():
    analysis = fairdash.train(people(800, groups=3), **ROLES, notion="equalized_odds").analysis
    point = threshold_frontier(analysis)[4]
    chosen = analysis.with_study(point.study).assessment
    assert point.assessment.accuracy == pytest.approx(chosen.accuracy)
    assert point.finding.gap == pytest.approx(chosen.findings["equalized_odds"].gap)


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_a_hidden_column_weighs_nothing_until_thresholds_use_it(method):
    def importance(*stack):
        result = fairdash.train(people(1000), **ROLES, mitigate=stack, explain=method)
        return {row["feature"]: row["importance"] for row in result.to_dict()["ranking"]}["group"]

    assert importance("unawareness") == 0
    assert importance("unawareness", "threshold_optimizer") > 0.05


def notes_of(frame, **options):
    return " ".join(fairdash.train(frame, **ROLES, **options).to_dict()["notes"])


def test_a_mitigator_that_changed_nothing_says_so():
    assert "changed no decision" in notes_of(people(300), drop="group", mitigate="unawareness")


def test_one_answer_for_everyone_is_called_out():
    rare = people(600).assign(hired=np.arange(600) % 20 == 0)
    assert "Nearly everyone gets the negative decision" in notes_of(rare)


@pytest.mark.parametrize(("harmful", "levels_down"), [(False, True), (True, False)])
def test_levelling_down_follows_whether_the_decision_harms(harmful, levels_down):
    scores = np.r_[np.linspace(0, 1, 2000), np.linspace(0.4, 1, 300)]
    frame = pd.DataFrame({"score": scores, "group": ["many"] * 2000 + ["few"] * 300})
    options = {"score": "score", "threshold": 0.5, "sensitive": "group", "harmful": harmful}
    notes = fairdash.audit(frame, **options, mitigate="threshold_optimizer").to_dict()["notes"]
    assert any("levelling down: worse for few" in note for note in notes) == levels_down


def test_a_group_unseen_in_training_is_disclosed():
    frame = people(300)
    frame.loc[0, "group"] = "lonely"
    assert "given the overall rule: lonely" in notes_of(frame, mitigate="threshold_optimizer")


def test_counted_rows_train_like_the_people_they_stand_for():
    tally = people(2000).groupby(["group", "job", "hired"]).size().reset_index(name="people")
    figures = fairdash.train(tally, **ROLES, count="people").to_dict()
    assert figures["rows"] == {"read": 12, "used": 12, "evaluated": 2000}
    assert "people" not in figures["features"]


@pytest.mark.parametrize("key", SAMPLES)
def test_every_sample_runs_with_its_preset(key):
    from fairdash.data.reading import read_table
    from fairdash.study.analysis import Analysis
    from fairdash.study.study import Study

    sample = SAMPLES[key]
    analysis = Analysis(read_table(sample.path), Study(roles=sample.roles))
    assert analysis.dataset.excluded == {}
    assert analysis.assessment.findings["statistical_parity"].gap > 0.05
