"""A match as the message that players look at.

A board fits a phone's screen, and every board in play has about as many lines, so that Flip stays under the thumb.
tests/display/test_heights.py measures both.
"""

from bot.display import offers, results, rounds, stages
from bot.display.post import Button, Colour, Embed, Field, Post, Style, bold, join_lines, join_paragraphs, quote
from bot.display.rounds import Players, short_name
from bot.display.wording import MARKS, Wording, hand, mention, moment
from bot.models.match import Status, Unranked
from bot.models.views import MatchView
from engine import Round
from engine.cards import SEATS, Seat


def board(words: Wording, match: MatchView) -> Post:
    """The last settled round stays on show, and what has happened since is told beneath it."""
    if not match.is_dealt:
        return offers.offer(words, match)
    if match.status is not Status.PLAYING:
        return stages.on_stage(words, match, results.last_board(words, match))
    if match.last_round:
        headline = rounds.headline(words, match.last_round, match.players)
        table = rounds.round_embed(words, match.last_round, match.players)
    else:
        headline = words.say("The cards are dealt")
        table = _deal(words, match, headline)
    join = join_lines if words.pictures else join_paragraphs  # a picture leaves no room for blank lines
    description = join(
        table.description,
        _deck_rows(words, match.cards, match.chance, match.players),
        quote(join_lines(*_since_then(words, match), _wait(words, match))),
    )
    buttons = (
        Button(words.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN),
        Button(words.say("Auto"), "auto", (match.id,)),
        results.details_button(words, match),
    )
    return stages.on_stage(words, match, Post(headline, (table._replace(description=description),), buttons))


def first_board(words: Wording, match: MatchView) -> Post:
    """For a game in a place where its players are not yet looking."""
    present = [player for player in match.players if not player.erased]
    content = words.say("{players}, your game is dealt.", players=" ".join(map(mention, present)))
    if match.stage:
        content = join_lines(stages.heading(words, match.stage), " ".join(map(mention, present)))
    return board(words, match)._replace(content=content, pings=tuple(player.id for player in present))


def log_entry(words: Wording, played: Round, players: Players) -> Post:
    """What is left of a board once a newer one is live."""
    told = rounds.telling(words, played, players)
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


def _deal(words: Wording, match: MatchView, headline: str) -> Embed:
    first, second = (short_name(words, match.players, seat) for seat in SEATS)
    versus = bold(words.say("{first} against {second}", first=first, second=second))
    how_to_play = words.say("Both flip three cards a round.")
    if match.fixture:  # its pings name both players, and need the room
        description = join_lines(how_to_play, offers.short_terms(words, match))
    elif match.unranked is Unranked.DAILY_LIMIT:  # which the offer may not have said
        description = join_lines(how_to_play, offers.whether_ranked(words, match))
    else:
        description = join_lines(versus, how_to_play, offers.short_terms(words, match))
    left, right = (match.flipped_cards if match.flipped == seat else () for seat in SEATS)
    return Embed("🃏 " + headline, description, Colour.FELT, picture=rounds.deal_picture(words, (left, right)))


def _since_then(words: Wording, match: MatchView) -> list[str]:
    """Who has flipped and who is on Auto. With neither to tell, the next round's number keeps the line."""
    if all(match.timed_out):
        return ["⏰ " + words.say("Both timed out and are on Auto."), words.say("Press **Flip** to take over.")]
    people: tuple[Seat, ...] = (0,) if match.practice else SEATS
    rows = [_on_auto(words, match, seat) for seat in people if match.auto[seat]]
    if match.flipped is not None:
        named_above = match.auto[match.flipped]
        player = MARKS[match.flipped] if named_above else short_name(words, match.players, match.flipped)
        rows.append(words.say("{player} flips {cards}", player=player, cards=hand(match.flipped_cards)))
    return rows or [words.say("Next: round {number}", number=match.next_round)]


def _on_auto(words: Wording, match: MatchView, seat: Seat) -> str:
    player = short_name(words, match.players, seat)
    if match.timed_out[seat]:
        return "⏰ " + words.say("{player} is on Auto, as their time ran out.", player=player)
    return "🤖 " + words.say("{player} is on Auto.", player=player)


def _wait(words: Wording, match: MatchView) -> str:
    """Who is awaited, and what the clock will do when."""
    if match.wait_ends is None:
        return words.say("The game is playing itself.")
    if match.awaited is None:
        awaited = words.say("Waiting for both to flip")
    else:
        awaited = words.say("Waiting for {player}", player=short_name(words, match.players, match.awaited))
    when = moment(match.wait_ends)
    if match.private:
        deadline = words.say("There is no clock.")
    elif not match.on_turn_clock:
        deadline = words.say("I'll play it out {when}.", when=when)
    elif match.awaited is None:
        deadline = words.say("I'll flip for both {when}.", when=when)
    else:
        deadline = words.say("I'll flip for them {when}.", when=when)
    return join_lines(bold(awaited), deadline)
