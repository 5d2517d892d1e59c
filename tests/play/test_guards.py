"""Guards that ordinary play never meets."""

import asyncio
from dataclasses import replace

import pytest

from bot.display.refusals import WORDS
from bot.models.people import Action, Person
from bot.models.refusal import Reason
from bot.models.views import match_view
from bot.services import Services
from bot.storage.backend import Conflict, StorageError
from bot.storage.boards import BoardQueries
from bot.storage.database import open_database
from bot.storage.tournaments import TournamentQueries
from engine import Card
from tests.conftest import both_databases
from tests.standin import Interaction, until
from tests.support.decks import LONG_GAME


@pytest.mark.parametrize("place", ["a DM", "a user install"])
async def test_a_servers_commands_work_only_on_servers_that_have_the_bot(live, monkeypatch, place):
    to_json = Interaction._to_json

    def elsewhere(self, data):
        payload = to_json(self, data)
        if place == "a user install":
            return payload | {"authorizing_integration_owners": {"1": str(self.member.id)}}
        payload["user"], payload["channel"] = payload.pop("member")["user"], {"id": payload["channel_id"], "type": 1}
        return {key: value for key, value in payload.items() if not key.startswith("guild")}

    await live.play(rounds=1)
    monkeypatch.setattr(Interaction, "_to_json", elsewhere)
    for command in ("leaderboard", "tournament", "end", "settings", "moderate reset"):
        answer = await live.run(live.mod, command, live.guild.channel())
        assert (answer.text, answer.private) == (WORDS[Reason.SERVERS_ONLY], True)
    assert (await live.bob.autocomplete(live.channel, "replay", game="")).choices == []


async def test_a_button_works_only_on_its_own_server(live):
    offer, sign_up = await live.run(live.ann, "challenge"), await live.run(live.ann, "tournament")
    abroad = await live.run(live.bob, "leaderboard", live.discord.guild().channel())
    accepted = await live.press(live.bob, abroad, custom_id=offer.buttons["Accept"])
    joined = await live.press(live.bob, abroad, custom_id=sign_up.buttons["Join or leave"])
    assert (accepted.text, joined.text) == (WORDS[Reason.OFFER_CLOSED], WORDS[Reason.TOURNAMENT_CLOSED])


@pytest.mark.parametrize(("firewall", "requests"), [(True, 1), (False, 2)])
async def test_a_429_from_the_firewall_stops_every_request_for_a_minute(live, firewall, requests):
    first = await live.run(live.ann, "challenge")
    await live.wait(1)
    second = await live.run(live.ann, "challenge", live.guild.channel())
    fault = live.discord.fail("PATCH", f"/{first.id}$", status=429, retry_after=3000)
    if firewall:
        del fault.error.headers["Via"]
    await live.wait(899)
    await live.wait(1)
    assert sum(each.method == "PATCH" for each in live.own_requests()) == requests
    await live.wait(61)
    assert "lapsed." in second.text


async def test_a_stale_click_waits_for_the_note_of_the_newest_board(live, rig, monkeypatch):
    rig(LONG_GAME)
    older = await live.deal()
    stale = older.buttons["Flip"]
    await live.run(live.ann, "flip")
    noting, by_id = asyncio.Event(), BoardQueries.by_id

    async def slow_for_the_note(self, subject_id):
        if typed.answered and not noting.is_set():
            noting.set()
            await asyncio.sleep(0.2)
        return await by_id(self, subject_id)

    monkeypatch.setattr(BoardQueries, "by_id", slow_for_the_note)
    typed = live.bob.slash(live.channel, "flip")
    await until(noting.is_set)
    answer = await live.press(live.ann, older, custom_id=stale)
    assert (answer.private, str(typed.message.id) in answer.text) == (True, True)


async def test_a_stored_move_is_answered_even_if_the_database_then_fails(live, monkeypatch):
    board = await live.deal()

    async def fail(self, subject):
        raise StorageError("gone")

    monkeypatch.setattr(BoardQueries, "by_id", fail)
    assert "Ann flips" in (await live.press(live.ann, board, "Flip")).text


