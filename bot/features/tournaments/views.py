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
from bot.core.times import zone_label
from bot.core.wording import LONGEST_NAME, Wording, as_text, moment
from bot.features.tournaments.arena import Arena, Standing
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import Entrant, Phase, Schedule
from bot.features.tournaments.progress import Attempt
from bot.games.boards import proofs
from bot.games.model.modes import Mode, title_with_mode
from engine.bracket import Pairing
from engine.cards import commitment

_ROOM_FOR_HEADINGS = 1000  # characters of an embed, for all but the fields that hold the names
_NAME_LENGTHS = (LONGEST_NAME, 20, 12, 8)  # tried in turn, until the names fit
_NAMES_IN_A_ROW = 4


class TournamentView(NamedTuple):
    """What anybody may see of a tournament. Every message about one is built from this."""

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
    ends_weekly_schedule: bool  # it is one empty week too many
    closes_at: float
    commitment: str  # the hash of the secret
    salt: str | None  # None until it has started
    secret: str | None  # None until it is over
    games: dict[int, Attempt]  # the latest of each pairing, by the pairing's number
    # Only a knockout has these.
    pairings: list[Pairing]
    # Only an arena uses these.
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
        """Return whether to offer a way to join: during the sign-up, and in an arena until its time is up."""
        if self.phase is Phase.RUNNING:
            return self.is_arena and not self.time_is_up
        return self.phase is Phase.OPEN


def tournament_view(progress: Knockout | Arena) -> TournamentView:
    """Return what anybody may see of a tournament. Its secret gives away every deal, so that waits for the end."""
    tournament = progress.tournament
    return TournamentView(
        id=tournament.id,
        place=tournament.place,
        phase=tournament.phase,
        name=tournament.name,
        mode=tournament.mode,
        schedule=tournament.schedule,
        entrants={entrant.id: entrant for entrant in tournament.entrants},
        capacity=tournament.capacity,
        threads=tournament.threads,
        has_too_few=tournament.has_too_few,
        ends_weekly_schedule=tournament.ends_weekly_schedule,
        closes_at=tournament.closes_at,
        commitment=commitment(tournament.secret),
        salt=tournament.salt,
        secret=tournament.secret if tournament.is_over else None,
        games={game.pairing: game for game in progress.games},
        pairings=progress.pairings if isinstance(progress, Knockout) else [],
        minutes=tournament.minutes,
        ends_at=tournament.ends_at,
        time_is_up=isinstance(progress, Arena) and progress.time_is_up,
        table=progress.table if isinstance(progress, Arena) else [],
        edition=tournament.edition,
    )


def overview(
    words: Wording,
    view: TournamentView,
    state: str,
    results_fields: Callable[[int], list[Field]],
    buttons: Sequence[Button],
    picture: Picture | None = None,
) -> Post:
    """Return a tournament's own message: its entrants before the start, and after that its bracket or table.

    The first line of `state` goes above the embed, and the rest into it. `results_fields` builds the bracket or table,
    given the most characters that a name may have. Names are cut short only if they cannot all fit.
    """
    for longest_name in _NAME_LENGTHS:
        fields = results_fields(longest_name) if view.salt else _entrant_fields(words, view, longest_name)
        if sum(length(field.name + field.value) for field in fields) <= EMBED_LIMIT - _ROOM_FOR_HEADINGS:
            break
    colour = Colour.GREY if view.phase in (Phase.LAPSED, Phase.VOID) else Colour.GOLD
    headline, _, description = state.partition("\n")
    title = title_with_mode(words, "🏆 " + format_name(words, view), view.mode)
    footer = join_lines(_schedule_footer(words, view), proofs.code_footer(words, view.commitment))
    embed = Embed(title, description, colour, tuple(fields), footer, picture)
    details_button = Button(words.say("Details"), "tournament_details", (view.id,))
    return Post(join_lines(custom_name(words, view), headline), (embed,), (*buttons, details_button))


def details(words: Wording, view: TournamentView) -> Post:
    """Return the answer to Details: the code by which anybody can check the tournament, and at the end its secret."""
    if view.is_arena:
        headline = words.say("This one code fixes every deal.")
    else:
        headline = words.say("This one code fixes the order of the players and every deal.")
    return proofs.proof(words, headline, view.commitment, view.secret, view.salt)


