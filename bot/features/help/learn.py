"""Learn: a game on arranged decks, played by the real rules. It is stored nowhere: its buttons say where it stands."""

from collections import Counter

from bot.core import shared_buttons
from bot.core.people import Person, Players
from bot.core.post import Button, Colour, Embed, Post, Style, join_lines
from bot.core.wording import Wording, label
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.challenges import play_bot_button
from bot.games.boards.modes import hands_as_text
from bot.games.model.play import NOTHING_KEPT, Kept, kept_cards
from bot.games.model.position import Position
from bot.games.model.terms import HABITS, LEVELS
from engine import Card, Level, choose, hold, tactics
from engine.cards import PACK, Decks
from engine.game import Game
from engine.round import Round
from engine.tactics import OPEN_CARDS

_ARRANGED = (
    # A plain round, a war, a war with casualties, and then a hand of Tactics with what its war would turn up.
    "KS 7H 2D   8S KH 3C 5D JC 2S AS QH 6C   7S QC 2H 7C 4C 10D 8C 4S 3S   AD 9D 6D 2C 3H 4H 5S 10S 8D",
    "9C 5S 4H   4D 8H 10C 6S 9D 7C 10H JD 3H   7D 5C 9H JS 3D 6H KD AH 9S   KC QD 9S 5H 2H 6H QS JH 7S",
)
FLIPS = 3
CHOOSING = FLIPS + 1


def lesson(words: Wording, learner: Person, step: int) -> Post:
    """Step 0 is the deal, and each of the next three a round. Then comes the choice."""
    step = min(max(step, 0), CHOOSING)
    if step == CHOOSING:
        return _choice(words, learner)
    flip = Button(words.say("Flip") if step < FLIPS else words.say("Next"), "learn_step", (step + 1,), Style.MAIN)
    if step == 0:
        text = words.say("You are 🔵. Whoever runs out of cards loses. Press **Flip** to turn over your top three.")
        cards = _after(0)[0].cards
        picture = pictures.flip_picture(words, _players(learner), cards)
        embed = Embed(_title(words, 0), rounds.decks(words, _players(learner), cards), Colour.FELT, picture=picture)
        return Post(text, (embed,), (flip,))
    sentences = (
        words.say("No rank is on both sides, so the higher total takes all six cards. J is 11, Q 12, K 13 and A 14."),
        words.say("Both flipped an 8: war! Each lays three cards down and three up, and the higher total takes all."),
        words.say("After a war, any three of a kind on the table falls, even face down. Three 7s are gone for good."),
    )
    return Post(sentences[step - 1], (_round(words, learner, step, _after(step)[1][-1]),), (flip,))


def after_choice(words: Wording, learner: Person, place: int) -> Post:
    game = _after(FLIPS)[0]
    reserves = min(max(place, 0), OPEN_CARDS - 1), choose(Level.CAPTAIN, game, 1, seed="")
    _, played = hold(game, reserves).play()
    if played.winner == 0:
        verdict = words.say("Well chosen: the nines met, and the ace that you kept won the war.")
    elif played.wars:
        verdict = words.say("The nines met, and the card that you kept fought the war. The ace would have won it.")
    else:
        verdict = words.say("Keeping the 9 dodged the war, but lost on totals. Keeping the ace would have won the war.")
    content = join_lines(
        verdict, words.say("Run short of cards, even in a war, and you lose. That's all: now for a real game!")
    )
    again = Button(words.say("Choose again"), "learn_step", (CHOOSING,))
    buttons = Button(words.say("Play"), shared_buttons.PANEL, style=Style.GO), play_bot_button(words), again
    return Post(content, (_round(words, learner, CHOOSING, played, kept_cards(game.decks, reserves)),), buttons)


def _choice(words: Wording, learner: Person) -> Post:
    game = _after(FLIPS)[0]
    hands = tactics.hand(game, 0), tactics.hand(game, 1)
    theirs = choose(Level.CAPTAIN, game, 1, seed="")
    text = words.say(
        "That was Classic. In Tactics you see four cards, and keep one back. In a war, it fights for you. Tap one!"
    )
    position = Position(hands, game.cards, theirs)
    picture = pictures.choice_picture(words, _players(learner), position)
    habit = words.say(HABITS[Level.CAPTAIN])
    embed = rounds.scene(words, habit, Colour.FELT, picture, hands_as_text(words, hands))
    embed = embed._replace(title=_title(words, CHOOSING))
    buttons = (Button(label(card), "learn_choice", (place,), Style.GO) for place, card in enumerate(hands[0]))
    return Post(text, (embed,), tuple(buttons))


def _round(words: Wording, learner: Person, step: int, played: Round, kept: Kept = NOTHING_KEPT) -> Embed:
    players = _players(learner)
    embed = rounds.round_scene(words, played, players, kept)
    description = join_lines(rounds.result(words, played, players, kept), embed.description)
    return embed._replace(title=_title(words, step), description=description)


def _title(words: Wording, step: int) -> str:
    return f"🎓 {words.say('Learn')} · {step + 1}/{CHOOSING + 1}"


def _players(learner: Person) -> Players:
    return learner, Person(2, "", plays_as=LEVELS[Level.CAPTAIN])


def _after(flips: int) -> tuple[Game, list[Round]]:
    game, played = Game.start(_decks()), []
    for _ in range(flips):
        game, one_more = game.play()
        played.append(one_more)
    return game, played


def _decks() -> Decks:
    """The rest of the two packs goes beneath."""
    first, second = (tuple(map(Card.parse, names.split())) for names in _ARRANGED)
    rest = tuple((Counter(PACK * 2) - Counter(first + second)).elements())
    return first + rest[::2], second + rest[1::2]
