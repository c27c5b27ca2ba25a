"""The stated epsilon is true of the model that is handed out."""

import pickle
from dataclasses import replace

import dp_accounting as dp
import jax
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fairdash
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.mitigators.gradient import private
from fairdash.mitigators.gradient.trainer import ROUND, Batch
from fairdash.models.blind_encoding import column_kinds, encode, width_of
from fairdash.models.privacy import EPSILON_LIMITS, guarantee
from fairdash.report.script import call_options
from fairdash.study.analysis import Analysis
from fairdash.study.pairings import why_not
from fairdash.study.saving import load_study
from fairdash.study.study import Study
from tests.people import people

PEOPLE = people(900, untidy=True)
OPTIONS = {"sensitive": "group", "label": "hired", "positive": "yes", "epsilon": 1}
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def result():
    return fairdash.train(PEOPLE, **OPTIONS)


@pytest.mark.parametrize("budget", [*EPSILON_LIMITS, 1.0])
def test_epsilon_is_the_accountants(budget):
    stated = guarantee(budget)
    step = dp.PoissonSampledDpEvent(
        stated.sampling_rate, dp.GaussianDpEvent(stated.noise_multiplier)
    )
    renyi = dp.rdp.RdpAccountant([*range(2, 64), 256, 384, 512])
    assert renyi.compose(step, stated.steps).get_epsilon(stated.delta) == pytest.approx(
        stated.epsilon
    )
    assert budget * 0.9999 < stated.epsilon <= budget


def test_the_exact_accountant_finds_no_more_spent(result):
    stated = result.to_dict()["privacy"]
    noise = dp.GaussianDpEvent(stated["noise_multiplier"])
    exact = dp.pld.PLDAccountant(value_discretization_interval=1e-3)
    exact.compose(dp.PoissonSampledDpEvent(stated["sampling_rate"], noise), stated["steps"])
    assert 0.9 < exact.get_epsilon(stated["delta"]) <= stated["epsilon"] <= 1
    notes = " ".join(result.to_dict()["notes"])
    assert "ε = 1 " in notes and "are not private" in notes


@jax.jit
def summed(weights, arrays):
    return private.clipped_sum(weights, Batch(**arrays))


@quick
@given(st.floats(), st.text(), st.booleans(), st.floats(0, 30), st.floats(0.01, 3))
def test_one_row_moves_the_gradient_by_at_most_one(number, text, label, size, bound):
    frame = pd.DataFrame({"amount": [3.0, -0.2, number], "job": ["clerk", None, text]})
    kinds = column_kinds(frame)
    slots, values = encode(frame, kinds)
    weights = np.random.default_rng(0).normal(0, size, width_of(kinds))
    rows = {"slots": slots, "values": values, "y": np.array([1.0, 0, label]), "bound": bound}
    without, joined = (summed(weights, rows | {"drawn": np.array([1.0, 1, d])}) for d in (0, 1))
    assert np.linalg.norm(np.subtract(joined, without)) <= 1 + 1e-5


@quick
@given(st.floats(), st.text())
def test_a_row_is_encoded_without_looking_at_the_others(number, text):
    own = PEOPLE[["skill", "job"]].head(5)
    kinds = column_kinds(own)
    joined = pd.concat([own, pd.DataFrame({"skill": [number], "job": [text]})])
    for alone, among in zip(encode(own, kinds), encode(joined, kinds), strict=True):
        assert (alone == among[:-1]).all()
    assert len(set(last := encode(joined, kinds)[0][-1])) == len(last)


def test_the_trainer_gets_the_batches_and_the_noise_that_are_accounted_for(monkeypatch):
    seen, real = {}, private.train

    def watched(objective, params, sampler, constants, schedule, rng):
        def sample(params):
            seen.setdefault("rounds", []).append(arrays := sampler(params))
            return arrays

        seen.update(constants=constants, objective=objective)
        return real(objective, params, sample, constants, schedule, rng)

    monkeypatch.setattr(private, "train", watched)
    stated = guarantee(1.0)
    model = private.PrivateModel(stated, 0).fit(PEOPLE.iloc[:, :-1], PEOPLE["hired"] == "yes")
    sizes = np.concatenate([arrays["drawn"].sum(axis=1) for arrays in seen["rounds"]])
    assert len(sizes) == stated.steps == ROUND * len(seen["rounds"])
    expected = stated.sampling_rate * len(PEOPLE)
    assert sizes.mean() == pytest.approx(expected, rel=0.04)
    assert sizes.var() == pytest.approx(expected * (1 - stated.sampling_rate), rel=0.4)

    step = {name: values[0] for name, values in seen["rounds"][0].items()}
    step["bound"] = seen["constants"]["bound"]
    gradient = jax.jit(lambda p, arrays: seen["objective"].gradient(p, Batch(**arrays)))
    noisy = gradient({"weights": model.weights_}, step | seen["constants"])["weights"]
    noise = stated.noise_multiplier * np.array(noisy) - np.array(summed(model.weights_, step))
    assert noise.std() == pytest.approx(stated.noise_multiplier, rel=0.05)
    assert model.weights_.all()


