"""Searches for the small tree of least squared error whose fairness index is within a bound.

The index is Σ|contrast|, and each contrast is a weighted sum of the predictions. So a tree's error
and contrasts are both sums over its leaves, and the halves of a tree can be listed separately.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from fairdash.progress import steps

ROUNDING = 1e-9
TIE_BREAK = 1e-7
"""Of two trees that err equally, the one with purer leaves wins."""
GREEDY_PURITY = 10.0
"""A split that removes no error yet is often the one to grow on, so growth goes by purity."""
WORK_OF_A_CALL = 20_000


@dataclass(frozen=True)
class Tree:
    """A leaf with its prediction, or a question and the trees for yes and for no."""

    value: float = 0.0
    question: int = -1
    branches: tuple["Tree", ...] = ()

    def leaves(self, answers: np.ndarray, at: np.ndarray) -> list[tuple[Self, np.ndarray]]:
        """Each leaf, with those of the rows `at` that reach it."""
        if not self.branches:
            return [(self, at)]
        yes, no = self.branches
        said = answers[at, self.question]
        return [*yes.leaves(answers, at[said]), *no.leaves(answers, at[~said])]  # type: ignore[list-item]

    def predict(self, answers: np.ndarray) -> np.ndarray:
        values = np.empty(len(answers))
        for leaf, at in self.leaves(answers, np.arange(len(answers))):
            values[at] = leaf.value
        return values

    def pruned(self, answers: np.ndarray, at: np.ndarray) -> "Tree":
        """Without questions that all rows answer alike, or whose answer changes nothing."""
        if not self.branches:
            return self
        said = answers[at, self.question]
        sides = zip(self.branches, (at[said], at[~said]), strict=True)
        kept = tuple(branch.pruned(answers, side) for branch, side in sides if len(side))
        return replace(self, branches=kept) if len(set(kept)) == 2 else kept[0]


@dataclass(frozen=True, eq=False)
class _Options:
    """Subtrees for one set of rows."""

    sums: np.ndarray
    """For each: its error, less a constant, and then its contrasts."""
    plans: np.ndarray
    """For each: its questions and its leaves' levels, root first, yes before no."""

    def joined(self, no: "_Options", question: int) -> "_Options":
        first, second = np.divmod(np.arange(len(self.sums) * len(no.sums)), len(no.sums))
        plans = np.c_[np.full(len(first), question), self.plans[first], no.plans[second]]
        return _Options(self.sums[first] + no.sums[second], plans)


