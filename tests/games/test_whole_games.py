"""Whole games and every refusal of the three commands, through the real bot on simcord and a SQLite file."""

import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
import simcord

from bot.cli.demo.simulation import SkippingClock, button_labels, seeded_secrets
from bot.core.shards import Shards
from bot.discord_ui.client import Bot
from bot.discord_ui.monitor import Monitor
from bot.games.boards.modes import SUSPENSE_SECONDS
from engine import Record, commitment
from tests.support.live import A_WEDNESDAY_NOON
from tests.support.stored import lines_of, open_database
from tests.support.texts import TEXTS


@asynccontextmanager
async def simulated(address):
    clock = SkippingClock(A_WEDNESDAY_NOON)
    secrets = seeded_secrets("simcord")
    async with open_database(address, clock, secrets) as db, open_database(address, clock, secrets) as reopened:
        first, second = (Bot(each, Shards(1), Monitor(), avatars=False) for each in (db, reopened))
        # simcord counts a refusal as an error, though it is handled. One that is not fails any test, by the log.
        async with simcord.run(first, check_errors=False) as env:
            guild = env.create_guild()
            ann, bob, cy = (guild.add_member(env.create_user(name)) for name in ("Ann", "Bob", "Cy"))

            async def export():
                return [line async for line in lines_of(reopened)]

            async def late_edits():
                bot = env.bot
                bot.scheduler.connection.connected(shard_id=0, shard_count=1)  # simcord raises no shard events
                clock.time += SUSPENSE_SECONDS
                await bot.scheduler.catch_up()

            yield SimpleNamespace(
                late_edits=late_edits,
                seen=[],
                channel=guild.create_text_channel("cards"),
                other_bot=guild.add_member(env.create_user("Robot", bot=True)),
                restart=lambda: env.restart_bot(second),
                ann=ann,
                bob=bob,
                cy=cy,
                clock=clock,
                export=export,
            )


def on_simcord(test):
    """Wrap a test so that it is given a simulation.

    This is no fixture, since simcord must start and stop in one task.
    """

    async def wrapped(address):
        async with simulated(address) as sim:
            await test(sim)

    return wrapped


def text(result):
    message = result.response
    parts = [(embed.title, embed.description, *(each.value for each in embed.fields)) for embed in message.embeds]
    return "\n".join(filter(None, [message.content, *(part for embed in parts for part in embed)]))


async def play_to_the_end(sim):
    shown = []
    while not shown or "Rematch" not in button_labels(shown[-1].response.message):
        for player in (sim.ann, sim.bob):
            shown.append(await player.slash(sim.channel, "flip"))
            assert not shown[-1].ephemeral
            sim.seen.append(text(shown[-1]))
        await sim.late_edits()
    return shown


@on_simcord
async def test_a_whole_game_with_three_commands(sim):
    assert "No ranked games yet" in text(await sim.cy.slash(sim.channel, "leaderboard"))
    offer = await sim.ann.slash(sim.channel, "challenge", opponent=sim.bob)
    assert [each.id for each in offer.response.message.mentions] == [sim.bob.id]
    accepted = await sim.bob.slash(sim.channel, "flip")
    sim.seen += [text(offer), text(accepted)]
    assert "Bob flips" in text(accepted)
    assert "🔵 Ann to **Flip**" in text(accepted)
    assert "Round 1" in text(await sim.ann.slash(sim.channel, "flip"))
    *_, last = await play_to_the_end(sim)

    [game] = [line for line in await sim.export() if line["kind"] == "game"]
    winner, loser = ("Ann", "Bob")[:: 1 - 2 * Record.from_json(game).replay().outcome.winner]
    assert commitment(game["secret"])[:16] in offer.response.embeds[0].footer.text
    assert not any(game["secret"] in each for each in sim.seen)
    assert f"{winner} wins" in last.response.content
    details = text(await sim.cy.click(last.response, label="Details"))
    for part in (game["secret"], game["salt"]):
        assert part in details
    ranking = text(await sim.cy.slash(sim.channel, "leaderboard"))
    assert f"#1 {winner}** 🥇\n**1** win · 0 losses · 0 draws · 100%" in ranking
    assert f"#2 {loser}" in ranking
    assert "Cy is not on this table yet" in ranking


