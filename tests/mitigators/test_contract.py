"""What every mitigator in the catalogue must do."""

import inspect
import pickle
import pkgutil
from importlib import import_module

import numpy as np
import pytest
from sklearn.base import clone

import fairdash.mitigators
from fairdash.cache import forget
from fairdash.data.reading import read_table
from fairdash.mitigators.base import Mitigator, Wrapper
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.models.model import Model
from fairdash.study.analysis import Analysis
from fairdash.study.pipeline import build_step
from fairdash.study.study import Step, Study
from fairdash.tasks.kinds import TASKS
from fairdash.tasks.summary import answered_rows, review_of
from tests.people import people

FRAME = people(600, groups=5, untidy=True)
X, Y, GROUPS = FRAME.drop(columns="hired"), (FRAME["hired"] == "yes").astype(int), FRAME[["group"]]
NEEDED = {"proxy_fairness": {"proxy": "job"}}
GRAPH = (("group", "skill"), ("skill", "hired"))
ENTRIES = [entry for entry in CATALOGUE.values() if entry.path]
WHOLE_TABLE_ENTRIES = [entry for entry in CATALOGUE.values() if not entry.path]


def unfitted(entry, strength=None):
    task = entry.tasks[0]
    step = Step.of(entry.key, strength, **NEEDED.get(entry.key, {}))
    model = Model(entry.models[0] if entry.models else "logistic", task=task)
    return build_step(step, Study(graph=GRAPH, task=task), model)


def outputs(fitted, X=X, groups=GROUPS):
    if fitted.task == "regression":
        return fitted.predict(X, sensitive_features=groups)[:, None]
    return np.column_stack(
        [
            fitted.predict_proba(X, sensitive_features=groups)[:, 1],
            fitted.decision_chance(X, sensitive_features=groups),
            fitted.predict(X, sensitive_features=groups),
        ]
    )


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.key)
def test_contract(entry):
    estimator, before = unfitted(entry), X.copy()
    fitted = clone(estimator).fit(X, Y, sensitive_features=GROUPS)
    expected = outputs(fitted)
    assert X.equals(before), "leaves its input alone"
    assert np.isfinite(expected).all()

    again = clone(fitted).fit(X, Y, sensitive_features=GROUPS)
    assert (outputs(again) == expected).all(), "repeats exactly"
    assert (outputs(pickle.loads(pickle.dumps(fitted))) == expected).all(), "pickles"

    backwards = X[::-1].reset_index(drop=True)[:250]
    np.testing.assert_allclose(
        outputs(fitted, backwards, backwards[["group"]]),
        expected[::-1][:250],
        atol=1e-5,
        err_msg="a row's decision depends on the other rows",
    )
    strangers = X.assign(group="never seen", job="astronaut")
    assert np.isfinite(outputs(fitted, strangers, strangers[["group"]])).all()

    if fitted.task == "classification":
        assert ((expected >= 0) & (expected <= 1)).all()
        assert 0.05 < expected[:, 1].mean() < 0.95, "does not collapse"
        if not entry.randomises:
            assert (expected[:, 1] == expected[:, 2]).all(), "draws no lots"
    if not entry.needs_group_to_decide:
        np.testing.assert_allclose(outputs(fitted, X, None), expected, atol=1e-6)

    idle = unfitted(entry, strength=0).fit(X, Y, sensitive_features=GROUPS)
    if entry.own_model:
        # Its own model, unmitigated, owes nothing to who is in which group.
        reference = unfitted(entry, strength=0)
        shuffled = GROUPS if entry.needs_group_to_decide else GROUPS[::-1]
        plain = outputs(reference.fit(X, Y, sensitive_features=shuffled))[:, 0]
        assert np.abs(outputs(idle)[:, 0] - plain).mean() < 0.05
    else:
        inputs = X if entry.needs_group_to_train or entry.slot else X.drop(columns="group")
        model = Model(entry.models[0] if entry.models else "logistic", task=idle.task).fit(
            inputs, Y
        )
        np.testing.assert_allclose(outputs(idle)[:, -1], model.predict(inputs), atol=1e-9)


@pytest.mark.parametrize("entry", WHOLE_TABLE_ENTRIES, ids=lambda entry: entry.key)
def test_contract_of_a_method_that_is_no_estimator(entry):
    (task,) = entry.tasks
    table = read_table(TASKS[task].sample.path)

    def fresh(strength=None):
        forget(table.fingerprint)
        study = Study(task=task, roles=TASKS[task].sample.roles)
        return Analysis(table, study.with_step(Step.of(entry.key, strength)))

    analysis, idle, aim = fresh(), fresh(0), entry.notions[0]
    assert review_of(analysis).shortfalls[aim] < review_of(idle).shortfalls[aim], "helps"
    assert answered_rows(idle).equals(answered_rows(analysis.baseline)), "idles at strength 0"
    assert answered_rows(analysis).equals(answered_rows(fresh())), "repeats exactly"


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.key)
def test_an_entry_describes_its_estimator(entry):
    kind = entry.estimator_class()
    parameters = kind().get_params()
    assert {s.key: parameters[s.key] for s in entry.settings} == {
        s.key: s.default for s in entry.settings
    }
    assert bool(entry.own_model) or issubclass(kind, Wrapper)


def test_every_mitigator_is_in_the_catalogue():
    modules = pkgutil.walk_packages(fairdash.mitigators.__path__, "fairdash.mitigators.")
    kinds = {
        kind
        for module in modules
        for _, kind in inspect.getmembers(import_module(module.name), inspect.isclass)
        if issubclass(kind, Mitigator) and not inspect.isabstract(kind)
    }
    # By module, since a method may be built from a part of its own.
    leaves = {kind.__module__ for kind in kinds if not kind.__subclasses__()}
    assert leaves <= {entry.estimator_class().__module__ for entry in ENTRIES}
