"""All that a feature can plug in. `bot/app.py` lists the features, and their hooks run in that order.

Each layer declares the hooks that it calls, and `Feature` combines them with those that features call on each other.
A hook that takes a `Transaction` runs inside the one that caused it, and so is committed with it or not at all.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.context import nothing
from bot.core.people import Action, Erasure
from bot.core.settings import Settings
from bot.core.wording import LazyText
from bot.discord_ui.client import Bot, BotHooks
from bot.games.hooks import GameHooks
from bot.games.model.achievements import StatsNote
from bot.games.model.match import Match
from bot.storage.database import Reader, Transaction
from bot.storage.export import ExportHooks


@dataclass(frozen=True, kw_only=True)
class Feature(BotHooks, GameHooks, ExportHooks):
    """A feature's cogs, jobs and hooks. It fills only those that it needs."""

    # Erase a person's data. To forget a server needs no hook: that empties every table with a `guild_id`.
    erase: Callable[[Transaction, Erasure], Awaitable[None]] = nothing
    # Given a user id, return the keys to add to that person's download.
    own_data: Callable[[Reader, int], Awaitable[Mapping[str, object] | None]] = nothing

    # An admin has voided this game.
    on_game_voided: Callable[[Transaction, Match], Awaitable[None]] = nothing
    # An admin has banned somebody. Given the server's id and theirs, return the tournaments that they lost a place in.
    on_ban: Callable[[Transaction, int, int], Awaitable[Sequence[int] | None]] = nothing
    # The rankings of the server with this id have changed, other than by a game's result.
    on_rankings_changed: Callable[[Transaction, int], Awaitable[None]] = nothing
    # An admin has saved settings. It is given the earlier settings, and the names of those that changed.
    on_settings_changed: Callable[[Transaction, Action, Settings, Collection[str]], Awaitable[None]] = nothing

    # Given a server's id and a player's, return a line to add to `/stats`.
    stats_note: Callable[[Reader, int, int], Awaitable[StatsNote | None]] = nothing
    # Given changes that are not yet saved, return a line to add to `/settings`, or raise a Refusal.
    settings_note: Callable[[Bot, discord.Interaction, Mapping[str, Any]], Awaitable[LazyText | None]] = nothing
