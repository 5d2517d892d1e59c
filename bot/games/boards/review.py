"""Review: the tally of a player's marks, and a page for each choice that was not best."""

from bot.core.paging import page_footer, pager
from bot.core.people import Players
from bot.core.post import Colour, Embed, Post, bold, join_lines, join_paragraphs, join_sentences
from bot.core.wording import Wording, hand
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.model.play import Position, kept_cards
from bot.games.model.story import Review
from engine.cards import Card, other, rank_name, with_seat
from engine.opponents import Level
from engine.review import Consequence, Fate, JudgedChoice, Mark, Prize, Reason

SYMBOLS = {Mark.BEST: "🟩✓", Mark.FAIR: "🟨~", Mark.POOR: "🟥✗"}  # a sign as well as a colour


def review_post(words: Wording, players: Players, reviewed: Review, page: int = 0) -> Post:
    """Return a page of a review, the costliest choice first. For a page that does not exist, return the nearest."""
    if not reviewed.game.choices:
        return Post("🧭 " + words.say("You made no choice yourself in this game."))
    mistakes = reviewed.game.mistakes
    if not mistakes:
        return Post(join_lines(_tally(words, reviewed), words.say("Each of your choices was the best there was.")))
    last_page = len(mistakes) - 1
    page = min(max(page, 0), last_page)
    tally = _tally(words, reviewed) if page == 0 else None
    content = join_lines(tally, _comparison(words, reviewed, mistakes[page]))
    footer = join_sentences(words.say("Judged on what you could see."), page_footer(words, page, last_page))
    embed = _explanation(words, players, reviewed, mistakes[page])._replace(footer=footer)
    return Post(content, (embed,), pager("review_page", reviewed.match_id, page, last_page))


def _tally(words: Wording, reviewed: Review) -> str:
    """Say how many of the player's choices were best, fair and poor."""
    game = reviewed.game
    counts = {
        Mark.BEST: words.plural("{n} best", "{n} best", game.count_marked(Mark.BEST)),
        Mark.FAIR: words.plural("{n} fair", "{n} fair", game.count_marked(Mark.FAIR)),
        Mark.POOR: words.plural("{n} poor", "{n} poor", game.count_marked(Mark.POOR)),
    }
    return " · ".join(f"{SYMBOLS[mark]} {count}" for mark, count in counts.items())


def _comparison(words: Wording, reviewed: Review, choice: JudgedChoice) -> str:
    """Say where the best card and the card kept could be expected to leave the player, on one scale."""
    verdict = choice.verdict
    mine = choice.hands[reviewed.seat]
    if reviewed.in_cards:
        heading = words.say("Round {number}: expected card lead", number=choice.played.number)
    else:
        heading = words.say("Round {number}: your chance to win", number=choice.played.number)
    look_equal = _standing(words, reviewed, verdict.after_best, 0) == _standing(words, reviewed, verdict.after_kept, 0)
    decimals = 1 if look_equal else 0
    options = []
    for place, value in (verdict.best, verdict.after_best), (verdict.kept, verdict.after_kept):
        standing = _standing(words, reviewed, value, decimals)
        options.append(words.say("Keeping {card}: {standing}.", card=hand([mine[place]]), standing=standing))
    return join_lines("🧭 " + bold(heading), join_sentences(*options))


def _standing(words: Wording, reviewed: Review, value: float, decimals: int) -> str:
    """Write a chance of winning as a percentage, or in the daily deal a lead in cards with its sign."""
    if not reviewed.in_cards:
        return words.percent(value / 100, decimals)
    lead = round(value, decimals)
    size = words.decimal(abs(lead), decimals)
    if lead == 0:
        return size
    return f"+{size}" if lead > 0 else f"−{size}"


def _explanation(words: Wording, players: Players, reviewed: Review, choice: JudgedChoice) -> Embed:
    """Return the embed for one mistake: both hands, what happened, and what the kept and best cards would each do."""
    seat = reviewed.seat
    verdict = choice.verdict
    reason = choice.reason
    assert reason
    mine = choice.hands[seat]
    theirs = choice.hands[other(seat)]
    kept = mine[verdict.kept]
    best = mine[verdict.best]
    their_card = None if reason.theirs is None else theirs[reason.theirs]
    hands = None
    if not words.pictures:
        hands = join_lines(
            words.say("Your hand: {cards}", cards=hand(mine)), words.say("Theirs: {cards}", cards=hand(theirs))
        )
    they_kept = with_seat(kept_cards(choice.hands, choice.reserves), seat, None)
    result = rounds.result(words, choice.played, players, they_kept)
    you_kept = bold(words.say("You kept {card}.", card=hand([kept])))
    best_was = bold(words.say("Best was {card}.", card=hand([best])))
    description = join_paragraphs(
        join_lines(hands, words.say("What happened: {result}", result=result)),
        join_lines(
            _their_choice(words, reviewed, choice),
            join_sentences(SYMBOLS[verdict.mark], you_kept, _consequence(words, reason.kept, kept, their_card)),
            join_sentences(SYMBOLS[Mark.BEST], best_was, _consequence(words, reason.best, best, their_card)),
            _gain(words, reason, kept, best),
        ),
    )
    known_choice = choice.reserves[other(seat)] if reviewed.against is Level.CAPTAIN else None
    position = Position(choice.hands, choice.cards, known_choice)
    picture = pictures.choice_picture(words, players, position, marks=(verdict.kept, verdict.best), own_seat=seat)
    return Embed("", description, Colour.BLUE, picture=picture)


