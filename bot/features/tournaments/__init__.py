"""Knockouts and arenas, started by hand or on the calendar."""

from bot.feature import Feature
from bot.features.tournaments import export, live_message, service, store
from bot.features.tournaments.cog import Tournaments
from bot.features.tournaments.jobs import (
    correct_announcement,
    run_tournament,
    show_pairing_results,
    show_that_time_is_up,
)
from bot.features.tournaments.store import LAST_OPENED_BY_SERVER

__all__ = ["FEATURE", "LAST_OPENED_BY_SERVER"]

FEATURE = Feature(
    cogs=[Tournaments],
    jobs={
        store.KIND: run_tournament,
        store.TIME_IS_UP: show_that_time_is_up,
        store.CORRECTION: correct_announcement,
        store.RESULTS: show_pairing_results,
    },
    live_sources=[live_message.TournamentSource],
    export_records=[export.ExportedTournament],
    erase=service.erase,
    own_data=export.own_data,
    unreadable_in=store.unreadable_in,
    remove_unreadable=service.remove_unreadable,
    on_game_finished=service.on_game_finished,
    on_game_voided=service.on_game_voided,
    on_ban=service.on_ban,
    on_rankings_changed=service.on_rankings_changed,
    tournaments_in=live_message.tournaments_in,
    tournaments_awaited=live_message.tournaments_awaited,
    summary_rows=live_message.summary_rows,
    board_heading=live_message.board_heading,
    stats_note=live_message.stats_note,
)
