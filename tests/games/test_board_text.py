"""What boards, offers, Details and the guides say."""

import re

import pytest

from bot.core.people import Person
from bot.core.wording import AS_TEXT, Wording, faces, moment
from bot.features.help.rules import RULES_PAGES
from bot.games.achievements import ACHIEVEMENTS
from bot.games.boards import highlights, rounds
from bot.games.boards.board import board, log_entry
from bot.games.boards.challenges import accepted, invitation
from bot.games.boards.details import details
from bot.games.challenge import ChallengeStatus
from bot.games.origin import Practice
from bot.games.play import NOTHING_KEPT
from bot.games.visible import challenge_view, match_view
from engine import Card, commitment, deal
from engine.game import Game
from engine.rules import play_round
from tests.support import positions
from tests.support.decks import CHALLENGER_WINS, LONG_GAME, decks_of

WORDING = Wording("en-US")
PLAYERS = Person(1, "Ann"), Person(2, "Bob")
ROUNDS = dict(positions.rounds_in_play(PLAYERS))
WAITS = dict(positions.waits(ROUNDS["plain"]))
ENDINGS = dict(positions.endings(PLAYERS))


def board_of(match, words=WORDING):
    return board(words, match_view(match))


def text(post):
    parts = [post.content]
    for embed in post.embeds:
        parts += [embed.title, embed.description, *(field.value for field in embed.fields), embed.footer]
    return "\n".join(parts).replace("**", "").replace(AS_TEXT, "")


@pytest.mark.parametrize(
    ("name", "headline", "reason"),
    [
        ("plain", "🔵 Ann wins round 1", "No ranks match: 🔵 22 beats 🔶 18"),
        ("stalemate", "Nobody wins round 1", "No ranks match, and both total"),
        ("war", "🔶 Bob wins round 1", "War of 10s: 🔵 20 loses to 🔶 30\n💀 6 cards leave the game"),
        ("tied war", "🔵 Ann wins", "War of 10s: 🔵 35 beats 🔶 22"),
        ("two wars", "🔵 Ann wins", "War of 10s: 🔵 35 beats 🔶 22\n⚔️ War of 9s: 🔵 35 beats 🔶 22"),
        ("split", "split: one war each", "War of 10s: 🔵 20 loses to 🔶 30\n⚔️ War of 9s: 🔵 35 beats 🔶 22"),
        ("three wars", "🔶 Bob wins", "War of 3s: 🔵 20 loses to 🔶 30"),
    ],
)
def test_the_text_alone_says_who_won_and_why(name, headline, reason):
    board = board_of(ROUNDS[name])
    assert headline in board.content
    assert reason in text(board)
    assert text(board).count(headline) == 1
    assert not re.search("[♣♦♥♠]", text(board))

    entry = log_entry(WORDING._replace(pictures=False), ROUNDS[name].play.last_round, PLAYERS, NOTHING_KEPT)
    [logged] = entry.embeds
    assert board.embeds[0].description.startswith(logged.description)
    assert (entry.content, entry.buttons, logged.picture, logged.title[:7]) == (board.content, (), None, "Round 1")
    assert reason in text(entry)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("both to flip", "Waiting for both to flip\n> I'll finish the game {when}."),
        ("tournament", "Waiting for both to flip\n> I'll flip for both {when}."),
        ("practice", "Next: round 2\n> Waiting for 🔵 Ann\n> I'll finish the game {when}."),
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


def test_each_deck_shows_its_change_and_the_favourite_its_reason():
    assert "🔵 Ann: 26 cards (+3)\n🔶 Bob: 20 cards (−3)\n🔵 leads: 57% to win" in text(board_of(ROUNDS["plain"]))
    assert rounds.favourite(WORDING, (37, 28), 0.33) == "🔶 has higher cards: 67% to win"
    assert rounds.favourite(WORDING, (37, 28), 0.5) == "The chances are even."
    for number in range(20):
        cards = 52, 52
        for game, played in Game.start(deal("changes", str(number))).play_out():
            assert played.cards_before == cards
            cards = game.cards


def test_a_round_limit_is_on_the_board():
    assert board_of(positions.but(ROUNDS["plain"], round_limit=40)).embeds[0].title == "Round 1 of 40"


@pytest.mark.parametrize(
    "names",
    [
        ("Maximiliane von A", "Maximiliane von B"),
        ("Christopher1 the Great", "Christopher2 the Great"),
        ("x" * 12, "x" * 13),
    ],
)
def test_two_names_that_begin_alike_can_be_told_apart(names):
    players = Person(1, names[0]), Person(2, names[1])
    first, second = (rounds.short_name(WORDING, players, seat)[2:] for seat in (0, 1))
    assert first != second
    assert max(len(first), len(second)) <= 12


@pytest.mark.parametrize(
    ("name", "verdict", "why"),
    [
        ("knockout", "Ann wins by knockout", "🔶 Bob had laid 3, and had 4 left.\n🔵 Ann: 23 cards\n🔶 Bob: 7 cards"),
        ("knockout, both short", "Bob wins by knockout", "Both were short, so more cards wins."),
        ("drawn in mid-war", "It's a draw", "Each had laid 3, and had 2 left."),
        ("no cards", "Ann wins", "Bob has no cards left."),
        ("two cards", "Ann wins", "Bob has 2 cards left, too few to flip three."),
        ("limit, the loser took the table", "Bob wins", "more cards wins."),
        ("resigned, plain_win", "Bob wins", "Ann resigned."),
    ],
)
def test_the_last_board_leads_with_the_result(name, verdict, why):
    board = board_of(ENDINGS[name])
    assert board.content.endswith(verdict)
    assert why in text(board)
    assert ("draw" if "draw" in verdict else f"{board.content.split()[1]} wins the game") in board.embeds[0].picture.alt
    assert board.buttons[0].label == "Details"


