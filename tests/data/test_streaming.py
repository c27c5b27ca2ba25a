"""An audit that counts a file in parts gives the figures of one that holds it."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.data import limits
from fairdash.data.reading import blocks, parts
from fairdash.data.streaming import too_large_to_hold
from fairdash.errors import InputError

ROWS = 1_500
SCORE_NOTIONS = 4


def people():
    random = np.random.default_rng(0)
    score = random.random(ROWS).round(4)
    score[::50] = 0.5
    return pd.DataFrame(
        {
            "sex": random.choice(
                ["Female", "Male", "female ", None], ROWS, p=[0.4, 0.5, 0.08, 0.02]
            ),
            "age": random.geometric(0.08, ROWS) + 17,
            "pay": np.where(
                random.random(ROWS) < 0.03, np.nan, random.gamma(9, 500, ROWS).round(2)
            ),
            "start": pd.Timestamp(2020, 1, 1)
            + pd.to_timedelta(random.integers(900, size=ROWS), "D"),
            "score": np.where(random.random(ROWS) < 0.02, np.nan, score),
            "decile": np.ceil(score * 10),
            "able": (random.random(ROWS) < score) * 1,
            "hired": random.choice(["yes", "no", "No.", "NA"], ROWS, p=[0.4, 0.5, 0.05, 0.05]),
            "people": random.integers(4, size=ROWS),
            "note": random.choice(["fine", "one;\ntwo"], ROWS, p=[0.95, 0.05]),
        }
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("large"), people()
    frame.astype({"score": "float32"}).to_parquet(folder / "parquet", row_group_size=400)
    frame.loc[ROWS - 200 :: 9, "sex"] = "Männlich, überwiegend"
    top, bottom = (
        part.to_csv(
            sep=";", decimal=",", date_format="%d.%m.%Y", index=False, lineterminator="\r\n"
        )
        for part in (frame[:700], frame[700:])
    )
    between = ";;;;;;;;;\r\nMale;31\r\nMale;40;k. A.;;#NV;1;1;yes;1;\r\n"
    text = f"Bewerbungen\r\n\r\n{top}{between}{bottom}Summe;;1234,5;;;;;;;\r\n\r\nQuelle: HR\r\n"
    for encoding in ("cp1252", "utf-16"):
        (folder / encoding).write_bytes(text.encode(encoding))
    frame.sort_values("score").to_csv(folder / "sorted", index=False)
    return folder


@pytest.fixture
def streamed(monkeypatch):
    def audit(path, **options):
        with monkeypatch.context() as patch:
            patch.setattr(limits, "STREAMED_ROWS", 0)
            patch.setattr(blocks, "BLOCK_BYTES", 12_000)
            patch.setattr(parts, "HEAD_BYTES", 12_000)
            patch.setattr(parts, "BATCH_ROWS", 400)
            return fairdash.audit(path, **options)

    return audit


def flat(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, part in items for at, leaf in flat(part, f"{path}/{key}").items()}


DECISIONS = {"sensitive": "sex", "decision": "hired", "label": "able"}
SCORES = {"sensitive": "sex", "score": "score", "threshold": 0.5, "label": "able"}
FILTERS = {"where": ["pay > 3000", "start <= 2021-06-30", "hired != yes"]}
BANDS = {"sensitive": "pay", "bands": "pay=3500|5000", "merge": "pay:under 3500=low"}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cp1252", DECISIONS | {"sensitive": ["sex", "age"]}),
        ("cp1252", SCORES | FILTERS),
        ("utf-16", SCORES | {"score": "decile", "threshold": 6, "count": "people", "given": "age"}),
        ("sorted", SCORES | {"label": "pay", "at_least": 4000}),
        ("parquet", SCORES | FILTERS),
        ("parquet", DECISIONS | BANDS),
    ],
)
def test_the_figures_are_those_in_memory(files, streamed, name, options):
    options = options | {"ragged": "skip"}
    held, result = fairdash.audit(files / name, **options), streamed(files / name, **options)
    assert result.analysis.table.sha256 == held.analysis.table.sha256
    held, counted = held.to_dict(), result.to_dict()
    note = counted["notes"].pop(0)
    assert "read in parts" in note
    lost = set(held["notions"]) - set(counted["notions"])
    assert len(lost) == SCORE_NOTIONS * (options.get("score") == "score")
    for key in lost:
        assert key in note
        assert "every score" in counted["unavailable"].pop(key)
        del held["notions"][key]
    # In memory, the columns that the audit does not read are reported on too.
    assert set(counted.pop("notes")) <= set(held.pop("notes"))
    wanted = {at: leaf for at, leaf in flat(held).items() if not (lost and "/smd" in at)}
    assert flat(counted) == pytest.approx(wanted)


def test_amounts_do_not_make_every_row_differ(tmp_path, streamed):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": ["F", "M"] * 10_000, "score": random.random(20_000)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    result = streamed(tmp_path / "a.csv", sensitive="sex", score="score", threshold=0.9)
    assert len(result.analysis.table.frame) < 250
    chosen = frame[frame["score"] >= 0.9]["sex"].value_counts().to_dict()
    assert {sex: n["selected"] for sex, n in result.to_dict()["groups"].items()} == chosen


def test_one_late_date_settles_which_comes_first(tmp_path, streamed):
    days = [f"0{1 + n % 2}/03/2024 {n // 60}:{n % 60:02}" for n in range(1_200)]
    days[1_100] = "25/03/2024"
    frame = pd.DataFrame({"sex": ["F", "M", "M"] * 400, "hired": [0, 0, 0, 1] * 300, "day": days})
    frame.to_csv(tmp_path / "a.csv", index=False)
    options = {"sensitive": "sex", "decision": "hired", "where": "day >= 2024-03-02"}
    assert streamed(tmp_path / "a.csv", **options).to_dict()["rows"]["used"] == 601


def test_what_cannot_be_counted_is_refused_with_its_cause(files, streamed, monkeypatch):
    with pytest.raises(InputError, match=r"Line [0-9]+ has 2 cells") as in_memory:
        fairdash.audit(files / "cp1252", **DECISIONS)
    with pytest.raises(InputError) as in_parts:
        streamed(files / "cp1252", **DECISIONS)
    assert str(in_parts.value) == str(in_memory.value)
    with pytest.raises(InputError, match="encoding"):
        streamed(files / "cp1252", **DECISIONS, ragged="skip", encoding="utf-8")
    with pytest.raises(InputError, match='Did you mean "sex"'):
        streamed(files / "parquet", sensitive="sexe", decision="hired")
    monkeypatch.setattr(limits, "MAX_DISTINCT_ROWS", 500)
    with pytest.raises(InputError, match=r'"pay" has the most values.*--bands'):
        streamed(files / "parquet", sensitive="pay", decision="hired")


def test_what_needs_each_row_reads_the_file_whole(files, streamed, tmp_path):
    with pytest.raises(InputError, match="counted and not kept"):
        streamed(files / "parquet", **DECISIONS).decisions()
    result = streamed(files / "parquet", **DECISIONS, decisions=tmp_path / "each.csv")
    assert len(pd.read_csv(tmp_path / "each.csv")) == result.to_dict()["rows"]["used"] > 1_000


@pytest.mark.parametrize("name", ["sorted", "parquet"])
def test_a_file_past_a_limit_is_streamed(files, monkeypatch, name):
    assert not too_large_to_hold(files / name)
    monkeypatch.setattr(limits, "MAX_CELLS", 10 * ROWS - 1)
    assert too_large_to_hold(files / name)
    assert not too_large_to_hold(files / "none")
