"""/privacy's file at any size, and its buttons after an erasure."""

import gzip
import json

import pytest

from bot.features.privacy import service
from tests.support.marks import both_databases


def opened(message):
    [(name, content)] = message.files.items()
    return json.loads(gzip.decompress(content) if name.endswith(".gz") else content)


async def download(live, member):
    return await live.press(member, await live.run(member, "privacy"), "Download")


@pytest.fixture
async def games(live, monkeypatch):
    """Play twelve games of Ann's, which take a download several reads, and return their ids."""
    monkeypatch.setattr(service, "_UNPACKED_AT_ONCE", 2)
    for _ in range(6):
        await live.win(live.ann, live.bob)
        await live.win(live.cy, live.ann)
    return [game["id"] for game in await live.export("game")]


@pytest.mark.slow
async def test_the_file_is_made_only_on_download_and_after_deferring(live, games):
    prompt = await live.run(live.ann, "privacy")
    assert prompt.files == {}
    click = live.ann.click(prompt, "Download")
    answer = await live.answer(click)
    assert click.deferred
    assert answer.private
    assert list(answer.files) == ["casualty-war-data.json"]
    assert set(opened(answer)) == {
        "user_id",
        "blocks",
        "banned_on",
        "daily_streak",
        "daily_visits",
        "champion_roles",
        "servers",
        "games",
        "tournaments",
    }
    assert [game["id"] for game in opened(answer)["games"]] == games
    assert "Erase my data" in prompt.buttons


@pytest.mark.slow
async def test_a_file_that_is_one_byte_too_large_is_compressed(live, games):
    plain = await download(live, live.ann)
    live.guild.upload_limit = len(plain.files["casualty-war-data.json"])
    assert (await download(live, live.ann)).files == plain.files
    live.guild.upload_limit -= 1
    compressed = await download(live, live.ann)
    assert list(compressed.files) == ["casualty-war-data.json.gz"]
    assert compressed.buttons == {}
    assert opened(compressed) == opened(plain)


@both_databases
@pytest.mark.slow
async def test_a_file_that_is_still_too_large_comes_in_parts_that_hold_each_game_once(live, games):
    live.guild.upload_limit = 3500
    parts = [await download(live, live.ann)]
    while parts[-1].buttons:
        parts.append(await live.press(live.ann, parts[-1], f"Download part {len(parts) + 1}"))
    sizes = {name: len(content) for part in parts for name, content in part.files.items()}
    assert len(sizes) == len(parts) > 2
    assert max(sizes.values()) <= 3500
    assert [game["id"] for part in parts for game in opened(part)["games"]] == games
    assert "the last" in parts[-1].text


@pytest.mark.slow
async def test_an_erasure_during_a_download_ends_its_games(live, games):
    batches = service.own_games(live.db.read(), live.ann.id, 0)
    assert len(await anext(batches)) == 2
    await live.erase_id(live.ann.id)
    assert [game async for batch in batches for game in batch] == []


async def test_older_prompts_tell_the_truth_after_an_erasure(live):
    await live.win(live.ann, live.bob)
    prompt = await live.run(live.ann, "privacy")
    before, erasing, after, after_playing_again = [await live.press(live.ann, prompt, "Erase") for _ in range(4)]
    assert "The data that I have about you stays" in (await live.press(live.ann, before, "Keep")).text

    await live.press(live.ann, erasing, "Erase")
    assert "I have no data about you" in (await live.press(live.ann, after, "Keep")).text
    nothing = {
        "user_id": str(live.ann.id),
        "blocks": [],
        "banned_on": [],
        "daily_streak": {"current": 0, "best": 0},
        "daily_visits": [],
        "servers": [],
        "games": [],
        "champion_roles": [],
        "tournaments": [],
    }
    assert opened(await live.press(live.ann, prompt, "Download")) == nothing

    await live.win(live.ann, live.bob)
    assert "I erased nothing just now" in (await live.press(live.ann, after_playing_again, "Keep")).text
