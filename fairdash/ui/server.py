"""Starts Streamlit so that nothing leaves the machine or touches its disk."""

import sys
from collections.abc import Mapping
from pathlib import Path

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web import cli


def keep_data_here() -> None:
    # Streamlit asks the internet for this machine's address when a foreign page knocks.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
    # Starlette would spool an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize


def run_server(script: Path, settings: Mapping[str, str]) -> None:
    cli.main(["run", str(script), *(f"--{name}={value}" for name, value in settings.items())])
