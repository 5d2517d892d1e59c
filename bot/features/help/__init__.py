"""`/rules`, `/help` and Learn."""

from bot.feature import Feature
from bot.features.help.cog import Help

FEATURE = Feature(cogs=[Help])
