"""A knockout's bracket, the heading of its boards, and its own posts.

A parameter called `field` names a stage by its number of places: 2 is the final, and 4 the semi-finals.
"""

from functools import partial
from itertools import groupby

from bot.core.people import Person, Players
from bot.core.places import link
from bot.core.post import Button, Field, Picture, Post, Style, bold, fields_of, join_sentences
from bot.core.wording import MARKS, Wording
from bot.features.tournaments import notices, views
from bot.features.tournaments.bracket_picture import Bout, bracket_picture
from bot.features.tournaments.knockout import FINAL
from bot.features.tournaments.model import Phase
from bot.features.tournaments.progress import Forfeit
from bot.features.tournaments.views import TournamentView
from bot.games.model.result import Cause
from bot.games.model.visible import MatchView
from engine.bracket import NOBODY, Pairing, draw_order

_NAME_IN_THREAD_NAME = 16  # characters for each player, since a thread's name holds 100


def overview(words: Wording, view: TournamentView) -> Post:
    """Return a knockout's own message: its sign-up, or its bracket in words and as a picture."""
    buttons = []
    if view.phase is Phase.OPEN:
        buttons.append(Button(words.say("Join or leave"), "join", (view.id,), Style.GO))
        buttons += views.sign_up_buttons(words, view)
    elif view.phase is Phase.RUNNING:
        buttons.append(Button(words.say("Withdraw me"), "withdraw_entry", (view.id,), Style.DANGER))
    bracket_fields = partial(_bracket_fields, words, view)
    return views.overview(words, view, _state(words, view), bracket_fields, buttons, _picture(words, view))


def announcement(words: Wording, view: TournamentView, link: str) -> Post:
    """Return the post that ends a knockout: it names and pings the champion, or says that there is none."""
    champion = _champion(view)
    if not champion:
        return Post("🏁 " + notices.with_custom_name(words, view, _no_champion(words)))
    text = words.plural(
        "{player} wins the tournament of {n} player! [See the bracket]({link})",
        "{player} wins the tournament of {n} players! [See the bracket]({link})",
        len(view.entrants),
        player=bold(words.name(champion)),
        link=link,
    )
    return notices.pinging([champion], "🏆 " + notices.with_custom_name(words, view, text))


def thread_starter(words: Wording, players: Players, field: int) -> Post:
    """Return the post on which a pairing's thread is opened. It names the stage and the two players."""
    versus = words.say("{first} against {second}", first=words.name(players[0]), second=words.name(players[1]))
    return Post(f"⚔️ **{_stage_name(words, field)}** · {versus}")


def thread_starter_with_result(words: Wording, view: TournamentView, pairing: Pairing) -> Post:
    """Return what the post that starts a pairing's thread is edited to say once the pairing is over."""
    names = {user_id: words.name(entrant.person) for user_id, entrant in view.entrants.items()}
    return Post(f"**{_stage_name(words, pairing.field)}** · {_pairing_row(words, view, pairing, names)}")


def thread_name(words: Wording, players: Players, field: int) -> str:
    """Name a pairing's thread by its stage and its two players."""
    first, second = (words.plain_name(player, _NAME_IN_THREAD_NAME) for player in players)
    return f"{_stage_name(words, field)} · {first} – {second}"


def board_heading(words: Wording, match: MatchView, field: int, bracket_link: str, gave_title: bool) -> str:
    """Return the line above a game's board: its stage, linked to the bracket, and at the end who goes on."""
    stage = f"🏆 [{_stage_name(words, field)}]({bracket_link})"
    who_goes_on = _who_goes_on(words, match, field, gave_title)
    return f"{stage} · {who_goes_on}" if who_goes_on else stage


def own_place(words: Wording, field: int) -> str:
    """Tell a player which stage they have reached."""
    return words.say("You have reached: {stage}", stage=_stage_name(words, field))


def you_withdrew(words: Wording) -> Post:
    return Post(words.say("You have withdrawn from the tournament. Your next opponent gets a walkover."))


def _state(words: Wording, view: TournamentView) -> str:
    """Return the text of a knockout's own message: its rules, that it is under way, who won, or why it is off."""
    if view.phase is Phase.OPEN:
        rules = words.say("For 2 to {most} players: lose a game and you're out.", most=view.capacity)
        return views.invitation(words, view, rules)
    if view.phase is Phase.RUNNING:
        return words.say(
            "Under way. I'll ping you when your game is dealt. Make your first move within three minutes, or you're"
            " out."
        )
    if champion := _champion(view):
        return "👑 " + words.say("{player} is the champion!", player=bold(words.name(champion)))
    if view.phase is Phase.FINISHED:
        return _no_champion(words)
    return views.why_it_is_off(words, view)


def _champion(view: TournamentView) -> Person | None:
    """Return the entrant who holds the knockout's title, if any does."""
    return next((entrant.person for entrant in view.entrants.values() if entrant.has_title), None)


def _no_champion(words: Wording) -> str:
    return words.say("The tournament is over, with no champion: nobody left has won a played game.")


