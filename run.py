"""Installs what fairdash needs into .venv, then opens the dashboard or runs the tests.

python run.py          opens the dashboard; further arguments go to the fairdash command
python run.py test     runs the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: str) -> None:
    """Install a requirements file, unless that was done since it last changed."""
    wanted, done = ROOT / requirements, ENVIRONMENT / f"installed-{requirements}"
    if done.exists() and done.read_bytes() == wanted.read_bytes():
        return
    print(f"Installing {requirements}. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "-r", str(wanted)]
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    done.write_bytes(wanted.read_bytes())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("fairdash needs Python 3.11 or newer.")
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        install("requirements-cluster.txt")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    try:
        return subprocess.call([PYTHON, "-m", "fairdash", *arguments], env=environment)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
