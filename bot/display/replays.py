"""Past games: a player's list of them, and one of them step by step."""

import json
from datetime import UTC, datetime

from bot.display.boards import decks
from bot.display.leaderboard import page_footer
from bot.display.offers import secret_field
from bot.display.post import Button, Colour, Download, Embed, Field, Post, Style, lines, pager, paragraphs
from bot.display.results import story_embed
from bot.display.rounds import round_embed
from bot.display.voice import Voice, moment
from bot.models.match import Match
from bot.models.people import Person
from bot.models.ranking import Page
from engine.cards import other

_CHOICE_NAME = 16  # a choice holds 100 characters


def history(voice: Voice, player: Person, page: Page[Match]) -> Post:
    """A click knows the player by id alone, so the name may have to come from the games."""
    title = "📜 " + voice.say("History")
    if not page.rows:
        text = voice.say("{player} hasn't finished a game here yet. Try `/challenge`.", player=voice.name(player))
        return Post(embeds=(Embed(title, text, Colour.GREY),))
    me = player if player.name else page.rows[0].players[page.rows[0].seat_of(player)]
    description = paragraphs(
        f"**{voice.name(me)}**",
        lines(*(_history_row(voice, match, me) for match in page.rows)),
        voice.say("`/replay` with a game's number shows it again."),
    )
    embed = Embed(title, description, Colour.BLUE, footer=page_footer(voice, page.number, page.last))
    return Post(embeds=(embed,), buttons=pager("history", player.id, page.number, page.last))


def replay(voice: Voice, match: Match, step: int) -> Post:
    """Step 0 is the whole game at a glance, with its record; step n is round n."""
    games, rounds, _ = match.record.play()
    step = min(max(step, 0), len(rounds))
    download = None
    if step:
        embed = round_embed(voice, rounds[step - 1], match.players)._replace(
            fields=(decks(voice, games[step], match.players),),
            footer=voice.say("Replay · round {number} of {last}", number=step, last=len(rounds)),
        )
    else:
        download = Download(f"game-{match.id}.json", json.dumps(match.to_json()).encode() + b"\n")
        embed = story_embed(voice, match)
        embed = embed._replace(
            title="🎞️ " + voice.say("Replay"),
            description=paragraphs(f"{voice.versus(match.players)} · {moment(match.since, 'd')}", embed.description),
            fields=(*embed.fields, *secret_field(voice, match.secret, match.play.salt), _how_to_check(voice, download)),
        )

    def button(label: str, to: int, style: Style = Style.QUIET) -> Button:
        # Its place is in the id too, because two buttons may lead to the same step.
        place = "⏮◀▶⏭".index(label[0])
        return Button(label, "replay", (match.id, to, place), style, to == step or not 0 <= to <= len(rounds))

    buttons = (
        button("⏮", 0),
        button("◀", step - 1),
        button("▶ " + voice.say("Next"), step + 1, Style.MAIN),
        button("⏭", len(rounds)),
    )
    return Post(embeds=(embed,), buttons=buttons, download=download)


def choice(voice: Voice, match: Match) -> str:
    """For autocomplete, which reads no markup."""
    assert match.game.outcome
    first, second = (
        "🏆" * (match.game.outcome.winner == seat) + voice.plain_name(player, _CHOICE_NAME)
        for seat, player in enumerate(match.players)
    )
    return f"{first} – {second} · {datetime.fromtimestamp(match.since, UTC):%Y-%m-%d %H:%M} UTC"


def _history_row(voice: Voice, match: Match, me: Person) -> str:
    assert match.game.outcome
    seat, winner = match.seat_of(me), match.game.outcome.winner
    rival = voice.name(match.players[other(seat)])
    if winner is None:
        result = "🤝 " + voice.say("Drew with {opponent}", opponent=rival)
    elif winner == seat:
        result = "✅ " + voice.say("Beat {opponent}", opponent=rival)
    else:
        result = "❌ " + voice.say("Lost to {opponent}", opponent=rival)
    details = [voice.plural("{n} round", "{n} rounds", match.game.rounds_played)]
    if match.unranked:
        details.append(voice.say("Unranked"))
    return lines(" · ".join([result, *details]), f"{moment(match.since, 'd')} `{match.id}`")


def _how_to_check(voice: Voice, download: Download) -> Field:
    text = voice.say(
        "The secret's SHA-256 is the commitment that you saw before the game. Number a fresh double pack"
        " 0 to 103 (`♣♦♥♠`, each 2 to A, twice) and sort by the SHA-256 of `secret:salt:number`: that is the deal."
        " `casualty-war replay {file}` checks it all.",
        file=download.name,
    )
    return Field(voice.say("How to check"), text)
