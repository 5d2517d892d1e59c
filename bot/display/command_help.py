"""`/help`: first what a newcomer needs, and behind a button the rest."""

from collections.abc import Iterable, Mapping

from bot.display.post import Button, Colour, Embed, Field, Post, join_lines
from bot.display.wording import Wording
from bot.models.deadlines import IDLE_SECONDS
from bot.models.ranking import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY


def help_(words: Wording, commands: Iterable[str], turn_seconds: int, outside_servers: bool) -> Post:
    intro = words.say("`/challenge` someone, then both `/flip` until one of you runs out of cards. It's all luck.")
    buttons = words.say(
        "**Flip** does what `/flip` does. **Auto** has me flip for you, until you press it again or flip yourself."
        " **Details** shows you every card of the round, and the key to the picture."
    )
    clock = words.say(
        "When your opponent is waiting, you have {seconds} seconds. Then I flip for you and put you on Auto, which"
        " costs you nothing in Classic. If nobody moves for {minutes} minutes, I play the game out.",
        seconds=turn_seconds,
        minutes=max(IDLE_SECONDS, turn_seconds) // 60,
    )
    chance = words.say(
        "The percentage beside a deck is its chance to win, judged only from the deck sizes and the cards seen so far."
    )
    ranked = words.say(
        "A game between two people counts for `/leaderboard`, unless it is limited to under {rounds} rounds or that"
        " pair has had {games} games that UTC day.",
        rounds=RANKED_FROM_ROUNDS,
        games=RANKED_GAMES_A_DAY,
    )
    elsewhere = words.say(
        "Outside my servers no game is ranked, and I can change a board for only a quarter of an hour after its last"
        " press. The game goes on by its clock, and the next press catches up."
    )
    practice = words.say(
        "Pick me as the opponent in `/challenge`. Practice is private, has no clock and is never ranked."
    )
    fields = (
        Field(words.say("The buttons"), buttons),
        Field(words.say("The clock"), clock),
        Field(words.say("The chance"), chance),
        Field(words.say("Ranked games"), elsewhere if outside_servers else ranked),
        Field(words.say("Practice"), practice),
        Field(words.say("Commands"), " ".join(f"`/{name}`" for name in commands)),
    )
    more = Button(words.say("More help"), "more_help")
    return Post(embeds=(Embed("🃏 Casualty War", intro, Colour.FELT, fields),), buttons=(more,))


def more_help(words: Wording, commands: Mapping[str, str], outside_servers: bool) -> Post:
    """`commands` holds each one's description."""
    listed = join_lines(*(f"`/{name}` {words.say(text)}" for name, text in commands.items()))
    tactics = words.say(
        "For a choice each round, add `mode:tactics` to `/challenge`. It has its own rating, and I play it at"
        " three levels. The last pages of `/rules` explain it."
    )
    slow = words.say("With `pace:slow` a game gets a thread, and a day for each move.")
    thrown = words.say(
        "Resigning is a loss. Your opponent gets the win only if they would have won anyway, or in Tactics from round"
        " 3 on. Outside a tournament, a game in which nobody moves counts for nobody."
    )
    fields = [Field(words.say("Tactics"), tactics)]
    if not outside_servers:
        fields += [Field(words.say("Slow"), slow), Field(words.say("Ranked games"), thrown)]
    return Post(embeds=(Embed("🃏 " + words.say("Commands"), listed, Colour.FELT, tuple(fields)),))
