from dataclasses import replace

import numpy as np

import fairdash
from benchmarks.frontier import adult, promises
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.study import fitting, promising
from fairdash.study.analysis import Analysis
from fairdash.study.planning import Wishes
from fairdash.study.study import Study

THRESHOLDS = Wishes(methods=("threshold_optimizer",))
STUDY = Study(roles=Roles(sensitive=("group",), label="hired"))


def test_three_points_hold_on_adult_at_little_cost():
    made = list(promises(adult(), 0.03, range(3), THRESHOLDS))
    assert all(promise.supported and promise.held for promise in made)
    assert np.mean([promise.result.quality.value for promise in made]) >= 0.833


def test_the_rows_reported_have_no_part_in_the_choice(people):
    analysis = Analysis(read_table(people(1000)), STUDY)
    _, unseen = fitting.splits(analysis)[0]
    frame = analysis.table.frame.copy()
    frame.loc[unseen, "skill"] *= -3
    altered = Analysis(replace(analysis.table, frame=frame, fingerprint="altered"), STUDY)
    one, other = (promising._choose(a, 0, 0.15, THRESHOLDS).trial for a in (analysis, altered))
    assert one == other and one.study.mitigators


def test_on_a_small_table_each_fold_keeps_its_own_choice(people):
    analysis = Analysis(read_table(people(1000)), STUDY)
    promise = promising.keep_gap_under(analysis, 0.15, THRESHOLDS)
    for split, (_, unseen) in enumerate(fitting.splits(analysis)):
        own = analysis.with_study(promising._choose(analysis, split, 0.15, THRESHOLDS).trial.study)
        assert (promise.analysis.outcomes.decision == own.outcomes.decision)[unseen].all()
    assert promise.analysis.baseline.study == STUDY


def test_too_few_rows_give_the_tightest_promise_instead(people, tmp_path):
    options = {"label": "hired", "sensitive": "group", "method": "threshold_optimizer"}
    saved = tmp_path / "study.json"
    result = fairdash.compare(people(400), **options, max_gap=0.01, save_study=saved)
    figures = result.to_dict()
    assert not figures["promise"]["supported"]
    assert "cannot support" in figures["notes"][0]
    assert figures["mitigate"] == figures["promise"]["mitigate"]
    assert "choices" not in saved.read_text()
    again = fairdash.compare(people(400), **options, max_gap=figures["promise"]["bound"])
    assert again.to_dict()["promise"]["supported"]
    assert "Methods compared" in again.report()