@both_databases
async def test_whoever_loaded_a_row_before_an_erasure_cannot_write_the_id_back(live):
    await live.win(live.ann, live.bob)
    await live.win(live.bob, live.ann)
    sign_up = await live.run(live.cy, "tournament")
    for member in (live.ann, live.bob, live.cy):  # Cy opened it, and leaves again
        await live.press(member, sign_up, "Join")
    await live.run(live.mod, "end")
    games = await live.db.read().matches.latest_finished(live.guild.id, live.ann.id, 2)

    async def assert_refused(save):
        with pytest.raises(Conflict):
            async with live.db.writing() as tx:
                save(tx)

    for erased in (live.ann, live.cy):
        [tournament] = await live.db.read().tournaments.after(0, 1)
        await live.bot.services.privacy.erase(erased.id)
        await assert_refused(lambda tx, stale=tournament: tx.tournaments.save(stale, None))
    for game in games:
        await assert_refused(lambda tx, stale=game: tx.matches.save(stale))


@both_databases
@pytest.mark.parametrize("opened", ["challenge", "sign-up", "pairing"])
async def test_nothing_that_opens_during_an_erasure_keeps_the_erased_player(live, monkeypatch, opened):
    sign_up = await live.run(live.ann, "tournament")
    if opened == "pairing":
        await live.press(live.bob, sign_up, "Join")
        await live.press(live.ann, sign_up, "Start")
    meanwhile = {
        "challenge": lambda: live.run(live.ann, "challenge", opponent=live.bob),
        "sign-up": lambda: live.press(live.bob, sign_up, "Join"),
        "pairing": lambda: live.wait(0),
    }
    async with open_database(live.address) as db:
        transact, interruptions = db.transact, [meanwhile[opened]]

        async def interrupted(work, queue=None):
            async def read_then_wait(tx):
                result = await work(tx)
                if interruptions:
                    await interruptions.pop()()
                return result

            return await transact(read_then_wait, queue)

        monkeypatch.setattr(db, "transact", interrupted)
        await Services(db, live.clock).privacy.erase(live.bob.id)
    assert "Bob" not in str(await live.export())
    assert await live.export("offer") == []
    assert "playing" not in [game["status"] for game in await live.export("game")]
    [tournament] = await live.export("tournament")
    assert len(tournament["entrants"]) == (2 if opened == "pairing" else 1)


@both_databases
@pytest.mark.parametrize("stored_before", [False, True])
async def test_two_changes_of_settings_on_two_connections_both_hold(live, stored_before):
    if stored_before:
        await live.run(live.mod, "settings", language="de")
    async with open_database(live.address) as db:
        here, there = live.bot.services.servers, Services(db, live.clock).servers
        before = await here.settings(live.guild.id)
        first, second = (Action(n, live.guild.id, live.channel.id, Person(1, "Mod"), "en-US") for n in (1, 2))
        await asyncio.gather(
            here.change_settings(first, {"turn_seconds": 90}), there.change_settings(second, {"pictures": False})
        )
    assert await here.settings(live.guild.id) == replace(before, turn_seconds=90, pictures=False)


async def test_the_view_of_a_game_in_play_holds_no_hidden_card_and_no_secret(live):
    def cards_in(value):
        if isinstance(value, Card):
            return [value]
        return [card for each in value for card in cards_in(each)] if isinstance(value, tuple) else []

    await live.press(live.bob, await live.deal(), "Flip")
    match = await live.db.read().matches.playing_in(live.channel.id)
    for viewer in (None, live.ann.id, live.bob.id):
        view = match_view(match, viewer)
        assert cards_in(view) == list(match.game.opening(1))
        assert match.secret not in repr(view)


async def test_an_erasure_that_fails_halfway_is_not_said_not_to_count(live, monkeypatch):
    async def fail(*args):
        raise StorageError("gone")

    await live.deal()
    prompt = await live.press(live.ann, await live.run(live.ann, "privacy"), "Erase")
    with monkeypatch.context() as outage:
        outage.setattr(TournamentQueries, "opened_or_entered_by", fail)
        assert (await live.press(live.ann, prompt, "Erase")).text == WORDS[Reason.HALF_ERASED]
    assert "is erased" in (await live.press(live.ann, prompt, "Erase")).text
