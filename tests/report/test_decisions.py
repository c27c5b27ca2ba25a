import numpy as np
import pandas as pd
import pytest

import fairdash

ADDED = ["fairdash_score", "fairdash_chance", "fairdash_decision"]


def test_evaluated_decisions_add_up_to_the_figures(trained, applicants):
    rows = trained.decisions()
    assert rows["name"].tolist() == applicants["name"][rows["fairdash_row"] - 1].tolist()
    for group, counts in trained.to_dict()["groups"].items():
        chances = rows["fairdash_chance"][rows["sex"] == group]
        assert chances.sum() == pytest.approx(counts["selected"])


def test_a_second_file_may_be_saved_another_way(trained, applicants):
    expected = trained.decide(applicants)[ADDED]
    other = applicants.drop(columns="hired").iloc[::-1, ::-1].rename(columns=str.upper)
    other["SEX"] = other["SEX"].str.lower() + " "
    decided = trained.decide(other.to_csv(index=False, sep=";", decimal=",").encode("utf-16"))
    pd.testing.assert_frame_equal(decided[ADDED][::-1].reset_index(drop=True), expected)


def test_codes_that_became_numbers_are_the_same_codes(trained, applicants):
    coded = applicants[applicants["branch"] != "North"]
    decided = trained.decide(coded.assign(branch=coded["branch"].astype(int)))
    pd.testing.assert_frame_equal(decided[ADDED], trained.decide(coded)[ADDED])


def test_no_row_vanishes_and_no_column_is_overwritten(trained):
    new = pd.DataFrame(
        {
            "sex": ["Other", None, "Male"],
            "branch": ["007", "007", "Moon"],
            "skill": [3.0, None, -3.0],
            "Fairdash_Decision": list("xyz"),
        },
        index=[7, 7, 2],
    )
    decided = trained.decide(new)
    pd.testing.assert_frame_equal(decided[new.columns], new)
    assert decided["fairdash2_decision"].tolist()[::2] == [1, 0]
    assert ["group" in note for note in decided["fairdash2_note"]] == [True, True, False]
    assert len(decided.attrs["notes"]) == 3


def test_only_columns_that_matter_are_needed(trained, applicants):
    with pytest.raises(fairdash.InputError, match="lacks sex"):
        trained.decide(applicants.drop(columns="sex"))
    blind = fairdash.train(applicants, label="hired", sensitive="sex", mitigate="unawareness")
    without = blind.decide(applicants.drop(columns="sex"))
    assert without["fairdash_score"].equals(blind.decide(applicants)["fairdash_score"])


def test_a_missing_score_is_no_refusal(applicants):
    audit = fairdash.audit(applicants, score="skill", threshold=0, sensitive="sex")
    decided = audit.decide(pd.DataFrame({"skill": [1, np.nan, -1]}))
    assert decided["fairdash_decision"].tolist() == [1, pd.NA, 0]
    with pytest.raises(fairdash.InputError, match="no rule"):
        fairdash.audit(applicants, decision="hired", sensitive="sex").decide(applicants)
