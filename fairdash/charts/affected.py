"""Charts and tables of who is affected: splits, subgroups and impact ratios."""

import textwrap
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.by_group import labelled_bars, named_rows, rule_at, shown_groups, titled
from fairdash.charts.chart import Chart
from fairdash.charts.gaps import MAIN_NOTIONS
from fairdash.charts.notions import MOST_BARS, strata_chart, verdict_words, with_interval
from fairdash.charts.sentences import verb
from fairdash.charts.style import ALERT, figure, group_colours, plain
from fairdash.notions import NOTIONS, RATES, Impact, SubgroupSearch
from fairdash.notions.local_law import SMALL_PERCENT, BiasAudit, LawTable
from fairdash.study.affected import each_column, split
from fairdash.study.analysis import Analysis
from fairdash.study.summary import impact_ratios
from fairdash.words import counted, listed, percent


def columns_table(analysis: Analysis) -> pd.DataFrame:
    """The main gaps for each sensitive column alone, and for all of them together."""
    results = {f"{name} alone": own for name, own in each_column(analysis, *MAIN_NOTIONS).items()}
    together = results["Intersections"] = analysis.assess(*MAIN_NOTIONS)
    columns = {
        name: [f"{f.written(f.gap)}  {verdict_words(f)}" for f in own.findings.values()]
        for name, own in results.items()
    }
    return pd.DataFrame({"Notion": [NOTIONS[key].name for key in together.findings]} | columns)


def split_chart(analysis: Analysis, key: str) -> Chart:
    found, measure = split(analysis, key), RATES[key].name.capitalize()
    title = f"{measure} within each {found.column}"
    sentence = "Whiskers are 95% intervals."
    return strata_chart(analysis, found.within, title, sentence, measure, found.pooled.rates[key])


def no_subgroup(search: SubgroupSearch) -> str:
    tried = (
        f"It put forward {counted(search.candidates, 'candidate')}, which the other half did not "
        "confirm."
        if search.candidates
        else "It found no candidate to test on the other half."
    )
    return (
        f"No subgroup was confirmed to have a worse {search.rate.name}. The search covered "
        f"{counted(len(search.columns), 'column')} on half of the people. {tried} A small "
        "subgroup can be missed."
    )


def subgroups_chart(search: SubgroupSearch) -> Chart:
    found, name = search.confirmed, search.rate.name
    gap, low, high = 100 * np.array([(own.gap, own.low, own.high) for own in found]).T
    labels = [f"{percent(own.rate, 0)} against {percent(own.others_rate, 0)}" for own in found]
    names = [
        "<br>".join(map(plain, textwrap.wrap(own.description, 46, max_lines=3)))
        + f"<br><span style='font-size:11px'>{counted(own.n, 'person', 'people')}</span>"
        for own in found
    ]
    layout = {
        "xaxis": titled("Points worse than everyone else", range=[0, 1.35 * high.max()]),
        "yaxis": named_rows(names),
    }
    worst = found[0]
    sentence = (
        f"Where {worst.description}, the {name} is {percent(worst.rate, 0)}, against "
        f"{percent(worst.others_rate, 0)} for everyone else. Subgroups were found on half of the "
        "people; these rates come from the other half."
    )
    table = pd.DataFrame(
        [
            (s.description, s.n, s.tested, percent(s.rate), percent(s.others_rate), written)
            for s, written in zip(
                found, map(partial(with_interval, digits=1), gap, low, high), strict=True
            )
        ],
        columns=[
            "Subgroup",
            "People",
            "Tested on",
            "Their rate",
            "Everyone else",
            "Gap, in points",
        ],
    )
    picture = figure(labelled_bars(gap, low, high, labels, ALERT), 70 + 68 * len(found), **layout)
    return Chart("Worst-treated subgroups", sentence, picture, table)


def _favourable(analysis: Analysis) -> str:
    return "not " * analysis.outcomes.harmful + verb(analysis)


