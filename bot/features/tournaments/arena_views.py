"""An arena's table, the heading of its boards, and its podium."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from bot.core.paging import MEDALS
from bot.core.places import link
from bot.core.post import Button, Colour, Embed, Field, Post, bold, fields_of, join_lines, join_sentences
from bot.core.wording import MARKS, Wording, moment
from bot.features.tournaments import notices, refusals, views
from bot.features.tournaments.arena import RUN_FROM, Standing
from bot.features.tournaments.model import FIRST_EDITION, MOST_ENTRANTS, Phase
from bot.features.tournaments.views import TournamentView
from bot.games import pictures
from bot.games.boards.rounds import short_name
from bot.games.model.origin import Fixture
from bot.games.model.visible import MatchView
from engine.cards import SEATS, Seat, other

_ROWS, _GAMES_TO_WATCH = 12, 3  # so that it fits a phone
_MOST_ROWS = MOST_ENTRANTS + 16  # in the whole table. Those who have left stay in it
_MOST_ON_A_STEP = 5
_SHORT_NAME = 12


def overview(words: Wording, event: TournamentView) -> Post:
    buttons = []
    if event.takes_entrants:
        buttons += [views.join_button(words, event), _leave_button(words, event)]
    if event.phase is Phase.OPEN:
        buttons += views.sign_up_buttons(words, event)
    elif len(event.table) > _ROWS:
        buttons.append(Button(words.say("Whole table"), "arena_table", (event.id,)))
    return views.overview(words, event, _state(words, event), partial(_fields, words, event), buttons)


def whole_table(words: Wording, event: TournamentView) -> Post:
    rows = _rows(words, event, _MOST_ROWS, longest=16)
    return Post("🏆 " + words.say("Whole table"), (Embed("", "", Colour.GOLD, tuple(rows)),))


def last_word(words: Wording, event: TournamentView, link: str) -> Post:
    """The podium."""
    steps = [list(sharing) for _, sharing in groupby(on_the_podium(event), key=lambda each: each.place)]
    text = "🏆 " + notices.named(words, event, join_sentences(_result(words, event), _table_link(words, link)))
    if not steps:
        return Post(text)
    rows = [f"{MEDALS[step[0].place]} {_names(words, step)} · {_points(words, step[0].tally.points)}" for step in steps]
    if not all(each.tally.wins for each in steps[0]):
        rows.append(words.say("The title takes a win in a played game."))
    picture = pictures.podium_picture(words, [_step(sharing) for sharing in steps])
    post = notices.pinging([each.entrant.person for each in _champions(event)[:_MOST_ON_A_STEP]], text)
    return post._replace(embeds=(Embed("", join_lines(*rows), Colour.GOLD, picture=picture),))


def on_the_podium(event: TournamentView) -> list[Standing]:
    return [each for each in event.table if each.tally.points and each.place in MEDALS]


def _step(sharing: Sequence[Standing]) -> pictures.Step:
    people = [each.entrant.person for each in sharing]
    return pictures.Step(sharing[0].place, people, partial(_points, points=sharing[0].tally.points))


def thread_name(words: Wording, number: int) -> str:
    """Name a thread by its number, since pair after pair plays there."""
    return f"⚔️ {words.say('Arena')} {number}"


def call_to_join(words: Wording, event: TournamentView, table_link: str) -> Post:
    """Return the post that keeps Join within reach, below the lines that Discord writes about new threads."""
    text = words.say("[The arena]({link}) is under way.", link=table_link)
    content = join_lines("🏆 " + notices.named(words, event, text), views.meets_anybody(words))
    return Post(content, buttons=(views.join_button(words, event),))


def heading_in_play(words: Wording, table_link: str) -> str:
    return f"🏆 [{words.say('Arena')}]({table_link})"


def last_heading(words: Wording, match: MatchView, event: TournamentView, table_link: str) -> str:
    """Say whom a forfeit has given points, and where each player goes now."""
    assert isinstance(match.origin, Fixture)
    game = event.games.get(match.origin.pairing)
    lines = []
    if game and len(game.forfeited) == 1 and event.edition != FIRST_EDITION:
        lines.append(words.say("A forfeit: {player} gets a win's points.", player=MARKS[other(game.forfeited[0])]))
    for seat in SEATS:
        if next_step := _next_step(words, match, seat, event, table_link):
            lines.append(f"{short_name(words, match.players, seat)} · {next_step}")
    return join_lines(*lines) or heading_in_play(words, table_link)


def _next_step(words: Wording, match: MatchView, seat: Seat, event: TournamentView, table_link: str) -> str | None:
    assert isinstance(match.origin, Fixture)
    player_id = match.players[seat].id
    for game in event.games.values():
        if game.pairing > match.origin.pairing and player_id in game.player_ids:
            return words.say("[Your next game]({link})", link=link(event.place.guild_id, game.channel_id))
    if not (standing := next((each for each in event.table if each.entrant.id == player_id), None)):
        return None
    return _way_back(words, event, standing, table_link) or f"[{_place(words, standing)}]({table_link})"


def own_place(words: Wording, event: TournamentView, standing: Standing, table_link: str, is_waiting: bool) -> str:
    state = words.say("Waiting for your next game.") if is_waiting else _way_back(words, event, standing, table_link)
    return " · ".join(filter(None, [_place(words, standing), state]))


def joined(words: Wording, event: TournamentView) -> Post:
    text = words.say(
        "You're in. I'll ping you for each game. Make your first move within three minutes, or you forfeit. A second"
        " forfeit puts you out."
    )
    return Post(text, buttons=(_leave_button(words, event),))


def left(words: Wording) -> Post:
    return Post(words.say("I won't pair you again. A game in play goes on, and **Join** brings you back."))


def _state(words: Wording, event: TournamentView) -> str:
    points = words.say("A win is 2 points, or 3 from the third in a row, and a draw 1.")
    if event.phase is Phase.OPEN:
        rules = words.say(
            "For {minutes} minutes, I pair whoever is free. Join and leave at any time.", minutes=event.minutes
        )
        forfeits = words.say(
            "A forfeit gives the opponent a win's points. Forfeit twice, and you're out. Those who have won a played"
            " game rank first."
        )
        return views.invitation(words, event, join_lines(rules, points, forfeits))
    if event.phase is Phase.RUNNING and event.time_is_up:
        return join_lines(words.say(refusals.TIME_IS_UP), points)
    if event.phase is Phase.RUNNING:
        assert event.ends_at
        return join_lines(
            words.say("Under way. Press **Join**, and I'll ping you for each game."),
            words.say(
                "No game is dealt after {time}, {when}.", time=moment(event.ends_at, "t"), when=moment(event.ends_at)
            ),
            points,
            views.meets_anybody(words),
            views.without_threads(words, event),
        )
    return _result(words, event) if event.phase is Phase.FINISHED else views.why_it_is_off(words, event)


def _champions(event: TournamentView) -> list[Standing]:
    return [each for each in event.table if each.entrant.has_title]


def _result(words: Wording, event: TournamentView) -> str:
    if not (champions := _champions(event)):
        return words.say("The arena is over, with no champion.")
    names = _names(words, champions)
    return words.plural("{names} wins the arena!", "{names} win the arena!", len(champions), names=names)


def _fields(words: Wording, event: TournamentView, longest: int) -> list[Field]:
    """The games to watch are those of the best placed."""
    places = {each.entrant.id: each.place for each in event.table}
    in_play = [game for game in event.games.values() if game.playing]
    in_play.sort(key=lambda game: min(places.get(user_id, len(places)) for user_id in game.player_ids))
    rows = []
    for game in in_play[:_GAMES_TO_WATCH]:
        first, second = (words.name(event.entrants[user_id].person, _SHORT_NAME) for user_id in game.player_ids)
        rows.append(f"⚔️ {first} – {second} [{words.say('watch')}]({link(event.place.guild_id, game.channel_id)})")
    return _rows(words, event, _ROWS, longest) + fields_of(words.say("Games to watch"), rows)


def _rows(words: Wording, event: TournamentView, most: int, longest: int) -> list[Field]:
    rows = []
    for standing in event.table[:most]:
        row = f"`{standing.place}` {words.name(standing.entrant.person, longest)} · **{standing.tally.points}**"
        rows.append(join_sentences(row, _mark(words, event, standing)))
    if more := len(event.table) - len(rows):
        rows.append(words.plural("…and {n} more.", "…and {n} more.", more))
    return fields_of(words.say("Points"), rows or ["–"])


def _mark(words: Wording, event: TournamentView, standing: Standing) -> str:
    """Say why points may stand lower than fewer, and while the arena runs who is away or on a run."""
    tally = standing.tally
    marks = []
    if tally.points and not tally.wins and event.edition != FIRST_EDITION:
        marks.append(words.say("(no played win)"))
    if event.phase is Phase.RUNNING and standing.entrant.withdrawn:
        marks.append("⏸️" if tally.may_rejoin else "🚪")
    elif event.phase is Phase.RUNNING and tally.run + 1 >= RUN_FROM:
        marks.append("🔥")
    return join_sentences(*marks)


def _names(words: Wording, standings: Sequence[Standing]) -> str:
    named = [bold(words.name(each.entrant.person)) for each in standings[:_MOST_ON_A_STEP]]
    return words.listing(named, unnamed=len(standings) - len(named))


def _place(words: Wording, standing: Standing) -> str:
    return words.say("Place {place}: {points}", place=standing.place, points=_points(words, standing.tally.points))


def _points(words: Wording, points: int) -> str:
    return words.plural("{n} point", "{n} points", points)


def _way_back(words: Wording, event: TournamentView, standing: Standing, table_link: str) -> str | None:
    """Tell a player who is not being paired whether they can come back, and how."""
    if not standing.entrant.withdrawn or not event.takes_entrants:
        return None
    if not standing.tally.may_rejoin:
        return "🚪 " + words.say("Out, after two forfeits.")
    return "⏸️ " + words.say("Paused. To come back, press [Join]({link}).", link=table_link)


def _table_link(words: Wording, link: str) -> str:
    return words.say("[See the table]({link})", link=link)


def _leave_button(words: Wording, event: TournamentView) -> Button:
    return Button(words.say("Leave"), "enter", (event.id, "leave"))
