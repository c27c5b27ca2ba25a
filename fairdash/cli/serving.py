"""Starts the dashboard's server."""

import os

from fairdash.paths import APP_FOLDER
from fairdash.ui import access, server
from fairdash.workers.cluster import Cluster


def serve(
    host: str, port: int | None, browser: bool, access_code: str | None, scheduler: str | None
) -> None:
    if access_code:
        os.environ[access.VARIABLE] = access_code
    if scheduler:
        Cluster(scheduler).close()  # So that a wrong address is one message, before any start.
        os.environ[server.SCHEDULER_VARIABLE] = scheduler
    settings = {"server.address": host, "server.headless": str(not browser)}
    if port is not None:
        settings["server.port"] = str(port)
    if not access.is_loopback(host) or os.environ.get(access.VARIABLE):
        # A room or a proxy reaches the server by names that it cannot know. The code guards it.
        settings["server.allowedHosts"] = "*"
    elif host not in ("localhost", "127.0.0.1"):
        settings["server.allowedHosts"] = host
    server.run_server(APP_FOLDER / "app.py", settings)
