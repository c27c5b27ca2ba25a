"""The made-up samples, at any size. `python -m benchmarks.made_up` rewrites their files."""

import numpy as np
import pandas as pd

from fairdash.paths import SAMPLE_FOLDER


def applicants(count: int = 300) -> pd.DataFrame:
    """Men and women of equal ability, and a screening score that marks women down."""
    rng = np.random.default_rng(1)
    woman, ability = rng.random(count) < 0.4, rng.normal(size=count)
    test = 60 + 10 * ability + rng.normal(0, 6, count)
    years = np.maximum(7 + 1.5 * ability - 2.5 * woman + rng.normal(0, 2, count), 0)
    return pd.DataFrame(
        {
            "applicant_id": [f"A{number:04}" for number in range(1, count + 1)],
            "sex": np.where(woman, "Female", "Male"),
            "test": test.round(),
            "years_experience": years.round(),
            "screening_score": (0.6 * test + 2.5 * years + rng.normal(0, 2, count)).round(1),
            "later_rating": (0.06 * test + 0.12 * years + rng.normal(0, 0.5, count)).round(1),
        }
    )


def customers(count: int = 600) -> pd.DataFrame:
    """Four kinds of shopper, and an income that differs by sex."""
    rng = np.random.default_rng(2)
    woman, kind = rng.random(count) < 0.45, rng.integers(4, size=count)
    return pd.DataFrame(
        {
            "sex": np.where(woman, "Female", "Male"),
            "income": (52_000 - 15_000 * woman + rng.normal(0, 7_000, count)).round(-2),
            "visits_a_year": np.maximum(12 + 14 * (kind % 2) + rng.normal(0, 5, count), 1).round(),
            "basket": np.maximum(45 + 30 * (kind // 2) + rng.normal(0, 14, count), 5).round(),
        }
    )


def reviews(papers: int = 60) -> pd.DataFrame:
    """Each paper has 30 candidates. Experts are scarce, and some papers suit few people."""
    rng = np.random.default_rng(3)
    reviewers = 2 * papers // 3
    knows, needs = rng.dirichlet([0.7] * 5, reviewers), rng.dirichlet([0.7] * 5, papers)
    fit = (needs @ knows.T) / np.outer(np.linalg.norm(needs, axis=1), np.linalg.norm(knows, axis=1))
    fit *= np.outer(rng.uniform(0.55, 1, papers), rng.uniform(0.25, 1, reviewers))
    paper = np.repeat(np.arange(papers), 30)
    reviewer = np.concatenate([rng.choice(reviewers, 30, replace=False) for _ in range(papers)])
    return pd.DataFrame(
        {
            "reviewer": [f"Reviewer {number + 1}" for number in reviewer],
            "paper": [f"Paper {number + 1}" for number in paper],
            "affinity": fit[paper, reviewer].round(2),
        }
    )


if __name__ == "__main__":
    for make in (applicants, customers, reviews):
        make().to_csv(SAMPLE_FOLDER / f"{make.__name__}.csv", index=False, float_format="%g")
