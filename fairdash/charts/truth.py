"""The gaps that an auditor would report, beside the true ones."""

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import MAIN_NOTIONS, gap_bars, gaps_table
from fairdash.charts.style import BASELINE, GROUPS
from fairdash.learn.truth import against_truth
from fairdash.study.analysis import Analysis
from fairdash.words import percent, points


def truth_chart(analysis: Analysis) -> Chart:
    recorded, true = analysis.assess(*MAIN_NOTIONS), against_truth(analysis, *MAIN_NOTIONS)
    shown = {"By the records": (BASELINE, recorded), "By the truth": (GROUPS[0], true)}
    seen, real = (own.findings["equal_opportunity"].gap for own in (recorded, true))
    sentence = (
        f"By the records, accuracy is {percent(recorded.accuracy)} and the equal opportunity gap "
        f"{points(seen)}. By the truth, they are {percent(true.accuracy)} and {points(real)}."
    )
    if analysis.mitigated:
        before = analysis.baseline.assess(*MAIN_NOTIONS), against_truth(analysis.baseline)
        sentence += (
            f" With no mitigator, accuracy is {percent(before[0].accuracy)} by the records and "
            f"{percent(before[1].accuracy)} by the truth."
        )
    figure = gap_bars(shown, MAIN_NOTIONS, analysis.study, 380)
    return Chart(
        "What an audit sees, and what is true", sentence, figure, gaps_table(shown, MAIN_NOTIONS)
    )
