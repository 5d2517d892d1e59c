"""The way of one HTTP request: read, log, authorise, count, suffer planned faults, apply, answer."""

import json
import re
import time
import traceback
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web

from . import limits, routes
from .errors import ApiError, refuse
from .faults import suffer

API = "/api/v10"
CDN = "/cdn"


@dataclass(slots=True)
class Request:
    method: str
    path: str  # without /api/v10 or the query
    client: str  # which BotProcess sent it
    time: float  # time.monotonic() on arrival
    query: dict = field(default_factory=dict)
    json: dict | list = field(default_factory=dict)
    files: dict = field(default_factory=dict, repr=False)
    status: int | None = None  # None until it is answered
    code: int | None = None  # Discord's error code


async def serve(discord, raw):
    client, _, path = raw.path.partition(API)
    request = Request(raw.method, path, client.strip("/"), time.monotonic(), dict(raw.query))
    try:
        body = await raw.content.read()
    except (ConnectionError, aiohttp.ClientPayloadError, web.RequestPayloadError):
        return web.Response(status=400)  # the bot died while sending, so nothing landed
    if discord.remember:
        discord.requests.append(request)

    # discord.py parses a body only if this header has no charset.
    headers = {"Content-Type": "application/json"}
    try:
        answer = await _process(discord, request, raw.headers, body, headers)
        if path.endswith("/callback") and "with_response" not in raw.query:
            answer = None
        request.status = 204 if answer is None else 200
    except ApiError as error:
        _record(discord, request, error)
        answer = error.body
        request.status = error.status
        request.code = error.code
        headers |= error.headers
    except Exception:
        # Either a payload of a shape that Discord would refuse too, or a bug here. Neither may go unseen.
        discord.violations.append(f"{request.method} {path}: not understood\n{traceback.format_exc()}")
        answer = ApiError(50035).body
        request.status = 400
        request.code = 50035
    if answer is None:
        return web.Response(status=204, headers=headers | {"Content-Type": "text/plain"})
    return web.Response(status=request.status, body=json.dumps(answer).encode(), headers=headers)


async def serve_picture(discord, raw):
    path = raw.path.removeprefix(CDN)
    if discord.remember:
        discord.cdn_requests.append(Request(raw.method, path, "", time.monotonic(), dict(raw.query)))
    try:
        await suffer(discord.faults.take(raw.method, path), landed=False)
    except ApiError as error:
        return web.Response(status=error.status, headers={"Retry-After": "600"})
    if path not in discord.cdn:
        return web.Response(status=404)
    return web.Response(body=discord.cdn[path], content_type="image/png")


async def _process(discord, request, sent_headers, body, headers):
    if len(body) > limits.REQUEST_BYTES:
        refuse([f"a request of {len(body)} bytes"], 40005)
    _parse(request, sent_headers.get("Content-Type", ""), body)
    handler, arguments = routes.resolve(request.method, request.path)
    token = arguments.get("token")
    # An interaction's token stands in for the bot's, and its routes are free of the global limit.
    if token is None:
        if sent_headers.get("Authorization") != f"Bot {discord.token}":
            raise ApiError(status=401)
        discord.rate_limits.spend_global()
    discord.rate_limits.spend(handler.__name__, arguments, headers)

    faults = discord.faults.take(request.method, request.path)
    if not faults:
        return handler(discord, request, **arguments)
    if token in discord.interactions:
        discord.interactions[token].hindered = True
    await suffer(faults, landed=False)
    try:
        return handler(discord, request, **arguments)
    except ApiError as error:
        _record(discord, request, error)  # now, since a planned failure is about to hide it
        raise
    finally:
        await suffer(faults, landed=True)


def _record(discord, request, error):
    if error.blame:
        discord.violations.append(f"{request.method} {request.path}: {error.code or error.status} {error.blame}")
        error.blame = None


def _parse(request, content_type, body):
    if not content_type.startswith("multipart/"):
        request.json = json.loads(body) if body else {}
        return
    # Splitting the bytes costs far less than aiohttp's streaming reader, which a benchmark would feel.
    boundary = content_type.partition("boundary=")[2].strip('"').encode()
    for part in body.split(b"--" + boundary)[1:-1]:
        head, _, data = part.removesuffix(b"\r\n").partition(b"\r\n\r\n")
        if filename := re.search(rb'filename="(.*?)"', head):
            request.files[filename[1].decode()] = data
        elif b'name="payload_json"' in head:
            request.json = json.loads(data)
