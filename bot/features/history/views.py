"""The answers to `/history` and `/replay`, and short descriptions of a finished game."""

import json
from datetime import UTC, datetime

from bot.core.names import told_apart
from bot.core.paging import Page, page_footer, pager
from bot.core.people import Person
from bot.core.post import Button, Colour, Download, Embed, Post, Style, bold, join_lines, join_paragraphs
from bot.core.wording import Wording, moment
from bot.games.boards import daily, rounds
from bot.games.boards.details import story_embed
from bot.games.boards.endings import verdict
from bot.games.boards.last_board import last_picture, review_button
from bot.games.boards.proofs import details_button
from bot.games.export import game_record
from bot.games.model.result import Cause, CountsFor, Credit
from bot.games.model.terms import LEVELS
from bot.games.model.visible import MatchView
from engine.cards import other
from engine.game import Ending

_LONGEST_NAME_IN_CHOICE = 14  # an autocomplete choice holds 100 characters
_ID_DIGITS = 4  # the last ones, which tell two games of one second apart


def history(words: Wording, player: Person, page: Page[MatchView]) -> Post:
    """Return a page of a player's past games, with a button to replay each."""
    title = "📜 " + words.say("History")
    if not page.rows:
        text = words.say("{player} hasn't finished a game here yet. Try `/challenge`.", player=words.name(player))
        return Post(text, (Embed(title, words.say("No games yet."), Colour.GREY),))
    latest = page.rows[0]
    assert latest.own_seat is not None
    if not player.name:  # a button carries only the player's id
        player = latest.players[latest.own_seat]
    numbered = list(enumerate(page.rows, 1))
    rows = [_history_row(words, number, match) for number, match in numbered]
    description = join_paragraphs(join_lines(*rows), words.say("Press a game's number to replay it."))
    embed = Embed(title, description, Colour.BLUE, footer=page_footer(words, page.number, page.last))
    replay_buttons = [Button(str(number), "open_replay", (match.id,)) for number, match in numbered]
    page_buttons = pager("history", player.id, page.number, page.last)
    content = words.say("{player}'s past games", player=bold(words.name(player)))
    return Post(content, (embed,), (*replay_buttons, *page_buttons))


def replay(words: Wording, match: MatchView, step: int) -> Post:
    """Return a step of a finished game's replay. Step 0 is the whole game at a glance, and step n is round n."""
    story = match.story
    last_step = len(story.rounds)
    step = min(max(step, 0), last_step)
    if step == 0:
        content = f"{words.versus(match.players)} · {moment(match.clock.since, 'd')}"
        embed = story_embed(words, match)._replace(title="🎞️ " + words.say("Replay"))
    else:
        played = story.rounds[step - 1]
        kept = story.kept[step - 1]
        content = rounds.headline_and_result(words, played, match.players, kept, last_step)
        chance = None if match.origin.day else rounds.favourite(words, played.cards, story.chances[step])
        embed = rounds.round_scene(words, played, match.players, kept, chance)._replace(footer=words.say("Replay"))
        was_played_to_the_end = match.outcome is not None and match.outcome.ending is not Ending.RESIGNED
        if step == last_step and was_played_to_the_end:
            embed = embed._replace(picture=last_picture(words, match) or embed.picture)

    buttons = _step_buttons(words, match, step, last_step)
    buttons.append(Button(words.say("Download"), "download_game", (match.id,)))
    buttons.append(details_button(words, match.id))
    if match.terms.mode.has_review and story.rounds:
        buttons.append(review_button(words, match))
    return Post(content, (embed,), tuple(buttons))


def record_file(words: Wording, match: MatchView) -> Post:
    """Return a message with the game's record attached as a JSON file."""
    download = Download(f"game-{match.id}.json", json.dumps(game_record(match)).encode() + b"\n")
    text = words.say("This is the game's record. `casualty-war replay {file}` checks it.", file=download.name)
    return Post(text, download=download)


