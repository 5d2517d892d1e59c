"""Tactics: both hands are open, and each round both players keep one card back in secret."""

from collections.abc import Mapping, Sequence

from bot.core.languages import translatable
from bot.core.post import Button, Post, Style, join_lines, join_sentences
from bot.core.wording import MARKS, Wording, hand, label
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.proofs import details_button
from bot.games.mode import Mode, Ranking, Table
from bot.games.play import Choice, Choices, Play, reserves_of
from bot.games.position import Position
from bot.games.visible import MatchView
from engine import tactics
from engine.cards import SEATS, Deck, Decks, Seat
from engine.game import Game
from engine.opponents import Level, auto_choice, choose
from engine.record import TACTICS_FORMAT, Record, TacticsRecord
from engine.round import HAND
from engine.tactics import TACTICS_ROUNDS, Reserve
from engine.tactics_odds import tactics_chance

WAR_ON_SHOW_SECONDS = 5
IN_SHORT = translatable(
    "Win all the cards, or hold more of them at the round limit. Your top four are your hand, and both hands are open."
    " Each player secretly keeps one card back, and flips the other three. If there is a war, the kept card is your"
    " first face-up card. If there is none, it comes back to your next hand."
)


class Tactics(Mode):
    key = "tactics"
    name = label = translatable("Tactics")
    ranking = Ranking.RATING
    usual_round_limit = TACTICS_ROUNDS
    record_format = TACTICS_FORMAT
    has_levels = True
    has_review = True
    leads_to = None
    has_choices = True
    shows_hands = True
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, tap a card on [the board]({link})."
    )
    how_to_take_over = translatable("Tap a card to take over.")
    introduction = translatable("In Tactics both hands are open, and each round you keep one card back in secret.")
    in_short = IN_SHORT
    has_own_rows = True

    def must_choose(self, game: Game, seat: Seat) -> bool:
        return tactics.has_choice(game, seat)

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> Choices:
        """The bot chooses at `level` for its own seat, and for any other as Auto does."""
        seed = play.secret or str(play.dealt)  # either is as secret as the decks, so nobody can work a choice out

        def choice_of(seat: Seat) -> Choice:
            if seat in by_hand:
                return Choice(by_hand[seat])
            if level and seat == 1:
                return Choice(choose(level, play.game, seat, seed), by_hand=False)
            return Choice(auto_choice(play.game, seat, seed), by_hand=False)

        return choice_of(0), choice_of(1)

    def record(self, common: Record, choices: Sequence[Choices]) -> TacticsRecord:
        return TacticsRecord(**common._asdict(), reserves=tuple(map(reserves_of, choices)))

    def chance(self, game: Game) -> float:
        return tactics_chance(game)

    def open_hands(self, game: Game) -> Decks:
        return tactics.hand(game, 0), tactics.hand(game, 1)

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        return ()

    def table(self, words: Wording, match: MatchView) -> Table:
        position = Position(match.hands, match.cards, _captains_choice(match))
        number = rounds.numbered(words, match.next_round, match.terms.round_limit)
        warning = position.warning(words, MARKS)
        return Table(
            words.say("{round}: keep one back", round=number) if match.last_round else None,
            pictures.choice_picture(words, match.players, position),
            None if words.pictures else hands_as_text(words, match.hands),
            warning=warning and f"⚠️ {warning}",
        )

    def prompt(self, words: Wording, match: MatchView, awaited: str | None) -> str:
        if all(len(match.hands[seat]) == HAND for seat in match.to_move):
            move = words.say("{player} to **Flip**.", player=awaited) if awaited else words.say("Both to **Flip**.")
        elif awaited:
            move = words.say("{player}: **tap to keep**.", player=awaited)
        else:
            move = words.say("Both: **tap to keep**.")
        if (place := _captains_choice(match)) is None:
            return move
        known = words.say("{player} will keep {card}.", player=MARKS[1], card=hand([match.hands[1][place]]))
        return join_sentences(known, move)

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        """A row for each person, led by their mark. It looks the same after a choice, and so gives none away."""
        turn, buttons = (match.id, match.next_round), []
        for seat in SEATS[: 1 if match.origin.is_against_bot else 2]:
            row = [Button(label(card), "hold", (*turn, seat, place)) for place, card in enumerate(match.hands[seat])]
            if len(row) == HAND:
                row = [Button(words.say("Flip"), "flip_row", (*turn, seat))]
            if not match.origin.is_against_bot:  # where a mark on the only row would look like a choice made
                row[0] = row[0]._replace(emoji=MARKS[seat])
            buttons += [button._replace(style=Style.GO, row=seat) for button in row]
        return buttons

    def interlude_seconds(self, game: Game) -> float:
        return 0 if game.outcome else WAR_ON_SHOW_SECONDS  # a last board shows its war itself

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


def hands_as_text(words: Wording, hands: Decks) -> str:
    """Return both hands and the rule, for a board without its picture."""
    rule = join_sentences(words.say("Keep one card back."), words.say("In a war, it fights."))
    return join_lines(*(f"{MARKS[seat]} {hand(hands[seat])}" for seat in SEATS), rule)


def _captains_choice(match: MatchView) -> int | None:
    """Its rule is public, so this is the one choice that may be shown beforehand."""
    ranks = [card.rank for card in match.hands[1]]
    return ranks.index(max(ranks)) if match.terms.level is Level.CAPTAIN and len(ranks) > HAND else None
