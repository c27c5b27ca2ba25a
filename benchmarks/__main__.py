"""Runs the benchmarks and prints one table: `python -m benchmarks [TOPIC ...]`."""

import os

# One thread each, so that neither side wins by the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import sys
from importlib import import_module

from benchmarks.ratio import Ratio

TOPICS = ("toggle", "repaint", "reading", "notions", "explain", "classic", "gradients", "tasks")


def row(ratio: Ratio) -> str:
    target = "" if ratio.target is None else f"{ratio.target:.3g}×"
    missed = " **missed**" if ratio.target and ratio.speed_up < ratio.target else ""
    return (
        f"| {ratio.job} | {ratio.ours:.3g} | {ratio.peer} | {ratio.theirs:.3g} "
        f"| {ratio.speed_up:,.{2 if ratio.speed_up < 10 else 0}f}× | {target}{missed} |"
    )


def main(topics: list[str]) -> None:
    print("| Job | Ours, s | Against | Theirs, s | Speed-up | Target |\n|---|--:|---|--:|--:|--:|")
    for topic in topics or TOPICS:
        for ratio in import_module(f"benchmarks.{topic}").run():
            print(row(ratio), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
