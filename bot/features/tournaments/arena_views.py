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
from bot.features.tournaments.progress import Attempt
from bot.features.tournaments.views import TournamentView
from bot.games import pictures
from bot.games.boards.rounds import short_name
from bot.games.model.origin import Fixture
from bot.games.model.visible import MatchView
from engine.cards import SEATS, Seat, other

# The arena's own message shows so few that it fits a phone.
_ROWS = 12
_GAMES_TO_WATCH = 3

_MOST_ROWS = MOST_ENTRANTS + 16  # in the whole table. Those who have left stay in it
_MOST_ON_A_STEP = 5  # of those who share a place on the podium, so many are named
_SHORT_NAME = 12


def overview(words: Wording, view: TournamentView) -> Post:
    """Return an arena's own message: its sign-up, or its table and some games to watch."""
    buttons = []
    if view.takes_entrants:
        buttons += [views.join_button(words, view), _leave_button(words, view)]
    if view.phase is Phase.OPEN:
        buttons += views.sign_up_buttons(words, view)
    elif len(view.table) > _ROWS:
        buttons.append(Button(words.say("Whole table"), "arena_table", (view.id,)))
    return views.overview(words, view, _state(words, view), partial(_table_and_games, words, view), buttons)


def whole_table(words: Wording, view: TournamentView) -> Post:
    """Return the answer to Whole table, which shows the rows that the arena's own message has no room for too."""
    fields = _table_fields(words, view, _MOST_ROWS, longest_name=16)
    return Post("🏆 " + words.say("Whole table"), (Embed("", "", Colour.GOLD, tuple(fields)),))


def announcement(words: Wording, view: TournamentView, link: str) -> Post:
    """Return the post that ends an arena: it pings the champions, and shows a podium if anybody has scored."""
    headline = join_sentences(_who_won(words, view), words.say("[See the table]({link})", link=link))
    text = "🏆 " + notices.with_custom_name(words, view, headline)
    if view.ends_weekly_schedule:
        text = join_lines(text, notices.no_more_weeks(words))
    # Each step of the podium holds all who share a place.
    steps = [list(step) for _, step in groupby(on_the_podium(view), key=lambda standing: standing.place)]
    if not steps:
        return Post(text)

    rows = []
    for step in steps:
        rows.append(f"{MEDALS[step[0].place]} {_names(words, step)} · {_points(words, step[0].tally.points)}")
    if not all(standing.tally.wins for standing in steps[0]):
        rows.append(words.say("A champion must have won a played game."))
    picture = pictures.podium_picture(words, [_podium_step(step) for step in steps])
    champions = [standing.entrant.person for standing in _champions(view)]
    post = notices.pinging(champions[:_MOST_ON_A_STEP], text)
    return post._replace(embeds=(Embed("", join_lines(*rows), Colour.GOLD, picture=picture),))


def on_the_podium(view: TournamentView) -> list[Standing]:
    """Return the standings that have points and a medal's place, best first."""
    return [standing for standing in view.table if standing.tally.points and standing.place in MEDALS]


def _podium_step(equals: Sequence[Standing]) -> pictures.Step:
    """Return the step of the podium's picture for these standings, which share a place."""
    people = [standing.entrant.person for standing in equals]
    return pictures.Step(equals[0].place, people, partial(_points, points=equals[0].tally.points))


def thread_name(words: Wording, number: int) -> str:
    """Name an arena's thread by its number, since pair after pair plays there."""
    return f"⚔️ {words.say('Arena')} {number}"


def call_to_join(words: Wording, view: TournamentView, table_link: str) -> Post:
    """Return the post that keeps Join within reach, below the lines that Discord writes about new threads."""
    text = words.say("[The arena]({link}) is under way.", link=table_link)
    content = join_lines("🏆 " + notices.with_custom_name(words, view, text), views.blocks_warning(words))
    return Post(content, buttons=(views.join_button(words, view),))


