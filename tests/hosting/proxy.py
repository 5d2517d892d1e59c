"""A TCP proxy on loopback, between the bot and its database, that delays or breaks a connection when told to."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self):
        self.server_port = None
        self._trap = None
        self._streams = []
        self._tasks = []
        self.round_trip = 0  # the seconds that it adds
        self.silent = False  # while it is, nothing passes either way on any connection
        self.sent = []  # what the bot sent, a read at a time

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for stream in self._streams:
            stream.transport.abort()
        await asyncio.gather(*self._tasks)

    def in_front_of(self, address):
        """Return the address that reaches the same database through this proxy."""
        self.server_port = urlsplit(address).port
        return address.replace(f":{self.server_port}/", f":{self.port}/")

    def break_at(self, text, *, arrives, bot_hears, everything=False):
        """Break the connection at the next message that holds this text, without telling the server.

        `bot_hears` is "reset" or "nothing". With `everything`, the whole network goes silent too.
        """
        self._trap = text.encode(), arrives, bot_hears, everything

    async def _serve(self, from_bot, to_bot):
        self._tasks.append(asyncio.current_task())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
        self._streams += [to_bot, to_server]
        broken = False

        async def upstream():
            nonlocal broken
            while data := await _read(from_bot):
                self.sent.append(data)
                if self._trap and self._trap[0] in data:
                    (_, arrives, bot_hears, self.silent) = self._trap
                    self._trap = None
                    broken = True
                    if arrives:
                        to_server.write(data)
                    if bot_hears == "reset":
                        to_bot.transport.abort()
                elif not broken and not self.silent:
                    to_server.write(data)
            if not broken:
                to_server.close()

        async def downstream():
            while data := await _read(from_server):
                if self.round_trip:
                    await asyncio.sleep(self.round_trip)
                if not broken and not self.silent:
                    to_bot.write(data)
            if not broken:
                to_bot.close()

        await asyncio.gather(upstream(), downstream())


async def _read(stream):
    with suppress(OSError):
        return await stream.read(65536)
    return b""
