"""Knockouts and arenas, started by hand or on the calendar."""

from bot.core.features import Feature
from bot.features.tournaments import lines, service, store, subject
from bot.features.tournaments.cog import Tournaments
from bot.features.tournaments.jobs import attend, correct_announcement, give_results, show_that_time_is_up

FEATURE = Feature(
    cogs=[Tournaments],
    jobs={
        store.KIND: attend,
        store.TIME_IS_UP: show_that_time_is_up,
        store.CORRECTION: correct_announcement,
        store.RESULTS: give_results,
    },
    subjects=[subject.TournamentEvent],
    lines=[lines.TournamentLine],
    erase=service.erase,
    own_data=lines.own_data,
    unreadable_in=store.unreadable_in,
    remove_unreadable=service.remove_unreadable,
    on_game_finished=service.on_game_finished,
    on_game_voided=service.on_game_voided,
    on_ban=service.on_ban,
    on_rankings_changed=service.on_rankings_changed,
    events_in=subject.events_in,
    events_awaited=subject.events_awaited,
    own_lines=subject.own_lines,
    board_heading=subject.board_heading,
    stats_note=subject.stats_note,
)
