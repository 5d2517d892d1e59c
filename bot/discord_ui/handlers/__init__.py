"""Every slash command and button. Importing a module registers its own, in the order that /help lists them."""

from bot.discord_ui.handlers import games, records, tournaments, guides  # isort: skip

__all__ = ["games", "guides", "records", "tournaments"]
