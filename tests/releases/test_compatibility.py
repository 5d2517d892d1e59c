"""Programs written against a release, and the buttons that it posted, still work."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

from packaging.version import Version

from bot import __version__
from bot.core.clock import DAY
from bot.games.model.day import Day
from tests.standin.process import ROOT
from tests.support.texts import TEXTS


def test_a_program_on_the_python_api_prints_what_it_did(release):
    def output(source):
        command = [sys.executable, Path(__file__).with_name("program_1.py")]
        return subprocess.run(command, env={"PYTHONPATH": str(source)}, capture_output=True, check=True).stdout

    assert output(ROOT) == output(release)


def test_the_version_has_moved_on_so_that_pip_upgrades(release):
    released = runpy.run_path(release / "bot/__init__.py")["__version__"]
    assert Version(__version__) > Version(released)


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


# Every action that 1.0 puts in a button, with the types of its arguments: a number, a period or a game's id.
RELEASED_BUTTONS = """
    accept:1 achievements auto:1 cancel_sign_up:1 close_offer:1 daily_ranking:all:0 decline:1 details:1
    download_data:1:0 download_game:1 erase erase_confirmed flip:1:1 flip_row:1:1:0 history:1:0 hold:1:1:0:0 join:1
    keep keep_rankings leaderboard:all:0 more_help open_replay:1 ratings:all:0 rematch:1 replay:1:0:0
    reset_rankings:0 resign:1 review:1 rules:1 share:1 share_daily:1 start:1 withdraw:1 withdraw_entry:1
    arena_table:1 ban:1 block_everybody:0 call_off:1 carry_on:1 daily daily_proof:{day} enter:1:join find_game go_back
    how_to_check learn learn_choice:0 learn_step:1 open_leaderboard panel play_bot play_bot_at:tactics play_out:1
    replace_practice:1:classic::0 resign_confirmed:1 review_page:1:0 step_up:1 table:classic:all:0
    tournament_details:1 void:1 withdraw_confirmed:1
"""


def test_that_list_has_every_button_of_each_release(release):
    source = "".join(path.read_text() for path in (release / "bot").rglob("*.py"))
    listed = {each.split(":")[0] for each in RELEASED_BUTTONS.split()}
    assert set(re.findall(r'@button\("(\w+)"\)', source)) <= listed


async def test_every_released_button_is_still_understood(live):
    day = Day.at(live.clock.now(), "UTC")
    await live.run(live.ann, "daily")
    await live.wait(2 * DAY)
    for button in RELEASED_BUTTONS.format(day=day.since_epoch).split():
        answer = await live.press(live.mod, await live.run(live.mod, "help"), custom_id=f"cw:{button}")
        assert answer.text != TEXTS.OUTDATED, button
