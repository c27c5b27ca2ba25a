"""Starts the dashboard's server."""

import ipaddress

from fairdash.paths import APP_FOLDER


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def serve(host: str, port: int | None, browser: bool) -> None:
    from fairdash.ui.server import run_server

    settings = {"server.address": host, "server.headless": str(not browser)}
    if port is not None:
        settings["server.port"] = str(port)
    settings["server.allowedHosts"] = host if is_loopback(host) else "*"
    run_server(APP_FOLDER / "app.py", settings)
