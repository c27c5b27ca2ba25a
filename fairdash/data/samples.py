"""The tables that ship with the dashboard, each with its roles and a causal graph."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from fairdash.data.roles import Roles
from fairdash.paths import SAMPLE_FOLDER


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    credit: str
    roles: Roles
    other_sensitive: tuple[str, ...] = ()
    """Further columns worth examining. `roles.bands` has the cuts of the numeric ones."""
    graph: tuple[tuple[str, str], ...] = ()
    """(cause, effect) pairs: a plausible starting point, not an established fact."""
    audit_roles: Roles | None = None
    """The roles for measuring real decisions that the file holds beside the label."""

    @property
    def path(self) -> Path:
        return SAMPLE_FOLDER / f"{self.key}.csv"


def _arrows(*blocks: tuple[str, str]) -> tuple[tuple[str, str], ...]:
    """An arrow from every column named on a block's left to every one on its right."""
    return tuple(
        edge for causes, effects in blocks for edge in product(causes.split(), effects.split())
    )


_COMPAS_ROLES = Roles(
    sensitive=("race",),
    label="two_year_recid",
    positive=("1",),
    harmful=True,
    drop=("decile_score", "score_text", "v_decile_score", "age_cat", "screening"),
    groups={"race": ("African-American", "Caucasian")},
)
_JUVENILE = "juv_fel_count juv_misd_count juv_other_count"

_COMPAS = Sample(
    key="compas",
    title="COMPAS: risk of re-arrest",
    description=(
        "7,214 defendants in Broward County, Florida, their COMPAS risk scores, and whether "
        "they were charged again within two years."
    ),
    credit="ProPublica (Angwin, Larson, Mattu and Kirchner, 2016)",
    roles=_COMPAS_ROLES,
    other_sensitive=("sex", "age_cat"),
    graph=_arrows(
        ("race sex age", f"{_JUVENILE} priors_count c_charge_degree two_year_recid"),
        (f"{_JUVENILE} priors_count c_charge_degree", "two_year_recid"),
        (_JUVENILE, "priors_count"),
    ),
    audit_roles=replace(_COMPAS_ROLES, score="decile_score", threshold=5),
)

_ADULT = Sample(
    key="adult",
    title="Adult: income",
    description="48,842 people in the 1994 US census survey, and whether they earned over $50,000.",
    credit="Becker and Kohavi (1996), UCI Machine Learning Repository, CC BY 4.0",
    roles=Roles(sensitive=("sex",), label="income", positive=(">50K",)),
    other_sensitive=("race",),
    graph=_arrows(
        ("sex race age", "education-num marital-status occupation hours-per-week income"),
        ("education-num", "education occupation income"),
        ("sex marital-status", "relationship"),
        ("marital-status occupation", "hours-per-week income"),
        ("hours-per-week", "income"),
    ),
)

_GERMAN = Sample(
    key="german",
    title="German credit: loan defaults",
    description=(
        "1,000 loans made by a German bank in the 1970s, and whether the borrower defaulted. "
        "Sex cannot be recovered from this file, so it compares age groups."
    ),
    credit="Hofmann (1994), UCI, CC BY 4.0; values named as corrected by Grömping (2019)",
    roles=Roles(
        sensitive=("age",),
        label="defaulted",
        positive=("yes",),
        harmful=True,
        drop=("sex_old_coding",),
        bands={"age": (36,)},
    ),
    other_sensitive=("foreign_worker",),
    graph=_arrows(
        ("age foreign_worker", "employed_for savings housing amount defaulted"),
        ("employed_for", "savings"),
        ("amount", "duration_months"),
        ("employed_for savings housing amount duration_months", "defaulted"),
    ),
)

_CRIME = Sample(
    key="crime",
    title="Communities and crime",
    description=(
        "1,993 US communities in 1990, and whether their violent crime rate was above the "
        "median. Every column is scaled from 0 to 1."
    ),
    credit="Redmond (2002), UCI Machine Learning Repository, CC BY 4.0",
    roles=Roles(
        sensitive=("racePctWhite",),
        label="ViolentCrimesPerPop",
        at_least=0.16,
        harmful=True,
        bands={"racePctWhite": (0.85,), "FemalePctDiv": (0.5,)},
    ),
    other_sensitive=("FemalePctDiv",),
    graph=_arrows(
        ("pctUrban", "racePctWhite PctUnemployed PctPopUnderPov ViolentCrimesPerPop"),
        ("racePctWhite", "PctUnemployed PctPopUnderPov ViolentCrimesPerPop"),
        ("PctUnemployed FemalePctDiv", "PctPopUnderPov ViolentCrimesPerPop"),
        ("PctPopUnderPov", "ViolentCrimesPerPop"),
    ),
)

_LAW = Sample(
    key="law",
    title="Law school: first-year grades",
    description=(
        "21,791 US law students who started in 1991, their entry scores, and whether their "
        "first-year grade reached their school's average."
    ),
    credit="Wightman (1998), as used by Kusner, Loftus, Russell and Silva (2017)",
    roles=Roles(sensitive=("race",), label="first_year_grade", at_least=0, drop=("passed_bar",)),
    other_sensitive=("sex",),
    graph=_arrows(
        ("race sex", "lsat undergraduate_gpa first_year_grade"),
        ("lsat undergraduate_gpa", "first_year_grade"),
    ),
)

_HIRING = Sample(
    key="hiring",
    title="Hiring: a worked example",
    description="Twelve made-up applicants, few enough to check every fairness notion by hand.",
    credit="Alves, Bernier, Couceiro, Makhlouf, Palamidessi and Zhioua (2023), Table 1",
    roles=Roles(
        sensitive=("gender",),
        label="hired",
        positive=("yes",),
        score="score",
        threshold=0.5,
        drop=("selected",),
    ),
    other_sensitive=("marital_status",),
    graph=_arrows(
        ("gender age", "education_level job_experience hired"),
        ("education_level job_experience", "hired"),
    ),
)

_BERKELEY = Sample(
    key="berkeley",
    title="Berkeley admissions, 1973",
    description=(
        "4,526 applicants to six graduate departments. Women were admitted less often overall, "
        "but not within most departments."
    ),
    credit="Bickel, Hammel and O'Connell (1975)",
    roles=Roles(sensitive=("gender",), decision="admitted", positive=("yes",), given="department"),
    graph=_arrows(("gender", "department admitted"), ("department", "admitted")),
)

_CROSSED = Sample(
    key="crossed",
    title="Offers: a gap that one column hides",
    description="1,000 made-up applicants. Each column alone shows no gap; together they do.",
    credit="Made up, after Kearns, Neel, Roth and Wu (2018)",
    roles=Roles(sensitive=("gender", "age_group"), decision="offered", positive=("yes",)),
    graph=_arrows(("gender age_group", "offered")),
)

SAMPLES: dict[str, Sample] = {
    sample.key: sample
    for sample in (_COMPAS, _ADULT, _GERMAN, _CRIME, _LAW, _HIRING, _BERKELEY, _CROSSED)
}
