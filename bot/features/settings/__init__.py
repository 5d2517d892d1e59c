"""Showing and changing a server's settings, which core/settings.py lists."""

from bot.feature import Feature
from bot.features.settings.cog import ServerSettings

FEATURE = Feature(cogs=[ServerSettings])
