"""Who turns the pages of a leaderboard, a history or a replay, and what a history leads to."""

import json

import pytest

from bot.discord_ui.sending.response import Response
from bot.features.rankings.store import add_to_standings
from bot.games.model.result import Score
from tests.standin import until
from tests.support.decks import CHALLENGER_WINS, LONG_GAME

SECOND_PAGE = {"leaderboard": "Page 2 of", "history": "Page 2 of", "replay": "Round 1 of"}
THIRD_PAGE = {"leaderboard": "Page 3 of", "history": "Page 3 of", "replay": "Round 2 of"}


@pytest.fixture(params=SECOND_PAGE)
async def command(request, live, rig):
    """Give Ann three pages or more of a look-up, and return the name of its command."""
    if request.param == "leaderboard":
        async with live.db.transaction() as tx:
            for user in range(1, 26):
                await add_to_standings(tx, [(user, live.guild.id, 0, "classic", *Score(user), 0)])
    elif request.param == "history":
        for _ in range(21):
            await live.win(live.ann, live.bob)
    else:
        rig(LONG_GAME)
        await live.abandon()
    return request.param


@pytest.mark.parametrize("command", ["leaderboard"], indirect=True)
@pytest.mark.parametrize("deferred", [False, True], ids=["at once", "deferred"])
async def test_only_the_caller_turns_the_pages_and_others_get_their_own_copy(live, command, deferred, monkeypatch):
    if deferred:
        monkeypatch.setattr(Response, "defer_if_slow", lambda self, task: self._start_deferring())
    await live.run(live.ann, "leaderboard")
    public = live.channel.messages[-1]
    first_page = public.text

    copy = await live.press(live.cy, public, "▶")
    assert copy.private
    assert SECOND_PAGE[command] in copy.text
    assert await live.press(live.cy, copy, "▶") is copy
    assert THIRD_PAGE[command] in copy.text
    assert public.text == first_page

    for page in (SECOND_PAGE, THIRD_PAGE):
        assert await live.press(live.ann, public, "▶") is public
        assert page[command] in public.text


@pytest.mark.parametrize("command", ["history", "replay"], indirect=True)
@pytest.mark.slow
async def test_a_private_look_up_turns_its_pages_and_shares_the_one_on_show(live, command):
    private = await live.run(live.ann, command)
    assert await live.press(live.ann, private, "▶") is private
    await live.press(live.ann, private, "Share")
    shared = live.channel.messages[-1]
    assert SECOND_PAGE[command] in shared.text
    for member in (live.ann, live.cy):
        copy = await live.press(member, shared, "▶")
        assert copy.private
        assert THIRD_PAGE[command] in copy.text


@pytest.mark.parametrize("command", ["leaderboard"], indirect=True)
async def test_a_look_up_that_was_posted_by_channel_gives_everybody_a_copy(live, command):
    live.discord.fail("POST", "/callback", code=10062)
    before = live.channel.messages
    live.ann.slash(live.channel, command)
    [public] = await until(lambda: live.channel.messages[len(before) :])
    for member in (live.ann, live.cy):
        copy = await live.press(member, public, "▶")
        assert copy.private
        assert SECOND_PAGE[command] in copy.text


@pytest.mark.parametrize("pictures", [True, False])
async def test_a_copy_has_pictures_if_the_server_does(live, pictures):
    await live.run(live.mod, "settings", pictures=pictures)
    await live.play(rounds=1)
    copy = await live.press(live.ann, await live.run(live.ann, "replay"), "▶")
    assert bool(copy.files) == pictures


async def test_history_marks_a_resignation_and_a_practice_game(live, rig):
    rig(CHALLENGER_WINS)
    await live.play()
    await live.wait(1)
    await live.win(live.ann, live.cy)
    await live.wait(1)
    await live.run(live.ann, "challenge", opponent=live.discord.bot)
    await live.run(live.ann, "flip")
    await live.run(live.ann, "resign")
    history = await live.run(live.ann, "history")
    details = [line for line in history.text.splitlines() if line.startswith("<t:")]
    marks = [("By resignation" in line, "Practice" in line) for line in details]
    assert marks == [(True, True), (True, False), (False, False)]


async def test_history_opens_a_replay_beside_itself(live):
    for loser in (live.bob, live.cy):
        await live.wait(1)
        await live.win(live.ann, loser)
    history = await live.run(live.ann, "history")
    assert list(history.buttons) == ["1", "2", "Share"]

    own = await live.press(live.ann, history, "2")
    others = await live.press(live.mod, history, "1")
    assert own.private
    assert "Bob" in own.text
    assert "Cy" not in own.text
    assert others.private
    assert "Bob" not in others.text
    assert "Cy" in others.text
    assert "History" in history.text

    [content] = (await live.press(live.mod, others, "Download")).files.values()
    assert json.loads(content)["players"] == [str(live.ann.id), str(live.cy.id)]


async def test_no_button_gives_away_a_game_in_play(live):
    board = await live.deal()
    game = await live.game()
    for action in ("open_replay", "download_game"):
        answer = await live.press(live.ann, board, custom_id=f"cw:{action}:{game['id']}")
        assert "can't find that finished game" in answer.text
        assert answer.files == {}
