import itertools

import numpy as np
import pandas as pd
import pytest

from fairdash.charts.votes import acceptance_sentence, price_chart, support_chart
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.errors import InputError
from fairdash.learn.voting import accepting, candidate_sets, choices, columns_in_use
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.ui import classroom, rooms
from fairdash.ui.rooms import Rooms
from tests.driving import Dashboard, app_test

SHARED = ("sex", "skill", "noise")
BALLOTS = [
    frozenset(names) for names in (SHARED, ["skill", "noise"], ["skill", "noise"], ["noise"])
]


@pytest.fixture(scope="module")
def analysis():
    rng = np.random.default_rng(0)
    skill, noise, luck = rng.normal(size=(3, 400)).round(2)
    people = {"sex": rng.choice(["f", "m"], 400), "skill": skill, "noise": noise}
    frame = pd.DataFrame(people | {"hired": np.where(skill + luck / 2 > 0.5, "yes", "no")})
    roles = Roles(sensitive=("sex",), label="hired", positive=("yes",))
    return Analysis(read_table(frame), Study(roles=roles))


def test_each_accepted_set_is_trained_and_measured(analysis):
    found = choices(analysis, SHARED, [*BALLOTS, frozenset()])
    assert [(own.columns, own.accepted_by) for own in found] == [
        (SHARED, 1),
        (("skill", "noise"), 3),
        (("noise",), 4),
        ((), 5),
    ]
    everything, skilled, blind, empty = (own.result.accuracy for own in found)
    assert everything == analysis.assessment.accuracy
    assert skilled > blind + 0.1
    assert empty == pytest.approx(1 - analysis.dataset.label.mean())
    assert f"everyone accepts (none) {empty:.1%}" in price_chart(SHARED, found, 5).sentence


def test_the_models_columns_follow_its_mitigators(analysis):
    blind = analysis.varied(mitigators=(Step.of("unawareness"),))
    by_group = blind.with_study(blind.study.with_step(Step.of("threshold_optimizer")))
    accepted = [accepting(BALLOTS, columns_in_use(one)) for one in (analysis, blind, by_group)]
    assert accepted == [1, 3, 1]
    assert acceptance_sentence(BALLOTS, columns_in_use(blind)).startswith("3 of 4 voters (75%)")


def test_few_sets_are_trained_however_people_differ():
    ballots = list(map(frozenset, itertools.combinations("abcdefghij", 4)))
    assert len(candidate_sets("abcdefghij", ballots)) <= 8


def test_column_names_stay_text():
    chart = support_chart(["<b>x</b>"], [frozenset()], [])
    assert chart.figure.layout.yaxis.ticktext == ("&lt;b&gt;x&lt;/b&gt;",)


def test_a_vote_is_one_for_each_visitor_and_can_change():
    server = Rooms()
    room = server.open("teacher", SHARED)
    server.vote(room.code, "one", SHARED)
    server.vote(f" {room.code.upper()}", "one", ["skill", "never shared"])
    assert room.ballots == [{"skill"}]


def test_a_room_closes_by_its_teacher_or_by_the_clock():
    now = [0]
    server = Rooms(lambda: now[0])
    replaced, closed, left = (server.open(teacher, SHARED) for teacher in "aab")
    server.close("a")
    server.close("a visitor")
    assert server.find(left.code) is left
    now[0] = 3600 * rooms.HOURS_OPEN + 1
    for room in (replaced, closed, left):
        with pytest.raises(InputError, match="No room is open"):
            server.vote(room.code, "one", [])


def test_rooms_are_bounded():
    server = Rooms()
    for columns in ([], ["a"] * (rooms.MOST_COLUMNS + 1), ["a" * (rooms.LONGEST_NAME + 1)]):
        with pytest.raises(InputError):
            server.open("teacher", columns)
    first, *_ = (server.open(str(number), SHARED) for number in range(rooms.MOST_ROOMS))
    with pytest.raises(InputError, match="limit"):
        server.open("late", SHARED)
    for voter in [*range(rooms.MOST_VOTERS), 0]:
        server.vote(first.code, str(voter), SHARED)
    with pytest.raises(InputError, match="full"):
        server.vote(first.code, "late", SHARED)


def test_the_link_is_one_that_a_phone_can_use(monkeypatch):
    monkeypatch.setattr(classroom, "addresses", lambda: ["http://192.0.2.7:8501"])
    monkeypatch.setattr(classroom, "access_code", lambda: "sesame")
    room = Rooms().open("teacher", SHARED)
    for seen, shared in (
        ("http://localhost:8501", "http://192.0.2.7:8501"),
        ("https://school.example/dash", "https://school.example/dash"),
    ):
        links = classroom.room_links(room, f"{seen}/classroom")
        assert links == [f"{shared}/vote?room={room.code}&code=sesame"]


def test_a_lone_presenter_can_vote():
    app = app_test("classroom", "compas")
    app.multiselect[0].set_value(["race", "age"]).run().button("open-room").click().run()
    app.checkbox[1].check()
    app.button("send-vote").click().run()
    assert app.subheader[0].value.startswith("0 of 1 voter")
    assert app.dataframe[0].value["Leaves out"].tolist() == ["nothing", "race"]
    app.selectbox("source").set_value("law").run()
    assert "no longer has age" in app.info[0].value
    assert app.button("close-room").click().run().button("open-room")


def test_a_phone_votes_and_the_teacher_sees_it(dashboard, browser):
    link = dashboard.open("classroom").click("open-room").page.locator("pre").inner_text()
    with browser.new_context(viewport={"width": 375, "height": 740}) as context:
        phone = Dashboard(context.new_page(), dashboard.address).open(link.rpartition("/")[2])
        assert "priors_count" in phone.text()
        assert "compas" not in phone.page.inner_text("body").lower()
        phone.click("send-vote")
        dashboard.page.get_by_text("0 of 1 voter").wait_for()
        phone.page.reload()
        phone.page.get_by_text("Your vote is in").wait_for()
        dashboard.page.reload()
        dashboard.click("close-room")
        assert "No room is open" in phone.click("send-vote").text()
