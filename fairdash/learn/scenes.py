"""The parts of a guided story, and the figures that its words are made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce

from fairdash.notions import RATES, Finding
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.words import listed, percent, points

PEOPLE = {
    "Female": "women",
    "Male": "men",
    "woman": "women",
    "man": "men",
    "African-American": "Black defendants",
    "Caucasian": "white defendants",
    "under 40": "those under 40",
    "40 or more": "those aged 40 or more",
}
"""The samples' groups, as one would say them aloud."""


@dataclass(frozen=True)
class Scene:
    """A real study on a real page."""

    page: str
    view: str
    """The one chart that stands for the page on a projector."""
    sample: str
    study: Study
    words: Callable[[Analysis], str]
    tabs: Mapping[str, str] = field(default_factory=dict)
    """The page's own controls, by key, where the scene needs them set."""


@dataclass(frozen=True)
class Exercise:
    question: str
    answer: Callable[[Analysis], float]
    hint: str
    leeway: float = 1.0
    steps: tuple[Step, ...] = ()
    """What the question asks the student to switch on in the story's last scene."""

    def solution(self, last_scene: Analysis) -> float:
        study = reduce(Study.with_step, self.steps, last_scene.study)
        return self.answer(last_scene.with_study(study))

    def is_right(self, given: float, last_scene: Analysis) -> bool:
        return abs(given - self.solution(last_scene)) <= self.leeway


@dataclass(frozen=True)
class Story:
    key: str
    title: str
    scenes: tuple[Scene, ...]
    exercise: Exercise


def found(analysis: Analysis, notion: str = "statistical_parity") -> Finding:
    return analysis.assess(notion).findings[notion]


def gap(analysis: Analysis, notion: str = "statistical_parity") -> str:
    return points(found(analysis, notion).gap)


def rate(analysis: Analysis, key: str, group: str) -> float:
    assessment = analysis.assess("statistical_parity")
    return float(RATES[key](assessment.counts)[assessment.groups.index(group)])


def rates(analysis: Analysis, key: str) -> str:
    """Each compared group's rate: "45% of men and 30% of women"."""
    groups = analysis.assess("statistical_parity").compared
    return listed(f"{percent(rate(analysis, key, name), 0)} of {PEOPLE[name]}" for name in groups)


def accuracy(analysis: Analysis) -> float:
    return analysis.assess("statistical_parity").accuracy or 0.0
