"""What the server does by default, and its access code. Everything here stays on loopback."""

import http.client
import os
import tomllib
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from fairdash.data.limits import MAX_MEGABYTES
from fairdash.paths import APP_FOLDER
from fairdash.ui import access, departures
from fairdash.ui.server import keep_data_here
from tests.driving import Dashboard, served

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def status(address, path, headers=None):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers or {})
    return connection.getresponse().status


def test_the_defaults_are_private():
    settings = tomllib.loads((APP_FOLDER / ".streamlit/config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["server"]["maxUploadSize"] == MAX_MEGABYTES
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["client"]["showErrorDetails"] == "none"


def test_a_foreign_page_causes_no_look_up_and_an_upload_no_file(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("looked up an address"))
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 1)
    keep_data_here()
    assert not is_url_from_allowed_origins("http://elsewhere.test")
    assert MultiPartParser.spool_max_size > MAX_MEGABYTES * 2**20


def test_only_local_names_reach_the_default_server(server):
    assert status(server, "/_stcore/stream", WEBSOCKET) == 101
    assert status(server, "/_stcore/stream", WEBSOCKET | {"Host": "elsewhere.test"}) == 403


@pytest.mark.parametrize(
    ("address", "chosen", "asked"),
    [("127.0.0.1", "", False), ("0.0.0.0", "", True), (None, "", True), ("0.0.0.0", "none", False)],
)
def test_a_code_is_asked_off_loopback(monkeypatch, address, chosen, asked):
    monkeypatch.setenv(access.VARIABLE, chosen)
    monkeypatch.setattr(access.config, "get_option", lambda name: address)
    assert bool(access.access_code.__wrapped__()) == asked


def test_the_code_guards_every_door(browser):
    with served(env=os.environ | {access.VARIABLE: "owl"}) as address:
        for path in ("/", "/groups", "/media/x.csv", "/?code=cat", "/media/health"):
            assert status(address, path) == 401
        assert status(address, "/_stcore/stream", WEBSOCKET) == 403
        with browser.new_context() as context:
            dashboard = Dashboard(context.new_page(), address)
            dashboard.open("?code=OWL&sample=berkeley")
            assert "4,526" in dashboard.text()
            assert "code" not in dashboard.page.url


def test_a_departed_visitor_is_released_after_a_grace_period(monkeypatch):
    done = []
    releases = {name: lambda name=name: done.append(name) for name in ("here", "gone")}
    monkeypatch.setattr(departures, "_releases", releases)
    runtime = SimpleNamespace(is_active_session="here".__eq__, close_session=done.append)
    departures.release_departed(runtime, 0)
    departures.release_departed(runtime, departures.GRACE_SECONDS - 1)
    assert done == []
    departures.release_departed(runtime, departures.GRACE_SECONDS)
    assert done == ["gone", "gone"]
