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
from bot.features.tournaments.model import MOST_ENTRANTS, Phase
from bot.features.tournaments.visible import TournamentView
from bot.games import pictures
from bot.games.boards.rounds import short_name
from bot.games.result import Cause
from bot.games.visible import MatchView
from engine.cards import SEATS

_ROWS, _GAMES_TO_WATCH = 12, 3  # so that it fits a phone
_MOST_ROWS = MOST_ENTRANTS + 16  # in the whole table. Those who have left stay in it
_MOST_ON_A_STEP = 5
_SHORT_NAME = 12


def overview(words: Wording, event: TournamentView) -> Post:
    buttons = []
    if _takes_entrants(event):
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
    rows = [f"{MEDALS[step[0].place]} {_names(words, step)} · {_points(words, step[0].points)}" for step in steps]
    if not all(each.wins for each in steps[0]):
        rows.append(words.say("The title takes a win."))
    picture = pictures.podium_picture(words, [_step(sharing) for sharing in steps])
    post = notices.pinging([each.entrant.person for each in _champions(event)[:_MOST_ON_A_STEP]], text)
    return post._replace(embeds=(Embed("", join_lines(*rows), Colour.GOLD, picture=picture),))


def on_the_podium(event: TournamentView) -> list[Standing]:
    return [each for each in event.table if each.points and each.place in MEDALS]


def _step(sharing: Sequence[Standing]) -> pictures.Step:
    people = [each.entrant.person for each in sharing]
    return pictures.Step(sharing[0].place, people, partial(_points, points=sharing[0].points))


def thread_name(words: Wording) -> str:
    """It names nobody, since pair after pair plays there."""
    return "⚔️ " + words.say("Arena")


def heading_in_play(words: Wording, table_link: str) -> str:
    return f"🏆 [{words.say('Arena')}]({table_link})"


def last_heading(words: Wording, match: MatchView, event: TournamentView, table_link: str) -> str:
    """Where each player goes now."""
    lines = []
    for seat in SEATS:
        player_id, name = match.players[seat].id, short_name(words, match.players, seat)
        theirs = [game for game in event.games.values() if player_id in game.player_ids]
        later = theirs[[game.match_id for game in theirs].index(match.id) + 1 :]
        if later:
            next_game = link(event.place.guild_id, later[0].channel_id)
            lines.append(f"{name} · " + words.say("[Your next game]({link})", link=next_game))
        elif match.result.cause is Cause.NO_SHOW and seat in match.absent and _takes_entrants(event):
            lines.append(f"{name} · {_way_back(words, table_link)}")
        elif standing := next((each for each in event.table if each.entrant.id == player_id), None):
            lines.append(f"{MARKS[seat]} [{words.say('Arena')}]({table_link}) · {_place(words, standing)}")
    return join_lines(*lines) or heading_in_play(words, table_link)


def own_place(words: Wording, event: TournamentView, standing: Standing, table_link: str) -> str:
    is_paused = standing.entrant.withdrawn and _takes_entrants(event)
    return join_sentences(_place(words, standing), _way_back(words, table_link) if is_paused else None)


def joined(words: Wording, event: TournamentView) -> Post:
    text = words.say("You're in. I'll ping you for each game. Make your first move within three minutes.")
    return Post(text, buttons=(_leave_button(words, event),))


def leaving(words: Wording, event: TournamentView) -> str:
    text = words.say("Leave the arena. You keep your points, and can join again.")
    return join_sentences(views.own_name(words, event), text)


def left(words: Wording) -> Post:
    return Post(words.say("I won't pair you again. A game in play goes on, and **Join** brings you back."))


def _takes_entrants(event: TournamentView) -> bool:
    return event.phase in (Phase.OPEN, Phase.RUNNING) and not event.time_is_up


def _state(words: Wording, event: TournamentView) -> str:
    points = words.say("A win is 2 points and a draw 1. From the third win in a row, a win is 3.")
    if event.phase is Phase.OPEN:
        rules = words.say(
            "For {minutes} minutes, I pair whoever is free. Join and leave at any time.", minutes=event.minutes
        )
        return views.invitation(words, event, join_lines(rules, points))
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
    for place, entrant, points, _, run in event.table[:most]:
        mark = "⏸️" if entrant.withdrawn else "🔥" if run + 1 >= RUN_FROM else None
        row = f"`{place}` {words.name(entrant.person, longest)} · **{points}**"
        rows.append(join_sentences(row, mark if event.phase is Phase.RUNNING else None))
    if more := len(event.table) - len(rows):
        rows.append(words.plural("…and {n} more.", "…and {n} more.", more))
    return fields_of(words.say("Points"), rows or ["–"])


def _names(words: Wording, standings: Sequence[Standing]) -> str:
    named = [bold(words.name(each.entrant.person)) for each in standings[:_MOST_ON_A_STEP]]
    return words.listing(named, unnamed=len(standings) - len(named))


def _place(words: Wording, standing: Standing) -> str:
    return words.say("Place {place}: {points}", place=standing.place, points=_points(words, standing.points))


def _points(words: Wording, points: int) -> str:
    return words.plural("{n} point", "{n} points", points)


def _way_back(words: Wording, table_link: str) -> str:
    return "⏸️ " + words.say("Paused. To come back, press [Join]({link}).", link=table_link)


def _table_link(words: Wording, link: str) -> str:
    return words.say("[See the table]({link})", link=link)


def _leave_button(words: Wording, event: TournamentView) -> Button:
    return Button(words.say("Leave"), "enter", (event.id, "leave"))
