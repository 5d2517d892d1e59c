"""Answering an interaction with a game: where it goes, and what goes with it."""

from contextlib import suppress
from functools import partial

import discord

from bot.core.post import Render
from bot.discord_ui.actions import action_of, guild_id_of, is_click
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.live.source import Interlude
from bot.discord_ui.posted import MessageSet, Role
from bot.discord_ui.sending.errors import SendFailed
from bot.games import hooks
from bot.games.boards import notices
from bot.games.boards.board import interlude
from bot.games.hooks import ChannelTournament
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame, Match, scope_of
from bot.games.model.visible import match_view
from bot.games.service import lifecycle, lookup
from bot.games.service.lifecycle import Moved
from bot.games.service.live_messages import ChallengeSource, GameSource, MatchSource
from bot.games.service.lookup import TooLate
from bot.games.store import matches
from bot.storage.backend import StorageError


async def show(
    bot: Bot,
    interaction: discord.Interaction,
    game: AnyGame,
    *,
    new_message: bool = False,
    prepared: live_store.PreparedAnswer | None = None,
) -> None:
    """Answer a click in place, and a command with a new board. After a war, an interlude may come first."""
    place = game.place
    if isinstance(game, Challenge):
        prepare_faces(bot, game)
        source: GameSource = ChallengeSource(game)
    else:
        source = await MatchSource.of(bot.db.read(), game, seen_on=guild_id_of(interaction))
    if isinstance(source, MatchSource) and place.channel_id != interaction.channel_id and not place.is_private:
        await _point_to_thread(bot, interaction, source)
        return
    render: Render = source.render
    if place.is_private and not is_click(interaction):  # it must not hide a game whose clock is running
        render = await with_pointer(bot, interaction, render)
    if isinstance(source, MatchSource) and place.is_outside_servers and not place.is_private and not new_message:
        render = _with_missed_rounds(
            source, prepared.messages if prepared else await bot.live.messages_of(source), render
        )
    is_new = isinstance(game, Match) and game.dealt_by(interaction.id)
    first = None
    has_nothing_added = render == source.render
    if isinstance(source, MatchSource) and source.match.interlude_seconds and has_nothing_added:
        first = Interlude(partial(interlude, match=source.view), source.match.interlude_seconds)
    shown = await bot.live.answer(
        interaction, source, render, new_message=new_message, warn=is_new, interlude=first, prepared=prepared
    )
    if first and shown and shown.rests_until:
        # Its timer may belong to another process, which would not hear of it in time. A shutdown waits for this too.
        await bot.clock.sleep(first.seconds)
        await bot.scheduler.run_now(live_store.repaint_timer(source.empty_message_set()))


async def show_move(bot: Bot, interaction: discord.Interaction, moved: Moved) -> None:
    await show(bot, interaction, moved.match, prepared=moved.prepared)


async def post_challenge(bot: Bot, interaction: discord.Interaction, challenge: Challenge) -> None:
    """Post a challenge whose interaction has had a private answer. If Discord refuses that, a follow-up shows it.

    The scheduler posts it, so that one which finds its opponent while the channel is busy is never posted at all.
    """
    source = ChallengeSource(challenge)
    prepare_faces(bot, challenge)
    await bot.live.repaint_soon(challenge.id)
    await bot.scheduler.run_now(live_store.repaint_timer(source.empty_message_set()))
    if (await bot.live.messages_of(source)).forbidden:
        await bot.live.answer(interaction, source, new_message=True)


async def post_board(bot: Bot, match: Match) -> None:
    """Post a first board at the bottom of its channel. If that fails, its challenge's message becomes the board."""
    try:
        await bot.live.post_anew(await MatchSource.of(bot.db.read(), match))
    except SendFailed:
        await bot.live.repaint_soon(match.id)


def prepare_faces(bot: Bot, challenge: Challenge) -> None:
    """Begin to fetch the avatars that a challenge's first board will want."""
    if challenge.is_open and challenge.place.settings.pictures:
        bot.avatars.prepare(filter(None, [challenge.challenger, challenge.opponent]))


async def show_after_question(bot: Bot, interaction: discord.Interaction, match: Match) -> None:
    """For a press on a private message that is not the game's board."""
    place = match.place
    if place.is_private:
        await show(bot, interaction, match)
    elif place.is_outside_servers and place.channel_id == interaction.channel_id:
        await show(bot, interaction, match, new_message=True)  # the board's own token may be dead
    else:
        source = MatchSource(match, match_view(match))
        render = partial(notices.go_to_board, match=source.view, live_id=(await bot.live.messages_of(source)).live_id)
        await bot.replies.private(interaction, render, edit=True)
        await bot.live.repaint_soon(match.id)


