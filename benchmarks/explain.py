"""The rankings beside lime and shap, a what-if edit beside Streamlit's floor, and growth."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.ratio import Ratio, seconds
from fairdash.cache import forget
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.data.table import Table
from fairdash.explain import make_probe
from fairdash.explain.libraries import Matrix, library_explanation
from fairdash.study.analysis import Analysis
from fairdash.study.individuals import individual_notions
from fairdash.study.study import Study
from tests.driving import Dashboard, chromium, served

ADULT = SAMPLES["adult"]
FLOOR = """
import streamlit as st
fields, result = st.columns([5, 3], border=True)
values = [cell.number_input("field", value=30, key=f"edit-{row}-{place}")
          for row in range(3) for place, cell in enumerate(fields.columns(4))]
result.container(key="what-if-result").markdown(f"Score {sum(values)}")
"""


def rankings(table: Table, model: str, count: int) -> list[Ratio]:
    import shap

    analysis = Analysis(table, Study(roles=ADULT.roles, model=model))
    fold = analysis.folds[0]
    frame, decide = analysis.dataset.frame[fold.pipeline.columns], fold.pipeline.chance
    seen = frame.take(fold.seen)
    rows = frame.take(fold.unseen).sample(count, random_state=0)
    background = seen.sample(100, random_state=0)
    found = {}

    def ours(method: str, people: pd.DataFrame) -> None:
        probe = make_probe(method, people, rows, 0)
        found["ours"] = probe.explain(decide(probe.samples)).contributions

    # shap calls the bare model, in large batches, and compiles before it is timed.
    matrix, scorer = Matrix(pd.concat([background, rows])), fold.pipeline.scorer
    explainer = shap.Explainer(
        lambda values: 1.0 * scorer.predict(matrix.frame(values)), matrix.values[:100], seed=0
    )
    explainer(matrix.values[100:101], silent=True)

    def by_shap() -> None:
        found["theirs"] = explainer(matrix.values[100:], silent=True, batch_size=500).values

    def by_lime() -> None:
        each = [library_explanation("lime", decide, seen, rows.iloc[[i]], i) for i in range(count)]
        found["theirs"] = np.concatenate([one.contributions for one in each])

    ratios = []
    for method, people, peer, theirs in (
        ("shap", background, "shap's default explainer", by_shap),
        ("lime", seen, "lime", by_lime),
    ):
        times = seconds(lambda m=method, p=people: ours(m, p)), seconds(theirs, repeats=1)
        agreement = spearmanr(*(np.abs(values).mean(axis=0) for values in found.values()))[0]
        job = f"{method.upper()} ranking, {count} rows, {model} (rank correlation {agreement:.3f})"
        ratios.append(Ratio(job, times[0], peer, times[1], target=10))
    return ratios


def growth(table: Table, rows: int) -> Ratio:
    def spent(size: int) -> float:
        frame = table.frame.sample(size, replace=True, random_state=0, ignore_index=True)
        analysis = Analysis(Table("adult", frame, f"growth-{size}"), Study(roles=ADULT.roles))
        _ = analysis.outcomes, analysis.frame
        taken = seconds(lambda: individual_notions(analysis), repeats=1)
        forget()
        return taken

    peer = f"ten times the same on {rows // 10:,} rows"
    return Ratio(
        f"Individual notions, {rows:,} rows", spent(rows), peer, 10 * spent(rows // 10), 0.7
    )


def edit_to_repaint(browser: Any, address: str, path: str, edits: int) -> float:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        dashboard = Dashboard(context.new_page(), address).open(path)
        page, times = dashboard.page, []
        field = page.locator("[class*=st-key-edit-] input[type=number]").first
        for edit in range(edits):
            shown = dashboard.widget("what-if-result").inner_text()
            field.fill(str(4000 + 5000 * (edit % 2)))
            start = time.perf_counter()
            field.press("Enter")
            page.wait_for_function(
                "old => document.querySelector('.st-key-what-if-result').innerText !== old",
                arg=shown,
            )
            times.append(time.perf_counter() - start)
            dashboard.settle()
    return statistics.median(times)


def what_if(edits: int) -> Ratio:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with served() as address:
            ours = edit_to_repaint(browser, address, "people?sample=adult", edits)
        script = Path(folder, "floor.py")
        script.write_text(FLOOR, encoding="utf-8")
        local = ("--server.headless=true", "--server.address=127.0.0.1", "--server.port")
        with served("-m", "streamlit", "run", str(script), *local) as address:
            floor = edit_to_repaint(browser, address, "", edits)
    return Ratio(
        "What-if edit to repaint, Adult", ours, "the same fields, no computing", floor, 0.5
    )


def run(explained: int = 100, rows: int = 500_000, edits: int = 9) -> list[Ratio]:
    table = read_table(ADULT.path)
    return [
        *rankings(table, "logistic", explained),
        *rankings(table, "boosting", explained),
        growth(table, rows),
        what_if(edits),
    ]
