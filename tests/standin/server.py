"""The stand-in itself: the world, on a socket, with the controls that a test needs."""

import base64
import secrets
import time
from contextlib import AsyncExitStack

from aiohttp import web

from . import http
from .errors import ApiError, RateLimited
from .faults import Fault, Faults
from .gateway import Gateway
from .ratelimits import RateLimits
from .world import World


class StandIn(World):
    """A stand-in for Discord on a loopback socket.

    `speed` shortens the rate limits' windows. `remember=False` keeps memory flat over a long run.
    """

    def __init__(self, speed=1.0, shards=1, remember=True, time_of_ids=time.time):
        super().__init__(shards, remember, time_of_ids)
        encoded_id = base64.b64encode(str(self.bot.id).encode()).decode().rstrip("=")
        self.token = f"{encoded_id}.{secrets.token_urlsafe(4)}.{secrets.token_urlsafe(28)}"
        self.requests = []
        self.cdn_requests = []
        self.violations = []
        self.faults = Faults()
        self.rate_limits = RateLimits(speed, self.clock)
        self.gateway = Gateway(self)
        self.cleanup = AsyncExitStack()

    async def __aenter__(self):
        runner = web.ServerRunner(web.Server(self._serve, access_log=None), shutdown_timeout=0.1)
        await runner.setup()
        self.cleanup.push_async_callback(runner.cleanup)
        self.cleanup.push_async_callback(self.drop_gateway, 1001)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        self.api_url, self.gateway_url = self.urls()
        self.cdn_url = f"http://127.0.0.1:{self.port}{http.CDN}"
        return self

    async def __aexit__(self, *exception):
        await self.cleanup.aclose()

    def urls(self, client=""):
        """Return the API's URL and the gateway's. A client's name in the path tells processes apart."""
        base = f"127.0.0.1:{self.port}/{client}".rstrip("/")
        return f"http://{base}{http.API}", f"ws://{base}/gateway"

    def fail(self, method, path_regex, status=None, code=0, times=1, after_landing=False, retry_after=0.05):
        """Answer matching requests with an error. The status defaults to the code's own, or 500."""
        error = ApiError(code, status=status)
        if error.status == 429:
            error = RateLimited(retry_after, code=code)
        self.faults.append(Fault(method, path_regex, times, after_landing, error=error))
        return self.faults[-1]

    def delay(self, method, path_regex, seconds, times=1, after_landing=False):
        """Hold matching requests back, or with `after_landing` only their answers."""
        self.faults.append(Fault(method, path_regex, times, after_landing, seconds=seconds))
        return self.faults[-1]

    async def drop_gateway(self, code=4000, *, resumable=True):
        """Close every socket. What is sent before the bot resumes is replayed to it then."""
        await self.gateway.drop(code, resumable)

    def refuse_identify(self, code):
        """Close every IDENTIFY from now on with `code`, such as 4004, 4010 or 4011; None ends that."""
        self.gateway.refusal = code

    async def _serve(self, request):
        if request.headers.get("Upgrade", "").lower() == "websocket":
            return await self.gateway.serve(request)
        if request.path.startswith(http.CDN):
            return await http.serve_picture(self, request)
        return await http.serve(self, request)
