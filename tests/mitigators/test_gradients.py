"""The shared trainer, and each gradient method's own promise.

Every table here is under 32 encoded columns and 8 groups, so each method compiles once.
"""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import jax
import numpy as np
import optax
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit
from sklearn.metrics import mutual_info_score

from fairdash.data.samples import SAMPLES
from fairdash.mitigators.catalogue import entry_for
from fairdash.mitigators.entries.gradient import ENTRIES
from fairdash.mitigators.gradient.batches import Deck
from fairdash.mitigators.gradient.trainer import ROUND, Objective, Schedule, train
from fairdash.mitigators.inproc import (
    absolute_correlation,
    adversarial,
    controlled_direct_effect,
    convex_pairs,
    dro,
    prejudice_remover,
    wasserstein,
)
from fairdash.models.model import Model
from fairdash.progress import Cancelled, watching

STRENGTHS = (0, 0.4, 1)


def applicants(count, seed):
    """Three groups whose skill differs, and whose group also counts by itself."""
    rng = np.random.default_rng(seed)
    code = rng.choice(3, count, p=[0.5, 0.3, 0.2])
    X = pd.DataFrame(
        {
            "skill": rng.normal(-0.4 * code),
            "luck": rng.normal(size=count),
            "group": pd.Categorical.from_codes(code, ["a", "b", "c"]),
        }
    )
    merit = (1.5 * X["skill"] + X["luck"] - 0.6 * code + 0.8).to_numpy()
    return X, (rng.random(count) < expit(merit)).astype(int), merit + rng.normal(size=count)


X, Y, PAY = applicants(3000, 0)
NEW, NEW_Y, NEW_PAY = applicants(9000, 1)


def fitted(key, strength=None, X=X, y=Y, sensitive="group", **parameters):
    entry = entry_for(key)
    strength = entry.strength if strength is None else strength
    method = entry.estimator_class()(strength=strength, **parameters)
    return method.fit(X, y, sensitive_features=X[[sensitive]])


def scores(method, X=NEW, sensitive="group"):
    return method.predict_proba(X, sensitive_features=X[[sensitive]])[:, 1]


def gap(values, among=slice(None), groups=NEW["group"]):
    return np.ptp(pd.Series(values, dtype=float)[among].groupby(groups[among]).mean())


def decision_gap(decisions, notion):
    sets = {"statistical_parity": [NEW_Y >= 0], "equal_opportunity": [NEW_Y == 1]}
    return max(gap(decisions, among) for among in sets.get(notion, [NEW_Y == 1, NEW_Y == 0]))


def assert_falls(values, to):
    assert all(later < earlier for earlier, later in pairwise(values)), values
    assert values[-1] < to * values[0], values


def toy_batch(count=60):
    rng = np.random.default_rng(0)
    codes = rng.integers(-1, 3, count)
    return rng.random(count) + 0.1 * codes, codes, np.eye(5)[codes][:, :4]


# The trainer


def test_rows_strength_and_steps_share_one_compilation():
    traced = []

    def loss(params, batch):
        traced.append(1)
        return ((params["level"] - batch.target * batch.y) ** 2).mean()

    for target, steps in (1, 100), (-2, 150):
        found = train(
            Objective(loss),
            {"level": np.zeros(())},
            lambda params: {"y": np.ones((ROUND, 4), np.float32)},
            {"target": target},
            Schedule(steps),
            np.random.default_rng(0),
        )
        assert isinstance(found["level"], np.ndarray)
        assert found["level"] == pytest.approx(target, abs=0.01)
    assert len(traced) == 1


def test_a_method_may_supply_its_own_gradient_and_gets_a_new_key_each_step():
    def parity_of_key(params, batch):
        return {"level": 1 - 2.0 * (batch.key[0] % 2), "steady": 1.0}

    start = {"level": np.zeros(()), "steady": np.zeros(())}
    objective = Objective(gradient=parity_of_key, optimiser=optax.identity())
    found = train(objective, start, lambda _: {}, {}, Schedule(600), np.random.default_rng(0))
    assert found["steady"] == pytest.approx(-600 * 0.1 * (0.025 + 0.85 / 3 + 1 / 3), rel=1e-3)
    assert abs(found["level"]) < abs(found["steady"]) / 5


