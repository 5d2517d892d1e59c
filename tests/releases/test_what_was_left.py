"""Today's bot starts on what each release left, on both databases, after an upgrade and after a restore."""

import json
import re

import pytest

from bot.core.clock import DAY
from tests.support.marks import both_databases
from tests.support.releases import RECORDED, VERSION_1, VERSION_2
from tests.support.stored import lines_of, open_database, url_of
from tests.support.tactics import is_in_play, play_rounds
from tests.support.texts import TEXTS

pytestmark = [pytest.mark.slow, both_databases]

# What a leaderboard, stats or a history says, in the words that every release has for it.
FIGURES = re.compile(
    r"\*\*#\d+ \w+\*\*|\*\*\d+\*\* wins? · \d+ loss(?:es)? · \d+ draws?|\d+ opponents? beaten"
    r"|(?<!Par: )\b\d+ cards? (?:behind|ahead)|(?:Beat|Lost to) \w+|\d+ rounds"
    r"|(?:(?<=[Ss])treak|Wars won|Casualties seen|Tournament titles): \*\*[1-9]\d*\*\*(?:, best \*\*\d+\*\*)?"
    r"|\*\*[\w ]+\*\* \((?:common|uncommon|rare)\)"
)
RATING = re.compile(r"Rating \*\*\d+\*\*")


def lines_in(export):
    """Return the lines of an export, without its first and last."""
    return [json.loads(line) for line in export.read_text(encoding="utf-8").splitlines()[1:-1]]


def figures_by_player(leaderboard):
    rows = (row.partition("**") for row in re.split(r"\*\*#\d+ ", leaderboard)[1:])
    return {name: FIGURES.findall(rest) for name, _, rest in rows}


async def look(live, server, view):
    """Return what today's bot answers to a command that the release was given."""
    options = {key: server.people[value] if key == "player" else value for key, value in view["options"].items()}
    await live.wait(1)
    return (await live.run(server.people["Mod"], view["command"], live.guild.channel(), **options)).text


async def flip_to_the_end(live, board, *players):
    for _ in range(500):
        for player in players:
            if "Flip" in board.buttons:
                await live.press(player, board, "Flip")


async def test_every_line_of_its_export_is_kept(old_address, left):
    async with open_database(old_address) as db:
        now = [line async for line in lines_of(db)]
    then = lines_in(left / "export.jsonl")
    for kind in {line["kind"] for line in then} - {"key"}:
        assert sum(line["kind"] == kind for line in now) == sum(line["kind"] == kind for line in then), kind
    for old in then:
        assert any(old.items() <= new.items() for new in now), old


async def test_leaderboards_stats_and_histories_give_its_figures(live, server, recorded):
    by_wins = ("all",) if recorded == RECORDED[VERSION_2] else ("all", "month", "week")
    for view in server.views:
        then = view["text"]
        now = await look(live, server, view)
        if view["options"].get("period") in by_wins:  # today people beaten come first, so the order may differ
            assert figures_by_player(now) == figures_by_player(then)
        elif "Nobody has a place yet" not in then:  # 1.0 did not list provisional ratings
            assert FIGURES.findall(now) == FIGURES.findall(then), view
        if recorded != RECORDED[VERSION_1]:  # its ratings are worked out again, as CHANGELOG.md says
            assert RATING.findall(now) == RATING.findall(then), view


async def test_its_games_are_played_to_their_end_by_its_buttons(live, server, cli):
    people = server.people
    posts = server.posts
    assert "already flipped" in (await live.press(people["Di"], posts["board"], "Flip")).text
    assert "Round 2" in (await live.press(people["Ed"], posts["board"], "Flip")).text
    await flip_to_the_end(live, posts["board"], people["Di"], people["Ed"])
    await flip_to_the_end(live, await live.press(people["Kit"], posts["offer"], "Accept"), people["Jo"], people["Kit"])
    await flip_to_the_end(live, await live.press(people["Ivy"], posts["practice"], "Flip"), people["Ivy"])
    await flip_to_the_end(live, posts["final"], people["Flo"], people["Gus"])
    if "tactics" in posts:
        await play_rounds(live, posts["tactics"], (people["Lee"], people["Max"]))
        assert not is_in_play(await play_rounds(live, posts["daily"], (people["Bob"],)))
        await flip_to_the_end(live, posts["slow"], people["Ned"], people["Oz"])
        assert "Bob" in (await live.run(people["Mod"], "leaderboard", mode="daily")).text
    await live.wait(5)

    assert {game["status"] for game in await live.export("game")} == {"finished"}
    assert await live.export("offer") == []
    assert "is the champion" in posts["bracket"].text
    table = (await live.run(people["Mod"], "leaderboard", period="all")).text
    assert "Flo" in table
    assert "2 players" in (await live.press(people["Cy"], posts["sign-up"], "Join")).text
    backup = await cli("backup", DATABASE_URL=url_of(live.address))
    assert (await cli("replay", backup.out.strip())).status == 0


async def test_every_button_that_it_posted_is_understood(live, server):
    posted = [(message, custom_id) for message in server.messages for custom_id in message.buttons.values()]
    for message, custom_id in posted:
        answered = message.interaction_metadata
        member = server.people[answered["user"]["global_name"] if answered else "Flo"]
        await live.wait(1)
        answer = await live.press(member, message, custom_id=custom_id)
        assert answer.text != TEXTS.OUTDATED, custom_id


async def test_its_clocks_run_on(live, server):
    for seconds in (600,) * 45 + (DAY,) * 12:
        await live.wait(seconds)
    assert [game["id"] for game in await live.export("game") if game["status"] == "playing"] == []
    assert await live.export("offer") == []


async def test_the_operators_commands_work_on_it(live, server, cli):
    await live.stop()
    env = {"DATABASE_URL": url_of(live.address)}
    [listed] = json.loads((await cli("servers", "--json", **env)).out)
    assert int(listed["id"]) == live.guild.id
    ann = str(server.people["Ann"].id)
    assert (await cli("erase", ann, "--yes", **env)).status == 0
    assert ann not in (await cli("export", **env)).out
    assert (await cli("forget", live.guild.id, "--yes", **env)).status == 0
    assert str(live.guild.id) not in (await cli("export", **env)).out
    await live.start()
