"""`/help`: first what a newcomer needs, and behind a button the rest."""

from collections.abc import Iterable, Mapping

from bot.core import shared_buttons
from bot.core.post import Button, Colour, Embed, Field, Post, Style, join_lines, join_paragraphs, join_sentences
from bot.core.wording import Wording
from bot.games.model.deadlines import IDLE_SECONDS
from bot.games.model.origin import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY


def help_(words: Wording, commands: Iterable[str]) -> Post:
    """One screen."""
    intro = words.say("Type `/play` to begin. Or `/challenge` a friend, and both `/flip`.")
    game = words.say("Both flip three cards, and the higher total takes them. A match starts a war. Win all the cards!")
    modes = words.say(
        "In **Classic** the deal decides. In **Tactics** and the daily deal you choose a card each round."
    )
    listed = Field(words.say("Commands"), " ".join(f"`/{name}`" for name in commands))
    buttons = (
        Button(words.say("Learn"), shared_buttons.LEARN, style=Style.GO),
        Button(words.say("Play"), shared_buttons.PANEL),
        Button(words.say("More help"), "more_help"),
    )
    return Post(intro, (Embed("🃏 Casualty War", join_paragraphs(game, modes), Colour.FELT, (listed,)),), buttons)


def more_help(words: Wording, commands: Mapping[str, str], turn_seconds: int, outside_servers: bool) -> Post:
    """`commands` holds each one's description."""
    buttons = words.say(
        "**Flip** does what `/flip` does. **Auto** has me flip for you, until you press it again or flip yourself."
        " **Details** shows you every card of the round, and the key to the picture."
    )
    clock = words.say(
        "When your opponent is waiting, you have {seconds} seconds. Then I flip for you and put you on Auto, which"
        " costs you nothing in Classic. If nobody moves for {minutes} minutes, I play the game out. In ranked Tactics"
        " I ping you both instead, and then call it off.",
        seconds=turn_seconds,
        minutes=max(IDLE_SECONDS, turn_seconds) // 60,
    )
    chance = words.say(
        "A board's percentage is the chance to win, judged only from the deck sizes and the cards seen so far."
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
    slow = words.say("With `pace:slow` a game gets a thread, and a day for each move.")
    resigning = words.say(
        "Resigning is a loss, and once two rounds are played your opponent's win. A game needs a first move from both,"
        " or it is called off."
    )
    fields = [
        Field(words.say("The buttons"), buttons),
        Field(words.say("The clock"), clock),
        Field(words.say("The chance"), chance),
        Field(words.say("Ranked games"), elsewhere if outside_servers else join_sentences(ranked, resigning)),
    ]
    if not outside_servers:
        fields.append(Field(words.say("Slow"), slow))
    listed = join_lines(*(f"`/{name}` {words.say(text)}" for name, text in commands.items()))
    return Post("🃏 " + words.say("Commands"), (Embed("", listed, Colour.FELT, tuple(fields)),))
