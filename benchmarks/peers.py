"""Times a peer library in its own environment, whose versions conflict with fairdash's.

Create the environment as benchmarks/requirements-peers.txt describes.
"""

import inspect
import os
import pickle
import subprocess
import textwrap
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYTHON = ROOT / ".venv-peers" / "bin" / "python"

_PROGRAM = """
from __future__ import annotations
import pickle, sys
from benchmarks.ratio import seconds
{source}
print("\\n", seconds({name}(*pickle.load(sys.stdin.buffer)), {repeats}))
"""


def peer_seconds(
    prepare: Callable[..., Callable[[], object]], *arguments: object, repeats: int = 1
) -> float:
    """Run `work = prepare(*arguments)` in the peers' environment, and time `work()` alone.

    Only the source of `prepare` is sent, so it must import what it uses. The arguments must be
    built-in values or NumPy arrays, since the two environments have different versions of pandas.
    """
    if not PYTHON.exists():
        raise FileNotFoundError(f"No {PYTHON}. See benchmarks/requirements-peers.txt.")
    source = textwrap.dedent(inspect.getsource(prepare))
    program = _PROGRAM.format(source=source, name=prepare.__name__, repeats=repeats)
    done = subprocess.run(
        [PYTHON, "-c", program],
        input=pickle.dumps(arguments),
        capture_output=True,
        cwd=ROOT,
        # AIF360's prejudice remover runs whichever `python` comes first on the path.
        env={**os.environ, "PATH": os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])},
    )
    if done.returncode:
        raise RuntimeError(f"{prepare.__name__} failed:\n{done.stderr.decode()}")
    return float(done.stdout.split()[-1])
