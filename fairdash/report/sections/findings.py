"""The findings in plain words, for the reader who stops after one page."""

from collections.abc import Iterator

from fairdash.charts.gaps import gaps_chart, selection_chart
from fairdash.charts.sentences import evidence, headline, verb
from fairdash.notions import NOTIONS
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats, how_measured
from fairdash.words import counted, listed, percent, points

VERDICTS = {
    "gap": "show a gap beyond the tolerance",
    "within": "are within the tolerance",
    "unsure": "have too little data to tell",
    "undefined": "are undefined here",
}


def blocks(analysis: Analysis) -> Iterator[Block]:
    key, assessment = analysis.study.notion, analysis.assessment
    yield headline(analysis, key)
    if key in assessment.findings:
        aim = f"The aim of {NOTIONS[key].name.lower()}: {NOTIONS[key].meaning}"
        yield f"{aim} {evidence(assessment.findings[key])}"
    yield [*caveats(analysis), *_points(analysis)]
    yield gaps_chart(analysis)
    yield selection_chart(analysis, height=220)


def _points(analysis: Analysis) -> Iterator[str]:
    study, assessment, roles = analysis.study, analysis.assessment, analysis.dataset.roles
    if analysis.mitigated:
        before = analysis.baseline.assess(study.notion).findings.get(study.notion)
        was = f" Without it the gap is {before.written(before.gap)}." if before else ""
        yield f"These are the decisions as they would be with {study.title}.{was}"
    if analysis.trains:
        yield f"The decisions are those of a model trained on this file to predict {roles.label}."
    yield (
        f"{how_measured(analysis)} Being {verb(analysis)} is taken to "
        f"{'harm' if roles.harmful else 'help'} the person."
    )
    if assessment.accuracy_interval:
        low, high = map(percent, assessment.accuracy_interval)
        right = percent(assessment.accuracy)
        yield f"{right} of decisions are right (95% interval: {low} to {high})."
    by_verdict = {
        words: [
            NOTIONS[key].name.lower() for key, f in assessment.findings.items() if f.verdict == v
        ]
        for v, words in VERDICTS.items()
    }
    yield (
        f"{counted(len(assessment.findings), 'notion')} of fairness could be measured, with a "
        f"tolerance of {points(study.tolerance)}. They ask different things, and can disagree."
    )
    for words, names in by_verdict.items():
        if names:
            yield f"Notions that {words} ({len(names)}): {listed(names, 4)}."


SECTION = Section("Findings", 0, blocks)
