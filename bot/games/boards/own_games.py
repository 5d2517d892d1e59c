"""A person's own games and challenges: the list of them, and what the bot asks before it ends one."""

from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

from bot.core.languages import translatable
from bot.core.post import Button, Colour, Embed, Post, Style, join_lines, join_sentences
from bot.core.questions import Question, go_back_button
from bot.core.wording import LazyText, Wording, moment
from bot.games.model.result import CountsFor
from bot.games.model.terms import LEVELS, Terms
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import other

_MOST_LISTED = 15
View: TypeAlias = ChallengeView | MatchView


def own_games(words: Wording, games: list[tuple[View, str]], others: Sequence[LazyText] = ()) -> Post:
    """Return the list of a person's games and challenges, each given with its link. Features add `others`."""
    rows = own_rows(words, games, _MOST_LISTED) + [line(words) for line in others]
    if not rows:
        return Post(words.say("You have no games or challenges. Start one with `/play`."))
    return Post("🃏 " + words.say("Your games"), (Embed("", join_lines(*rows), Colour.FELT),))


def own_rows(words: Wording, games: list[tuple[View, str]], most: int) -> list[str]:
    """Return a line for each game and its link, up to `most`, and count the rest. Those awaiting the viewer lead."""
    ordered = sorted(games, key=lambda game_and_link: not _waits_for_viewer(game_and_link[0]))
    rows = [_row(words, game, link) for game, link in ordered[:most]]
    if more := len(ordered) - len(rows):
        rows.append(words.plural("…and {n} more.", "…and {n} more.", more))
    return rows


def ask_before_leaving(words: Wording, resign_options: Sequence[Question], now: float) -> Post:
    """Ask a person to confirm what they give up, or if there are several things, to pick one by its number."""
    if len(resign_options) == 1:
        return resign_options[0].render(words, now)
    rows = [words.say("Which do you want to give up?")]
    buttons = []
    for number, resign_option in enumerate(resign_options, 1):
        rows.append(f"`{number}` {resign_option.text(words)}")
        confirm = resign_option.confirm_button(words, now)
        buttons.append(confirm._replace(label=f"{confirm.label} {number}"))
    return Post(join_lines(*rows), buttons=(*buttons, go_back_button(words)))


def resigning_question(resigned: MatchView) -> Question:
    """Ask about a game, which is given as it would stand after the viewer's resignation."""
    return Question(partial(_cost_of_resigning, resigned=resigned), "resign_confirmed", (resigned.id,))


def playing_out_question(match_id: int) -> Question:
    """Ask a player to confirm Auto in a private practice game, which it would play to the end at once."""

    def text(words: Wording) -> str:
        return words.say("Auto plays this practice game to its end at once, and you can't take over again.")

    return Question(text, "play_out", (match_id,))


def new_practice_question(earlier: MatchView, wanted: Terms) -> Question:
    """Ask a player whether to carry on with their practice game, or give it up for one on the `wanted` terms."""

    def text(words: Wording) -> str:
        return words.say(
            "You are in round {number} of a practice game of {mode}, and can have only one. Carry on with it, or give"
            " it up for a new game of {wanted}.",
            number=earlier.next_round,
            mode=_mode_and_level(words, earlier.terms),
            wanted=_mode_and_level(words, wanted),
        )

    def carry_on(words: Wording) -> Button:
        return Button(words.say("Carry on"), "carry_on", (earlier.id,), Style.MAIN)

    args = earlier.id, wanted.mode.key, wanted.level or "", wanted.round_limit or 0
    return Question(text, "replace_practice", args, label=translatable("Confirm new game"), way_back=carry_on)


def _waits_for_viewer(game: View) -> bool:
    """Return whether the next step in this game or challenge is the viewer's."""
    if isinstance(game, ChallengeView):
        return game.origin.is_against_bot or game.own_seat == 1
    return game.own_seat in game.to_move


def _row(words: Wording, game: View, link: str) -> str:
    """Return one line of the list: whether the game awaits the viewer, what it is, and when time is up."""
    if game.origin.day:
        what = words.say("Your daily deal. `/daily` brings it back.")
    elif game.place.is_private:
        what = words.say("Your practice game. `/status` brings it back.")
    else:
        what = _describe_challenge(words, game) if isinstance(game, ChallengeView) else _describe_match(words, game)
        what += " " + words.say("[Go to it]({link})", link=link)

    is_practice = game.place.is_private and not game.origin.day
    ends = game.lapses_at if isinstance(game, ChallengeView) else game.wait_ends
    deadline = None
    if ends and not is_practice:  # a practice game has no clock to speak of
        deadline = words.say("Time is up {when}.", when=moment(ends))
    emoji = "🔔" if _waits_for_viewer(game) else "⏳"
    return join_sentences(emoji, what, deadline)


def _describe_challenge(words: Wording, challenge: ChallengeView) -> str:
    if not challenge.opponent:
        return words.say("Your challenge to anyone.")
    if challenge.own_seat == 0:
        return words.say("Your challenge to {player}.", player=words.name(challenge.opponent))
    return words.say("{player} challenges you.", player=words.name(challenge.challenger))


def _describe_match(words: Wording, match: MatchView) -> str:
    assert match.own_seat is not None
    rival = words.name(match.players[other(match.own_seat)])
    if _waits_for_viewer(match):
        return words.say("Your move against {player}, in round {number}.", player=rival, number=match.next_round)
    return words.say("Your game against {player}, in round {number}.", player=rival, number=match.next_round)


def _cost_of_resigning(words: Wording, resigned: MatchView) -> str:
    """Say which game the viewer would resign and whether it is a loss, given the game as it would then stand.

    It names no round, or the question would be out of date within seconds on Auto.
    """
    assert resigned.own_seat is not None
    if resigned.place.is_private:
        return words.say("Resign your practice game.")
    game = words.say(
        "Resign [your game]({link}) against {player}.",
        link=resigned.place.link(),
        player=words.name(resigned.players[other(resigned.own_seat)], longest=20),
    )
    is_free = resigned.counts_for is CountsFor.NOBODY and not resigned.origin.is_in_tournament
    cost = words.say("It counts for nobody.") if is_free else words.say("It is a loss.")
    return join_sentences(game, cost)


def _mode_and_level(words: Wording, terms: Terms) -> str:
    mode = words.say(terms.mode.name)
    return f"{mode} ({words.say(LEVELS[terms.level])})" if terms.level else mode