def _their_choice(words: Wording, reviewed: Review, choice: JudgedChoice) -> str | None:
    """Name the opponent's card against which the two choices are compared, unless it is the one that they kept."""
    assert choice.reason
    theirs = choice.hands[other(reviewed.seat)]
    supposed = choice.reason.theirs
    if supposed is None:
        return words.say("They had no card to keep back.")
    if supposed != choice.reserves[other(reviewed.seat)]:
        return words.say("Suppose they had kept {card}:", card=hand([theirs[supposed]]))
    return None


def _gain(words: Wording, reason: Reason, kept: Card, best: Card) -> str | None:
    """Say what the best card gains over the kept one, or return None if the totals or the game's end say it all."""
    if reason.best_prize and reason.kept_prize:
        return _gain_between_wars(words, reason.kept_prize, reason.best_prize)
    if prize := reason.best_prize:
        chance = words.percent(prize.chance)
        return words.plural(
            "Why: it has a {chance} chance to win {n} card from them.",
            "Why: it has a {chance} chance to win {n} cards from them.",
            prize.cards,
            chance=chance,
        )
    if reason.best.wars:  # with no prize, a deck is too short to fight them
        return None
    if prize := reason.kept_prize:
        risk = words.percent(prize.risk)
        return words.plural(
            "Why: it avoids a war with a {risk} risk of losing {n} card.",
            "Why: it avoids a war with a {risk} risk of losing {n} cards.",
            prize.cards,
            risk=risk,
        )
    if best.rank > kept.rank and not reason.best.fate:
        return words.say("Why: your next hand gets {best}, not {kept}.", best=hand([best]), kept=hand([kept]))
    return None


def _gain_between_wars(words: Wording, kept: Prize, best: Prize) -> str:
    """Say how the best card's war is better than the kept card's, by the first measure that visibly differs."""
    chances = {"best": words.percent(best.chance), "kept": words.percent(kept.chance)}
    if best.chance > kept.chance and chances["best"] != chances["kept"]:
        return words.say("Why: its chance to take the table is {best}, not {kept}.", **chances)
    risks = {"best": words.percent(best.risk), "kept": words.percent(kept.risk)}
    if best.risk < kept.risk and risks["best"] != risks["kept"]:
        return words.say("Why: its risk of losing the table is {best}, not {kept}.", **risks)
    if best.cards > kept.cards:
        return words.say("Why: it can win {best} of their cards, not {kept}.", best=best.cards, kept=kept.cards)
    if best.cards < kept.cards:
        return words.say("Why: it risks {best} of your cards, not {kept}.", best=best.cards, kept=kept.cards)
    return words.say("Why: its chance in the war is slightly better.")


def _consequence(words: Wording, result: Consequence, card: Card, their_card: Card | None) -> str:
    """Say what keeping this card leads to against theirs: the round's totals or its wars, and any end of the game."""
    if not result.wars:
        fate = _fate(words, result.fate) if result.fate else None
        return join_sentences(_totals(words, *result.totals), fate)
    ranks = ", ".join(bold(words.ranks(rank)) for rank in result.wars)
    wars = words.one_or_several("A war of {ranks}.", "Wars of {ranks}.", len(result.wars), ranks=ranks)
    if result.fate:
        return join_sentences(wars, _shortage(words, result.fate))
    assert their_card  # a deck of three is too short for any war
    fight = words.one_or_several(
        "Your {mine} fights their {theirs}.",
        "In the first, your {mine} fights their {theirs}.",
        len(result.wars),
        mine=rank_name(card.rank),
        theirs=rank_name(their_card.rank),
    )
    return join_sentences(wars, fight)


def _totals(words: Wording, mine: int, theirs: int) -> str:
    """Say who wins a round with no war, given the two totals."""
    if mine > theirs:
        return words.say("No war: you win the round, {mine} to {theirs}.", mine=mine, theirs=theirs)
    if mine < theirs:
        return words.say("No war: they win the round, {theirs} to {mine}.", mine=mine, theirs=theirs)
    return words.say("No war: a stalemate, at {total} each.", total=mine)


def _fate(words: Wording, fate: Fate) -> str:
    """Say how the game ends for the player under review."""
    match fate:
        case Fate.WIN:
            return words.say("You win the game.")
        case Fate.LOSS:
            return words.say("You lose the game.")
        case Fate.DRAW:
            return words.say("The game is a draw.")


def _shortage(words: Wording, fate: Fate) -> str:
    """Say who has too few cards for a war, and how that ends the game for the player under review."""
    match fate:
        case Fate.WIN:
            return words.say("They run short of cards, so you win the game.")
        case Fate.LOSS:
            return words.say("You run short of cards, so you lose the game.")
        case Fate.DRAW:
            return words.say("You both run short of cards, so the game is a draw.")