def format_name(words: Wording, view: TournamentView) -> str:
    """Return the word for this kind of tournament."""
    return words.say("Arena") if view.is_arena else words.say("Tournament")


def custom_name(words: Wording, view: TournamentView) -> str | None:
    """Return the name that the opener gave the tournament, escaped and in bold, if it has one.

    Somebody typed it, so it is left out wherever players' names are.
    """
    name = as_text(view.name)
    if not name or words.anonymous:
        return None
    return bold(name)


def invitation(words: Wording, view: TournamentView, rules: str) -> str:
    """Return the text of a sign-up: the format's `rules`, and when or how the tournament starts."""
    rules = join_lines(rules, blocks_warning(words))
    if view.schedule:
        return join_lines(
            words.say("Starts **{date}**, {when}.", date=moment(view.closes_at, "F"), when=moment(view.closes_at)),
            rules,
            words.say("Join, and I'll ping you when it's time."),
            no_threads_warning(words, view),
        )
    return join_lines(
        rules,
        words.say("Whoever opened it, or a moderator, starts it."),
        words.say("It lapses {when} unless it is started.", when=moment(view.closes_at)),
        no_threads_warning(words, view),
    )


def blocks_warning(words: Wording) -> str:
    """Say that blocks have no effect on who plays whom in a tournament."""
    return words.say("You can be paired with anybody, even if you block them.")


def no_threads_warning(words: Wording, view: TournamentView) -> str | None:
    """Say that the games take turns in the channel, if the bot cannot make threads there."""
    if view.threads:
        return None
    return words.say("I can't make threads here, so the games take turns in this channel.")


def join_button(words: Wording, view: TournamentView) -> Button:
    """Return an arena's Join button."""
    return Button(words.say("Join"), "enter", (view.id, "join"), Style.GO)


def sign_up_buttons(words: Wording, view: TournamentView) -> list[Button]:
    """Return the buttons that follow a sign-up's way to join: Start or Join every week, if either fits, and Cancel."""
    buttons = []
    if not view.schedule:
        buttons.append(Button(words.say("Start"), "start", (view.id,), Style.MAIN))
    elif view.schedule.weekly:
        buttons.append(Button(words.say("Join every week"), "enter", (view.id, "weekly")))
    buttons.append(Button(words.say("Cancel"), "cancel_sign_up", (view.id,)))
    return buttons


def why_it_is_off(words: Wording, view: TournamentView) -> str:
    """Say why a tournament that has lapsed or been called off will not be played."""
    if view.phase is Phase.VOID:
        return words.say("It was called off.")
    if not view.schedule:
        return words.say("It has lapsed: nobody started it. `/tournament` opens another.")
    if view.has_too_few:
        return words.say("Fewer than two players joined.")
    return words.say("I couldn't start it on time. Sorry!")


def titles_line(words: Wording, titles: int) -> str:
    """Return the line of `/stats` that says how many tournaments a player has won."""
    return "🏆 " + words.say("Tournament titles: **{number}**", number=titles)


def _schedule_footer(words: Wording, view: TournamentView) -> str | None:
    """Return a scheduled tournament's time and zone, and the key to the mark on any weekly regulars.

    The time is given as it was read, which shows up a time zone that nobody has set.
    """
    if not view.schedule:
        return None
    time = f"{view.schedule.local:%H:%M}"
    zone = zone_label(view.schedule.timezone)
    if not view.schedule.weekly:
        return words.say("At {time} ({zone})", time=time, zone=zone)
    lines = [words.say("Every week at {time} ({zone})", time=time, zone=zone)]
    if not view.salt and any(entrant.regular for entrant in view.entrants.values()):
        lines.append("🔁 " + words.say("Joins every week, until they miss one or leave"))
    return join_lines(*lines)


def _entrant_fields(words: Wording, view: TournamentView, longest_name: int) -> list[Field]:
    """Return the embed fields that list who has signed up, a few to a row, with a mark on each weekly regular."""
    names = []
    for entrant in view.entrants.values():
        name = words.name(entrant.person, longest_name)
        if entrant.regular:
            name += " 🔁"
        names.append(name)
    rows = []
    for start in range(0, len(names), _NAMES_IN_A_ROW):
        rows.append("🃏 " + " · ".join(names[start : start + _NAMES_IN_A_ROW]))
    return fields_of(words.plural("{n} player", "{n} players", len(names)), rows or ["–"])
