"""A challenge, open or closed, and the terms as a board repeats them."""

from collections.abc import Iterable

from bot.core.names import told_apart
from bot.core.people import Person
from bot.core.post import Button, Colour, Embed, Post, Style, join_lines, join_paragraphs, join_sentences
from bot.core.wording import MARKS, Wording, mention
from bot.games.boards.endings import what_it_counts_for
from bot.games.boards.modes import BOARDS
from bot.games.boards.proofs import code_footer, details_button
from bot.games.model.challenge import CHALLENGE_SECONDS, SLOW_CHALLENGE_SECONDS, ChallengeStatus
from bot.games.model.modes import Mode, title_with_mode
from bot.games.model.origin import Friendly
from bot.games.model.result import Score
from bot.games.model.terms import HABITS, LEVELS, Terms
from bot.games.model.visible import ChallengeView, MatchView

_LONGEST_NAME = 20  # for each player, since a thread's name holds 100 characters


def invitation(
    words: Wording, challenge: ChallengeView, score: Score | None = None, modes: Iterable[Mode] = ()
) -> Post:
    """Return the message of a challenge, with the buttons that answer it while it is open.

    `score` is the pair's running score, for a rematch. `modes` are those to which a practice game can switch.
    """
    if challenge.status is not ChallengeStatus.OPEN:
        return closed(words, challenge)
    if challenge.origin.is_against_bot:
        return _practice_invitation(words, challenge, modes)

    challenger = f"{MARKS[0]} {words.name(challenge.challenger)}"
    opponent = challenge.opponent
    accept = Button(words.say("Accept"), "accept", (challenge.id,), Style.GO)
    title = words.say("A challenge")
    text = _how_to_accept(words, challenge)
    if not opponent:
        content = words.say("{player} will play anyone.", player=challenger)
        embed = _embed(words, challenge, title, text)
        return Post(content, (embed,), (accept, *_last_buttons(words, challenge)), is_for_everybody=True)

    if score:
        title = words.say("A rematch")
        text = join_lines(running_score(words, words.name(challenge.challenger), words.name(opponent), score), text)
    content = words.say(
        "{player} challenges {opponent}.", player=challenger, opponent=f"{MARKS[1]} {words.name(opponent)}"
    )
    buttons = accept, Button(words.say("Decline"), "decline", (challenge.id,)), *_last_buttons(words, challenge)
    if isinstance(challenge.origin, Friendly) and not challenge.origin.pings:
        text = join_lines(text, words.say("No ping this time: I limit how often one person's challenges ping."))
        return Post(content, (_embed(words, challenge, title, text),), buttons)
    return Post(f"{content} {mention(opponent)}", (_embed(words, challenge, title, text),), buttons, (opponent.id,))


def closed(words: Wording, challenge: ChallengeView) -> Post:
    """Return the message of a challenge that closed with no game. One that lapsed may offer Challenge back."""
    if challenge.origin.is_against_bot:
        return Post(_why_no_practice(words, challenge))
    why_closed = _why_no_game(words, challenge)
    if challenge.status is ChallengeStatus.LAPSED:
        return Post(why_closed, buttons=challenge_back_buttons(words, challenge))
    return Post(why_closed)


def challenge_back_buttons(words: Wording, challenge: ChallengeView) -> tuple[Button, ...]:
    """Return the button with which a person who was challenged by name can challenge back, or else none."""
    if not challenge.opponent or challenge.origin.is_against_bot:
        return ()
    terms = challenge.terms
    args = challenge.challenger.id, challenge.opponent.id, terms.mode.key, terms.round_limit or 0, terms.pace
    return (Button(words.say("Challenge back"), "challenge_back", args, Style.GO),)


def accepted(words: Wording, match: MatchView) -> Post:
    """Return what is left of a challenge once its game is dealt. It keeps the code, for checking the deal later."""
    first = words.seat(match.players, 0)
    second = words.seat(match.players, 1)
    text = words.say("The cards were dealt to {first} and {second}.", first=first, second=second)
    return Post(text, (Embed("", "", Colour.GREY, footer=code_footer(words, match.commitment)),))


def while_you_wait(words: Wording) -> Post:
    """Tell somebody who is looking for a game that nobody else is yet, and offer a game against the bot."""
    text = words.say("Your challenge is open. Nobody else is waiting for this game yet, so you can play me meanwhile.")
    return Post(text, buttons=(play_bot_button(words),))


def until_the_channel_is_free(words: Wording) -> Post:
    """Tell somebody that their game must wait for the channel, and offer a game against the bot."""
    text = words.say("You have an opponent. I'll ping you when this channel is free. You can play me meanwhile.")
    return Post(text, buttons=(play_bot_button(words),))


def has_an_opponent(words: Wording) -> Post:
    return Post(words.say("You have an opponent. I'll ping you when your game begins."))


def looking_in_parent(words: Wording, link: str) -> Post:
    """Tell somebody who looked for a game from a thread that it will begin in the parent channel."""
    return Post(words.say("Your next game will begin in the channel. [Go to it]({link})", link=link))


def play_bot_button(words: Wording) -> Button:
    return Button(words.say("Play the bot"), "play_bot")


def find_game_button(words: Wording, *, in_thread: bool = False) -> Button:
    """Return Find a game. From a game's thread, where nobody else is looking, it searches in the parent channel."""
    action = "find_game_in_parent" if in_thread else "find_game"
    return Button(words.say("Find a game"), action, style=Style.MAIN)


