"""A person's data, private boards and private answers reach nobody else."""

import json
import logging
from contextlib import contextmanager

import pytest
from discord import Webhook

from bot.cli.config import Config
from bot.cli.setting_up import start_logging
from bot.core.people import Action, Person
from bot.core.post import Post
from bot.core.wording import Wording
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import Token
from bot.discord_ui.sending import response
from bot.games.store import matches
from bot.storage import keys, members
from bot.storage.keys import Purpose
from tests.standin import Permission, until
from tests.storage.contents import all_rows
from tests.support.boards import rest
from tests.support.brackets import resign_a_played_game
from tests.support.calendar import move_by_export
from tests.support.marks import both_databases
from tests.support.records import erase
from tests.support.texts import TEXTS


@pytest.fixture
async def installed(live):
    """Add the bot to Ann's account."""
    live.discord.user_install = True
    live.ann.install()
    await live.restart()


@contextmanager
def log_of_a_run(config):
    """Set up logging as `run` does, and afterwards put it back as pytest had it."""
    levels = {each: each.level for each in map(logging.getLogger, ("", "bot", "discord.client", "discord.state"))}
    handlers = logging.root.handlers
    logging.root.handlers = []
    try:
        start_logging(config)
        yield
    finally:
        logging.root.handlers = handlers
        for logger, level in levels.items():
            logger.setLevel(level)


async def practice(live, player=None, channel=None):
    """Begin a practice game, and return its private board."""
    player = player or live.ann
    return await live.press(player, await live.run(player, "challenge", channel, opponent=live.discord.bot), "Flip")


async def test_a_download_holds_nothing_of_anybody_elses(live):
    for command in ("tournament", "daily"):
        await live.run(live.bob, command)
    async with live.db.transaction() as tx:
        await tx.execute(
            "INSERT INTO crownings VALUES (?, 'en-US', 202703, '', NULL) ON CONFLICT DO NOTHING", live.guild.id
        )
        await tx.execute("INSERT INTO role_holders VALUES (?, 1, ?, TRUE)", live.guild.id, live.bob.id)
    await live.run(live.mod, "moderate ban", player=live.cy)
    answer = await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")
    data = json.loads(answer.files["casualty-war-data.json"])
    assert [key for key, value in data.items() if value] == ["user_id", "daily_streak"]


async def test_an_erasure_leaves_the_id_on_neither_side_of_a_pair_nor_as_an_alias(live):
    await live.win(live.ann, live.bob)
    await live.win(live.cy, live.bob)  # Bob's id lies between theirs
    await erase(live, live.bob)
    for table in ("matches", "standings"):
        rows = [tuple(row) for row in await live.db.backend.fetch(f"SELECT * FROM {table}")]
        assert str(live.bob.id) not in str(rows), table


async def test_an_erased_champion_of_a_tournament_leaves_no_id(live):
    sign_up = await live.run(live.ann, "tournament")
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(1)
    await resign_a_played_game(
        live, {str(each.id): each for each in (live.ann, live.bob)}, live.ann, live.channel.threads[0]
    )
    await live.wait(5)
    assert [each["champion_id"] for each in await live.export("tournament")] == [str(live.bob.id)]
    await erase(live, live.bob)
    assert str(live.bob.id) not in str(await live.export())


@both_databases
async def test_a_ban_and_a_block_outlast_an_erasure_without_the_id_and_can_be_lifted(live, tmp_path):
    ann = live.ann
    abroad = live.discord.guild().channel()
    await live.win(ann, live.bob)
    await live.run(live.bob, "block", player=ann)
    await live.run(live.mod, "moderate ban", player=ann)
    open_to_anybody = await live.run(live.bob, "challenge", abroad)
    await erase(live, ann)
    assert str(ann.id) not in str(await all_rows(live.address)) + str(await live.export())

    async with live.db.transaction() as tx:
        await keys.save(tx, Purpose.DAILY, "another")
    await move_by_export(live, tmp_path / "restored.db")
    assert (await live.run(ann, "tournament")).text == TEXTS.BANNED
    assert (await live.run(ann, "challenge", abroad, opponent=live.bob)).private
    assert (await live.press(ann, open_to_anybody, "Accept")).private
    listed = (await live.run(live.bob, "block", player=live.cy)).text
    assert listed.count("<@") == 1
    assert "You block 1 person who erased their data" in listed

    await live.run(live.mod, "moderate unban", player=ann)
    assert "erased" not in (await live.run(live.bob, "block", player=ann)).text
    assert "Accept" in (await live.run(ann, "challenge", opponent=live.bob)).buttons


@both_databases
@pytest.mark.parametrize("erasures", [1, 2])
async def test_one_unban_lifts_a_ban_that_was_given_again_after_an_erasure(live, erasures):
    for number in range(2):
        await live.run(live.mod, "moderate ban", player=live.ann)
        if number < erasures:
            await live.erase_id(live.ann.id)
    await live.run(live.mod, "moderate unban", player=live.ann)
    assert "Start" in (await live.run(live.ann, "tournament")).buttons


