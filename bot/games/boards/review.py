"""A player's choices, marked, and a page for each that was not best. Each mark has a sign as well as a colour."""

from bot.core.paging import page_footer, pager
from bot.core.people import Players
from bot.core.post import Colour, Embed, Post, bold, join_lines, join_paragraphs, join_sentences
from bot.core.wording import Wording, hand
from bot.games import pictures
from bot.games.position import Position
from bot.games.review import Review
from engine.cards import Card, other, rank_name
from engine.game import Ending
from engine.game_review import Judged
from engine.opponents import Level
from engine.review import Consequence, Fate, Mark

_SQUARES = {Mark.BEST: "🟩", Mark.FAIR: "🟨", Mark.POOR: "🟥"}
_SIGNS = {Mark.BEST: "✓", Mark.FAIR: "~", Mark.POOR: "✗"}
SYMBOLS = {mark: _SQUARES[mark] + _SIGNS[mark] for mark in Mark}
_MARKS_A_LINE = 6


def review_post(words: Wording, players: Players, reviewed: Review, page: int = 0) -> Post:
    """Page 0 sums the game up. A page that does not exist gives the nearest that does."""
    if not reviewed.game.choices:
        return Post("🧭 " + words.say("You made no choice yourself in this game."))
    mistakes = reviewed.game.mistakes
    last = len(mistakes)
    page = min(max(page, 0), last)
    content, embed = _mistake(words, players, reviewed, mistakes[page - 1]) if page else _summary(words, reviewed)
    basis = words.say("Judged on what you could know at the time.")
    footer = join_sentences(basis, page_footer(words, page, last))
    return Post("🧭 " + content, (embed._replace(footer=footer),), pager("review_page", reviewed.match_id, page, last))


def marks(words: Wording, reviewed: Review) -> str:
    """One for each choice, and then their tally, which is the key to the signs too. It shows no card."""
    game = reviewed.game
    symbols = [SYMBOLS[choice.verdict.mark] for choice in game.choices]
    rows = [" ".join(symbols[start : start + _MARKS_A_LINE]) for start in range(0, len(symbols), _MARKS_A_LINE)]
    counts = {
        Mark.BEST: words.say("{number} best", number=game.marked(Mark.BEST)),
        Mark.FAIR: words.say("{number} fair", number=game.marked(Mark.FAIR)),
        Mark.POOR: words.say("{number} poor", number=game.marked(Mark.POOR)),
    }
    return join_lines(*rows, " · ".join(f"{_SIGNS[mark]} {count}" for mark, count in counts.items()))


def _summary(words: Wording, reviewed: Review) -> tuple[str, Embed]:
    next_page = words.say("Press ▶ for each choice that was not best, the costliest first.")
    description = join_paragraphs(
        marks(words, reviewed), _account(words, reviewed), next_page if reviewed.game.mistakes else None
    )
    return _skill_and_luck(words, reviewed), Embed(words.say("Review"), description, Colour.BLUE)


def _skill_and_luck(words: Wording, reviewed: Review) -> str:
    cost, luck = -reviewed.game.account.own_choices, reviewed.game.account.luck
    if reviewed.in_cards:
        skill = words.plural("Your choices cost {n} card.", "Your choices cost {n} cards.", cost)
    else:
        skill = words.plural("Your choices cost {n} point.", "Your choices cost {n} points.", cost)
    gift = reviewed.game.account.their_choices
    theirs = words.say("Your opponent's choices gave you {number}.", number=gift) if gift > 0 else None
    if luck < 0:
        return join_sentences(skill, theirs, words.say("Luck cost {number}.", number=-luck))
    return join_sentences(skill, theirs, words.say("Luck gave you {number}.", number=luck))


def _account(words: Wording, reviewed: Review) -> str:
    account = reviewed.game.account
    if reviewed.in_cards:
        heading = words.say("Your lead went from {start} to {end} cards", start=account.start, end=_signed(account.end))
    else:
        start, end = words.percent(account.start / 100), words.percent(account.end / 100)
        heading = words.say("Your chance of winning went from {start} to {end}", start=start, end=end)
    by_auto = words.say("Choices made for you: {change}", change=_signed(account.auto_choices))
    return join_lines(
        bold(heading),
        _note_on_the_end(words, reviewed),
        words.say("Your choices: {change}", change=_signed(account.own_choices)),
        by_auto if account.auto_choices else None,
        words.say("Your opponent's choices: {change}", change=_signed(account.their_choices)),
        words.say("Luck of the cards: {change}", change=_signed(account.luck)),
    )


