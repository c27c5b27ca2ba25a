"""The exponentiated gradient reduction (Agarwal et al. 2018), run by Fairlearn."""

from typing import Any

import numpy as np
from fairlearn import reductions

from fairdash.mitigators.inproc.reduction import Oracle, Reduction, WithinBand

HIGHEST_PRICE = 5.0
"""The most accuracy that a unit of excess may cost. Fairlearn's 100 spends its first rounds on
multipliers so large that the models fitted to them are never used."""


class ExponentiatedGradient(Reduction):
    """The most accurate lottery of models whose gap is (1 − strength) × the plain model's."""

    rounds: int = 20

    def _reduce(
        self, oracle: Oracle, constraint: WithinBand, data: dict[str, np.ndarray]
    ) -> list[tuple[Any, float]]:
        game = reductions.ExponentiatedGradient(
            oracle, constraint, eps=1 / HIGHEST_PRICE, max_iter=self.rounds
        ).fit(**data)
        used = game.weights_[game.weights_ > 1e-9]
        return [(game.predictors_[position], chance) for position, chance in used.items()]
