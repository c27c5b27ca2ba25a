"""An access code for a server that other machines can reach."""

import ipaddress
import os
import secrets
import socket
from functools import cache

import psutil
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

VARIABLE = "FAIRDASH_ACCESS_CODE"
NO_CODE = "none"
COOKIE = "fairdash_access"
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
"""Without the signs that are mistaken for each other on a projector."""
FORM = """<!doctype html><html lang="en"><meta charset="utf-8"><title>fairdash</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<form style="font: 1.2rem sans-serif; max-width: 22rem; margin: 25vh auto"><h1>fairdash</h1>
<p><label for="code">{}</label></p>
<input id="code" name="code" autofocus autocomplete="off" autocapitalize="off" size="14"
style="font: inherit"> <button style="font: inherit">Enter</button></form></html>"""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def access_code() -> str | None:
    chosen = os.environ.get(VARIABLE, "").strip().lower()
    if chosen:
        return None if chosen == NO_CODE else chosen
    if is_loopback(config.get_option("server.address") or ""):
        return None
    return "".join(secrets.choice(ALPHABET) for _ in range(10))


def addresses() -> list[str]:
    """Where the server listens, as other machines would write it."""
    hosts = [config.get_option("server.address")]
    if hosts[0] in (None, "", "0.0.0.0", "::"):
        found = (entry for card in psutil.net_if_addrs().values() for entry in card)
        hosts = [entry.address for entry in found if entry.family == socket.AF_INET]
        hosts = [host for host in hosts if not is_loopback(host)] or hosts
    port = config.get_option("server.port")
    return [f"http://{host}:{port}" for host in hosts]


def invitation() -> str:
    """The code, and a link with it for each address."""
    links = (f"  {address}/?code={access_code()}" for address in addresses())
    return "\n".join([f"\n  Access code: {access_code()}. Share this link:", *links, ""])


def _is_right(given: str | None) -> bool:
    code = access_code() or ""
    return secrets.compare_digest((given or "").strip().lower().encode(), code.encode())


class AccessGate:
    """ASGI middleware in front of every page, upload, download and websocket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self.app
        if scope["type"] != "lifespan" and access_code() and scope["path"] != "/_stcore/health":
            request = HTTPConnection(scope)
            if scope["type"] == "http" and "code" in request.query_params:
                answer = _admit(request)
            elif not _is_right(request.cookies.get(COOKIE)):
                form = HTMLResponse(FORM.format("Type the access code:"), 401)
                answer = form if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)


def _admit(request: HTTPConnection) -> Response:
    if not _is_right(request.query_params["code"]):
        return HTMLResponse(FORM.format("That is not the code. Try again:"), 401)
    # Relative, so that it holds behind a proxy. The code leaves the address.
    response = RedirectResponse(f"?{request.url.remove_query_params('code').query}", 303)
    response.set_cookie(COOKIE, access_code() or "", httponly=True, samesite="lax")
    return response
