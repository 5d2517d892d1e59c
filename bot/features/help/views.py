"""The pages of `/help` and `/rules`."""

from collections.abc import Iterable, Mapping

from bot.core import shared_buttons
from bot.core.people import Person
from bot.core.post import (
    Button,
    Colour,
    Embed,
    Field,
    Post,
    Style,
    bold,
    join_lines,
    join_paragraphs,
    join_sentences,
    quote,
)
from bot.core.wording import MARKS, Wording, hand
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.modes import IN_SHORT
from bot.games.boards.rounds import card_by_card
from bot.games.model.deadlines import IDLE_SECONDS
from bot.games.model.origin import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY
from bot.games.model.terms import HABITS
from engine.cards import PACK, Card, Deck
from engine.game import MAX_ROUNDS, Game
from engine.round import Round
from engine.tactics import TACTICS_ROUNDS


def help_(words: Wording, commands: Iterable[str]) -> Post:
    """Return the answer to `/help`: one screen of what a newcomer needs, with the rest behind a button."""
    intro = words.say("Type `/play` to begin. Or `/challenge` a friend, and both `/flip`.")
    game = words.say(
        "Both flip three cards, and the higher total takes them. Equal ranks start a war. Win all the cards!"
    )
    modes = words.say(
        "In **Classic** the deal decides. In **Tactics** and the daily deal you choose a card each round."
    )
    listed = Field(words.say("Commands"), " ".join(f"`/{name}`" for name in commands))
    buttons = (
        Button(words.say("Learn"), shared_buttons.LEARN, style=Style.GO),
        Button(words.say("Play"), shared_buttons.PANEL),
        Button(words.say("More help"), "more_help"),
    )
    embed = Embed("🃏 Casualty War", join_paragraphs(game, modes), Colour.FELT, (listed,))
    return Post(intro, (embed,), buttons)


def more_help(words: Wording, commands: Mapping[str, str], turn_seconds: int, outside_servers: bool) -> Post:
    """Return the longer help. `commands` holds each command's description by its name."""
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
    ]
    if outside_servers:
        fields.append(Field(words.say("Ranked games"), elsewhere))
    else:
        fields.append(Field(words.say("Ranked games"), join_sentences(ranked, resigning)))
        fields.append(Field(words.say("Slow"), slow))
    listed = join_lines(*(f"`/{name}` {words.say(text)}" for name, text in commands.items()))
    return Post("🃏 " + words.say("Commands"), (Embed("", listed, Colour.FELT, tuple(fields)),))


def _parse_cards(names: str) -> Deck:
    return tuple(Card.parse(name) for name in names.split())


def _example(north: str, south: str, sizes: tuple[int, int] = (len(PACK), len(PACK))) -> tuple[Game, Round]:
    """Play a round from decks of these sizes that begin with these cards. Return the game after it, and the round."""
    north_size, south_size = sizes
    north_deck = (_parse_cards(north) + PACK)[:north_size]
    south_deck = (_parse_cards(south) + PACK)[:south_size]
    return Game.start((north_deck, south_deck)).play()


_PLAIN = _example("KS 7H 2D", "9C 5S 4H")
_WAR = _example("8S KH 3C 5D JC 2S AS QH 5C", "4D 8H 10C 6S 9D 7C 10H JD 5H")
_SPLIT = _example("9S 4H KD 2H 5C JS AS QH 3D 6C 8S 3C 2D 7H 10D", "4C 9D 2S KC 6D 8H 7S 10C 5D JH QS 4D KH AD 9C")
_KNOCKOUT = _example("7S QH 3D", "KC 7D 6S", sizes=(37, 7))


def rules(words: Wording, page: int = 0) -> Post:
    """Return a page of the rules, counted from 0, with buttons to turn it. A page out of range gives the nearest."""
    last = len(RULES_PAGES) - 1
    page = min(max(page, 0), last)
    content = words.say("The rules · page {number} of {last}", number=page + 1, last=last + 1)
    back = Button("◀", "rules", (page - 1,), disabled=page == 0)
    forward = Button("▶ " + words.say("Next"), "rules", (page + 1,), Style.MAIN, disabled=page == last)
    embed = RULES_PAGES[page](words)
    return Post(content, (embed,), (back, forward))


def _round_page(words: Wording) -> Embed:
    text = words.say(
        "Each player gets 52 cards, face down, from two shuffled packs. In a round both flip three. If no rank is on"
        " both sides, the higher total takes all six. J is 11, Q 12, K 13 and A 14, and suits never matter."
    )
    return _with_example(words, "📖 " + words.say("A round"), text, _PLAIN)


def _war_page(words: Wording) -> Embed:
    text = words.say(
        "Two cards of one rank, one from each side, start a war. Both lay three cards down and three up, and the"
        " higher face-up total takes the table. But first all are turned over, and each three of a kind falls: these"
        " casualties leave the game."
    )
    return _with_example(words, "⚔️ " + words.say("A war and its casualties"), text, _WAR)


