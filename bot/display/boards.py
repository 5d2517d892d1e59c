"""A match as the message that players look at."""

from functools import partial

from bot.display import offers, pictures, results
from bot.display.post import Button, Colour, Embed, Field, Picture, Post, Style, lines, paragraphs
from bot.display.rounds import Players, round_embed
from bot.display.voice import Voice, hand, link, mention, moment
from bot.models.deadlines import turn_ends
from bot.models.match import Match, Status
from engine import Game, chance
from engine.cards import SEATS, other


def board(voice: Voice, match: Match) -> Post:
    """The last settled round stays on show, and what has happened since is told beneath it."""
    if not match.is_dealt:
        return offers.offer(voice, match)
    last = match.play.last_round
    table = round_embed(voice, last, match.players) if last else _deal(voice, match)
    table = table._replace(footer="" if match.status is Status.VOID else _footer(voice, match))
    if match.status is not Status.PLAYING:
        return results.last_board(voice, match, table._replace(fields=(decks(voice, match.game, match.players),)))
    fields = (decks(voice, match.game, match.players), _next_round(voice, match))
    buttons = _flip_button(voice, match), Button(voice.say("Auto"), "auto", (match.id,))
    return Post(embeds=(table._replace(fields=(*fields, *table.fields)),), buttons=buttons)


def first_board(voice: Voice, match: Match) -> Post:
    """For a game that nobody asked for just now: a tournament's."""
    present = [player for player in match.players if not player.erased]
    content = voice.say("{players}, your game is dealt.", players=" ".join(map(mention, present)))
    return board(voice, match)._replace(content=content, pings=tuple(player.id for player in present))


def first_flip(voice: Voice, match: Match) -> Post:
    return Post(_waiting(voice, match), buttons=(_flip_button(voice, match),))


def reminder(voice: Voice, match: Match) -> Post:
    assert match.awaited is not None
    awaited = match.players[match.awaited]
    content = voice.say(
        "{player}, it's your flip. I'll flip for you {when}. [Go to the board]({link})",
        player=mention(awaited),
        when=moment(turn_ends(match)),
        link=_live_board(match),
    )
    return Post("⏰ " + content, pings=(awaited.id,))


def too_late(voice: Voice, match: Match) -> Post:
    if match.status is Status.PLAYING:
        return Post(voice.say("The game has moved on. [Go to the live board]({link})", link=_live_board(match)))
    return Post(voice.say("That game is over. [See how it ended]({link})", link=_live_board(match)))


def decks(voice: Voice, game: Game, players: Players) -> Field:
    first = chance(game)
    rows = []
    for seat, share in zip(SEATS, (first, 1 - first), strict=True):
        cards = voice.plural("**{n}** card", "**{n}** cards", game.cards[seat])
        rows.append(f"{voice.seat(players, seat)} · {cards} · {voice.percent(share)}")
    return Field(voice.say("Decks and chance to win"), lines(*rows))


def _deal(voice: Voice, match: Match) -> Embed:
    first, second = (match.game.opening(seat) if match.flipped == seat else () for seat in SEATS)
    alt = voice.say("The table before the first round. Each player holds 52 cards.")
    description = paragraphs(
        voice.versus(match.players),
        offers.terms(voice, match) if match.status is Status.PLAYING else None,
    )
    return Embed(
        "🃏 " + voice.say("The cards are dealt"),
        description,
        Colour.FELT,
        fields=offers.commitment_field(voice, match.secret),
        picture=Picture("table.png", partial(pictures.draw_deal, (first, second)), alt),
    )


def _next_round(voice: Voice, match: Match) -> Field:
    on_auto = [
        "🤖 " + voice.say("{player} is on Auto.", player=voice.seat(match.players, seat))
        for seat in SEATS
        if match.auto[seat] and not (match.practice and seat)
    ]
    if match.flipped is not None:
        state = _waiting(voice, match)
    elif all(match.auto):
        state = voice.say("The game is playing itself.")
    elif match.awaited is not None:
        state = voice.say("{player} to flip.", player=voice.seat(match.players, match.awaited))
    else:
        state = voice.say("Both to flip, in either order.")
    return Field(voice.say("Next: round {number}", number=match.next_round), lines(state, *on_auto))


def _waiting(voice: Voice, match: Match) -> str:
    assert match.flipped is not None
    return lines(
        voice.say(
            "{player} flips {cards}",
            player=voice.seat(match.players, match.flipped),
            cards=hand(match.game.opening(match.flipped)),
        ),
        voice.say(
            "Waiting for {player}. I'll flip for them {when}.",
            player=voice.seat(match.players, other(match.flipped)),
            when=moment(turn_ends(match)),
        ),
    )


def _footer(voice: Voice, match: Match) -> str:
    parts = [voice.say("Unranked") if match.unranked else voice.say("Ranked")]
    if match.round_limit:
        parts.append(voice.plural("limit of {n} round", "limit of {n} rounds", match.round_limit))
    return " · ".join(parts)


def _flip_button(voice: Voice, match: Match) -> Button:
    return Button(voice.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN)


def _live_board(match: Match) -> str:
    return link(match.guild_id, match.channel_id, match.message_id)
