import numpy as np
import pandas as pd
import pytest

from fairdash.causal.flips import count_flips
from fairdash.causal.graph import CausalGraph
from fairdash.causal.structural import StructuralModel
from fairdash.errors import InputError
from fairdash.mitigators.pre.counterfactual import Counterfactual

EDGES = (("group", "skill"), ("age", "skill"), ("skill", "pay"), ("group", "job"))


def world(group=None):
    """The same 4,000 people, in their own groups or all in one."""
    rng = np.random.default_rng(0)
    own = rng.random(4_000) < 0.5
    b = own if group is None else np.full(4_000, group == "b")
    age, talent, luck = rng.uniform(-2, 2, (3, 4_000))
    skill = b + np.sin(age) + (0.5 + 0.25 * b) * talent
    return pd.DataFrame(
        {
            "group": pd.Categorical(np.where(b, "b", "a"), ["a", "b"]),
            "age": age,
            "skill": skill,
            "pay": 0.3 * (skill + 2) ** 2 + 0.2 * luck,
            "job": pd.Categorical(np.where(rng.random(4_000) < 0.2 + 0.4 * b, "desk", "field")),
        }
    )


@pytest.fixture(scope="module")
def model():
    return StructuralModel(world(), CausalGraph(EDGES), ["group"])


def test_twins_match_the_true_counterfactuals(model):
    people = world().query("group == 'a'")
    twins, truth = model.twins(people, {"group": "b"}, seed=0), world("b").loc[people.index]
    assert twins.dtypes.equals(people.dtypes) and twins.age.equals(people.age)
    for column in ("skill", "pay"):
        shift = (truth[column] - people[column]).abs().mean()
        assert (twins[column] - truth[column]).abs().mean() < 0.08 * shift
    assert (twins.job == "desk").mean() == pytest.approx(0.6, abs=0.04)
    assert (twins.job[people.job == "desk"] == "desk").all()


def test_a_twin_in_ones_own_group_is_oneself(model):
    people = world().query("group == 'a'")
    pd.testing.assert_frame_equal(model.twins(people, {"group": "a"}, seed=0), people)


def test_a_twin_does_not_depend_on_the_other_rows(model):
    people = world().head(200)
    backwards = model.twins(people[::-1][:100], {"group": "b"}, seed=0)
    expected = model.twins(people, {"group": "b"}, seed=0).loc[backwards.index]
    pd.testing.assert_frame_equal(backwards, expected)


def test_twins_keep_whole_numbers_dates_and_blanks():
    people = world().head(600)
    people["skill"] = (3 * people.skill).round().mask(people.index % 7 == 0)
    people["pay"] = pd.Timestamp("2020-01-01") + pd.to_timedelta((30 * people.pay).round(), "D")
    people["job"] = people.job.mask(people.index % 5 == 0)
    model = StructuralModel(people, CausalGraph(EDGES), ["group"])
    twins = model.twins(people, {"group": "b"}, seed=0)
    assert twins.isna().equals(people.isna()) and twins.dtypes.equals(people.dtypes)
    assert (twins.skill.dropna() % 1 == 0).all()
    assert twins.skill.max() <= people.skill.max() and twins.pay.mean() > people.pay.mean()


def test_equal_chances_are_no_flip():
    flips = count_flips(np.array([0.4, 0, 1, 1]), np.array([0.4, 1, 0.5, 1]))
    assert (flips.to_positive, flips.to_negative, flips.share.value) == (1, 0.5, 0.375)
    assert f"{count_flips(np.zeros(2), np.ones(2)).to_negative:.0f}" == "0"


@pytest.mark.parametrize(("strength", "least", "most"), [(0, 0.3, 1), (1, 0, 0.04)])
def test_counterfactual_training_treats_true_twins_alike(strength, least, most):
    people = world()
    method = Counterfactual(graph=EDGES, strength=strength)
    method.fit(people, people.pay > people.pay.median(), sensitive_features=people[["group"]])
    as_a, as_b = (
        method.predict(everyone, sensitive_features=everyone[["group"]])
        for everyone in (world("a"), world("b"))
    )
    assert 0.2 < as_a.mean() < 0.8
    assert least <= (as_a != as_b).mean() <= most


def test_counterfactual_training_models_no_category():
    people = world()
    method = Counterfactual(graph=EDGES)
    method.fit(people, people.pay > people.pay.median(), sensitive_features=people[["group"]])
    assert "job" in method.structure_.descendants
    assert set(method.structure_.mechanisms) == {"skill", "pay"}


def test_counterfactual_training_says_when_nothing_is_left():
    people = world()
    with pytest.raises(InputError, match="nothing to learn from"):
        Counterfactual().fit(people[["job"]], people.pay > 2, sensitive_features=people.group)
