"""`/rules`, `/help` and Learn."""

from bot.core.context import Feature
from bot.features.help.cog import Help

FEATURE = Feature(cogs=[Help])
