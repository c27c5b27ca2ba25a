"""The one door through which heavy work goes."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def offload(work: Callable[..., Result], *args: Any) -> Result:
    """Run `work(*args)`. The work, its arguments and its result must pickle."""
    return work(*args)
