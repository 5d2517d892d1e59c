"""A match as the message that players look at.

A board fits a phone's screen, and every board in play has about as many lines, so that Flip stays under the thumb.
tests/games/test_phone_heights.py measures both.
"""

from bot.core.people import Players
from bot.core.post import Button, Colour, Post, bold, join_lines, join_sentences
from bot.core.wording import MARKS, Wording, hand, mentions
from bot.games.boards import daily, proofs, rounds
from bot.games.boards.last_board import last_board
from bot.games.boards.modes import BOARDS
from bot.games.boards.rounds import short_name
from bot.games.model.match import Status
from bot.games.model.origin import RANKED_GAMES_A_DAY, Unranked
from bot.games.model.play import NOTHING_KEPT, Kept
from bot.games.model.visible import MatchView
from engine.cards import SEATS
from engine.round import Round


def board(words: Wording, match: MatchView) -> Post:
    """Return a headline and at most four lines. The first is in the plain text, for people who see no embeds."""
    post = _in_play(words, match) if match.status is Status.PLAYING else last_board(words, match)
    return post._replace(content=join_lines(post.content, match.heading(words))) if match.heading else post


def first_board(words: Wording, match: MatchView) -> Post:
    """Return the board with a ping in place of its headline, for a place where its players are not yet looking."""
    present = [player for player in match.players if not player.erased]
    if match.heading:
        call = join_lines(match.heading(words), mentions(present))
    else:
        call = words.say("{players}, your game is dealt.", players=mentions(present))
    if match.last_round or not match.heading:
        call = join_lines(call, _first_line(words, match, shows_last_round=False))
    return board(words, match)._replace(content=call, pings=tuple(player.id for player in present))


def interlude(words: Wording, match: MatchView) -> Post:
    """Return what stands in for the board for a moment, when a person's move has settled a round with a war."""
    return BOARDS[match.terms.mode].interlude(words, match, _buttons(words, match))


def log_entry(words: Wording, played: Round, players: Players, kept: Kept) -> Post:
    """Return the one line that is left of a board once a newer one is live: the opening cards, and the result."""
    number = bold(rounds.numbered(words, played.number))
    opening = " – ".join(hand(laid.card for laid in cards) for cards in played.opening)
    result = join_sentences("⚔️" if played.wars else None, rounds.result(words, played, players, kept))
    return Post(f"{number} {opening} · {result}")


def _in_play(words: Wording, match: MatchView) -> Post:
    table = BOARDS[match.terms.mode].table(words, match)
    last = match.last_round
    outlook = words.say("Higher total wins; equal ranks mean war.")
    if last:  # the daily deal is played for a score, and not for a win
        outlook = "" if match.origin.day else rounds.favourite(words, match.cards, match.chance)
    lines = join_lines(
        rounds.decks(words, match.players, match.cards),
        " · ".join(filter(None, [outlook, table.warning])),
        whose_move(words, match),
    )
    embed = rounds.scene(words, lines, rounds.colour(last) if last else Colour.FELT, table.picture, table.cards)
    headline = table.headline or _dealt(words, match)
    content = join_lines(bold(headline), _first_line(words, match, shows_last_round=table.shows_last_round))
    return Post(content, (embed,), _buttons(words, match))


def _dealt(words: Wording, match: MatchView) -> str:
    if match.origin.day:
        return f"{daily.title(words, match.origin.day)} · {words.say('One attempt.')}"
    return "🃏 " + words.say("The cards are dealt.")


def _first_line(words: Wording, match: MatchView, *, shows_last_round: bool) -> str:
    """Return the last round's result, which stays until the next is settled, or before any, what is played for."""
    if not match.last_round:
        if match.origin.day:  # its heading says what the stars take
            return ""
        return "🎯 " + join_sentences(_goal(words, match), _terms(words, match))
    if shows_last_round:
        return rounds.result(words, match.last_round, match.players, match.last_kept)
    # A war's own picture has shown the kept cards, and its line is long enough without them.
    kept = NOTHING_KEPT if match.last_round.wars and words.pictures else match.last_kept
    return rounds.numbered_result(words, match.last_round, match.players, kept)


def _goal(words: Wording, match: MatchView) -> str:
    if limit := match.terms.round_limit:
        return words.plural("Hold more cards after {n} round.", "Hold more cards after {n} rounds.", limit)
    return words.say("Whoever runs out of cards loses.")


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    mode_board = BOARDS[match.terms.mode]
    buttons = mode_board.buttons(words, match)
    last_row = max(button.row or 0 for button in buttons) + (1 if mode_board.has_own_rows else 0)
    return *buttons, *(button._replace(row=last_row) for button in _other_buttons(words, match))


def _other_buttons(words: Wording, match: MatchView) -> list[Button]:
    details = proofs.details_button(words, match.id)
    if match.origin.day:  # with Auto, one slip of the thumb would spend the day's attempt
        return [details]
    buttons = [Button(words.say("Auto"), "auto", (match.id,)), details]
    # A friend who has not installed the bot cannot type /resign.
    if match.place.is_outside_servers and not match.place.is_private:
        buttons.append(Button(words.say("Resign"), "resign", (match.id,)))
    return buttons


def _terms(words: Wording, match: MatchView) -> str:
    if match.origin.unranked is Unranked.DAILY_LIMIT:  # which the challenge may not have said
        return words.say("Unranked: over {number} today.", number=RANKED_GAMES_A_DAY)
    return words.say("Unranked.") if match.origin.unranked else words.say("Ranked.")


def whose_move(words: Wording, match: MatchView) -> str:
    mode_board = BOARDS[match.terms.mode]
    if not match.to_move:
        return "🤖 " + join_sentences(words.say("Both are on Auto."), words.say(mode_board.how_to_take_over))
    news = _news(words, match)
    awaited = None
    if match.awaited is not None:  # after any news, a name would take one more line on a phone
        awaited = MARKS[match.awaited] if news else short_name(words, match.players, match.awaited)
    return "⏳ " + join_sentences(news, mode_board.prompt(words, match, awaited), otherwise(words, match))


def otherwise(words: Wording, match: MatchView) -> str | None:
    """Say what the clock will do if the awaited move does not come. A private game has no clock."""
    if match.place.is_private:
        return None
    when = when_time_is_up(words, match)
    if match.is_deserted and not match.clock.reminded:
        return words.say("If not, I'll ping you {when}.", when=when)
    if match.absent and match.origin.is_in_tournament:
        return words.say("If not, it's a forfeit {when}.", when=when)
    if match.absent or match.is_deserted:
        return words.say("If not, I'll call it off {when}.", when=when)
    if match.on_turn_clock:
        return words.say("If not, I'll move {when}.", when=when)
    return words.say("If not, I'll play it out {when}.", when=when)


def when_time_is_up(words: Wording, match: MatchView) -> str:
    assert match.wait_ends is not None
    return words.deadline(match.wait_ends, match.wait_seconds)


def _news(words: Wording, match: MatchView) -> str | None:
    """Say why only one player is awaited, unless the headline does."""
    if match.flipped is not None and not match.flipped_cards and not match.seats[match.flipped].auto:
        return words.say("{player} has chosen.", player=MARKS[match.flipped])
    seat = next((seat for seat in SEATS if match.seats[seat].auto), None)
    if seat is None or match.origin.is_against_bot:
        return None
    return words.say("{player} is on Auto.", player=MARKS[seat])
