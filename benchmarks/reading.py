"""Reading and typing a large CSV, beside plain `pandas.read_csv`, and how the cost grows."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.ratio import Ratio, seconds
from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES

WITHIN = 1 / 1.5
PEAK_MEMORY = """
import sys, tracemalloc, pyarrow
from fairdash.data.reading import read_table
tracemalloc.start()
read_table(sys.argv[1])
print(tracemalloc.get_traced_memory()[1] + pyarrow.default_memory_pool().max_memory())
"""


def tables(rows: int) -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    census = pd.read_csv(SAMPLES["adult"].path).sample(rows, replace=True, random_state=0)
    scores = pd.DataFrame(
        {
            "id": np.arange(rows),
            "sex": random.choice(["Female", "Male"], rows),
            "pay": random.lognormal(10, 0.5, rows).round(2),
            "score": random.random(rows).round(6),
            "hired": random.choice(["yes", "no"], rows),
        }
    )
    keyed = scores.assign(id=[f"{key:016x}" for key in random.integers(2**63, size=rows)])
    return {"Adult's columns": census, "distinct numbers": scores, "a text key": keyed}


def peak_memory(path: Path) -> float:
    command = [sys.executable, "-c", PEAK_MEMORY, str(path)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def run(rows: int = 1_000_000) -> list[Ratio]:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path, tenfold = Path(folder, "table.csv"), Path(folder, "tenfold.csv")
        for kind, table in reversed(tables(rows).items()):
            table.to_csv(path, index=False)
            ours, theirs = seconds(partial(read_table, path)), seconds(partial(pd.read_csv, path))
            job = f"Read and type {rows:,} rows with {kind}"
            ratios.append(Ratio(job, ours, "pandas.read_csv", theirs, WITHIN))
        header, body = path.read_bytes().split(b"\n", 1)
        with tenfold.open("wb") as file:
            file.writelines([header, b"\n", *[body] * 10])
        job, linear = f"Read {10 * rows:,} rows", f"ten times {rows:,} rows"
        large = seconds(partial(read_table, tenfold), repeats=1)
        ratios.append(Ratio(job, large, linear, 10 * ours, WITHIN))
        # The ratio is what counts here: both figures are memory, not seconds.
        memory = peak_memory(tenfold), 10 * peak_memory(path)
        ratios.append(Ratio(f"{job}: peak memory", memory[0], linear, memory[1], WITHIN))
    return ratios
