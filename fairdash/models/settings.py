"""A setting of a model or mitigator, declared once for its control, its option and its docs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fairdash.errors import InputError
from fairdash.words import listed


@dataclass(frozen=True)
class Setting:
    key: str
    """The estimator's parameter."""
    label: str
    default: Any
    """Its type is the setting's type: bool, int, float, str, or a tuple of column names."""
    limits: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = None
    """Value to its words."""
    columns: Literal["features", "sensitive"] | None = None
    """Where the value is a column's name, or a tuple of them: which columns are on offer."""

    def checked(self, value: Any) -> Any:
        """The value in the setting's own type, from text or from Python."""
        if isinstance(self.default, tuple):
            return tuple(value.split("|") if isinstance(value, str) else value)
        text = str(value).strip()
        if isinstance(self.default, bool):
            return self._choice(text, ["true", "false"]) == "true"
        if self.choices:
            return self._choice(text, list(self.choices))
        if not self.limits:
            return value
        low, high = self.limits
        try:
            number = float(text)
        except ValueError:
            number = float("nan")
        if not low <= number <= high:
            raise InputError(f"{self.key} must be a number from {low:g} to {high:g}, not {text}.")
        return type(self.default)(number)

    def _choice(self, text: str, choices: list[str]) -> str:
        if text.lower() not in choices:
            raise InputError(f"{self.key} must be {listed(choices, last='or')}, not {text}.")
        return text.lower()


def changed_settings(
    owner: str, declared: Sequence[Setting], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Check the given values, and keep those that differ from their default."""
    by_key = {setting.key: setting for setting in declared}
    for key in given.keys() - by_key.keys():
        raise InputError(f"{owner} has no setting {key}. It has: {listed(by_key) or 'none'}.")
    checked = {key: by_key[key].checked(given[key]) for key in sorted(given)}
    return {key: value for key, value in checked.items() if value != by_key[key].default}


def with_defaults(declared: Sequence[Setting], given: Mapping[str, Any]) -> dict[str, Any]:
    return {setting.key: setting.default for setting in declared} | dict(given)
