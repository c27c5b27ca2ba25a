from dataclasses import replace

import numpy as np
import pytest

from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.report.sections import explanations, individuals
from fairdash.study import persons
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import View, proxies, shares_of_gap, viewed, without_column
from fairdash.study.individuals import awareness, disparate_treatment, individual_notions
from fairdash.study.study import Step, Study
from fairdash.study.summary import summary

ROLES = Roles(sensitive=("sex",), label="hired", positive=("yes",))


def analysis_of(frame, roles):
    return Analysis(read_table(frame.to_csv(index=False).encode()), Study(roles=roles))


@pytest.fixture(scope="module")
def plain(applicants):
    return analysis_of(applicants, ROLES)


def mitigated(analysis, *keys):
    return analysis.with_study(analysis.study.with_steps(*map(Step.of, keys)))


def test_disparate_treatment_is_the_share_that_a_swap_flips(plain):
    flipped = 0
    for fold in plain.folds:
        people = plain.dataset.frame.take(fold.unseen)
        swapped = people.assign(sex=people["sex"].map({"man": "woman", "woman": "man"}))
        flipped += (fold.pipeline.chance(people) != fold.pipeline.chance(swapped)).sum()
    found = disparate_treatment(plain)
    assert found.gap == pytest.approx(flipped / len(plain.frame))
    assert found.low < found.gap < found.high
    assert found.verdict == "gap"


def test_unawareness_ends_disparate_treatment_while_its_proxy_shows(plain):
    unaware = mitigated(plain, "unawareness")
    found = disparate_treatment(unaware)
    assert (found.gap, found.low, found.high, found.verdict) == (0, 0, 0, "within")
    assert proxies(unaware, "sex").columns["feature"][0] == "club"
    assert proxies(unaware, "sex").together > 0.9
    shares = shares_of_gap(unaware, "man", "woman").set_index("feature")
    assert shares.loc["sex", "share"] == 0
    assert shares.loc["club", "low"] > 0


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_a_group_threshold_shows_as_the_sensitive_columns_importance(plain, method):
    def importance(of, *keys):
        table = viewed(mitigated(plain, *keys), method, View(of)).ranking()
        return table.set_index("feature").loc["sex", "importance"]

    assert importance("chance", "unawareness") == 0
    assert importance("chance", "unawareness", "threshold_optimizer") > 0.05
    assert importance("score", "unawareness", "threshold_optimizer") == 0


@pytest.mark.parametrize("keys", [(), ("threshold_optimizer",)])
def test_the_shares_add_up_to_the_parity_gap(plain, keys):
    analysis = mitigated(plain, *keys)
    gap = analysis.assess("statistical_parity").findings["statistical_parity"].gap
    assert abs(shares_of_gap(analysis, "man", "woman")["share"].sum()) == pytest.approx(gap)


def test_awareness_follows_the_weights_and_sees_a_bonus_for_one_group(people):
    frame = people.assign(fair=people["skill"].rank(pct=True))
    frame["bonus"] = 0.7 * frame["fair"] + 0.3 * (frame["sex"] == "man")
    only_skill = dict.fromkeys(frame.columns, 0.0) | {"skill": 1.0}
    only_noise = dict.fromkeys(frame.columns, 0.0) | {"noise": 1.0}
    roles = Roles(sensitive=("sex",), score="fair", threshold=0.5)
    fair, bonus = analysis_of(frame, roles), analysis_of(frame, replace(roles, score="bonus"))
    assert (awareness(fair, only_skill).gap, awareness(fair, only_skill).verdict) == (0, "within")
    assert awareness(bonus, only_skill).gap == 1
    assert awareness(fair, only_noise).gap > 0.8
    assert awareness(fair, dict.fromkeys(frame.columns, 0.0)).verdict == "undefined"
    assert individual_notions(fair)["disparate_treatment"].verdict == "undefined"


def test_both_notions_are_in_the_json(plain):
    notions = summary(plain)["notions"]
    for key in ("disparate_treatment", "fairness_through_awareness"):
        assert {"gap", "low", "high", "verdict", "meaning"} <= notions[key].keys()


def test_counted_rows_give_the_proxies_of_the_people_they_stand_for(applicants):
    counted = applicants[["sex", "club", "hired"]].value_counts().reset_index()
    roles = Roles(sensitive=("sex",), decision="hired", positive=("yes",))
    whole = proxies(analysis_of(applicants[["sex", "club", "hired"]], roles), "sex")
    short = proxies(analysis_of(counted, replace(roles, count="count")), "sex")
    assert (short.people, short.together) == pytest.approx((whole.people, whole.together), abs=0.01)


def test_dropping_a_proxy_keeps_the_rows_and_loses_the_column(plain):
    trial = without_column(plain, "club")
    assert set(plain.dataset.features) - set(trial.dataset.features) == {"club"}
    np.testing.assert_array_equal(trial.folds[0].unseen, plain.folds[0].unseen)


def test_telling_people_are_what_they_claim(plain):
    scores, moved = plain.outcomes.score, mitigated(plain, "threshold_optimizer")
    assert np.abs(scores[persons.closest_calls(plain)] - 0.5).max() < 0.03
    changed = persons.changed_people(moved)
    assert changed
    assert (moved.outcomes.decision[changed] != plain.outcomes.decision[changed]).all()
    person = persons.split_look_alikes(plain, {})[0]
    nearest = persons.neighbours(plain, person, {}).index[0]
    assert plain.dataset.groups[nearest] != plain.dataset.groups[person]
    assert plain.outcomes.decision[nearest] != plain.outcomes.decision[person]


def test_the_report_has_totals_and_no_rows(plain):
    analysis = mitigated(plain, "unawareness")
    blocks = [*explanations.blocks(analysis), *individuals.blocks(analysis)]
    assert "Mitigated: no sensitive column is in the top 10, by LIME or by SHAP." in blocks[1]
    charts = [block for block in blocks if hasattr(block, "figure")]
    assert len(charts) == 4
    assert all(len(trace.x) <= 7 for chart in charts for trace in chart.figure.data)
