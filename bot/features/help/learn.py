"""The tutorial: a game on arranged decks, played by the real rules.

It is stored nowhere. Each button carries the step that it leads to, and the game is played again up to there.
"""

from collections import Counter

from bot.core import shared_buttons
from bot.core.people import Person, Players
from bot.core.post import Button, Colour, Embed, Post, Style, join_lines
from bot.core.wording import Wording, label
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.challenges import play_bot_button
from bot.games.boards.modes import hands_as_text
from bot.games.model.play import NOTHING_KEPT, Kept, Position, kept_cards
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
FLIPS = 3  # steps 1 to 3 are rounds of Classic
CHOOSING = FLIPS + 1  # the last step, a round of Tactics


def lesson(words: Wording, learner: Person, step: int) -> Post:
    """Return a step of the tutorial: 0 is the deal, each of the next three is a round, and the last is a choice."""
    step = min(max(step, 0), CHOOSING)
    if step == CHOOSING:
        return _choice_step(words, learner)
    game, rounds_played = _play_rounds(step)
    button_label = words.say("Flip") if step < FLIPS else words.say("Next")
    onward = Button(button_label, "learn_step", (step + 1,), Style.MAIN)
    if step == 0:
        text = words.say("You are 🔵. Whoever runs out of cards loses. Press **Flip** to turn over your top three.")
        players = _players(learner)
        picture = pictures.flip_picture(words, players, game.cards)
        embed = Embed(_title(words, 0), rounds.decks(words, players, game.cards), Colour.FELT, picture=picture)
        return Post(text, (embed,), (onward,))
    explanations = (
        words.say("No rank is on both sides, so the higher total takes all six cards. J is 11, Q 12, K 13 and A 14."),
        words.say("Both flipped an 8: war! Each lays three cards down and three up, and the higher total takes all."),
        words.say("After a war, any three of a kind on the table falls, even face down. Three 7s are gone for good."),
    )
    embed = _round_embed(words, learner, step, rounds_played[-1])
    return Post(explanations[step - 1], (embed,), (onward,))


def after_choice(words: Wording, learner: Person, place: int) -> Post:
    """Return the tutorial's last round, played with the learner keeping back the card at `place` in their hand."""
    game, _ = _play_rounds(FLIPS)
    learners_reserve = min(max(place, 0), OPEN_CARDS - 1)
    bots_reserve = choose(Level.CAPTAIN, game, 1, seed="")
    reserves = (learners_reserve, bots_reserve)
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
    embed = _round_embed(words, learner, CHOOSING, played, kept_cards(game.decks, reserves))
    buttons = (
        Button(words.say("Play"), shared_buttons.PANEL, style=Style.GO),
        play_bot_button(words),
        Button(words.say("Choose again"), "learn_step", (CHOOSING,)),
    )
    return Post(content, (embed,), buttons)


def _choice_step(words: Wording, learner: Person) -> Post:
    """Return the step that shows both hands of Tactics, with a button for each card that the learner may keep."""
    game, _ = _play_rounds(FLIPS)
    hands = tactics.hand(game, 0), tactics.hand(game, 1)
    bots_reserve = choose(Level.CAPTAIN, game, 1, seed="")
    text = words.say(
        "That was Classic. In Tactics you see four cards, and keep one back. In a war, it fights for you. Tap one!"
    )
    position = Position(hands, game.cards, bots_reserve)
    picture = pictures.choice_picture(words, _players(learner), position)
    habit = words.say(HABITS[Level.CAPTAIN])
    embed = rounds.scene(words, habit, Colour.FELT, picture, hands_as_text(words, hands))
    embed = embed._replace(title=_title(words, CHOOSING))
    buttons = (Button(label(card), "learn_choice", (place,), Style.GO) for place, card in enumerate(hands[0]))
    return Post(text, (embed,), tuple(buttons))


def _round_embed(words: Wording, learner: Person, step: int, played: Round, kept: Kept = NOTHING_KEPT) -> Embed:
    """Return the embed of one of the tutorial's rounds, with its result above its cards."""
    players = _players(learner)
    embed = rounds.round_scene(words, played, players, kept)
    description = join_lines(rounds.result(words, played, players, kept), embed.description)
    return embed._replace(title=_title(words, step), description=description)


def _title(words: Wording, step: int) -> str:
    return f"🎓 {words.say('Learn')} · {step + 1}/{CHOOSING + 1}"


def _players(learner: Person) -> Players:
    """Return the tutorial's two players: the learner, and a made-up opponent who is named as the bot's Captain."""
    return learner, Person(2, "", plays_as=LEVELS[Level.CAPTAIN])


def _play_rounds(count: int) -> tuple[Game, list[Round]]:
    """Play so many rounds from the arranged decks, and return the game after them and the rounds."""
    game = Game.start(_arranged_decks())
    rounds_played = []
    for _ in range(count):
        game, played = game.play()
        rounds_played.append(played)
    return game, rounds_played


def _arranged_decks() -> Decks:
    """Return the tutorial's decks: the arranged cards on top, and the rest of the two packs dealt out beneath."""
    first, second = (tuple(map(Card.parse, names.split())) for names in _ARRANGED)
    unused = Counter(PACK * 2) - Counter(first + second)
    rest = tuple(unused.elements())
    return first + rest[::2], second + rest[1::2]
