"""The bot as a process of its own, which a test can signal, kill and start again."""

import asyncio
import os
import secrets
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Listing what may pass keeps out a developer's real token, database and proxies, whatever their names.
INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR", "LD_LIBRARY_PATH", "SYSTEMROOT")


async def until(condition, timeout=10):
    """Poll `condition` and return its first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {timeout} s: {condition}")
        await asyncio.sleep(0.01)
    return value


class BotExited(Exception):
    def __init__(self, returncode, output):
        super().__init__(f"the bot exited with {returncode} before it was ready:\n{output}")
        self.returncode = returncode
        self.output = output


class BotProcess:
    """The bot as a process, which entering starts and leaving kills. In `env`, None takes a variable out."""

    def __init__(self, discord, env=None, argv=(sys.executable, "-m", "bot", "run"), cwd=None):
        self.discord = discord
        self.env = dict(env or {})
        self.argv = list(argv)
        # Not the repository, where it would find a developer's .env and database.
        self.cwd = Path(cwd or discord.cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._output = bytearray()
        self._process = None
        self._exited = None
        self._client = None
        self._signalled = False
        discord.cleanup.push_async_callback(self.__aexit__)  # no process outlives its stand-in

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *exception):
        if self._process:
            await self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.returncode is None

    @property
    def output(self):
        """Return standard output and error together, of every run so far."""
        return self._output.decode(errors="replace")

    async def start(self, timeout=60):
        """Start the bot unless it runs already, and return once all its shards have identified."""
        if self._signalled:
            await self.wait()
        if not self.running:
            await self._spawn()
        try:
            await until(lambda: self._exited.done() or self._identified(), timeout)
        except TimeoutError:
            await self.kill()
            raise TimeoutError(f"the bot did not identify in {timeout} s:\n{self.output}") from None
        if self._exited.done():
            raise BotExited(self._exited.result(), self.output)

    def send_signal(self, number):
        self._signalled = True
        if self.running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        """Send SIGKILL at once. Awaiting the result, which is optional, gives the exit code."""
        self.send_signal(signal.SIGKILL)
        return asyncio.shield(self._exited)

    async def stop(self, timeout=15):
        """Send SIGTERM and return the exit code."""
        self.send_signal(signal.SIGTERM)
        return await self.wait(timeout)

    async def wait(self, timeout=15):
        """Wait for the process to end, and return its exit code."""
        try:
            return await asyncio.wait_for(asyncio.shield(self._exited), timeout)
        except TimeoutError:
            await self.kill()
            raise TimeoutError(f"the bot did not exit in {timeout} s:\n{self.output}") from None

    async def _spawn(self):
        self._client = f"run-{secrets.token_hex(4)}"
        self._signalled = False
        api_url, gateway_url = self.discord.urls(self._client)
        env = {name: os.environ.get(name) for name in INHERITED} | {
            "PYTHONPATH": ROOT,
            "PYTHONUNBUFFERED": "1",
            "DISCORD_TOKEN": self.discord.token,
            "DISCORD_API_URL": api_url,
            "DISCORD_GATEWAY_URL": gateway_url,
            "DISCORD_CDN_URL": self.discord.cdn_url,
        }
        self._process = await asyncio.create_subprocess_exec(
            *self.argv,
            cwd=self.cwd,
            env={name: str(value) for name, value in (env | self.env).items() if value is not None},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._exited = asyncio.create_task(self._collect(self._process))

    async def _collect(self, process):
        while chunk := await process.stdout.read(65536):
            self._output += chunk
        return await process.wait()

    def _identified(self):
        mine = [session for session in self.discord.gateway.connected if session.client == self._client]
        if not mine:
            return False
        wanted = set()
        for part in str(self.env.get("SHARD_IDS") or "").replace(",", " ").split():
            first, _, last = part.partition("-")
            wanted.update(range(int(first), int(last or first) + 1))
        return {session.shard for session in mine} >= (wanted or set(range(mine[0].shard_count)))