def impact_chart(analysis: Analysis) -> Chart:
    result = impact_ratios(analysis)
    worst = result.table.ratio.dropna().nsmallest(MOST_BARS // 2).index
    shown = list(shown_groups(analysis, MOST_BARS, (result.reference, *worst)).values())
    rows, colours = result.table.loc[shown], group_colours(analysis.dataset)
    ratio, low = rows.ratio.to_numpy(), rows.ratio_low.to_numpy()
    high = np.minimum(rows.ratio_high.to_numpy(), np.fmax(ratio, 2))
    labels = [
        "undefined"
        if np.isnan(value)
        else f"{value:.2f}" + " (reference)" * (g == result.reference)
        for g, value in zip(shown, ratio, strict=True)
    ]
    measure = f"Share {_favourable(analysis)}, over the reference's. Dashed: four-fifths"
    layout = {
        "xaxis": titled(measure, range=[0, 1.25 * np.nanmax([1, *high, *ratio])]),
        "yaxis": named_rows([plain(group, 30) for group in shown]),
        "shapes": [rule_at(0.8)],
    }
    traces = labelled_bars(ratio, low, high, labels, [colours[group] for group in shown])
    sentence = " ".join([_impact_sentence(analysis, result), *result.notes])
    picture = figure(traces, max(170, 70 + 34 * len(shown)), **layout)
    return Chart("Impact ratios", sentence, picture, _impact_table(analysis, result))


def _impact_sentence(analysis: Analysis, result: Impact) -> str:
    rows = result.table.dropna(subset="ratio").drop(result.reference, errors="ignore")
    if rows.empty:
        return f"There is no ratio: it takes two groups, and someone {_favourable(analysis)}."
    below = rows[rows.below_four_fifths.astype(bool)].sort_values("ratio")
    if below.empty:
        return (
            f"No group falls below four-fifths of the rate of “{result.reference}”. The lowest "
            f"ratio is {rows.ratio.min():.2f}, for “{rows.ratio.idxmin()}”."
        )
    real = below[below.significant.astype(bool)]
    each = (
        f"“{group}” ({row.ratio:.2f}, {counted(row.shortfall, 'person', 'people')} short)"
        for group, row in real.iterrows()
    )
    chance = [f"“{group}”" for group in below.index if group not in real.index]
    said = f"Below four-fifths of the rate of “{result.reference}”"
    sentences = [f"{said}, with a difference beyond chance: {listed(each, 4)}."] * (len(real) > 0)
    if chance:
        opening = "Also below" if len(real) else said
        sentences.append(f"{opening}, but possibly by chance: {listed(chance, 4)}.")
    return " ".join(sentences)


def _impact_table(analysis: Analysis, result: Impact) -> pd.DataFrame:
    def record(group: Any, row: pd.Series) -> dict[str, Any]:
        tested, has_ratio = not np.isnan(row.p_value), not np.isnan(row.ratio)
        p_value = "<0.001" if row.p_value < 0.001 else f"{row.p_value:.3f}"
        ratio = with_interval(row.ratio, row.ratio_low, row.ratio_high, 3) or "undefined"
        figures = {
            "Group": group,
            "People": row.n,
            _favourable(analysis).capitalize(): f"{row.favourable:,.0f} ({percent(row.rate)})",
            "Ratio": "not compared" if row.below_four_fifths is None else ratio,
            "Below 4/5": ("yes" if row.below_four_fifths else "no") * (tested and has_ratio),
            "p-value": (p_value + " (exact)" * bool(row.exact)) * tested,
            "People short": f"{row.shortfall:,.0f}" * tested,
        }
        if "smd" in row:
            figures["Score gap, in SDs"] = (
                with_interval(row.smd, row.smd_low, row.smd_high) * tested
            )
        return figures

    return pd.DataFrame([record(group, row) for group, row in result.table.iterrows()])


def law_tables(analysis: Analysis, audit: BiasAudit) -> list[tuple[str, pd.DataFrame, str]]:
    """Each table's title, its rows, and the line that goes under it."""
    counted_as, rate = _favourable(analysis).capitalize(), "Selection rate"
    if audit.median is not None:
        side = "Below" if analysis.outcomes.harmful else "Above"
        counted_as, rate = f"{side} the median of {audit.median:,.4g}", "Scoring rate"

    def laid_out(own: LawTable) -> pd.DataFrame:
        rows, left_out = own.table, f"left out: under {SMALL_PERCENT}%"
        ratios = [
            left_out if small else "undefined" if np.isnan(ratio) else f"{ratio:.3f}"
            for ratio, small in zip(rows.ratio, rows.left_out, strict=True)
        ]
        columns = {"Category": list(rows.index), "People": rows.n.to_numpy()}
        columns |= {counted_as: rows.favourable.round(1).to_numpy()}
        return pd.DataFrame(columns | {rate: list(map(percent, rows.rate)), "Impact ratio": ratios})

    return [
        (
            own.title,
            laid_out(own),
            f"Of unknown category: {counted(own.unknown, 'person', 'people')}.",
        )
        for own in audit.tables
    ]
