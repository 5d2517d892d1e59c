"""Past games: a player's list of them, and one of them step by step."""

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

_CHOICE_NAME = 14  # a choice holds 100 characters
_ID_DIGITS = 4  # the last ones, which tell two games of one second apart


def history(words: Wording, player: Person, page: Page[MatchView]) -> Post:
    """A click knows the player by id alone, so the name may have to come from the games."""
    title = "📜 " + words.say("History")
    if not page.rows:
        text = words.say("{player} hasn't finished a game here yet. Try `/challenge`.", player=words.name(player))
        return Post(text, (Embed(title, words.say("No games yet."), Colour.GREY),))
    latest = page.rows[0]
    assert latest.own_seat is not None
    numbered = list(enumerate(page.rows, 1))
    me = player if player.name else latest.players[latest.own_seat]
    description = join_paragraphs(
        join_lines(*(_history_row(words, number, match) for number, match in numbered)),
        words.say("Press a game's number to replay it."),
    )
    embed = Embed(title, description, Colour.BLUE, footer=page_footer(words, page.number, page.last))
    games = [Button(str(number), "open_replay", (match.id,)) for number, match in numbered]
    content = words.say("{player}'s past games", player=bold(words.name(me)))
    return Post(content, (embed,), (*games, *pager("history", player.id, page.number, page.last)))


def replay(words: Wording, match: MatchView, step: int) -> Post:
    """Step 0 is the whole game at a glance; step n is round n."""
    story, players = match.story, match.players
    step = min(max(step, 0), len(story.rounds))
    if step:
        played = story.rounds[step - 1]
        kept = story.kept[step - 1]
        content = rounds.headline_and_result(words, played, players, kept, len(story.rounds))
        chance = None if match.origin.day else rounds.favourite(words, played.cards, story.chances[step])
        embed = rounds.round_scene(words, played, players, kept, chance)._replace(footer=words.say("Replay"))
        if step == len(story.rounds) and match.outcome and match.outcome.ending is not Ending.RESIGNED:
            embed = embed._replace(picture=last_picture(words, match) or embed.picture)
    else:
        content = f"{words.versus(players)} · {moment(match.clock.since, 'd')}"
        embed = story_embed(words, match)._replace(title="🎞️ " + words.say("Replay"))
    download = Button(words.say("Download"), "download_game", (match.id,))
    buttons = [*_step_buttons(words, match, step, len(story.rounds)), download, details_button(words, match.id)]
    if match.terms.mode.has_review and story.rounds:
        buttons.append(review_button(words, match))
    return Post(content, (embed,), tuple(buttons))


def record_file(words: Wording, match: MatchView) -> Post:
    download = Download(_file_name(match), json.dumps(game_record(match)).encode() + b"\n")
    text = words.say("This is the game's record. `casualty-war replay {file}` checks it.", file=download.name)
    return Post(text, download=download)


def choice(words: Wording, match: MatchView) -> str:
    """For autocomplete, which reads no markup."""
    assert match.outcome
    names = [words.plain_name(player, _CHOICE_NAME) for player in told_apart(match.players, _CHOICE_NAME)]
    if match.outcome.winner is not None and match.has_result:
        names[match.outcome.winner] = "🏆" + names[match.outcome.winner]
    first, second = names
    ended = f"{datetime.fromtimestamp(match.clock.since, UTC):%Y-%m-%d %H:%M:%S} UTC"
    return f"{first} – {second} · {ended} · …{str(match.id)[-_ID_DIGITS:]}"


def summary(words: Wording, match: MatchView) -> str:
    """Enough to tell a finished game from any other."""
    details = moment(match.clock.since, "f"), _rounds(words, match), words.say("Game {id}", id=match.id)
    return join_lines(words.versus(match.players), verdict(words, match), " · ".join(details))


def _rounds(words: Wording, match: MatchView) -> str:
    return words.plural("{n} round", "{n} rounds", match.rounds_played)


def _history_row(words: Wording, number: int, match: MatchView) -> str:
    assert match.outcome and match.own_seat is not None
    seat, winner = match.own_seat, match.outcome.winner
    rival = words.name(match.players[other(seat)])
    is_own_loss = winner != seat and match.only_the_loss_counts
    if match.result.credit is Credit.UNPLAYED or (match.is_forfeit and not is_own_loss):
        result = "➖ " + words.say("No game against {opponent}", opponent=rival)
    elif winner is None:
        result = "🤝 " + words.say("Drew with {opponent}", opponent=rival)
    elif winner == seat and match.only_the_loss_counts:
        result = "➖ " + words.say("{player} resigned", player=rival)
    elif winner == seat:
        result = "✅ " + words.say("Beat {opponent}", opponent=rival)
    else:
        result = "❌ " + words.say("Lost to {opponent}", opponent=rival)
    details = [moment(match.clock.since, "d"), _rounds(words, match)]
    if match.origin.day:
        details.append(daily.title(words, match.origin.day))
    elif match.terms.mode.label:
        details.append(words.say(LEVELS[match.terms.level] if match.terms.level else match.terms.mode.label))
    if match.is_forfeit:
        details.append(words.say("No first move") if match.result.cause is Cause.NO_SHOW else words.say("Walkover"))
    elif match.outcome.ending is Ending.RESIGNED:
        details.append("🏳️ " + words.say("By resignation"))
    if match.only_the_loss_counts:
        details.append(words.say("Only the loss counts"))
    if match.result.credit is Credit.VOIDED and match.result.cause is not Cause.BAN:
        details.append(words.say("Voided"))
    elif match.counts_for is CountsFor.NOBODY:
        details.append(words.say("Not counted"))
    elif match.origin.unranked and not match.origin.day:
        details.append(words.say("Practice") if match.origin.is_against_bot else words.say("Unranked"))
    return join_lines(f"`{number}` {result}", " · ".join(details))


def _step_buttons(words: Wording, match: MatchView, step: int, last: int) -> list[Button]:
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


def _file_name(match: MatchView) -> str:
    return f"game-{match.id}.json"
