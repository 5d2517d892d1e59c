"""SQLite versions from before and after the fix that made two writers safe."""

import sys

UNFIXED = (3, 51, 2)
FIXED = (3, 51, 3)
RUN_ON_UNFIXED_SQLITE = [
    sys.executable,
    "-c",
    f"import sqlite3; sqlite3.sqlite_version_info = {UNFIXED}; from bot.cli.main import main; exit(main(['run']))",
]
