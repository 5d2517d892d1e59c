"""What boards, offers, Details and the guides say."""

import re

import pytest

from bot.display import boards, guides, highlights, offers
from bot.display.details import details
from bot.display.refusals import WORDS
from bot.display.wording import AS_TEXT, Wording, faces, moment
from bot.models.achievements import ACHIEVEMENTS
from bot.models.match import Status
from bot.models.people import Person
from bot.models.play import NOTHING_KEPT
from bot.models.refusal import Reason
from bot.models.story import story_of
from bot.models.views import match_view
from engine import commitment, deal
from tests.support import positions
from tests.support.decks import CHALLENGER_WINS, LONG_GAME, decks_of

WORDING = Wording("en-US")
PLAYERS = Person(1, "Ann"), Person(2, "Bob")
ROUNDS = dict(positions.rounds_in_play(PLAYERS))
WAITS = dict(positions.waits(ROUNDS["plain"]))
ENDINGS = dict(positions.endings(PLAYERS))


def board_of(match, words=WORDING):
    return boards.board(words, match_view(match))


def text(post):
    parts = [post.content]
    for embed in post.embeds:
        parts += [embed.title, embed.description, *(field.value for field in embed.fields)]
    return "\n".join(parts).replace("**", "").replace(AS_TEXT, "")


@pytest.mark.parametrize(
    ("name", "headline", "reason"),
    [
        ("plain", "🔵 Ann takes 6 cards", "No ranks match, so the higher total wins, 22–18."),
        ("stalemate", "Nobody wins the round", "so each keeps their cards."),
        ("war", "🔶 Bob takes 12 cards", "Both flip 10: a war, won 30–20.\n💀 6 fall as threes of a kind."),
        ("war with no casualties", "takes 18 cards", "No casualties."),
        ("tied war", "🔵 Ann takes", "won 35–22. 1 tie came first."),
        ("two wars", "🔵 Ann takes", "Both wars are won, 35–22 and 35–22."),
        ("split", "Split: 🔵 takes", "🔵 Ann wins a war 35–22, 🔶 Bob the other 30–20."),
        ("split with ties", "Split: 🔵 takes 2, 🔶 takes 13", "🔶 the other 30–20. 3 ties came first."),
        ("two wars of three", "🔵 Ann takes", "Two of three are won, 35–22 and 35–22."),
        ("three wars", "🔶 Bob takes", "All three are won: 30–20, 30–20 and 30–20."),
    ],
)
def test_the_text_alone_says_who_took_what_and_why(name, headline, reason):
    board = board_of(ROUNDS[name])
    assert headline in board.content
    assert reason in text(board)
    assert not re.search("[♣♦♥♠]", text(board))

    entry = boards.log_entry(WORDING._replace(pictures=False), ROUNDS[name].play.last_round, PLAYERS, NOTHING_KEPT)
    [logged] = entry.embeds
    assert board.embeds[0].description.startswith(logged.description)
    assert (entry.content, entry.buttons, logged.picture, logged.title[:7]) == ("", (), None, "Round 1")
    assert reason in text(entry)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("both to flip", "Waiting for both to flip\n> I'll play it out {when}."),
        ("tournament", "Waiting for both to flip\n> I'll flip for both {when}."),
        ("practice", "Next: round 2\n> Waiting for 🔵 Ann\n> I'll play it out {when}."),
        ("flipped", "🔵 Ann flips `2♣ 3♣ 4♣`\n> Waiting for 🔶 Bob\n> I'll flip for them {when}."),
        ("flipped, then Auto", "🔵 Ann is on Auto.\n> 🔵 flips `2♣ 3♣ 4♣`\n> Waiting for 🔶 Bob"),
        ("one on Auto", "🔶 Bob is on Auto.\n> Waiting for 🔵 Ann\n> I'll flip for them {when}."),
        ("one timed out", "🔶 Bob is on Auto, as their time ran out."),
        ("both on Auto", "🔶 Bob is on Auto.\n> The game is playing itself."),
        ("both timed out", "Both timed out and are on Auto."),
    ],
)
def test_a_wait_says_who_is_awaited_and_what_the_clock_will_do(name, said):
    ends = match_view(WAITS[name]).wait_ends
    assert said.format(when=ends and moment(ends)) in text(board_of(WAITS[name]))


