"""One settled round in a few words: who took what, and why. It only retells the engine's record."""

from functools import partial

from bot.display import pictures
from bot.display.card_by_card import card_by_card
from bot.display.post import Colour, Embed, Picture, bold, join_lines, join_paragraphs, join_sentences
from bot.display.wording import MARKS, Wording, faces, hand
from bot.models.people import Person
from bot.models.play import NOTHING_KEPT, Kept
from engine import Result, Round
from engine.cards import SEATS, Deck, Seat, other, rank_name
from engine.round import BATTLE
from engine.rules import SET

Players = tuple[Person, Person]

_LONGEST_NAME = 12  # so that a line of a board stays one line on a phone


def short_name(words: Wording, players: Players, seat: Seat) -> str:
    player = players[seat]
    shown_whole = player.erased or words.anonymous  # the bot's own words, which stand in for the name
    return words.seat(players, seat) if shown_whole else f"{MARKS[seat]} {words.name(player, _LONGEST_NAME)}"


def round_embed(words: Wording, played: Round, players: Players, kept: Kept, *, with_headline: bool = True) -> Embed:
    """The cards are in the picture, or else in the text."""
    told = telling(words, played, players, kept) if with_headline else account(words, played, players, kept)
    if not words.pictures:
        return Embed(title(words, played), join_paragraphs(told, card_by_card(words, played)), colour(played))
    return Embed(title(words, played), told, colour(played), picture=table_picture(words, played, kept))


def telling(words: Wording, played: Round, players: Players, kept: Kept = NOTHING_KEPT) -> str:
    return join_lines(bold(headline(words, played, players)), account(words, played, players, kept))


def account(words: Wording, played: Round, players: Players, kept: Kept) -> str:
    return join_lines(reserves(words, played, kept), reason(words, played, players))


def reserves(words: Wording, played: Round, kept: Kept) -> str | None:
    """What each kept back, and what came of it."""
    named = [f"{MARKS[seat]} {hand([card])}" for seat, card in enumerate(kept) if card]
    if not named:
        return None
    cards = " ".join(named)
    if not played.wars:
        return words.plural("Kept {cards}: it returns.", "Kept {cards}: both return.", len(named), cards=cards)
    if played.wars[0].battles:
        return words.say("Kept {cards}: both fought.", cards=cards)
    return words.say("Kept {cards}.", cards=cards)


def title(words: Wording, played: Round) -> str:
    number = words.say("Round {number}", number=played.number)
    kind = _kind(words, played)
    return f"{number} · {kind}" if kind else number


def colour(played: Round) -> int:
    if played.winner is None:
        return Colour.SPLIT if played.result is Result.SPLIT else Colour.GREY
    return Colour.WAR if played.wars else (Colour.BLUE, Colour.ORANGE)[played.winner]


def headline(words: Wording, played: Round, players: Players) -> str:
    if played.winner is not None:
        taker, taken = short_name(words, players, played.winner), len(played.taken[played.winner])
        return words.plural("{player} takes {n} card", "{player} takes {n} cards", taken, player=taker)
    if played.result is Result.SPLIT:
        # Two names would not fit the line, so they are left to the reason.
        return words.say(
            "Split: {first} takes {left}, {second} takes {right}",
            first=MARKS[0],
            left=len(played.taken[0]),
            second=MARKS[1],
            right=len(played.taken[1]),
        )
    if played.result is Result.STALEMATE:
        return words.say("Nobody wins the round")
    return words.say("Too few cards for the war")


def reason(words: Wording, played: Round, players: Players) -> str:
    if played.result is Result.UNFINISHED:
        return _shortage(words, played, players)
    if played.wars:
        return join_lines(
            join_sentences(_wars(words, played, players), _ties(words, played)), _casualties(words, played)
        )
    if played.winner is None:
        return words.say("No ranks match and both total {total}, so each keeps their cards.", total=played.totals[0])
    score = _score(played.totals, played.winner)
    return words.say("No ranks match, so the higher total wins, {score}.", score=score)


