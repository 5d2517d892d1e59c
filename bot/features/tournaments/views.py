"""What anybody may see of a tournament, and the parts of its message that both formats share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.core.places import Place
from bot.core.post import (
    EMBED_LIMIT,
    Button,
    Colour,
    Embed,
    Field,
    Picture,
    Post,
    Style,
    bold,
    fields_of,
    join_lines,
    length,
)
from bot.core.timezones import zone_label
from bot.core.wording import LONGEST_NAME, Wording, as_text, moment
from bot.features.tournaments.arena import Arena, Standing
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import Entrant, Phase, Schedule
from bot.features.tournaments.progress import Attempt
from bot.games.boards import proofs
from bot.games.model.modes import Mode, title_with_mode
from engine.bracket import Pairing
from engine.cards import commitment

_HEADINGS = 1000  # room for all but the names


class TournamentView(NamedTuple):
    id: int
    place: Place
    phase: Phase
    name: str
    mode: Mode
    schedule: Schedule | None
    entrants: dict[int, Entrant]  # by id, in their order
    capacity: int
    threads: bool
    has_too_few: bool
    closes_at: float
    commitment: str
    salt: str | None
    secret: str | None
    games: dict[int, Attempt]  # the latest of each pairing
    # Of a knockout.
    pairings: list[Pairing]
    # Of an arena.
    minutes: int | None
    ends_at: float | None
    time_is_up: bool
    table: list[Standing]
    edition: int

    @property
    def is_arena(self) -> bool:
        return self.minutes is not None

    @property
    def takes_entrants(self) -> bool:
        return self.phase is Phase.OPEN or (self.phase is Phase.RUNNING and self.is_arena and not self.time_is_up)


def tournament_view(progress: Knockout | Arena) -> TournamentView:
    tournament = progress.tournament
    return TournamentView(
        id=tournament.id,
        place=tournament.place,
        phase=tournament.phase,
        name=tournament.name,
        mode=tournament.mode,
        schedule=tournament.schedule,
        entrants={each.id: each for each in tournament.entrants},
        capacity=tournament.capacity,
        threads=tournament.threads,
        has_too_few=tournament.has_too_few,
        closes_at=tournament.closes_at,
        commitment=commitment(tournament.secret),
        salt=tournament.salt,
        secret=tournament.secret if tournament.is_over else None,
        games={each.pairing: each for each in progress.games},
        pairings=progress.pairings if isinstance(progress, Knockout) else [],
        minutes=tournament.minutes,
        ends_at=tournament.ends_at,
        time_is_up=isinstance(progress, Arena) and progress.time_is_up,
        table=progress.table if isinstance(progress, Arena) else [],
        edition=tournament.edition,
    )


def overview(
    words: Wording,
    event: TournamentView,
    state: str,
    fields_with: Callable[[int], list[Field]],
    buttons: Sequence[Button],
    picture: Picture | None = None,
) -> Post:
    """`fields_with` takes the length of the longest name. They are cut short only if the whole of them cannot fit."""
    for longest in (LONGEST_NAME, 20, 12, 8):
        fields = fields_with(longest) if event.salt else _entrants(words, event, longest)
        if sum(length(each.name + each.value) for each in fields) <= EMBED_LIMIT - _HEADINGS:
            break
    colour = Colour.GREY if event.phase in (Phase.LAPSED, Phase.VOID) else Colour.GOLD
    headline, _, description = state.partition("\n")
    title = title_with_mode(words, "🏆 " + kind(words, event), event.mode)
    footer = join_lines(_footer(words, event), proofs.code_footer(words, event.commitment))
    embed = Embed(title, description, colour, tuple(fields), footer, picture)
    details = Button(words.say("Details"), "tournament_details", (event.id,))
    return Post(join_lines(own_name(words, event), headline), (embed,), (*buttons, details))


def details(words: Wording, event: TournamentView) -> Post:
    if event.is_arena:
        headline = words.say("This one code fixes every deal.")
    else:
        headline = words.say("This one code fixes the order of the players and every deal.")
    return proofs.proof(words, headline, event.commitment, event.secret, event.salt)


def kind(words: Wording, event: TournamentView) -> str:
    return words.say("Arena") if event.is_arena else words.say("Tournament")


def own_name(words: Wording, event: TournamentView) -> str | None:
    """Somebody typed it, so it is left out wherever players' names are."""
    name = as_text(event.name)
    return bold(name) if name and not words.anonymous else None


def invitation(words: Wording, event: TournamentView, rules: str) -> str:
    rules = join_lines(rules, meets_anybody(words))
    if event.schedule:
        date, when = moment(event.closes_at, "F"), moment(event.closes_at)
        return join_lines(
            words.say("Starts **{date}**, {when}.", date=date, when=when),
            rules,
            words.say("Join, and I'll ping you when it's time."),
            without_threads(words, event),
        )
    return join_lines(
        rules,
        words.say("Whoever opened it, or a moderator, starts it."),
        words.say("It lapses {when} unless it is started.", when=moment(event.closes_at)),
        without_threads(words, event),
    )


def meets_anybody(words: Wording) -> str:
    return words.say("Join, and you may meet anybody, even if you block them.")


def without_threads(words: Wording, event: TournamentView) -> str | None:
    return None if event.threads else words.say("I can't make threads here, so the games take turns in this channel.")


def join_button(words: Wording, event: TournamentView) -> Button:
    """Of an arena."""
    return Button(words.say("Join"), "enter", (event.id, "join"), Style.GO)


def sign_up_buttons(words: Wording, event: TournamentView) -> list[Button]:
    """Those that follow its way to join."""
    cancel = Button(words.say("Cancel"), "cancel_sign_up", (event.id,))
    if not event.schedule:
        return [Button(words.say("Start"), "start", (event.id,), Style.MAIN), cancel]
    every_week = Button(words.say("Join every week"), "enter", (event.id, "weekly"))
    return [every_week, cancel] if event.schedule.weekly else [cancel]


def why_it_is_off(words: Wording, event: TournamentView) -> str:
    if event.phase is Phase.VOID:
        return words.say("It was called off.")
    if not event.schedule:
        return words.say("It has lapsed: nobody started it. `/tournament` opens another.")
    if event.has_too_few:
        return words.say("Fewer than two players joined.")
    return words.say("I couldn't start it on time. Sorry!")


def titles_line(words: Wording, titles: int) -> str:
    return "🏆 " + words.say("Tournament titles: **{number}**", number=titles)


def _footer(words: Wording, event: TournamentView) -> str | None:
    """The time as it was read, which shows up a time zone that nobody has set."""
    if not event.schedule:
        return None
    time, zone = f"{event.schedule.local:%H:%M}", zone_label(event.schedule.timezone)
    if not event.schedule.weekly:
        return words.say("At {time}, {zone} time", time=time, zone=zone)
    has_regulars = not event.salt and any(each.regular for each in event.entrants.values())
    return join_lines(
        words.say("Every week at {time}, {zone} time", time=time, zone=zone),
        "🔁 " + words.say("Entered every week, until they miss one or leave a sign-up") if has_regulars else None,
    )


def _entrants(words: Wording, event: TournamentView, longest: int) -> list[Field]:
    names = [words.name(each.person, longest) + (" 🔁" if each.regular else "") for each in event.entrants.values()]
    rows = ["🃏 " + " · ".join(names[at : at + 4]) for at in range(0, len(names), 4)]
    return fields_of(words.plural("{n} player", "{n} players", len(names)), rows or ["–"])
