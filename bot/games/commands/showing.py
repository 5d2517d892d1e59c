"""Answering an interaction with a game: which message shows it, and what goes with it."""

from contextlib import suppress
from functools import partial

import discord

from bot.core.people import Action
from bot.core.post import Render
from bot.discord_ui.actions import action_of, guild_id_of, is_click
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.live.source import Interlude
from bot.discord_ui.posted import MessageSet, Role
from bot.discord_ui.sending.errors import SendFailed
from bot.games.boards import notices
from bot.games.boards.board import interlude
from bot.games.hooks import ChannelTournament
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame, Match, scope_of
from bot.games.model.visible import match_view
from bot.games.service import lifecycle, lookup
from bot.games.service.lifecycle import Moved
from bot.games.service.live_messages import ChallengeSource, MatchSource
from bot.games.service.lookup import TooLate
from bot.storage.backend import StorageError


async def show(bot: Bot, interaction: discord.Interaction, game: AnyGame, *, new_message: bool = False) -> None:
    """Answer an interaction with a challenge's message or a match's board.

    A click edits the message that was clicked, unless `new_message` is set. A command gets a new message.
    """
    if isinstance(game, Challenge):
        await _show_challenge(bot, interaction, game, new_message=new_message)
    else:
        await _show_match(bot, interaction, game, new_message=new_message)


async def show_move(bot: Bot, interaction: discord.Interaction, moved: Moved) -> None:
    """Answer an interaction with the board after the move that it made."""
    await _show_match(bot, interaction, moved.match, prepared=moved.prepared)


async def _show_challenge(
    bot: Bot, interaction: discord.Interaction, challenge: Challenge, *, new_message: bool
) -> None:
    """Answer an interaction with a challenge's message."""
    prefetch_avatars(bot, challenge)
    source = ChallengeSource(challenge)
    render: Render = source.render
    if challenge.place.is_private and not is_click(interaction):  # practice must not hide a game whose clock is running
        render = await with_link_to_own_game(bot, interaction, render)
    await bot.live.answer(interaction, source, render, new_message=new_message)


async def _show_match(
    bot: Bot,
    interaction: discord.Interaction,
    match: Match,
    *,
    new_message: bool = False,
    prepared: live_store.PreparedAnswer | None = None,
) -> None:
    """Answer an interaction with a match's board, or with a link if the match is in another channel.

    After a war the answer may be an interlude, a picture that the board replaces a few seconds later.
    """
    place = match.place
    source = await MatchSource.of(bot.db.read(), match, seen_on=guild_id_of(interaction))
    if place.channel_id != interaction.channel_id and not place.is_private:
        await _point_to_thread(bot, interaction, source)
        return

    render: Render = source.render
    if place.is_private:
        if not is_click(interaction):  # practice must not hide a game whose clock is running
            render = await with_link_to_own_game(bot, interaction, render)
    elif place.is_outside_servers and not new_message:
        messages = prepared.messages if prepared else await bot.live.messages_of(source)
        render = _with_missed_rounds(source, messages, render)

    war = None
    if match.interlude_seconds and render == source.render:  # the repaint after it would lose anything added above
        war = Interlude(partial(interlude, match=source.view), match.interlude_seconds)
    is_first_board = match.dealt_by(interaction.id)
    shown = await bot.live.answer(
        interaction, source, render, new_message=new_message, warn=is_first_board, interlude=war, prepared=prepared
    )

    if war and shown and shown.rests_until:
        # Repaint from here, since the timer may belong to another process, which would not hear of it in time.
        # A shutdown waits for this too.
        await bot.clock.sleep(war.seconds)
        await bot.scheduler.run_now(live_store.repaint_timer(source.empty_message_set()))


