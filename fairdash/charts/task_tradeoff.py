"""A task's fairness against its quality: the baseline, what was tried, and this setting."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.charts.style import BASELINE, GROUPS, MITIGATED, WHISKER, figure, plain
from fairdash.charts.task_gaps import HEIGHT, axes
from fairdash.study.analysis import Analysis
from fairdash.tasks.kinds import TASKS
from fairdash.tasks.review import Figure
from fairdash.tasks.summary import review_of


class Standing(NamedTuple):
    title: str
    fairness: Figure
    quality: Figure


def standing(analysis: Analysis) -> Standing:
    figures, study = review_of(analysis).figures, analysis.study
    fairness, quality = TASKS[study.task].tradeoff
    # Amounts with no true outcome can be judged only by how far they moved.
    return Standing(study.title, figures[fairness], figures.get(quality) or figures["moved"])


def task_tradeoff_chart(analysis: Analysis, tried: Sequence[Standing] = ()) -> Chart:
    before, now = standing(analysis.baseline), standing(analysis)
    others = [point for point in tried if point.title not in (before.title, now.title)]
    traces = [_marked("Baseline", before, {"color": BASELINE, "size": 12, "symbol": "square"})]
    if others:
        marker = {"color": GROUPS[0], "size": 9, "symbol": "diamond"}
        traces.insert(0, _trace("Tried", others, marker))
    sentence = "Switch on a method to see what it gains and what it costs."
    if analysis.mitigated:
        traces.append(_marked("This setting", now, {"color": MITIGATED, "size": 15}))
        sentence = (
            f"{now.fairness.name} goes from {before.fairness.written} to {now.fairness.written}, "
            f"and {now.quality.name.lower()} from {before.quality.written} "
            f"to {now.quality.written}."
        )
    layout = axes(_named(now.fairness), _named(now.quality), tickformat=_format(now.quality))
    layout["xaxis"] |= {"rangemode": "tozero", "tickformat": _format(now.fairness)}
    if constant := review_of(analysis).figures.get("constant_rmse"):
        level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "name": "One amount for all"}
        level |= {"y0": constant.value, "y1": constant.value, "showlegend": True}
        layout["shapes"] = [level | {"line": {"color": WHISKER, "dash": "dash", "width": 1.2}}]
    return Chart(
        "Fairness against quality", sentence, figure(traces, HEIGHT, showlegend=True, **layout)
    )


def _named(shown: Figure) -> str:
    return f"{shown.name} ({'higher' if shown.higher_is_better else 'lower'} is better)"


def _format(shown: Figure) -> str:
    return ",.4~r" if shown.unit == "amount" else ".3~p"


def _trace(name: str, shown: Sequence[Standing], marker: dict[str, Any]) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "markers", "name": name, "marker": marker}
    return trace | {
        "x": [point.fairness.value for point in shown],
        "y": [point.quality.value for point in shown],
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [
            "<br>".join(map(plain, [title, *(f"{f.name}: {f.written}" for f in figures)]))
            for title, *figures in shown
        ],
    }


def _marked(name: str, point: Standing, marker: dict[str, Any]) -> dict[str, Any]:
    trace = _trace(name, [point], marker)
    for key, shown in (("error_x", point.fairness), ("error_y", point.quality)):
        if shown.interval:
            trace[key] = whiskers([shown.value], *shown.interval)
    return trace
