"""Each task from end to end: Python, command line, report, script and page."""

import json
import runpy
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

import fairdash
from benchmarks import made_up
from fairdash.cli.commands import app
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.progress import watching
from fairdash.report.script import study_script
from fairdash.study.study import Study
from fairdash.tasks.kinds import MADE_UP, TASKS
from fairdash.ui.takeaway import reopen
from tests.driving import app_test

CASES = {
    "regression": (
        "applicants",
        "quantile_matching",
        {"sensitive": "sex", "label": "later_rating"},
    ),
    "ranking": ("applicants", "prefix_quota", {"sensitive": "sex", "label": "later_rating"}),
    "clustering": ("customers", "fairlets", {"sensitive": "sex"}),
    "matching": (
        "reviews",
        "fair_flow",
        {"reviewer": "reviewer", "item": "paper", "affinity": "affinity"},
    ),
}


def case(task):
    name, method, columns = CASES[task]
    return getattr(made_up, name)(), {"task": task, "mitigate": method, **columns}


@pytest.mark.parametrize("task", CASES)
def test_python_command_line_saved_study_and_script_agree(task, tmp_path, monkeypatch, capsys):
    frame, options = case(task)
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    result = fairdash.train(path, save_study=tmp_path / "study.json", **options)
    figures, fairness = result.to_dict(), TASKS[task].tradeoff[0]
    assert figures[fairness] != figures["baseline"][fairness]
    assert fairdash.train(path, study=tmp_path / "study.json").to_dict() == figures

    command = ["train", str(path), *(f"--{name}={value}" for name, value in options.items())]
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout) == figures
    printed = CliRunner().invoke(app, command).stdout
    assert figures["headline"] in printed
    assert f"{fairness}: " in printed

    (script := tmp_path / "repeat.py").write_text(study_script(result.analysis), encoding="utf-8")
    monkeypatch.setattr(sys, "argv", [str(script), str(path)])
    runpy.run_path(str(script))
    assert f"{fairness} {figures[fairness]}" in capsys.readouterr().out


@pytest.mark.parametrize("task", CASES)
def test_the_report_holds_totals_and_keeps_text_as_text(task):
    frame, options = case(task)
    html = fairdash.train(frame.replace("Female", "<img src=x>"), **options).report()
    assert "Fairness against quality" in html
    assert "Fingerprint, as read" in html
    for absent in ("could not be worked out", "<img src=x>", "A0001", "Reviewer 1"):
        assert absent not in html


@pytest.mark.parametrize("task", CASES)
def test_progress_is_reported(task):
    (frame, options), heard = case(task), set()
    with watching(lambda share, text: heard.add(text)):
        fairdash.train(frame[1:], **options)
    assert heard - {"Working"}


@pytest.mark.parametrize("task", CASES)
def test_the_page_answers_a_toggle_and_takes_an_upload(task):
    (frame, options), page = case(task), app_test(TASKS[task].title.lower())
    assert ("made up" in page.main.caption[0].value) == (TASKS[task].sample.credit == MADE_UP)
    page.toggle(key=f"mitigator-{options['mitigate']}").set_value(True).run()
    assert not page.exception
    assert "→" in page.metric[0].value
    assert page.session_state.visitor.study.mitigators == (), "the main study is left alone"

    upload = "mine.csv", frame[10:].to_csv(index=False).encode(), "text/csv"
    page.file_uploader(key=f"{task}-upload").set_value(upload).run()
    page.toggle(key=f"mitigator-{options['mitigate']}").set_value(True).run()
    assert not page.exception
    assert not page.error
    assert "→" in page.metric[0].value
    mine = page.session_state.visitor.by_task[task]
    assert len(mine.table.frame) == len(frame) - 10
    page.session_state.visitor.leave()
    assert mine.table is None


@pytest.mark.parametrize(
    "key", [e.key for e in CATALOGUE.values() if "regression" in e.tasks and not e.own_model]
)
def test_every_method_for_amounts_runs_with_its_defaults(key):
    frame, options = case("regression")
    figures = fairdash.train(frame, **options | {"mitigate": key}).to_dict()
    assert figures["rmse"] < figures["constant_rmse"]


def test_the_outcome_can_become_the_amount_to_examine_and_back():
    page = app_test("amounts")
    page.selectbox(key="regression-score").set_value("first_year_grade").run()
    assert page.main.subheader[0].value.startswith("The mean first")
    assert page.selectbox(key="regression-label").value == ""
    page.selectbox(key="regression-label").set_value("first_year_grade").run()
    assert page.main.subheader[0].value.startswith("The mean predicted")


def test_the_methods_page_leads_to_a_task_s_own_page():
    page = app_test("methods", sample="german")
    page.button(key="about-fairlets").click().run()
    assert "Try it on the Segments page" in [button.label for button in page.main.button]


def test_a_task_s_study_does_not_replace_the_yes_or_no_one():
    kind, text = reopen(Study(task="matching"))
    assert (kind, "--study" in text) == ("error", True)


def test_amounts_are_explained():
    frame, options = case("regression")
    figures = fairdash.train(frame, explain="shap", drop="screening_score", **options).to_dict()
    assert figures["baseline"]["ranking"][0]["feature"] == "test"


@pytest.mark.parametrize("name", ["applicants", "customers", "reviews"])
def test_a_made_up_sample_is_what_its_generator_makes(name):
    (sample,) = (task.sample for task in TASKS.values() if task.sample.key == name)
    made = getattr(made_up, name)()
    pd.testing.assert_frame_equal(pd.read_csv(sample.path), made, check_dtype=False)
    assert "made up" in sample.title


@pytest.mark.parametrize(
    ("task", "wrong", "message"),
    [
        ("regression", {"task": "sorting"}, "There is no task sorting"),
        ("regression", {"task": "classification"}, "It is for regression"),
        ("regression", {"label": "applicant_id"}, "must hold numbers"),
        ("regression", {"top": 5}, "It is for --task ranking"),
        ("regression", {"subgroups": True}, "yes-or-no decisions only"),
        ("regression", {"epsilon": 1, "mitigate": None}, "yes-or-no"),
        ("ranking", {"top": 301}, "from 1 to 300 places"),
        ("ranking", {"label": None}, "Choose a score"),
        ("ranking", {"explain": "lime"}, "can be explained"),
        ("clustering", {"clusters": 1}, "from 2 to 50"),
        ("clustering", {"drop": ["income", "visits_a_year", "basket"]}, "No column is left"),
        ("matching", {"item": None}, "three columns"),
        ("matching", {"item": "reviewer"}, "three different columns"),
        ("matching", {"min_load": 4, "max_load": 3}, "above the most"),
    ],
)
def test_bad_input_is_refused_with_its_cause(task, wrong, message):
    frame, options = case(task)
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.train(frame, **options | wrong)
