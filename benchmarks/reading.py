"""Reading and typing a large CSV, beside plain `pandas.read_csv`, and how the cost grows.

`python -m benchmarks.reading` measures the memory of auditing 100 million rows, as CSV and as
Parquet. It needs 4 GB of temporary disk space.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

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
AUDIT_MEMORY = """
import pathlib, sys, fairdash
result = fairdash.audit(
    sys.argv[1], sensitive=["sex", "age"], label="able", score="score", threshold=0.5
)
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(result.to_dict()["rows"]["read"], peak)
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
    pa.set_cpu_count(os.cpu_count() or 1)  # pandas reads with every core, whatever OpenMP is told.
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
        memory = peak_memory(tenfold) / 1e9, 10 * peak_memory(path) / 1e9
        ratios.append(Ratio(f"{job}: peak GB", memory[0], linear, memory[1], WITHIN))
    return ratios


def applicants(rows: int, seed: int) -> pa.Table:
    random = np.random.default_rng(seed)
    score = random.random(rows).round(7)
    return pa.table(
        {
            "id": np.arange(rows) + seed * rows,
            "sex": pa.array(["Female", "Male"]).take(random.integers(2, size=rows)),
            "age": random.integers(18, 70, rows),
            "score": score,
            "able": (random.random(rows) < score).astype(int),
        }
    )


def streamed_memory(rows: int = 100_000_000) -> list[Ratio]:
    """The peak resident megabytes of a whole audit, start-up included, against 1,000. On Linux."""
    ratios = []
    writers = {"CSV": pyarrow.csv.CSVWriter, "Parquet": pyarrow.parquet.ParquetWriter}
    for kind, writer in writers.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "applicants")
            with writer(path, applicants(1, 0).schema) as file:
                for seed in range(100):
                    file.write_table(applicants(rows // 100, seed))
            command = [sys.executable, "-c", AUDIT_MEMORY, str(path)]
            read, peak = map(int, subprocess.check_output(command).split())
            job = f"Audit {read:,} rows of {kind} ({path.stat().st_size / 1e6:,.0f} MB): peak MB"
            ratios.append(Ratio(job, peak * 1024 / 1e6, "one gigabyte", 1_000, 1))
    return ratios


if __name__ == "__main__":
    for ratio in streamed_memory():
        print(f"{ratio.job} {ratio.ours:,.0f}")
