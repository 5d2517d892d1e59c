"""A person's own list of games and challenges."""

from bot.display.post import Colour, Embed, Post, join_lines
from bot.display.wording import Wording
from bot.models.views import MatchView
from engine.cards import other

_MOST_LISTED = 15


def own_games(words: Wording, games: list[tuple[MatchView, str]]) -> Post:
    """Each comes with its link. Those that wait for the viewer go first."""
    ordered = sorted(games, key=lambda game: not _waits_for_viewer(game[0]))
    rows = [_row(words, match, link) for match, link in ordered[:_MOST_LISTED]]
    if more := len(ordered) - len(rows):
        rows.append(words.plural("…and {n} more.", "…and {n} more.", more))
    text = join_lines(*rows) or words.say("You have no games or challenges. Start one with `/challenge`.")
    return Post(embeds=(Embed("🃏 " + words.say("Your games"), text, Colour.FELT),))


def _waits_for_viewer(match: MatchView) -> bool:
    assert match.own_seat is not None
    if not match.is_dealt:
        return match.practice or match.own_seat == 1
    return match.own_seat in match.to_move


def _row(words: Wording, match: MatchView, link: str) -> str:
    mark = "🔔" if _waits_for_viewer(match) else "⏳"
    if match.day:
        return f"{mark} " + words.say("Your daily deal. `/daily` brings it back.")
    if match.private:
        return f"{mark} " + words.say("Your practice game. `/status` brings it back.")
    return f"{mark} {_what(words, match)} " + words.say("[Go to it]({link})", link=link)


def _what(words: Wording, match: MatchView) -> str:
    assert match.own_seat is not None
    if not match.opponent:
        return words.say("Your challenge to anyone.")
    rival = words.name(match.players[other(match.own_seat)])
    if not match.is_dealt and match.own_seat == 0:
        return words.say("Your challenge to {player}.", player=rival)
    if not match.is_dealt:
        return words.say("{player} challenges you.", player=rival)
    if _waits_for_viewer(match):
        return words.say("Your move against {player}, in round {number}.", player=rival, number=match.next_round)
    return words.say("Your game against {player}, in round {number}.", player=rival, number=match.next_round)
