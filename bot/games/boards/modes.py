"""What each mode puts on a board: its table, its buttons and its words."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from bot.core.languages import translatable
from bot.core.post import Button, Colour, Picture, Post, Style, bold, join_lines, join_sentences
from bot.core.wording import MARKS, Wording, hand, label
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.proofs import details_button
from bot.games.boards.rounds import short_name
from bot.games.model.modes import CLASSIC, TACTICS, Mode
from bot.games.model.play import Clash, Position
from bot.games.model.visible import MatchView
from engine.cards import SEATS, Decks, Seat, with_seat
from engine.game import Game
from engine.opponents import Level
from engine.round import BATTLE, HAND

SUSPENSE_SECONDS = 1.5
WAR_ON_SHOW_SECONDS = 5
IN_SHORT = translatable(
    "Win all the cards, or hold more of them at the round limit. Your top four are your hand, and both hands are open."
    " Each player secretly keeps one card back, and flips the other three. If there is a war, the kept card is your"
    " first face-up card. If there is none, it comes back to your next hand."
)


class Table(NamedTuple):
    """What a mode puts on the board of a game in play."""

    headline: str | None  # None until something has happened
    picture: Picture
    cards: str | None = None  # as text, for a board without its picture
    shows_last_round: bool = False  # or else the round to come
    warning: str | None = None


class ModeBoard(Protocol):
    """The part of a board that differs from one mode to another."""

    on_auto: str  # the notice to a player whose time ran out
    how_to_take_over: str  # how a player comes off Auto
    introduction: str | None  # what a challenge says of the mode
    in_short: str | None  # the rules, as Details gives them
    has_own_rows: bool  # whether its buttons have rows to themselves. If not, Auto and Details stand beside them

    def table(self, words: Wording, match: MatchView) -> Table:
        """Return the headline and picture for a match in play."""

    def prompt(self, words: Wording, match: MatchView, awaited: str | None) -> str:
        """Say what the awaited player is to press, or with None, both."""

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        """Return the buttons with which players make their moves."""

    def interlude_seconds(self, game: Game) -> float:
        """Return for how long the board gives way after a war that has led to this game. It may be 0."""

    def interlude(self, words: Wording, match: MatchView, buttons: Sequence[Button]) -> Post:
        """Return what is shown while the board gives way. `buttons` are those of a board in play."""


class ClassicBoard(ModeBoard):
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, press **Flip** on"
        " [the board]({link}) or type `/flip`."
    )
    how_to_take_over = translatable("Press **Flip** to take over.")
    introduction = None
    in_short = None
    has_own_rows = False

    def table(self, words: Wording, match: MatchView) -> Table:
        """Return the first flip of this round if there is one, or else the last round, or else the cards face down."""
        if match.flipped is not None:
            return _table_after_first_flip(words, match, match.flipped)
        last_round = match.last_round
        if not last_round:
            return Table(None, pictures.flip_picture(words, match.players, match.cards, awaited=match.to_move))
        cards = None if words.pictures else rounds.card_by_card(words, last_round)
        return Table(
            rounds.headline(words, last_round, match.terms.round_limit),
            pictures.round_picture(words, match.players, last_round),
            cards,
            shows_last_round=True,
        )

    def prompt(self, words: Wording, match: MatchView, awaited: str | None) -> str:
        if awaited:
            return words.say("{player} to **Flip**.", player=awaited)
        return words.say("Both to **Flip**.")

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        return [Button(words.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN, row=0)]

    def interlude_seconds(self, game: Game) -> float:
        """Return for how long a war is shown face down, before the board gives its result."""
        return SUSPENSE_SECONDS

    def interlude(self, words: Wording, match: MatchView, buttons: Sequence[Button]) -> Post:
        """Return the war with its cards face down. It is made from the clash alone, and so gives nothing away."""
        assert match.last_round
        clash = Clash.of(match.last_round)
        headline = rounds.clash_headline(words, clash, match.terms.round_limit)
        lines = join_lines(rounds.decks(words, match.players, clash.decks), "⏳ " + words.say("Turning them over…"))
        embed = rounds.scene(words, lines, Colour.WAR, pictures.suspense_picture(words, match.players, clash))
        stakes = words.say("That calls for {number} more cards each.", number=BATTLE * len(clash.pairs))
        content = join_lines(bold(headline), stakes)
        return Post(content, (embed,), tuple(button._replace(disabled=True) for button in buttons))


class TacticsBoard(ModeBoard):
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, tap a card on [the board]({link})."
    )
    how_to_take_over = translatable("Tap a card to take over.")
    introduction = translatable("In Tactics both hands are open, and each round you keep one card back in secret.")
    in_short = IN_SHORT
    has_own_rows = True

    def table(self, words: Wording, match: MatchView) -> Table:
        """Return both open hands, with a warning if a war could end the game."""
        position = Position(match.hands, match.cards, _captains_choice(match))
        headline = None
        if match.last_round:
            number = rounds.numbered(words, match.next_round, match.terms.round_limit)
            headline = words.say("{round}: keep one back", round=number)
        cards = None if words.pictures else hands_as_text(words, match.hands)
        warning = position.warning(words, MARKS)
        if warning:
            warning = f"⚠️ {warning}"
        return Table(headline, pictures.choice_picture(words, match.players, position), cards, warning=warning)

    def prompt(self, words: Wording, match: MatchView, awaited: str | None) -> str:
        """Say who is to keep a card, or to flip if they have none to spare, and which card the Captain will keep."""
        has_no_choice = all(len(match.hands[seat]) == HAND for seat in match.to_move)
        if has_no_choice and awaited:
            move = words.say("{player} to **Flip**.", player=awaited)
        elif has_no_choice:
            move = words.say("Both to **Flip**.")
        elif awaited:
            move = words.say("{player}: **tap to keep**.", player=awaited)
        else:
            move = words.say("Both: **tap to keep**.")
        place = _captains_choice(match)
        if place is None:
            return move
        known = words.say("{player} will keep {card}.", player=MARKS[1], card=hand([match.hands[1][place]]))
        return join_sentences(known, move)

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        """Return a row of buttons for each person's hand. It looks the same after a choice, and so gives none away."""
        turn = match.id, match.next_round
        seats = SEATS[:1] if match.origin.is_against_bot else SEATS
        buttons = []
        for seat in seats:
            cards = match.hands[seat]
            if len(cards) == HAND:  # there is no card to keep back
                row = [Button(words.say("Flip"), "flip_row", (*turn, seat))]
            else:
                row = [Button(label(card), "hold", (*turn, seat, place)) for place, card in enumerate(cards)]
            if not match.origin.is_against_bot:  # a player's mark on the only row would look like a choice made
                row[0] = row[0]._replace(emoji=MARKS[seat])
            buttons += [button._replace(style=Style.GO, row=seat) for button in row]
        return buttons

    def interlude_seconds(self, game: Game) -> float:
        """Return for how long a war's result is shown, before the board moves on to the next hands.

        A war that ends the game needs no pause, since the final board shows it.
        """
        return 0 if game.outcome else WAR_ON_SHOW_SECONDS

    def interlude(self, words: Wording, match: MatchView, buttons: Sequence[Button]) -> Post:
        """Return the war's result, which the next hands would hide."""
        last = match.last_round
        assert last
        content = rounds.headline_and_result(words, last, match.players, match.last_kept, match.terms.round_limit)
        chance = None if match.origin.day else rounds.favourite(words, match.cards, match.chance)
        wait = "⏳ " + words.say("Next hands in {seconds} s, or press **Continue**.", seconds=WAR_ON_SHOW_SECONDS)
        embed = rounds.round_scene(words, last, match.players, match.last_kept, chance, wait)
        go_on = Button(words.say("Continue"), "continue", (match.id,), Style.MAIN)
        return Post(content, (embed,), (go_on, details_button(words, match.id)))


