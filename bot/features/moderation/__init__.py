"""An admin's last word on who plays and what counts."""

from bot.core.context import Feature
from bot.features.moderation import service
from bot.features.moderation.cog import Moderation

FEATURE = Feature(cogs=[Moderation], lines=[service.ExportedBan], erase=service.erase, own_data=service.own_data)
