import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fairdash.causal.effects import estimate_effects
from fairdash.causal.graph import Paths

PATHS = Paths(("wealth", "region"), ("skill", "job"))


def world(size, seed, shift=1.0):
    """Two confounders, a chain of two mediators, curved links; and the true effects."""
    rng = np.random.default_rng(seed)
    wealth, region = rng.normal(size=size), rng.integers(3, size=size)
    group = rng.random(size) < expit(wealth + 0.5 * (region == 1) - 0.4)
    talent, luck = rng.normal(size=size), rng.random(size)

    def mediators(a):
        skill = shift * a + np.sin(1.5 * wealth) + talent
        return skill, luck < expit(a - 0.5 + 0.5 * skill)

    def chance(a, mediators_as):
        skill, job = mediators(mediators_as)
        own = 0.7 * a + 0.5 * a * np.tanh(skill) + 0.8 * skill - 0.25 * skill**2 + 0.6 * job
        return expit(own - 1 + 0.5 * wealth**2 + 0.6 * wealth - 0.5 * (region == 2))

    skill, job = mediators(group)
    frame = pd.DataFrame(
        {"wealth": wealth, "region": region.astype(str), "skill": skill, "job": job.astype(str)}
    )
    truth = {
        "total": (chance(1, 1) - chance(0, 0)).mean(),
        "ett": (chance(1, 1) - chance(0, 0))[~group].mean(),
        "direct": (chance(1, 0) - chance(0, 0)).mean(),
        "indirect": (chance(1, 1) - chance(1, 0)).mean(),
    }
    return frame, np.where(group, "b", "a"), rng.random(size) < chance(group, group), truth


def effects(frame, groups, outcome, paths=PATHS):
    return estimate_effects(frame, groups, outcome, group="b", reference="a", paths=paths)


def test_every_effect_is_near_the_truth_and_covered():
    *data, truth = world(20_000, seed=0)
    found = effects(*data)
    for kind, true in truth.items():
        estimate = getattr(found, kind)
        assert estimate.value == pytest.approx(true, abs=0.02), kind
        assert estimate.low < true < estimate.high, kind
    assert found.observed.value > truth["total"] + 0.05
    assert found.direct.value + found.indirect.value == pytest.approx(found.total.value)
    assert not found.notes


def test_intervals_cover_with_three_groups():
    rng, covered = np.random.default_rng(0), []
    # Only the north has an effect, and the reference group is mostly there.
    truth = {"total": 0.2, "ett": 0.3 * 5 / 7 + 0.05, "direct": 0.15, "indirect": 0.05}
    for _ in range(200):
        north = rng.random(2_000) < 0.5
        lot = rng.random(2_000)
        groups = np.where(lot < 0.2 + 0.3 * north, "a", np.where(lot < 0.8, "b", "c"))
        trained = rng.random(2_000) < 0.3 + 0.25 * (groups == "b")
        outcome = rng.random(2_000) < 0.2 + 0.2 * trained + 0.3 * north * (groups == "b")
        frame = pd.DataFrame({"north": north, "trained": trained})
        found = effects(frame, groups, outcome, Paths(("north",), ("trained",)))
        covered.append(
            [getattr(found, k).low <= true <= getattr(found, k).high for k, true in truth.items()]
        )
    assert np.mean(covered, axis=0).min() >= 0.92


def test_a_mediator_that_separates_the_groups_withholds_only_the_split():
    found = effects(*world(1_500, seed=1, shift=8)[:3])
    assert math.isnan(found.direct.value) and math.isnan(found.indirect.value)
    assert found.total.low < found.total.high
    assert "overlap too little" in found.notes[0]
    assert found.to_dict()["direct"] == {"value": None, "low": None, "high": None}


def test_a_confounder_that_separates_the_groups_withholds_every_effect():
    frame, _, outcome, _ = world(1_500, seed=1)
    found = effects(frame, np.where(frame.wealth > 0, "b", "a"), outcome)
    assert math.isnan(found.total.value) and math.isnan(found.ett.value)
    assert found.observed.sign == 1
    assert "overlap too little" in found.notes[0]


def test_a_tiny_group_gets_only_the_observed_gap():
    found = effects(*world(40, seed=0)[:3])
    assert math.isnan(found.total.value) and not math.isnan(found.observed.value)
    assert "Too few people" in found.notes[0]


def test_one_answer_for_everyone_gives_zero_with_an_open_interval():
    frame, groups, _, _ = world(300, seed=0)
    frame["wealth"] = np.nan
    found = effects(frame, groups, np.zeros(300))
    assert found.direct.low < found.direct.value == 0 < found.direct.high


def test_a_sparse_confounder_does_not_let_a_few_rows_decide():
    frame, groups, outcome, truth = world(4_000, seed=2)
    frame["wealth"] = (8 * frame.wealth).round()
    direct = effects(frame, groups, outcome, Paths(("wealth",), PATHS.mediators)).direct
    assert direct.low < truth["direct"] < direct.high < direct.low + 0.1