BOARDS: dict[Mode, ModeBoard] = {CLASSIC: ClassicBoard(), TACTICS: TacticsBoard()}


def hands_as_text(words: Wording, hands: Decks) -> str:
    """Return both hands and the rule, for a board without its picture."""
    rule = join_sentences(words.say("Keep one card back."), words.say("In a war, it fights."))
    return join_lines(*(f"{MARKS[seat]} {hand(hands[seat])}" for seat in SEATS), rule)


def _captains_choice(match: MatchView) -> int | None:
    """Return the place of the card that the Captain will keep, or None against anybody else or if it has no choice.

    The Captain always keeps its highest card. That rule is public, so this one choice may be shown beforehand.
    """
    ranks = [card.rank for card in match.hands[1]]
    if match.terms.level is not Level.CAPTAIN or len(ranks) <= HAND:
        return None
    return ranks.index(max(ranks))


def _table_after_first_flip(words: Wording, match: MatchView, seat: Seat) -> Table:
    """Return the table of Classic once this seat has flipped and the other has not."""
    cards = match.flipped_cards
    headline = words.say(
        "{round}: {player} flips {total}",
        round=rounds.numbered(words, match.next_round),
        player=short_name(words, match.players, seat),
        total=sum(card.rank for card in cards),
    )
    flipped: Decks = with_seat(((), ()), seat, cards)
    picture = pictures.flip_picture(words, match.players, match.cards, flipped, match.to_move)
    return Table(headline, picture, f"{MARKS[seat]} {hand(cards)}")
