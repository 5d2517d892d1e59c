"""Guards against what ordinary play never meets: another server's button, a firewall's 429, unlucky timing."""

import asyncio
from dataclasses import replace

import pytest

from bot.discord_ui.live import store as live_store
from bot.games.model.visible import match_view
from bot.games.store import matches
from bot.storage import members
from bot.storage.backend import StorageError
from engine import Card
from tests.standin import Interaction
from tests.storage.contents import all_rows
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.races import at_once, either_order
from tests.support.texts import TEXTS


@pytest.mark.parametrize("place", ["a DM", "a user install"])
async def test_a_servers_commands_work_only_on_servers_that_have_the_bot(live, monkeypatch, place):
    to_json = Interaction._to_json

    def elsewhere(self, data):
        payload = to_json(self, data)
        if place == "a user install":
            return payload | {"authorizing_integration_owners": {"1": str(self.member.id)}}
        payload["user"] = payload.pop("member")["user"]
        payload["channel"] = {"id": payload["channel_id"], "type": 1}
        return {key: value for key, value in payload.items() if not key.startswith("guild")}

    await live.play(rounds=1)
    monkeypatch.setattr(Interaction, "_to_json", elsewhere)
    for command in ("leaderboard", "tournament", "end", "settings", "moderate reset"):
        answer = await live.run(live.mod, command, live.guild.channel())
        assert answer.text == TEXTS.SERVERS_ONLY
        assert answer.private
    assert (await live.bob.autocomplete(live.channel, "replay", game="")).choices == []


async def test_a_button_works_only_on_its_own_server(live):
    offer = await live.run(live.ann, "challenge")
    sign_up = await live.run(live.ann, "tournament")
    abroad = await live.run(live.bob, "leaderboard", live.discord.guild().channel())
    accepted = await live.press(live.bob, abroad, custom_id=offer.buttons["Accept"])
    joined = await live.press(live.bob, abroad, custom_id=sign_up.buttons["Join or leave"])
    assert accepted.text == TEXTS.CHALLENGE_CLOSED
    assert joined.text == TEXTS.TOURNAMENT_CLOSED


@pytest.mark.parametrize(("firewall", "requests"), [(True, 1), (False, 2)])
async def test_a_429_from_the_firewall_stops_every_request_for_as_long_as_it_says(live, firewall, requests):
    first = await live.run(live.ann, "challenge")
    await live.wait(1)
    second = await live.run(live.ann, "challenge", live.guild.channel())
    fault = live.discord.fail("PATCH", f"/{first.id}$", status=429, retry_after=3000)
    if firewall:
        del fault.error.headers["Via"]
    await live.wait(899)
    await live.wait(1)
    assert sum(each.method == "PATCH" for each in live.own_requests()) == requests
    await live.wait(3001)
    assert "lapsed." in second.text


async def test_a_stale_click_is_pointed_to_a_board_that_has_only_just_been_posted(live, rig):
    rig(LONG_GAME)
    older = await live.deal()
    stale = older.buttons["Flip"]
    await live.run(live.ann, "flip")
    typed = await live.bob.slash(live.channel, "flip")
    answer = await live.press(live.ann, older, custom_id=stale)
    assert answer.private
    assert str(typed.message.id) in answer.text


async def test_a_stored_move_is_answered_even_if_the_database_then_fails(live, monkeypatch):
    board = await live.deal()

    async def fail(db, subject_id):
        raise StorageError("gone")

    monkeypatch.setattr(live_store, "find", fail)
    assert "Ann flips" in (await live.press(live.ann, board, "Flip")).text


@both_databases
@either_order
@pytest.mark.parametrize("opened", ["challenge", "pairing"])
async def test_what_opens_during_an_erasure_keeps_no_erased_player(live, opened, order):
    sign_up = await live.run(live.ann, "tournament")
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    question = await live.press(live.bob, await live.run(live.bob, "privacy"), "Erase")
    meanwhile = {"challenge": lambda: live.run(live.ann, "challenge"), "pairing": lambda: live.wait(0)}
    await at_once(live, order, lambda: live.press(live.bob, question, "Erase"), meanwhile[opened])
    await live.wait(5)
    assert "Bob" not in str(await live.export())
    assert str(live.bob.id) not in str(await live.export())
    assert "playing" not in [game["status"] for game in await live.export("game")]


@both_databases
@pytest.mark.parametrize("stored_before", [False, True])
async def test_two_changes_of_settings_at_once_both_hold(live, stored_before):
    if stored_before:
        await live.run(live.mod, "settings", language="de")
    before = await members.settings(live.db.read(), live.guild.id)
    await asyncio.gather(
        live.run(live.mod, "settings", turn_seconds=90), live.run(live.mod, "settings", pictures=False)
    )
    assert await members.settings(live.db.read(), live.guild.id) == replace(before, turn_seconds=90, pictures=False)


async def test_the_view_of_a_game_in_play_holds_no_hidden_card_and_no_secret(live):
    def cards_in(value):
        if isinstance(value, Card):
            return [value]
        return [card for each in value for card in cards_in(each)] if isinstance(value, tuple) else []

    await live.press(live.bob, await live.deal(), "Flip")
    match = await matches.playing_in(live.db.read(), live.channel.id)
    for viewer in (None, live.ann.id, live.bob.id):
        view = match_view(match, viewer)
        assert cards_in(view) == list(match.game.opening(1))
        assert match.play.secret not in repr(view._replace(tell_story=None))


async def test_an_erasure_that_fails_says_so_and_changes_nothing(live, monkeypatch):
    async def fail(*args):
        raise StorageError("gone")

    await live.deal()
    prompt = await live.press(live.ann, await live.run(live.ann, "privacy"), "Erase")
    before = await live.export()
    with monkeypatch.context() as outage:
        outage.setattr(members, "erase", fail)
        assert (await live.press(live.ann, prompt, "Erase")).text == TEXTS.NOT_SAVED
    assert await live.export() == before
    await live.press(live.ann, prompt, "Erase")
    assert str(live.ann.id) not in str(await all_rows(live.address))
