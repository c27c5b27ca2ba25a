"""What the survey's text says about its figures, each checked against the repeat."""

from collections.abc import Sequence
from typing import NamedTuple

from fairdash.learn.survey.experiments import (
    BASELINE,
    FIXOUT,
    NOTION_KEYS,
    REWEIGHING,
    THRESHOLDS,
    Contrast,
)
from fairdash.learn.survey.repeating import Repeat
from fairdash.words import percent

SAME_ACCURACY = 0.01
NEAR_ZERO = 0.05
PRINTED_GERMAN_ACCURACY = {BASELINE: 0.71, FIXOUT: 0.69}


class Claim(NamedTuple):
    printed: str
    agrees: bool
    found: str


def signed(share: float) -> str:
    """A difference in percentage points, with its sign."""
    return f"{100 * share:+.1f}".replace("-", "−")


def _values(repeat: Repeat, contrast: Contrast, method: str, notions: Sequence[str]) -> str:
    values = (f"{n} {signed(repeat.difference(contrast, method, n).value)}" for n in notions)
    return f"{contrast.name}: {', '.join(values)}."


def _gaps(repeat: Repeat, printed: str, notions: Sequence[str]) -> Claim:
    contrasts = repeat.experiment.contrasts
    clear = all(repeat.difference(c, BASELINE, n).clear for c in contrasts for n in notions)
    found = " ".join(_values(repeat, contrast, BASELINE, notions) for contrast in contrasts)
    return Claim(printed, clear, found + " Not all are beyond chance." * (not clear))


def _moves(
    repeat: Repeat, contrast: Contrast, notion: str, *methods: str
) -> tuple[float, list[float], str]:
    before, *after = (repeat.difference(contrast, m, notion).value for m in (BASELINE, *methods))
    moves = (f"{method} {signed(value)}" for method, value in zip(methods, after, strict=True))
    return before, after, f"Baseline {signed(before)}, {', '.join(moves)}."


def _accuracies(repeat: Repeat, *methods: str) -> tuple[list[float], str]:
    """Averaged over the two sensitive columns, where a method is fitted for each."""
    contrasts = repeat.experiment.contrasts
    means = [sum(repeat.assessment(c, m).accuracy or 0 for c in contrasts) / 2 for m in methods]
    texts = (f"{method} {percent(mean)}" for method, mean in zip(methods, means, strict=True))
    return means, ", ".join(texts) + "."


def _crime(repeat: Repeat) -> list[Claim]:
    race, divorced = repeat.experiment.contrasts
    claims = [_gaps(repeat, "The baseline has a gap on all four notions.", list(NOTION_KEYS))]
    for printed, notion, methods in (
        ("By race, reweighing and thresholds narrow EO.", "EO", (REWEIGHING, THRESHOLDS)),
        ("By race, FixOut narrows PP.", "PP", (FIXOUT,)),
    ):
        before, after, found = _moves(repeat, race, notion, *methods)
        claims.append(Claim(printed, max(map(abs, after)) < abs(before), found))
    before, after, found = _moves(repeat, divorced, "EO", REWEIGHING, THRESHOLDS)
    printed = "By divorce rate, reweighing and thresholds reverse EO."
    claims.append(Claim(printed, all(value * before < 0 for value in after), found))
    (base, fixout, *others), found = _accuracies(repeat, BASELINE, FIXOUT, REWEIGHING, THRESHOLDS)
    agrees = abs(fixout - base) < SAME_ACCURACY and max(others) <= base - SAME_ACCURACY
    return [
        *claims,
        Claim("FixOut keeps the accuracy, and the other two lose some.", agrees, found),
    ]


def _german(repeat: Repeat) -> list[Claim]:
    age = repeat.experiment.contrasts[1]
    parity = abs(repeat.difference(age, BASELINE, "SP").value) < NEAR_ZERO
    means, found = _accuracies(repeat, *PRINTED_GERMAN_ACCURACY)
    printed = list(PRINTED_GERMAN_ACCURACY.values())
    close = all(abs(a - b) < SAME_ACCURACY for a, b in zip(means, printed, strict=True))
    return [
        _gaps(repeat, "EO and PP show a gap, by sex and by age.", ("EO", "PP")),
        Claim("By age, SP is close to zero.", parity, _values(repeat, age, BASELINE, ["SP"])),
        Claim(f"Accuracy is {printed[0]:.0%}, and {printed[1]:.0%} with FixOut.", close, found),
    ]


def _compas(repeat: Repeat) -> list[Claim]:
    contrasts = repeat.experiment.contrasts
    sizes = [
        {notion: abs(repeat.difference(contrast, BASELINE, notion).value) for notion in NOTION_KEYS}
        for contrast in contrasts
    ]
    means, found = _accuracies(repeat, BASELINE, FIXOUT, REWEIGHING, THRESHOLDS)
    *kept, lost = (means[0] - mean for mean in means[1:])
    return [
        _gaps(repeat, "SP, EO and PE show a gap, by race and by sex.", ("SP", "EO", "PE")),
        Claim(
            "In the baseline, PP is the notion closest to zero.",
            all(size["PP"] == min(size.values()) for size in sizes),
            " ".join(_values(repeat, contrast, BASELINE, ["PP"]) for contrast in contrasts),
        ),
        Claim(
            "Only the threshold optimiser loses accuracy.",
            max(map(abs, kept)) < SAME_ACCURACY <= lost,
            found,
        ),
    ]


def claims(repeat: Repeat) -> list[Claim]:
    return {"crime": _crime, "german": _german, "compas": _compas}[repeat.experiment.sample](repeat)
