"""Proxy fairness (Gupta et al. 2018)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.data.kinds import is_text
from fairdash.errors import InputError
from fairdash.mitigators.inproc.exponentiated_gradient import ExponentiatedGradient
from fairdash.mitigators.rows import Rows
from fairdash.models.encoding import Encoder
from fairdash.words import counted

MOST_GROUPS = 10
QUARTILES = (0.25, 0.5, 0.75)


class ProxyFairness(ExponentiatedGradient):
    """Constrains the gap between the values of a column that stands in for the unknown group."""

    proxy: str = ""
    """The column. None is picked for the user: telling a good proxy takes the sensitive column."""

    def _fit(self, rows: Rows) -> None:
        self.dropped_ = [name for name in rows.sensitive if name in rows.X]
        rows = self._inputs(rows)
        groups = self._proxy_groups(rows.X)
        names = tuple(map(str, range(groups.max() + 1)))
        super()._fit(replace(rows, groups=groups, group_names=names))

    def _inputs(self, rows: Rows) -> Rows:
        return replace(rows.without(self.dropped_), sensitive=pd.DataFrame(index=rows.X.index))

    def _proxy_groups(self, X: pd.DataFrame) -> np.ndarray:
        if self.proxy == "":
            self.notes_.append(
                "No proxy column is named, so no gap was constrained. In this method's settings, "
                "choose a column that stands in for the group."
            )
            return np.zeros(len(X), int)
        if self.proxy not in X:
            raise InputError(
                f"The proxy must be a model input that is not a sensitive column, and "
                f"{self.proxy} is not. Choose another column."
            )
        column = X[self.proxy]
        codes = Encoder("codes").fit_transform(X[[self.proxy]])[:, 0]
        if is_text(column):
            # Codes go by frequency, so the rarest values share the last group.
            codes = np.minimum(codes, MOST_GROUPS - 1)
        elif column.nunique() > MOST_GROUPS:
            bands = np.searchsorted(np.nanquantile(codes, QUARTILES), codes)
            codes = np.where(np.isnan(codes), np.nan, bands)
        groups = pd.factorize(codes, use_na_sentinel=False)[0]
        self.notes_.append(
            f"The gap was constrained between {counted(groups.max() + 1, 'group')} made from "
            f"{self.proxy}. The real groups gain only as far as it stands in for them."
        )
        return groups