def thread_name(words: Wording, players: tuple[Person, Person]) -> str:
    """Return the name for a game's thread: both players' names, shortened so that they can be told apart."""
    first, second = (words.plain_name(player, _LONGEST_NAME) for player in told_apart(players, _LONGEST_NAME))
    return f"{first} – {second}"


def terms_in_full(words: Wording, game: ChallengeView | MatchView) -> str:
    """Say what a game's round limit is, if it has one, and what the game counts for."""
    return join_sentences(_round_limit(words, game.terms), what_it_counts_for(words, game))


def running_score(words: Wording, player: str, rival: str, score: Score) -> str:
    """Say how the games between two people stand. `score` is from the side of `player`."""
    tally = f"{player} **{score.wins}–{score.losses}** {rival}"
    if score.draws:
        tally += " · " + words.plural("{n} draw", "{n} draws", score.draws)
    return words.say("So far: {score}", score=tally)


def _how_to_accept(words: Wording, challenge: ChallengeView) -> str:
    """Say how to accept a challenge.

    Only the button is offered for a challenge to anyone, which a typed `/flip` does not take up, and outside
    servers, where a friend may have no commands.
    """
    if challenge.place.is_outside_servers or not challenge.opponent:
        return words.say("Press **Accept** to play.")
    return words.say("Press **Accept** or type `/flip` to play.")


def _practice_invitation(words: Wording, challenge: ChallengeView, modes: Iterable[Mode]) -> Post:
    """Return the offer of a game against the bot, with Flip to begin it and a button for each other mode."""
    assert challenge.opponent
    level = challenge.terms.level
    level_name = LEVELS[level] if level else None
    players = challenge.challenger, challenge.opponent._replace(plays_as=level_name)
    flip = Button(words.say("Flip"), "flip", (challenge.id, 1), Style.MAIN)
    embed = _embed(words, challenge, words.say("A practice game"), words.say("Press **Flip** to begin."))
    switches = [
        Button(words.say("Switch to {mode}", mode=words.say(mode.name)), "play_bot_at", (mode.key,), row=1)
        for mode in modes
        if mode is not challenge.terms.mode
    ]
    return Post(words.versus(players), (embed,), (flip, *_last_buttons(words, challenge), *switches))


def _embed(words: Wording, challenge: ChallengeView, title: str, text: str) -> Embed:
    """Return an open challenge's embed: `text`, then what the game is, its terms, when it lapses, and its code."""
    terms = challenge.terms
    introduction = BOARDS[terms.mode].introduction
    about_mode = words.say(introduction) if introduction else None
    about_level = words.say(HABITS[terms.level]) if terms.level else None
    about_pace = None
    if terms.is_slow:
        about_pace = "🐢 " + words.say("A slow game, in its own thread: you have a day for each move.")
    if challenge.place.is_private:
        lapses = words.say("Only you can see it, and there is no clock. `/status` brings it back.")
    else:
        seconds = SLOW_CHALLENGE_SECONDS if terms.is_slow else CHALLENGE_SECONDS
        lapses = words.say("It lapses {when}.", when=words.deadline(challenge.lapses_at, seconds))
    description = join_paragraphs(
        text, join_sentences(about_mode, about_level), about_pace, join_lines(terms_in_full(words, challenge), lapses)
    )
    footer = code_footer(words, challenge.commitment)
    return Embed("🃏 " + title_with_mode(words, title, terms.mode), description, Colour.FELT, footer=footer)


def _last_buttons(words: Wording, challenge: ChallengeView) -> tuple[Button, ...]:
    """Return the buttons that every open challenge has: Withdraw and Details."""
    return Button(words.say("Withdraw"), "withdraw", (challenge.id,)), details_button(words, challenge.id)


def _why_no_game(words: Wording, challenge: ChallengeView) -> str:
    """Say why a challenge between people was closed."""
    player = words.name(challenge.challenger)
    if challenge.opponent and challenge.status is ChallengeStatus.DECLINED:
        opponent = words.name(challenge.opponent)
        return words.say("{opponent} declined {player}'s challenge.", player=player, opponent=opponent)
    if challenge.opponent and challenge.status is ChallengeStatus.LAPSED:
        opponent = words.name(challenge.opponent)
        return words.say("{player}'s challenge to {opponent} has lapsed.", player=player, opponent=opponent)
    if challenge.status is ChallengeStatus.LAPSED:
        return words.say("{player}'s challenge has lapsed. `/challenge` makes a new one.", player=player)
    if challenge.status is ChallengeStatus.PAIRED:
        return words.say("{player} has found an opponent.", player=player)
    if challenge.status is ChallengeStatus.HIDDEN:
        return words.say(
            "Nobody else can see this challenge, so I've withdrawn it. Discord hides my answers here, because you lack"
            " **Use External Apps** or can't send messages. Ask an admin, or challenge your friend in a DM."
        )
    if challenge.status is ChallengeStatus.SUPERSEDED:
        return words.say("A moderator closed {player}'s challenge.", player=player)
    return words.say("{player} withdrew the challenge.", player=player)


def _why_no_practice(words: Wording, challenge: ChallengeView) -> str:
    """Say why the offer of a game against the bot was closed."""
    player = words.name(challenge.challenger)
    if challenge.status is ChallengeStatus.LAPSED:
        return words.say("{player}'s practice game has lapsed.", player=player)
    if challenge.status is ChallengeStatus.SUPERSEDED:
        return words.say("{player}'s practice game was closed before it began.", player=player)
    return words.say("{player} withdrew from the practice game.", player=player)


def _round_limit(words: Wording, terms: Terms) -> str | None:
    if not terms.round_limit:
        return None
    return words.plural("At most {n} round.", "At most {n} rounds.", terms.round_limit)
