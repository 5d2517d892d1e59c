"""`/help`, `/rules`, and the tutorial behind the Learn button."""

from bot.feature import Feature
from bot.features.help.cog import Help

FEATURE = Feature(cogs=[Help])
