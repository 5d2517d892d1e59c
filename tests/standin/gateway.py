"""The gateway: sessions that identify, receive interactions, and resume after a drop."""

import asyncio
import json
import secrets
import time
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

DISPATCH = 0
HEARTBEAT = 1
IDENTIFY = 2
RESUME = 6
INVALID_SESSION = 9
HELLO = 10
HEARTBEAT_ACK = 11
RESUME_WITHIN = 60
BACKLOG = 1000


class Session:
    """One shard of one process. It outlives its socket, and numbers its events for a replay."""

    def __init__(self, client, shard, shard_count):
        self.id = secrets.token_hex(16)
        self.client = client
        self.shard = shard
        self.shard_count = shard_count
        self.socket = None
        self.outbox = None
        self.lost_at = None
        self.sequence = 0
        self.backlog = deque(maxlen=BACKLOG)

    def owns(self, guild):
        """Return whether this shard gets the guild's events. Those outside servers, with no guild, go to shard 0."""
        return self.shard == ((guild.id >> 22) % self.shard_count if guild else 0)

    def attach(self, socket, outbox):
        self.socket = socket
        self.outbox = outbox
        self.lost_at = None

    def detach(self):
        self.socket = None
        self.outbox = None
        self.lost_at = time.monotonic()

    def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.backlog.append(frame)
        if self.outbox:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, discord):
        self.discord = discord
        self.sessions = {}
        self.identifies = 0
        self.resumes = 0
        self.refusal = None  # a close code for every IDENTIFY
        self.answers_heartbeats = True

    @property
    def connected(self):
        return [session for session in self.sessions.values() if session.socket is not None]

    def deliver(self, interaction, payload):
        heard = False
        for session in list(self.sessions.values()):
            if session.lost_at and time.monotonic() - session.lost_at > RESUME_WITHIN:
                del self.sessions[session.id]
            elif session.owns(interaction.channel.guild):
                session.dispatch("INTERACTION_CREATE", payload)
                heard |= session.socket is not None
        interaction.hindered = not heard

    async def drop(self, code, resumable):
        sockets = []
        for session in self.connected:
            sockets.append(session.socket)
            session.detach()
        if not resumable:
            self.sessions.clear()
        await asyncio.gather(*(socket.close(code=code) for socket in sockets))

    async def serve(self, request):
        client = request.path.removesuffix("/").removesuffix("/gateway").strip("/")
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        # A queue lets a test send without awaiting, and still keeps the frames in order.
        outbox = asyncio.Queue()
        writer = asyncio.create_task(_write(socket, outbox))
        outbox.put_nowait(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 41250}}))
        session = None
        try:
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                event = frame.json()
                if event["op"] == HEARTBEAT and self.answers_heartbeats:
                    outbox.put_nowait(json.dumps({"op": HEARTBEAT_ACK}))
                elif event["op"] == IDENTIFY:
                    session = await self._identify(socket, outbox, event["d"], client)
                elif event["op"] == RESUME:
                    session = self._resume(socket, outbox, event["d"])
        finally:
            writer.cancel()
            if session and session.socket is socket:
                session.detach()
        return socket

    async def _identify(self, socket, outbox, data, client):
        discord = self.discord
        self.identifies += 1
        shard, count = data.get("shard") or (0, 1)
        if data.get("token") != discord.token:
            code = 4004
        elif not 0 <= shard < count:
            code = 4010
        else:
            code = self.refusal
        if code:
            await socket.close(code=code)
            return None
        session = Session(client, shard, count)
        self.sessions[session.id] = session
        session.attach(socket, outbox)
        ready = {
            "v": 10, "session_id": session.id, "shard": [shard, count], "user": discord.bot.user_json(),
            "resume_gateway_url": discord.urls(client)[1],
            "application": {"id": str(discord.bot.id), "flags": 0},
            "guilds": [{"id": str(g.id), "unavailable": True} for g in discord.guilds_with_bot if session.owns(g)],
        }  # fmt: skip
        session.dispatch("READY", ready)
        return session

    def _resume(self, socket, outbox, data):
        session = self.sessions.get(data["session_id"])
        missed = session.sequence - (data["seq"] or 0) if session else None
        if session is None or missed > len(session.backlog) or data.get("token") != self.discord.token:
            outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))
            return None
        self.resumes += 1
        session.attach(socket, outbox)
        for frame in list(session.backlog)[len(session.backlog) - missed :]:
            outbox.put_nowait(frame)
        session.dispatch("RESUMED", {})
        return session


async def _write(socket, outbox):
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())
