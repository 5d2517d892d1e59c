"""The short messages around a board. Each public one is deleted once it is no longer true.

Those link to the channel and not to the live board, which may move while they are on show.
"""

from collections.abc import Callable

from bot.display.boards import board
from bot.display.endings import what_it_counts_for
from bot.display.modes import LEVELS
from bot.display.post import Colour, Embed, Post, bold, join_lines
from bot.display.proofs import commitment_field
from bot.display.wording import Wording, hand, mention, mentions, moment
from bot.languages import translatable
from bot.models.match import Status
from bot.models.modes import Mode
from bot.models.views import MatchView
from engine.cards import Seat, other

_ON_AUTO = {
    Mode.CLASSIC: translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, press **Flip** on"
        " [the board]({link}) or type `/flip`."
    ),
    Mode.TACTICS: translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, tap a card on [the board]({link})."
    ),
}


def first_flip(words: Wording, match: MatchView) -> Post:
    assert match.flipped is not None and match.wait_ends
    flipped, awaited = words.seat(match.players, match.flipped), words.seat(match.players, other(match.flipped))
    return Post(
        join_lines(
            words.say("{player} flips {cards}", player=flipped, cards=hand(match.flipped_cards)),
            words.say("Waiting for {player}. I'll flip for them {when}.", player=awaited, when=moment(match.wait_ends)),
        )
    )


def reminder(words: Wording, match: MatchView) -> Post:
    assert match.awaited is not None and match.wait_ends
    awaited = match.players[match.awaited]
    content = words.say(
        "{player}, it's your move. I'll make it for you {when}. [Go to the board]({link})",
        player=mention(awaited),
        when=moment(match.wait_ends),
        link=match.link_to(),
    )
    return Post("⏰ " + content, pings=(awaited.id,))


def put_on_auto(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    players = [match.players[seat] for seat in seats]
    content = words.say(_ON_AUTO[match.mode], player=mentions(players), link=match.link_to())
    return Post("🤖 " + content, pings=tuple(player.id for player in players))


def your_move(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    """The board gives the deadline, which moves when the other player does."""
    players = [match.players[seat] for seat in seats]
    content = words.say(
        "{player}, it's your move in round {number}. [Go to the board]({link})",
        player=mentions(players),
        number=match.next_round,
        link=match.link_to(),
    )
    warning = None
    if any(match.missed[seat] for seat in seats):
        warning = words.say("I played a missed turn. Whoever misses two in a row goes on Auto.")
    return Post(join_lines("🔔 " + content, warning), pings=tuple(player.id for player in players))


def game_over(words: Wording, match: MatchView, seats: tuple[Seat, ...]) -> Post:
    players = [match.players[seat] for seat in seats]
    content = words.say("{player}, your game is over.", player=mentions(players))
    return Post("🏁 " + content, pings=tuple(player.id for player in players))


def too_late(words: Wording, match: MatchView, live_id: int | None) -> Post:
    if match.status is Status.PLAYING:
        return Post(words.say("The game has moved on. [Go to the current board]({link})", link=match.link_to(live_id)))
    return Post(words.say("That game is over. [See how it ended]({link})", link=match.link_to(live_id)))


def spectators_copy(words: Wording, match: MatchView, live_id: int | None) -> Post:
    copy = board(words, match)
    pointer = words.say("Only you can see this copy. [Go to the current board]({link})", link=match.link_to(live_id))
    return copy._replace(content=join_lines(copy.content, pointer), buttons=())


def with_pointer(words: Wording, render: Callable[[Wording], Post], link: str | None) -> Post:
    """Whatever else they asked to see, somebody whose game is in another channel is told so."""
    post = render(words)
    if not link:
        return post
    pointer = words.say("You have a game in another channel. [Go to it]({link})", link=link)
    return post._replace(content=join_lines(post.content, pointer))


def signpost(words: Wording, match: MatchView) -> Post:
    """The offer of a game that has gone to a thread."""
    thread = match.link_to()
    if match.status is Status.PLAYING:
        # It stays true afterwards, since Discord may refuse to let an old message be edited.
        text = words.say("The game went to [its own thread]({link}).", link=thread)
    else:
        text = join_lines(
            bold(board(words, match).content),
            what_it_counts_for(words, match),
            words.say("[See the game]({link})", link=thread),
        )
    description = join_lines(words.versus(match.players), text)
    return Post(embeds=(Embed("", description, Colour.GREY, commitment_field(words, match.commitment)),))


def shared_result(words: Wording, match: MatchView) -> Post:
    result = board(words, match)
    shared = words.say("{player} played me.", player=words.name(match.challenger))
    if match.level:
        shared = words.say(
            "{player} played me at {level} level.",
            player=words.name(match.challenger),
            level=words.say(LEVELS[match.level]),
        )
    return result._replace(content=f"{shared} {result.content}", buttons=())


def cleared(words: Wording, count: int) -> Post:
    return Post("🛑 " + words.plural("I closed {n} challenge.", "I closed {n} challenges.", count))