def _picture(words: Wording, view: TournamentView) -> Picture | None:
    """Return the picture of the bracket. There is none before the start, or for a knockout of just a final."""
    if len(view.pairings) < 2:
        return None
    people: dict[int | None, Person] = {user_id: entrant.person for user_id, entrant in view.entrants.items()}
    stages = []
    for _, pairings in groupby(view.pairings, key=lambda pairing: pairing.field):
        stage = []
        for pairing in pairings:
            upper_id, lower_id = pairing.players
            stage.append(Bout((people.get(upper_id), people.get(lower_id)), people.get(pairing.winner)))
        stages.append(stage)
    stages[0] = _with_byes(stages[0], by_seed=list(people.values()))
    return bracket_picture(words, stages, _champion(view))


def _with_byes(first_stage: list[Bout], by_seed: list[Person]) -> list[Bout]:
    """Return the first stage with a bout in its place for each player who has a bye, which is no pairing."""
    bouts_by_upper = {bout.players[0]: bout for bout in first_stage}
    bouts = []
    for seed in draw_order(len(by_seed))[::2]:  # the upper player of each two
        upper = by_seed[seed]
        bye = Bout((upper, None), winner=upper)
        bouts.append(bouts_by_upper.get(upper, bye))
    return bouts


def _bracket_fields(words: Wording, view: TournamentView, longest_name: int) -> list[Field]:
    """Return the bracket as embed fields, with a row for each pairing that somebody has reached.

    The latest stage comes first, so that what matters now is at the top of a phone.
    """
    names = {user_id: words.name(entrant.person, longest_name) for user_id, entrant in view.entrants.items()}
    reached = [pairing for pairing in view.pairings if any(pairing.players)]
    embed_fields: list[Field] = []
    for field, pairings in groupby(reached, key=lambda pairing: pairing.field):
        rows = [_pairing_row(words, view, pairing, names) for pairing in pairings]
        embed_fields = fields_of(_stage_name(words, field), rows) + embed_fields
    return embed_fields


def _pairing_row(words: Wording, view: TournamentView, pairing: Pairing, names: dict[int, str]) -> str:
    """Return a pairing's row of the bracket: its result, a link to its game in play, or else who is to meet.

    `names` holds each entrant's name as it is to be shown, by their id.
    """
    game = view.games.get(pairing.number)
    forfeit = game.forfeit if game else None
    first_id, second_id = pairing.players
    first = names[first_id] if first_id else "?"
    second = names[second_id] if second_id else "?"

    if pairing.winner == NOBODY:
        return join_sentences(f"❌ ~~{first}~~ – ~~{second}~~", _how_lost(words, forfeit))
    if pairing.winner and NOBODY in pairing.players:
        return join_sentences(f"✅ **{names[pairing.winner]}**", words.say("(walkover)"))
    if pairing.winner:
        loser = second if pairing.winner == first_id else first
        return join_sentences(f"✅ **{names[pairing.winner]}** – ~~{loser}~~", _how_lost(words, forfeit))
    if game and game.playing:
        return f"⚔️ {first} – {second} [{words.say('watch')}]({link(view.place.guild_id, game.channel_id)})"

    sign = "⏳" if view.phase is Phase.RUNNING else "🛑"
    first = _struck_if_withdrawn(words, view, first_id, first)
    second = _struck_if_withdrawn(words, view, second_id, second)
    return f"{sign} {first} – {second}"


def _struck_if_withdrawn(words: Wording, view: TournamentView, user_id: int | None, name: str) -> str:
    """Return the name, struck through and with a note if that entrant has withdrawn."""
    if user_id and view.entrants[user_id].withdrawn:
        return f"~~{name}~~ {words.say('(withdrew)')}"
    return name


def _how_lost(words: Wording, forfeit: Forfeit | None) -> str | None:
    """Return a note on how a game was forfeited, or None if the cards decided it. A ban is shown as a walkover."""
    if forfeit is None:
        return None
    if forfeit is Forfeit.NO_SHOW:
        return words.say("(didn't come)")
    if forfeit is Forfeit.RESIGNED:
        return words.say("(resigned)")
    return words.say("(walkover)")


def _stage_name(words: Wording, field: int) -> str:
    """Return the name of the stage that has this number of places."""
    names = {
        FINAL: words.say("Final"),
        4: words.say("Semi-finals"),
        8: words.say("Quarter-finals"),
        16: words.say("Last 16"),
    }
    return names.get(field) or words.say("Last {number}", number=field)


def _who_goes_on(words: Wording, match: MatchView, field: int, gave_title: bool) -> str | None:
    """Say what a game's end means for the bracket, or return None if it is in play or there is nothing to say.

    `gave_title` says whether the winner of a final has earned the title.
    """
    if match.outcome is None:
        return words.say("Both are out.") if match.result.cause is Cause.NO_SHOW else None
    if match.outcome.winner is None:
        return words.say("I'll deal again for a winner.")
    player = MARKS[match.outcome.winner]
    if field != FINAL:
        return words.say("{player} goes through.", player=player)
    if gave_title:
        return words.say("{player} is the champion!", player=player)
    return None
