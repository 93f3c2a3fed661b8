"""A slow network on loopback."""

import asyncio
import threading
from contextlib import contextmanager, suppress


@contextmanager
def delaying_proxy(port, seconds):
    """Pass bytes to and from a local port, each way after a delay. Yields its own address.

    The page's own files are not delayed, which would only make each test longer."""

    async def carry(reader, writer, seconds):
        queue = asyncio.Queue()

        async def deliver():
            while data := await queue.get():
                await asyncio.sleep(data[0] - loop.time())
                writer.write(data[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while chunk := await reader.read(1 << 20):
                queue.put_nowait((loop.time() + seconds, chunk))
        queue.put_nowait(None)
        await delivering

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        far_writer.write(request := await reader.read(1 << 20))
        delay = seconds * (b"_stcore/stream" in request)
        await asyncio.gather(carry(reader, far_writer, delay), carry(far_reader, writer, delay))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(connect, "127.0.0.1", 0)
    listener = asyncio.run_coroutine_threadsafe(starting, loop).result()
    yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    loop.call_soon_threadsafe(listener.close)
