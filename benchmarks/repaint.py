"""From a click to three redrawn charts in Chromium, on Adult, beside Streamlit's floor."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.ratio import Ratio
from tests.driving import Dashboard, chromium, served

FLOOR = (
    *("-m", "streamlit", "run", str(Path(__file__).with_name("floor.py"))),
    *("--server.headless=true", "--server.port"),
)
CLICK_TO_REPAINT = """async (key) => {
  const drawn = () => ["gaps", "tradeoff", "ranking"].map((chart) =>
    document.querySelector(`.st-key-${chart} .cartesianlayer`)?.innerHTML.length);
  const before = drawn(), start = performance.now();
  document.querySelector(`.st-key-mitigator-${key} input`).click();
  do await new Promise(requestAnimationFrame);
  while (drawn().some((size, chart) => !size || size === before[chart]));
  return (performance.now() - start) / 1000;
}"""


def click(dashboard: Dashboard, key: str = "reweighing") -> float:
    taken = dashboard.page.evaluate(CLICK_TO_REPAINT, key)
    dashboard.settle()
    return taken


def repeated(dashboard: Dashboard) -> float:
    return statistics.median([click(dashboard) for _ in range(12)][2:])


def first_clicks(dashboard: Dashboard, pause: float) -> float:
    """Toggles that nobody has asked for before: each follows a new seed."""
    times = []
    for _ in range(5):
        dashboard.widget("seed").get_by_test_id("stNumberInputStepUp").click()
        dashboard.settle().page.wait_for_timeout(1000 * pause)
        times.append(click(dashboard))
        click(dashboard)
    return statistics.median(times)


def run() -> Iterator[Ratio]:
    with chromium() as browser:
        page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
        with served(*FLOOR) as address:
            floor = repeated(Dashboard(page, address).open())
        with served() as address:
            dashboard = Dashboard(page, address).open("?sample=adult").click("measured")
            times = {
                "a new setting, clicked at once": first_clicks(dashboard, 0),
                "a new setting, after five seconds' reading": first_clicks(dashboard, 5),
                "a setting seen before": repeated(dashboard.click("measured")),
            }
    for case, taken in times.items():
        yield Ratio(f"Click to repaint, {case}", taken, "the same charts, no computing", floor, 0.5)
