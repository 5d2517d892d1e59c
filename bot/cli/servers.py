"""`servers`: list the servers about which anything is stored."""

import asyncio
import json
from datetime import UTC, datetime

from bot.cli import setting_up
from bot.cli.config import Config
from bot.features.servers import StoredServer, stored_servers

_ROW = "{:<20} {:>9} {:>8} {:>8}  {:<19}  {}"
_IN_A_TABLE = "%Y-%m-%d %H:%M"
_IN_JSON = "%Y-%m-%dT%H:%M:%SZ"


def show(as_json: bool) -> int:
    """Print the stored servers, as a table or as JSON."""
    servers = read_servers(setting_up.load_config_for_data())
    if as_json:
        print(json.dumps([_as_json(server) for server in servers]))
    elif servers:
        print(format_table(servers))
    else:
        print("Nothing is stored about any server.")
    return 0


def read_servers(config: Config) -> list[StoredServer]:
    """Open the database to read it, and return every server about which it holds anything."""

    async def read() -> list[StoredServer]:
        async with setting_up.open_database(config, read_only=True) as db, db.snapshot() as snapshot:
            return await stored_servers(snapshot)

    return asyncio.run(read())


def format_table(servers: list[StoredServer]) -> str:
    rows = [_ROW.format("server", "games", "in play", "players", "last activity (UTC)", "bot gone since")]
    for server in servers:
        counts = (f"{count:,}" for count in (server.games, server.in_play, server.players))
        last_activity = _format_time(server.last_activity, _IN_A_TABLE) or "none"
        departed_at = _format_time(server.departed_at, _IN_A_TABLE) or ""
        rows.append(_ROW.format(server.id, *counts, last_activity, departed_at).rstrip())
    return "\n".join(rows)


def _as_json(server: StoredServer) -> dict[str, object]:
    """Return the server's fields for JSON. The id is a string, since many readers round a number of that size."""
    return server._asdict() | {
        "id": str(server.id),
        "last_activity": _format_time(server.last_activity, _IN_JSON),
        "departed_at": _format_time(server.departed_at, _IN_JSON),
    }


def _format_time(timestamp: float | None, layout: str) -> str | None:
    if timestamp is None:
        return None
    return datetime.fromtimestamp(timestamp, UTC).strftime(layout)
