"""FixOut (Bhargava, Couceiro and Napoli 2020; Alves et al. 2021)."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression

from fairdash.explain import make_probe
from fairdash.explain.association import association
from fairdash.explain.pool import at_most
from fairdash.explain.rankings import PICKED, TOP_K, automatic_k, submodular_pick, top_features
from fairdash.mitigators.base import Mitigator, Wrapper
from fairdash.mitigators.rows import Rows, fit_on, scores_of, unseen_scores
from fairdash.progress import steps
from fairdash.words import listed

EXPLAINED = 300
ROWS_FOR_CORRELATION = 10_000


class FixOut(Wrapper):
    """Replaces a model that leans on sensitive columns by a pool of copies that lack them.

    Each sensitive column among the `k` most important gives a copy without it, and a last copy
    has no sensitive column at all. The strength blends the original's score into the pool's.
    """

    explainer: str = "lime"
    k: int = TOP_K
    automatic_k: bool = False
    submodular: bool = False
    """Whether to rank by a submodular pick of the explained rows, rather than by all of them."""
    average: str = "simple"
    """ "simple", "weighted" by importance, or "learned" from out-of-fold scores."""
    drop_correlated: bool = False
    correlation: float = 0.6

    def _fit(self, rows: Rows) -> None:
        if self.average not in ("simple", "weighted", "learned"):
            raise ValueError(f"average must be simple, weighted or learned, not {self.average}.")
        self._fit_inner(rows)
        self.members_: list[tuple[list[str], Any]] = []
        self.dropped_: list[str] = []
        sensitive = [name for name in rows.sensitive if name in rows.X]
        if not sensitive:
            self.notes_.append("FixOut found nothing to drop: no sensitive column is an input.")
        elif self.strength and (flagged := self._flagged(rows, sensitive)):
            self._fit_pool(rows, sensitive, flagged)

    def _flagged(self, rows: Rows, sensitive: list[str]) -> dict[str, float]:
        """The sensitive columns in the top k, with their importance rescaled to that list."""
        self.ranking_ = self._ranking(rows)
        importance = self.ranking_.set_index("feature")["importance"]
        self.k_ = automatic_k(importance.to_numpy()) if self.automatic_k else self.k
        top = importance[top_features(self.ranking_, self.k_)]
        if self.automatic_k:
            self.notes_.append(f"FixOut chose to look at the top {self.k_} columns.")
        if not top.index.isin(sensitive).any():
            self.notes_.append(
                f"FixOut found nothing to drop: no sensitive column is among the {self.k_} that "
                f"{self.explainer.upper()} finds most important to the score. Raise k to act on "
                "weaker ones."
            )
        scaled = (top - top.min()) / np.ptp(top) if top.nunique() > 1 else top / top
        return {name: scaled[name] for name in sensitive if name in top}

    def _ranking(self, rows: Rows) -> pd.DataFrame:
        explained = at_most(rows.X, EXPLAINED, np.random.default_rng(self.random_state))
        probe = make_probe(self.explainer, rows.X, explained, self.random_state)
        # The inner estimator may read groups, so a made-up person borrows them from a real one
        # who has the same sensitive values.
        donors = np.resize(np.arange(len(rows)), len(probe.samples))
        sensitive = rows.sensitive.iloc[donors].set_axis(probe.samples.index)
        for name in rows.sensitive.columns.intersection(rows.X.columns):
            codes = pd.factorize(pd.concat([rows.X[name], probe.samples[name]]))[0]
            real, first = np.unique(codes[: len(rows)], return_index=True)
            holders = first[np.searchsorted(real, codes[len(rows) :])]
            sensitive[name] = rows.sensitive[name].array.take(holders)
        made_up = replace(rows.take(donors), X=probe.samples, sensitive=sensitive)
        explanation = probe.explain(scores_of(self.estimator_, made_up))
        if self.submodular:
            explanation = explanation.take(submodular_pick(explanation, PICKED))
        return explanation.ranking()

    def _fit_pool(self, rows: Rows, sensitive: list[str], flagged: dict[str, float]) -> None:
        going = {name: {name, *self._correlated(rows, name)} for name in sensitive}
        everything = frozenset().union(*going.values())
        votes: dict[frozenset[str], float] = {}
        for name, importance in flagged.items():
            # Copies that would lack the same columns are one copy with their votes added.
            key = frozenset(going[name])
            votes[key] = votes.get(key, 0) + (importance if self.average == "weighted" else 1)
        votes[everything] = votes.get(everything, 0) + 1
        self.weights_ = np.array(list(votes.values())) / sum(votes.values())
        for without in steps(list(votes), "Training FixOut's copies"):
            columns = [name for name in rows.X if name in without]
            member = fit_on(self._inner(), rows.without(columns), seed=self.random_state)
            self.members_.append((columns, member))
        learned = self.average == "learned" and len(votes) > 1
        self.combiner_ = self._combiner(rows) if learned else None
        if self.strength == 1:
            self.dropped_ = [name for name in rows.X if all(name in without for without in votes)]
        self._describe(sensitive, [name for name in rows.X if name in everything - set(sensitive)])

    def _correlated(self, rows: Rows, name: str) -> list[str]:
        if not self.drop_correlated:
            return []
        X = at_most(rows.X, ROWS_FOR_CORRELATION, np.random.default_rng(self.random_state))
        return [other for other in X if association(X[name], X[other]) > self.correlation]

    def _combiner(self, rows: Rows) -> Any:
        scores = [
            unseen_scores(member, rows.without(columns), self.random_state)
            for columns, member in self.members_
        ]
        combiner = LinearRegression() if self.task == "regression" else LogisticRegression()
        return combiner.fit(np.column_stack(scores), rows.y)

    def _describe(self, sensitive: list[str], correlated: list[str]) -> None:
        if correlated:
            self.notes_.append(
                f"Along with {listed(sensitive)}, FixOut drops {listed(correlated)}, for a "
                f"correlation above {self.correlation:g}."
            )
        if len(self.members_) > 1:
            self.notes_.append(
                f"FixOut combines {len(self.members_)} copies of the model. Some still read a "
                "sensitive column, so it lessens their part and does not end it."
            )
        elif not correlated and self.strength == 1:
            self.notes_.append(
                f"FixOut comes to the same as unawareness here: it only drops {listed(sensitive)}."
            )
        weights = self.weights_ if self.combiner_ is None else np.ravel(self.combiner_.coef_)
        self.tables_["FixOut's copies of the model"] = pd.DataFrame(
            {
                "Trained without": [listed(columns) for columns, _ in self.members_],
                "Weight" if self.combiner_ is None else "Learned coefficient": weights.round(3),
            }
        )

    def _score(self, rows: Rows) -> np.ndarray:
        if not self.members_:
            return scores_of(self.estimator_, rows)
        scores = np.column_stack(
            [scores_of(member, rows.without(columns)) for columns, member in self.members_]
        )
        if self.combiner_ is None:
            pooled = (scores * self.weights_).sum(axis=1)
        elif self.task == "regression":
            pooled = self.combiner_.predict(scores)
        else:
            pooled = self.combiner_.predict_proba(scores)[:, 1]
        if self.strength == 1:
            return pooled
        return self.strength * pooled + (1 - self.strength) * scores_of(self.estimator_, rows)

    def _chance(self, rows: Rows) -> np.ndarray:
        return Mitigator._chance(self, rows) if self.members_ else super()._chance(rows)
