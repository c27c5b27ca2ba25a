"""Pictures of every page in light, dark and a phone's width, and what axe-core finds on them.

npm install --prefix FOLDER axe-core
python -m benchmarks.looks FOLDER [PAGE ...]
"""

import sys
from pathlib import Path

from fairdash.data.samples import SAMPLES
from fairdash.study.study import Step, Study
from fairdash.ui.address import packed
from fairdash.ui.navigation import LINKS
from tests.driving import Dashboard, chromium, served

VIEWS = {"light": (1280, 720, "light"), "dark": (1280, 720, "dark"), "phone": (390, 844, "light")}
STUDY = Study.preset(SAMPLES["compas"]).with_step(Step.of("reweighing"))
SERIOUS = """async () =>
  (await axe.run('[data-testid=stMain], [data-testid=stSidebarUserContent]'))
  .violations.filter(found => ["serious", "critical"].includes(found.impact))
  .flatMap(found => found.nodes.map(node => `${found.id}: ${node.html.slice(0, 150)}`))"""
HEIGHT = "document.querySelector('[data-testid=stMainBlockContainer]').offsetHeight"


def main(folder: Path, names: list[str]) -> None:
    query = f"sample=compas&study={packed(STUDY)}"
    with served() as address, chromium() as browser:
        for view, (width, height, scheme) in VIEWS.items():
            page = browser.new_context(color_scheme=scheme).new_page()
            for name in names or LINKS:
                page.set_viewport_size({"width": width, "height": height})
                Dashboard(page, address).open(f"{name.removeprefix('explore')}?{query}")
                # Streamlit scrolls inside its own frame, which a full-page picture would not show.
                whole = max(page.evaluate(HEIGHT), height)
                page.set_viewport_size({"width": width, "height": whole})
                page.wait_for_timeout(500)
                page.screenshot(path=folder / f"{name}-{view}.png")
                page.add_script_tag(path=folder / "node_modules/axe-core/axe.min.js")
                for finding in page.evaluate(SERIOUS):
                    print(f"{name}, {view}, {finding}", flush=True)
            page.context.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
