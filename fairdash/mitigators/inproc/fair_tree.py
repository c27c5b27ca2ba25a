"""Fair decision trees (Aghaei, Azizi and Vayanos 2019)."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
import pandas as pd
from scipy import sparse

from fairdash.errors import InputError
from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.inproc.questions import Questions
from fairdash.mitigators.inproc.tree_indices import cells_and_contrasts, neighbourhoods
from fairdash.mitigators.inproc.tree_search import Tree, TreeSearch, index_of, merged
from fairdash.mitigators.rows import Rows
from fairdash.words import counted

CUTS = 12
AMOUNT_LEVELS = 9
SMALLEST_LEAF_SHARE = 0.005
LEAST_INDEX_SHARE = 0.05
"""An index of exactly zero would admit only the tree that gives everyone one answer."""
WORK_PER_SECOND = 1e8
"""What a slow laptop manages."""
TREE_TABLE = "The tree"


class FairTree(Mitigator):
    """A small tree whose fairness index is (1 − strength) × that of the most accurate one."""

    index: str = "impact"
    """Or "treatment", which compares the groups among similar people."""
    search: str = "exact"
    """Or "greedy"."""
    depth: int = 2
    seconds: int = 20
    """About how long the exact search may take."""

    def _fit(self, rows: Rows) -> None:
        self._check()
        self.dropped_ = [name for name in rows.sensitive if name in rows.X]
        rows = rows.without(self.dropped_)
        self.questions_ = Questions(rows.X, CUTS)
        bins = self.questions_.bins(rows.X)
        # Amounts are standardised, so that no tolerance depends on their unit.
        regression = self.task == "regression"
        self.centre_ = float(rows.y.mean()) if regression else 0.0
        self.scale_ = float(rows.y.std() or 1) if regression else 1.0
        y = (rows.y - self.centre_) / self.scale_
        self.asked_ = self._shortlist(bins, y)
        answers = self.questions_.answers(bins, self.asked_)

        near = neighbourhoods(rows, self.index, self.random_state)
        members, contrasts = cells_and_contrasts(rows, near)
        facts = sparse.hstack([np.c_[np.ones(len(y)), y], members], format="csr")
        smallest = int(SMALLEST_LEAF_SHARE * len(y))
        search = TreeSearch(*merged(answers, facts), contrasts, np.array([0.0, 1.0]), smallest)
        if regression:
            search.levels = self._amount_levels(search, y)
        everyone = np.arange(len(y))
        self.tree_ = self._best(search).pruned(answers, everyone)
        leaves = self.tree_.leaves(answers, everyone)
        self.means_ = np.array([rows.y[at].mean() for _, at in leaves])
        self._tabulate(leaves, rows)

    def _check(self) -> None:
        if self.search not in ("exact", "greedy"):
            raise ValueError(f"search must be exact or greedy, not {self.search}.")
        deepest = 2 if self.task == "regression" else 3
        if self.search == "exact" and self.depth > deepest:
            raise InputError(
                f"The exact search for a fair tree goes to depth {deepest}, not {self.depth}. "
                "Lower the depth, or choose the greedy search."
            )

    def _shortlist(self, bins: sparse.csr_array, y: np.ndarray) -> np.ndarray:
        """The questions that tell most about the label, favouring each column's best."""
        says_yes = self.questions_.says_yes
        sizes, sums = says_yes @ bins.sum(axis=0), says_yes @ ((y - y.mean()) @ bins)
        useful = np.flatnonzero((sizes > 0) & (sizes < len(y)))
        gains = pd.Series(sums[useful] ** 2 / (sizes * (len(y) - sizes))[useful], useful)
        columns = [self.questions_.about[question][0] for question in useful]
        merit = gains / gains.groupby(columns).rank(method="first", ascending=False)
        most = 64 if self.search == "greedy" else 32 if self.depth < 3 else 16
        return merit.sort_values(ascending=False, kind="stable").index[:most].to_numpy()

    def _amount_levels(self, search: TreeSearch, y: np.ndarray) -> np.ndarray:
        """Even steps over the range that the leaves of an unconstrained tree need."""
        search.levels = np.union1d(np.quantile(y, np.linspace(0.02, 0.98, 15)), [0.0])
        tree = search.greedy(self.depth, np.inf)
        leaves = tree.leaves(search.answers, np.arange(len(search.answers)))
        totals = [search.facts[at].sum(axis=0) for _, at in leaves if len(at)]
        means = [total[1] / total[0] for total in totals]
        return np.unique(np.linspace(min(means), max(means), AMOUNT_LEVELS))

    def _best(self, search: TreeSearch) -> Tree:
        def within(allowed: float) -> tuple[Tree, bool]:
            if self.search == "greedy":
                return search.greedy(self.depth, allowed), False
            search.work = 0
            return search.exact(self.depth, allowed, self.seconds * WORK_PER_SECOND / 2)

        tree, self.proven_ = within(np.inf)
        if self.strength:
            share = max(1 - self.strength, LEAST_INDEX_SHARE)
            tree, self.proven_ = within(share * float(index_of(search.measure(tree))))
        self.index_ = float(index_of(search.measure(tree))) * self.scale_
        if self.search == "greedy":
            self.notes_.append("This tree was grown greedily, so a better one may exist.")
        elif not self.proven_:
            self.notes_.append(
                f"The exact search reached its limit of about {counted(self.seconds, 'second')}. "
                "This is the best tree that it found, and a better one may exist."
            )
        return tree

    def _paths(self, tree: Tree, X: pd.DataFrame) -> Iterator[tuple[str, ...]]:
        if not tree.branches:
            yield ()
            return
        wording = self.questions_.wording(self.asked_[tree.question], X)
        for condition, branch in zip(wording, tree.branches, strict=True):
            yield from ((condition, *rest) for rest in self._paths(branch, X))

    def _tabulate(self, leaves: list[tuple[Tree, np.ndarray]], rows: Rows) -> None:
        levels = zip_longest(*self._paths(self.tree_, rows.X), fillvalue="")
        table = pd.DataFrame({f"Condition {n}": level for n, level in enumerate(levels, start=1)})
        values = np.array([leaf.value for leaf, _ in leaves])
        if self.task == "regression":
            table["Prediction"] = values * self.scale_ + self.centre_
        else:
            table["Prediction"] = np.where(values == 1, "Positive", "Negative")
        table["Training rows"] = [len(at) for _, at in leaves]
        self.tables_[TREE_TABLE] = table

    def _answers(self, rows: Rows) -> np.ndarray:
        return self.questions_.answers(self.questions_.bins(rows.X), self.asked_)

    def _score(self, rows: Rows) -> np.ndarray:
        answers = self._answers(rows)
        if self.task == "regression":
            return self.tree_.predict(answers) * self.scale_ + self.centre_
        scores = np.empty(len(rows))
        leaves = self.tree_.leaves(answers, np.arange(len(rows)))
        for (_, at), mean in zip(leaves, self.means_, strict=True):
            scores[at] = mean
        return scores

    def _chance(self, rows: Rows) -> np.ndarray:
        return self.tree_.predict(self._answers(rows))
