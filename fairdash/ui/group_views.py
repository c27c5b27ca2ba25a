"""The tabs of the Groups page."""

import streamlit as st

from fairdash.charts.affected import (
    columns_table,
    impact_chart,
    law_tables,
    no_subgroup,
    split_chart,
    subgroups_chart,
)
from fairdash.charts.chart import Chart
from fairdash.charts.heat_map import heat_map
from fairdash.charts.notions import offered_rates
from fairdash.notions import MISSING
from fairdash.notions.local_law import CAVEAT, SMALL_PERCENT
from fairdash.study import affected
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded, show_chart, show_table


def _pick_rate(analysis: Analysis) -> str:
    rates = offered_rates(analysis)
    return st.selectbox(
        "Measure",
        list(rates),
        format_func=rates.__getitem__,
        key="rate",
        disabled=len(rates) < 2,
        persist_state="session",
    )


def _pick_column(label: str, key: str, names: list[str], first: str | None) -> str | None:
    """A page's own choice, which starts afresh when the table or the suggestion changes."""
    return st.selectbox(
        label,
        names,
        index=names.index(first) if first in names else None,
        key=f"{key}-{digest((names, first))[:8]}",
        placeholder="Choose a column",
        persist_state="session",
    )


def _show_with_figures(chart: Chart, key: str) -> None:
    show_chart(chart, key)
    if chart.table is not None and (fold := folded("The figures", f"{key}-figures")).open:
        with fold:
            show_table(chart.table, key)


def show_heat_map(analysis: Analysis) -> None:
    sensitive, sample = list(analysis.dataset.roles.sensitive), state.visitor().sample
    first, second, third = st.columns([3, 2, 2])
    with first:
        rate = _pick_rate(analysis)
    with second:
        down = _pick_column("By", "down", sensitive, sensitive[0]) or sensitive[0]
    with third:
        others = [name for name in affected.grouping_columns(analysis) if name != down]
        likely = (*sensitive, *(sample.other_sensitive if sample else affected.law_columns(others)))
        across = _pick_column(
            "And by", "across", others, next((n for n in likely if n in others), None)
        )
    _show_with_figures(heat_map(analysis, rate, down, across), "heat-map")
    if len(sensitive) > 1:
        st.markdown("**Gaps for each column alone, and for their intersections**")
        show_table(columns_table(analysis), "by-column")


def show_split(analysis: Analysis) -> None:
    roles = analysis.dataset.roles
    names = affected.grouping_columns(analysis)[len(roles.sensitive) :]
    first, second = st.columns([3, 4])
    with first:
        rate = _pick_rate(analysis)
    with second:
        bound(
            st.selectbox,
            "Split by",
            "split-by",
            roles.given,
            lambda name: state.update_roles(given=name),
            options=list(dict.fromkeys(filter(None, [*names, roles.given]))),
            index=None,
            placeholder="Job, branch, product…",
        )
    if roles.given is None:
        st.info(
            "Groups may apply for different jobs or use different branches. Choose such a column "
            "to see whether the gap holds when like is compared with like."
        )
        return
    found = affected.split(analysis, rate)
    if found.effect:
        opening, _, rest = found.sentence.partition(". ")
        st.warning(f"**{escape(opening)}.** {escape(rest)}", icon=":material/swap_vert:")
    else:
        st.markdown(escape(found.sentence))
    if found.within.rates:
        _show_with_figures(split_chart(analysis, rate), "split")
    st.caption("A split explains a gap only if the column is itself a legitimate ground.")


def show_subgroups(analysis: Analysis) -> None:
    first, second = st.columns([3, 4], vertical_alignment="bottom")
    with first:
        rate = _pick_rate(analysis)
    only = second.toggle(
        "Only subgroups that involve a sensitive column",
        key="sensitive-only",
        persist_state="session",
    )
    search = affected.subgroup_search(analysis, rate, only)
    if not search.confirmed:
        st.info(no_subgroup(search))
        return
    _show_with_figures(subgroups_chart(search), "subgroups")
    if rate == "selection":
        st.caption(
            "A subgroup may differ for a good reason, such as its record. To skip a column, add it "
            "to *Columns to leave out* under *Outcome and roles* in the sidebar."
        )


def show_impact(analysis: Analysis) -> None:
    reference, groups = (
        analysis.dataset.roles.reference,
        analysis.assess("statistical_parity").groups,
    )
    bound(
        st.selectbox,
        "Reference group",
        "reference",
        reference,
        lambda name: state.update_roles(reference=name),
        options=[
            name for name in dict.fromkeys([*groups, reference]) if name not in (None, MISSING)
        ],
        index=None,
        placeholder="The group with the highest rate",
        width=380,
    )
    chart = impact_chart(analysis)
    show_chart(chart, "impact")
    assert chart.table is not None
    show_table(chart.table, "impact-ratios")
    st.caption(
        "Brackets hold 95% intervals. People short: how many more would get the favourable "
        "decision at the reference's rate. Small cells get Fisher's exact test. Four-fifths is a "
        "rule of thumb, not a legal finding."
    )


def show_local_law(analysis: Analysis) -> None:
    names, roles = affected.grouping_columns(analysis), analysis.dataset.roles
    guesses, (first, second, third) = affected.law_columns(names), st.columns(3)
    with first:
        sex = _pick_column("Sex", "law-sex", names, guesses[0])
    with second:
        race = _pick_column("Race or ethnicity", "law-race", names, guesses[1])
    if sex is None or race is None:
        st.info("New York City's bias audit needs a column for sex and one for race or ethnicity.")
        return
    values = sorted(
        {v for name in (sex, race) for v in affected.kinds(analysis, name).cat.categories}
    )
    unknown = third.multiselect(
        "Values that mean unknown",
        values,
        affected.unknown_values(analysis, sex, race),
        key=f"law-unknown-{digest(values)[:8]}",
        placeholder="Only empty cells",
        persist_state="session",
    )
    with st.container(horizontal=True, gap="large"):
        leave_out = st.toggle(f"Leave categories under {SMALL_PERCENT}% out of the ratios", True)
        scored = analysis.outcomes.score is not None and st.toggle(
            "Count scores against the median, not decisions",
            roles.audited and roles.decision is None and not analysis.mitigated,
        )
    audit = affected.bias_audit(analysis, sex, race, scored, leave_out, unknown)
    for title, table, line in law_tables(analysis, audit):
        st.markdown(f"**{title}**  \n{line}")
        show_table(table, f"law-144-{title.split()[0].lower()}")
    st.caption(CAVEAT)
