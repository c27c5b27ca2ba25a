import numpy as np
import pandas as pd
import pytest
from scipy.stats import contingency
from sklearn.metrics import roc_auc_score

from fairdash.errors import InputError
from fairdash.explain import Explanation
from fairdash.explain.association import association
from fairdash.explain.gap_shares import gap_credits, gap_shares
from fairdash.explain.proxies import find_proxies
from fairdash.explain.rankings import automatic_k, stable_ranking, submodular_pick, top_features
from fairdash.explain.recourse import smallest_flip
from fairdash.explain.similarity import Distance


def explanation_of(rows, contributions):
    return Explanation(rows, np.array(contributions, float), *np.zeros((2, len(rows))))


def test_close_columns_swap_ranks_and_a_clear_leader_does_not():
    rng = np.random.default_rng(0)
    twin = rng.normal(size=200)
    values = np.column_stack([5 * twin, twin, rng.permutation(twin), np.zeros(200)])
    ranking = stable_ranking(explanation_of(pd.DataFrame(values, columns=list("abcd")), values))
    assert ranking["best_rank"].tolist() == [1, 2, 2, 4]
    assert ranking["worst_rank"].tolist() == [1, 3, 3, 4]
    assert ranking["in_top"].tolist() == [1, 1, 1, 0]
    assert "d" not in top_features(ranking)
    first, other = (explanation_of(pd.DataFrame(values), v) for v in (values, values[:, ::-1]))
    assert stable_ranking(first, repeats=[other])["worst_rank"][0] == 4


def test_submodular_pick_prefers_a_new_story_to_a_repeat():
    rows = pd.DataFrame({"job": list("aaab"), "town": list("xxxy")})
    picked = submodular_pick(explanation_of(rows, [[3, 3], [3, 3], [3, 3], [1, 1]]), 2)
    assert picked.tolist() == [0, 3]


def test_automatic_k_cuts_where_the_kurtosis_moves():
    # One leader among n equals has excess kurtosis n + 1/(n - 1) - 5: nearly 1 less at each cut.
    assert automatic_k(np.array([9.0] + [1] * 11)) == 11
    assert automatic_k(np.array([9.0] + [1] * 11), change=2.5) == 9
    assert automatic_k(np.arange(30.0)) == 4
    assert automatic_k(np.array([2.0, 1.0])) == 2


def test_association_matches_the_textbook_measures(people):
    cramer = contingency.association(pd.crosstab(people["sex"], people["club"]))
    pearson = abs(people["years"].corr(1.0 * (people["sex"] == "man")))
    assert association(people["sex"], people["club"]) == pytest.approx(cramer, abs=0.005)
    assert association(people["sex"], people["years"]) == pytest.approx(pearson, abs=0.005)
    assert association(people["skill"], -people["skill"]) == pytest.approx(1)
    assert association(people["sex"], people["noise"].astype(str)) < 0.01


def test_the_proxy_is_found_and_noise_is_not(people):
    found = find_proxies(people.drop(columns="sex"), people["sex"])
    alone = found.columns.set_index("feature")
    truth = roc_auc_score(people["sex"] == "man", people["club"] == "golf")
    assert alone.index[:2].tolist() == ["club", "years"]
    assert alone.loc["club", "auc"] == pytest.approx(truth, abs=0.002)
    assert found.low < found.together < found.high
    assert found.together > 0.9
    nothing = find_proxies(people[["noise", "skill"]], people["town"])
    assert nothing.low < 0.5 < nothing.high


def test_the_luckiest_of_many_noise_columns_is_no_proxy():
    rng = np.random.default_rng(0)
    found = find_proxies(pd.DataFrame(rng.normal(size=(200, 200))), pd.Series([0, 1] * 100))
    assert found.columns["auc"].max() > 0.58
    assert found.columns["low"].max() < 0.5


def test_proxies_of_one_group_are_refused(people):
    with pytest.raises(InputError, match="two groups"):
        find_proxies(people, pd.Series(["same"] * len(people)))


def test_gap_shares_of_a_sum_are_the_differences_of_its_terms(people):
    def pay(frame):
        return (frame["years"] + 3 * (frame["sex"] == "man")).to_numpy()

    men, women = (people[people["sex"] == sex].sort_values("years") for sex in ("man", "woman"))
    gap = pay(men).mean() - pay(women).mean()
    credits = gap_credits(pay, men, women, 500, 0)
    shares = gap_shares(credits, people.columns, gap, len(women)).set_index("feature")["share"]
    assert credits.sum(axis=1).mean() == pytest.approx(gap, abs=0.05)
    assert shares[["sex", "years", "club"]].tolist() == pytest.approx([3, gap - 3, 0])


def test_distance_is_the_weighted_mean_of_differences():
    frame = pd.DataFrame({"age": [20, 30, 90, np.nan], "job": list("abcb")})
    distance = Distance(frame, {"age": 3, "job": 1})
    everyone = np.arange(4)
    assert distance.between(everyone[:1], everyone)[0] == pytest.approx([0, 0.625, 1, 1])
    found, apart = distance.nearest(everyone[3:], everyone[:3], np.random.default_rng(0))
    assert (found[0], apart[0]) == (1, 0.75)


def test_the_smallest_flip_changes_only_what_may_change():
    grid = pd.MultiIndex.from_product([range(20), range(20), ["m", "f"]], names=["a", "b", "sex"])
    frame = grid.to_frame(index=False)

    def decide(rows):
        return 1.0 * ((rows["a"] + 2 * rows["b"] >= 45) | (rows["sex"] == "f")).to_numpy()

    flip = smallest_flip(decide, frame[:1], frame, ["a", "b"])
    assert flip.person.iloc[0].tolist() == [7, 19, "m"]
    assert smallest_flip(decide, frame[:1], frame, ["a"]) is None
    assert smallest_flip(decide, frame[:1], frame, ["a", "b", "sex"]).changed == ("sex",)
