"""A study of amounts, measured on rows that nothing was fitted on."""

from dataclasses import replace

import numpy as np

from fairdash.notions import Finding
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import how_measured, method_notes, method_tables
from fairdash.tasks.gaps import SPREAD, Grouped
from fairdash.tasks.regression.measures import adjusted_gap, distribution_gap, root_mean_squares
from fairdash.tasks.review import Figure, Review, amount, row_counts

SHARES = np.linspace(0.01, 0.99, 99)


def review(analysis: Analysis) -> Review:
    dataset, outcomes, study = analysis.dataset, analysis.outcomes, analysis.study
    roles, amounts, truth = dataset.roles, outcomes.score, outcomes.label
    # The tolerance's scale must not move with the mitigator.
    scale = dataset.score if truth is None else truth
    assert amounts is not None
    assert scale is not None
    people, name = Grouped.of(outcomes.groups, dataset.compared), roles.score or roles.label
    unit = f"in {name}"
    tolerance = study.tolerance * SPREAD * scale.std()
    means = people.means("mean", "mean amount", amounts)
    findings = {
        "statistical_parity": distribution_gap(amounts, people, study.tolerance),
        "mean_prediction": people.gap(means, tolerance, unit),
    }
    columns, figures = {"mean_prediction": means.value[0]}, {}
    if roles.legitimate:
        factors = analysis.frame[list(roles.legitimate)]
        adjusted = adjusted_gap(amounts, factors, people, tolerance, unit)
        findings["conditional_statistical_parity"] = adjusted
    shortfalls = {"statistical_parity": findings["statistical_parity"].gap}
    warnings: tuple[str, ...] = ()
    if truth is not None:
        residuals = people.means("mean_residual", "mean residual", amounts - truth)
        losses = root_mean_squares(amounts - truth, people)
        findings["mean_residual"] = people.gap(residuals, tolerance, unit)
        findings["group_loss"] = people.gap(losses, tolerance, unit)
        columns |= {
            "mean_outcome": people.sums(truth) / people.sizes,
            "mean_residual": residuals.value[0],
            "mae": people.sums(np.abs(amounts - truth)) / people.sizes,
            "rmse": losses.value[0],
        }
        figures = _errors(amounts, truth, _worst(losses.value[0], people, findings["group_loss"]))
        shortfalls["group_loss"] = figures["worst_group_rmse"].value
        if figures["rmse"].value >= 0.999 * truth.std():
            warnings = ("These amounts are no closer to the truth than one amount for everyone.",)
    if dataset.score is not None:
        moved = np.abs(amounts - dataset.score).mean()
        figures["moved"] = Figure("Mean change", moved, "How far the file's amounts were moved.")
    return Review(
        headline=_headline(findings["mean_prediction"], f"{'predicted ' * analysis.trains}{name}"),
        figures=_leading(findings, figures),
        shortfalls=shortfalls,
        positions=analysis.frame.index.to_numpy(),
        answers={"prediction": amounts},
        rows=row_counts(dataset.rows_read, dataset.left_out, len(amounts)),
        measured=how_measured(analysis),
        findings=findings,
        groups=people.table(**columns),
        curves={
            group: np.quantile(amounts[people.index == people.names.index(group)], SHARES)
            for group in people.compared_sizes
        },
        tables=method_tables(analysis),
        warnings=warnings,
        said=method_notes(analysis),
        notes=dataset.notes,
    )


def _worst(losses: np.ndarray, people: Grouped, found: Finding) -> float:
    """A small group's loss counts only if it entered the gap."""
    return np.nan if found.highest is None else losses[people.names.index(found.highest)]


def _errors(amounts: np.ndarray, truth: np.ndarray, worst: float) -> dict[str, Figure]:
    squares = (amounts - truth) ** 2
    reach = 1.96 * squares.std() / np.sqrt(len(squares))
    low, rmse, high = np.sqrt(np.maximum(squares.mean() + np.array([-reach, 0, reach]), 0))
    typical = Figure("Typical error", rmse, "The root of the mean squared error.")
    return {
        "rmse": replace(typical, interval=(low, high)),
        "constant_rmse": Figure(
            "Error with no model", truth.std(), "The typical error of one amount for everyone."
        ),
        "worst_group_rmse": Figure(
            "Worst group's error", worst, "The typical error of the group served worst."
        ),
    }


def _leading(findings: dict[str, Finding], errors: dict[str, Figure]) -> dict[str, Figure]:
    meaning = "The most that two groups differ in the share above any amount (Kolmogorov–Smirnov)."
    distance, mean = findings["statistical_parity"], findings["mean_prediction"]
    return {
        "distance": Figure.of_gap("Distribution distance", distance, meaning),
        "mean_gap": Figure.of_gap(
            "Gap in the mean", mean, "The highest group's less the lowest's."
        ),
    } | errors


def _headline(found: Finding, name: str) -> str:
    if found.highest is None or found.lowest is None:
        return found.reason or ""
    means = dict(zip(found.groups, found.rates["mean"].value, strict=True))
    return (
        f"The mean {name} is {amount(means[found.highest])} for “{found.highest}” and "
        f"{amount(means[found.lowest])} for “{found.lowest}”."
    )
