import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge

from fairdash.explain import make_probe
from fairdash.explain.libraries import Matrix, library_explanation


def test_lime_agrees_with_lime_about_as_well_as_lime_with_itself():
    from lime.lime_tabular import LimeTabularExplainer

    rng = np.random.default_rng(0)
    windfall = rng.lognormal(0, 1.2, 2000) * (rng.random(2000) < 0.1)
    table = np.column_stack([rng.normal(size=(2000, 4)), windfall, rng.integers(0, 3, 2000)])

    def decide(rows):
        return 1.0 * (rows[:, :5] @ [2, 1, 0.5, 0, 1.5] + 1.5 * (rows[:, 5] == 1) > 1)

    def by_lime(seed):
        lime = LimeTabularExplainer(
            table, "regression", categorical_features=[5], random_state=seed
        )
        found = [lime.explain_instance(row, decide).local_exp[1] for row in table[:15]]
        return np.array([[weight for _, weight in sorted(weights)] for weights in found])

    frame = pd.DataFrame(table, columns=list("abcdef")).astype({"f": "category"})
    probes = [make_probe("lime", frame, frame[:15], seed) for seed in range(8)]
    ours = [p.explain(decide(p.samples.to_numpy(dtype=float))).contributions for p in probes]
    theirs, again = by_lime(1), by_lime(2)
    assert np.std(ours - theirs) < 1.5 * np.std(again - theirs)
    # Rows share their samples and so their noise; over several seeds it must cancel.
    np.testing.assert_allclose(np.abs(ours).mean((0, 1)), np.abs(theirs).mean(0), atol=0.02)


def test_lime_is_the_kernel_weighted_ridge_fit(people):
    frame = people[["sex", "club", "town"]]
    probe = make_probe("lime", frame, frame[:1], 0)
    outputs = 1.0 * ((probe.samples["sex"] == "man") & (probe.samples["town"] != "b"))
    same = probe.samples.eq(probe.samples.iloc[0])
    weights = np.sqrt(np.exp(-(~same).sum(axis=1) / (0.75**2 * 3)))
    ridge = Ridge(alpha=1).fit(same, outputs, sample_weight=weights)
    ours = probe.explain(outputs.to_numpy())
    np.testing.assert_allclose(ours.contributions[0], ridge.coef_, atol=1e-4)
    assert ours.base[0] == pytest.approx(ridge.intercept_, abs=1e-4)


def test_shap_ranks_as_shaps_exact_values_do_from_a_fraction_of_the_calls(people, chance):
    import shap

    calls = []
    background, rows = people[:100], people[100:160]
    matrix = Matrix(pd.concat([background, rows]))

    def decide(values):
        calls.append(len(values))
        return 1.0 * (chance(matrix.frame(values)) > 0.5)

    # With six columns the kernel explainer tries every coalition, as shap's default one does.
    explainer = shap.KernelExplainer(decide, matrix.values[:100])
    theirs = explainer.shap_values(matrix.values[100:], l1_reg=0, silent=True)
    probe = make_probe("shap", background, rows, 0)
    ours = probe.explain(chance(probe.samples) > 0.5).contributions
    assert spearmanr(np.abs(ours).mean(0), np.abs(theirs).mean(0).round(9))[0] >= 0.95
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.93
    assert len(probe.samples) < sum(calls) / 50


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_the_libraries_explain_a_person_with_missing_values(method, people):
    frame = people.assign(years=people["years"].mask(people.index % 4 == 0))

    def pipeline(rows):
        assert rows.dtypes.equals(frame.dtypes)
        return 0.6 * rows["years"].isna().to_numpy() + 0.2 * (rows["sex"] == "man").to_numpy()

    first, again = (
        library_explanation(method, pipeline, frame, frame[:1], 0, ["years", "sex", "skill"])
        for _ in range(2)
    )
    assert first.ranking()["feature"][:2].tolist() == ["years", "sex"]
    assert not first.contributions[0, 3:].any()
    np.testing.assert_array_equal(first.contributions, again.contributions)
    if method == "shap":
        assert first.base + first.contributions.sum() == pytest.approx(first.outputs)
