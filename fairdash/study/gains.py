"""Who gains and who loses when one set of decisions replaces another."""

import numpy as np
import pandas as pd

from fairdash.notions import Outcomes
from fairdash.notions.tally import coded


def gains_and_losses(before: Outcomes, after: Outcomes) -> pd.DataFrame:
    """People in each group. To gain is to get the decision that helps, or escape one that harms."""
    index, groups = coded(after.groups)
    weight = np.ones(len(index)) if after.weight is None else after.weight
    benefit = np.subtract(after.decision, before.decision, dtype=float)
    benefit *= -1 if after.harmful else 1
    people, gain, lose = (
        np.bincount(index, weight * share, len(groups)).round().astype(int)
        for share in (1, benefit.clip(0), (-benefit).clip(0))
    )
    columns = {"Group": groups, "People": people, "Gain": gain, "Lose": lose, "Net": gain - lose}
    return pd.DataFrame(columns)[people > 0]
