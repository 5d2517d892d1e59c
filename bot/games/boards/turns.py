"""A board's last line: whose move it is, and what the clock will do when."""

from bot.core.post import join_sentences
from bot.core.wording import MARKS, Wording
from bot.games.boards.modes import BOARDS
from bot.games.boards.rounds import short_name
from bot.games.model.visible import MatchView
from engine.cards import SEATS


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
