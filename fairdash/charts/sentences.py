"""A finding in plain words: in people, and in the data's own names."""

import math

from fairdash.notions import NOTIONS, RATES, Finding
from fairdash.study.analysis import Analysis
from fairdash.words import listed, percent


def verb(analysis: Analysis) -> str:
    """What happens to someone who gets the positive decision."""
    return "flagged" if analysis.dataset.roles.harmful else "selected"


def headline(analysis: Analysis, key: str) -> str:
    notion, assessment = NOTIONS[key], analysis.assess(key)
    if key in assessment.unavailable:
        return f"{notion.name} cannot be measured here. {assessment.unavailable[key]}"
    finding = assessment.findings[key]
    if finding.verdict == "undefined":
        return f"{notion.name} is undefined here. {finding.reason}"
    if not notion.rates or finding.rate not in RATES or not finding.highest or not finding.lowest:
        return f"The {notion.name.lower()} gap is {finding.written(finding.gap)}."
    rates = finding.rates[finding.rate].value
    high, low = (rates[finding.groups.index(name)] for name in (finding.highest, finding.lowest))
    one, other = f"“{finding.highest}”", f"“{finding.lowest}”"
    if finding.rate not in ("selection", "tpr", "fpr"):
        name = RATES[finding.rate].name
        return f"The {name} is {percent(high, 0)} for {one} and {percent(low, 0)} for {other}."
    among, high, low = _among(analysis, finding.rate), 100 * high, 100 * low
    if finding.verdict == "gap" and low > 0 and high / low >= 1.05:
        return (
            f"{one} people{among} are {verb(analysis)} {high / low:.1f} times as often as {other} "
            f"ones: {high:.0f} against {low:.0f} in 100."
        )
    return (
        f"Of 100 {one} people{among}, {high:.0f} are {verb(analysis)}; "
        f"of 100 {other} ones, {low:.0f}."
    )


def _among(analysis: Analysis, rate: str) -> str:
    roles = analysis.dataset.roles
    if rate == "selection":
        return ""
    if roles.at_least is not None:
        side = "at least" if rate == "tpr" else "under"
        return f" whose {roles.label} is {side} {roles.at_least:g}"
    values = listed(roles.positive, 2, "or")
    return f" whose {roles.label} is {'' if rate == 'tpr' else 'not '}{values}"


def interval(finding: Finding) -> str:
    if math.isnan(finding.low):
        return "undefined"
    low = finding.written(finding.low)
    return f"{low.removesuffix(' points')} to {finding.written(finding.high)}"


def evidence(finding: Finding) -> str:
    """What the verdict means."""
    if finding.verdict == "undefined":
        return finding.reason or ""
    measured = f"The gap is {finding.written(finding.gap)} (95% interval: {interval(finding)})"
    if finding.basis:
        return f"{measured}. {finding.basis}"
    if finding.verdict == "gap":
        return f"{measured}: more than chance explains, and beyond the tolerance."
    if finding.verdict == "within":
        return f"{measured}: within the tolerance of {finding.written(finding.tolerance)}."
    rows = f" About {finding.rows_needed:,} rows would settle it." if finding.rows_needed else ""
    return f"{measured}: too little data to tell whether it is within the tolerance.{rows}"