async def post_challenge(bot: Bot, interaction: discord.Interaction, challenge: Challenge) -> None:
    """Post a challenge whose interaction has had a private answer. If Discord refuses that, a follow-up shows it.

    The scheduler posts it, so that one which finds its opponent while the channel is busy is never posted at all.
    """
    source = ChallengeSource(challenge)
    prefetch_avatars(bot, challenge)
    await bot.live.repaint_soon(challenge.id)
    await bot.scheduler.run_now(live_store.repaint_timer(source.empty_message_set()))
    messages = await bot.live.messages_of(source)
    if messages.forbidden:
        await bot.live.answer(interaction, source, new_message=True)


async def post_board(bot: Bot, match: Match) -> None:
    """Post a first board at the bottom of its channel. If that fails, its challenge's message becomes the board."""
    try:
        await bot.live.post_anew(await MatchSource.of(bot.db.read(), match))
    except SendFailed:
        await bot.live.repaint_soon(match.id)


def prefetch_avatars(bot: Bot, challenge: Challenge) -> None:
    """Begin to fetch the avatars that a challenge's first board will want."""
    if challenge.is_open and challenge.place.settings.pictures:
        people = [person for person in (challenge.challenger, challenge.opponent) if person]
        bot.avatars.prepare(people)


async def show_after_question(bot: Bot, interaction: discord.Interaction, match: Match) -> None:
    """Show a match after a press on a private message that is not its board, such as Confirm on a question.

    A private game's board takes that message's place. On a server the message becomes a link to the public board.
    """
    place = match.place
    if place.is_private:
        await show(bot, interaction, match)
    elif place.is_outside_servers and place.channel_id == interaction.channel_id:
        await show(bot, interaction, match, new_message=True)  # the board's own token may be dead
    else:
        source = MatchSource(match, match_view(match))
        messages = await bot.live.messages_of(source)
        link = partial(notices.go_to_board, match=source.view, live_id=messages.live_id)
        await bot.replies.private(interaction, link, edit=True)
        await bot.live.repaint_soon(match.id)


async def show_typed_flip(bot: Bot, interaction: discord.Interaction, moved: Moved) -> None:
    """Answer a typed `/flip` with a short line if it shows a round's first cards, and otherwise with the board.

    The flip that begins a game always gets the board.
    """
    match = moved.match
    if not match.flipped_cards or match.dealt_by(interaction.id):
        await show_move(bot, interaction, moved)
        return
    source = MatchSource(match, match_view(match))
    line = partial(notices.first_flip, match=source.view)
    await bot.live.answer(interaction, source, line, notice=source.notice(Role.WAIT_NOTICE), prepared=moved.prepared)


async def show_too_late(bot: Bot, interaction: discord.Interaction, too_late: TooLate) -> None:
    """Answer a flip or a click that came too late, by showing the match as it stands.

    A click on an earlier board of a public game, or on a private question, gets a link to the live board instead.
    """
    match = too_late.match
    live_id = None
    with suppress(StorageError):
        # Read in a transaction, to queue behind one that is storing a board that has only just gone up.
        async with bot.db.transaction(scope_of(match)) as tx:
            live_id = await live_store.live_id(tx, match.id)

    clicked = interaction.message
    if clicked and live_id and not match.place.is_private:
        is_earlier_board = clicked.id < live_id
        is_question = clicked.flags.ephemeral and not clicked.embeds
        if is_earlier_board or is_question:
            await bot.replies.private(interaction, partial(notices.too_late, match=match_view(match), live_id=live_id))
            return
    await show(bot, interaction, match)


