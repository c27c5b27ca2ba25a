import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from fairdash.cache import forget, owned_by
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.data.samples import SAMPLES
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.mitigators.gradient import base
from fairdash.models.splits import hold_out
from fairdash.report.sections.representation import SECTION
from fairdash.study import fitting
from fairdash.study.analysis import Analysis
from fairdash.study.representation import code_map, leaks, representing_step
from fairdash.study.study import Step, Study


def applicants(count, seed):
    """The label needs skill, and also leans on two groups that each have a noisy proxy."""
    rng = np.random.default_rng(seed)
    sex, race = rng.integers(2, size=(2, count))
    skill = rng.normal(size=count)
    X = pd.DataFrame(
        {
            "sex": np.where(sex, "m", "f"),
            "race": np.where(race, "w", "b"),
            "hobby": 2 * sex + rng.normal(size=count),
            "district": 2 * race + rng.normal(size=count),
            **{f"test {k}": skill + rng.normal(0, 0.4, count) for k in range(4)},
        }
    )
    return X, (2 * skill + 3 * (sex + race - 1) + rng.logistic(size=count) > 0).astype(int)


(X, Y), (NEW, NEW_Y) = applicants(3000, 0), applicants(3000, 1)


def fitted(key, strength, columns=("sex",), **settings):
    method = CATALOGUE[key].estimator_class()(strength=strength, **settings)
    return method.fit(X, Y, sensitive_features=X[list(columns)])


def probe(method, column="sex", frame=NEW):
    code, group = method.transform(frame), frame[column]
    guesser = QuadraticDiscriminantAnalysis(reg_param=1e-3).fit(code[::2], group[::2])
    return roc_auc_score(group[1::2], guesser.predict_proba(code[1::2])[:, 1])


def accuracy(method):
    return (method.predict(NEW) == NEW_Y).mean()


@pytest.mark.parametrize(
    "key",
    [
        "censored_representation",
        "laftr",
        "compositional_filters",
        "ffvae",
        "intersected",
        "contrastive_filter",
        "conditional_contrastive",
    ],
)
def test_a_new_probe_recovers_less_as_the_strength_rises(key):
    # The weak setting already leaves out the sensitive column, so the fall is the method's own.
    # Any strength makes FFVAE drop the protected part, which here is all that it takes.
    weak, strong = fitted(key, 0 if key == "ffvae" else 0.05), fitted(key, 1.0)
    assert probe(strong) < probe(weak) - 0.05
    assert accuracy(strong) > 0.68


def test_disentangling_loses_the_group_only_where_it_is_a_minor_factor():
    def leak(frame, strength):
        method = CATALOGUE["disentangled"].estimator_class()(strength=strength)
        return probe(method.fit(frame, Y, sensitive_features=X[["sex"]]), frame=frame)

    minor = X.assign(hobby=np.where(X.hobby > 1, "chess", "dance"))
    assert leak(minor, 1) < leak(minor, 0) - 0.1
    assert leak(X, 1) > 0.85


def test_the_contrastive_filter_treats_a_person_and_their_copy_alike():
    copies = NEW.assign(sex=NEW.sex.map({"m": "f", "f": "m"}))
    plain, filtered = (fitted("contrastive_filter", strength) for strength in (0, 1))
    before, after = ((m.predict(NEW) != m.predict(copies)).mean() for m in (plain, filtered))
    assert after < before / 2


def test_laftr_follows_the_notion():
    def gaps(notion):
        decided = pd.Series(fitted("laftr", 1.0, notion=notion).predict(NEW))
        return [np.ptp(decided[rows].groupby(NEW.sex).mean()) for rows in (NEW_Y >= 0, NEW_Y == 1)]

    parity, opportunity = gaps("statistical_parity"), gaps("equal_opportunity")
    assert parity[0] < min(0.05, opportunity[0])
    assert opportunity[1] < min(0.05, parity[1])


@pytest.mark.parametrize("key", ["compositional_filters", "ffvae"])
def test_switching_the_protected_column_trains_no_new_encoder(key, monkeypatch):
    trainings, train = [], base.train
    monkeypatch.setattr(base, "train", lambda *args: trainings.append(1) or train(*args))
    with owned_by(key):
        sex, race, both = (
            fitted(key, 0.8, ("sex", "race"), protect=protect)
            for protect in (("sex",), (" RACE",), ())
        )
    forget(key)
    assert len(trainings) == 1
    assert probe(sex, "sex") < probe(race, "sex") - 0.1
    assert probe(race, "race") < probe(sex, "race") - 0.1
    assert max(probe(both, "sex"), probe(both, "race")) < 0.7
    with pytest.raises(InputError, match="hobby is not"):
        fitted(key, 0.8, protect=("hobby",))


@pytest.fixture(scope="module", params=["adult", "compas"])
def sample_rows(request):
    sample = SAMPLES[request.param]
    analysis = Analysis(read_table(sample.path), Study(roles=sample.roles))
    rows = fitting.training_rows(analysis, fitting.ALL_ROWS)
    return [rows.take(part) for part in hold_out(2 * rows.groups + rows.y, 0)]


@pytest.mark.parametrize("key", ["censored_representation", "laftr", "compositional_filters"])
def test_the_defaults_cut_a_third_of_the_gap_and_keep_half_the_lead(key, sample_rows):
    seen, unseen = sample_rows

    def gap_and_lead(strength):
        method = CATALOGUE[key].estimator_class()(strength=strength)
        decided = method.fit(seen.X, seen.y, sensitive_features=seen.sensitive).predict(unseen.X)
        one_answer = max(unseen.y.mean(), 1 - unseen.y.mean())
        rates = unseen.sum_by_group(decided) / unseen.sum_by_group()
        return np.ptp(rates), (decided == unseen.y).mean() - one_answer

    (gap, lead), (new_gap, new_lead) = gap_and_lead(0), gap_and_lead(CATALOGUE[key].strength)
    assert new_gap < 2 / 3 * gap
    assert new_lead > lead / 2


def analysis_of(frame, *steps):
    roles = Roles(sensitive=("sex",), label="hired", positive=("1",))
    return Analysis(read_table(frame), Study(roles=roles).with_steps(*steps))


def test_a_study_maps_and_probes_the_representation_inside_other_mitigators():
    many, hired = applicants(10_000, 2)
    analysis = analysis_of(many.assign(hired=hired), Step.of("laftr", 1), Step.of("reweighing"))
    found = {given: by_column["sex"] for given, by_column in leaks(analysis).items()}
    # Two normal distributions two deviations apart have an AUC of 0.921.
    assert found["Other columns"].auc == pytest.approx(0.921, abs=0.03)
    assert found["After"].high < found["Before"].low
    before, after = (
        np.ptp(code_map(a).groupby("group").across.mean()) for a in (analysis.baseline, analysis)
    )
    assert after < before / 2
    chart, _ = SECTION.blocks(analysis)
    assert chart.table.AUC.tolist() == [round(leak.auc, 3) for leak in found.values()]


@pytest.mark.parametrize("steps", [(), (Step.of("reweighing"),), (Step.of("laftr", 0),)])
def test_there_is_nothing_to_show_without_a_representation(steps):
    analysis = analysis_of(X.assign(hired=Y), *steps)
    assert representing_step(analysis) is None
    assert not list(SECTION.blocks(analysis))
