"""What each column contributed to each explained row, and the ranking that follows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Explanation:
    rows: pd.DataFrame
    """The people explained, with the index that they came with."""
    contributions: np.ndarray
    """Rows × columns, in the unit of the pipeline's output."""
    base: np.ndarray
    """For each row, what its contributions start from. With SHAP they add up to `outputs`."""
    outputs: np.ndarray
    """The pipeline's output for each row."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.rows.columns)

    def ranking(self) -> pd.DataFrame:
        """`feature`, `importance` (mean absolute contribution), `signed` (the mean) and `rank`.

        The most important column comes first. Equally important ones share the worse rank, so
        that an unused column never ranks high merely because others are unused too.
        """
        table = pd.DataFrame(
            {
                "feature": self.columns,
                "importance": np.abs(self.contributions).mean(axis=0),
                "signed": self.contributions.mean(axis=0),
            }
        )
        table["rank"] = table["importance"].rank(method="max", ascending=False).astype(int)
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def take(self, positions: np.ndarray) -> "Explanation":
        """The explanation of only the rows at these positions."""
        return Explanation(
            self.rows.iloc[positions],
            self.contributions[positions],
            self.base[positions],
            self.outputs[positions],
        )

    @staticmethod
    def concat(parts: Sequence["Explanation"]) -> "Explanation":
        """Join explanations of different rows over the same columns."""
        return Explanation(
            pd.concat([part.rows for part in parts]),
            np.concatenate([part.contributions for part in parts]),
            np.concatenate([part.base for part in parts]),
            np.concatenate([part.outputs for part in parts]),
        )
