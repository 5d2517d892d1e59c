"""What every part shares: people, places, the clock, settings, wording and refusals.

Nothing here uses Discord or the database.
"""
