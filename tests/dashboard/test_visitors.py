"""Two people on one server."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

import fairdash
from fairdash.study import fitting
from tests.driving import Dashboard
from tests.people import people


def saved_decisions(dashboard):
    with dashboard.page.expect_download() as saving:
        dashboard.page.get_by_role("button", name="Save the decisions").click()
    return saving.value.path().read_bytes()


def test_two_visitors_fit_at_the_same_time(monkeypatch):
    meeting = threading.Barrier(2, timeout=20)

    def once_both_are_fitting(work, *args):
        meeting.wait()
        return work(*args)

    def visit(seed):
        return fairdash.train(people(200, seed=seed), label="hired", sensitive="group").to_dict()

    monkeypatch.setattr(fitting, "offload", once_both_are_fitting)
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(visit, (9001, 9002)))
    assert [result["rows"]["evaluated"] for result in results] == [200, 200]


def test_nearly_identical_large_files_share_no_result_and_no_download(browser, server):
    # Streamlit itself tells frames this long, and downloads this large, apart only by samples.
    first = people(60_000).assign(remark="the same long remark in every row, to fill the file")
    options = {"label": "hired", "sensitive": "group"}
    changed = fairdash.train(first, **options).analysis.evaluated[4_000:4_060]
    second = first.copy()
    second.loc[changed, "skill"] = -first["skill"][changed]
    visitors = []
    for frame in (first, second):
        dashboard = Dashboard(browser.new_context().new_page(), server).open("report")
        dashboard.upload("people.csv", frame.to_csv(index=False).encode())
        dashboard.page.get_by_role("tab", name="Each person's decision").click()
        visitors.append((dashboard.settle(), fairdash.train(frame, **options).decisions()))
    assert not visitors[0][1].fairdash_decision.equals(visitors[1][1].fairdash_decision)
    for dashboard, expected in visitors:
        content = saved_decisions(dashboard)
        assert len(content) > 2**20
        saved = pd.read_csv(io.BytesIO(content))
        for column in ("skill", "fairdash_decision"):
            assert saved[column].tolist() == expected[column].tolist()
        dashboard.page.context.close()