def heading_in_play(words: Wording, table_link: str) -> str:
    """Return the line above the board of an arena's game, which links to the table."""
    return f"🏆 [{words.say('Arena')}]({table_link})"


def heading_after_game(words: Wording, match: MatchView, view: TournamentView, table_link: str) -> str:
    """Return the lines above a finished game's board: whom a forfeit has given points, and where each player goes."""
    assert isinstance(match.origin, Fixture)
    game = view.games.get(match.origin.pairing)
    lines = []
    if game and len(game.forfeited) == 1 and view.edition != FIRST_EDITION:
        winner = other(game.forfeited[0])
        lines.append(words.say("A forfeit: {player} gets a win's points.", player=MARKS[winner]))
    for seat in SEATS:
        if next_step := _next_step(words, match, seat, view, table_link):
            lines.append(f"{short_name(words, match.players, seat)} · {next_step}")
    return join_lines(*lines) or heading_in_play(words, table_link)


def _next_step(words: Wording, match: MatchView, seat: Seat, view: TournamentView, table_link: str) -> str | None:
    """Point a player of a finished game to their next one, or else say how they can come back, or give their place.

    Return None for somebody who has no next game and is not in the table.
    """
    assert isinstance(match.origin, Fixture)
    player_id = match.players[seat].id
    for game in view.games.values():
        if game.pairing > match.origin.pairing and player_id in game.player_ids:
            return words.say("[Your next game]({link})", link=link(view.place.guild_id, game.channel_id))
    for standing in view.table:
        if standing.entrant.id == player_id:
            way_back = _way_back(words, view, standing, table_link)
            return way_back or f"[{_place(words, standing)}]({table_link})"
    return None


def own_place(words: Wording, view: TournamentView, standing: Standing, table_link: str, is_waiting: bool) -> str:
    """Tell a player their place and points, and that they are waiting for a game or how they can come back."""
    place = _place(words, standing)
    if is_waiting:
        state: str | None = words.say("Waiting for your next game.")
    else:
        state = _way_back(words, view, standing, table_link)
    return f"{place} · {state}" if state else place


def you_joined(words: Wording, view: TournamentView) -> Post:
    """Return the private answer to somebody who has joined a running arena."""
    text = words.say(
        "You're in. I'll ping you for each game. Make your first move within three minutes, or you forfeit. A second"
        " forfeit puts you out."
    )
    return Post(text, buttons=(_leave_button(words, view),))


def you_left(words: Wording) -> Post:
    """Return the private answer to somebody who has left a running arena."""
    return Post(words.say("I won't pair you again. A game in play goes on, and **Join** brings you back."))


def _state(words: Wording, view: TournamentView) -> str:
    """Return the text of an arena's own message: its rules, how long it still runs, who won, or why it is off."""
    scoring = words.say("Win: 2 points. Draw: 1. From your third win in a row: 3.")
    if view.phase is Phase.OPEN:
        assert view.minutes
        rules = words.plural(
            "For {n} minute, I pair whoever is free. Join and leave at any time.",
            "For {n} minutes, I pair whoever is free. Join and leave at any time.",
            view.minutes,
        )
        forfeits = words.say(
            "A forfeit gives the opponent a win's points. Forfeit twice, and you're out. Until you win a played game,"
            " you rank below those who have."
        )
        return views.invitation(words, view, join_lines(rules, scoring, forfeits))
    if view.phase is Phase.RUNNING and view.time_is_up:
        return join_lines(words.say(refusals.TIME_IS_UP), scoring)
    if view.phase is Phase.RUNNING:
        assert view.ends_at
        return join_lines(
            words.say("Under way. Press **Join**, and I'll ping you for each game."),
            words.say(
                "No game is dealt after {time}, {when}.", time=moment(view.ends_at, "t"), when=moment(view.ends_at)
            ),
            scoring,
            views.blocks_warning(words),
            views.no_threads_warning(words, view),
        )
    if view.phase is Phase.FINISHED:
        return _who_won(words, view)
    return views.why_it_is_off(words, view)