def test_steps_are_bounded_and_can_be_cancelled():
    with pytest.raises(ValueError, match="up to 20,000"):
        Schedule(steps=1_000_000)

    def cancel(share, text):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        fitted("wasserstein")


def test_a_deck_deals_every_row_equally_often():
    deck = Deck(np.arange(7), np.random.default_rng(0))
    dealt = np.concatenate([deck.deal(2).ravel() for _ in range(7)])
    assert np.bincount(dealt).tolist() == [20] * 7


def test_the_catalogue_does_not_import_jax():
    program = "import sys, fairdash.mitigators.catalogue; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("key", ["absolute_correlation", "adversarial"])
@pytest.mark.parametrize("y", [Y, np.quantile(PAY, 0.98) < PAY], ids=["common", "rare"])
def test_strength_zero_is_logistic_regression(key, y):
    expected = Model().fit(X, y).predict_proba(NEW)[:, 1]
    assert np.abs(scores(fitted(key, 0, y=y)) - expected).mean() < 0.005


# The penalties, against other libraries and against their definitions


def test_correlations_are_pearsons():
    values, codes, member = toy_batch()
    known = codes >= 0
    found = jax.jit(absolute_correlation.correlations)(values, member, known * 1.0)
    expected = [stats.pearsonr(values[known], codes[known] == code)[0] for code in range(3)]
    np.testing.assert_allclose(found, [*expected, 0], atol=1e-4)


def test_distances_are_wassersteins():
    values, codes, member = toy_batch()
    pooled = values[codes >= 0]
    expected = [stats.wasserstein_distance(values[codes == code], pooled) for code in range(3)]
    np.testing.assert_allclose(
        jax.jit(wasserstein.distances)(values, member), [*expected, 0], atol=1e-5
    )


def test_prejudice_is_mutual_information():
    values, codes, member = toy_batch()
    decisions, known = values > 0.5, codes >= 0
    found = jax.jit(prejudice_remover.prejudice)(decisions * 1.0, member, np.ones(4))
    assert found == pytest.approx(mutual_info_score(codes[known], decisions[known]), abs=1e-5)


def test_at_full_strength_the_projection_leaves_no_step_that_helps_the_adversary():
    fitting, guessing = np.array([3.0, 4.0]), np.array([1e-3, 0.0])
    np.testing.assert_allclose(adversarial.debiased(fitting, guessing, 1), [-0.005, 4], atol=1e-4)
    assert adversarial.debiased(fitting, guessing, 0).tolist() == [3, 4]


def test_worst_weights_reach_the_least_value_of_the_dual():
    losses, weights = np.random.default_rng(0).exponential(size=200), jax.jit(dro.worst_weights)
    for radius in 0.3, 2.0:

        def dual(level, scale=(1 + radius**2) ** 0.5):
            return scale * np.sqrt((np.maximum(losses - level, 0) ** 2).mean()) + level

        found = np.mean(np.asarray(weights(losses, radius)) * losses)
        assert found == pytest.approx(optimize.minimize_scalar(dual).fun, rel=1e-3)


def test_effects_are_least_squares_slopes():
    values, codes, member = toy_batch()
    propensity, known = np.random.default_rng(1).random(member.shape), codes >= 0
    found = controlled_direct_effect.effects(values, propensity, member)
    for code in range(3):
        design = np.column_stack([np.ones(len(values)), propensity[:, code], member[:, code]])
        slopes = np.linalg.lstsq(design[known], values[known])[0]
        np.testing.assert_allclose([part[code] for part in found], slopes[1:], atol=2e-3)