def table_picture(words: Wording, played: Round, kept: Kept = NOTHING_KEPT) -> Picture:
    left, right = (faces([laid.card for laid in cards]) for cards in played.opening)
    totals = [battle.totals for war in played.wars for battle in war.battles]
    if played.wars and not totals:
        alt = words.say("{left} against {right}, with too few cards for the war.", left=left, right=right)
    else:
        scores = ", ".join([_score(each, 0) for each in totals or [played.totals]])
        alt = words.say("{left} against {right}. Deciding totals: {scores}.", left=left, right=right, scores=scores)
    return Picture("table.png", partial(pictures.draw_round, played, kept != NOTHING_KEPT), alt)


def deal_picture(words: Wording, flipped: tuple[Deck, Deck] = ((), ())) -> Picture:
    alt = words.say("The table before the first round. Each player holds 52 cards.")
    return Picture("table.png", partial(pictures.draw_deal, flipped), alt)


def _kind(words: Wording, played: Round) -> str | None:
    if played.result is Result.STALEMATE:
        return "🤝 " + words.say("Stalemate")
    if played.result is Result.SPLIT:
        return "↔️ " + words.say("Split")
    if played.result is Result.UNFINISHED:
        is_drawn = played.cards[0] == played.cards[1]
        return None if is_drawn else "🥊 " + words.say("Knockout")
    match len(played.wars):
        case 1:
            return "⚔️ " + words.say("War")
        case 2:
            return "⚔️ " + words.say("Double war")
        case 3:
            return "⚔️ " + words.say("Triple war")
    return None


def _wars(words: Wording, played: Round, players: Players) -> str:
    if played.winner is None:
        return _split(words, played, players)
    won = _scores_won(played, played.winner)
    if len(played.wars) == 1:
        rank = rank_name(played.wars[0].rank)
        return words.say("Both flip **{rank}**: a war, won {score}.", rank=rank, score=won[0])
    if len(played.wars) == 2:
        return words.say("Both wars are won, {first} and {second}.", first=won[0], second=won[1])
    if len(won) == 2:
        return words.say("Two of three are won, {first} and {second}.", first=won[0], second=won[1])
    return words.say("All three are won: {first}, {second} and {third}.", first=won[0], second=won[1], third=won[2])


def _split(words: Wording, played: Round, players: Players) -> str:
    [first], [second] = _scores_won(played, 0), _scores_won(played, 1)
    # The sentence about ties needs the room that the names would take.
    player, rival = MARKS if _count_ties(played) else [short_name(words, players, seat) for seat in SEATS]
    return words.say(
        "{player} wins a war {first}, {rival} the other {second}.",
        player=player,
        first=first,
        rival=rival,
        second=second,
    )


def _ties(words: Wording, played: Round) -> str | None:
    ties = _count_ties(played)
    return words.plural("{n} tie came first.", "{n} ties came first.", ties) if ties else None


def _count_ties(played: Round) -> int:
    return sum([len(war.battles) - 1 for war in played.wars])


def _casualties(words: Wording, played: Round) -> str:
    fallen = len(played.casualties)
    if not fallen:
        return words.say("No casualties.")
    return "💀 " + words.plural(
        "{cards} fall as three of a kind.", "{cards} fall as threes of a kind.", fallen // SET, cards=fallen
    )


def _shortage(words: Wording, played: Round, players: Players) -> str:
    """It counts as the picture does: the cards in hand when the war called for six more."""
    in_hand = [cards - played.depth for cards in played.cards]
    fewer, more = sorted(in_hand)
    if fewer == more:
        return words.say("A war needs six more cards from each, and both had only {held}.", held=fewer)
    loser = short_name(words, players, 0 if in_hand[0] == fewer else 1)
    if more < BATTLE:
        return words.say(
            "A war needs six more cards from each. Both were short, and {player} had fewer: {fewer} against {more}.",
            player=loser,
            fewer=fewer,
            more=more,
        )
    if not fewer:
        return words.say("A war needs six more cards from each, and {player} had none.", player=loser)
    return words.say("A war needs six more cards from each, and {player} had only {held}.", player=loser, held=fewer)


def _scores_won(played: Round, seat: Seat) -> list[str]:
    return [_score(war.battles[-1].totals, seat) for war in played.wars if war.winner == seat]


def _score(totals: tuple[int, int], first: Seat) -> str:
    return f"{totals[first]}–{totals[other(first)]}"
