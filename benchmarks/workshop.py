"""A room of visitors against one server on loopback: `python -m benchmarks.workshop [SECONDS]`.

Each visitor speaks Streamlit's own websocket protocol and flips one of the toggles in view every
three to seven seconds. Five upload their own 50,000 rows; the others stay on the first sample.
Then each repeats the same toggles alone, on a new server and without pauses.
"""

import asyncio
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.ui.access import COOKIE, VARIABLE
from fairdash.ui.preparing import READY
from tests.driving import served
from tests.people import people

VISITORS, UPLOADERS, UPLOAD_ROWS = 30, 5, 50_000
CODE = "workshop"
TOGGLES = [f"mitigator-{key}" for key, entry in CATALOGUE.items() if entry.featured]


@dataclass
class Visitor:
    address: str
    socket: Any
    session: str = ""
    widgets: dict[str, Any] = field(default_factory=dict)
    states: dict[str, WidgetState] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    async def ask(self, request: BackMsg, until: str) -> ForwardMsg:
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            self.session = message.new_session.initialize.session_id or self.session
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            if kind in ("checkbox", "file_uploader"):
                widget = getattr(element, kind)
                self.widgets[widget.id.split("-", 2)[-1]] = widget
            elif kind == "exception" or element.alert.format == element.alert.ERROR:
                self.errors.append(str(element))
            if message.WhichOneof("type") == until:
                return message

    async def rerun(self) -> float:
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.widget_states.widgets.extend(self.states.values())
        request.rerun_script.SetInParent()
        await self.ask(request, "script_finished")
        return time.perf_counter() - start

    async def flip(self, rng: random.Random) -> float:
        key = rng.choice([key for key in TOGGLES if not self.widgets[key].disabled])
        on = key not in self.states or not self.states[key].bool_value
        self.states[key] = WidgetState(id=self.widgets[key].id, bool_value=on)
        return await self.rerun()

    async def upload(self, content: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append("people.csv")
        urls = (await self.ask(request, "file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, content)
        self.states["upload"] = state = WidgetState(id=self.widgets["upload"].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="people.csv", size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self.rerun()

    def _put(self, path: str, content: bytes) -> None:
        with requests.Session() as http:
            http.cookies[COOKIE] = CODE
            http.get(f"{self.address}/_stcore/health")
            token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
            files = {"file": ("people.csv", content)}
            http.put(self.address + path, files=files, headers=token).raise_for_status()


async def visit(address: str, number: int, pause: float, done: Callable[[int], bool]) -> Any:
    """The time of each toggle, and the errors. A visitor's toggles are the same on every run."""
    rng, uploads = random.Random(number), number < UPLOADERS
    content = people(UPLOAD_ROWS, seed=number).to_csv(index=False).encode() if uploads else b""
    await asyncio.sleep(rng.uniform(0, 2 * pause))
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    options = {"max_size": None, "additional_headers": {"Cookie": f"{COOKIE}={CODE}"}}
    async with connect(stream, subprotocols=["streamlit"], **options) as socket:
        visitor, times = Visitor(address, socket), []
        await visitor.rerun()
        if uploads:
            await visitor.upload(content)
        while not done(len(times)):
            await asyncio.sleep(pause * rng.uniform(0.6, 1.4))
            times.append(await visitor.flip(rng))
    return times, visitor.errors


async def room(address: str, seconds: float) -> Any:
    memory: list[float] = []
    end = time.monotonic() + seconds
    visits = asyncio.gather(
        *(visit(address, n, 5, lambda _: time.monotonic() > end) for n in range(VISITORS))
    )
    while not visits.done():
        server = psutil.Process().children(recursive=True)
        memory.append(sum(p.memory_info().rss for p in server if p.is_running()) / 1e9)
        await asyncio.wait([visits], timeout=seconds / 10)
    return await visits, memory


@contextmanager
def ready_server() -> Iterator[str]:
    """A server with an access code, as a room's has, once it says that it is ready."""
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "output")
        options = {"env": os.environ | {VARIABLE: CODE}}
        with log.open("w") as output, served(stdout=output, **options) as address:
            while READY not in log.read_text():
                if time.monotonic() > start + 300:
                    raise TimeoutError("The server did not get ready.")
                time.sleep(0.5)
            print(f"Ready after {time.monotonic() - start:.0f} s")
            yield address


def main(seconds: float) -> None:
    with ready_server() as address:
        visits, memory = asyncio.run(room(address, seconds))
    with ready_server() as address:
        replays = [
            asyncio.run(visit(address, n, 0, len(times).__eq__))
            for n, (times, _) in enumerate(visits)
        ]
    crowded, alone = (np.concatenate([times for times, _ in run]) for run in (visits, replays))
    uploads = np.repeat(np.arange(VISITORS) < UPLOADERS, [len(times) for times, _ in visits])
    for name, chosen in (("the sample", ~uploads), ("an upload", uploads)):
        for place, times in (("alone", alone), ("in the room", crowded)):
            middle, slow = np.percentile(times[chosen], [50, 95])
            print(f"On {name}, {place}: median {middle:.2f} s, 95% by {slow:.2f} s")
    print(f"{np.mean(crowded <= 5 * alone):.1%} of {len(alone):,} toggles within 5× of the same")
    print(f"toggle alone, and {np.mean(crowded <= 5 * np.median(alone)):.1%} of the median one")
    print("Errors:", [error for _, errors in visits for error in errors])
    print("Memory, GB:", " ".join(f"{size:.2f}" for size in memory))


if __name__ == "__main__":
    main(min(float(sys.argv[1]) if sys.argv[1:] else 300, 600))
