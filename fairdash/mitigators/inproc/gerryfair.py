"""GerryFair: fictitious play between a learner and an auditor (Kearns et al. 2018)."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.cells import Cells
from fairdash.mitigators.rows import Rows, strata_of
from fairdash.models.encoding import Encoder
from fairdash.progress import steps

MEMBERS_AT_ONCE = 16


class GerryFair(Mitigator):
    """A lottery of linear rules under which no subgroup's rate is far from everyone's.

    A subgroup is any union of the groups, which are intersections of the sensitive columns. Its
    violation is its share of the rows times the distance of its rate from the overall rate.
    """

    notion: str = "subgroup_fairness"
    rounds: int = 200
    penalty: float = 2.0
    """The paper's C: what the auditor's subgroup can add to the cost of a decision."""

    def _design(self, rows: Rows) -> Any:
        encoded = self.encoder_.transform(rows.X)
        return sparse.hstack([encoded, np.ones((len(rows), 1))], format="csr")

    def _fit(self, rows: Rows) -> None:
        self.encoder_ = Encoder("sparse").fit(rows.X)
        matrix = self._design(rows)
        on_selection = self.notion == "subgroup_fairness"
        cells = Cells.of(rows, "statistical_parity" if on_selection else self.notion)

        # Rows of one group and label share their cost, and least squares is linear in the costs.
        # So one solve, with a column for each such stratum, serves every round.
        _, examples, strata = np.unique(
            strata_of(rows.groups, rows.y), return_index=True, return_inverse=True
        )
        in_stratum = sparse.csr_array((np.ones(len(rows)), (np.arange(len(rows)), strata)))
        gram = (matrix.T @ matrix).toarray() + np.eye(matrix.shape[1])
        responses = linalg.solve(gram, (matrix.T @ in_stratum).toarray(), assume_a="pos")
        plain = responses @ (2.0 * rows.y[examples] - 1)
        by_cell = responses @ cells.members[:, examples].T.toarray()

        members = [plain]
        selections = cells.deviations(matrix @ plain > 0)
        allowed = (1 - self.strength) * _audit(cells, selections)[0]
        played = np.zeros(cells.sizes.size)
        for done in steps(range(1, self.rounds if self.strength else 1), "Auditing subgroups"):
            violation, subgroup = _audit(cells, selections / done)
            if violation > allowed:
                played += subgroup.ravel()
            members.append(plain - by_cell @ played * self.penalty / done)
            selections += cells.deviations(matrix @ members[-1] > 0)
        self.members_ = np.array(members)
        """One line of coefficients for each round; a rule selects where its product is positive."""

    def _score(self, rows: Rows) -> np.ndarray:
        return np.clip((1 + self._design(rows) @ self.members_.mean(axis=0)) / 2, 0, 1)

    def _chance(self, rows: Rows) -> np.ndarray:
        matrix = self._design(rows)
        blocks = np.array_split(self.members_, 1 + len(self.members_) // MEMBERS_AT_ONCE)
        votes = sum((matrix @ block.T > 0).sum(axis=1) for block in blocks)
        return np.asarray(votes) / len(self.members_)


def _audit(cells: Cells, deviations: np.ndarray) -> tuple[float, np.ndarray]:
    """The largest violation, and each cell's membership of that subgroup, less the mean.

    The worst subgroup is that of all groups above the overall rate; the rest violate as much.
    """
    if not cells.sizes.size:
        return 0.0, deviations
    trusted = cells.trusted
    above = 0.5 + 0.5 * trusted * np.sign(deviations)
    violations = (above * cells.sizes * deviations).sum(axis=1) / cells.members.shape[1]
    centred = above - (above * cells.sizes).sum(axis=1, keepdims=True) / cells.totals
    worst = np.arange(len(violations)) == violations.argmax()
    return float(violations.max()), trusted * centred * worst[:, None]
