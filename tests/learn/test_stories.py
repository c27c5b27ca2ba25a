import numpy as np
import pytest

from fairdash.charts.hundred import hundred_charts, out_of_100
from fairdash.data.reading import read_table
from fairdash.learn.generator import ROLES, TRUTH, Dials, generate
from fairdash.learn.glossary import glossary
from fairdash.learn.scenes import found, rate
from fairdash.learn.stories import STORIES
from fairdash.learn.truth import against_truth
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.notions import NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.ui.state import sample_table
from tests.driving import app_test


def told(key, number):
    scene = STORIES[key].scenes[number]
    return Analysis(sample_table(scene.sample), scene.study)


@pytest.mark.parametrize(("key", "answer"), [("berkeley", 100 * 89 / 108), ("intersection", 50)])
def test_exercises_are_marked_against_the_result(key, answer):
    exercise, scene = STORIES[key].exercise, told(key, -1)
    assert exercise.solution(scene) == pytest.approx(answer)
    assert exercise.is_right(round(answer), scene)
    assert not exercise.is_right(answer + 2, scene)


def test_the_compas_story_quotes_propublicas_figures():
    first, second = (STORIES["compas"].scenes[n].words(told("compas", n)) for n in (0, 1))
    assert "45% of Black defendants and 23% of white defendants" in first
    assert "63% of Black defendants and 59% of white defendants" in second


def test_the_stories_morals_follow_from_their_figures():
    assert found(told("proxies", 1)).gap > 0.9 * found(told("proxies", 0)).gap
    assert "in 4 of the 6 departments" in STORIES["berkeley"].scenes[1].words(told("berkeley", 1))
    assert [found(told("intersection", n)).gap for n in range(3)] == pytest.approx([0, 0, 0.3])
    assert [found(told("small", n)).verdict for n in range(2)] == ["unsure", "gap"]

    def gain(scene, key, group):
        return rate(scene, key, group) - rate(scene.baseline, key, group)

    down, up = told("cost", 2), told("cost", 3)
    assert gain(down, "tpr", "Male") < -0.05
    assert abs(gain(down, "tpr", "Female")) < 0.02
    assert gain(up, "selection", "Female") > gain(up, "selection", "Male") >= 0


def test_a_grid_holds_exactly_a_hundred_people():
    for counts in np.random.default_rng(0).random((200, 4)) ** 3:
        people = out_of_100(counts)
        assert people.sum() == 100
        assert np.abs(people - 100 * counts / counts.sum()).max() < 1
    grid = hundred_charts(told("compas", 0))[0].table.set_index("Group").loc["African-American"]
    assert grid.tolist()[1:] == [22, 14, 37, 27]  # 805, 532, 1,369 and 990 of 3,696


def test_the_generator_follows_its_dials():
    people = generate(Dials(0.6, 0.3, 0.4, 0.8, 30_000, 30_000))
    in_b, qualified = people["group"] == "B", people[TRUTH] == "yes"
    missed = people["recorded_qualified"] == "no"
    measured = (
        *qualified.groupby(in_b).mean(),
        *missed[qualified].groupby(in_b).mean(),
        in_b.corr(people["district"] == "south"),
    )
    assert measured == pytest.approx((0.6, 0.3, 0, 0.4, 0.8), abs=0.015)


def test_against_biased_labels_a_fairer_model_only_seems_worse():
    study = Study(roles=ROLES, mitigators=(Step.of("threshold_optimizer"),))
    after = Analysis(read_table(generate(Dials(label_bias=0.5))), study)
    assert after.assessment.accuracy < after.baseline.assessment.accuracy
    assert against_truth(after).accuracy > against_truth(after.baseline).accuracy


def test_the_glossary_covers_the_catalogues():
    names = {entry.name for entry in (*NOTIONS.values(), *CATALOGUE.values())}
    assert names <= {term.name for term in glossary()}
    app = app_test("glossary")
    app.text_input("term").set_value("demographic").run()
    assert "Statistical parity" in app.markdown[-1].value
    assert "Reweighing" not in app.markdown[-1].value


def test_every_story_can_be_walked(dashboard):
    dashboard.page.set_viewport_size({"width": 1280, "height": 720})
    dashboard.open("stories").click("presenting")
    for story in STORIES.values():
        dashboard.click(f"start-{story.key}")
        for number, scene in enumerate(story.scenes):
            if number:
                dashboard.click("story-next")
            assert scene.words(told(story.key, number)) in dashboard.text()
            chart = dashboard.page.locator(".js-plotly-plot").last.bounding_box()
            assert chart["y"] + chart["height"] <= 720, "the presenter would have to scroll"
        box = dashboard.widget(f"answer-{story.key}").locator("input")
        box.fill(f"{story.exercise.solution(told(story.key, -1)):.1f}")
        box.press("Enter")
        assert "Right" in dashboard.settle().widget("story").inner_text()
        dashboard.click("story-next")


def test_a_story_drives_the_real_pages(dashboard):
    dashboard.open("stories").click("start-berkeley")
    assert "Fairness notions" in dashboard.text()
    assert "Selection rate within each department" in dashboard.click("story-next").text()
    assert "1 of 2" in dashboard.click("story-back").text()
    dashboard.choose("source", "Hiring").click("story-restore")
    assert "4,526" in dashboard.text()
    assert not dashboard.click("story-leave").widget("story").count()
