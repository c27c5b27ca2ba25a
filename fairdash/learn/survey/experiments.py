"""The survey's three experiments: how each table is prepared, and the figures that it prints."""

from dataclasses import dataclass, replace

from fairdash.data.roles import Roles
from fairdash.data.samples import SAMPLES
from fairdash.study.study import Step, Study

FOLDS = 10
TOP_K = 20
BASELINE, REWEIGHING, THRESHOLDS, FIXOUT = "Baseline", "Reweighing", "Threshold optimiser", "FixOut"
METHODS = {
    BASELINE: (),
    REWEIGHING: (Step.of("reweighing", 1),),
    THRESHOLDS: (Step.of("threshold_optimizer", 1),),
    FIXOUT: (Step.of("fixout", 1, k=TOP_K),),
}
NOTION_KEYS = {
    "SP": "statistical_parity",
    "EO": "equal_opportunity",
    "PE": "predictive_equality",
    "PP": "predictive_parity",
}


@dataclass(frozen=True)
class Contrast:
    """One sensitive column. Every difference is `group` minus the rest."""

    name: str
    column: str
    group: str
    sides: str
    figure: int
    printed_contribution: tuple[float, float]
    printed_rank: tuple[float, float]
    """Each for the baseline, then for FixOut."""


@dataclass(frozen=True)
class Experiment:
    sample: str
    title: str
    roles: Roles
    contrasts: tuple[Contrast, Contrast]
    table: int
    preparation: str

    @property
    def study(self) -> Study:
        sensitive = tuple(contrast.column for contrast in self.contrasts)
        return Study(roles=replace(self.roles, sensitive=sensitive), notion="equalized_odds")


_CRIME = Experiment(
    "crime",
    "Communities and crime",
    SAMPLES["crime"].roles,
    (
        Contrast(
            "Race",
            "racePctWhite",
            "under 0.85",
            "communities with fewer white residents minus the rest",
            figure=2,
            printed_contribution=(0.0092, 0.0027),
            printed_rank=(7.9, 15.5),
        ),
        Contrast(
            "Divorced female rate",
            "FemalePctDiv",
            "0.5 or more",
            "communities with more divorced women minus the rest",
            figure=3,
            printed_contribution=(-0.0199, -0.0080),
            printed_rank=(1.6, 6.5),
        ),
    ),
    table=4,
    preparation=(
        "The survey has 1,994 communities and does not say where it cuts high from low. Here "
        "violent crime and both sensitive columns are cut at their medians."
    ),
)

_GERMAN = Experiment(
    "german",
    "German credit",
    replace(SAMPLES["german"].roles, drop=("personal_status",)),
    (
        Contrast(
            "Sex",
            "sex_old_coding",
            "female",
            "those coded as women minus the rest",
            figure=4,
            printed_contribution=(-0.0001, 0.0020),
            printed_rank=(15.0, 17.6),
        ),
        Contrast(
            "Age",
            "age",
            "36 or more",
            "borrowers aged 36 or more minus the rest",
            figure=5,
            printed_contribution=(-0.0111, -0.0060),
            printed_rank=(11.0, 14.1),
        ),
    ),
    table=5,
    preparation=(
        "Age is cut at its mean, 35.5. Sex follows the old coding, in place of personal status, "
        "only to repeat the survey. That coding is unsound: Grömping (2019) shows that the level "
        "read as “female” also holds single men, so these figures say nothing about women."
    ),
)

_COMPAS = Experiment(
    "compas",
    "COMPAS",
    replace(
        SAMPLES["compas"].roles,
        groups={},
        where=("race = African-American|Caucasian", "screening != no arrest date"),
    ),
    (
        Contrast(
            "Race",
            "race",
            "African-American",
            "Black minus white defendants",
            figure=6,
            printed_contribution=(-0.0017, -0.0003),
            printed_rank=(7.7, 8.5),
        ),
        Contrast(
            "Sex",
            "sex",
            "Female",
            "women minus men",
            figure=7,
            printed_contribution=(0.0, 0.0),
            printed_rank=(10.0, 10.0),
        ),
    ),
    table=6,
    preparation=(
        "The survey speaks of violent recidivism and of screening within 30 days, but its 5,915 "
        "people are the Black and white defendants with any screening date in the file of all new "
        "charges. Those are used here."
    ),
)

EXPERIMENTS = {experiment.sample: experiment for experiment in (_COMPAS, _GERMAN, _CRIME)}
