"""The leaderboard, seasons, stats, history, replays and privacy."""

import json
import random
import re

import pytest

from bot.core.clock import DAY
from bot.core.people import Person
from bot.features.rankings.store import add_to_standings
from bot.games.model.result import Score
from bot.storage import members
from engine import Record, chance
from tests.storage.contents import all_rows
from tests.support.decks import CHALLENGER_WINS, DRAW, LONG_GAME, OPPONENT_WINS, decks_of
from tests.support.marks import both_databases
from tests.support.texts import TEXTS


@both_databases
async def test_the_ranking_is_by_wins_then_fewer_losses_on_this_server_only(live, rig):
    ann = live.ann
    bob = live.bob
    cy = live.cy
    for winner, loser in ((bob, cy), (bob, cy), (ann, bob), (ann, cy), (cy, live.mod)):
        await live.win(winner, loser)
    await live.win(cy, ann, live.discord.guild().channel())
    rig(DRAW)
    await live.play(ann, bob)
    ann.name = "Annie"
    rows = (await live.run(ann, "leaderboard")).embeds[0]["description"]
    assert rows.startswith(
        "\n".join(
            [
                "**#1 Annie** 🥇",
                "**2** wins · 0 losses · 1 draw · 67%\n2 opponents beaten",
                "**#2 Bob** 🥈",
                "**2** wins · 1 loss · 1 draw · 50%\n1 opponent beaten",
                "**#3 Cy** 🥉",
                "**1** win · 3 losses · 0 draws · 25%\n1 opponent beaten",
                "**#4 Mod**\n",
            ]
        )
    )


@both_databases
async def test_pages_and_places_agree_with_a_plain_sort(live):
    dice = random.Random(1)
    scores = {user: Score(dice.randrange(1, 4), dice.randrange(3)) for user in range(1, 26)}
    scores[live.ann.id] = Score(0, 1)
    async with live.db.transaction() as tx:
        await members.save(tx, live.guild.id, Person(live.ann.id, "Ann"))
        for user, score in scores.items():
            await add_to_standings(tx, [(user, live.guild.id, 0, "classic", *score, 0)])
    board = await live.run(live.ann, "leaderboard")
    places = []
    for _ in range(3):
        places += [int(row[3:].split()[0]) for row in board.embeds[0]["description"].splitlines()[::2]]
        assert board.text.count("#26 Ann") == 1
        if "▶" in board.buttons:
            await live.press(live.ann, board, "▶")
    keys = sorted((-score.wins, score.losses) for score in scores.values())
    assert places == [keys.index(key) + 1 for key in keys]
    assert "◀" in board.buttons
    assert "▶" not in board.buttons


@pytest.mark.parametrize(("rounds", "ranked"), [(39, False), (40, True)])
async def test_a_short_limit_is_unranked(live, rounds, ranked):
    board = await live.deal(rounds=rounds)
    assert ("Unranked" not in board.text) == ranked
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    await live.run(live.bob, "resign")
    assert ("#1 Ann" in (await live.run(live.cy, "leaderboard")).text) == ranked


@both_databases
async def test_only_a_pairs_first_ten_games_of_a_day_are_ranked(live):
    await live.deal()
    await live.end()
    for number in range(9):
        await live.win(*((live.ann, live.bob) if number % 2 else (live.bob, live.ann)))
    assert "first 10 games" in (await live.run(live.ann, "challenge", opponent=live.bob)).text
    promised_a_ranked_game = await live.extra_offer(live.guild.channel())
    accept = f"cw:accept:{promised_a_ranked_game.id}"
    assert "Unranked: over 10" in (await live.press(live.bob, promised_a_ranked_game, custom_id=accept)).text
    assert "counts for the leaderboard" in (await live.run(live.ann, "challenge", opponent=live.cy)).text
    await live.wait(DAY / 2)
    assert "counts for the leaderboard" in (await live.run(live.ann, "challenge", opponent=live.bob)).text
    assert [game["ranked"] for game in await live.export("game")] == [True] * 10 + [False]


