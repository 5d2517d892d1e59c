"""A knockout's bracket, the heading of its boards, and its own posts."""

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

_THREAD_NAME = 16  # a thread's name holds 100 characters


def overview(words: Wording, event: TournamentView) -> Post:
    buttons = []
    if event.phase is Phase.OPEN:
        buttons = [Button(words.say("Join or leave"), "join", (event.id,), Style.GO)]
        buttons += views.sign_up_buttons(words, event)
    elif event.phase is Phase.RUNNING:
        buttons = [Button(words.say("Withdraw me"), "withdraw_entry", (event.id,), Style.DANGER)]
    bracket = partial(_bracket, words, event)
    return views.overview(words, event, _state(words, event), bracket, buttons, _picture(words, event))


def last_word(words: Wording, event: TournamentView, link: str) -> Post:
    if not (champion := _champion(event)):
        return Post("🏁 " + notices.named(words, event, _no_champion(words)))
    text = words.say(
        "{player} wins the tournament of {number} players! [See the bracket]({link})",
        player=bold(words.name(champion)),
        number=len(event.entrants),
        link=link,
    )
    return notices.pinging([champion], "🏆 " + notices.named(words, event, text))


def thread_starter(words: Wording, players: Players, field: int) -> Post:
    first, second = map(words.name, players)
    versus = words.say("{first} against {second}", first=first, second=second)
    return Post(f"⚔️ **{_stage_name(words, field)}** · {versus}")


def result_line(words: Wording, event: TournamentView, pairing: Pairing) -> Post:
    """Return what the post that a pairing's thread hangs on says once the pairing is over."""
    names = {user_id: words.name(each.person) for user_id, each in event.entrants.items()}
    return Post(f"**{_stage_name(words, pairing.field)}** · {_pairing(words, event, pairing, names)}")


def thread_name(words: Wording, players: Players, field: int) -> str:
    first, second = (words.plain_name(player, _THREAD_NAME) for player in players)
    return f"{_stage_name(words, field)} · {first} – {second}"


def board_heading(words: Wording, match: MatchView, field: int, bracket_link: str, gave_title: bool) -> str:
    stage = f"🏆 [{_stage_name(words, field)}]({bracket_link})"
    who_goes_on = _who_goes_on(words, match, field, gave_title)
    return f"{stage} · {who_goes_on}" if who_goes_on else stage


def own_place(words: Wording, field: int) -> str:
    return words.say("You have reached: {stage}", stage=_stage_name(words, field))


def withdrawn(words: Wording) -> Post:
    return Post(words.say("You have withdrawn from the tournament. Your next opponent gets a walkover."))


def _state(words: Wording, event: TournamentView) -> str:
    if event.phase is Phase.OPEN:
        rules = words.say("For 2 to {most} players: lose a game and you're out.", most=event.capacity)
        return views.invitation(words, event, rules)
    if event.phase is Phase.RUNNING:
        return words.say(
            "Under way. I'll ping you when your game is dealt. Make your first move within three minutes, or you're"
            " out."
        )
    if champion := _champion(event):
        return "👑 " + words.say("{player} is the champion!", player=bold(words.name(champion)))
    return _no_champion(words) if event.phase is Phase.FINISHED else views.why_it_is_off(words, event)


def _champion(event: TournamentView) -> Person | None:
    return next((each.person for each in event.entrants.values() if each.has_title), None)


def _no_champion(words: Wording) -> str:
    return words.say("The tournament is over, with no champion: the title takes a win that counts.")


def _picture(words: Wording, event: TournamentView) -> Picture | None:
    if len(event.pairings) < 2:
        return None
    people: dict[int | None, Person] = {user_id: each.person for user_id, each in event.entrants.items()}
    stages = [
        [Bout((people.get(each.players[0]), people.get(each.players[1])), people.get(each.winner)) for each in pairings]
        for _, pairings in groupby(event.pairings, key=lambda pairing: pairing.field)
    ]
    # A bye is no pairing, but has its place in the first stage.
    first_games = {bout.players[0]: bout for bout in stages[0]}
    by_seed = list(people.values())
    uppers = [by_seed[seed] for seed in draw_order(len(people))[::2]]
    stages[0] = [first_games.get(upper, Bout((upper, None), upper)) for upper in uppers]
    return bracket_picture(words, stages, _champion(event))


def _bracket(words: Wording, event: TournamentView, longest: int) -> list[Field]:
    """One pairing a line, latest stage first, so that what matters now is at the top of a phone."""
    names = {user_id: words.name(each.person, longest) for user_id, each in event.entrants.items()}
    known = [each for each in event.pairings if any(each.players)]
    fields: list[Field] = []
    for field, pairings in groupby(known, key=lambda pairing: pairing.field):
        rows = [_pairing(words, event, each, names) for each in pairings]
        fields = fields_of(_stage_name(words, field), rows) + fields
    return fields


def _pairing(words: Wording, event: TournamentView, pairing: Pairing, names: dict[int, str]) -> str:
    game = event.games.get(pairing.number)
    first, second = (names[each] if each else "?" for each in pairing.players)
    if pairing.winner and NOBODY in pairing.players:
        return join_sentences(f"✅ **{names[pairing.winner]}**", words.say("(walkover)"))
    if pairing.winner == NOBODY:
        return join_sentences(f"❌ ~~{first}~~ – ~~{second}~~", _how_lost(words, game.forfeit if game else None))
    if pairing.winner:
        winner, loser = (first, second) if pairing.winner == pairing.players[0] else (second, first)
        return join_sentences(f"✅ **{winner}** – ~~{loser}~~", _how_lost(words, game.forfeit if game else None))
    if game and game.playing:
        return f"⚔️ {first} – {second} [{words.say('watch')}]({link(event.place.guild_id, game.channel_id)})"
    first, second = (
        f"~~{name}~~ {words.say('(withdrew)')}" if user_id and event.entrants[user_id].withdrawn else name
        for user_id, name in zip(pairing.players, (first, second), strict=True)
    )
    return f"{'⏳' if event.phase is Phase.RUNNING else '🛑'} {first} – {second}"


def _how_lost(words: Wording, forfeit: Forfeit | None) -> str | None:
    if forfeit is None:
        return None
    if forfeit is Forfeit.NO_SHOW:
        return words.say("(didn't come)")
    return words.say("(resigned)") if forfeit is Forfeit.RESIGNED else words.say("(walkover)")


def _stage_name(words: Wording, field: int) -> str:
    named = {
        FINAL: words.say("Final"),
        4: words.say("Semi-finals"),
        8: words.say("Quarter-finals"),
        16: words.say("Last 16"),
    }
    return named.get(field) or words.say("Last {number}", number=field)


def _who_goes_on(words: Wording, match: MatchView, field: int, gave_title: bool) -> str | None:
    if match.outcome is None:
        return words.say("Both are out.") if match.result.cause is Cause.NO_SHOW else None
    if match.outcome.winner is None:
        return words.say("I'll deal again for a winner.")
    player = MARKS[match.outcome.winner]
    if field == FINAL:
        return words.say("{player} is the champion!", player=player) if gave_title else None
    return words.say("{player} goes through.", player=player)
