"""A match as the message that players look at.

A board fits a phone's screen, and every board in play has about as many lines, so that Flip stays under the thumb.
tests/display/test_heights.py measures both.
"""

from collections.abc import Callable
from typing import NamedTuple

from bot.display import classic, daily, offers, proofs, results, rounds, stages, tactics
from bot.display.post import Button, Embed, Field, Post, join_lines, join_paragraphs, quote
from bot.display.rounds import Players, short_name
from bot.display.wording import Wording, mentions
from bot.models.match import Status
from bot.models.modes import Mode
from bot.models.play import Kept
from bot.models.terms import Unranked
from bot.models.views import MatchView
from engine import Round
from engine.cards import SEATS


class _Layout(NamedTuple):
    """The parts of a board in play that depend on its mode."""

    deal: Callable[[Wording, MatchView, str, str], Embed]
    last_round: Callable[[Wording, MatchView], Embed]
    situation: Callable[[Wording, MatchView], str]
    moves: Callable[[Wording, MatchView], list[Button]]
    last_row: int  # for Auto and Details


_LAYOUTS = {
    Mode.CLASSIC: _Layout(classic.deal_embed, classic.round_embed, classic.situation, classic.buttons, last_row=0),
    Mode.TACTICS: _Layout(tactics.deal_embed, tactics.round_embed, tactics.situation, tactics.buttons, last_row=2),
}


def board(words: Wording, match: MatchView) -> Post:
    """The last settled round stays on show, and what has happened since is told beneath it."""
    if not match.is_dealt:
        return offers.offer(words, match)
    if match.status is not Status.PLAYING:
        return stages.on_stage(words, match, results.last_board(words, match))
    layout = _LAYOUTS[match.mode]
    if match.last_round:
        headline = rounds.headline(words, match.last_round, match.players)
        table = layout.last_round(words, match)
    else:
        headline = daily.title(words, match.day) if match.day else words.say("The cards are dealt")
        table = layout.deal(words, match, headline, _terms(words, match))
    join = join_lines if words.pictures else join_paragraphs  # a picture leaves no room for blank lines
    shows_commitment = match.day and not match.last_round  # in the place of two decks that are still equal
    description = join(
        table.description,
        None if shows_commitment else _deck_rows(words, match.cards, match.chance, match.players),
        quote(layout.situation(words, match)),
    )
    others = [button._replace(row=layout.last_row) for button in _other_buttons(words, match)]
    buttons = (*layout.moves(words, match), *others)
    return stages.on_stage(words, match, Post(headline, (table._replace(description=description),), buttons))


def first_board(words: Wording, match: MatchView) -> Post:
    """For a game in a place where its players are not yet looking."""
    present = [player for player in match.players if not player.erased]
    if match.stage:
        content = join_lines(stages.heading(words, match.stage), mentions(present))
    else:
        content = words.say("{players}, your game is dealt.", players=mentions(present))
    return board(words, match)._replace(content=content, pings=tuple(player.id for player in present))


def log_entry(words: Wording, played: Round, players: Players, kept: Kept) -> Post:
    """What is left of a board once a newer one is live."""
    told = rounds.telling(words, played, players, kept)
    return Post(embeds=(Embed(rounds.title(words, played), told, rounds.colour(played)),))


def decks(words: Wording, sizes: tuple[int, int], first: float, players: Players) -> Field:
    return Field(words.say("Decks"), _deck_rows(words, sizes, first, players))


def _deck_rows(words: Wording, sizes: tuple[int, int], first: float, players: Players) -> str:
    """With a long name a row fills its line, so a translation may have to write 🏆 for "to win"."""
    chances = first, 1 - first
    rows = [
        words.plural(
            "{player}: **{n}** card, {chance} to win",
            "{player}: **{n}** cards, {chance} to win",
            sizes[seat],
            player=short_name(words, players, seat),
            chance=words.percent(chances[seat]),
        )
        for seat in SEATS
    ]
    return join_lines(*rows)


def _other_buttons(words: Wording, match: MatchView) -> list[Button]:
    details = results.details_button(words, match)
    if match.day:  # with Auto, one slip of the thumb would spend the day's attempt
        return [details]
    buttons = [Button(words.say("Auto"), "auto", (match.id,)), details]
    if match.outside_servers and not match.private:  # a friend who has not installed the bot cannot type /resign
        buttons.append(Button(words.say("Resign"), "resign", (match.id,)))
    return buttons


def _terms(words: Wording, match: MatchView) -> str:
    if match.day:  # there was no challenge to show the commitment
        code = [join_lines(field.name, field.value) for field in proofs.commitment_field(words, match.commitment)]
        return join_lines(offers.short_terms(words, match), *code)
    if match.unranked is Unranked.DAILY_LIMIT and not match.fixture:  # which the offer may not have said
        return offers.whether_ranked(words, match)
    return offers.short_terms(words, match)
