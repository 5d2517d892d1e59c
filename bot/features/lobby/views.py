"""The panels of `/play`, the message that pings a role, and the warnings about that role."""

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
    """Return a person's own `/play` panel. `is_alone` is true in the bot's DM, where there is nobody else to play."""
    own = own_rows(words, panel.own_games, MOST_LISTED)
    own += [line(words) for line in panel.summary_rows[:MOST_LISTED]]
    looking = [_challenge_row(words, challenge, link) for challenge, link in panel.looking]
    to_watch = [_match_row(words, match) for match in panel.to_watch]
    next_tournament = [line(words) for line in panel.tournaments[:1]]
    fields = (
        *fields_of(words.say("For you"), own),
        *fields_of(words.say("Looking for a game"), looking),
        *fields_of(words.say("Games to watch"), to_watch),
        *fields_of(words.say("Next tournament"), next_tournament),
    )
    buttons = _buttons(words, has_company=not is_alone, is_on_server=panel.is_on_server, is_new=not panel.has_played)
    if not fields:
        return Post(_welcome(words), buttons=buttons)
    return Post(_welcome(words), (Embed("", "", Colour.FELT, fields),), buttons)


def public_panel(words: Wording) -> Post:
    """Return the panel that a moderator posts to be pinned. It says nothing that could go out of date."""
    buttons = _buttons(words, has_company=True, is_on_server=True)
    own_panel = Button(words.say("Play"), shared_buttons.PANEL, row=1)
    return Post(_welcome(words), buttons=(*buttons, own_panel))


def role_call(words: Wording, challenge: ChallengeView, link: str) -> Post:
    """Return the message that pings the server's role, with a link to the challenge that waits."""
    role_id = challenge.place.ping_role
    text = words.say("{player} is looking for a game.", player=words.name(challenge.challenger))
    go_to_it = words.say("[Go to it]({link})", link=link)
    return Post(f"<@&{role_id}> {text} {go_to_it}", pinged_role=role_id)


def cannot_mention(words: Wording) -> str:
    return "⚠️ " + words.say(
        "I may not mention that role, so it will ping nobody. In Server Settings, under Roles, let anyone mention it."
    )


def role_is_deleted(words: Wording) -> str:
    return "⚠️ " + words.say("The role in `ping_role` has been deleted, so I ping nobody. Pick another, or `clear` it.")


def _welcome(words: Wording) -> str:
    return "🃏 " + words.say("**Casualty War** is a card game for two. New here? **Learn** takes a minute.")


def _buttons(words: Wording, *, has_company: bool, is_on_server: bool, is_new: bool = False) -> tuple[Button, ...]:
    """Return a panel's buttons, in rows. The first is green: Learn for somebody new, and otherwise Daily."""
    buttons = [Button(words.say("Daily"), shared_buttons.DAILY)]
    if has_company:
        buttons.append(find_game_button(words))
    buttons.append(play_bot_button(words))
    learn = Button(words.say("Learn"), shared_buttons.LEARN)
    if is_new:
        buttons.insert(0, learn)
    else:
        buttons.append(learn)
    if is_on_server:
        buttons.append(Button(words.say("Leaderboard"), shared_buttons.OPEN_LEADERBOARD))
    buttons[0] = buttons[0]._replace(style=Style.GO)
    return tuple(button._replace(row=index // _BUTTONS_IN_A_ROW) for index, button in enumerate(buttons))


def _challenge_row(words: Wording, challenge: ChallengeView, link: str) -> str:
    """Return a line on who is looking for a game, with whatever sets their terms apart from those of Find a game."""
    terms = challenge.terms
    parts = [words.name(challenge.challenger, _LONGEST_NAME), words.say(terms.mode.name)]
    if terms.round_limit and terms.round_limit != terms.mode.usual_round_limit:
        parts.append(words.plural("{n} round", "{n} rounds", terms.round_limit))
    if terms.is_slow:
        parts.append(words.say(PACES[terms.pace]))
    parts.append(words.say("[Go to it]({link})", link=link))
    return "🙋 " + " · ".join(parts)


def _match_row(words: Wording, match: MatchView) -> str:
    """Return a line with the two players of a game, and a link to watch it."""
    first, second = (words.name(player, _LONGEST_NAME) for player in told_apart(match.players, _LONGEST_NAME))
    return f"⚔️ {first} – {second} [{words.say('watch')}]({match.place.link()})"
