"""Fairness notions with their intervals and verdicts."""

from fairdash.notions.assessment import Assessment, assess, assess_counts, by_column
from fairdash.notions.catalogue import NOTIONS, Notion
from fairdash.notions.counts import RATES, Counts, Rate
from fairdash.notions.findings import VERDICT_WORDS, Finding, GroupRates
from fairdash.notions.impact_ratios import Impact, impact
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.pairs import LARGE_GROUP
from fairdash.notions.subgroups import SubgroupSearch, find_subgroups
from fairdash.notions.tally import MISSING

__all__ = [
    "LARGE_GROUP",
    "MISSING",
    "NOTIONS",
    "RATES",
    "VERDICT_WORDS",
    "Assessment",
    "Counts",
    "Finding",
    "GroupRates",
    "Impact",
    "Notion",
    "Outcomes",
    "Rate",
    "SubgroupSearch",
    "assess",
    "assess_counts",
    "by_column",
    "find_subgroups",
    "impact",
]
