"""One settled round in words: what decided it, who takes what, how the decks stand, and every card of it."""

from bot.core.names import told_apart
from bot.core.people import Players
from bot.core.post import Colour, Embed, Picture, bold, join_lines, join_paragraphs
from bot.core.wording import MARKS, Wording, hand
from bot.games import pictures
from bot.games.model.play import NOTHING_KEPT, Clash, Kept
from engine.cards import SEATS, Seat, higher, other
from engine.round import Hand, Result, Round, War

# So that a line of a board stays short on a phone:
_LONGEST_NAME = 12
_LONGEST_PAIR_OF_NAMES = 16


def short_name(words: Wording, players: Players, seat: Seat) -> str:
    """Return a seat's coloured mark and its player's name, shortened to fit a board."""
    return f"{MARKS[seat]} {unmarked_name(words, players, seat)}"


def unmarked_name(words: Wording, players: Players, seat: Seat, longest: int = _LONGEST_NAME) -> str:
    """Return a player's name, shortened so that it still differs from their opponent's."""
    if players[seat].erased or words.anonymous:  # the bot's own words stand in for the name
        return words.name(players[seat])
    return words.name(told_apart(players, longest)[seat], longest)


def numbered(words: Wording, number: int, limit: int | None = None) -> str:
    """Return "Round 3", or with a round limit, "Round 3 of 20"."""
    if limit:
        return words.say("Round {number} of {last}", number=number, last=limit)
    return words.say("Round {number}", number=number)


def headline(words: Wording, played: Round, limit: int | None = None) -> str:
    """Return a round's headline, which names its wars and ties, and not its winner."""
    if not played.wars:
        return numbered(words, played.number, limit)
    wars = clash_headline(words, Clash.of(played), limit)
    ties = [battle for war in played.wars for battle in war.battles if battle.winner is None]
    if not ties:
        return wars
    return f"{wars} {words.plural('{n} tie!', '{n} ties!', len(ties))}"


def clash_headline(words: Wording, clash: Clash, limit: int | None) -> str:
    """Return the headline of a round with one, two or three wars, which gives nothing of their result away."""
    number = numbered(words, clash.number, limit)
    if len(clash.pairs) == 1:
        return "⚔️ " + words.say(
            "{round}: war of {ranks}!", round=number, ranks=words.ranks(clash.pairs[0][0].card.rank)
        )
    if len(clash.pairs) == 2:
        return "⚔️ " + words.say("{round}: double war!", round=number)
    return "⚔️ " + words.say("{round}: triple war!", round=number)


def result(words: Wording, played: Round, players: Players, kept: Kept = NOTHING_KEPT) -> str:
    """Say in one line what decided a round, who takes how many cards, how many fell, and what was kept back."""
    parts = [_decision(words, played, players)]
    if played.casualties:
        parts.append("💀\u00a0" + words.plural("{n} falls", "{n} fall", len(played.casualties)))
    kept_cards = [f"{MARKS[seat]}\u00a0{hand([card])}" for seat, card in enumerate(kept) if card]
    if kept_cards:
        parts.append(words.say("kept {cards}", cards=" ".join(kept_cards)))
    return " · ".join(parts)


def headline_and_result(words: Wording, played: Round, players: Players, kept: Kept, limit: int | None = None) -> str:
    return join_lines(bold(headline(words, played, limit)), result(words, played, players, kept))


def numbered_result(words: Wording, played: Round, players: Players, kept: Kept = NOTHING_KEPT) -> str:
    """Return the result with its round's number, for a board whose headline is about something else."""
    return words.say(
        "{round}: {result}", round=numbered(words, played.number), result=result(words, played, players, kept)
    )


