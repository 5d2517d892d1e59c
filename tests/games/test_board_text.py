"""What boards, offers, Details and the guides say."""

import re

import pytest

from bot.core.people import Person
from bot.core.wording import AS_TEXT, Wording, faces, moment
from bot.features.help.views import RULES_PAGES
from bot.games.boards import rounds
from bot.games.boards.board import board, log_entry
from bot.games.boards.challenges import accepted, invitation
from bot.games.boards.details import details, story_embed
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.challenge import ChallengeStatus
from bot.games.model.modes import TACTICS
from bot.games.model.origin import Practice
from bot.games.model.play import NOTHING_KEPT
from bot.games.model.visible import challenge_view, match_view
from engine import Card, commitment, deal
from engine.game import Game
from engine.round import Result
from tests.support import positions
from tests.support.decks import CHALLENGER_WINS, LONG_GAME, decks_of

WORDING = Wording("en-US")
AS_TEXT_ONLY = WORDING._replace(pictures=False)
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
    return "\n".join(filter(None, parts)).replace("**", "").replace("\u00a0", " ").replace(AS_TEXT, "")


@pytest.mark.parametrize(
    ("name", "headline", "result"),
    [
        ("plain", "Round 1", "🔵 Ann wins 22 to 18 and takes 6"),
        ("stalemate", "Round 1", "Stalemate at 20 each: both take back 3"),
        ("war", "⚔️ Round 1: war of 10s!", "🔶 Bob wins 30 to 20 and takes 12 · 💀 6 fall"),
        ("tied war", "⚔️ Round 1: war of 10s! 1 tie!", "🔵 Ann wins 35 to 22 and takes 18 · 💀 12 fall"),
        ("two wars", "⚔️ Round 1: double war!", "🔵 Ann wins 35–22, 35–22 and takes 12 · 💀 18 fall"),
        ("split", "⚔️ Round 1: double war!", "Split: 🔶 30–20, takes 5; 🔵 35–22, takes 10 · 💀 15 fall"),
        (
            "two wars of three",
            "⚔️ Round 1: triple war!",
            "🔵 Ann wins 2 of 3 (35–22, 20–30, 35–22), takes 15 · 💀 27 fall",
        ),
    ],
)
@pytest.mark.parametrize("words", [WORDING, AS_TEXT_ONLY], ids=["pictures", "text"])
def test_the_plain_text_says_what_decided_a_round_and_who_takes_how_many(words, name, headline, result):
    post = board_of(ROUNDS[name], words)
    assert text(post).splitlines()[:2] == [headline, result]
    [line] = text(log_entry(words, ROUNDS[name].play.last_round, PLAYERS, NOTHING_KEPT)).splitlines()
    assert line.endswith(result)


def test_what_falls_and_what_is_taken_add_up_to_the_table():
    for number in range(20):
        for game, played in Game.start(deal("sums", str(number))).play_out():
            result = rounds.result(WORDING, played, PLAYERS)
            if played.result in (Result.WON, Result.SPLIT):
                counts = re.findall(r"takes (\d+)|(\d+) fall", result)
                assert sum(int(taken or fallen) for taken, fallen in counts) == 2 * played.depth
            elif played.result is Result.UNFINISHED:
                assert result.endswith(f"needs **{played.depth + 6}**, has **{min(game.cards)}**")


