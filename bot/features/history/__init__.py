"""`/history` and `/replay`: a player's list of past games, and one of them step by step."""

from bot.feature import Feature
from bot.features.history.cog import History, game_suggestions
from bot.features.history.views import summary

__all__ = ["FEATURE", "game_suggestions", "summary"]

FEATURE = Feature(cogs=[History])
