"""The HTTP endpoints `/metrics`, for Prometheus, and `/health`."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Counter, Gauge, Histogram, generate_latest

from bot.cli.config import Config
from bot.cli.mistakes import Mistake
from bot.discord_ui.client import Bot
from bot.discord_ui.monitor import Monitor
from bot.games.store import bulk
from bot.storage.backend import StorageError

_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)
_SILENT_SCHEDULER_SECONDS = 10
_TRIAL_WRITE_SECONDS = 3


class Metrics(Monitor):
    """A monitor that keeps what the bot reports as Prometheus metrics, and serves them."""

    def __init__(self) -> None:
        self._answers = Histogram("casualty_war_answer_seconds", "Time to answer", ["command"], buckets=_BUCKETS)
        self._errors = Counter("casualty_war_errors", "Errors, by kind", ["kind"])
        self._games = Gauge("casualty_war_games_in_play", "Games in play on this process's shards")
        self._lag = Gauge("casualty_war_sweeper_lag_seconds", "How long the oldest deadline has waited")
        self._errors.labels("unexpected")  # so that it reads 0 rather than nothing
        self._alive_at = float("-inf")

    def answered(self, name: str, seconds: float) -> None:
        """Record how long the bot took to answer the command or button of this name."""
        self._answers.labels(name).observe(seconds)

    def failed(self, kind: str) -> None:
        """Count one error of this kind."""
        self._errors.labels(kind).inc()

    def scheduler_is_alive(self, lag: float) -> None:
        """Record the scheduler's heartbeat, and for how many seconds its oldest deadline has waited."""
        self._lag.set(lag)
        self._alive_at = time.monotonic()

    @asynccontextmanager
    async def serving(self, bot: Bot, config: Config) -> AsyncIterator[None]:
        """Serve `/metrics` and `/health` while the block runs."""

        async def metrics(_: web.Request) -> web.Response:
            with suppress(StorageError):  # the other figures matter most just then
                self._games.set(await bulk.count_in_play(bot.db.read(), config.shards))
            return web.Response(body=generate_latest(REGISTRY), headers={"Content-Type": CONTENT_TYPE_LATEST})

        async def health(_: web.Request) -> web.Response:
            if trouble := await self._find_trouble(bot):
                return web.Response(status=503, text=f"{trouble}\n")
            return web.Response(text="ok\n")

        app = web.Application()
        app.add_routes([web.get("/metrics", metrics), web.get("/health", health)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, config.metrics_host, config.metrics_port).start()
            except OSError as error:
                raise Mistake(f"cannot serve metrics: {error.strerror}. Change METRICS_PORT or METRICS_HOST.") from None
            yield
        finally:
            await runner.cleanup()

    async def _find_trouble(self, bot: Bot) -> str | None:
        """Return why the bot is unhealthy, or None if it is healthy."""
        if time.monotonic() - self._alive_at > _SILENT_SCHEDULER_SECONDS:
            return "the scheduler is not running"
        if not bot.shards or any(shard.is_closed() for shard in bot.shards.values()):
            return "not connected to Discord"
        try:
            await asyncio.wait_for(bot.db.try_a_write(), _TRIAL_WRITE_SECONDS)
        except (StorageError, TimeoutError):
            return "the database takes no writes"
        return None
