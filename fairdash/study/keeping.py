"""Caches a function of an analysis under a hash of only what it depends on."""

import hashlib
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

import msgspec

from fairdash.cache import owned_by, remembered
from fairdash.study.study import Step, Study

Function = TypeVar("Function", bound=Callable[..., Any])


def digest(value: object) -> str:
    """A SHA-256 that is equal for equal choices."""
    text = msgspec.json.encode(value, enc_hook=pickle.dumps, order="deterministic")
    return hashlib.sha256(text).hexdigest()


def everything(study: Study) -> object:
    return study


def the_rows(study: Study) -> object:
    return study.roles, study.task


def the_splits(study: Study) -> object:
    # A reference group or a resolving column changes no fit, and `harmful` only a mitigator's.
    return replace(study.roles, reference=None, given=None, harmful=False), study.task, study.seed


def _step(step: Step, study: Study) -> object:
    graph = study.graph if step.entry.uses_graph else ()
    return step, step.entry.aim(study.notion) if step.entry.notions else "", graph


def the_scorer(study: Study) -> object:
    steps = [(_step(step, study), study.roles.harmful) for step in study.scoring_steps]
    return the_splits(study), study.model, study.model_settings, study.epsilon, steps


def the_pipeline(study: Study) -> object:
    last = study.deciding_step
    return the_scorer(study), last and (_step(last, study), study.roles.harmful)


def kept(depends_on: Callable[[Study], object] = everything) -> Callable[[Function], Function]:
    """Decorate `function(analysis, ...)`. Its results are shared: never change one in place."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def cached(analysis: Any, *args: Any, **kwargs: Any) -> Any:
            inputs = digest((depends_on(analysis.study), args, kwargs))
            key = function.__module__, function.__qualname__, inputs
            # The analysis holds on to its own results too, for those too large for the cache.
            if key not in analysis.results:
                with owned_by(analysis.table.fingerprint):
                    result = remembered(key, lambda: function(analysis, *args, **kwargs))
                analysis.results[key] = result
            return analysis.results[key]

        return cast(Function, cached)

    return decorate
