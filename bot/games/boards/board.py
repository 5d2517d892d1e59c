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
    """Return a match's board: a headline and at most four lines.

    The first line is in the message's plain text, for people who see no embeds.
    """
    post = _board_in_play(words, match) if match.status is Status.PLAYING else last_board(words, match)
    if match.heading:
        return post._replace(content=join_lines(post.content, match.heading(words)))
    return post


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
    result = rounds.result(words, played, players, kept)
    if played.wars:
        result = join_sentences("⚔️", result)
    return Post(f"{number} {opening} · {result}")


def _board_in_play(words: Wording, match: MatchView) -> Post:
    """Return the board of a match that is not over: its table, the decks, the outlook and whose move it is."""
    table = BOARDS[match.terms.mode].table(words, match)
    last_round = match.last_round
    if not last_round:
        outlook = words.say("Higher total wins; equal ranks mean war.")
    elif match.origin.day:  # the daily deal is played for a score, and not for a win
        outlook = ""
    else:
        outlook = rounds.favourite(words, match.cards, match.chance)
    lines = join_lines(
        rounds.decks(words, match.players, match.cards),
        " · ".join(filter(None, [outlook, table.warning])),
        whose_move(words, match),
    )
    colour = rounds.colour(last_round) if last_round else Colour.FELT
    embed = rounds.scene(words, lines, colour, table.picture, table.cards)
    headline = table.headline or _opening_headline(words, match)
    content = join_lines(bold(headline), _first_line(words, match, shows_last_round=table.shows_last_round))
    return Post(content, (embed,), _buttons(words, match))


def _opening_headline(words: Wording, match: MatchView) -> str:
    """Return the headline of a board on which nothing has happened yet."""
    if match.origin.day:
        return f"{daily.title(words, match.origin.day)} · {words.say('One attempt.')}"
    return "🃏 " + words.say("The cards are dealt.")


def _first_line(words: Wording, match: MatchView, *, shows_last_round: bool) -> str:
    """Return the last round's result, which stays until the next is settled, or before any, what is played for."""
    if not match.last_round:
        if match.origin.day:  # its heading says what the stars take
            return ""
        return "🎯 " + join_sentences(_goal(words, match), _whether_ranked(words, match))
    if shows_last_round:
        return rounds.result(words, match.last_round, match.players, match.last_kept)
    # A war's own picture has shown the kept cards, and its line is long enough without them.
    kept = NOTHING_KEPT if match.last_round.wars and words.pictures else match.last_kept
    return rounds.numbered_result(words, match.last_round, match.players, kept)


def _goal(words: Wording, match: MatchView) -> str:
    """Say how the game is won."""
    if limit := match.terms.round_limit:
        return words.plural("Most cards after {n} round wins.", "Most cards after {n} rounds wins.", limit)
    return words.say("Whoever runs out of cards loses.")


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Return the buttons of a board in play: the mode's own, and then the rest, in its last row or a new one."""
    mode_board = BOARDS[match.terms.mode]
    mode_buttons = mode_board.buttons(words, match)
    last_row = max(button.row or 0 for button in mode_buttons)
    if mode_board.has_own_rows:
        last_row += 1
    other_buttons = [button._replace(row=last_row) for button in _other_buttons(words, match)]
    return *mode_buttons, *other_buttons


def _other_buttons(words: Wording, match: MatchView) -> list[Button]:
    """Return the buttons that are the same in every mode: Details, and where they apply, Auto and Resign."""
    details = proofs.details_button(words, match.id)
    if match.origin.day:  # with Auto, one slip of the thumb would spend the day's attempt
        return [details]
    buttons = [Button(words.say("Auto"), "auto", (match.id,)), details]
    # A friend who has not installed the bot cannot type /resign.
    if match.place.is_outside_servers and not match.place.is_private:
        buttons.append(Button(words.say("Resign"), "resign", (match.id,)))
    return buttons


def _whether_ranked(words: Wording, match: MatchView) -> str:
    """Say whether the match is ranked, and why not if the reason is one that its challenge may not have given."""
    if match.origin.unranked is Unranked.DAILY_LIMIT:
        return words.say("Unranked: over {number} today.", number=RANKED_GAMES_A_DAY)
    if match.origin.unranked:
        return words.say("Unranked.")
    return words.say("Ranked.")


def whose_move(words: Wording, match: MatchView) -> str:
    """Return a board's last line: whose move it is, and what the clock will do if it does not come."""
    mode_board = BOARDS[match.terms.mode]
    if not match.to_move:
        return "🤖 " + join_sentences(words.say("Both are on Auto."), words.say(mode_board.how_to_take_over))
    reason = _why_one_is_awaited(words, match)
    seat = match.only_seat_to_move
    if seat is None:  # both are to move
        player = None
    elif reason:  # their emoji alone, since the reason and a name would take one more line on a phone
        player = MARKS[seat]
    else:
        player = short_name(words, match.players, seat)
    prompt = mode_board.prompt(words, match, player)
    return "⏳ " + join_sentences(reason, prompt, clock_warning(words, match))


def clock_warning(words: Wording, match: MatchView) -> str | None:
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
    """Say when the match's present wait ends, as a Discord timestamp."""
    assert match.wait_ends is not None
    return words.deadline(match.wait_ends, match.wait_seconds)


def _why_one_is_awaited(words: Wording, match: MatchView) -> str | None:
    """Say why only one player is awaited, unless the headline does: the other has chosen, or is on Auto."""
    if match.flipped is not None and not match.flipped_cards and not match.seats[match.flipped].auto:
        return words.say("{player} has chosen.", player=MARKS[match.flipped])
    if match.origin.is_against_bot:
        return None
    for seat in SEATS:
        if match.seats[seat].auto:
            return words.say("{player} is on Auto.", player=MARKS[seat])
    return None
