"""Tactics through the bot as its own process."""

import asyncio

from engine import Level, TacticsRecord, choose
from tests.standin import BotProcess
from tests.support.marks import both_databases
from tests.support.stored import lines_of, open_database, stored_ratings
from tests.support.tactics import is_in_play, rows


class Table:
    """A game of Tactics that remembers each choice that the bot answered."""

    def __init__(self, board, players):
        self.board = board
        self.players = players
        self.chosen = ([], [])

    async def choose(self, seat):
        row = rows(self.board)[seat]
        place = (len(self.chosen[seat]) + 3 - seat) % len(row)
        await self.players[seat].click(self.board, custom_id=row[place]["custom_id"])
        self.chosen[seat].append(place if len(row) > 1 else None)

    async def play_on(self):
        while is_in_play(self.board):
            await self.choose(min(range(len(self.players)), key=lambda seat: len(self.chosen[seat])))


async def between_people(guild):
    ann = guild.member("Ann")
    bob = guild.member("Bob")
    offer = await ann.slash(guild.channel(), "challenge", opponent=bob, mode="tactics")
    return Table((await bob.click(offer.message, "Accept")).message, (ann, bob))


async def against_the_general(guild):
    cy = guild.member("Cy")
    offer = await cy.slash(guild.channel(), "challenge", level="general")
    return Table((await cy.click(offer.message, "Flip")).message, (cy,))


@both_databases
async def test_whole_games_across_a_kill_between_two_choices(discord, address, database_url):
    async with BotProcess(discord, {"DATABASE_URL": database_url, "PICTURES": "off"}) as bot:
        guild = discord.guild()
        tables = [await between_people(guild), await between_people(guild), await against_the_general(guild)]
        for table, seat in zip(tables, (0, 1, 0), strict=True):
            await table.choose(seat)
        await bot.kill()
        await bot.start()
        await asyncio.gather(*(table.play_on() for table in tables))
        assert await bot.stop() == 0
    assert "Traceback" not in bot.output

    async with open_database(address, read_only=True) as db:
        games = {line["channel_id"]: line async for line in lines_of(db) if line["kind"] == "game"}
        ratings = await stored_ratings(db, guild.id)
    for table in tables:
        record = TacticsRecord.from_json(games[str(table.board.channel.id)])
        replay = record.replay()
        (first, second) = table.chosen
        if len(table.players) == 1:
            second = [choose(Level.GENERAL, game, 1, record.secret) for game in replay.games[: len(first)]]
        assert list(record.reserves) == list(zip(first, second, strict=True))
        assert replay.outcome
        assert "Review" in table.board.buttons
    assert [rating.score.games for rating in ratings.values()] == [1] * 4
