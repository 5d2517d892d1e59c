"""Tactics: both hands are open, and each round both players keep one card back in secret."""

from collections.abc import Mapping, Sequence

from bot.core.languages import translatable
from bot.core.post import Button, Colour, Embed, Picture, Style, bold, join_lines
from bot.core.wording import MARKS, Wording, hand, label, moment
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.endings import if_nobody_comes
from bot.games.mode import Mode, Ranking
from bot.games.play import Choice, Choices, Play, reserves_of
from bot.games.visible import MatchView
from engine import tactics
from engine.cards import SEATS, Deck, Decks, Seat
from engine.game import MAX_ROUNDS, Game
from engine.opponents import Level, choose, stand_in
from engine.record import Record
from engine.round import HAND
from engine.tactics import TACTICS_ROUNDS, Reserve
from engine.tactics_odds import tactics_chance
from engine.tactics_record import FORMAT, TacticsRecord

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
    record_format = FORMAT
    has_levels = True
    has_review = True
    leads_to = None
    has_choices = True
    shows_hands = True
    on_auto = translatable(
        "{player}, your time ran out, so you're on Auto. To take over again, tap a card on [the board]({link})."
    )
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
            return Choice(stand_in(play.game, seat, seed), by_hand=False)

        return choice_of(0), choice_of(1)

    def record(self, common: Record, choices: Sequence[Choices]) -> TacticsRecord:
        return TacticsRecord(**common._asdict(), reserves=tuple(map(reserves_of, choices)))

    def chance(self, game: Game) -> float:
        return tactics_chance(game)

    def open_hands(self, game: Game) -> Decks:
        return tactics.hand(game, 0), tactics.hand(game, 1)

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        return ()

    def deal_embed(self, words: Wording, match: MatchView) -> Embed:
        goal = words.say("Finish as far ahead as you can") if match.origin.day else words.say("Win all the cards")
        how = words.say("Keep one back and flip three. The higher total takes them, but a match starts a war.")
        has_room = not match.origin.is_in_tournament  # whose pings take up to four lines
        return Embed("🎯 " + goal, how if has_room else "", Colour.FELT, picture=_picture(words, match))

    def round_embed(self, words: Wording, match: MatchView) -> Embed:
        """The picture is of the choice at hand, so the last round has only its lines."""
        assert match.last_round
        told = rounds.account(words, match.last_round, match.players, match.last_kept, alone=True)
        last = f"{bold(rounds.title(words, match.last_round))} · {told}"
        return Embed("", last, rounds.colour(match.last_round), picture=_picture(words, match))

    def situation(self, words: Wording, match: MatchView) -> str:
        """The hands are in the picture, or else in the text."""
        hands = [] if words.pictures else [f"{MARKS[seat]} {hand(match.hands[seat])}" for seat in SEATS]
        return join_lines(*hands, _state(words, match), _prompt(words, match), _deadline(words, match))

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


def _picture(words: Wording, match: MatchView) -> Picture:
    return pictures.choice_picture(words, match.hands, match.cards, known_choice=_captains_choice(match))


def _captains_choice(match: MatchView) -> int | None:
    """Its rule is public, so this is the one choice that may be shown beforehand."""
    ranks = [card.rank for card in match.hands[1]]
    return ranks.index(max(ranks)) if match.terms.level is Level.CAPTAIN and len(ranks) > HAND else None


def _state(words: Wording, match: MatchView) -> str:
    """It is always one line, so that no button moves as somebody reaches for it."""
    number = words.say(
        "Now round {number} of {last}", number=match.next_round, last=match.terms.round_limit or MAX_ROUNDS
    )
    if all(each.auto for each in match.seats):
        return f"{number} · {''.join(MARKS)} " + words.say("on Auto")
    people = SEATS[: 1 if match.origin.is_against_bot else 2]
    states = [f"{MARKS[seat]} {state}" for seat in people if (state := _state_of(words, match, seat))]
    if (place := _captains_choice(match)) is not None:
        states.append(f"{MARKS[1]} " + words.say("will keep {card}", card=hand([match.hands[1][place]])))
    return " · ".join([number, *states])


def _state_of(words: Wording, match: MatchView, seat: Seat) -> str | None:
    if match.flipped == seat:
        return words.say("has chosen")
    if match.seats[seat].timed_out:
        return words.say("timed out")
    return words.say("on Auto") if match.seats[seat].auto else None


def _prompt(words: Wording, match: MatchView) -> str:
    awaited = match.to_move
    if not awaited:
        return words.say("Tap a card in your row to take over.")
    marks = "".join(MARKS[seat] for seat in awaited)
    if all(len(match.hands[seat]) == HAND for seat in awaited):
        return bold(words.say("{players} No card to spare: press Flip.", players=marks))
    return bold(words.say("{players} Tap the card to keep back.", players=marks))


def _deadline(words: Wording, match: MatchView) -> str | None:
    if match.wait_ends is None:
        return words.say("The game is playing itself.")
    if match.place.is_private:  # it has no clock, and Discord's "Only you can see this" takes the line
        return None
    if match.absent or match.is_deserted:
        return if_nobody_comes(words, match)
    when = moment(match.wait_ends)
    if not match.on_turn_clock:
        return words.say("I'll finish the game {when}.", when=when)
    return words.say("I'll pick a card for you {when}.", when=when)