def choice(words: Wording, match: MatchView) -> str:
    """Return the label of a finished game in an autocomplete list. It is plain text, since those show no markup."""
    assert match.outcome
    players = told_apart(match.players, _LONGEST_NAME_IN_CHOICE)
    names = [words.plain_name(player, _LONGEST_NAME_IN_CHOICE) for player in players]
    if match.outcome.winner is not None and match.has_result:
        names[match.outcome.winner] = "🏆" + names[match.outcome.winner]
    first, second = names
    ended = f"{datetime.fromtimestamp(match.clock.since, UTC):%Y-%m-%d %H:%M:%S} UTC"
    return f"{first} – {second} · {ended} · …{str(match.id)[-_ID_DIGITS:]}"


def summary(words: Wording, match: MatchView) -> str:
    """Return three lines that tell a finished game from any other: its players, its result, and when it ended."""
    details = moment(match.clock.since, "f"), _round_count(words, match), words.say("Game {id}", id=match.id)
    return join_lines(words.versus(match.players), verdict(words, match), " · ".join(details))


def _round_count(words: Wording, match: MatchView) -> str:
    return words.plural("{n} round", "{n} rounds", match.rounds_played)


def _history_row(words: Wording, number: int, match: MatchView) -> str:
    """Return a game's two lines in a player's history: its number on the page with its result, and its details."""
    details = " · ".join(_history_details(words, match))
    return join_lines(f"`{number}` {_own_result(words, match)}", details)


def _own_result(words: Wording, match: MatchView) -> str:
    """Say how a finished game went for the player in `match.own_seat`."""
    assert match.outcome and match.own_seat is not None
    seat = match.own_seat
    winner = match.outcome.winner
    rival = words.name(match.players[other(seat)])
    is_own_loss = winner != seat and match.only_the_loss_counts
    if match.result.credit is Credit.UNPLAYED or (match.is_forfeit and not is_own_loss):
        return "➖ " + words.say("No game against {opponent}", opponent=rival)
    if winner is None:
        return "🤝 " + words.say("Drew with {opponent}", opponent=rival)
    if winner == seat and match.only_the_loss_counts:
        return "➖ " + words.say("{player} resigned", player=rival)
    if winner == seat:
        return "✅ " + words.say("Beat {opponent}", opponent=rival)
    return "❌ " + words.say("Lost to {opponent}", opponent=rival)


def _history_details(words: Wording, match: MatchView) -> list[str]:
    """Return short notes on a finished game: its date, its length, its kind, how it ended, and what it counts for."""
    assert match.outcome
    details = [moment(match.clock.since, "d"), _round_count(words, match)]

    if match.origin.day:
        details.append(daily.title(words, match.origin.day))
    elif match.terms.mode.label and match.terms.level:
        details.append(words.say(LEVELS[match.terms.level]))
    elif match.terms.mode.label:
        details.append(words.say(match.terms.mode.label))

    if match.is_forfeit and match.result.cause is Cause.NO_SHOW:
        details.append(words.say("No first move"))
    elif match.is_forfeit:
        details.append(words.say("Walkover"))
    elif match.outcome.ending is Ending.RESIGNED:
        details.append("🏳️ " + words.say("By resignation"))

    if match.only_the_loss_counts:
        details.append(words.say("Only the loss counts"))
    if match.result.credit is Credit.VOIDED and match.result.cause is not Cause.BAN:
        details.append(words.say("Voided"))
    elif match.counts_for is CountsFor.NOBODY:
        details.append(words.say("Not counted"))
    elif match.origin.unranked and not match.origin.day:
        kind = words.say("Practice") if match.origin.is_against_bot else words.say("Unranked")
        details.append(kind)
    return details


def _step_buttons(words: Wording, match: MatchView, step: int, last: int) -> list[Button]:
    """Return the buttons to a replay's first, previous, next and last step. One that leads nowhere is disabled."""
    steps = [
        ("⏮", 0, Style.QUIET),
        ("◀", step - 1, Style.QUIET),
        ("▶ " + words.say("Next"), step + 1, Style.MAIN),
        ("⏭", last, Style.QUIET),
    ]
    buttons = []
    for place, (label, target, style) in enumerate(steps):
        leads_nowhere = target == step or not 0 <= target <= last
        # Its place is in the id too, because two buttons may lead to the same step.
        buttons.append(Button(label, "replay", (match.id, target, place), style, disabled=leads_nowhere))
    return buttons
