"""The short messages around a board. Each public one is deleted once it is no longer true.

A public one links to the channel and not to the live board, which may move while the notice is on show.
"""

from bot.core.post import Colour, Embed, Post, Render, bold, join_lines
from bot.core.wording import Wording, hand, mention, mentions
from bot.games.boards import challenges, last_board, rounds
from bot.games.boards.board import board, clock_warning, when_time_is_up, whose_move
from bot.games.boards.endings import caveat
from bot.games.boards.modes import BOARDS
from bot.games.boards.proofs import code_footer
from bot.games.model.match import Status
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import SEATS, Seat, other

_MOST_TOLD = 4  # of the rounds that a board missed


def first_flip(words: Wording, match: MatchView) -> Post:
    """Return the notice that one player has flipped these cards, and that the other is awaited."""
    assert match.flipped is not None
    flipped = words.say(
        "{player} flips {cards}", player=words.seat(match.players, match.flipped), cards=hand(match.flipped_cards)
    )
    return Post(join_lines(flipped, whose_move(words, match)))


def reminder(words: Wording, match: MatchView) -> Post:
    """Return the ping for whoever is to move, before their time runs out."""
    if match.absent or match.is_deserted:
        return _last_call(words, match)
    assert match.only_seat_to_move is not None
    awaited = match.players[match.only_seat_to_move]
    content = words.say(
        "{player}, it's your move. If you don't make it, I will {when}. [Go to the board]({link})",
        player=mention(awaited),
        when=when_time_is_up(words, match),
        link=match.place.link(),
    )
    return Post("⏰ " + content, pings=(awaited.id,))


def _last_call(words: Wording, match: MatchView) -> Post:
    """Return the ping for players who have not come or have both left, before the game ends without them."""
    seats = match.absent or SEATS
    players = [match.players[seat] for seat in seats]
    blanks = {"player": mentions(players), "link": match.place.link()}
    if match.absent:
        call = words.say("{player}, please make your first move on [the board]({link}).", **blanks)
    else:
        call = words.say("{player}, one of you must move on [the board]({link}).", **blanks)
    return Post(join_lines("⏰ " + call, clock_warning(words, match)), pings=tuple(player.id for player in players))


def put_on_auto(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    """Return the ping that tells these seats that their time ran out, and how to come off Auto."""
    players = [match.players[seat] for seat in seats]
    content = words.say(BOARDS[match.terms.mode].on_auto, player=mentions(players), link=match.place.link())
    return Post("🤖 " + content, pings=tuple(player.id for player in players))


def your_move(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    """Return a slow game's ping for these seats to move.

    It leaves the deadline to the board, since the deadline moves when the other player does.
    """
    players = [match.players[seat] for seat in seats]
    content = words.say(
        "{player}, it's your move in round {number}. [Go to the board]({link})",
        player=mentions(players),
        number=match.next_round,
        link=match.place.link(),
    )
    warning = None
    if any(match.seats[seat].missed for seat in seats):
        warning = words.say("I played a missed turn. Whoever misses two in a row goes on Auto.")
    return Post(join_lines("🔔 " + content, warning), pings=tuple(player.id for player in players))


def game_over(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    """Return the ping that tells these seats that their slow game is over."""
    players = [match.players[seat] for seat in seats]
    content = words.say("{player}, your game is over.", player=mentions(players))
    return Post("🏁 " + content, pings=tuple(player.id for player in players))


def game_has_begun(words: Wording, match: MatchView, seat: Seat) -> Post:
    """Return the ping that tells this seat that their game has begun, and against whom."""
    player = match.players[seat]
    rival = words.name(match.players[other(seat)])
    content = words.say(
        "{player}, your game against {opponent} has begun. [Go to the board]({link})",
        player=mention(player),
        opponent=rival,
        link=match.place.link(),
    )
    return Post("🔔 " + content, pings=(player.id,))


def too_late(words: Wording, match: MatchView, live_id: int | None) -> Post:
    """Return the answer to a press on a board that is out of date, with a link to the live message `live_id`."""
    if match.status is Status.PLAYING:
        return Post(
            words.say("The game has moved on. [Go to the current board]({link})", link=match.place.link(live_id))
        )
    return Post(words.say("That game is over. [See how it ended]({link})", link=match.place.link(live_id)))


def go_to_board(words: Wording, match: MatchView, live_id: int | None) -> Post:
    """Return a link to the public board, as the answer to a step that was taken in private."""
    if match.status is Status.PLAYING:
        return Post(words.say("Your game is dealt. [Go to the board]({link})", link=match.place.link(live_id)))
    return too_late(words, match, live_id)


def open_challenge(words: Wording, challenge: ChallengeView) -> Post:
    """Return a private copy of a challenge, with only Accept, for somebody who typed `/flip` beneath it."""
    copy = challenges.invitation(words, challenge)
    text = words.say("You have no game here. To take up this challenge, press **Accept**.")
    return copy._replace(content=join_lines(copy.content, text), buttons=copy.buttons[:1])


def spectators_copy(words: Wording, match: MatchView, live_id: int | None) -> Post:
    """Return a private copy of the board, with no buttons, and a link to the live message `live_id`."""
    copy = board(words, match)
    pointer = words.say("Only you can see this copy. [Go to the current board]({link})", link=match.place.link(live_id))
    return copy._replace(content=join_lines(copy.content, pointer), buttons=())


def with_pointer(words: Wording, render: Render, link: str) -> Post:
    """Return what `render` gives, and add that the viewer has a game in another channel."""
    post = render(words)
    pointer = words.say("You have a game in another channel. [Go to it]({link})", link=link)
    return post._replace(content=join_lines(post.content, pointer))


def thread_link(words: Wording, match: MatchView) -> Post:
    """Return what stands in a challenge's place once its game has gone to a thread: a link, and later the result."""
    thread = match.place.link()
    if match.status is Status.PLAYING:
        # These words stay true after the game, since Discord may refuse to let an old message be edited.
        content = words.say("The game went to [its own thread]({link}).", link=thread)
        counts_for = None
    else:
        content = f"{last_board.headline(words, match)} · " + words.say("[See the game]({link})", link=thread)
        counts_for = caveat(words, match)
    description = join_lines(words.versus(match.players), counts_for)
    return Post(content, (Embed("", description, Colour.GREY, footer=code_footer(words, match.commitment)),))


def shared_result(words: Wording, match: MatchView) -> Post:
    """Return the public copy of a private practice game's last board, with no buttons."""
    result = board(words, match)
    shared = words.say("{player} shares a practice game.", player=words.name(match.players[0]))
    return result._replace(content=join_lines(shared, result.content), buttons=())


def with_missed_rounds(words: Wording, render: Render, match: MatchView, last_shown: int) -> Post:
    """Return what `render` gives, with its text replaced by what happened while the board could not be edited.

    `last_shown` is the last round that the board showed. Only the latest few rounds after it are listed.
    """
    post = render(words)
    missed = match.story.rounds[last_shown:]
    heading = "⏩ " + words.plural(
        "I couldn't update this board, and {n} round was played meanwhile.",
        "I couldn't update this board, and {n} rounds were played meanwhile.",
        len(missed),
    )
    lines = [rounds.numbered_result(words, played, match.players) for played in missed[-_MOST_TOLD:]]
    if match.status is not Status.PLAYING:
        lines.append(bold(last_board.headline(words, match)))
    return post._replace(content=join_lines(heading, *lines))
