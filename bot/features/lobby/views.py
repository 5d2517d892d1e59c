"""The panel, the message to pin, and the call to a role."""

from bot.core import shared_buttons
from bot.core.names import told_apart
from bot.core.post import Button, Colour, Embed, Post, Style, fields_of
from bot.core.wording import Wording
from bot.features.lobby.service import MOST_LISTED, Panel
from bot.games.boards.challenges import find_game_button, play_bot_button
from bot.games.boards.own_games import own_rows
from bot.games.model.terms import PACES
from bot.games.model.visible import ChallengeView, MatchView

_BUTTONS_IN_A_ROW = 3
_LONGEST_NAME = 14


def panel(words: Wording, panel: Panel, is_alone: bool) -> Post:
    """`is_alone` is in the bot's own DM."""
    own = own_rows(words, panel.own_games, MOST_LISTED) + [line(words) for line in panel.summary_rows[:MOST_LISTED]]
    sections = {
        words.say("For you"): own,
        words.say("Looking for a game"): [_looking(words, *each) for each in panel.looking],
        words.say("Games to watch"): [_to_watch(words, each) for each in panel.to_watch],
        words.say("Next tournament"): [line(words) for line in panel.tournaments[:1]],
    }
    fields = tuple(field for name, rows in sections.items() for field in fields_of(name, rows))
    embeds = (Embed("", "", Colour.FELT, fields),) if fields else ()
    buttons = _buttons(words, has_company=not is_alone, is_on_server=panel.is_on_server, is_new=not panel.has_played)
    return Post(_welcome(words), embeds, buttons)


def front_door(words: Wording) -> Post:
    """It says nothing that could go out of date."""
    own_panel = Button(words.say("Play"), shared_buttons.PANEL, row=1)
    return Post(_welcome(words), buttons=(*_buttons(words, has_company=True, is_on_server=True), own_panel))


def role_call(words: Wording, challenge: ChallengeView, link: str) -> Post:
    role = challenge.place.ping_role
    text = words.say("{player} is looking for a game.", player=words.name(challenge.challenger))
    return Post(f"<@&{role}> {text} " + words.say("[Go to it]({link})", link=link), pinged_role=role)


def cannot_mention(words: Wording) -> str:
    return "⚠️ " + words.say(
        "I may not mention that role, so it will ping nobody. In Server Settings, under Roles, let anyone mention it."
    )


def role_is_deleted(words: Wording) -> str:
    return "⚠️ " + words.say("The role in `ping_role` has been deleted, so I call nobody. Pick another, or `clear` it.")


def _welcome(words: Wording) -> str:
    return "🃏 " + words.say("**Casualty War** is a card game for two. New here? **Learn** takes a minute.")


def _buttons(words: Wording, *, has_company: bool, is_on_server: bool, is_new: bool = False) -> tuple[Button, ...]:
    """Return the ways in. The first is green: Learn for somebody new, and otherwise Daily."""
    learn = Button(words.say("Learn"), shared_buttons.LEARN)
    buttons = [
        learn if is_new else None,
        Button(words.say("Daily"), shared_buttons.DAILY),
        find_game_button(words) if has_company else None,
        play_bot_button(words),
        None if is_new else learn,
        Button(words.say("Leaderboard"), shared_buttons.OPEN_LEADERBOARD) if is_on_server else None,
    ]
    first, *others = filter(None, buttons)
    in_order = first._replace(style=Style.GO), *others
    return tuple(each._replace(row=place // _BUTTONS_IN_A_ROW) for place, each in enumerate(in_order))


def _looking(words: Wording, challenge: ChallengeView, link: str) -> str:
    """With whatever sets its terms apart from those of Find a game."""
    terms = challenge.terms
    parts = [words.name(challenge.challenger, _LONGEST_NAME), words.say(terms.mode.name)]
    if terms.round_limit and terms.round_limit != terms.mode.usual_round_limit:
        parts.append(words.plural("{n} round", "{n} rounds", terms.round_limit))
    if terms.is_slow:
        parts.append(words.say(PACES[terms.pace]))
    return "🙋 " + " · ".join([*parts, words.say("[Go to it]({link})", link=link)])


def _to_watch(words: Wording, match: MatchView) -> str:
    first, second = (words.name(each, _LONGEST_NAME) for each in told_apart(match.players, _LONGEST_NAME))
    return f"⚔️ {first} – {second} [{words.say('watch')}]({match.place.link()})"
