"""Whatever somebody calls themselves, it is shown as text and leaves the rest of the line alone."""

import re
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.core.names import told_apart
from bot.core.people import Person
from bot.core.wording import Wording
from tests.standin import until

ISOLATE = "\u2068"
END_ISOLATE = "\u2069"
DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
LINK = re.compile(r"\w\.(gg|com)|(steam|https):/")


async def everywhere(live, name):
    """Return every text that shows a player of this name: messages, a suggestion and a thread's name."""
    live.ann.name = name
    texts = [(await live.run(live.ann, "challenge", live.guild.channel())).text]
    texts.append((await live.win(live.ann, live.bob)).text)
    for command in ("leaderboard", "stats", "history", "replay"):
        texts.append((await live.run(live.ann, command)).text)
    [choice] = (await live.cy.autocomplete(live.channel, "replay", game="")).choices
    sign_up = await live.run(live.ann, "tournament")
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(0)
    [thread] = await until(lambda: live.channel.threads)
    texts += [choice["name"], thread.name, sign_up.text]
    return [text.replace("https://discord.com/channels/", "") for text in texts]


@pytest.mark.parametrize("name", ["discord.gg/abcd", "discord.com/invite\\abcd", "https://abcd.com", "steam://abcd"])
async def test_a_name_is_never_a_link(live, name):
    for text in await everywhere(live, name):
        assert name[:5] in text
        assert not LINK.search(text), text


async def test_a_name_cannot_turn_the_line_round(live):
    for text in await everywhere(live, "Ann\u2069\u202eie"):
        assert "Annie" in text
        assert not set(text) & set(DIRECTION_CONTROLS), text


async def test_a_right_to_left_name_keeps_its_direction_to_itself(live):
    for text in await everywhere(live, "\u2069שלום\u2067"):
        assert text.count("שלום") == text.count(f"{ISOLATE}שלום{END_ISOLATE}") > 0, text


@given(st.text(DIRECTION_CONTROLS + "aא٣ .\n\x1c\u2029", max_size=40), st.integers(2, 32))
def test_no_mix_of_controls_and_scripts_gets_out_of_a_name(name, longest):
    words = Wording("en-US")
    person = Person(1, name)
    for shown in (words.name(person, longest), words.plain_name(person, longest)):
        inside = shown.removeprefix(ISOLATE).removesuffix(END_ISOLATE)
        assert inside.splitlines() == [inside]
        assert not set(inside) & set(DIRECTION_CONTROLS)
        if any(unicodedata.bidirectional(each) in ("R", "AN") for each in inside):
            assert shown == f"{ISOLATE}{inside}{END_ISOLATE}"


@pytest.mark.parametrize("name", ["\u200b", "\u3164\u3164", "\u2800", "\ufe0f\u00ad\u115f \u0301"])
async def test_a_name_with_nothing_visible_gives_way_to_the_username(live, name):
    live.ann.username = "ann7"
    for text in await everywhere(live, name):
        assert "ann7" in text


def test_such_a_name_that_is_already_stored_is_visible_too():
    assert Wording("en-US").name(Person(1234, "\u3164")) == "Player 234"
    assert Wording("en-US").name(Person(1234, "\u3164" * 20 + "Ann"), 12) == "Ann"


CHARACTERS = ["a", "e\u0301", "🇧🇷", "👩‍👩‍👧", "👍🏽", "1\ufe0f\u20e3"]
NAMES = st.lists(st.sampled_from(CHARACTERS), min_size=1, max_size=12).map("".join)


@given(NAMES, NAMES, NAMES, st.integers(8, 20))
def test_names_are_shortened_between_whole_characters(shared, first, second, longest):
    for player in told_apart((Person(1, shared + first, "a"), Person(2, shared + second, "a")), longest):
        shown = Wording("en-US").short_name(player, longest)
        assert len(shown) <= longest
        assert set(regex.findall(r"\X", shown)) <= {*CHARACTERS, "…"}


def test_a_name_whose_first_character_is_too_long_gives_way_to_the_username():
    assert Wording("en-US").name(Person(1, "Z" + "\u0301" * 12 + "algo", "zed"), 12) == "zed"


@pytest.mark.parametrize(
    "name",
    [
        "**x** _y_ ~~z~~",
        "`a` ||b||",
        "[a](http://b.c) [d](e)",
        "<@1> <#2> <t:3>",
        "# a",
        "1. b",
        "> c",
        "a\\",
        "{n} %s",
        "<a:/**x**>",
    ],
)
def test_a_name_is_shown_as_it_was_written(name):
    [inline] = MarkdownIt().enable("strikethrough").parseInline(Wording("en-US").name(Person(1, name)))
    assert [(token.type, token.content) for token in inline.children] == [("text", name)]


async def test_a_name_pings_nobody(live):
    for name in ("@everyone", live.cy.mention):
        live.ann.name = name
        await live.run(live.ann, "challenge", opponent=live.bob)
    await live.run(live.bob, "flip")
    await live.run(live.ann, "flip")
    await live.run(live.ann, "flip")
    assert set().union(*(each.pings for each in live.channel.messages)) == {live.bob.id}
    assert live.discord.requests[-1].json["data"]["allowed_mentions"] == {"parse": []}