def _champions(view: TournamentView) -> list[Standing]:
    """Return the standings of those who hold the arena's title."""
    return [standing for standing in view.table if standing.entrant.has_title]


def _who_won(words: Wording, view: TournamentView) -> str:
    """Name the champions of a finished arena, or say that it has none."""
    champions = _champions(view)
    if not champions:
        return words.say("The arena is over, with no champion.")
    names = _names(words, champions)
    return words.one_or_several("{names} wins the arena!", "{names} win the arena!", len(champions), names=names)


def _table_and_games(words: Wording, view: TournamentView, longest_name: int) -> list[Field]:
    """Return the embed fields for the top of the table, and for links to the games in play of the best placed."""
    places = {standing.entrant.id: standing.place for standing in view.table}

    def best_place(game: Attempt) -> int:
        return min(places.get(user_id, len(places)) for user_id in game.player_ids)

    in_play = [game for game in view.games.values() if game.playing]
    in_play.sort(key=best_place)
    rows = []
    for game in in_play[:_GAMES_TO_WATCH]:
        first, second = (words.name(view.entrants[user_id].person, _SHORT_NAME) for user_id in game.player_ids)
        rows.append(f"⚔️ {first} – {second} [{words.say('watch')}]({link(view.place.guild_id, game.channel_id)})")
    return _table_fields(words, view, _ROWS, longest_name) + fields_of(words.say("Games to watch"), rows)


def _table_fields(words: Wording, view: TournamentView, most_rows: int, longest_name: int) -> list[Field]:
    """Return the embed fields for the table's first rows, with a count of any that are left out."""
    rows = []
    for standing in view.table[:most_rows]:
        row = f"`{standing.place}` {words.name(standing.entrant.person, longest_name)} · **{standing.tally.points}**"
        rows.append(join_sentences(row, _marks(words, view, standing)))
    if left_out := len(view.table) - len(rows):
        rows.append(words.plural("…and {n} more.", "…and {n} more.", left_out))
    return fields_of(words.say("Points"), rows or ["–"])


def _marks(words: Wording, view: TournamentView, standing: Standing) -> str:
    """Return the marks that follow a row of the table, if any.

    One says that a player has won no played game, which can rank them below fewer points. While the arena runs,
    another shows who has paused, who is out, and whose next win would score extra.
    """
    tally = standing.tally
    marks = []
    if tally.points and not tally.wins and view.edition != FIRST_EDITION:
        marks.append(words.say("(no played win)"))
    if view.phase is Phase.RUNNING:
        if standing.entrant.withdrawn and tally.may_rejoin:
            marks.append("⏸️")
        elif standing.entrant.withdrawn:
            marks.append("🚪")
        elif tally.run + 1 >= RUN_FROM:
            marks.append("🔥")
    return join_sentences(*marks)


def _names(words: Wording, standings: Sequence[Standing]) -> str:
    """List the first few of these players in bold, and count the others."""
    names = [bold(words.name(standing.entrant.person)) for standing in standings[:_MOST_ON_A_STEP]]
    return words.listing(names, unnamed=len(standings) - len(names))


def _place(words: Wording, standing: Standing) -> str:
    return words.say("Place {place}: {points}", place=standing.place, points=_points(words, standing.tally.points))


def _points(words: Wording, points: int) -> str:
    return words.plural("{n} point", "{n} points", points)


def _way_back(words: Wording, view: TournamentView, standing: Standing, table_link: str) -> str | None:
    """Tell a player who has left whether they can come back, and how. None for any other, or once time is up."""
    if not standing.entrant.withdrawn or not view.takes_entrants:
        return None
    if not standing.tally.may_rejoin:
        return "🚪 " + words.say("Out, after two forfeits.")
    return "⏸️ " + words.say("Paused. To come back, press [Join]({link}).", link=table_link)


def _leave_button(words: Wording, view: TournamentView) -> Button:
    return Button(words.say("Leave"), "enter", (view.id, "leave"))
