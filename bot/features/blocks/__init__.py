"""Refusing somebody's challenges."""

from bot.core.context import Feature
from bot.features.blocks import service
from bot.features.blocks.cog import Blocks

FEATURE = Feature(cogs=[Blocks], lines=[service.ExportedBlock], erase=service.erase, own_data=service.own_data)