def test_a_board_is_a_headline_and_at_most_four_lines_with_no_code():
    tactics = [*positions.tactics_deals(PLAYERS), *positions.tactics_rounds(PLAYERS)]
    matches = [wait for _, match in [*ROUNDS.items(), *tactics] for _, wait in positions.waits(match)]
    for ending in (*ENDINGS.values(), *dict(positions.endings(PLAYERS, TACTICS)).values()):
        matches.append(positions.with_rating_changes(positions.with_every_achievement(ending)))
    for match in matches:
        said = text(board_of(match))
        assert len(said.splitlines()) <= 5, said
        assert commitment(match.play.secret)[:8] not in said


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("both to flip", "⏳ Both to Flip. If not, I'll play it out {when} (10 min limit)."),
        ("tournament", "⏳ Both to Flip. If not, I'll move {when} (60 s limit)."),
        ("practice", "⏳ 🔵 Ann to Flip. If not, I'll play it out {when} (10 min limit)."),
        ("private", "⏳ 🔵 Ann to Flip."),
        ("flipped", "⏳ 🔶 Bob to Flip. If not, I'll move {when} (60 s limit)."),
        ("flipped, then Auto", "⏳ 🔵 is on Auto. 🔶 to Flip. If not, I'll move {when} (60 s limit)."),
        ("one timed out", "⏳ 🔶 is on Auto. 🔵 to Flip. If not, I'll move {when} (60 s limit)."),
        ("both on Auto", "🤖 Both are on Auto. Press Flip to take over."),
    ],
)
def test_the_last_line_says_whose_move_it_is_and_what_the_clock_will_do(name, said):
    ends = match_view(WAITS[name]).wait_ends
    assert text(board_of(WAITS[name])).splitlines()[-1] == said.format(when=ends and moment(ends))


@pytest.mark.parametrize(
    ("changes", "length"),
    [
        ({"turn_seconds": 45}, " (45 s limit)"),
        ({"turn_seconds": 1200}, " (20 min limit)"),
        ({"turn_seconds": 1200, "reminded": True}, " (10 min limit)"),
        ({"turn_seconds": 86_400}, ""),
        ({"turn_seconds": 300, "not_before": positions.NOW + 1000}, ""),
    ],
)
def test_only_a_short_deadline_gives_its_length(changes, length):
    assert text(board_of(positions.but(WAITS["flipped"], **changes))).endswith(f":R>{length}.")


def test_a_board_gives_both_decks_and_the_favourite():
    assert "🔵 Ann 26 · 🔶 Bob 20 cards\n🔵 57% to win" in text(board_of(ROUNDS["plain"]))
    assert rounds.favourite(WORDING, (37, 28), 0.33) == "🔶 67% to win, on stronger cards"
    assert rounds.favourite(WORDING, (37, 28), 0.5) == "The chances are even."


def test_a_round_limit_is_on_the_board():
    assert "Most cards after 2 rounds wins." in board_of(positions.but(ROUNDS["deal"], round_limit=2)).content
    assert board_of(positions.but(ROUNDS["plain"], round_limit=40)).content.startswith("**Round 1 of 40**")


@pytest.mark.parametrize(
    ("north", "south", "warning"),
    [
        (8, 20, "⚠️ A war knocks 🔵 out"),
        (20, 4, "⚠️ A war knocks 🔶 out"),
        (7, 7, "⚠️ 1 war ends it in a draw"),
        (14, 20, "⚠️ 2 wars knock 🔵 out"),
        (15, 20, None),
    ],
)
def test_a_choice_warns_whoever_the_wars_in_these_hands_would_knock_out(north, south, warning):
    hands = (tuple(map(Card.parse, cards.split())) for cards in ("AS 9H 6D 2C", "AC QD 9S 5H"))
    match = positions.in_tactics(PLAYERS, positions.longer(tuple(hands), (north - 4, south - 4)))
    assert re.findall("⚠️.*", text(board_of(match))) == ([warning] if warning else [])
    assert "In a war, it fights" in text(board_of(match, AS_TEXT_ONLY))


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
        ("knockout", "Ann wins by knockout", "War of 10s: 🔶 Bob needs 9, has 7\n🔵 Ann 23 · 🔶 Bob 7 cards"),
        ("knockout, both short", "Bob wins by knockout", "Both were short, so more cards wins."),
        ("drawn in mid-war", "It's a draw", "each needs 9, has 5"),
        ("no cards", "Ann wins", "Round 1: 🔵 Ann wins 22 to 18 and takes 6"),
        ("no cards", "Ann wins", "🔶 is out of cards."),
        ("two cards", "Ann wins", "🔶 can't flip three."),
        ("limit, the loser took the table", "Bob wins", "More cards wins at the limit."),
        ("resigned, plain_win", "Bob wins", "Ann resigned."),
    ],
)
def test_the_last_board_leads_with_the_result(name, verdict, why):
    board = board_of(ENDINGS[name])
    assert text(board).splitlines()[0].removesuffix(" the game").endswith(verdict)
    assert why in text(board)
    assert ("draw" if "draw" in verdict else f"{verdict[:3]} wins the game") in board.embeds[0].picture.describe()
    assert board.buttons[0].label == "Details"


