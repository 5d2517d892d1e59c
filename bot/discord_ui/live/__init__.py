"""Keeping a message in step with its source, such as a game or a tournament, through crashes and faults.

`source` says what a message should show, `plans` decides what to send, `updater` sends it, and `store` records what
came of that. docs/architecture.md follows one change through them.
"""
