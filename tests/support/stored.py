"""What tests need of the database, so that they need not know where the bot keeps it."""

import json

from bot import app
from bot.features.rankings import store as rankings
from bot.games.store import matches
from bot.storage import backups, opening

open_database = app.open_database


def open_as_it_is(address):
    return opening.open_as_it_is(address, app.context())


def lines_of(db):
    return backups.export(db)


def as_export(lines):
    """Return the text of a whole export with these lines in it."""
    return json.dumps([{"kind": "export", "format": backups.FORMAT}, *lines, {"kind": "end"}])


async def restore(db, numbered):
    """Import an export's numbered lines, and return the number of games."""
    return (await backups.restore(db, numbered)).games


async def stored_game(db, game_id):
    return await matches.by_id(db.read(), game_id)


async def stored_career(db, guild_id, user_id):
    [career] = await rankings.careers(db.read(), guild_id, user_id)
    return career


async def stored_ratings(db, guild_id):
    return await rankings.ratings(db.read(), guild_id)


async def caught_up(db):
    """Wait behind whatever is being written."""
    async with db.transaction():
        pass


def url_of(address):
    """Return the address as DATABASE_URL takes it."""
    return address if isinstance(address, str) else f"sqlite:///{address}"