def test_pair_penalties_equal_the_sums_over_all_pairs():
    values, codes, member = toy_batch()
    label = np.arange(len(values)) % 2
    likeness = np.array([[1, 0.3], [0.3, 1]])
    penalties = jax.jit(convex_pairs.pair_penalties)
    own, rest = codes == 0, codes > 0
    differences = np.subtract.outer(values[own], values[rest])
    weights = likeness[label[own]][:, label[rest]]
    expected = [(weights * differences**2).mean(), (weights * differences).mean() ** 2]
    found = np.asarray(penalties(values, member, np.eye(2)[label], likeness))
    np.testing.assert_allclose(found[:2, 0], expected, rtol=1e-3)
    hybrid = sum(differences[label[own] == y][:, label[rest] == y].mean() ** 2 for y in (0, 1))
    found = np.asarray(penalties(values, member, np.eye(2)[label], np.eye(2)))
    assert found[2, 0] == pytest.approx(hybrid, rel=1e-3)


# The promises, on rows that the method never saw


@pytest.mark.parametrize(
    ("key", "notion"), [(entry.key, notion) for entry in ENTRIES for notion in entry.notions[:3]]
)
def test_strength_closes_the_gap_among_three_groups(key, notion):
    decisions = [scores(fitted(key, strength, notion=notion)) >= 0.5 for strength in STRENGTHS]
    assert_falls([decision_gap(made, notion) for made in decisions], to=0.35)
    assert (decisions[-1] == NEW_Y).mean() > 0.68


def test_wasserstein_closes_the_gap_at_every_threshold():
    def widest(found):
        pairs = combinations([found[NEW["group"] == name] for name in "abc"], 2)
        return max(stats.ks_2samp(*pair).statistic for pair in pairs)

    assert_falls([widest(scores(fitted("wasserstein", s))) for s in STRENGTHS], to=0.2)


def test_groups_use_the_prototypes_equally():
    codes = [fitted("lfr", strength).transform(NEW) for strength in STRENGTHS]
    assert_falls([sum(gap(column) for column in code.T) for code in codes], to=0.25)
    np.testing.assert_allclose(codes[0].sum(axis=1), 1)


def test_fairbatch_draws_more_of_the_least_selected_groups_positives():
    (table,) = fitted("fairbatch").tables_.values()
    drawn = table.set_index("Group")
    assert drawn["Positive label"]["c"] > 1 > drawn["Positive label"]["a"]
    assert drawn["Negative label"]["c"] < 1 < drawn["Negative label"]["a"]


def test_the_prejudice_remover_has_a_sound_rule_for_an_unknown_group():
    strangers = NEW.assign(group="never seen")
    assert ((scores(fitted("prejudice_remover"), strangers) >= 0.5) == NEW_Y).mean() > 0.74


def with_hidden_minority(count, seed):
    """A seventh of the rows, whose label follows another column."""
    rng = np.random.default_rng(seed)
    minority, (first, second, hint) = rng.random(count) < 0.15, rng.normal(size=(3, count))
    y = np.where(minority, 0.3 * first + second, first) > 0
    columns = {"first": first, "second": second, "hint": 2 * minority + hint / 2}
    return pd.DataFrame(columns | {"minority": minority}), y.astype(int)


@pytest.mark.parametrize(("key", "share_of_errors_left"), [("dro", 0.97), ("arl", 0.92)])
def test_a_hidden_minority_is_served_better(key, share_of_errors_left):
    (seen, y), (unseen, truth) = with_hidden_minority(6000, 0), with_hidden_minority(20_000, 1)
    methods = [fitted(key, strength, seen, y, "minority") for strength in (0, 0.15, 1)]
    errors = [(m.predict(unseen) != truth)[unseen["minority"]].mean() for m in methods]
    assert_falls(errors, to=share_of_errors_left)

    blind = entry_for(key).estimator_class()().fit(seen.drop(columns="minority"), y)
    assert (blind.predict_proba(unseen) == methods[-1].predict_proba(unseen)).all()


def test_dro_holds_back_where_its_optimum_is_one_score_for_all():
    method = fitted("dro", 1, smallest_share=0.01)
    assert (method.predict(NEW) == NEW_Y).mean() > 0.75
    assert "held back" in method.notes_[0]


