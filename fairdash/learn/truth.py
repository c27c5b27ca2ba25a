"""A model trained on recorded labels, judged against the truth as well."""

from dataclasses import replace

import numpy as np

from fairdash.learn.generator import TRUTH
from fairdash.notions import Assessment, assess
from fairdash.study.analysis import Analysis


def against_truth(analysis: Analysis, *notions: str) -> Assessment:
    truth = (analysis.frame[TRUTH] == "yes").to_numpy(np.int8)
    return assess(
        replace(analysis.outcomes, label=truth), analysis.study.tolerance, notions or None
    )
