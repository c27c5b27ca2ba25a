"""Takes the manual's screenshots afresh: `python -m benchmarks.pictures`."""

from fairdash.paths import APP_FOLDER
from tests.driving import Dashboard, chromium, served


def save(dashboard: Dashboard, name: str) -> None:
    dashboard.page.mouse.move(0, 0)
    dashboard.page.wait_for_timeout(1000)
    dashboard.page.screenshot(path=APP_FOLDER / "docs" / "images" / f"{name}.png")


def main() -> None:
    with served() as address, chromium() as browser:
        page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
        dashboard = Dashboard(page, address)
        save(dashboard.open("?sample=adult").click("mitigator-reweighing"), "explore")

        dashboard.open("groups?sample=berkeley")
        page.get_by_role("tab", name="Split by a column").click()
        save(dashboard.settle(), "groups")

        dashboard.open("tradeoffs?sample=compas")
        page.get_by_role("progressbar").wait_for(state="detached", timeout=600_000)
        save(dashboard.settle(), "tradeoffs")

        dashboard.open("stories").click("presenting").click("start-compas")
        save(dashboard.click("story-next"), "story")


if __name__ == "__main__":
    main()