async def show_status(bot: Bot, interaction: discord.Interaction) -> None:
    """Answer `/status` with the caller's game or the channel's, and then with each tournament that concerns them.

    A player's own board here moves to the bottom of the channel. Any other board stays, and is copied in private.
    """
    action = action_of(interaction)
    game, tournaments, is_own_game = await lookup.status_report(bot.db.read(), action)
    bot.gate.limit_costly_work(interaction)

    tournament_copies = [partial(tournament.own_copy, user_id=action.person.id) for tournament in tournaments]
    is_own_board_here = game is not None and is_own_game and game.place.channel_id == action.channel_id
    if game and (game.place.is_private or is_own_board_here):
        await _move_board_to_bottom(bot, interaction, action, game)
    elif isinstance(game, Match):
        await _show_private_copy(bot, interaction, game, is_own_game=is_own_game)
    else:  # with no game to show, the first tournament is the answer
        await _try_again_if_refused(bot, tournaments[0])
        first_copy = await with_link_to_own_game(bot, interaction, tournament_copies.pop(0))
        await bot.replies.private(interaction, first_copy)

    for copy in tournament_copies:
        await bot.replies.follow_up(interaction, copy)
    for tournament in tournaments:
        if not tournament.is_over:  # a repaint finds out whether its message has been deleted
            await bot.live.repaint_soon(tournament.id, even_if_current=True)


async def with_link_to_own_game(bot: Bot, interaction: discord.Interaction, render: Render) -> Render:
    """Return `render` with a link to the caller's game in another channel, or unchanged if none can be found."""
    try:
        link = await lookup.link_elsewhere(bot.db.read(), action_of(interaction))
    except StorageError:
        return render
    if not link:
        return render
    return partial(notices.with_pointer, render=render, link=link)


async def _move_board_to_bottom(bot: Bot, interaction: discord.Interaction, action: Action, game: AnyGame) -> None:
    """Answer with the caller's own game, in a message that becomes its live one."""
    with suppress(StorageError):  # a player may look at their game while nothing can be written
        async with bot.db.transaction(scope_of(game)) as tx:
            await lifecycle.expect_answer(tx, action, game)
    await show(bot, interaction, game)


async def _show_private_copy(bot: Bot, interaction: discord.Interaction, match: Match, *, is_own_game: bool) -> None:
    """Answer with a private copy of a match's board, which links to the live one."""
    db = bot.db.read()
    source = await MatchSource.of(db, match)
    live_id = await live_store.live_id(db, match.id)
    render: Render = partial(notices.spectators_copy, match=source.view, live_id=live_id)
    if not is_own_game:
        render = await with_link_to_own_game(bot, interaction, render)
    await bot.replies.private(interaction, render, pictures=match.place.settings.pictures)


async def _try_again_if_refused(bot: Bot, tournament: ChannelTournament) -> None:
    """Have a tournament try its posts again if Discord has refused them, since the bot may be allowed by now."""
    messages = await bot.live.messages_of(tournament)
    if messages.forbidden:
        async with bot.db.transaction(tournament.scope) as tx:
            await tournament.try_again(tx)


def _with_missed_rounds(source: MatchSource, messages: MessageSet, render: Render) -> Render:
    """Return `render` with word of any rounds that were played while the board could not be edited.

    Outside servers a board stands still once its token is dead, and the game goes on without it.
    """
    live = messages.live
    if not messages.forbidden or not live:
        return render
    missed = source.view.rounds_played - live.round
    if source.match.play.just_played:  # this answer shows that round
        missed -= 1
    if missed <= 0:
        return render
    return partial(notices.with_missed_rounds, render=render, match=source.view, last_shown=live.round)


async def _point_to_thread(bot: Bot, interaction: discord.Interaction, source: MatchSource) -> None:
    """Answer with a link to the thread that a match is played in, where the scheduler posts its board.

    The link takes the place of the thread's starter message if that was clicked. Otherwise it is private.
    """
    link = partial(notices.thread_link, match=source.view._replace(heading=None))
    clicked = interaction.message
    is_on_starter = clicked is not None and clicked.id == source.place.channel_id  # a thread has its starter's id
    if is_on_starter and not source.is_over:
        has_just_begun = source.match.dealt_by(interaction.id)
        await bot.live.answer(interaction, source, link, notice=source.notice(Role.THREAD_LINK), warn=has_just_begun)
    else:
        await bot.replies.private(interaction, link)
        await bot.live.repaint_soon(source.id)