@pytest.mark.parametrize(
    ("name", "verdict", "why", "picture"),
    [
        ("knockout", "Ann wins by knockout", "🔶 Bob had only 4.", "table.png"),
        ("knockout with no card in hand", "Bob wins by knockout", "🔵 Ann had none.", "table.png"),
        ("knockout, both short", "Bob wins by knockout", "🔵 Ann had fewer: 2 against 5.", "table.png"),
        ("drawn in mid-war", "It's a draw", "both had only 2.", "table.png"),
        ("no cards", "Ann wins", "Bob has no cards left.", "table.png"),
        ("two cards", "Ann wins", "Bob has 2 cards left, too few to flip three.", "table.png"),
        ("limit, the loser took the table", "Bob wins", "with the decks at 30–11.", "chart.png"),
        ("drawn in a tournament", "It's a draw", "I'll deal again", "table.png"),
        ("resigned at once", "Bob wins", "Ann resigned.", "table.png"),
        ("resigned", "Bob wins", "Ann resigned.", "chart.png"),
    ],
)
def test_the_last_board_leads_with_the_winner_and_never_crowns_the_loser(name, verdict, why, picture):
    board = board_of(ENDINGS[name])
    [embed] = board.embeds
    assert board.content.endswith(verdict)
    assert why in text(board)
    assert embed.picture.name == picture
    assert board.buttons[0].label == "Details"


def test_a_board_names_a_few_achievements_and_details_all():
    few = positions.with_three_achievements(ENDINGS["knockout"])
    every = positions.with_every_achievement(few)
    assert "First Victory" in text(board_of(few))
    assert f"Unstoppable and {2 * len(ACHIEVEMENTS) - 2} others" in text(board_of(every))
    assert "🔵🔶 👑 Unstoppable" in text(details(WORDING, match_view(every)))


def test_only_a_real_comeback_is_told():
    told = set()
    for number in range(20):
        view = match_view(positions.dealt(PLAYERS, deal("comebacks", str(number))).played_out(positions.NOW))
        story = story_of(view.record)
        was_far_behind = min(story.chances_of(story.victor)) < 0.25
        assert ("came back" in highlights.story_embed(WORDING, view).fields[0].value) == was_far_behind
        told.add(was_far_behind)
    assert told == {True, False}


@pytest.mark.parametrize("words", [WORDING, WORDING._replace(pictures=False)], ids=["pictures", "text"])
def test_an_unfinished_round_turns_nothing_over(words):
    match = positions.dealt(PLAYERS, decks_of("two wars won, too few cards for the third")).settled(positions.NOW)
    battle = match.play.last_round.wars[0].battles[0]
    up, down = (faces(laid.card for laid in hands[0]).replace(AS_TEXT, "") for hands in (battle.up, battle.down))
    shown = text(board_of(match, words)) + text(details(words, match_view(match)))
    assert up in shown
    assert down not in shown


async def test_with_pictures_off_the_board_keeps_its_cards(live, rig):
    rig(positions.longer(decks_of("the worked round")))
    await live.run(live.mod, "settings", pictures=False)
    board = await live.deal()
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    shown = board.text.replace(AS_TEXT, "")
    assert [each for each in ("`A♠ Q♥ 3♦` = **29** ✅", "`2♥ 5♣ J♠`", "12 casualties") if each not in shown] == []


async def test_the_embed_has_alt_text_of_its_own(live, rig):
    rig(CHALLENGER_WINS)
    await live.play()
    sent = live.discord.requests[-1].json["data"]
    assert "against" in sent["embeds"][0]["image"]["description"] == sent["attachments"][0]["description"]


