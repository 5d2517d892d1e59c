"""A tournament's one message, from the sign-up to the champion, and the short posts around it."""

from itertools import groupby

from bot.display.offers import commitment_field, secret_field
from bot.display.post import EMBED_LIMIT, Button, Colour, Embed, Field, Post, Style, fields_of, join_lines, length
from bot.display.wording import LONGEST_NAME, Wording, mention, moment
from bot.models.links import link
from bot.models.tournament import Phase, Waiting
from bot.models.views import TournamentView
from engine.bracket import Pairing

_HEADINGS = 900  # room for all but the names
_THREAD_NAME = 16  # a thread's name holds 100 characters


def tournament(words: Wording, event: TournamentView) -> Post:
    # Names are cut short only if the whole of them cannot fit.
    for longest in (LONGEST_NAME, 20, 12, 8):
        fields = _bracket(words, event, longest) if event.salt else _entrants(words, event, longest)
        if sum(length(each.name + each.value) for each in fields) <= EMBED_LIMIT - _HEADINGS:
            break
    fields += secret_field(words, event.secret, event.salt) or commitment_field(words, event.commitment)
    colour = Colour.GREY if event.phase in (Phase.LAPSED, Phase.VOID) else Colour.GOLD
    embed = Embed("🏆 " + words.say("Tournament"), _state(words, event), colour, tuple(fields))
    buttons = (
        Button(words.say("Join or leave"), "join", (event.id,), Style.GO),
        Button(words.say("Start"), "start", (event.id,), Style.MAIN),
    )
    return Post(embeds=(embed,), buttons=buttons if event.phase is Phase.OPEN else ())


def thread_starter(words: Wording, pairing: Waiting) -> Post:
    first, second = map(words.name, pairing.players)
    versus = words.say("{first} against {second}", first=first, second=second)
    return Post(f"⚔️ **{_stage(words, pairing.field)}** · {versus}")


def thread_name(words: Wording, pairing: Waiting) -> str:
    first, second = (words.plain_name(player, _THREAD_NAME) for player in pairing.players)
    return f"{_stage(words, pairing.field)} · {first} – {second}"


def champion(words: Wording, event: TournamentView, bracket_id: int | None) -> Post:
    assert event.champion
    winner = event.champion
    name = f"**{words.name(winner)}**"
    text = words.say(
        "{player} wins the tournament, from a field of {number}! [See the bracket]({link})",
        player=name,
        number=len(event.entrants),
        link=link(event.guild_id, event.channel_id, bracket_id),
    )
    if winner.erased:
        return Post(f"🏆 {text}")
    return Post(f"🏆 {text} {mention(winner)}", pings=(winner.id,))


def called_off(words: Wording) -> Post:
    return Post("🛑 " + words.say("The tournament is called off, and so are its games in play."))


def _state(words: Wording, event: TournamentView) -> str:
    if event.phase is Phase.OPEN:
        return join_lines(
            words.say(
                "A knockout for 2 to {most} players. Whoever opened it, or a moderator, starts it.", most=event.capacity
            ),
            None if event.threads else words.say("I can't make threads here, so the games take turns in this channel."),
            words.say("It lapses {when} unless it is started.", when=moment(event.lapses_at)),
        )
    if event.phase is Phase.RUNNING:
        return words.say("Under way. I'll ping you when your game is dealt, and put you on Auto after an idle minute.")
    if event.champion:
        return "👑 " + words.say("**{player}** is the champion!", player=words.name(event.champion))
    if event.phase is Phase.LAPSED:
        return words.say("It has lapsed: nobody started it. `/tournament` opens another.")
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
        fields = fields_of(_stage(words, field), rows) + fields
    return fields


def _pairing(words: Wording, event: TournamentView, pairing: Pairing, longest: int) -> str:
    game = event.games.get(pairing.number)
    first, second = (words.name(event.entrant(each), longest) if each else "?" for each in pairing.players)
    if pairing.winner:
        return (
            f"✅ **{first}** – ~~{second}~~"
            if pairing.winner == pairing.players[0]
            else f"✅ ~~{first}~~ – **{second}**"
        )
    if game and game.playing:
        return f"⚔️ {first} – {second} [{words.say('watch')}]({link(event.guild_id, game.channel_id)})"
    return f"{'⏳' if event.phase is Phase.RUNNING else '🛑'} {first} – {second}"


def _stage(words: Wording, field: int) -> str:
    named = {
        2: words.say("Final"),
        4: words.say("Semi-finals"),
        8: words.say("Quarter-finals"),
        16: words.say("Last 16"),
    }
    return named.get(field) or words.say("Last {number}", number=field)
