"""The main job, in a real browser."""

import re

import fairdash
from fairdash.mitigators.catalogue import CATALOGUE
from tests.people import people

FRAME = people(900, untidy=True)


def figure(dashboard, label):
    return re.search(rf"{label}\s+(.+)", dashboard.text())[1]


def bars(dashboard, chart):
    plot = dashboard.widget(chart).locator(".js-plotly-plot")
    return plot.evaluate("plot => JSON.stringify(plot.data)")


def test_upload_a_file_and_toggle_each_mitigator(dashboard, server):
    requests = []
    dashboard.page.on("request", lambda request: requests.append(request.url))
    assert "“African-American” people are flagged" in dashboard.open().text()

    dashboard.upload("people.csv", FRAME.to_csv(index=False).encode())
    plain = fairdash.train(FRAME, label="hired", sensitive="group").to_dict()
    assert figure(dashboard, "Accuracy") == f"{plain['accuracy']:.1%}"
    assert "sample" not in dashboard.page.url
    charts = {name: bars(dashboard, name) for name in ("gaps", "tradeoff", "ranking")}

    for key in (key for key, entry in CATALOGUE.items() if entry.featured):
        dashboard.click(f"mitigator-{key}")
        result = fairdash.train(FRAME, label="hired", sensitive="group", mitigate=key).to_dict()
        before, after = (
            r["notions"]["statistical_parity"]["gap"] for r in (result["baseline"], result)
        )
        assert after < before
        expected = f"{100 * before:.1f} → {100 * after:.1f} points"
        assert figure(dashboard, "Statistical parity gap") == expected
        assert all(bars(dashboard, name) != drawn for name, drawn in charts.items())
        dashboard.click(f"mitigator-{key}")
    assert all(url.startswith((server, "data:", "blob:")) for url in requests)


def test_a_link_restores_a_samples_study(dashboard):
    dashboard.open("?sample=german").click("mitigator-reweighing")
    shown = figure(dashboard, "Statistical parity gap")
    dashboard.open("?" + dashboard.page.url.partition("?")[2])
    assert "→" in shown
    assert figure(dashboard, "Statistical parity gap") == shown


def test_users_text_stays_text(dashboard):
    names = {
        "a": "<b>x</b> ![i](i.png) %{x} $1$",
        "b": ">50K :smile: :red[r] www.a.test -> a@b.test",
    }
    frame = FRAME.replace({"group": names}).rename(columns={"skill": "**s** <i>"})
    dashboard.open().upload("people.csv", frame.to_csv(index=False).encode())
    assert all(name in dashboard.text() for name in names.values())
    assert "**s** <i>" in dashboard.widget("ranking").inner_text()
    main = dashboard.page.locator('[data-testid="stMain"]')
    assert main.locator("img, .katex, a[href*=test]").count() == 0
