"""A tournament's sign-up. Once it has started, the sweeper runs it."""

from functools import partial

from bot.discord_ui import permissions
from bot.discord_ui.call import Call
from bot.discord_ui.registry import button, command
from bot.discord_ui.reply import Way
from bot.display import tournaments
from bot.languages import translatable
from bot.models.refusal import Reason, Refusal
from bot.models.tournament import Progress, Tournament


@command(translatable("Open a knockout in this channel"))
async def tournament(call: Call) -> None:
    await _require_posting(call)
    await _show(call, await call.services.tournaments.open(call.action, threads=permissions.can_make_threads(call)))


@button("join")
async def join(call: Call, tournament_id: int) -> None:
    threads = permissions.can_make_threads(call)
    await _show(call, await call.services.tournaments.join(call.action, tournament_id, threads=threads))


@button("start")
async def start(call: Call, tournament_id: int) -> None:
    await _require_posting(call)
    threads, moderator = permissions.can_make_threads(call), permissions.caller_may(call, "manage_messages")
    await _show(
        call, await call.services.tournaments.start(call.action, tournament_id, threads=threads, moderator=moderator)
    )


async def _require_posting(call: Call) -> None:
    """Unlike a game, a tournament cannot be played by command alone."""
    settings = await call.services.servers.settings(call.action.guild_id)
    if permissions.missing_to_post(call, pictures=settings.pictures):
        raise Refusal(Reason.CANNOT_HOST)


async def _show(call: Call, event: Tournament) -> None:
    render = partial(tournaments.tournament, progress=Progress(event, latest={}))
    message_id = await call.post_live(render, event.settings, Way.EDIT if call.is_click else Way.PUBLIC_TO_KEEP)
    await call.services.tournaments.answered(event, message_id, by_edit=call.is_click)
