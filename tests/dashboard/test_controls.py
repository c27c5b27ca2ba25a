"""The sidebar and the state behind it, without a browser."""

import subprocess
import sys
import threading

import pytest

from fairdash import cache
from fairdash.data.samples import SAMPLES
from fairdash.paths import APP_FOLDER
from fairdash.study import fitting
from fairdash.study.study import Step, Study
from fairdash.ui import preparing, warming
from tests.driving import app_test
from tests.people import people

UPLOAD = "people.csv", people(300).to_csv(index=False).encode()


def study(app):
    return app.session_state.visitor.study


def errors(app):
    assert not app.exception
    return " ".join(error.value for error in app.error).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize("key", ["hiring", "berkeley", "german"])
def test_a_sample_opens_finished(key):
    app = app_test(sample=key)
    assert study(app).roles == SAMPLES[key].roles
    assert not errors(app)
    assert len(app.get("plotly_chart")) >= 2


def test_bad_input_is_a_message_and_the_other_choices_stay():
    app = app_test(upload=UPLOAD)
    app.toggle("mitigator-reweighing").set_value(True).run()
    app.multiselect("role-positive").set_value(["yes", "no"]).run()
    assert "only one class" in errors(app)
    app.multiselect("role-positive").set_value(["no"]).run()
    app.multiselect("role-sensitive").set_value([]).run()
    assert "at least one sensitive column" in errors(app)
    app.multiselect("role-sensitive").set_value(["job"]).run()
    assert not errors(app)
    assert (study(app).mitigators, study(app).roles.positive) == ((Step.of("reweighing"),), ("no",))


@pytest.mark.parametrize("content", [b"", b"a,b\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"])
def test_a_file_that_is_no_table_is_a_message(content):
    assert errors(app_test(upload=("file.csv", content)))


def test_a_numeric_label_gets_a_cut_and_a_numeric_group_gets_bands():
    app = app_test(upload=UPLOAD)
    app.selectbox("role-label").set_value("skill").run()
    app.number_input("role-at_least").set_value(0.5).run()
    app.multiselect("role-sensitive").set_value(["years"]).run()
    app.text_input("bands-years").set_value("20, 10").run()
    dataset = app.session_state.visitor.analysis.dataset
    assert dataset.compared == ("under 10", "10 to under 20", "20 or more")
    assert (dataset.label == (dataset.frame["skill"] >= 0.5)).all()


def test_an_audit_disables_what_retrains_and_says_why():
    app = app_test(upload=UPLOAD)
    app.toggle("mitigator-reweighing").set_value(True).run()
    app.selectbox("mode").set_value("decision").run()
    toggle = app.toggle("mitigator-reweighing")
    assert (toggle.value, toggle.disabled, errors(app)) == (False, True, "")
    assert "an audit has none to train" in toggle.help
    assert study(app).roles.decision == "hired"


def test_more_methods_are_searched_and_filtered():
    app = app_test(upload=UPLOAD)

    def offered():
        app.session_state["more-methods"] = True
        return {toggle.key.removeprefix("mitigator-") for toggle in app.run().toggle}

    assert {"reject_option", "laftr", "dro"} <= offered()
    app.multiselect("method-situation").set_value(["Groups are not recorded"])
    assert {"reject_option", "laftr", "dro"} & offered() == {"dro"}
    app.text_input("method-search").set_value("no such method")
    assert "dro" not in offered()


def test_releasing_a_visitor_empties_their_part_of_the_cache():
    visitor = app_test(upload=UPLOAD).session_state.visitor
    fingerprint = visitor.table.fingerprint
    assert any(owner == fingerprint for owner, _ in cache._results)
    visitor.release()
    assert not any(owner == fingerprint for owner, _ in cache._results)
    assert (visitor.table, visitor.upload, visitor.analysis) == (None, None, None)


def test_one_click_audits_the_column_that_a_model_was_trained_on():
    app = app_test(upload=UPLOAD)
    assert study(app).roles.label == "hired"
    app.button("audit-instead").click().run()
    assert not errors(app)
    assert (study(app).roles.decision, study(app).roles.label) == ("hired", None)
    assert "audit-instead" not in [button.key for button in app.button]


@pytest.mark.parametrize("page", ["classroom", "people", "explanations"])
def test_a_page_that_needs_a_model_offers_to_train_one(page):
    compas = SAMPLES["compas"]
    app = app_test(page, sample="compas", study=Study(roles=compas.audit_roles))
    app.button("train-instead").click().run()
    assert not errors(app)
    assert study(app).roles == compas.roles


def test_idle_time_warms_the_next_toggles(monkeypatch):
    monkeypatch.setattr(warming, "QUIET_SECONDS", 0)
    warmer, warmed = warming.Warmer(), []
    analysis = app_test(upload=UPLOAD).session_state.visitor.analysis
    warmer.suggest(analysis, lambda next_one: warmed.append(next_one.study.mitigators[0].key))
    with warmer.yielding():
        assert not warmer.grant_one()
    while warmer.grant_one():
        pass
    assert {"reweighing", "threshold_optimizer"} <= set(warmed)


def test_a_prepared_room_fits_nothing_for_the_toggles_in_view(monkeypatch, capsys):
    def just_two(study):
        return (mix for mix in warming.every_mix(study) if all(s in steps for s in mix.stack))

    steps = Step.of("reweighing"), Step.of("threshold_optimizer")
    monkeypatch.setattr(preparing, "every_mix", just_two)
    preparing.prepare_room(threading.Event())
    assert preparing.READY in capsys.readouterr().out
    monkeypatch.setattr(fitting, "offload", None)
    app = app_test()
    for step in steps:
        app.toggle(f"mitigator-{step.key}").set_value(True).run()
    assert not errors(app)
    assert study(app).mitigators == steps


def test_opening_the_dashboard_does_not_import_jax():
    code = (
        "import sys; from tests.driving import app_test; app_test(sample='german');"
        "assert not {'jax', 'shap', 'lime', 'fairlearn'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER).returncode == 0
