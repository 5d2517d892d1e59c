"""One game of each kind, played to its end through any number of kills. Each returns its ledgers."""

import asyncio
import random
import time
from math import inf

from bot.discord_ui.live import store as live_store
from tests.standin import until
from tests.support.boards import round_to_play
from tests.support.crash_ledger import FLIP, Ledger
from tests.support.tactics import rows


async def typed(outages, kind, guild):
    game = await _challenge(outages, kind, guild, "classic")
    while True:
        await outages.up()
        if game.is_over:
            return [game]
        seat = game.to_move(game.round)[-1]  # the challenged player flips first, which also accepts
        flip = game.players[seat].slash(game.channel, "flip")
        await game.move((game.round, seat), FLIP, flip)
        if flip.answered and "Rematch" in flip.message.buttons:
            return [game]
        if flip.answered and flip.message.is_in_suspense:  # which does not show whether the game is over
            await outages.read(lambda db: game.check(db.read()))


async def pressed(outages, kind, guild, mode):
    return [await press_to_the_end(await _challenge(outages, kind, guild, mode))]


async def in_a_thread(outages, kind, guild, mode):
    """Play a game in a thread.

    A challenge that is accepted before the bot has noted its message gets no thread, so these players wait for that.
    """
    game = await _challenge(outages, kind, guild, mode)
    while True:
        await asyncio.sleep(1 / outages.speed)
        await outages.up()
        if (await outages.read(lambda db: live_store.find(db.read(), game.id))).live_id:
            return [await press_to_the_end(game)]


async def daily(outages, kind, guild):
    channel = guild.channel()
    player = guild.member("Dee")
    game = None
    while not game or not game.boards():  # only its player can bring a private board back
        await outages.up()
        asked = player.slash(channel, "daily")
        if not game or game.is_lost:
            game = Ledger(outages, kind, asked.id, channel, (player,), began=asked)
        await game.ask(asked)
    return [await press_to_the_end(game)]


async def press_to_the_end(game):
    """Play a game as people do: press what the newest board shows, and again if nothing comes of it."""
    dice = random.Random(game.id)
    while True:
        # A bot that lives for a second may be killed in every try at a board. The limit begins at the last kill.
        began = time.monotonic()
        await until(game.boards, inf)
        game.figures["waits of over a minute for a board"] += time.monotonic() - began > 60
        await game.outages.up()
        if not (boards := game.boards()):
            continue
        board = boards[-1]
        if "Continue" in board.buttons:
            await _sit_out(game, board, dice)
        elif "Accept" in board.buttons:
            accept = game.players[1].click(board, "Accept")
            await game.ask(accept)
            game.was_accepted |= accept.answered
        elif not (shown := round_to_play(board)):
            return game
        elif shown < game.round:
            stale = dice.choice(_buttons_of(board, 0))  # before any wait, in which the bot may repaint the board
            # If a move has been lost, the press would make it again, and hide that.
            await game.outages.read(lambda db: game.check(db.read()))
            await _press_in_vain(game, board, 0, stale)
        else:
            seat = dice.choice(game.to_move(shown))
            buttons = _buttons_of(board, seat)
            place = dice.randrange(len(buttons))
            kept = (place, buttons[place]["label"]) if len(buttons) > 1 else FLIP
            press = game.players[seat].click(board, custom_id=buttons[place]["custom_id"])
            if await game.move((shown, seat), kept, press):
                await _press_in_vain(game, board, seat, buttons[place - 1])


async def _sit_out(game, board, dice):
    """Wait for the next hands, or now and then press Continue."""
    if dice.random() < 0.5:
        await game.ask(game.players[0].click(board, "Continue"))
    else:
        await asyncio.sleep(0.5 / game.outages.speed)


async def _challenge(outages, kind, guild, mode):
    channel = guild.channel()
    players = (guild.member("Ann"), guild.member("Bob"))
    while True:
        await outages.up()
        asked = players[0].slash(channel, "challenge", opponent=players[1], mode=mode)
        game = Ledger(outages, kind, asked.id, channel, players, began=asked)
        await game.ask(asked, public=True)
        if not game.is_lost:
            return game


async def _press_in_vain(game, board, seat, button):
    """Press a button of a turn that is already taken, which must change nothing."""
    await game.outages.up()
    game.figures["pressed again"] += 1
    await game.ask(game.players[seat].click(board, custom_id=button["custom_id"]))


def _buttons_of(board, seat):
    first = rows(board)[0][0]
    return [first] if first["custom_id"].startswith("cw:flip:") else rows(board)[seat]