def _note_on_the_end(words: Wording, reviewed: Review) -> str | None:
    """Where the account's last figure is not the game's result."""
    if reviewed.ending in (Ending.RESIGNED, None):
        return words.say("The game stopped there, unfinished.")
    if reviewed.in_cards and reviewed.ending is not Ending.ROUND_LIMIT:
        return words.say("A knockout counts as all the cards.")
    return None


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def _mistake(words: Wording, players: Players, reviewed: Review, choice: Judged) -> tuple[str, Embed]:
    seat, verdict, reason = reviewed.seat, choice.verdict, choice.reason
    assert reason
    mine, theirs = choice.hands[seat], choice.hands[other(seat)]
    kept, best = mine[verdict.kept], mine[verdict.best]
    their_card = None if reason.theirs is None else theirs[reason.theirs]
    description = join_paragraphs(
        join_lines(
            words.say("Your hand: {cards}", cards=hand(mine)),
            words.say("Theirs: {cards}", cards=hand(theirs)),
            _their_choice(words, reviewed, choice),
        ),
        join_lines(
            f"{SYMBOLS[verdict.mark]} " + bold(words.say("You kept {card}", card=hand([kept]))),
            _consequence(words, reason.kept, kept, their_card),
            f"{SYMBOLS[Mark.BEST]} " + bold(words.say("Best was to keep {card}", card=hand([best]))),
            _consequence(words, reason.best, best, their_card),
        ),
    )
    position = Position(choice.hands, choice.cards, choice.they_kept if reviewed.against is Level.CAPTAIN else None)
    marks = verdict.kept, verdict.best
    picture = pictures.choice_picture(words, players, position, marks=marks, own_seat=seat)
    return _cost(words, reviewed, choice), Embed("", description, Colour.BLUE, picture=picture)


def _cost(words: Wording, reviewed: Review, choice: Judged) -> str:
    cost, number = round(choice.verdict.cost), choice.number
    if cost == 0:
        return words.say("Your choice in round {number} cost very little.", number=number)
    if reviewed.in_cards:
        return words.plural(
            "Your choice in round {number} cost about {n} card of your score.",
            "Your choice in round {number} cost about {n} cards of your score.",
            cost,
            number=number,
        )
    return words.plural(
        "Your choice in round {number} cost about {n} point of your chance of winning.",
        "Your choice in round {number} cost about {n} points of your chance of winning.",
        cost,
        number=number,
    )


def _their_choice(words: Wording, reviewed: Review, choice: Judged) -> str:
    """Which card of theirs the two choices are set against, and whether it was known, real or only likely."""
    assert choice.reason
    if choice.they_kept is None or choice.reason.theirs is None:
        return words.say("They had no card to keep back.")
    theirs = choice.hands[other(reviewed.seat)]
    real, supposed = hand([theirs[choice.they_kept]]), hand([theirs[choice.reason.theirs]])
    if choice.reason.theirs != choice.they_kept:
        return words.say("They kept {card}, but could have kept {other}. Suppose they had:", card=real, other=supposed)
    if reviewed.against is Level.CAPTAIN:
        return words.say("The Captain was sure to keep {card}.", card=real)
    return words.say("They kept {card}.", card=real)


def _consequence(words: Wording, result: Consequence, card: Card, their_card: Card | None) -> str:
    if not result.wars:
        returns = words.say("Your {rank} returns to your hand.", rank=rank_name(card.rank))
        return join_sentences(_totals(words, *result.totals), _fate(words, result.fate) if result.fate else returns)
    ranks = ", ".join(bold(words.ranks(rank)) for rank in result.wars)
    wars = words.plural("A war of {ranks}.", "Wars of {ranks}.", len(result.wars), ranks=ranks)
    if result.fate:
        return join_sentences(wars, _shortage(words, result.fate))
    assert their_card  # a deck of three is too short for any war
    fight = words.plural(
        "You start it with {mine}, they with {theirs}.",
        "You start the first with {mine}, they with {theirs}.",
        len(result.wars),
        mine=rank_name(card.rank),
        theirs=rank_name(their_card.rank),
    )
    return join_sentences(wars, fight)


def _totals(words: Wording, mine: int, theirs: int) -> str:
    if mine > theirs:
        return words.say("No war: you win the round, {mine} to {theirs}.", mine=mine, theirs=theirs)
    if mine < theirs:
        return words.say("No war: they win the round, {theirs} to {mine}.", mine=mine, theirs=theirs)
    return words.say("No war: a stalemate, at {total} each.", total=mine)


def _fate(words: Wording, fate: Fate) -> str:
    match fate:
        case Fate.WIN:
            return words.say("You win the game.")
        case Fate.LOSS:
            return words.say("You lose the game.")
        case Fate.DRAW:
            return words.say("The game is a draw.")


def _shortage(words: Wording, fate: Fate) -> str:
    match fate:
        case Fate.WIN:
            return words.say("They run short of cards, so you win the game.")
        case Fate.LOSS:
            return words.say("You run short of cards, so you lose the game.")
        case Fate.DRAW:
            return words.say("You both run short of cards, so the game is a draw.")
