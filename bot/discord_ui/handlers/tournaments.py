"""A tournament's sign-up. Once it has started, the director runs it."""

from bot.discord_ui.call import Call
from bot.discord_ui.registry import button, command
from bot.display import tournaments
from bot.languages import translatable
from bot.models.tournament import Progress, Tournament


@command(translatable("Open a knockout in this channel"))
async def tournament(call: Call) -> None:
    opened = await call.services.tournaments.open(call.action, threads=call.can_make_threads())
    await call.services.tournaments.shown(opened, await _show(call, opened) or 0)


@button
async def join(call: Call, tournament_id: int) -> None:
    await _show(call, await call.services.tournaments.join(call.action, tournament_id, threads=call.can_make_threads()))


@button
async def start(call: Call, tournament_id: int) -> None:
    threads, moderator = call.can_make_threads(), call.caller_may("manage_messages")
    await _show(
        call, await call.services.tournaments.start(call.action, tournament_id, threads=threads, moderator=moderator)
    )


async def _show(call: Call, event: Tournament) -> int | None:
    progress = Progress(event, latest={})
    return await call.post(lambda voice: tournaments.tournament(voice, progress), event.settings, edit=call.is_click)
