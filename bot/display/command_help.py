"""`/help`: the commands, the buttons and the clock."""

from collections.abc import Mapping

from bot.display.post import Colour, Embed, Field, Post, join_lines, join_paragraphs
from bot.display.wording import Wording
from bot.models.deadlines import IDLE_SECONDS
from bot.models.ranking import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY


def help_(words: Wording, commands: Mapping[str, str], turn_seconds: int, outside_servers: bool = False) -> Post:
    description = join_paragraphs(
        words.say("`/challenge` someone, then both `/flip` until one of you runs out of cards. It's all luck."),
        join_lines(*(f"`/{name}` {words.say(text)}" for name, text in commands.items())),
    )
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
    thrown = words.say(
        "Resigning is a loss. Your opponent gets the win only if they would have won anyway, or in Tactics from round"
        " 3 on. Outside a tournament, a game in which nobody moves counts for nobody."
    )
    elsewhere = words.say(
        "Outside my servers no game is ranked, and I can change a board for only a quarter of an hour after its last"
        " press. The game goes on by its clock, and the next press catches up."
    )
    slow = words.say("With `pace:slow` a game gets a thread, and a day for each move.")
    fields = (
        Field(words.say("The buttons"), buttons),
        Field(words.say("The clock"), join_lines(clock, None if outside_servers else slow)),
        Field(words.say("The chance"), chance),
        Field(words.say("Ranked games"), elsewhere if outside_servers else join_lines(ranked, thrown)),
        Field(
            words.say("Tactics"),
            words.say(
                "For a choice each round, add `mode:tactics` to `/challenge`. It has its own rating, and I play it at"
                " three levels. The last pages of `/rules` explain it."
            ),
        ),
        Field(
            words.say("Practice"),
            words.say(
                "Pick me as the opponent in `/challenge`. Practice is private, has no clock and is never ranked."
            ),
        ),
    )
    return Post(embeds=(Embed("🃏 Casualty War", description, Colour.FELT, fields),))
