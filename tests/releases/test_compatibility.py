"""Programs written against a release, and the buttons that it posted, still work."""

import inspect
import runpy

import pytest
from packaging.version import Version

from bot import __version__
from bot.core.clock import DAY
from bot.games.model.day import Day
from tests.standin.channels import PUBLIC_THREAD
from tests.standin.process import ROOT
from tests.support import daily
from tests.support.marks import both_databases
from tests.support.releases import run_program
from tests.support.tactics import match_id
from tests.support.texts import TEXTS


def test_a_program_on_the_python_api_prints_what_it_did(release):
    assert run_program(ROOT, "program_1.py") == run_program(release, "program_1.py")


def test_the_version_has_moved_on_so_that_pip_upgrades(release):
    released = runpy.run_path(release / "bot/__init__.py")["__version__"]
    assert Version(__version__) > Version(released)


@both_databases
async def test_every_released_button_id_keeps_its_meaning(live):
    """The ids are written out here, so that a change to how they are made cannot hide a break."""
    ann = live.ann
    bob = live.bob

    async def press(member, message, custom_id):
        answer = await live.press(member, message, custom_id=custom_id)
        assert answer.text != TEXTS.OUTDATED
        return answer.text

    async def posted(command, **options):
        interaction = ann.slash(live.channel, command, **options)
        return await live.answer(interaction), interaction.id

    offer, game = await posted("challenge", opponent=bob)
    assert "declined" in await press(bob, offer, f"cw:decline:{game}")
    board, game = await posted("challenge", opponent=bob)
    assert "dealt" in await press(bob, board, f"cw:accept:{game}")
    assert "🔶 is on Auto" in await press(bob, board, f"cw:auto:{game}")
    assert "Round 1" in await press(ann, board, f"cw:flip:{game}:1")
    assert "Round 2" in await press(ann, board, f"cw:flip:{game}:2")
    result = await live.run(bob, "resign")
    assert "A rematch" in await press(bob, result, f"cw:rematch:{game}")

    page, _ = await posted("leaderboard")
    assert "This month" in await press(ann, page, "cw:leaderboard:month:0")
    assert "Lost to Ann" in await press(ann, page, f"cw:history:{bob.id}:0")
    assert "Round 1 of 2" in await press(ann, page, f"cw:replay:{game}:1:2")
    assert "This week" in await press(bob, page, "cw:leaderboard:week:0")
    assert "Beat Bob" in await press(bob, page, f"cw:history:{ann.id}:0")
    assert "Ann wins" in await press(bob, page, f"cw:replay:{game}:0:0")
    assert "This month" in page.text, "Bob's copies are his own"

    sign_up, tournament = await posted("tournament")
    assert "2 players" in await press(bob, sign_up, f"cw:join:{tournament}")
    assert "Under way" in await press(ann, sign_up, f"cw:start:{tournament}")

    privacy, _ = await posted("privacy")
    assert "Are you sure" in await press(ann, privacy, "cw:erase")
    assert "erased" in await press(ann, privacy, "cw:keep")
    assert "out of date" in await press(ann, privacy, "cw:erase_confirmed")
    assert "Your data is erased" in (await live.press(ann, privacy, "Erase")).text


@pytest.mark.slow
@both_databases
async def test_the_button_ids_of_release_3_keep_their_meaning(live):
    ann = live.ann
    bob = live.bob
    game = match_id(await live.win(ann, bob))
    await daily.finish(live, ann)
    day = Day.at(live.clock.now(), "UTC").since_epoch

    async def press(custom_id):
        return await live.press(ann, await live.run(ann, "help", live.guild.channel()), custom_id=custom_id)

    for custom_id, words in (
        (f"cw:share_stats:{bob.id}", "**0** wins · 1 loss"),
        (f"cw:share_history:{bob.id}:0", "Lost to Ann"),
        (f"cw:share_replay:{game}:1", "Round 1 of 2"),
    ):
        [shared] = (await press(custom_id)).channel.messages
        assert words in shared.text
    for custom_id in (f"cw:open_daily_table:{day}", f"cw:daily_table:{day}:0"):
        assert "#1 Ann" in (await press(custom_id)).text

    await press(f"cw:challenge_back:{bob.id}:{ann.id}:tactics:7:slow")
    [offer] = await live.export("offer")
    expected = {"players": [str(ann.id), str(bob.id)], "mode": "tactics", "round_limit": 7, "pace": "slow"}
    assert expected.items() <= offer.items()


# Every action that a release puts in a button, with the types of its arguments: a number, a period or an id.
RELEASED_BUTTONS = """
    accept:1 achievements auto:1 cancel_sign_up:1 close_offer:1 daily_ranking:all:0 decline:1 details:1
    download_data:1:0 download_game:1 erase erase_confirmed flip:1:1 flip_row:1:1:0 history:1:0 hold:1:1:0:0 join:1
    keep keep_rankings leaderboard:all:0 more_help open_replay:1 ratings:all:0 rematch:1 replay:1:0:0
    reset_rankings:0 resign:1 review:1 rules:1 share:1 share_daily:1 start:1 withdraw:1 withdraw_entry:1
    arena_table:1 ban:1 block_everybody:0 call_off:1 carry_on:1 daily daily_proof:{day} enter:1:join find_game go_back
    how_to_check learn learn_choice:0 learn_step:1 open_leaderboard panel play_bot play_bot_at:tactics play_out:1
    replace_practice:1:classic::0 resign_confirmed:1 review_page:1:0 step_up:1 table:classic:all:0
    tournament_details:1 void:1 withdraw_confirmed:1
    challenge_back:1:1:classic:0:live continue:1 daily_table:{day}:0 end:1:stamp find_game_in_parent
    open_daily_table:{day} share_history:1:0 share_replay:1:0 share_stats:1
"""


LISTED = {each.split(":")[0] for each in RELEASED_BUTTONS.split()}


def test_that_list_has_every_button_of_each_release(interface):
    assert set(interface["buttons"]) <= LISTED


async def test_that_list_has_every_button_of_today(live):
    methods = (each for cog in live.bot.cogs.values() for _, each in inspect.getmembers(cog, inspect.ismethod))
    assert {each.button_action for each in methods if hasattr(each, "button_action")} == LISTED


@pytest.mark.slow
@both_databases
async def test_every_released_button_is_still_understood(live):
    day = Day.at(live.clock.now(), "UTC")
    await live.run(live.ann, "daily")
    await live.wait(2 * DAY)
    thread = live.guild.channel(type=PUBLIC_THREAD)
    for button in RELEASED_BUTTONS.format(day=day.since_epoch).split():
        page = await live.run(live.mod, "help", thread if button == "find_game_in_parent" else None)
        answer = await live.press(live.mod, page, custom_id=f"cw:{button}")
        assert answer.text != TEXTS.OUTDATED, button
