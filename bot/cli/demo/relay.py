"""A relay between the browser and simcord's page, which was made to show a world that stands still.

It adds our script to the page, and sees that no action is lost while the simulation moves on by itself.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import ClientConnectionError, ClientSession, web
from aiohttp.typedefs import Handler
from yarl import URL

_SCRIPT = Path(__file__).with_name("demo_page.js")
_SCRIPT_TAG = f'<script type="module" src="/{_SCRIPT.name}"></script>'.encode()
# These describe one connection, and aiohttp writes its own.
_NOT_PASSED_ON = {"connection", "content-encoding", "content-length", "transfer-encoding"}


@asynccontextmanager
async def relay(page_url: str, turn: asyncio.Lock) -> AsyncIterator[str]:
    """Serve a relay to simcord's page on loopback, and yield the address to visit.

    simcord refuses two things at once, so each of the visitor's actions waits for the lock `turn`.
    """
    page = URL(page_url)
    async with ClientSession() as session:
        handlers = _Handlers(session, page.origin(), turn)
        app = web.Application(middlewares=[_gone_once_closed])
        app.router.add_get("/", handlers.index)
        app.router.add_get(f"/{_SCRIPT.name}", handlers.script)
        app.router.add_post("/api/action", handlers.action)
        app.router.add_route("*", "/{path:.*}", handlers.anything_else)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            _, handlers.port = runner.addresses[0]
            yield str(page.with_port(handlers.port))
        finally:
            await runner.cleanup()


@web.middleware
async def _gone_once_closed(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Answer 410 Gone once simcord's server has stopped. The page has a button for that, and may ask again after."""
    try:
        return await handler(request)
    except ClientConnectionError:
        raise web.HTTPGone from None


class _Handlers:
    """The relay's request handlers."""

    port: int  # the relay's own, known once it listens

    def __init__(self, session: ClientSession, page: URL, turn: asyncio.Lock) -> None:
        self._session = session
        self._page = page
        self._turn = turn

    async def index(self, request: web.Request) -> web.Response:
        """Serve simcord's page with our script added to it."""
        response = await self.anything_else(request)
        assert isinstance(response.body, bytes)
        response.body = response.body.replace(b"</body>", _SCRIPT_TAG + b"</body>")
        return response

    async def script(self, request: web.Request) -> web.Response:
        return web.Response(body=_SCRIPT.read_bytes(), content_type="text/javascript")

    async def action(self, request: web.Request) -> web.Response:
        """Pass a visitor's action on to simcord, when the simulation is not busy with anything else."""
        body = await request.read()
        async with self._turn:
            if request.content_type == "application/json":
                body = await self._with_latest_revision(request, body)
            return await self._pass_on(request, body)

    async def anything_else(self, request: web.Request) -> web.Response:
        """Pass a request on to simcord as it is."""
        return await self._pass_on(request, await request.read())

    async def _with_latest_revision(self, request: web.Request, body: bytes) -> bytes:
        """Return the action's body with simcord's latest revision in place of the one that the browser saw.

        simcord drops an action if any message has changed since the browser last looked. Discord does not.
        """
        async with self._session.get(self._page / "api/state", headers=self._headers(request)) as state:
            if not state.ok:
                return body  # simcord will refuse the action too, and say why
            revision = (await state.json())["publishedRevision"]
        action = json.loads(body)
        action["published_revision"] = revision
        return json.dumps(action).encode()

    async def _pass_on(self, request: web.Request, body: bytes) -> web.Response:
        """Send the request to simcord with this body, and return simcord's response."""
        url = self._page.with_path(request.path).with_query(request.query)
        async with self._session.request(request.method, url, headers=self._headers(request), data=body) as answer:
            headers = {name: value for name, value in answer.headers.items() if name.lower() not in _NOT_PASSED_ON}
            return web.Response(status=answer.status, headers=headers, body=await answer.read())

    def _headers(self, request: web.Request) -> dict[str, str]:
        """Return the request's headers for simcord, with its port in place of the relay's.

        The host's name is left as it is, so that simcord still refuses a foreign host or origin.
        """
        headers = {name.lower(): value for name, value in request.headers.items() if name.lower() not in _NOT_PASSED_ON}
        for name in "host", "origin":
            if name in headers:
                headers[name] = headers[name].replace(f":{self.port}", f":{self._page.port}")
        return headers
