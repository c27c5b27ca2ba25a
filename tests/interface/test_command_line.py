import json
import subprocess
import sys

import pytest

import fairdash
from fairdash.cli import main
from fairdash.data.samples import SAMPLES
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.paths import APP_FOLDER
from tests.people import people

COMPAS = [
    *("audit", str(SAMPLES["compas"].path), "--label", "two_year_recid", "--sensitive", "race"),
    *("--score", "decile_score", "--threshold", "5", "--harmful"),
]


@pytest.fixture
def run(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["fairdash", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return command


def test_audit_gives_propublicas_tables(run):
    status, out, err = run(*COMPAS, "--json")
    assert (status, err) == (0, "")
    assert json.loads(out)["groups"]["Caucasian"] == {
        "n": 2454, "selected": 854, "tp": 505, "fp": 349, "fn": 461, "tn": 1139,
    }  # fmt: skip


def test_train_prints_what_python_returns(run, tmp_path):
    people(300).to_csv(path := tmp_path / "people.csv", index=False)
    roles = ["--label", "HIRED", "--sensitive", "group", "--sensitive", "job", "--explain", "shap"]
    stack = ["--mitigate", "reweighing=0.5", "--mitigate", "threshold_optimizer"]
    expected = fairdash.train(
        path,
        label="hired",
        sensitive=["group", "job"],
        explain="shap",
        mitigate={"reweighing": 0.5, "threshold_optimizer": None},
    ).to_dict()
    assert json.loads(run("train", path, *roles, *stack, "--json")[1]) == expected
    assert set(expected["by_column"]) == {"group", "job"}
    readable = run("train", path, *roles, *stack)[1]
    assert (
        f"{expected['accuracy']:.1%} (baseline {expected['baseline']['accuracy']:.1%})" in readable
    )


def test_bad_input_is_one_message_and_status_two(run):
    status, out, err = run(*COMPAS, "--given", "court")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert 'no column "court"' in err


@pytest.mark.parametrize(
    ("notion", "status"),
    [
        ("equalized_odds", 1),
        ("overall_accuracy_equality", 0),
        ("conditional_statistical_parity", 2),
    ],
)
def test_fail_on(run, notion, status):
    assert (
        run(*COMPAS, "--groups", "race=Caucasian|African-American", "--fail-on", notion)[0]
        == status
    )


def test_a_saved_study_runs_again_and_notices_other_data(run, tmp_path):
    saved, other = tmp_path / "study.json", tmp_path / "other.csv"
    first = run(*COMPAS, "--json", "--save-study", saved)[1]
    assert run(*COMPAS[:2], "--study", saved, "--json")[1] == first
    other.write_text("".join(SAMPLES["compas"].path.read_text().splitlines(True)[:500]))
    assert "saved with other data" in run("audit", other, "--study", saved)[1]


def test_the_data_file_is_never_overwritten(run, tmp_path):
    people(50).to_csv(path := tmp_path / "people.csv", index=False)
    before = path.read_bytes()
    options = ["--decision", "hired", "--sensitive", "group", "--decisions", path]
    assert run("audit", path, *options)[0] == 2
    assert path.read_bytes() == before


def test_names_are_not_read_as_markup(run, tmp_path):
    frame = people(50).replace({"a": "[bold]a[/red]", "b": "\x9b31mb"})
    frame.to_csv(path := tmp_path / "people.csv", index=False)
    out = run("audit", path, "--decision", "hired", "--sensitive", "group")[1]
    assert "[bold]a[/red]" in out
    assert "\x9b" not in out


def test_methods_lists_the_catalogue(run):
    assert [method["key"] for method in json.loads(run("methods", "--json")[1])] == list(CATALOGUE)
    assert "threshold_optimizer" in run("methods")[1]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["train", "--help"], "pandas"), (["methods"], "sklearn"), (COMPAS, "sklearn")],
)
def test_a_command_loads_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "fairdash", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True, cwd=APP_FOLDER)
    assert f" {unwanted}\n" not in imports.stderr