@dataclass(eq=False)
class TreeSearch:
    answers: np.ndarray
    """Rows by questions."""
    facts: sparse.csr_array
    """For each row: 1, its label, and then a 1 for each cell that it is in."""
    contrasts: sparse.csr_array
    """From sums over cells to contrasts."""
    levels: np.ndarray
    """The values that a leaf may predict."""
    smallest_leaf: int
    purity: float = TIE_BREAK
    """What purer leaves are worth, beside the error."""
    work: float = 0.0
    """Arithmetic done so far. Unlike a clock, it stops every run at the same place."""

    def measure(self, tree: Tree) -> np.ndarray:
        """The tree's error, less a constant, and then its contrasts."""
        leaves = tree.leaves(self.answers, np.arange(len(self.answers)))
        return np.sum([self._leaf(at, leaf.value) for leaf, at in leaves], axis=0)

    def _leaf(self, at: np.ndarray, value: float) -> np.ndarray:
        return self._scored(self.facts[at].sum(axis=0)[None], np.array([value]))[0, 0]

    def _scored(self, totals: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """Leaves by levels by sums, from each leaf's total of the facts."""
        size, labels = totals[:, :1], totals[:, 1:2]
        error = size * levels**2 - 2 * labels * levels - self.purity * labels**2 / size.clip(1)
        error[(size[:, 0] > 0) & (size[:, 0] < self.smallest_leaf)] = np.inf
        return np.dstack([error, levels[:, None] * (totals[:, 2:] @ self.contrasts)[:, None]])

    def _sides(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each question, the scored leaves that its yes and its no would make of the rows."""
        facts = self.facts[at]
        yes = (facts.T @ self.answers[at].astype(float)).T
        self.work += facts.nnz * len(yes) + 10 * WORK_OF_A_CALL
        return self._scored(yes, self.levels), self._scored(facts.sum(axis=0) - yes, self.levels)

    def _options(self, at: np.ndarray, depth: int) -> _Options:
        """Every subtree of this depth. One with an empty leaf stands for a shallower one."""
        if depth == 0:
            sums = self._scored(self.facts[at].sum(axis=0)[None], self.levels)[0]
            return _Options(sums, np.arange(len(sums))[:, None])
        if depth == 1:
            yes, no = self._sides(at)
            sums = yes[:, :, None] + no[:, None]
            plans = np.indices(sums.shape[:3]).reshape(3, -1).T
            sums = sums.reshape(len(plans), -1)
        else:
            parts = [
                _Options.joined(*self._halves(at, question, depth), question)
                for question in range(self.answers.shape[1])
            ]
            sums, plans = np.vstack([p.sums for p in parts]), np.vstack([p.plans for p in parts])
        self.work += 10 * sums.size
        possible = np.isfinite(sums[:, 0])
        return _Options(sums[possible], plans[possible])

    def _halves(self, at: np.ndarray, question: int, depth: int) -> tuple[_Options, _Options]:
        said = self.answers[at, question]
        return self._options(at[said], depth - 1), self._options(at[~said], depth - 1)

    def _built(self, plan: np.ndarray) -> Tree:
        if len(plan) == 1:
            return Tree(float(self.levels[plan[0]]))
        return Tree(0.0, int(plan[0]), tuple(map(self._built, np.split(plan[1:], 2))))

    def greedy(self, depth: int, allowed: float) -> Tree:
        """Gives each leaf in turn the best split that keeps the whole tree within the bound."""
        return replace(self, purity=GREEDY_PURITY)._grown(depth, allowed)

    def _grown(self, depth: int, allowed: float) -> Tree:
        everyone = np.arange(len(self.answers))
        constant = self._options(everyone, 0)
        root = self._built(constant.plans[constant.sums[:, 0].argmin()])
        total = self.measure(root)

        def grown(leaf: Tree, at: np.ndarray, left: int) -> Tree:
            nonlocal total
            if not left or not len(at) or not self.answers.shape[1]:
                return leaf
            options = self._options(at, 1)
            sums = total - self._leaf(at, leaf.value) + options.sums
            errors = np.where(index_of(sums) <= allowed + ROUNDING, sums[:, 0], np.inf)
            if not (errors < total[0]).any():
                return leaf
            total, split = sums[errors.argmin()], self._built(options.plans[errors.argmin()])
            branches = (grown(*branch, left - 1) for branch in split.leaves(self.answers, at))
            return replace(split, branches=tuple(branches))

        return grown(root, everyone, depth)

    def exact(self, depth: int, allowed: float, most_work: float) -> tuple[Tree, bool]:
        """The best tree, and whether the search ended. If not, it is the best one found."""
        best = self.greedy(depth, allowed)
        least, everyone = self.measure(best)[0], np.arange(len(self.answers))
        for question in steps(range(self.answers.shape[1]), "Trying every small tree"):
            yes, no = self._halves(everyone, question, depth)
            bounds = _lower_bounds(yes.sums, no.sums, allowed)
            order = np.argsort(no.sums[:, 0], kind="stable")
            partners, partner_errors = no.sums[order], no.sums[order, 0]
            for option in np.argsort(bounds, kind="stable"):
                if self.work > most_work:
                    return best, False
                if bounds[option] >= least:
                    break
                own = yes.sums[option]
                sums = own + partners[: partner_errors.searchsorted(least - own[0])]
                self.work += 3 * sums.size + WORK_OF_A_CALL
                within = np.flatnonzero(index_of(sums) <= allowed + ROUNDING)
                if len(within):
                    least = sums[within[0], 0]
                    best = self._built(
                        np.r_[question, yes.plans[option], no.plans[order[within[0]]]]
                    )
        return best, True


def merged(answers: np.ndarray, facts: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """Rows that answer all of at most 64 questions alike share every leaf, so they become one."""
    keys = answers @ (np.uint64(1) << np.arange(answers.shape[1], dtype=np.uint64))
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    members = sparse.csr_array((np.ones(len(keys)), (pattern, np.arange(len(keys)))))
    return answers[first], members @ facts


def index_of(sums: np.ndarray) -> np.ndarray:
    return np.abs(sums[..., 1:]).sum(axis=-1)


def _lower_bounds(first: np.ndarray, second: np.ndarray, allowed: float) -> np.ndarray:
    """For each first half, an error that no tree within the bound can beat.

    The contrasts, summed with any fixed signs, are at most the index. The signs here are those
    of the most accurate tree, and with two groups that is nearly the whole constraint.
    """
    if not len(first) or not len(second):
        return np.full(len(first), np.inf)
    signs = np.sign(first[first[:, 0].argmin(), 1:] + second[second[:, 0].argmin(), 1:])
    leaning = second[:, 1:] @ signs
    order = np.argsort(leaning)
    least = np.r_[np.inf, np.minimum.accumulate(second[order, 0])]
    room = allowed + ROUNDING - first[:, 1:] @ signs
    return first[:, 0] + least[leaning[order].searchsorted(room, "right")]
