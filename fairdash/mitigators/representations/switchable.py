"""One encoder for every choice of the sensitive columns to protect."""

from typing import Any

import jax.numpy as jnp
import joblib
import numpy as np
import pandas as pd

from fairdash.cache import remembered
from fairdash.data.matching import match_key
from fairdash.errors import InputError
from fairdash.mitigators.gradient.losses import group_entropy
from fairdash.mitigators.gradient.trainer import Array, Batch, Params
from fairdash.mitigators.representations.base import Representation, balancing
from fairdash.mitigators.rows import Rows
from fairdash.words import listed


def column_entropies(logits: Array, batch: Batch) -> Array:
    """The cross-entropy of a guess at each sensitive column, from rows × columns × values."""
    member = batch.values[..., None] == jnp.arange(logits.shape[-1])
    return group_entropy(logits, member, batch.occurs) * batch.weight


def _values(rows: Rows) -> np.ndarray:
    """Each sensitive column as codes in order of appearance. There is always one column."""
    codes = [pd.factorize(column)[0] for _, column in rows.sensitive.items()]
    return np.column_stack(codes or [rows.groups])


class Switchable(Representation):
    """Changing `protect` refits only the logistic regression on the code."""

    protect: tuple[str, ...] = ()
    """The sensitive columns to hide. With none named, all of them."""

    def _prepare(self, rows: Rows) -> None:
        super()._prepare(rows)
        # A value may occur only beside a missing one, and so be in no group.
        self.slots_ = max(self.slots_, _values(rows).max() + 1)

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        values = _values(rows)
        weight = np.column_stack([balancing(column) for column in values.T])
        return {"x": x, "values": values.astype(np.float32), "weight": weight}

    def _constants(self, rows: Rows) -> dict[str, Any]:
        occurs = np.arange(self.slots_) <= _values(rows).max(axis=0)[:, None]
        return super()._constants(rows) | {"occurs": occurs}

    def _protected(self, rows: Rows) -> np.ndarray:
        """Whether each sensitive column is to be hidden."""
        keys = [match_key(name) for name in rows.sensitive.columns]
        named = [self.protect] if isinstance(self.protect, str) else self.protect
        wanted = {match_key(name): name for name in named}
        if unknown := [name for key, name in wanted.items() if key not in keys]:
            raise InputError(
                f"Only a sensitive column can be protected, which {listed(unknown)} is not. "
                f"Choose from {listed(rows.sensitive.columns)}."
            )
        return np.array([key in wanted or not wanted for key in keys] or [True])

    def _trained(self, rows: Rows) -> Params:
        self.protected_ = self._protected(rows)
        if not self.protected_.all():
            left = listed(rows.sensitive.columns[~self.protected_])
            self.notes_.append(f"The representation makes no attempt to hide {left}.")
        self._prepare(rows)
        settings = self.get_params() | {"protect": ()}
        inputs = joblib.hash((settings, self._encoded(rows), rows.y, _values(rows), self.slots_))
        train = super()._trained
        return remembered((type(self).__name__, inputs), lambda: train(rows))