@both_databases
async def test_periods_go_by_utc_and_past_champions_are_remembered(live):
    async def leaders():
        boards = [await live.run(live.mod, "leaderboard", period=each) for each in ("all", "month", "week")]
        return [board.embeds[0]["description"][:8] for board in boards]

    for _ in range(2):
        await live.win(live.ann, live.bob)
    await live.wait(4.5 * DAY - 1)  # Sunday's last second
    assert await leaders() == ["**#1 Ann"] * 3
    await live.wait(1)
    assert await leaders() == ["**#1 Ann", "**#1 Ann", "It ends "]
    await live.wait(17 * DAY)
    await live.win(live.bob, live.ann)
    assert await leaders() == ["**#1 Ann", "**#1 Bob", "**#1 Bob"]
    await live.wait(61 * DAY)
    seasons = (await live.run(live.mod, "leaderboard", period="month")).text
    assert "`2027-04` Bob · 1 opponent beaten\n👑 `2027-03` Ann · 1 opponent beaten" in seasons


@both_databases
@pytest.mark.parametrize(
    ("level", "ending"), [(2, " · "), (3, " · "), (4, " and 1 other · "), (12, " and 9 others · ")]
)
async def test_everybody_level_at_the_top_of_a_month_is_named_or_counted(live, level, ending):
    scores = [Score(5, 1)] * level + [Score(5, 2), Score(4, 1)]
    async with live.db.transaction() as tx:
        for user, score in enumerate(scores, 1):
            await add_to_standings(tx, [(user, live.guild.id, 202702, "classic", *score, 0)])
    names = ", ".join(["Player 1", "Player 2", "Player 3"][:level])
    assert f"`2027-02` {names}{ending}**5** wins" in (await live.run(live.ann, "leaderboard")).text


@both_databases
async def test_stats_follow_from_the_games(live, rig):
    assert "hasn't finished" in (await live.run(live.ann, "stats")).text
    triple = decks_of("two wars of three take the table")[::-1]
    rig(CHALLENGER_WINS, triple, OPPONENT_WINS, CHALLENGER_WINS)
    boards = [await live.play(rounds=rounds) for rounds in (40, 1, 40, 40)]
    assert ["First Victory" in (await live.press(live.cy, each, "Details")).text for each in boards] == [
        True,
        False,
        True,
        False,
    ]
    assert "Triple War" in (await live.press(live.cy, boards[1], "Details")).text
    stats = (await live.run(live.bob, "stats", player=live.ann)).text
    expected = [
        "**3** wins · 1 loss",
        "Ranked in Classic: **2** wins",
        "**1**, best **2**",
        "Wars won: **2**",
        "seen: **30**",
    ]
    assert [part for part in [*expected, "Ann **3–1** Bob", "Triple War"] if part not in stats] == []


async def test_details_tell_the_story(live, rig):
    rig(LONG_GAME)
    board = await live.deal()
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    await live.wait(600)
    games, rounds, _ = Record(LONG_GAME).play()
    lowest = min(map(chance, games))
    bloodiest = max(rounds, key=lambda each: len(each.casualties))
    board = await live.press(live.cy, live.channel.messages[0], "Details")
    assert f"Ann came back from {lowest:.0%}" in board.text
    assert f"Bloodiest: round {bloodiest.number}, with {len(bloodiest.casualties)}" in board.text
    assert "Turning point: round" in board.text
    assert f"Best comeback: from **{lowest:.0%}**" in (await live.run(live.ann, "stats")).text


@both_databases
@pytest.mark.slow
async def test_history_has_pages(live):
    for number in range(11):
        await live.wait(1)
        await live.win(live.ann, live.cy if number else live.bob)
    history = await live.run(live.bob, "history", player=live.ann)
    assert history.text.count("Beat Cy") == 10
    await live.press(live.bob, history, "▶")
    assert "**Ann**'s past games\n📜 History\n`1` ✅ Beat Bob" in history.text
    assert "Lost to Ann" in (await live.run(live.bob, "history")).text