def test_lipschitz_brings_similar_peoples_scores_together():
    near = NEW.assign(skill=NEW["skill"] + 0.1, group=np.roll(NEW["group"], 1))
    methods = [fitted("lipschitz", strength) for strength in STRENGTHS]
    # A shift of 0.1 is a twentieth of the typical distance, so the default allows 0.01.
    excess = [np.maximum(np.abs(scores(m) - scores(m, near)) - 0.01, 0).mean() for m in methods]
    assert_falls(excess, to=0.25)


def test_logit_pairing_cuts_flips():
    methods = [fitted("logit_pairing", strength) for strength in STRENGTHS]
    as_a, as_c = NEW.assign(group="a"), NEW.assign(group="c")
    assert_falls([(m.predict(as_a) != m.predict(as_c)).mean() for m in methods], to=0.02)


def test_the_direct_effect_goes_and_the_gap_that_skill_explains_stays():
    methods = [fitted("controlled_direct_effect", strength) for strength in STRENGTHS]
    as_a, as_c = NEW.assign(group="a"), NEW.assign(group="c")
    assert_falls([abs((scores(m, as_a) - scores(m, as_c)).mean()) for m in methods], to=0.25)
    assert gap(scores(methods[-1])) > 0.15


@pytest.mark.parametrize("form", ["individual", "group", "hybrid"])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_convex_pairs_treats_equal_outcomes_more_equally(form, task):
    def gap_among_equals(strength):
        if task == "classification":
            found = scores(fitted("convex_pairs", strength, form=form))
            return decision_gap(found, "equalized_odds")
        method = fitted("convex_pairs", strength, y=PAY, form=form, task=task)
        return gap(method.predict(NEW), np.abs(NEW_PAY) < 0.5)

    gaps = [gap_among_equals(strength) for strength in STRENGTHS]
    assert_falls(gaps, to=0.9 if form == "individual" else 0.4)


def test_the_adversary_evens_out_amounts_in_any_currency():
    pay = 50_000 + 1000 * PAY
    found = [fitted("adversarial", s, y=pay, task="regression").predict(NEW) for s in STRENGTHS]
    plain = Model(task="regression").fit(X, pay).predict(NEW)
    assert np.abs(found[0] - plain).mean() < 30
    assert_falls([gap(amounts) for amounts in found], to=0.1)
    assert np.corrcoef(found[-1], NEW_PAY)[0, 1] > 0.7


@pytest.fixture(scope="module")
def compas():
    sample = SAMPLES["compas"]
    frame = pd.read_csv(sample.path).drop(columns=list(sample.roles.drop))
    frame = frame[frame["race"].isin(sample.roles.groups["race"])].reset_index(drop=True)
    return frame, frame.pop(sample.roles.label).to_numpy()


@pytest.mark.parametrize("entry", [e for e in ENTRIES if e.notions], ids=lambda entry: entry.key)
def test_defaults_work_on_compas(entry, compas):
    frame, y = compas
    unseen, truth = frame[1::2].reset_index(drop=True), y[1::2]
    before = Model().fit(frame[::2], y[::2]).predict(unseen)
    after = scores(fitted(entry.key, None, frame[::2], y[::2], "race"), unseen, "race") >= 0.5
    lead_before, lead = ((made == truth).mean() - (truth == 0).mean() for made in (before, after))
    assert lead > lead_before / 2
    assert gap(after, groups=unseen["race"]) < gap(before, groups=unseen["race"]) * 2 / 3


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.key)
def test_odd_tables_give_finite_scores(entry, monkeypatch):
    kind = entry.estimator_class()
    monkeypatch.setattr(kind, "schedule", replace(kind().schedule, steps=100))
    tiny = X[:12].assign(constant=1)
    cases = [
        (tiny, (tiny["group"] == "a").astype(int)),
        (tiny.assign(group="a"), np.zeros(12, int)),
        (tiny.assign(group=None), Y[:12]),
        (tiny[["group"]], Y[:12]),
    ]
    for frame, y in cases:
        assert np.isfinite(scores(fitted(entry.key, 1, frame, y), frame)).all()
