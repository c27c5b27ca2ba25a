"""A room of visitors against one server on loopback: `python -m benchmarks.workshop [SECONDS]`.

Each visitor speaks Streamlit's own websocket protocol and flips one of the toggles in view every
three to seven seconds. Five upload their own 50,000 rows; the others stay on the first sample.
"""

import asyncio
import random
import sys
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from fairdash.mitigators.catalogue import CATALOGUE
from tests.driving import served
from tests.people import people

VISITORS, UPLOADERS, UPLOAD_ROWS = 30, 5, 50_000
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
            http.get(f"{self.address}/_stcore/health")
            token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
            files = {"file": ("people.csv", content)}
            http.put(self.address + path, files=files, headers=token).raise_for_status()


async def visit(address: str, seed: int, uploads: bool, seconds: float, pause: float) -> Any:
    rng, end = random.Random(seed), time.monotonic() + seconds
    content = people(UPLOAD_ROWS, seed=seed).to_csv(index=False).encode() if uploads else b""
    await asyncio.sleep(rng.uniform(0, 2 * pause))
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, subprotocols=["streamlit"], max_size=None) as socket:
        visitor, times = Visitor(address, socket), []
        await visitor.rerun()
        if uploads:
            await visitor.upload(content)
        while time.monotonic() < end:
            await asyncio.sleep(pause * rng.uniform(0.6, 1.4))
            times.append(await visitor.flip(rng))
    return times, visitor.errors


async def room(address: str, seconds: float) -> Any:
    memory: list[float] = []
    visits = asyncio.gather(
        *(visit(address, n, n < UPLOADERS, seconds, 5) for n in range(VISITORS))
    )
    while not visits.done():
        server = psutil.Process().children(recursive=True)
        memory.append(sum(p.memory_info().rss for p in server if p.is_running()) / 1e9)
        await asyncio.wait([visits], timeout=seconds / 10)
    return await visits, memory


def main(seconds: float) -> None:
    with served() as address:
        # Someone alone, on a server that has seen nothing yet.
        lone = {
            uploads: asyncio.run(visit(address, 100, uploads, seconds / 15, 0.5))[0]
            for uploads in (False, True)
        }
    with served() as address:
        visits, memory = asyncio.run(room(address, seconds))
    within = []
    for uploads, name in ((False, "the sample"), (True, "an upload")):
        times = np.concatenate([t for n, (t, _) in enumerate(visits) if (n < UPLOADERS) == uploads])
        alone = np.median(lone[uploads])
        within.extend(times <= 5 * alone)
        middle, slow = np.percentile(times, [50, 95])
        print(f"On {name}: alone {alone:.2f} s; in the room {middle:.2f} s, 95% by {slow:.2f} s")
    print(f"{np.mean(within):.1%} of {len(within):,} toggles within 5× of a lone visitor's median")
    print("Errors:", [error for _, errors in visits for error in errors])
    print("Memory, GB:", " ".join(f"{size:.2f}" for size in memory))


if __name__ == "__main__":
    main(min(float(sys.argv[1]) if sys.argv[1:] else 300, 600))
