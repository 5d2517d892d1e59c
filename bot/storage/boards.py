"""What Discord is showing of each match. These writes never touch the game itself."""

from bot.storage.backend import Queries

# An edit that was under way while the game moved on may have landed after the newer one. That marks
# the newer version as contested, and only a later repaint, with no overlap, clears it.
_BOARD_SHOWN = """
    UPDATE matches SET
        repaint_at = CASE WHEN version = ? AND contested < version AND message_id <= ?
                     THEN NULL ELSE CAST(? AS DOUBLE PRECISION) END,
        contested = CASE WHEN version = ? THEN contested ELSE version END,
        message_id = CASE WHEN message_id < ? THEN ? ELSE message_id END,
        muted = FALSE
    WHERE id = ?
"""
_NOTHING_TO_SHOW = """
    UPDATE matches SET repaint_at = NULL, muted = ? WHERE id = ? AND version = ? AND contested < version
"""


class BoardQueries(Queries):
    def shown(self, match_id: int, version: int, message_id: int, otherwise_at: float) -> None:
        """The newest message becomes the live board. If it may be behind, it is repainted `otherwise_at`."""
        self._write(_BOARD_SHOWN, version, message_id, otherwise_at, version, message_id, message_id, match_id)

    def leave(self, match_id: int, version: int, *, muted: bool) -> None:
        """This version needs no repaint, or cannot have one."""
        self._write(_NOTHING_TO_SHOW, muted, match_id, version)

    def repaint(self, match_id: int, at: float) -> None:
        self._write("UPDATE matches SET repaint_at = ? WHERE id = ?", at, match_id)
