"""`fairdash.methods`."""

from dataclasses import asdict
from typing import Any

import msgspec

from fairdash.mitigators.catalogue import CATALOGUE

_INTERNAL = ("path", "slot", "cost", "featured")


def methods() -> list[dict[str, Any]]:
    """The catalogue of mitigators."""
    described = [
        {name: value for name, value in asdict(entry).items() if name not in _INTERNAL}
        for entry in CATALOGUE.values()
    ]
    return msgspec.json.decode(msgspec.json.encode(described))