@on_simcord
async def test_a_half_played_round_and_its_buttons_outlive_a_restart(sim):
    board = (await sim.ann.slash(sim.channel, "challenge", opponent=sim.bob)).response
    await sim.bob.click(board, label="Accept")
    await sim.ann.slash(sim.channel, "flip")
    await sim.restart()
    assert text(await sim.ann.slash(sim.channel, "flip")) == TEXTS.ALREADY_FLIPPED
    assert "Round 1" in text(await sim.bob.click(board, label="Flip"))
    assert " wins" in text((await play_to_the_end(sim))[-1])


@on_simcord
@pytest.mark.slow
async def test_each_refusal_is_private_and_changes_nothing(sim):
    async def refused(reason, interaction):
        before = await sim.export()
        result = await interaction
        assert re.sub(r"<(/\w+):\d+>", r"`\1`", text(result)) == reason
        assert result.ephemeral
        assert await sim.export() == before

    ann = sim.ann
    bob = sim.bob
    cy = sim.cy
    channel = sim.channel
    await refused(TEXTS.SELF_CHALLENGE, ann.slash(channel, "challenge", opponent=ann))
    await refused(TEXTS.BOT_CHALLENGE, ann.slash(channel, "challenge", opponent=sim.other_bot))
    for command in ("flip", "status", "resign"):
        await refused(TEXTS.NO_GAME, ann.slash(channel, command))
    await refused(TEXTS.NO_FINISHED_GAME, ann.slash(channel, "replay"))
    await refused(TEXTS.BOT_RECORD, ann.slash(channel, "stats", player=sim.other_bot))

    lapsed = (await cy.slash(channel, "challenge", opponent=ann)).response
    sim.clock.time += 15 * 60
    await refused(TEXTS.CHALLENGE_LAPSED, ann.click(lapsed, label="Accept"))
    await refused(TEXTS.NO_GAME, ann.slash(channel, "flip"))

    other = (await bob.slash(channel, "challenge", opponent=cy)).response
    offer = (await ann.slash(channel, "challenge", opponent=bob)).response
    await refused(TEXTS.NOT_BEGUN, ann.slash(channel, "status"))
    await refused(TEXTS.NOT_BEGUN, ann.slash(channel, "resign"))
    await refused(TEXTS.OWN_CHALLENGE, ann.click(offer, label="Accept"))
    await refused(TEXTS.OWN_CHALLENGE, ann.slash(channel, "flip"))
    await refused(TEXTS.NOT_YOUR_CHALLENGE, cy.click(offer, label="Accept"))
    await refused(TEXTS.NOT_YOUR_CHALLENGE, cy.click(offer, label="Decline"))

    await bob.click(offer, label="Accept")
    await cy.click(other, label="Decline")
    await refused(TEXTS.NOT_A_PLAYER, cy.slash(channel, "flip"))
    await refused(TEXTS.NOT_A_PLAYER, cy.slash(channel, "resign"))
    await refused(TEXTS.NOT_YOUR_BUTTON, cy.click(offer, label="Flip"))
    await refused(TEXTS.NOT_YOUR_BUTTON, cy.click(offer, label="Auto"))
    await ann.slash(channel, "flip")
    await refused(TEXTS.ALREADY_FLIPPED, ann.slash(channel, "flip"))
    await refused(TEXTS.ALREADY_FLIPPED, ann.click(offer, label="Flip"))


def test_every_reason_has_its_own_words():
    assert len(set(vars(TEXTS).values())) == len(vars(TEXTS)) > 80