def test_figures_repeat_and_the_released_model_does_not(result):
    fairdash.cache.forget(result.analysis.table.fingerprint)
    again = fairdash.train(PEOPLE, **OPTIONS)
    assert again.to_dict() == result.to_dict()
    assert result.pipeline is result.pipeline
    assert result.pipeline.scorer.random_state is None
    assert (again.pipeline.scorer.weights_ != result.pipeline.scorer.weights_).mean() > 0.99
    decided = result.decide(PEOPLE)
    assert decided["fairdash_score"].to_numpy() == pytest.approx(result.pipeline.score(PEOPLE))
    assert (decided["fairdash_decision"] == (PEOPLE["hired"] == "yes")).mean() > 0.55


def test_only_the_weights_of_a_released_pipeline_depend_on_the_rows(result):
    def released(frame):
        table = read_table(frame)
        roles = replace(result.analysis.study.roles, sensitive=("years",))
        pipeline = Analysis(table, Study(table.fingerprint, roles=roles, epsilon=1.0)).pipeline
        assert len(pipeline.predict(PEOPLE)) == len(PEOPLE)
        pipeline.scorer.weights_ = pipeline.scorer.weights_.shape
        return repr(vars(pipeline)), repr(vars(pipeline.scorer)), pickle.dumps(pipeline)

    others = people(850, groups=3, seed=1).eval("years = years * 3").replace("nurse", "pilot")
    first, second = released(PEOPLE), released(others)
    assert first[:2] == second[:2]
    assert b"pilot" not in second[2]


def test_epsilon_is_cached_saved_and_exported(result):
    analysis = result.analysis
    for other in (analysis.varied(epsilon=50.0), analysis.varied(epsilon=None)):
        assert (other.outcomes.score != analysis.outcomes.score).all()
    assert load_study(result.study()).epsilon == call_options(analysis.study)["epsilon"] == 1


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"mitigate": "reweighing"}, "without noise"),
        ({"model": "forest"}, "Only logistic regression"),
        ({"setting": "model.penalty=3"}, "default settings"),
        ({"epsilon": 0}, "from 0.05 to 50"),
        ({"epsilon": "nan"}, "must be a number"),
        ({"task": "regression", "label": "skill", "positive": None}, "yes-or-no"),
    ],
)
def test_what_would_break_the_promise_is_refused(more, reason):
    with pytest.raises(InputError, match=reason):
        fairdash.train(PEOPLE, **OPTIONS | more)


def test_no_mitigator_pairs_with_privacy():
    assert all(why_not(entry, Study(epsilon=1.0)) for entry in CATALOGUE.values())


def test_screening_does_not_choose_a_private_models_columns():
    numbered = PEOPLE.assign(id=range(len(PEOPLE)))
    with pytest.raises(InputError, match=r"id is an identifier.*--drop"):
        fairdash.train(numbered, **OPTIONS)
    assert "id" not in fairdash.train(numbered, **OPTIONS, drop="id").pipeline.features


def test_too_large_a_table_is_refused(monkeypatch):
    monkeypatch.setattr(private, "MOST_ENTRIES", 1300)
    with pytest.raises(InputError, match="at most 100 rows"):
        private.PrivateModel(guarantee(1.0)).fit(PEOPLE.iloc[:, :-1], np.zeros(len(PEOPLE)))


def test_adult_keeps_its_accuracy_at_epsilon_one():
    sample = SAMPLES["adult"]
    analysis = Analysis(read_table(sample.path), Study(roles=sample.roles, epsilon=1.0))
    assert analysis.assess("statistical_parity").accuracy >= 0.82


def test_a_scored_file_does_not_say_which_values_are_new(result):
    assert "fairdash_note" not in result.decide(PEOPLE.assign(job="pilot"))


def test_the_report_states_the_guarantee(result):
    assert "are not private" in result.report()
