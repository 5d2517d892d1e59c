"""What a feature can plug in. `bot/app.py` lists the features, and their hooks run in that order."""

from __future__ import annotations

import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bot.core.clock import Clock

if TYPE_CHECKING:  # the hooks are called from the layers above, whose types only mypy needs here
    import discord

    from bot.core.people import Action, Erasure
    from bot.core.settings import Settings
    from bot.core.shards import Shards
    from bot.core.wording import LazyText
    from bot.discord_ui.client import Bot, Cog
    from bot.discord_ui.live.source import LiveMessageSource
    from bot.games.hooks import ChannelTournament
    from bot.games.model.achievements import StatsNote
    from bot.games.model.challenge import Challenge
    from bot.games.model.match import Match
    from bot.games.model.visible import MatchView
    from bot.storage.database import Reader, Transaction
    from bot.storage.export import ExportRecord
    from bot.storage.timers import Timer


async def nothing(*args: object) -> None:
    """Stand in for a hook that a feature does not fill."""


@dataclass(frozen=True, kw_only=True)
class Feature:
    """A hook that takes a `Transaction` runs inside the one that caused it, and so lands with it or not at all."""

    cogs: Sequence[type[Cog]] = ()
    # By the kind of timer. A job may be called early or twice. It returns when it is next due, or None.
    jobs: Mapping[str, Callable[[Bot, Timer], Awaitable[float | None]]] = field(default_factory=dict)
    subjects: Sequence[type[LiveMessageSource]] = ()  # of live messages

    # Its data. A table with a `guild_id` needs no hook for a server to be forgotten.
    lines: Sequence[type[ExportRecord]] = ()  # of an export
    erase: Callable[[Transaction, Erasure], Awaitable[None]] = nothing
    own_data: Callable[[Reader, int], Awaitable[Mapping[str, object] | None]] = nothing  # keys of a person's download
    forget_old: Callable[[Transaction, float], Awaitable[None]] = nothing  # what was last needed before that time
    # For `/end`: the ids of what is open on a server, in a channel, and cannot be read; and deleting any one such.
    unreadable_in: Callable[[Reader, int, int], Awaitable[Sequence[int] | None]] = nothing
    remove_unreadable: Callable[[Transaction, int], Awaitable[None]] = nothing

    # Whether two people's games on a server are unranked just now. They are not told why.
    keeps_unranked: Callable[[Reader, int, tuple[int, int]], Awaitable[bool | None]] = nothing

    # What happens elsewhere.
    on_challenge_to_anyone: Callable[[Transaction, Challenge], Awaitable[None]] = nothing  # that has to wait
    on_game_finished: Callable[[Transaction, Match], Awaitable[Match | None]] = nothing  # or called off, or imported
    on_game_imported: Callable[[Transaction, Match], Awaitable[None]] = nothing  # it may raise RecordError
    on_game_voided: Callable[[Transaction, Match], Awaitable[None]] = nothing
    # For a server and a person. It returns the ids of the tournaments in which the ban cost them a place.
    on_ban: Callable[[Transaction, int, int], Awaitable[Sequence[int] | None]] = nothing
    on_rankings_changed: Callable[[Transaction, int], Awaitable[None]] = nothing  # other than by a game's result
    on_settings_changed: Callable[[Transaction, Action, Settings, Collection[str]], Awaitable[None]] = nothing
    on_back_from_outage: Callable[[Transaction, Shards], Awaitable[None]] = nothing

    # What it adds to other features' answers.
    tournaments_in: Callable[[Reader, int], Awaitable[Sequence[ChannelTournament] | None]] = nothing  # a channel
    tournaments_awaited: Callable[[Reader, Action], Awaitable[Sequence[ChannelTournament] | None]] = (
        nothing  # by the caller
    )
    summary_rows: Callable[[Reader, Action], Awaitable[Sequence[LazyText] | None]] = nothing  # for `/games` and `/play`
    board_heading: Callable[[Reader, MatchView], Awaitable[LazyText | None]] = nothing
    stats_note: Callable[[Reader, int, int], Awaitable[StatsNote | None]] = nothing  # for a server and a person
    # Before changes are saved. It may refuse them.
    settings_note: Callable[[Bot, discord.Interaction, Mapping[str, Any]], Awaitable[LazyText | None]] = nothing


def secure_secret() -> str:
    return secrets.token_hex(32)


@dataclass(frozen=True)
class Context:
    """All that is passed in from outside, and that tests replace. Every transaction carries it."""

    features: Sequence[Feature] = ()
    clock: Clock = field(default_factory=Clock)
    new_secret: Callable[[], str] = secure_secret