@pytest.mark.parametrize(
    "name", [name for name in ENDINGS if re.search("unplayed|voided|resigned, loss_only|off", name)]
)
def test_a_game_that_gives_nobody_a_win_names_no_winner(name):
    board = board_of(ENDINGS[name])
    assert "wins" not in board.content.splitlines()[0]
    assert "wins" not in (board.embeds[0].picture.describe() if board.embeds[0].picture else "")
    assert re.search("It counts for nobody|gets no win", text(board))


def test_a_resignation_that_gives_no_win_is_pictured_too():
    assert board_of(ENDINGS["resigned at once"]).embeds[0].picture.describe().startswith("Ann resigned.")


def test_a_board_names_the_rarest_achievement_and_details_all():
    few = positions.with_three_achievements(ENDINGS["knockout"])
    every = positions.with_every_achievement(few)
    assert "Clean Sweep and 2 more" in text(board_of(few))
    assert f"Unstoppable and {2 * len(ACHIEVEMENTS) - 1} more" in text(board_of(every))
    assert "🔵🔶 👑 Unstoppable" in text(details(WORDING, match_view(every)))


def test_only_a_real_comeback_is_told():
    told = set()
    for number in range(20):
        view = match_view(positions.dealt(PLAYERS, deal("comebacks", str(number))).played_out(positions.NOW))
        story = view.story
        was_far_behind = min(story.chances_of(story.victor)) < 0.25
        assert ("came back" in story_embed(WORDING, view).fields[0].value) == was_far_behind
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


@pytest.mark.slow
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
    assert during.private
    assert after.private
    for words in (faces(LONG_GAME[0][:3]), "The key", commitment(game["secret"])):
        assert words in during.text
    assert game["secret"] not in during.text
    for words in (game["secret"], game["salt"], "Bob resigned"):
        assert words in after.text
    assert not after.files, "one round is no story"


async def test_a_challenge_shows_the_start_of_its_code_and_details_the_whole(live):
    offer = await live.run(live.ann, "challenge")
    details = await live.press(live.bob, offer, "Details")
    [stored] = await live.export("offer")
    code = commitment(stored["secret"])
    assert code[:16] in offer.text
    assert code not in offer.text
    assert code in details.text
    assert stored["secret"] not in details.text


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
    topics = "**55** · 🔶 South **49** cards", "3 fall", "Split", "needs **9**, has **7**", "mode of my own"
    topics += "South wins 30–29", "stalemate", "500 rounds"
    assert [topic for topic, (said, _) in zip(topics, pages, strict=True) if topic not in said] == []
    assert [("My rulings" in said, pictured) for said, pictured in pages] == [(False, True)] * 4 + [
        (False, False)
    ] * 2 + [(True, False)] * 2


async def test_help_lists_every_command_and_explains_this_servers_clock(live):
    await live.run(live.mod, "settings", turn_seconds=45)
    first = await live.run(live.ann, "help")
    said = first.text
    more = await live.press(live.ann, first, "More")
    assert more.private
    commands = [each["name"] for each in live.discord.commands if each["type"] == 1]
    assert [each for each in commands if f"`/{each}`" not in said] == []
    listed = re.findall(r"^`/(\w+)` [A-Z]", more.text, re.MULTILINE)
    assert sorted(listed) == sorted(commands)
    assert listed[:4] == ["challenge", "flip", "leaderboard", "play"]
    assert listed[-3:] == ["end", "moderate", "settings"]
    assert [each for each in ("45 seconds", "Auto", "chance", "Ranked") if each not in more.text] == []