async def show_typed_flip(bot: Bot, interaction: discord.Interaction, moved: Moved) -> None:
    """A round's first flip gets a short line, unless it begins the game or shows no cards. Any other gets a board."""
    match = moved.match
    if not match.flipped_cards or match.dealt_by(interaction.id):
        await show_move(bot, interaction, moved)
    else:
        source = MatchSource(match, match_view(match))
        line = partial(notices.first_flip, match=source.view)
        await bot.live.answer(
            interaction, source, line, notice=source.notice(Role.WAIT_NOTICE), prepared=moved.prepared
        )


async def show_too_late(bot: Bot, interaction: discord.Interaction, too_late: TooLate) -> None:
    """A click on an earlier board is pointed to the live one. Anything else gets the game as it stands."""
    match, clicked, live_id = too_late.match, interaction.message, None
    with suppress(StorageError):
        async with bot.db.transaction(scope_of(match)) as tx:  # behind the note of a board that has only just gone up
            live_id = await live_store.live_id(tx, match.id)
    is_on_question = clicked and clicked.flags.ephemeral and not clicked.embeds
    if clicked and live_id and (clicked.id < live_id or is_on_question) and not match.place.is_private:
        await bot.replies.private(interaction, partial(notices.too_late, match=match_view(match), live_id=live_id))
    else:
        await show(bot, interaction, match)


async def show_status(bot: Bot, interaction: discord.Interaction) -> None:
    """Show the caller's own game, or else what they wait for, what is on in the channel, or what ended there unseen.

    A player's board here moves to the bottom. Any other is copied in private, and stays where it is.
    """
    db = bot.db.read()
    action = action_of(interaction)
    game = own = await lookup.game_meant(db, action, lookup.FOR_STATUS)
    is_own_board_here = own is not None and own.place.channel_id == action.channel_id
    on_show = await hooks.tournaments_awaited_by(db, action)
    if not own and not on_show:
        game = await matches.playing_in(db, action.channel_id)
    # Somebody with an ordinary game here has not asked about the channel's tournaments.
    if not (own and is_own_board_here and not own.origin.is_in_tournament):
        find_tournaments = hooks.tournaments_on_in if game else hooks.tournaments_to_show_in
        awaited_ids = {each.id for each in on_show}
        on_show += [each for each in await find_tournaments(db, action.channel_id) if each.id not in awaited_ids]
    if not game and not on_show and not (game := await matches.practice_of(db, action.guild_id, action.person.id)):
        raise await lookup.no_game(db, action)
    bot.gate.limit_costly_work(interaction)

    copies: list[Render] = [partial(each.own_copy, user_id=action.person.id) for each in on_show]
    if game and (game.place.is_private or is_own_board_here):
        with suppress(StorageError):  # a player may look at their game while nothing can be written
            async with bot.db.transaction(scope_of(game)) as tx:
                await lifecycle.expect_answer(tx, action, game)
        await show(bot, interaction, game)
    elif isinstance(game, Match):
        source = await MatchSource.of(db, game)
        copy: Render = partial(
            notices.spectators_copy, match=source.view, live_id=await live_store.live_id(db, game.id)
        )
        render = copy if own else await with_pointer(bot, interaction, copy)
        await bot.replies.private(interaction, render, pictures=game.place.settings.pictures)
    else:
        await _try_again_if_refused(bot, on_show[0])
        await bot.replies.private(interaction, await with_pointer(bot, interaction, copies.pop(0)))
    for copy in copies:
        await bot.replies.follow_up(interaction, copy)
    for tournament in on_show:
        if not tournament.is_over:
            await bot.live.repaint_soon(tournament.id, even_if_current=True)


async def with_pointer(bot: Bot, interaction: discord.Interaction, render: Render) -> Render:
    """To the caller's game in another channel, if they have one."""
    try:
        link = await lookup.link_elsewhere(bot.db.read(), action_of(interaction))
    except StorageError:
        return render
    return partial(notices.with_pointer, render=render, link=link) if link else render


async def _try_again_if_refused(bot: Bot, tournament: ChannelTournament) -> None:
    if (await bot.live.messages_of(tournament)).forbidden:
        async with bot.db.transaction(tournament.scope) as tx:
            await tournament.try_again(tx)


def _with_missed_rounds(source: MatchSource, before: MessageSet, render: Render) -> Render:
    """Outside servers a board stands still once its token is dead, and the game goes on without it."""
    live, just_settled = before.live, 1 if source.match.play.just_played else 0
    if not before.forbidden or not live or source.view.rounds_played - live.round <= just_settled:
        return render
    return partial(notices.with_missed_rounds, render=render, match=source.view, last_shown=live.round)


async def _point_to_thread(bot: Bot, interaction: discord.Interaction, source: MatchSource) -> None:
    """The game has gone to a thread, where the scheduler posts its board."""
    render = partial(notices.thread_link, match=source.view._replace(heading=None))
    if interaction.message and interaction.message.id == source.place.channel_id and not source.is_over:
        is_new = source.match.dealt_by(interaction.id)
        await bot.live.answer(interaction, source, render, notice=source.notice(Role.THREAD_LINK), warn=is_new)
    else:
        await bot.replies.private(interaction, render)
        await bot.live.repaint_soon(source.id)