@pytest.mark.parametrize(
    "name", [name for name in ENDINGS if re.search("unplayed|voided|resigned, loss_only|off", name)]
)
def test_a_game_that_gives_nobody_a_win_names_no_winner(name):
    board = board_of(ENDINGS[name])
    assert ("wins" in board.content, board.embeds[0].picture) == (False, None)
    assert re.search("It counts for nobody|gets no win", text(board))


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
        story = view.story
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
    assert "wins the game" in sent["embeds"][0]["image"]["description"] == sent["attachments"][0]["description"]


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
    assert all(each in after.text for each in (game["secret"], game["salt"], "Bob resigned"))
    assert not after.files, "one round is no story"


async def test_a_challenge_shows_the_start_of_its_code_and_details_the_whole(live):
    offer = await live.run(live.ann, "challenge")
    details = await live.press(live.bob, offer, "Details")
    [stored] = await live.export("offer")
    code = commitment(stored["secret"])
    assert (code[:16] in offer.text, code in offer.text) == (True, False)
    assert (code in details.text, stored["secret"] in details.text) == (True, False)


async def test_a_command_in_plain_text_can_be_clicked_but_not_one_in_a_name(live):
    ids = {each["name"]: each["id"] for each in live.discord.commands}
    assert f"</challenge:{ids['challenge']}>" in (await live.run(live.ann, "flip")).content
    assert f"</moderate unban:{ids['moderate']}>" in (await live.run(live.mod, "moderate ban", player=live.bob)).content
    live.ann.name = "`/flip`"
    assert "</" not in (await live.run(live.ann, "challenge")).content


async def test_each_kind_of_offer_has_its_own_buttons_and_can_be_withdrawn(live):
    for options, labels in (
        ({"opponent": live.bob}, ["Accept", "Decline", "Withdraw", "Details"]),
        ({}, ["Accept", "Withdraw", "Details"]),
        ({"opponent": live.discord.bot}, ["Flip", "Withdraw", "Details", "Switch to Tactics"]),
    ):
        offer = await live.run(live.ann, "challenge", **options)
        assert list(offer.buttons) == labels
        assert "round limit" not in offer.text
        await live.press(live.ann, offer, "Withdraw")
        assert "Ann withdrew" in offer.text
        assert not offer.buttons


@pytest.mark.parametrize("status", ["offered", "lapsed", "withdrawn", "superseded"])
def test_practice_is_no_challenge(status):
    said = text(
        invitation(
            WORDING, challenge_view(positions.challenge(PLAYERS, origin=Practice(), status=ChallengeStatus(status)))
        )
    )
    assert "practice game" in said
    assert "challenge" not in said


def test_an_offer_that_was_taken_up_stays_true_and_keeps_its_commitment():
    during, after = (accepted(WORDING, match_view(each)) for each in (ROUNDS["plain"], ENDINGS["knockout"]))
    assert during == after
    assert commitment(ROUNDS["plain"].play.secret)[:16] in text(after)


async def test_the_rules_turn_their_pages_in_place(live):
    rules = await live.run(live.ann, "rules")
    pages = [(rules.text, bool(rules.files))]
    for _ in RULES_PAGES[1:]:
        assert await live.press(live.ann, rules, "▶ Next") is rules
        pages.append((rules.text, bool(rules.files)))
    topics = "**22** beats", "3 cards leave the game", "is split", "knockout", "mode of my own"
    topics += "South wins 30–29", "stalemate", "500 rounds"
    assert [topic for topic, (said, _) in zip(topics, pages, strict=True) if topic not in said] == []
    assert [("My rulings" in said, pictured) for said, pictured in pages] == [(False, True)] * 4 + [
        (False, False)
    ] * 2 + [(True, False)] * 2


async def test_help_lists_every_command_and_explains_this_servers_clock(live):
    await live.run(live.mod, "settings", turn_seconds=45)
    first = await live.run(live.ann, "help")
    said, more = first.text, await live.press(live.ann, first, "More")
    assert more.private
    commands = [each["name"] for each in live.discord.commands if each["type"] == 1]
    assert [each for each in commands if f"`/{each}`" not in said] == []
    listed = re.findall(r"^`/(\w+)` [A-Z]", more.text, re.MULTILINE)
    assert sorted(listed) == sorted(commands)
    assert listed[:4] == ["challenge", "flip", "leaderboard", "play"]
    assert listed[-3:] == ["end", "moderate", "settings"]
    assert [each for each in ("45 seconds", "Auto", "chance", "Ranked") if each not in more.text] == []


def test_a_round_with_no_picture_gives_its_ties_and_the_sets_that_fell():
    decks = "7S 2C 3C 4C 5C 6C 9C 9D KC 4D 5D 6D AS AH QS", "7H 8C 10C JC 2D 3D 9H 9S KD JD 8D 10D 2H 3H 4H"
    played = play_round(tuple(tuple(map(Card.parse, each.split())) for each in decks), 1)
    told = rounds.account(Wording("en-US"), played, (Person(1, "Ann"), Person(2, "Bob")), alone=True)
    assert told.splitlines() == [
        "⚔️ War of 7s: 🔵 **40** beats 🔶 **9** · Tie ×1",
        "💀 12 cards fall: 9s, 4s, 3s…",
    ]
