import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fairdash.errors import InputError
from fairdash.explain import Explanation, make_probe

both = pytest.mark.parametrize("method", ["lime", "shap"])


def explained(method, background, rows, pipeline, used=None, seed=0):
    probe = make_probe(method, background, rows, seed)
    return probe.explain(pipeline(probe.samples), used)


def test_shap_adds_up_to_each_decision(people, chance):
    result = explained("shap", people, people[:80], lambda frame: chance(frame) > 0.5)
    total = result.base + result.contributions.sum(axis=1)
    np.testing.assert_allclose(total, chance(people[:80]) > 0.5, atol=1e-12)


def test_shap_of_a_sum_is_each_terms_distance_from_its_mean(people):
    background = people[:24]
    result = explained("shap", background, people[50:60], lambda f: 3 * f["skill"] - f["years"])
    centred = (people[["skill", "years"]] - background[["skill", "years"]].mean())[50:60]
    np.testing.assert_allclose(result.contributions[:, :2], centred * [3, -1], atol=1e-12)
    assert not result.contributions[:, 2:].any()


@both
def test_unused_columns_get_exactly_zero_and_the_last_rank(method, people, chance):
    used = ["skill", "years", "sex", "town"]
    ranking = explained(method, people, people[:100], chance, used).ranking()
    assert ranking["feature"].tolist() == [*used, "club", "noise"]
    assert ranking["importance"].tolist()[4:] == [0, 0]
    assert ranking["rank"].tolist() == [1, 2, 3, 4, 6, 6]


@both
def test_one_answer_for_everyone_has_no_drivers(method, people):
    result = explained(method, people, people[:5], lambda frame: np.full(len(frame), 0.3))
    assert not result.contributions.any()


@both
def test_samples_hold_only_real_values_in_their_own_types(method):
    frame = pd.DataFrame(
        {
            "count": [1, 2, 3, 4] * 5,
            "amount": [0.5, np.nan, 2.5, np.inf] * 5,
            "empty": np.nan,
            "flag": [True, False] * 10,
            "text": pd.array(["a", None, "c", "d"] * 5, dtype="str"),
            "mixed": pd.Series(["x", 1, None, "y"] * 5, dtype=object),
            "kind": pd.Categorical(["u", None] * 10),
        }
    )
    probe = make_probe(method, frame, frame[:7], 0)
    assert probe.samples.dtypes.equals(frame.dtypes)
    assert all(probe.samples[name].isin(frame[name]).all() for name in frame)
    ranking = probe.explain(probe.samples["amount"].isna().to_numpy()).ranking()
    assert ranking["feature"][0] == "amount"


@both
def test_a_zero_one_column_that_is_mostly_one_is_seen(method):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"other": rng.normal(size=400), "white": 1.0 * (rng.random(400) < 0.9)})
    ranking = explained(method, frame, frame[:100], lambda f: f["white"]).ranking()
    assert ranking["feature"][0] == "white"
    assert ranking["importance"][0] > 0.1


@both
def test_the_seed_fixes_the_result_and_parts_join(method, people, chance):
    first, again = (explained(method, people, people[10:20], chance) for _ in range(2))
    np.testing.assert_array_equal(first.contributions, again.contributions)
    joined = Explanation.concat([first.take(np.arange(4)), first.take(np.arange(4, 10))])
    pd.testing.assert_frame_equal(joined.ranking(), first.ranking())
    assert joined.rows.index.tolist() == list(range(10, 20))


@both
def test_two_thousand_columns_stay_bounded_and_the_drivers_are_found(method):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2000))).add_prefix("x")
    probe = make_probe(method, frame, frame[:60], 0)
    result = probe.explain((2 * probe.samples["x7"] - probe.samples["x1500"]).to_numpy())
    assert probe.samples.size < 13_000_000
    assert result.ranking()["feature"][:2].tolist() == ["x7", "x1500"]
    if method == "shap":
        np.testing.assert_allclose(result.base + result.contributions.sum(axis=1), result.outputs)


def test_an_unknown_method_names_the_choices(people):
    with pytest.raises(InputError, match="lime or shap"):
        make_probe("anchors", people, people, 0)


def test_the_heavy_libraries_are_not_imported():
    code = "import sys, fairdash.explain; sys.exit(bool({'shap', 'lime'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
