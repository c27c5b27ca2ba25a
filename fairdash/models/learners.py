"""The base learners on offer, each with its few settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fairdash.models.settings import Setting


@dataclass(frozen=True)
class Learner:
    key: str
    name: str
    classifier: str
    """An import path, so that listing the learners does not load scikit-learn."""
    regressor: str
    form: Literal["dense", "sparse", "codes"]
    """The encoding that it is fastest on."""
    settings: tuple[Setting, ...]
    fixed: Mapping[str, Any] = field(default_factory=dict)


LEARNERS = {
    learner.key: learner
    for learner in (
        Learner(
            "logistic",
            "Logistic regression",
            "sklearn.linear_model:LogisticRegression",
            "sklearn.linear_model:Ridge",
            "sparse",
            (Setting("penalty", "Pull toward a simple model", 1.0, (0.01, 100.0)),),
        ),
        Learner(
            "boosting",
            "Gradient boosting",
            "sklearn.ensemble:HistGradientBoostingClassifier",
            "sklearn.ensemble:HistGradientBoostingRegressor",
            "codes",
            (
                Setting("max_iter", "Trees", 50, (10, 500)),
                Setting("learning_rate", "Learning rate", 0.2, (0.01, 1.0)),
                Setting("max_leaf_nodes", "Leaves in a tree", 20, (2, 128)),
            ),
            {"early_stopping": False, "l2_regularization": 1.0},
        ),
        Learner(
            "forest",
            "Random forest",
            "sklearn.ensemble:RandomForestClassifier",
            "sklearn.ensemble:RandomForestRegressor",
            "dense",
            (
                Setting("n_estimators", "Trees", 50, (10, 500)),
                Setting("max_depth", "Depth", 16, (2, 50)),
                Setting("min_samples_leaf", "Fewest rows in a leaf", 3, (1, 200)),
            ),
        ),
        Learner(
            "tree",
            "Decision tree",
            "sklearn.tree:DecisionTreeClassifier",
            "sklearn.tree:DecisionTreeRegressor",
            "dense",
            (
                Setting("max_depth", "Depth", 7, (1, 50)),
                Setting("min_samples_leaf", "Fewest rows in a leaf", 10, (1, 200)),
            ),
        ),
        Learner(
            "adaboost",
            "AdaBoost",
            "sklearn.ensemble:AdaBoostClassifier",
            "sklearn.ensemble:AdaBoostRegressor",
            "dense",
            (
                Setting("n_estimators", "Rounds", 50, (10, 500)),
                Setting("learning_rate", "Learning rate", 1.0, (0.01, 2.0)),
            ),
        ),
        Learner(
            "mlp",
            "Neural network",
            "sklearn.neural_network:MLPClassifier",
            "sklearn.neural_network:MLPRegressor",
            "dense",
            (
                Setting("hidden_layer_sizes", "Hidden units", 32, (2, 256)),
                Setting("max_iter", "Passes over the data", 20, (5, 200)),
            ),
            {"alpha": 0.01},
        ),
    )
}
