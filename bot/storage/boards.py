"""What Discord is showing of each match. These writes never touch the game itself."""

from itertools import chain

from bot.models.match import Match
from bot.storage.backend import Queries

# An edit that was under way while the game moved on may have landed after the newer one. That marks
# the newer version as contested, and only a later repaint, with no overlap, clears it.
_BOARD_SHOWN = """
    UPDATE matches SET
        repaint_at = CASE WHEN version = ? AND contested < version AND message_id <= ?
                     THEN NULL ELSE CAST(? AS DOUBLE PRECISION) END,
        contested = CASE WHEN version <> ? OR contested = version THEN version ELSE 0 END,
        message_id = CASE WHEN message_id < ? THEN ? ELSE message_id END,
        shown_round = CASE WHEN shown_round < ? THEN ? ELSE shown_round END,
        muted = FALSE
    WHERE id = ?
"""
# A short line needs no board beside it, unless a repaint was owed. `shown_round` is the latest
# round whose Flip button has been on a board.
_FIRST_FLIP_TOLD = """
    UPDATE matches SET
        repaint_at = CASE WHEN shown_round <= rounds_played OR contested > 0
                     THEN CAST(? AS DOUBLE PRECISION) END, muted = FALSE
    WHERE id = ? AND version = ? AND contested < version
"""
_GIVE_UP = """
    UPDATE matches SET repaint_at = NULL, muted = ? WHERE id = ? AND version = ? AND contested < version
"""


class BoardQueries(Queries):
    def shown(self, match: Match, message_id: int, otherwise_at: float) -> None:
        """The newest message becomes the live board. If it may be behind, it is repainted `otherwise_at`."""
        shown = match.next_round if match.is_dealt else 0
        for_each_line = (match.version, message_id, otherwise_at), (match.version,), (message_id,) * 2, (shown,) * 2
        self._write(_BOARD_SHOWN, *chain(*for_each_line), match.id)

    def first_flip_told(self, match: Match, otherwise_at: float) -> None:
        self._write(_FIRST_FLIP_TOLD, otherwise_at, match.id, match.version)

    def give_up(self, match: Match, *, muted: bool) -> None:
        self._write(_GIVE_UP, muted, match.id, match.version)

    def repaint(self, match_id: int, at: float) -> None:
        self._write("UPDATE matches SET repaint_at = ? WHERE id = ?", at, match_id)
