"""A tournament's one message, from the sign-up to the champion."""

from itertools import groupby

from bot.display.post import (
    EMBED_LIMIT,
    Button,
    Colour,
    Embed,
    Field,
    Post,
    Style,
    bold,
    fields_of,
    join_lines,
    join_sentences,
    length,
)
from bot.display.proofs import commitment_field, secret_field
from bot.display.stages import stage_name
from bot.display.wording import LONGEST_NAME, Wording, as_text, moment
from bot.models.links import link
from bot.models.progress import Forfeit
from bot.models.timezones import zone_label
from bot.models.tournament import Phase
from bot.models.views import TournamentView
from engine.bracket import Pairing

_HEADINGS = 1000  # room for all but the names


def tournament(words: Wording, event: TournamentView) -> Post:
    # Names are cut short only if the whole of them cannot fit.
    for longest in (LONGEST_NAME, 20, 12, 8):
        fields = _bracket(words, event, longest) if event.salt else _entrants(words, event, longest)
        if sum(length(each.name + each.value) for each in fields) <= EMBED_LIMIT - _HEADINGS:
            break
    fields += secret_field(words, event.secret, event.salt) or commitment_field(words, event.commitment)
    colour = Colour.GREY if event.phase in (Phase.LAPSED, Phase.VOID) else Colour.GOLD
    description = join_lines(own_name(words, event), _state(words, event))
    title = "🏆 " + words.say("Tournament")
    if event.mode.has_choices:
        title += " · " + words.say("Tactics")
    embed = Embed(title, description, colour, tuple(fields), _footer(words, event))
    return Post(embeds=(embed,), buttons=_buttons(words, event))


def own_name(words: Wording, event: TournamentView) -> str | None:
    """Somebody typed it, so it is left out wherever players' names are."""
    name = as_text(event.name)
    return bold(name) if name and not words.anonymous else None


def why_it_lapsed(words: Wording, event: TournamentView) -> str:
    if not event.schedule:
        return words.say("It has lapsed: nobody started it. `/tournament` opens another.")
    if len(event.entrants) < 2:
        return words.say("Fewer than two players joined.")
    return words.say("I couldn't start it on time. Sorry!")


def _buttons(words: Wording, event: TournamentView) -> tuple[Button, ...]:
    if event.phase is Phase.RUNNING:
        return (Button(words.say("Withdraw me"), "withdraw_entry", (event.id,), Style.DANGER),)
    if event.phase is not Phase.OPEN:
        return ()
    join = Button(words.say("Join or leave"), "join", (event.id,), Style.GO)
    start = Button(words.say("Start"), "start", (event.id,), Style.MAIN)
    cancel = Button(words.say("Cancel"), "cancel_sign_up", (event.id,))
    return (join, cancel) if event.schedule else (join, start, cancel)


def _footer(words: Wording, event: TournamentView) -> str:
    """The time as it was read, which shows up a time zone that nobody has set."""
    if not event.schedule:
        return ""
    time, zone = f"{event.schedule.local:%H:%M}", zone_label(event.schedule.timezone)
    if event.schedule.weekly:
        return words.say("Every week at {time}, {zone} time", time=time, zone=zone)
    return words.say("At {time}, {zone} time", time=time, zone=zone)


def _invitation(words: Wording, event: TournamentView) -> str:
    if event.schedule:
        return join_lines(
            words.say("Starts **{date}**, {when}.", date=moment(event.closes_at, "F"), when=moment(event.closes_at)),
            words.say(
                "For 2 to {most} players: lose a game and you're out. Join, and I'll ping you when it's time.",
                most=event.capacity,
            ),
        )
    return join_lines(
        words.say(
            "For 2 to {most} players: lose a game and you're out. Whoever opened the tournament, or a moderator,"
            " starts it.",
            most=event.capacity,
        ),
        words.say("It lapses {when} unless it is started.", when=moment(event.closes_at)),
    )


def _state(words: Wording, event: TournamentView) -> str:
    if event.phase is Phase.OPEN:
        return join_lines(
            _invitation(words, event),
            None if event.threads else words.say("I can't make threads here, so the games take turns in this channel."),
        )
    if event.phase is Phase.RUNNING:
        return words.say(
            "Under way. I'll ping you when your game is dealt. If you don't move for a minute, you go on Auto."
        )
    if event.champion:
        return "👑 " + words.say("{player} is the champion!", player=bold(words.name(event.champion)))
    if event.phase is Phase.LAPSED:
        return why_it_lapsed(words, event)
    return words.say("It was called off.")


def _entrants(words: Wording, event: TournamentView, longest: int) -> list[Field]:
    names = [words.name(each, longest) for each in event.entrants]
    rows = ["🃏 " + " · ".join(names[at : at + 4]) for at in range(0, len(names), 4)]
    return fields_of(words.plural("{n} player", "{n} players", len(names)), rows or ["–"])


def _bracket(words: Wording, event: TournamentView, longest: int) -> list[Field]:
    """One pairing a line, latest stage first, so that what matters now is at the top of a phone."""
    known = [each for each in event.pairings if any(each.players)]
    fields: list[Field] = []
    for field, pairings in groupby(known, key=lambda pairing: pairing.field):
        rows = [_pairing(words, event, each, longest) for each in pairings]
        fields = fields_of(stage_name(words, field), rows) + fields
    return fields


def _pairing(words: Wording, event: TournamentView, pairing: Pairing, longest: int) -> str:
    game = event.games.get(pairing.number)
    first, second = (words.name(event.entrant(each), longest) if each else "?" for each in pairing.players)
    if pairing.winner:
        winner, loser = (first, second) if pairing.winner == pairing.players[0] else (second, first)
        return join_sentences(f"✅ **{winner}** – ~~{loser}~~", _how_lost(words, game.forfeit if game else None))
    if game and game.playing:
        return f"⚔️ {first} – {second} [{words.say('watch')}]({link(event.guild_id, game.channel_id)})"
    first, second = (
        f"~~{name}~~ {words.say('(withdrew)')}" if user_id in event.withdrawn_ids else name
        for user_id, name in zip(pairing.players, (first, second), strict=True)
    )
    return f"{'⏳' if event.phase is Phase.RUNNING else '🛑'} {first} – {second}"


def _how_lost(words: Wording, forfeit: Forfeit | None) -> str | None:
    if forfeit is None:
        return None
    return words.say("(resigned)") if forfeit is Forfeit.RESIGNED else words.say("(walkover)")
