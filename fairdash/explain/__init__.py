"""Why a pipeline decides as it does, over the user's own columns."""

from fairdash.explain.explanation import Explanation
from fairdash.explain.pool import Pipeline
from fairdash.explain.probe import METHODS, Probe, make_probe

__all__ = ["METHODS", "Explanation", "Pipeline", "Probe", "make_probe"]
