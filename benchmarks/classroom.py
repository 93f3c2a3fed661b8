"""Forty visitors on one loopback server, each changing rho every few seconds, for a fixed time.

They speak Streamlit's websocket protocol, since forty browsers would need the cores themselves.
"""

import asyncio
import random
import urllib.request
import zlib
from collections.abc import Awaitable, Callable
from time import monotonic

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measure import csv_file
from perce.lab.presets import SEPALS
from tests.harness import Server

VISITORS, SECONDS = 40, 60
PLACES = (
    ("", ""),
    ("", SEPALS),
    ("", "neg=versicolor&pos=virginica"),
    ("", "data=moons&n=300&variant=kernel"),
    ("", "data=blobs&n=500&noise=1&variant=pocket"),
    ("rates", ""),
    ("rates", f"view=sweep&{SEPALS}"),
    ("compare", SEPALS),
    ("theory", "view=proof"),
    ("theory", "view=loss"),
)
HEAVIEST = (
    ("rates", "view=map&data=circles&n=50000&variant=pocket&order=shuffled&epochs=100000"),
    ("", "data=blobs&n=3000&noise=1&variant=kernel"),
)
Answers = list[tuple[float, int]]


class Visitor:
    def __init__(self, socket: ClientConnection, url: str, place: tuple[str, str]) -> None:
        self.socket, self.url, self.place = socket, url, place
        self.ids: dict[str, str] = {}
        """Of the widgets, by label."""
        self.session, self.scenes = "", b""

    async def rerun(self, label: str = "", **value: object) -> int:
        """Run the page to its end, with one widget changed. Returns the errors shown."""
        request, errors, self.scenes = BackMsg(), 0, b""
        request.rerun_script.page_name, request.rerun_script.query_string = self.place
        if label:
            request.rerun_script.widget_states.widgets.add(id=self.ids[label], **value)
        await self.socket.send(request.SerializeToString())
        while not (reply := await self.reply()).HasField("script_finished"):
            element = reply.delta.new_element
            errors += element.HasField("exception")
            scene = element.bidi_component.bytes
            self.scenes += zlib.decompress(scene[1:]) if scene[:1] == b"\1" else scene[:20_000]
            widgets = element.text_input, element.button, element.file_uploader
            self.ids |= {widget.label: widget.id for widget in widgets}
            self.session = self.session or reply.new_session.initialize.session_id
        return errors

    async def reply(self) -> ForwardMsg:
        found: ForwardMsg = ForwardMsg.FromString(await self.socket.recv(decode=False))
        return found

    async def change_rho(self, answers: Answers) -> None:
        await asyncio.sleep(random.uniform(0, 3))
        await self.rerun()
        while True:
            await asyncio.sleep(random.uniform(2, 5))
            began, rho = monotonic(), round(random.uniform(0.01, 0.99), 4)
            errors = await self.rerun("Exact rho", string_value=str(rho))
            drawn = b'"runs":[{' in self.scenes and f"rho={rho}&".encode() in self.scenes
            answers.append((monotonic() - began, errors + (not drawn)))

    async def upload(self, content: bytes, answers: Answers) -> None:
        await self.rerun()
        await self.rerun("Open a file", trigger_value=True)
        began, address = monotonic(), f"/_stcore/upload_file/{self.session}/table"
        part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
        headers = {"Content-Type": "multipart/form-data; boundary=x"}
        put = urllib.request.Request(
            self.url + address, part + content + b"\r\n--x--\r\n", headers, method="PUT"
        )
        await asyncio.to_thread(lambda: urllib.request.urlopen(put).close())
        files = {"uploaded_file_info": [{"file_id": "table", "name": "t.csv"}]}
        errors = await self.rerun(self.named("A table"), file_uploader_state_value=files)
        errors += await self.rerun(self.named("Use these"), trigger_value=True)
        answers.append((monotonic() - began, errors + (b"data=points" not in self.scenes)))
        await asyncio.Future()

    def named(self, start: str) -> str:
        return next(label for label in self.ids if label.startswith(start))


Doing = Callable[[Visitor], Awaitable[None]]


async def lesson(server: Server, people: list[tuple[tuple[str, str], Doing]]) -> None:
    async def visit(place: tuple[str, str], doing: Doing) -> None:
        url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        async with connect(url, max_size=None, proxy=None) as socket:
            await doing(Visitor(socket, server.url, place))

    tasks, samples = [asyncio.create_task(visit(*person)) for person in people], []
    for _ in range(SECONDS * 10):
        await asyncio.sleep(0.1)
        samples.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    for task in tasks:
        if not task.cancel():
            task.result()
    memory = (f"{quarter.max():.0f}" for quarter in np.array_split(samples, 4))
    print(f"  peak memory by quarter: {', '.join(memory)} MB")


def summary(who: str, answers: Answers) -> None:
    seconds, errors = np.transpose(answers)
    middle, slow, slowest = np.percentile(seconds, [50, 95, 100]) * 1000
    print(
        f"  {who}: {len(answers)} answers, {errors.sum():.0f} errors; median {middle:.0f} ms, "
        f"95% within {slow:.0f} ms, slowest {slowest:.0f} ms",
        flush=True,
    )


def main() -> None:
    random.seed(0)
    content = csv_file(20_700, 32)
    theirs: Answers = []
    bystanders: Answers = []
    crowds: dict[str, tuple[tuple[tuple[str, str], ...], Doing]] = {
        "usual links": (PLACES, lambda visitor: visitor.change_rho(theirs)),
        "the heaviest links": (HEAVIEST, lambda visitor: visitor.change_rho(theirs)),
        "5 MB uploads, at once": (PLACES[:1], lambda visitor: visitor.upload(content, theirs)),
    }
    watching: Doing = lambda visitor: visitor.change_rho(bystanders)  # noqa: E731
    for name, (places, doing) in crowds.items():
        print(f"{VISITORS} visitors on {name}, and three bystanders on iris")
        with Server(env={"STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION": "false"}) as server:
            asyncio.run(asyncio.sleep(8))  # Until it has warmed up.
            crowd = [(places[k % len(places)], doing) for k in range(VISITORS)]
            asyncio.run(lesson(server, crowd + [(PLACES[0], watching)] * 3))
        for who, answers in (("visitors", theirs), ("bystanders", bystanders)):
            if answers:
                summary(who, answers)
            answers.clear()