async def test_a_nickname_stays_on_its_server(live):
    abroad = live.discord.guild()
    for channel in (live.channel, abroad.channel()):
        await live.run(live.ann, "challenge", channel)
    await live.run(abroad.member("Nan", id=live.ann.id), "leaderboard", abroad.channel())
    known = await members.on_each_server(live.db.read(), live.ann.id)
    assert {guild_id: person.name for guild_id, person in known.items()} == {live.guild.id: "Ann", abroad.id: "Nan"}


@pytest.mark.parametrize("command", ["privacy", "settings", "moderate reset"])
async def test_these_commands_answer_in_private(live, command):
    assert (await live.run(live.mod, command)).private


async def test_neither_a_ban_nor_its_end_is_announced(live):
    for command in ("ban", "unban"):
        assert (await live.run(live.mod, f"moderate {command}", player=live.ann)).private


async def test_only_its_players_bring_back_a_result_that_nobody_saw_and_only_in_its_channel(live):
    await live.win(live.ann, live.bob)
    boards = await live_store.find(live.db.read(), int((await live.game())["id"]))
    async with live.db.transaction() as tx:
        await live_store.give_up(tx, boards, forbidden=True)
    for player, channel in ((live.cy, live.channel), (live.ann, live.guild.channel())):
        for command in ("flip", "status"):
            answer = await live.run(player, command, channel)
            assert answer.private
            assert "Bob" not in answer.text
    assert not (await live.run(live.ann, "status")).private


async def test_a_practice_game_is_found_by_nobody_else_and_on_no_other_server(live):
    await practice(live)
    await live.run(live.bob, "resign")
    await live.run(live.ann, "resign", live.discord.guild().channel())
    assert (await live.game())["status"] == "playing"
    assert "Flip" in (await live.run(live.bob, "challenge", opponent=live.discord.bot)).buttons
    assert len(await live.export("offer")) == 1


async def test_a_replay_that_is_opened_from_a_private_history_is_private(live):
    await live.win(live.ann, live.bob)
    copy = await live.press(live.bob, await live.run(live.ann, "history"), custom_id=f"cw:history:{live.ann.id}:0")
    assert (await live.press(live.bob, copy, custom_id=f"cw:open_replay:{(await live.game())['id']}")).private


async def test_a_private_result_that_nobody_saw_hides_no_public_one(live, dead_tokens):
    await practice(live)
    await live.wait(8 * 24 * 3600)
    await rest(live)
    assert (await live.game())["status"] == "finished"
    assert await matches.unseen_result_in(live.db.read(), live.channel.id) is None


async def test_a_late_answer_that_discord_hides_withdraws_its_challenge(live, installed, monkeypatch):
    channel = live.discord.guild(has_bot=False).channel()
    channel.deny(Permission.USE_EXTERNAL_APPS, live.ann)
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0)
    typed = live.ann.slash(channel, "challenge")
    await live.answer(typed)
    assert typed.deferred
    assert await live.export("offer") == []


async def test_outside_servers_a_lost_answer_is_not_sent_by_channel(live, installed):
    fault = live.discord.fail("POST", "/callback", code=50027)
    live.ann.slash(live.discord.dm(live.ann, live.bob), "stats")
    await until(lambda: not fault.times)
    await live.settle()
    assert live.own_requests() == []


async def test_a_post_pings_only_those_that_it_names_for_that(live):
    text = f"@everyone <@&5> {live.ann.mention} {live.bob.mention}"
    for meant in ((), (live.bob.id,)):
        post = Post(text, pings=meant)
        await live.bot.channels.send(live.channel.id, lambda _, post=post: post, Wording("en-US"), once=str(meant))
        assert live.channel.messages[-1].pings == set(meant)


async def test_a_name_is_never_a_mention(live):
    offer = await live.run(live.guild.member("@everyone"), "challenge")
    assert offer.text.count("@everyone") == offer.text.count(r"\@everyone") > 0


async def test_a_network_error_does_not_bring_its_token_into_the_log(live, monkeypatch, caplog):
    async def cut_off(self, *args, **options):
        raise OSError(f"Cannot reach /webhooks/{self.id}/{self.token}")

    await live.run(live.ann, "challenge")
    monkeypatch.setattr(Webhook, "edit_message", cut_off)
    await live.end()
    await live.wait(0)
    assert "OSError" in caplog.text
    assert "interaction-" not in caplog.text


async def test_even_the_fullest_log_holds_no_token(live, capsys):
    with log_of_a_run(Config(token=live.discord.token, log_level="DEBUG")):
        await live.deal()
        logging.getLogger("discord.http").warning("Sent the header Bot %s", live.discord.token)
    logged = capsys.readouterr().err
    assert "Sent the header" in logged
    assert [each for each in (live.discord.token, "interaction-") if each in logged] == []


def test_no_value_that_holds_a_secret_prints_it():
    action = Action(1, 2, 3, Person(4, "Ann"), "en-US", token="hush")
    config = Config(token="hush", database="postgresql://war:hush@localhost/war")
    assert "hush" not in repr((Token.issued("hush", 0), action, config))
