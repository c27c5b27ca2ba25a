import pandas as pd
import pytest

from fairdash.data.roles import Roles
from fairdash.study.study import Step, Study
from tests.driving import app_test

ROLES = Roles(sensitive=("sex", "town"), label="hired", positive=("yes",), keep=("joined",))
STUDY = Study(roles=ROLES, mitigators=(Step.of("threshold_optimizer"),))


@pytest.fixture(scope="module")
def upload(applicants):
    """With dates, missing values and a name that looks like markup."""
    frame = applicants[:400].rename(columns={"club": "*club* <b>"})
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.index % 90, unit="D")
    for step, name in enumerate(["years", "joined", "town", "*club* <b>"]):
        frame[name] = frame[name].mask(frame.index % (7 + step) == 0)
    return "applicants.csv", frame.to_csv(index=False).encode()


def text_after(app, **choices):
    for key, value in choices.items():
        app.session_state[key.replace("_", "-")] = value
    app.run()
    assert not app.exception, app.exception
    assert not app.error, app.error[0].value
    shown = [*app.main.markdown, *app.main.info, *app.main.caption]
    return " ".join(part.value for part in shown).replace("\\", "").replace("\u2060", "")


def test_every_view_of_the_explanations_page(upload):
    app = app_test("explanations", upload=upload, study=STUDY)
    assert "by LIME" in text_after(app, explained_rows=True)
    for column in ("joined", "*club* <b>"):
        shown = text_after(app, explanation_view="Column by column", effects_column=column)
        assert f"The pull of {column}" in shown
    assert "The largest share" in text_after(app, explanation_view="What makes the gap")
    shown = text_after(app, explanation_view="Proxies", try_drop="*club* <b>")
    assert "*club* <b> alone reaches" in shown
    app.button(key="keep-dropped").click()
    text_after(app, explanation_view="Proxies")
    assert app.session_state.visitor.study.roles.drop == ("*club* <b>",)


def test_every_view_of_the_people_page(upload):
    app = app_test("people", upload=upload, study=STUDY)
    # The first row has a missing number, date, category and group.
    assert "most, by" in text_after(app, telling="Any row")
    assert "→" not in text_after(app, person_view="What would flip it")
    assert "and this person is" in text_after(
        app, telling="Changed by mitigation", person_view="What would flip it"
    )
    assert "closest people" in text_after(app, person_view="Look-alikes in other groups")
    assert "had their sex been different" in text_after(app, person_view="Counterfactual twin")
    assert "The worst pairs" in text_after(app, people_view="Similar people", likeness=True)


def test_an_edit_moves_the_decision_and_can_be_undone(upload):
    app = app_test("people", upload=upload, study=STUDY)
    seen = ""
    for skill in (-9.0, 9.0):
        next(field for field in app.number_input if field.label == "skill").set_value(skill)
        seen += text_after(app, person_view="What would flip it")
    assert "→ 0.0%" in seen
    assert "→ 100.0%" in seen
    assert "was " in seen
    app.button(key="undo").click()
    assert "→" not in text_after(app, person_view="What would flip it")


@pytest.mark.parametrize("sample", ["hiring", "berkeley"])
def test_an_audit_shows_look_alikes_and_says_that_there_is_no_model(sample):
    app = app_test("people", sample=sample)
    assert "closest people" in text_after(app)
    assert "no model to ask" in text_after(app, people_view="Similar people")
    assert "no model to explain" in text_after(app_test("explanations", sample=sample))
