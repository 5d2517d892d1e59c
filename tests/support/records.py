"""What a server's records show, and whether a backup gives them back."""

import json

from bot.core.people import Action, Person
from bot.core.periods import Period
from bot.features.history.service import history
from bot.features.rankings import leaderboards
from bot.features.rankings.model import Table
from bot.games.model.modes import MODES
from tests.support.stored import lines_of, open_database, restore, stored_career, stored_ratings


async def ranking(live, period="all", mode="classic"):
    """Return each ranked player's wins, losses and opponents beaten, by name."""
    page = await leaderboards.standings_page(
        live.db.read(), Table.current(live.guild.id, Period(period), MODES[mode], live.clock.now()), 0
    )
    return {each.player.name: (each.score.wins, each.score.losses, each.beaten) for each in page.rows}


async def career(live, member):
    return await stored_career(live.db, live.guild.id, member.id)


async def erase(live, member):
    question = await live.press(member, await live.run(member, "privacy"), "Erase")
    await live.press(member, question, "Erase")


async def reset(live):
    return await live.press(live.mod, await live.run(live.mod, "moderate reset"), "Reset")


async def assert_a_backup_gives_the_same(live, address, members):
    """Import an export at this new address, then compare all that `/leaderboard` and `/stats` are given."""
    lines = json.loads(json.dumps(await live.export()))
    async with open_database(address, live.clock) as copy:
        await restore(copy, enumerate(lines, 1))
        assert await _records(live, copy, members) == await _records(live, live.db, members)
        assert [line async for line in lines_of(copy) if line["kind"] in ("ban", "era")] == [
            line for line in lines if line["kind"] in ("ban", "era")
        ]


async def _records(live, db, members):
    read = db.read()
    guild_id = live.guild.id
    found = [await leaderboards.seasons_before(read, guild_id, Period.MONTH.key(read.now), 12)]
    found += [
        await leaderboards.standings_page(read, Table.current(guild_id, period, mode, read.now), 0)
        for period in Period
        for mode in MODES.values()
    ]
    for member in members:
        found.append(
            (await stored_career(db, guild_id, member.id))._replace(last_game_at=0)
        )  # it only orders the games
        found.append(await leaderboards.rating_of(read, guild_id, member.id))
        games = (await history(read, _asked_by(live, member), member.id, 0)).rows
        found += [(game.id, game.result.credit, game.result.earned[game.own_seat]) for game in games]
    return found


def _asked_by(live, member):
    return Action(1, live.guild.id, live.channel.id, Person(member.id, member.name), "en-US")


async def ratings(db, live):
    """Return the ratings of those who have played a rated game, by user id."""
    stored = await stored_ratings(db, live.guild.id)
    return {user_id: rating for user_id, rating in stored.items() if rating.score.games}


async def statuses(live):
    """Return the status of each stored game, oldest first."""
    return [game["status"] for game in sorted(await live.export("game"), key=lambda game: int(game["id"]))]