def decks(words: Wording, players: Players, cards: tuple[int, int]) -> str:
    """Say how many cards each player has. If one name is short, the other may take the room that it leaves."""
    shorter = min(len(words.short_name(player, _LONGEST_NAME)) for player in players)
    longest = _LONGEST_PAIR_OF_NAMES - min(shorter, _LONGEST_PAIR_OF_NAMES // 2)
    first, second = (
        f"{MARKS[seat]} {unmarked_name(words, players, seat, longest)} **{cards[seat]}**" for seat in SEATS
    )
    return words.say("{first} · {second} cards", first=first, second=second)


def favourite(words: Wording, cards: tuple[int, int], first_seats_chance: float) -> str:
    """Say who is likelier to win and how likely, and that it is on stronger cards if they do not have more."""
    seat = 1 if first_seats_chance < 0.5 else 0
    chance = max(first_seats_chance, 1 - first_seats_chance)
    if round(chance, 2) == 0.5:
        return words.say("The chances are even.")
    if cards[seat] > cards[other(seat)]:
        return words.say("{player} {chance} to win", player=MARKS[seat], chance=words.percent(chance))
    return words.say("{player} {chance} to win, on stronger cards", player=MARKS[seat], chance=words.percent(chance))


def colour(played: Round) -> int:
    """Return the colour of a round's embed: its winner's, or one for a split or for no winner."""
    if played.winner is None:
        return Colour.SPLIT if played.result is Result.SPLIT else Colour.GREY
    return Colour.BLUE if played.winner == 0 else Colour.ORANGE


def scene(words: Wording, lines: str, colour: int, picture: Picture | None, cards: str | None = None) -> Embed:
    """Return a board's lines above its picture, or with pictures off, above its cards as text."""
    if words.pictures:
        return Embed("", lines, colour, picture=picture)
    return Embed("", join_paragraphs(lines, cards), colour)


def round_scene(words: Wording, played: Round, players: Players, kept: Kept, *more_lines: str | None) -> Embed:
    """Return a settled round as a board shows it, with both decks and then any more lines."""
    lines = join_lines(decks(words, players, played.cards), *more_lines)
    picture = pictures.round_picture(words, players, played, kept)
    cards = None if words.pictures else card_by_card(words, played)
    return scene(words, lines, colour(played), picture, cards)


def _decision(words: Wording, played: Round, players: Players) -> str:
    """Say what decided a round, and who takes how many cards."""
    if played.result is Result.UNFINISHED:
        return _shortage(words, played, players)
    if played.result is Result.STALEMATE:
        return words.say("Stalemate at **{total}** each: both take back 3", total=played.totals[0])
    if played.winner is None:
        first, second = (_share_of_a_split(words, played, war) for war in played.wars)
        return words.say("Split: {first}; {second}", first=first, second=second)
    winner = played.winner
    blanks = {"player": short_name(words, players, winner), "number": len(played.taken[winner])}
    if len(played.wars) > 1:
        scores = ", ".join(_score(war, winner) for war in played.wars)
        if any(war.winner != winner for war in played.wars):
            return words.say("{player} wins 2 of 3 ({score}), takes {number}", score=scores, **blanks)
        return words.say("{player} wins {score} and takes {number}", score=scores, **blanks)
    totals = played.wars[0].battles[-1].totals if played.wars else played.totals
    low, high = sorted(totals)
    return words.say("{player} wins **{high}** to **{low}** and takes {number}", high=high, low=low, **blanks)


def _share_of_a_split(words: Wording, played: Round, war: War) -> str:
    """Say who won this war of a split round, by what totals, and how many cards they take."""
    seat = war.winner
    assert seat is not None
    number = len(played.taken[seat])
    return words.say("{player} {score}, takes {number}", player=MARKS[seat], score=_score(war, seat), number=number)


def _score(war: War, seat: Seat) -> str:
    """Return the totals that decided a war, that seat's first."""
    totals = war.battles[-1].totals
    return f"**{totals[seat]}–{totals[other(seat)]}**"


def _shortage(words: Wording, played: Round, players: Players) -> str:
    """Say how many cards an unfinished war needed, and how many the player who ran short has.

    Both numbers include the cards on the table, so that the second is the size of the deck on show.
    """
    rank = next(war.rank for war in played.wars if war.winner is None)
    blanks = {"ranks": words.ranks(rank), "needed": played.cards_needed, "held": min(played.cards)}
    ahead = higher(played.cards)
    if ahead is None:
        return "⚔️ " + words.say("War of {ranks}: each needs **{needed}**, has **{held}**", **blanks)
    player = short_name(words, players, other(ahead))
    return "⚔️ " + words.say("War of {ranks}: {player} needs **{needed}**, has **{held}**", player=player, **blanks)


def card_by_card(words: Wording, played: Round) -> str:
    """Return every card of a settled round as text, for Details and for a board without its picture."""
    if not played.wars:
        return _contest(played.opening, played.totals)
    turned_over = played.result is not Result.UNFINISHED
    wars = [_war_as_text(words, war, turned_over=turned_over) for war in played.wars]
    return join_paragraphs(join_lines(*_rows(played.opening)), *wars, _casualties_as_text(words, played))


def _war_as_text(words: Wording, war: War, *, turned_over: bool) -> str:
    """Return each battle of a war, with its face-down cards too if they were `turned_over`."""
    rows = ["⚔️ " + words.say("**War** over {cards}", cards=_cards(war.pair))]
    for battle in war.battles:
        rows.append(_contest(battle.up, battle.totals))
        if turned_over:
            rows += [words.say("Face down, then turned over:"), " ".join(_rows(battle.down))]
        if battle.winner is None:
            rows.append("🔁 " + words.say("Tied, so the war goes on."))
    if war.winner is None:
        rows.append(words.say("Too few cards to fight it."))
    return join_lines(*rows)


def _casualties_as_text(words: Wording, played: Round) -> str | None:
    """Return how many cards fell in a round, and those cards by rank, or None if none fell."""
    if not played.casualties:
        return None
    fallen = [laid.card for laid in played.casualties]
    ranks = sorted({card.rank for card in fallen}, reverse=True)
    sets = [hand([card for card in fallen if card.rank == rank]) for rank in ranks]
    return join_lines("💀 " + words.plural("**{n} casualty**", "**{n} casualties**", len(fallen)), " ".join(sets))


def _contest(hands: tuple[Hand, Hand], totals: tuple[int, int]) -> str:
    """Return each seat's cards and their total on a line, with a tick by the higher total."""
    rows = _rows(hands)
    winner = higher(totals)
    for seat in SEATS:
        if seat == winner:
            rows[seat] += f" = **{totals[seat]}** ✅"
        else:
            rows[seat] += f" = {totals[seat]}"
    return join_lines(*rows)


def _rows(hands: tuple[Hand, Hand]) -> list[str]:
    """Return a line for each seat: its mark, and its cards."""
    return [f"{MARKS[seat]} {_cards(hands[seat])}" for seat in SEATS]


def _cards(cards: Hand) -> str:
    return hand([laid.card for laid in cards])
