"""Programs written against a release, and the buttons that it posted."""

import subprocess
import sys
from pathlib import Path

from bot.display.refusals import WORDS
from bot.models.refusal import Reason
from tests.standin.process import ROOT


def test_a_program_on_the_python_api_prints_what_it_did(release):
    def output(source):
        command = [sys.executable, Path(__file__).with_name("program_1.py")]
        return subprocess.run(command, env={"PYTHONPATH": str(source)}, capture_output=True, check=True).stdout

    assert output(ROOT) == output(release)


async def test_every_released_button_id_keeps_its_meaning(live):
    """The ids are written out here, so that a change to how they are made cannot hide a break."""
    ann, bob = live.ann, live.bob

    async def press(member, message, custom_id):
        answer = await live.press(member, message, custom_id=custom_id)
        assert answer.text != WORDS[Reason.OUTDATED]
        return answer.text

    async def posted(command, **options):
        interaction = ann.slash(live.channel, command, **options)
        return await live.answer(interaction), interaction.id

    offer, game = await posted("challenge", opponent=bob)
    assert "declined" in await press(bob, offer, f"cw:decline:{game}")
    board, game = await posted("challenge", opponent=bob)
    assert "dealt" in await press(bob, board, f"cw:accept:{game}")
    await live.stack(board, 0)
    assert "Bob is on Auto" in await press(bob, board, f"cw:auto:{game}")
    assert "Round 1" in await press(ann, board, f"cw:flip:{game}:1")
    result = await live.run(bob, "resign")
    assert "A rematch" in await press(bob, result, f"cw:rematch:{game}")

    page, _ = await posted("leaderboard")
    assert "This month" in await press(ann, page, "cw:leaderboard:month:0")
    assert "Lost to Ann" in await press(ann, page, f"cw:history:{bob.id}:0")
    assert "round 1 of 1" in await press(ann, page, f"cw:replay:{game}:1:2")
    assert "round 1 of 1" in page.text
    assert "This week" in await press(bob, page, "cw:leaderboard:week:0")
    assert "Beat Bob" in await press(bob, page, f"cw:history:{ann.id}:0")
    assert "How to check" in await press(bob, page, f"cw:replay:{game}:0:0")
    assert "round 1 of 1" in page.text, "Bob's copies are his own"

    sign_up, tournament = await posted("tournament")
    assert "2 players" in await press(bob, sign_up, f"cw:join:{tournament}")
    assert "Under way" in await press(ann, sign_up, f"cw:start:{tournament}")

    privacy, _ = await posted("privacy")
    assert "Are you sure" in await press(ann, privacy, "cw:erase")
    assert "erased" in await press(ann, privacy, "cw:keep")
    assert "Your data is erased" in await press(ann, privacy, "cw:erase_confirmed")
