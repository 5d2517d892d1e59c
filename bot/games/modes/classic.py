"""The published rules, in which the deal alone decides."""

from collections.abc import Mapping, Sequence

from bot.core.languages import translatable
from bot.core.post import Button, Colour, Post, Style, bold, join_lines
from bot.core.wording import MARKS, Wording, hand
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.card_by_card import card_by_card
from bot.games.boards.rounds import short_name
from bot.games.mode import Mode, Ranking, Table
from bot.games.play import Choices, Clash, Play
from bot.games.visible import MatchView
from engine.cards import Deck, Decks, Seat, with_seat
from engine.game import Game
from engine.odds import chance
from engine.opponents import Level
from engine.record import CLASSIC_FORMAT, Record
from engine.round import BATTLE
from engine.tactics import Reserve

SUSPENSE_SECONDS = 1.5


class Classic(Mode):
    key = "classic"
    name = translatable("Classic")
    label = None
    ranking = Ranking.STANDINGS
    usual_round_limit = None
    record_format = CLASSIC_FORMAT
    has_levels = False
    has_review = False
    leads_to = "tactics"
    has_choices = False
    shows_hands = False
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, press **Flip** on"
        " [the board]({link}) or type `/flip`."
    )
    how_to_take_over = translatable("Press **Flip** to take over.")
    introduction = None
    in_short = None
    has_own_rows = False

    def must_choose(self, game: Game, seat: Seat) -> bool:
        return False

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> None:
        return None

    def record(self, common: Record, choices: Sequence[Choices]) -> Record:
        return common

    def chance(self, game: Game) -> float:
        return chance(game)

    def open_hands(self, game: Game) -> Decks:
        return (), ()

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        return game.opening(seat)

    def table(self, words: Wording, match: MatchView) -> Table:
        if match.flipped is not None:
            return _first_flip(words, match, match.flipped)
        if not (last := match.last_round):
            return Table(None, pictures.flip_picture(words, match.players, match.cards, awaited=match.to_move))
        return Table(
            rounds.headline(words, last, match.terms.round_limit),
            pictures.round_picture(words, match.players, last),
            None if words.pictures else card_by_card(words, last),
            shows_last_round=True,
        )

    def prompt(self, words: Wording, match: MatchView, awaited: str | None) -> str:
        return words.say("{player} to **Flip**.", player=awaited) if awaited else words.say("Both to **Flip**.")

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        return [Button(words.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN, row=0)]

    def interlude_seconds(self, game: Game) -> float:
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


def _first_flip(words: Wording, match: MatchView, seat: Seat) -> Table:
    cards = match.flipped_cards
    headline = words.say(
        "{round}: {player} flips {total}",
        round=rounds.numbered(words, match.next_round),
        player=short_name(words, match.players, seat),
        total=sum(card.rank for card in cards),
    )
    picture = pictures.flip_picture(words, match.players, match.cards, with_seat(((), ()), seat, cards), match.to_move)
    return Table(headline, picture, f"{MARKS[seat]} {hand(cards)}")
