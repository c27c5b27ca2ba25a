"""A mitigator that brings its own model and differs from the others in its loss."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import expit, logit

from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.gradient.batches import (
    LEAST_SLOTS,
    LEAST_WIDTH,
    one_hot,
    padded_size,
    shuffled,
)
from fairdash.mitigators.gradient.networks import forward, linear
from fairdash.mitigators.gradient.trainer import Objective, Params, Sampler, Schedule, train
from fairdash.mitigators.rows import Rows, trust
from fairdash.models.encoding import Encoder

BLOCK = 16_384
"""Rows scored at once, which bounds the memory that a hidden layer takes."""


class GradientMitigator(Mitigator):
    """Trains `objective` on the encoded rows. By default the model is linear."""

    objective: ClassVar[Objective]
    schedule: ClassVar[Schedule] = Schedule()

    def _start(self, rng: np.random.Generator) -> Params:
        """The untrained parameters, for `width_` inputs and `slots_` groups."""
        return {"model": linear(self.width_, bias=self.prior_)}

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        """The float32 arrays, dense or sparse, whose rows make a batch."""
        y = ((rows.y - self.centre_) / self.scale_).astype(np.float32)
        return {"x": x, "y": y, "member": one_hot(rows.groups, self.slots_)}

    def _constants(self, rows: Rows) -> dict[str, Any]:
        """What the loss reads beside the rows. New values need no new compilation."""
        sizes = np.bincount(rows.groups[rows.groups >= 0], minlength=self.slots_)
        return {
            "strength": self.strength,
            "regression": self.task == "regression",
            "row_count": len(rows),
            "present": sizes > 0,
            "share": sizes / max(sizes.sum(), 1),
            "trust": trust(sizes),
        }

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        return shuffled(per_row, self.schedule.batch, rng)

    def _output(self, x: Any, groups: np.ndarray) -> np.ndarray:
        """The log-odds, or standardised amounts, of sparse encoded rows. Uses numpy alone."""
        return forward(self.params_["model"], x)[:, 0]

    def _encoded(self, rows: Rows) -> Any:
        """A sparse matrix, with columns of zeros up to `width_`."""
        x = self.encoder_.transform(rows.X)
        x.resize(len(rows), self.width_)
        return x

    def _is_sensitive(self, rows: Rows) -> np.ndarray:
        """Which of the `width_` encoded columns come from a sensitive column."""
        flags = rows.X.columns.isin(rows.sensitive.columns)[self.encoder_.sources_]
        return np.pad(flags, (0, self.width_ - len(flags)))

    def _prepare(self, rows: Rows) -> None:
        """Learn the encoding of the columns and of the label."""
        self.encoder_ = Encoder("sparse").fit(rows.X)
        self.width_ = padded_size(len(self.encoder_.sources_), LEAST_WIDTH)
        self.slots_ = padded_size(len(rows.group_names), LEAST_SLOTS)
        amounts = self.task == "regression"
        self.centre_: float = rows.y.mean() if amounts else 0.0
        self.scale_: float = (rows.y.std() or 1.0) if amounts else 1.0
        # Starting at the base rate saves a rare outcome from using up the steps to get there.
        self.prior_ = 0.0 if amounts else logit((rows.y.sum() + 0.5) / (len(rows) + 1))

    def _fit(self, rows: Rows) -> None:
        self._prepare(rows)
        rng = np.random.default_rng(self.random_state)
        per_row = self._per_row(rows, self._encoded(rows).astype(np.float32))
        start, sampler = self._start(rng), self._sampler(rows, per_row, rng)
        constants = self._constants(rows)
        self.params_ = train(self.objective, start, sampler, constants, self.schedule, rng)

    def _score(self, rows: Rows) -> np.ndarray:
        x, output = self._encoded(rows), np.empty(len(rows))
        for start in range(0, len(rows), BLOCK):
            block = slice(start, start + BLOCK)
            output[block] = self._output(x[block], rows.groups[block])
        return output * self.scale_ + self.centre_ if self.task == "regression" else expit(output)


class GroupBlind(GradientMitigator):
    """A method that never sees the groups: not in training, and not among its inputs."""

    def _training_rows(self, X: Any, y: Any, sensitive_features: Any) -> Rows:
        hidden = Rows.of(X, None, sensitive_features).sensitive.columns
        return super()._training_rows(X, y, None).without(hidden)
