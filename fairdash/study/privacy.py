"""What a private study may contain, so that nothing reaches its model around the noise."""

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.models.privacy import EPSILON_LIMITS, guarantee
from fairdash.study.study import Study
from fairdash.words import listed

NO_MITIGATORS = (
    "It learns from the rows without noise, which would break the privacy that epsilon promises. "
    "To hide a sensitive column from a private model, drop it."
)
NOT_PRIVATE = (
    "The figures, charts, report and evaluated decisions are not private: they are counted from "
    "the real rows, with repeatable noise. Only the model for deciding on new people is. It is "
    "trained on all rows with fresh noise, and each one released spends ε again."
)


def check_private(study: Study) -> None:
    """Raise InputError if the study has an epsilon that it cannot keep."""
    if study.epsilon is None:
        return
    low, high = EPSILON_LIMITS
    if not low <= study.epsilon <= high:
        raise InputError(f"epsilon must be from {low:g} to {high:g}. Smaller is more private.")
    if study.roles.audited or study.task != "classification":
        raise InputError("Private training is for training a yes-or-no model. Leave out epsilon.")
    if study.model != "logistic" or study.model_settings:
        raise InputError(
            "Only logistic regression with its default settings can be trained privately. "
            "Choose it, or leave out epsilon."
        )


def check_unscreened(dataset: Dataset) -> None:
    if dataset.excluded:
        found = listed(f"{name} {why}" for name, why in dataset.excluded.items())
        raise InputError(
            f"A private model's columns must be your choice, not read off the rows, and {found}. "
            "Name each such column with --drop, or with --keep to use it."
        )


def privacy_notes(study: Study) -> tuple[str, ...]:
    if study.epsilon is None:
        return ()
    given = guarantee(study.epsilon)
    return (
        f"Trained with differential privacy: ε = {given.epsilon:.3g} and δ = {given.delta:g} for "
        f"adding or removing one row, with a noise multiplier of {given.noise_multiplier:.3g}.",
        NOT_PRIVATE,
    )
