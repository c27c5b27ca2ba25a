"""What each column means in a study."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Roles:
    sensitive: tuple[str, ...] = ()
    label: str | None = None
    positive: tuple[str, ...] = ()
    """The label or decision values that count as positive."""
    at_least: float | None = None
    """For a numeric label: positive from this value up."""
    harmful: bool = False
    """Whether a positive decision harms the person."""
    decision: str | None = None
    score: str | None = None
    threshold: float | None = None
    given: str | None = None
    """The resolving column of conditional statistical parity."""
    count: str | None = None
    """The column that says how many people each row stands for."""
    drop: tuple[str, ...] = ()
    """Columns that are not model inputs."""
    keep: tuple[str, ...] = ()
    """Columns that are model inputs although screening would leave them out."""
    bands: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """For a numeric sensitive column: the values at which a new band starts."""
    merge: dict[str, dict[str, str]] = field(default_factory=dict)
    """For a sensitive column: old group name to new. Equal new names merge groups."""
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a sensitive column: the groups to compare. Others are listed but stay out of gaps."""
    reference: str | None = None
    """The group that impact ratios are taken against; by default the best treated."""
    where: tuple[str, ...] = ()
    """Row filters such as "age >= 18" or "state = NY|NJ"; a row must pass all."""
    legitimate: tuple[str, ...] = ()
    """Regression: the columns that may rightly explain a difference in amounts."""
    top: int | None = None
    """Ranking: the length of the shortlist."""
    clusters: int | None = None
    reviewer: str | None = None
    item: str | None = None
    affinity: str | None = None
    """Matching: how well the row's reviewer suits its item."""
    per_item: int | None = None
    max_load: int | None = None
    min_load: int | None = None

    @property
    def audited(self) -> bool:
        """Whether the decisions are in the file, so that nothing is trained."""
        return self.decision is not None or self.score is not None