async def test_details_answers_anybody_in_private_and_keeps_the_secret_until_the_end(live, rig):
    rig(LONG_GAME)
    board = await live.deal()
    assert not re.search("[♣♦♥♠]", (await live.press(live.cy, board, "Details")).text)
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    during = await live.press(live.cy, board, "Details")
    after = await live.press(live.cy, await live.run(live.bob, "resign"), "Details")
    game = await live.game()
    assert (during.private, after.private) == (True, True)
    assert all(each in during.text for each in (faces(LONG_GAME[0][:3]), "The key", commitment(game["secret"])))
    assert game["secret"] not in during.text
    assert all(each in after.text for each in (game["secret"], game["salt"], "How to check", "Bob resigned"))
    assert set(after.files) == {"chart.png"}


async def test_an_offer_has_no_details(live):
    offer = await live.run(live.ann, "challenge")
    forged = offer.buttons["Accept"].replace("accept", "details")
    assert (await live.press(live.bob, offer, custom_id=forged)).text == WORDS[Reason.NOT_BEGUN]


async def test_each_kind_of_offer_has_its_own_buttons_and_can_be_withdrawn(live):
    for options, labels in (
        ({"opponent": live.bob}, ["Accept", "Decline", "Withdraw"]),
        ({}, ["Accept", "Withdraw"]),
        ({"opponent": live.discord.bot}, ["Flip", "Withdraw"]),
    ):
        offer = await live.run(live.ann, "challenge", **options)
        assert list(offer.buttons) == labels
        assert "round limit" not in offer.text
        await live.press(live.ann, offer, "Withdraw")
        assert "Ann withdrew" in offer.text
        assert not offer.buttons


@pytest.mark.parametrize("status", [Status.OFFERED, Status.LAPSED, Status.WITHDRAWN, Status.SUPERSEDED])
def test_practice_is_no_challenge(status):
    said = text(board_of(WAITS["practice"]._replace(play_if_dealt=None, status=status)))
    assert "practice game" in said
    assert "challenge" not in said


def test_an_offer_that_was_taken_up_stays_true_and_keeps_its_commitment():
    during, after = (offers.closed(WORDING, match_view(each)) for each in (ROUNDS["plain"], ENDINGS["knockout"]))
    assert during == after
    assert commitment(ROUNDS["plain"].secret) in text(after)


async def test_the_rules_turn_their_pages_in_place(live):
    rules = await live.run(live.ann, "rules")
    pages = [(rules.text, bool(rules.files))]
    for _ in guides.RULES_PAGES[1:]:
        assert await live.press(live.ann, rules, "▶ Next") is rules
        pages.append((rules.text, bool(rules.files)))
    topics = "higher total wins", "3 fall as three of a kind", "Split", "knockout", "stalemate", "500 rounds"
    topics += "mode of my own", "South wins 30–29"
    assert [topic for topic, (said, _) in zip(topics, pages, strict=True) if topic not in said] == []
    assert [("My rulings" in said, pictured) for said, pictured in pages] == [(False, True)] * 4 + [
        (True, False)
    ] * 2 + [(False, False)] * 2


async def test_help_lists_every_command_and_explains_this_servers_clock(live):
    await live.run(live.mod, "settings", turn_seconds=45)
    first = await live.run(live.ann, "help")
    said, more = first.text, await live.press(live.ann, first, "More")
    assert more.private
    assert [each["name"] for each in live.discord.commands if f"`/{each['name']}`" not in said] == []
    listed = re.findall(r"^`/(\w+)` [A-Z]", more.text, re.MULTILINE)
    assert len(listed) == len(live.discord.commands)
    assert (listed[:3], set(listed[-3:])) == (["challenge", "flip", "leaderboard"], {"end", "moderate", "settings"})
    assert [each for each in ("45 seconds", "Auto", "Practice", "chance", "Ranked") if each not in said] == []
