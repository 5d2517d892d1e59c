"""Past games: a player's list of them, and one of them step by step."""

import json
from datetime import UTC, datetime

from bot.display import daily
from bot.display.boards import decks
from bot.display.highlights import story_embed
from bot.display.leaderboard import page_footer
from bot.display.modes import LEVELS, MODES
from bot.display.post import Button, Colour, Download, Embed, Post, Style, join_lines, join_paragraphs, pager
from bot.display.proofs import proof_fields
from bot.display.results import review_button
from bot.display.rounds import round_embed
from bot.display.wording import Wording, moment
from bot.models.credit import Credit
from bot.models.people import Person
from bot.models.ranking import Page
from bot.models.views import MatchView
from engine import Ending
from engine.cards import other

_CHOICE_NAME = 16  # a choice holds 100 characters


def history(words: Wording, player: Person, page: Page[MatchView]) -> Post:
    """A click knows the player by id alone, so the name may have to come from the games."""
    title = "📜 " + words.say("History")
    if not page.rows:
        text = words.say("{player} hasn't finished a game here yet. Try `/challenge`.", player=words.name(player))
        return Post(embeds=(Embed(title, text, Colour.GREY),))
    latest = page.rows[0]
    assert latest.own_seat is not None
    numbered = list(enumerate(page.rows, 1))
    me = player if player.name else latest.players[latest.own_seat]
    description = join_paragraphs(
        f"**{words.name(me)}**",
        join_lines(*(_history_row(words, number, match) for number, match in numbered)),
        words.say("Press a game's number to replay it."),
    )
    embed = Embed(title, description, Colour.BLUE, footer=page_footer(words, page.number, page.last))
    games = [Button(str(number), "open_replay", (match.id,)) for number, match in numbered]
    return Post(embeds=(embed,), buttons=(*games, *pager("history", player.id, page.number, page.last)))


def replay(words: Wording, match: MatchView, step: int) -> Post:
    """Step 0 is the whole game at a glance; step n is round n."""
    story = match.story
    rounds = story.rounds
    step = min(max(step, 0), len(rounds))
    if step:
        embed = round_embed(words, rounds[step - 1], match.players, story.kept[step - 1])._replace(
            fields=(decks(words, rounds[step - 1].cards, story.chances[step], match.players),),
            footer=words.say("Replay · round {number} of {last}", number=step, last=len(rounds)),
        )
    else:
        embed = story_embed(words, match)
        embed = embed._replace(
            title="🎞️ " + words.say("Replay"),
            description=join_paragraphs(
                f"{words.versus(match.players)} · {moment(match.since, 'd')}", embed.description
            ),
            fields=(*embed.fields, *proof_fields(words, match, _file_name(match))),
        )
    download = Button(words.say("Download"), "download_game", (match.id,))
    buttons = [*_step_buttons(words, match, step, len(rounds)), download]
    if match.mode.has_choices and rounds:
        buttons.append(review_button(words, match))
    return Post(embeds=(embed,), buttons=tuple(buttons))


def record_file(words: Wording, match: MatchView) -> Post:
    download = Download(_file_name(match), json.dumps(match.to_json()).encode() + b"\n")
    text = words.say("This is the game's record. `casualty-war replay {file}` checks it.", file=download.name)
    return Post(text, download=download)


def choice(words: Wording, match: MatchView) -> str:
    """For autocomplete, which reads no markup."""
    assert match.outcome
    names = [words.plain_name(player, _CHOICE_NAME) for player in match.players]
    if match.outcome.winner is not None and not match.has_hollow_win:
        names[match.outcome.winner] = "🏆" + names[match.outcome.winner]
    first, second = names
    return f"{first} – {second} · {datetime.fromtimestamp(match.since, UTC):%Y-%m-%d %H:%M} UTC"


def _history_row(words: Wording, number: int, match: MatchView) -> str:
    assert match.outcome and match.own_seat is not None
    seat, winner = match.own_seat, match.outcome.winner
    rival = words.name(match.players[other(seat)])
    if winner is None:
        result = "🤝 " + words.say("Drew with {opponent}", opponent=rival)
    elif winner == seat and match.has_hollow_win:
        result = "➖ " + words.say("{player} resigned", player=rival)
    elif winner == seat:
        result = "✅ " + words.say("Beat {opponent}", opponent=rival)
    else:
        result = "❌ " + words.say("Lost to {opponent}", opponent=rival)
    details = [moment(match.since, "d"), words.plural("{n} round", "{n} rounds", match.rounds_played)]
    if match.day:
        details.append(daily.title(words, match.day))
    elif match.mode.has_choices:
        details.append(words.say(LEVELS[match.level] if match.level else MODES[match.mode]))
    if match.outcome.ending is Ending.RESIGNED:
        details.append("🏳️ " + words.say("By resignation"))
    if match.only_the_loss_counts:
        details.append(words.say("Only the loss counts"))
    if match.credit is Credit.VOIDED:
        details.append(words.say("Voided"))
    elif match.credit is Credit.UNPLAYED:
        details.append(words.say("Not counted"))
    elif match.unranked and not match.day:
        details.append(words.say("Practice") if match.practice else words.say("Unranked"))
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
