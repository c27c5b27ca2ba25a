from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.metrics import ndcg_score

import fairdash
from benchmarks.made_up import applicants
from fairdash.tasks.ranking.lottery import maxmin_lottery
from fairdash.tasks.ranking.quotas import Quotas

PEOPLE = 6
EVERY_RANKING = np.array(list(permutations(range(PEOPLE))))
BY_SCORE = {"task": "ranking", "sensitive": "sex", "score": "screening_score", "top": 40}


def within_quotas(rankings, groups, shares, top):
    held = (groups[rankings][..., :top, None] == np.arange(len(shares))).cumsum(-2)
    return (held >= np.floor(np.outer(np.arange(1, top + 1), shares) + 1e-9)).all((-1, -2))


def small_case(seed):
    rng = np.random.default_rng(seed)
    groups = np.argsort(np.arange(PEOPLE) + rng.normal(0, 2, PEOPLE)) * (2 + seed % 2) // PEOPLE
    shares, top = np.bincount(groups) / PEOPLE, int(rng.integers(3, PEOPLE + 1))
    valid = EVERY_RANKING[within_quotas(EVERY_RANKING, groups, shares, top)]
    return groups, shares, top, valid


@pytest.mark.parametrize("seed", range(20))
def test_quotas_give_the_best_of_all_valid_rankings(seed):
    groups, shares, top, valid = small_case(seed)
    ranking = Quotas.of(groups, shares, top).best(np.arange(PEOPLE))
    assert (valid == ranking).all(1).any()
    score = np.sort(np.random.default_rng(seed).random(PEOPLE))[::-1]
    attention = 1 / np.log2(np.arange(PEOPLE) + 2)
    assert score[ranking] @ attention == pytest.approx((score[valid] @ attention).max())


@pytest.mark.parametrize("seed", range(20))
def test_no_lottery_over_all_valid_rankings_is_better_for_the_worst_off(seed):
    groups, shares, top, valid = small_case(seed)
    lottery, merit = maxmin_lottery(Quotas.of(groups, shares, top)), np.arange(PEOPLE)
    for places in lottery.places:
        ranking = np.argsort(np.append(places, merit[len(places) :]))
        assert (valid == ranking).all(1).any()
    best = linprog(
        [0] * len(valid) + [1],
        A_ub=np.column_stack([(np.argsort(valid) - merit).T, -np.ones(PEOPLE)]),
        b_ub=np.zeros(PEOPLE),
        A_eq=[[1] * len(valid) + [0]],
        b_eq=[1],
    )
    assert (lottery.expected(merit) - merit).max() == pytest.approx(best.fun, abs=1e-4)


@pytest.mark.parametrize("method", ["prefix_quota", "maxmin_ranking"])
def test_the_saved_list_keeps_every_quota_and_follows_its_seed(method):
    def saved(seed):
        return fairdash.audit(applicants(), mitigate=method, seed=seed, **BY_SCORE).decisions()

    rows = saved(0)
    women = (rows["sex"] == "Female").to_numpy(int)
    assert within_quotas(np.arange(300), women, np.bincount(women) / 300, 40)
    assert list(rows["fairdash_place"]) == list(range(1, 301))
    assert rows["applicant_id"].is_unique
    assert rows.equals(saved(0))
    assert not rows.equals(saved(1))


def test_the_lottery_spreads_the_burden_that_quotas_put_on_a_few():
    quota, lottery = (
        fairdash.audit(applicants(), mitigate=method, **BY_SCORE).to_dict()
        for method in ("prefix_quota", "maxmin_ranking")
    )
    assert 0 < lottery["worst_displacement"] < quota["worst_displacement"]
    assert 0 < quota["utility_lost"] <= lottery["utility_lost"]
    assert quota["shortlist_gap"] < quota["baseline"]["shortlist_gap"] / 4


def test_the_figures_of_a_list_of_six():
    frame = pd.DataFrame(
        {"group": list("aababb"), "score": [6, 5, 4, 3, 2, 1], "did": [3, 0, 2, 1, 3, 0]}
    )
    options = {"task": "ranking", "sensitive": "group", "score": "score", "label": "did", "top": 3}
    figures = fairdash.audit(frame, **options).to_dict()
    a, b = figures["groups"].values()
    assert (a["shortlisted"], b["shortlisted"]) == (2, 1)
    assert a["exposure"] / b["exposure"] == pytest.approx((1 + 1 / np.log2(3)) / 0.5)
    assert (a["pairwise_accuracy"], b["pairwise_accuracy"]) == pytest.approx((1, 1 / 4))
    assert a["pairwise_accuracy_within"] == b["pairwise_accuracy_within"] == pytest.approx(2 / 3)
    assert figures["ndcg"] == pytest.approx(ndcg_score([frame["did"]], [frame["score"]], k=3))


def test_people_with_no_outcome_keep_their_place():
    frame = applicants()
    frame["stayed"] = np.where(frame["later_rating"] > 4.3, "yes", "no")
    frame.loc[::3, "stayed"] = None
    result = fairdash.audit(frame, label="stayed", **BY_SCORE)
    assert len(result.decisions()) == 300
    assert any("100 people" in note for note in result.to_dict()["notes"])


def test_the_regulariser_evens_out_pairwise_accuracy_and_its_price_is_shown():
    options = {"task": "ranking", "sensitive": "sex", "label": "later_rating"}
    figures = fairdash.train(
        applicants(2_000), drop="screening_score", mitigate="pairwise_regulariser", **options
    ).to_dict()
    after, before = (
        f["notions"]["pairwise_accuracy"]["gap"] for f in (figures, figures["baseline"])
    )
    assert after < before / 2
    assert figures["utility_lost"] > 0
    assert figures["worst_displacement"] > 0


@pytest.mark.parametrize(("share", "top", "nearest"), [(0.6, 40, 0.5), (0.5, 290, 0.413)])
def test_an_impossible_quota_names_the_nearest_that_works(share, top, nearest):
    frame = applicants().assign(sex=np.repeat(["Female", "Male"], [120, 180]))

    def ask(share):
        options = BY_SCORE | {"top": top, "setting": {"prefix_quota.share": share}}
        return fairdash.audit(frame, mitigate="prefix_quota", **options).to_dict()

    with pytest.raises(fairdash.InputError, match=f"can be met is {nearest}"):
        ask(share)
    assert ask(nearest)["groups"]["Female"]["shortlisted"] >= int(nearest * top)
