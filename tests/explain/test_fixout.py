import numpy as np
import pytest

from fairdash.mitigators.hybrid.fixout import FixOut
from fairdash.mitigators.pre.unawareness import Unawareness
from fairdash.models.model import Model


@pytest.fixture(scope="module")
def hired(applicants):
    return (applicants["hired"] == "yes").to_numpy(dtype=int)


@pytest.fixture(scope="module")
def fitted(people, hired):
    def fit(sensitive=("sex",), **settings):
        return FixOut(**settings).fit(people, hired, sensitive_features=people[list(sensitive)])

    return fit


@pytest.mark.parametrize("explainer", ["lime", "shap"])
def test_it_drops_the_sensitive_column_and_its_proxy(fitted, people, explainer):
    model = fitted(explainer=explainer, submodular=True, drop_correlated=True)
    assert model.dropped_ == ["sex", "club"]
    swapped = people.assign(sex=people["sex"][::-1].array, club=people["club"][::-1].array)
    np.testing.assert_array_equal(model.predict_proba(people), model.predict_proba(swapped))


def test_with_one_column_and_no_proxies_it_is_unawareness_and_says_so(fitted, people, hired):
    model = fitted()
    unaware = Unawareness().fit(people, hired, sensitive_features=people[["sex"]])
    np.testing.assert_allclose(model.predict_proba(people), unaware.predict_proba(people))
    assert "same as unawareness" in model.notes_[0]


def test_a_model_that_is_not_flagged_stays_and_it_says_so(fitted, people, hired):
    model = fitted(k=1)
    plain = Model().fit(people, hired)
    np.testing.assert_array_equal(model.predict_proba(people), plain.predict_proba(people))
    assert "nothing to drop" in model.notes_[0]


def test_the_simple_average_is_the_mean_of_the_copies(fitted, people, hired):
    model = fitted(["sex", "town"])
    copies = [people.drop(columns=gone) for gone in (["sex"], ["town"], ["sex", "town"])]
    expected = np.mean([Model().fit(X, hired).predict_proba(X) for X in copies], axis=0)
    np.testing.assert_allclose(model.predict_proba(people), expected)
    assert model.dropped_ == []


def test_dropping_a_more_important_column_earns_more_weight(fitted):
    model = fitted(["sex", "town"], average="weighted")
    importance = model.ranking_.set_index("feature")["importance"]
    scaled = (importance[["sex", "town"]] - importance.min()) / np.ptp(importance)
    np.testing.assert_allclose(model.weights_, np.append(scaled, 1) / (1 + scaled.sum()))


def test_the_learned_average_keeps_the_accuracy(fitted, people, hired):
    model = fitted(["sex", "town"], average="learned", automatic_k=True)
    plain = Model().fit(people, hired)
    assert model.combiner_.coef_.shape == (1, len(model.members_))
    assert (model.predict(people) == hired).mean() > (plain.predict(people) == hired).mean() - 0.02
