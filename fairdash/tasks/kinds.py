"""The four tasks: what each needs, its sample, and its gaps in words."""

from dataclasses import dataclass, fields, replace

from fairdash.data.roles import Roles
from fairdash.data.samples import SAMPLES, Sample
from fairdash.errors import InputError
from fairdash.models.learners import LEARNERS
from fairdash.study.study import DEFAULT_NOTION, Study
from fairdash.words import listed

CLUSTERS = 4
PER_ITEM = 3
ANY_THRESHOLD = 0.0
"""A study gives each score a threshold. These tasks read the score itself, and never that."""
MADE_UP = "made up for fairdash"
_GROUPS = ("sensitive", "bands", "merge", "groups", "where", "drop", "keep")


@dataclass(frozen=True)
class Task:
    key: str
    title: str
    question: str
    roles: tuple[str, ...]
    """The roles that it reads."""
    gaps: dict[str, str]
    """The name of each finding."""
    tradeoff: tuple[str, str]
    """The figures that stand for fairness and for quality."""
    sample: Sample


_REGRESSION = Task(
    "regression",
    "Amounts",
    "Do groups get different amounts, such as pay, a price or a grade?",
    (*_GROUPS, "label", "score", "legitimate", "count", "harmful"),
    {
        "statistical_parity": "Distribution distance",
        "mean_prediction": "Mean amount",
        "conditional_statistical_parity": "Mean after legitimate factors",
        "mean_residual": "Over- or underestimate",
        "group_loss": "Typical error",
    },
    ("distance", "rmse"),
    replace(
        SAMPLES["law"],
        description="21,791 US law students who started in 1991, and their first-year grades.",
        roles=Roles(
            sensitive=("race",),
            label="first_year_grade",
            drop=("passed_bar",),
            groups={"race": ("Black", "White")},
            legitimate=("lsat", "undergraduate_gpa"),
        ),
    ),
)
_RANKING = Task(
    "ranking",
    "Shortlists",
    "Who gets on the list, and how high?",
    (*_GROUPS, "label", "positive", "at_least", "score", "top"),
    {
        "statistical_parity": "Share shortlisted",
        "exposure": "Exposure",
        "pairwise_accuracy": "Pairs in order, between groups",
        "pairwise_accuracy_within": "Pairs in order, within a group",
    },
    ("shortlist_gap", "utility_lost"),
    Sample(
        "applicants",
        "Job applicants (made up)",
        "300 made-up applicants, a screening score, and how well each later did.",
        MADE_UP,
        Roles(sensitive=("sex",), label="later_rating", drop=("screening_score",), top=40),
    ),
)
_CLUSTERING = Task(
    "clustering",
    "Segments",
    "Do the segments sort people by group?",
    (*_GROUPS, "clusters", "count"),
    {"statistical_parity": "Share placed in a segment"},
    ("balance", "cost"),
    Sample(
        "customers",
        "Customers (made up)",
        "600 made-up customers, whose income differs by sex.",
        MADE_UP,
        Roles(sensitive=("sex",), clusters=CLUSTERS),
    ),
)
_MATCHING = Task(
    "matching",
    "Assignments",
    "Is any item left with unsuitable reviewers?",
    ("where", "reviewer", "item", "affinity", "per_item", "max_load", "min_load"),
    {},
    ("worst_item", "total_affinity"),
    Sample(
        "reviews",
        "Peer review (made up)",
        "60 made-up papers, each with 30 of 40 reviewers who could take it.",
        MADE_UP,
        Roles(reviewer="reviewer", item="paper", affinity="affinity", per_item=PER_ITEM),
    ),
)
TASKS = {task.key: task for task in (_REGRESSION, _RANKING, _CLUSTERING, _MATCHING)}
RULED_TASKS = ("classification", "regression")
"""Those that end in a rule which can be applied to new people."""
_ONLY_HERE = ("legitimate", "top", "clusters", *_MATCHING.roles[1:])


def completed(study: Study) -> Study:
    """The study with its task's defaults. A role that the task would ignore is refused."""
    roles, task = study.roles, TASKS.get(study.task)
    if task is None and study.task != "classification":
        kinds = listed(("classification", *TASKS), last="or")
        raise InputError(f"There is no task {study.task}. Choose {kinds}.")
    if task and task.key == "regression" and roles.given:
        roles = replace(roles, given=None, legitimate=(*roles.legitimate, roles.given))
    if task and "score" in task.roles and roles.decision and not roles.score:
        roles = replace(roles, decision=None, score=roles.decision)
    if task and roles.threshold == ANY_THRESHOLD:
        roles = replace(roles, threshold=None)
    for name in (field.name for field in fields(roles)):
        ignored = name not in task.roles if task else name in _ONLY_HERE
        if ignored and getattr(roles, name) != getattr(Roles(), name):
            owners = listed((t.key for t in TASKS.values() if name in t.roles), last="or")
            raise InputError(
                f"--{name.replace('_', '-')} has no meaning for {study.task}. "
                f"It is for --task {owners or 'classification'}."
            )
    if task is None:
        return study
    if study.notion != DEFAULT_NOTION:
        raise InputError(f"For {study.task} each method has its own aim, so leave out --notion.")
    if roles.score and roles.count:
        raise InputError(f"Scores for {study.task} need one row for each person, with no count.")
    if task.key == "clustering" and roles.clusters is None:
        roles = replace(roles, clusters=CLUSTERS)
    return replace(study, roles=replace(roles, threshold=ANY_THRESHOLD) if roles.score else roles)


def model_name(key: str) -> str:
    """Logistic regression's counterpart for amounts is ridge regression."""
    return "Linear model" if key == "logistic" else LEARNERS[key].name


def needs_outcome(study: Study) -> bool:
    """Whether a model must be trained to predict the label."""
    has_label = study.task not in TASKS or "label" in TASKS[study.task].roles
    return has_label and not study.roles.audited
