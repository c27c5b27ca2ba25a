import csv
import hashlib
import io
import runpy
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import fairdash
from fairdash.report.document import as_html, contents, tables_in, zipped
from fairdash.report.script import study_script
from fairdash.report.spreadsheet import as_csv
from fairdash.study.saving import dump_study, load_study
from fairdash.study.study import Step
from tests.driving import app_test

VERSION_1 = Path(__file__).with_name("study-v1.json")
GROUPS = {"Female": "<b>%{x}</b>", "Male": "=1+1 **m**"}
COLUMNS = {"sex": "</script><i>sex", "hired": '"""\'{hired}', "skill": "=[a](b)"}


def run_script(result, data, folder, monkeypatch):
    script = folder / "repeat.py"
    script.write_text(study_script(result.analysis), encoding="utf-8")
    monkeypatch.setattr(sys, "argv", [str(script), str(data)])
    return runpy.run_path(str(script))


@pytest.fixture(scope="module")
def marked_up(applicants, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "people.csv"
    frame = applicants.replace({"sex": GROUPS, "name": {"Person 1": "person 0"}})
    frame.rename(columns=COLUMNS).to_csv(path, index=False)
    roles = {"label": COLUMNS["hired"], "sensitive": COLUMNS["sex"], "drop": "name"}
    result = fairdash.train(path, **roles, mitigate="threshold_optimizer")
    return path, result, contents(result.analysis)


def test_a_version_1_study_opens_and_its_script_repeats_it(applicants, tmp_path, monkeypatch):
    applicants.to_csv(data := tmp_path / "people.csv", index=False)
    result = fairdash.train(data, study=VERSION_1)
    assert result.analysis.study.mitigators == (Step.of("reweighing", 0.5, resample=True),)
    warning, *notes = result.to_dict()["notes"][:]
    assert "other data" in warning
    names = run_script(result, data, tmp_path, monkeypatch)
    assert names["result"].analysis.study == replace(result.analysis.study, data="")
    assert names["figures"]["notions"] == result.to_dict()["notions"]
    assert names["figures"]["notes"] == notes
    assert set(names["pipeline"].predict(applicants)) == {0, 1}


def test_text_stays_text_in_the_script(marked_up, tmp_path, monkeypatch):
    path, result, _ = marked_up
    assert run_script(result, path, tmp_path, monkeypatch)["figures"] == result.to_dict()


def test_text_stays_text_in_every_csv(marked_up):
    _, result, filled = marked_up
    archive = zipfile.ZipFile(io.BytesIO(zipped(tables_in(filled))))
    files = [*map(archive.read, archive.namelist()), as_csv(result.decisions())]
    rows = (row for file in files for row in csv.reader(io.StringIO(file.decode("utf-8-sig"))))
    cells = {cell for row in rows for cell in row}
    assert {"'" + GROUPS["Male"], GROUPS["Female"], "'" + COLUMNS["skill"]} <= cells
    assert not any(cell.startswith("=") for cell in cells)


def test_the_report_names_its_file_and_nobody_in_it(marked_up):
    path, result, filled = marked_up
    page = as_html(result.analysis, filled)
    assert hashlib.sha256(path.read_bytes()).hexdigest() in page
    assert "person 0" not in page.lower()
    assert [filled[0][0], filled[-1][0]] == ["Findings", "Method and limits"]


def test_the_report_draws_offline_and_text_stays_text(marked_up, browser, tmp_path):
    _, result, filled = marked_up
    (file := tmp_path / "report.html").write_text(as_html(result.analysis, filled), "utf-8")
    with browser.new_context(offline=True) as context:
        page, problems = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith("http") and problems.append(r.url))
        page.goto(file.as_uri())
        assert page.locator(".js-plotly-plot").count() == page.locator("figure").count() > 2
        assert COLUMNS["sex"] in page.inner_text("header")
        assert not page.locator("b, i").count()
        drawn = " ".join(page.locator("figure").nth(1).locator("svg text").all_text_contents())
        assert all(name in drawn for name in GROUPS.values())
        assert page.evaluate("document.body.scrollWidth") <= 681
        with page.expect_download() as saving:
            page.get_by_text("Save as PNG").first.click()
        assert Path(saving.value.path()).read_bytes().startswith(b"\x89PNG")
        assert not problems


def test_reopening_notices_other_data(applicants):
    def reopened(app, content):
        app.session_state["takeaway"] = "Save or reopen"
        app.run().file_uploader("saved-study").set_value(("s.json", content, "application/json"))
        app.session_state["takeaway"] = "Save or reopen"
        return app.run()

    saved = load_study(VERSION_1.read_bytes())
    content = applicants.to_csv(index=False).encode()
    audit = replace(saved.unmitigated(), roles=replace(saved.roles, label=None, decision="hired"))
    app = app_test("report", upload=("people.csv", content), study=audit)
    assert "other data" in reopened(app, VERSION_1.read_bytes()).warning[0].value
    assert app.session_state.visitor.study == saved
    own = replace(saved, data=app.session_state.visitor.table.fingerprint)
    assert reopened(app, dump_study(own)).success
    unfit = replace(saved, roles=replace(saved.roles, label="absent"))
    assert "nothing was changed" in reopened(app, dump_study(unfit)).error[0].value
    assert app.session_state.visitor.study.roles == saved.roles