@both_databases
async def test_replay_steps_through_a_finished_game_and_offers_its_record(live):
    await live.win(live.cy, live.mod)
    await live.wait(1)
    await live.deal()
    await live.wait(600)
    replay = await live.run(live.cy, "replay")
    assert not any(name.endswith(".json") for name in replay.files)
    download = await live.press(live.cy, replay, "Download")
    [(name, content)] = download.files.items()
    rounds = Record.from_json(json.loads(content)).replay().rounds
    assert download.private
    assert name in download.text
    details = await live.press(live.cy, replay, "Details")
    assert json.loads(content)["secret"] in details.text
    assert "Sort the numbers" in (await live.press(live.cy, details, "How to check")).text
    for played in rounds:
        await live.press(live.cy, replay, "▶")
        assert f"Round {played.number} of {len(rounds)}" in replay.text
    assert list(replay.buttons) == ["⏮", "◀", "Download", "Details", "Share"]

    [found] = (await live.cy.autocomplete(live.channel, "replay", game="mo")).choices
    assert "Cy – Mod" in found["name"]
    for typed in (found["value"], "mod"):
        assert "Mod resigned" in (await live.run(live.cy, "replay", game=typed)).text


async def test_replay_never_shows_a_game_in_play_or_another_servers(live):
    await live.win(live.ann, live.bob, live.discord.guild().channel())
    await live.deal()
    assert (await live.cy.autocomplete(live.channel, "replay", game="")).choices == []
    for typed in [*(game["id"] for game in await live.export("game")), "9" * 19, "9" * 99, "'; --"]:
        assert (await live.run(live.ann, "replay", game=typed)).text == TEXTS.UNKNOWN_GAME


@both_databases
async def test_a_players_own_data_holds_nothing_of_a_game_in_play(live):
    await live.win(live.ann, live.bob)
    await live.run(live.ann, "challenge", live.guild.channel())
    await live.run(live.ann, "tournament")
    await live.deal()
    await live.deal(live.cy, live.mod, live.guild.channel())
    answer = await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")
    data = json.loads(answer.files["casualty-war-data.json"])
    assert answer.private
    assert [("secret" in each, "decks" in each) for each in data["games"]] == [
        (True, True),
        (False, False),
        (False, False),
    ]
    assert data["servers"][0]["name"] == "Ann"
    assert len(data["tournaments"]) == 1
    assert "secret" not in data["tournaments"][0]


@both_databases
async def test_erasing_removes_the_id_and_name_everywhere_and_opponents_keep_their_records(live):
    gone = live.guild.member("Zephyrine")
    await live.win(gone, live.bob)
    await live.win(gone, live.bob, live.discord.guild().channel())
    await live.run(live.cy, "challenge", live.guild.channel(), opponent=gone)
    await live.run(gone, "tournament", live.guild.channel())
    board = await live.deal(gone, live.bob)
    await live.flip_rounds(board, (gone, live.bob), 2)

    question = await live.press(gone, await live.run(gone, "privacy"), "Erase")
    assert question.private
    assert "Zephyrine" in json.dumps(await live.export())
    assert "erased" in (await live.press(gone, question, "Erase")).text
    await live.wait(1)

    assert not re.search(f"{gone.id}|Zephyrine", str(await all_rows(live.address)))
    if not isinstance(live.address, str):
        assert not any(b"Zephyrine" in each.read_bytes() for each in live.address.parent.iterdir())
    assert "Erased player resigned" in board.text
    ranking = (await live.run(live.bob, "leaderboard")).embeds[0]["description"]
    assert ranking == "**#1 Bob** 🥇\n**1** win · 1 loss · 0 draws · 50%\n1 opponent beaten"
    assert "Lost to Erased player" in (await live.run(live.bob, "history")).text
    assert "hasn't finished" in (await live.run(gone, "stats")).text
