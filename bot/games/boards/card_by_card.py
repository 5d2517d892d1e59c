"""Every card of a settled round as text, for Details and for boards without a picture."""

from bot.core.post import join_lines, join_paragraphs
from bot.core.wording import MARKS, Wording, hand
from engine.cards import SEATS, higher
from engine.round import Hand, Result, Round, War


def card_by_card(words: Wording, played: Round) -> str:
    if not played.wars:
        return _contest(played.opening, played.totals)
    turned_over = played.result is not Result.UNFINISHED
    wars = [_war(words, war, turned_over=turned_over) for war in played.wars]
    return join_paragraphs(join_lines(*_rows(played.opening)), *wars, _casualties(words, played))


def _war(words: Wording, war: War, *, turned_over: bool) -> str:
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


def _casualties(words: Wording, played: Round) -> str | None:
    if not played.casualties:
        return None
    fallen = [laid.card for laid in played.casualties]
    ranks = sorted({card.rank for card in fallen}, reverse=True)
    sets = [hand([card for card in fallen if card.rank == rank]) for rank in ranks]
    return join_lines("💀 " + words.plural("**{n} casualty**", "**{n} casualties**", len(fallen)), " ".join(sets))


def _contest(hands: tuple[Hand, Hand], totals: tuple[int, int]) -> str:
    rows, winner = _rows(hands), higher(totals)
    for seat in SEATS:
        rows[seat] += f" = **{totals[seat]}** ✅" if seat == winner else f" = {totals[seat]}"
    return join_lines(*rows)


def _rows(hands: tuple[Hand, Hand]) -> list[str]:
    return [f"{MARKS[seat]} {_cards(hands[seat])}" for seat in SEATS]


def _cards(laid: Hand) -> str:
    return hand([each.card for each in laid])
