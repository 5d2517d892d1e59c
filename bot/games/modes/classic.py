"""The published rules, in which the deal alone decides."""

from collections.abc import Mapping, Sequence

from bot.core.languages import translatable
from bot.core.post import Button, Colour, Embed, Style, bold, join_lines, join_sentences
from bot.core.wording import MARKS, Wording, hand, moment
from bot.games import pictures
from bot.games.boards import challenges, rounds
from bot.games.boards.endings import if_nobody_comes
from bot.games.boards.rounds import short_name
from bot.games.mode import Mode, Ranking
from bot.games.play import Choices, Play
from bot.games.visible import MatchView
from engine.cards import SEATS, Deck, Decks, Seat
from engine.game import Game
from engine.odds import chance
from engine.opponents import Level
from engine.record import FORMAT, Record
from engine.tactics import Reserve


class Classic(Mode):
    key = "classic"
    name = translatable("Classic")
    label = None
    ranking = Ranking.STANDINGS
    usual_round_limit = None
    record_format = FORMAT
    has_levels = False
    has_review = False
    leads_to = "tactics"
    has_choices = False
    shows_hands = False
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, press **Flip** on"
        " [the board]({link}) or type `/flip`."
    )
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

    def deal_embed(self, words: Wording, match: MatchView) -> Embed:
        how = None if words.pictures else words.say("Higher total wins. A match starts a war.")
        left, right = (match.flipped_cards if match.flipped == seat else () for seat in SEATS)
        goal, picture = "🎯 " + words.say("Win all the cards"), pictures.deal_picture(words, (left, right))
        return Embed(
            goal, join_sentences(how, challenges.round_limit(words, match.terms)), Colour.FELT, picture=picture
        )

    def round_embed(self, words: Wording, match: MatchView) -> Embed:
        assert match.last_round
        return rounds.round_embed(words, match.last_round, match.players, match.last_kept, match.terms.round_limit)

    def situation(self, words: Wording, match: MatchView) -> str:
        return join_lines(*_since_then(words, match), _wait(words, match))

    def buttons(self, words: Wording, match: MatchView) -> list[Button]:
        return [Button(words.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN, row=0)]


def _since_then(words: Wording, match: MatchView) -> list[str]:
    """Who has flipped and who is on Auto. With neither to tell, the next round's number keeps the line."""
    if all(each.timed_out for each in match.seats):
        return ["⏰ " + words.say("Both timed out and are on Auto."), words.say("Press **Flip** to take over.")]
    people: tuple[Seat, ...] = (0,) if match.origin.is_against_bot else SEATS
    rows = [_on_auto(words, match, seat) for seat in people if match.seats[seat].auto]
    if match.flipped is not None:
        named_above = match.seats[match.flipped].auto
        player = MARKS[match.flipped] if named_above else short_name(words, match.players, match.flipped)
        rows.append(words.say("{player} flips {cards}", player=player, cards=hand(match.flipped_cards)))
    return rows or [words.say("Next: round {number}", number=match.next_round)]


def _on_auto(words: Wording, match: MatchView, seat: Seat) -> str:
    player = short_name(words, match.players, seat)
    if match.seats[seat].timed_out:
        return "⏰ " + words.say("{player} is on Auto, as their time ran out.", player=player)
    return "🤖 " + words.say("{player} is on Auto.", player=player)


def _wait(words: Wording, match: MatchView) -> str:
    """Who is awaited, and what the clock will do when."""
    if match.wait_ends is None:
        return words.say("The game is playing itself.")
    if match.awaited is None:
        awaited = words.say("Waiting for both to flip")
    else:
        awaited = words.say("Waiting for {player}", player=short_name(words, match.players, match.awaited))
    when = moment(match.wait_ends)
    if match.place.is_private:
        deadline = words.say("There is no clock.")
    elif match.absent:
        deadline = if_nobody_comes(words, match)
    elif not match.on_turn_clock:
        deadline = words.say("I'll finish the game {when}.", when=when)
    elif match.awaited is None:
        deadline = words.say("I'll flip for both {when}.", when=when)
    else:
        deadline = words.say("I'll flip for them {when}.", when=when)
    return join_lines(bold(awaited), deadline)