def _several_wars_page(words: Wording) -> Embed:
    text = words.say(
        "Each matching pair is a war of its own, and whoever wins most wars takes the table. One war each is a split:"
        " both take the cards of the war that they won, and keep their own third card."
    )
    return _with_example(words, "⚔️ " + words.say("Several wars"), text, _SPLIT)


def _ending_page(words: Wording) -> Embed:
    text = words.say(
        "You lose when you have no cards, or too few to finish a round. Most games end in a knockout, when one player"
        " can't lay the cards for a war. You may also agree on a number of rounds; 40 or more is recommended."
    )
    return _with_example(words, "🏁 " + words.say("The end"), text, _KNOCKOUT)


def _round_rulings_page(words: Wording) -> Embed:
    return _rulings(
        words,
        words.say("My rulings: rounds"),
        words.say("Equal totals with no match are a stalemate: each takes back their three."),
        words.say(
            "Cards pair off one to one, the first flipped first. 7 7 2 is one war against 7 9 K, two against 7 7 K."
        ),
        words.say("The highest rank is fought first."),
        words.say("A tied war goes on, with three more cards down and three more up."),
        words.say("Only whole threes fall, counted over the whole table: three of five, or six of seven."),
        words.say(
            "Survivors go under the deck war by war, the taker's first. Of a rank, the first in that order fall."
        ),
    )


def _ending_rulings_page(words: Wording) -> Embed:
    return _rulings(
        words,
        words.say("My rulings: the end"),
        words.say("With one or two cards left, you lose at once."),
        words.say("Wars go on until the cards run short. That round counts, but no card falls or changes hands."),
        words.say("If both are short, or at the round limit, more cards wins and equal is a draw."),
        words.say("Whoever runs out in the last round loses by that, and not by the round limit."),
        words.say("With no agreed number, the limit is {number} rounds.", number=MAX_ROUNDS),
    )


def _tactics_page(words: Wording) -> Embed:
    """Return the page of the rules on Tactics, with how the bot plays at each level."""
    text = join_paragraphs(
        words.say("An optional mode of my own, not part of the published rules: `/challenge mode:tactics`."),
        words.say(IN_SHORT),
        words.say(
            "A choice is final, and is shown once both have chosen. With only three cards you keep none. Unless you"
            " agree on another limit, the game ends after {number} rounds.",
            number=TACTICS_ROUNDS,
        ),
        join_lines(*(f"- {words.say(habit)}" for habit in HABITS.values())),
    )
    return Embed("🧭 " + words.say("Tactics"), text, Colour.FELT)


def _tactics_example_page(words: Wording) -> Embed:
    """Return the page that shows two hands of Tactics, and how three pairs of choices would turn out."""
    north = _parse_cards("AS 9H 6D 2C")
    south = _parse_cards("KC QD 9S 5H")
    # The place of the card that North keeps, the place of South's, and what comes of it.
    outcomes = (
        (0, 3, words.say("The nines match. In the war North has the ace face up, and South only a five.")),
        (0, 2, words.say("No war. South wins 30–17, but takes only a 9, a 6 and a 2, and the ace returns.")),
        (3, 2, words.say("No war. South wins 30–29, and takes the ace.")),
    )
    hands = join_lines(
        f"{MARKS[0]} {words.say('North')} {hand(north)}", f"{MARKS[1]} {words.say('South')} {hand(south)}"
    )
    cases = []
    for north_place, south_place, outcome in outcomes:
        north_card = hand([north[north_place]])
        south_card = hand([south[south_place]])
        choices = words.say("North keeps {first}, South {second}", first=north_card, second=south_card)
        cases.append(join_lines(bold(choices), outcome))
    return Embed("🧭 " + words.say("Tactics: an example"), join_paragraphs(hands, *cases), Colour.FELT)


RULES_PAGES = (
    _round_page,
    _war_page,
    _several_wars_page,
    _ending_page,
    _tactics_page,
    _tactics_example_page,
    _round_rulings_page,
    _ending_rulings_page,
)


def _with_example(words: Wording, title: str, text: str, example: tuple[Game, Round]) -> Embed:
    """Return a page of the rules: its text, then the result and the picture of a round that shows the rule."""
    game, played = example
    players = Person(1, words.say("North")), Person(2, words.say("South"))
    if game.outcome:
        picture = pictures.last_picture(words, players, game.outcome, game.cards, played)
    else:
        picture = pictures.round_picture(words, players, played)
    result = join_lines(rounds.result(words, played, players), rounds.decks(words, players, game.cards))
    description = join_lines(text, quote(result))
    embed = rounds.scene(words, description, Colour.FELT, picture, card_by_card(words, played))
    return embed._replace(title=title)


def _rulings(words: Wording, title: str, *rulings: str) -> Embed:
    """Return a page that lists the bot's rulings on points that the published rules leave open."""
    intro = words.say("The published rules leave these points open, so I decided.")
    bullets = [f"- {ruling}" for ruling in rulings]
    return Embed("⚖️ " + title, join_lines(intro, *bullets), Colour.GREY)
