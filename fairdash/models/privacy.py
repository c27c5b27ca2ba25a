"""How much noise a privacy budget demands, by dp-accounting's Rényi accountant.

Nothing here depends on the data, not even on the number of rows.
"""

from dataclasses import dataclass
from functools import lru_cache

EPSILON_LIMITS = (0.05, 50.0)
DELTA = 1e-7
SAMPLING_RATE = 0.1
STEPS = 100


@dataclass(frozen=True)
class Guarantee:
    epsilon: float
    """What the accountant gives for the other four: the budget, or a hair under it."""
    delta: float
    noise_multiplier: float
    """The noise's standard deviation, over the most that one row can add to a step."""
    sampling_rate: float
    steps: int


@lru_cache(maxsize=64)
def guarantee(budget: float) -> Guarantee:
    """The least noise that keeps the addition or removal of one row within the budget."""
    import dp_accounting as dp

    def training(noise: float) -> dp.DpEvent:
        step = dp.PoissonSampledDpEvent(SAMPLING_RATE, dp.GaussianDpEvent(noise))
        return dp.SelfComposedDpEvent(step, STEPS)

    def accountant() -> dp.rdp.RdpAccountant:
        # Whole orders have a closed form. The others are slow, and fail to converge at this rate.
        return dp.rdp.RdpAccountant([*range(2, 64), 80, 96, 128, 192, 256, 384, 512])

    bracket = dp.ExplicitBracketInterval(0.3, 2 + 8 / budget)
    noise = dp.calibrate_dp_mechanism(accountant, training, budget, DELTA, bracket)
    spent = accountant().compose(training(noise)).get_epsilon(DELTA)
    return Guarantee(float(spent), DELTA, float(noise), SAMPLING_RATE, STEPS)
