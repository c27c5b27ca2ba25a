"""Explore the fairness of decisions and models.

>>> import fairdash
>>> from fairdash.data.samples import SAMPLES
>>> result = fairdash.audit(SAMPLES["berkeley"].path, decision="admitted", sensitive="gender")
>>> round(result.to_dict()["notions"]["statistical_parity"]["gap"], 4)
0.1416
"""

from importlib import import_module
from typing import Any

from fairdash.errors import InputError

# Loaded on first use, so that `fairdash --help` waits for no numerical library.
_LAZY = {
    "audit": "fairdash.api.calls",
    "train": "fairdash.api.calls",
    "compare": "fairdash.api.comparing",
    "methods": "fairdash.api.methods",
    "causal_effects": "fairdash.api.causes",
}
__all__ = ["InputError", *_LAZY]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'fairdash' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
