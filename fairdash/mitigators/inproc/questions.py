"""Yes-or-no questions about one column each: the splits that stumps and small trees choose from."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from fairdash.models.encoding import Encoder


class Questions:
    """Sorts each column's values into bins. A question is a set of one column's bins.

    Text has a bin and a question for each value. Numbers are asked "at most this?" at up to
    `cuts` places. The last bin of a column holds its missing numbers, or its unknown text.
    """

    def __init__(self, X: pd.DataFrame, cuts: int) -> None:
        self.encoder = Encoder("codes").fit(X)
        self.edges = [
            np.arange(codes.max() + 1) if text else _edges(codes, cuts)
            for codes, text in zip(self.encoder.transform(X).T, self.encoder.is_text_, strict=True)
        ]
        blocks = []
        for edges, text in zip(self.edges, self.encoder.is_text_, strict=True):
            block = np.eye(len(edges) + 2) if text else np.tri(len(edges) + 2)
            block[-1, :-1] = 0
            # Text has no bin above its last edge, and every number is at most infinity.
            blocks.append(np.delete(block, -2, axis=0))
        self.says_yes = sparse.block_diag([*blocks, sparse.csr_array((0, 0))], format="csr")
        """Questions by bins."""
        self.says_yes.eliminate_zeros()
        self.about = [
            (column, place)
            for column, edges in enumerate(self.edges)
            for place in range(len(edges) + 1)
        ]
        """For each question, the positions of its column and its edge; past them, "missing?"."""

    def bins(self, X: pd.DataFrame) -> sparse.csr_array:
        """Rows by bins, with a 1 in one bin of each column."""
        codes = self.encoder.transform(X).T
        places, start = np.empty(codes.shape, np.int32), 0
        for column, edges in enumerate(self.edges):
            found = np.searchsorted(edges, codes[column])
            places[column] = start + np.where(np.isnan(codes[column]), len(edges) + 1, found)
            start += len(edges) + 2
        row_starts = np.arange(len(X) + 1) * len(self.edges)
        return sparse.csr_array(
            (np.ones(places.size), places.T.ravel(), row_starts), (len(X), start)
        )

    def answers(self, bins: sparse.csr_array, asked: np.ndarray) -> np.ndarray:
        """Rows by the questions asked: whether the answer is yes."""
        return (bins @ self.says_yes[asked].T).astype(bool).toarray()

    def wording(self, question: int, X: pd.DataFrame) -> tuple[str, str]:
        """The two answers, in the words of `X`, which must be the training rows."""
        column, place = self.about[question]
        name, edges, values = X.columns[column], self.edges[column], X.iloc[:, column]
        example: Any = None
        if place < len(edges):
            example = values.iloc[
                np.argmax(self.encoder.columns_[name].codes(values) == edges[place])
            ]
        if pd.isna(example):
            return f"{name} is missing", f"{name} is not missing"
        if self.encoder.is_text_[column] or values.dtype.kind == "b":
            return f"{name} is {example}", f"{name} is not {example}"
        shown = example.date() if values.dtype.kind == "M" else f"{example:,.10g}"
        return f"{name} ≤ {shown}", f"{name} > {shown}{' or missing' if values.hasnans else ''}"


def _edges(values: np.ndarray, cuts: int) -> np.ndarray:
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) <= cuts + 1:
        return distinct[:-1]
    # Quantiles of the rows alone would never cut a column that is nearly always zero.
    levels = np.linspace(0, 1, cuts // 2 + 2)[1:-1]
    edges = np.union1d(*(np.quantile(among, levels, method="lower") for among in (known, distinct)))
    return edges[edges < distinct[-1]]
