"""Refusing somebody's challenges."""

from bot.feature import Feature
from bot.features.blocks import service
from bot.features.blocks.cog import Blocks

FEATURE = Feature(cogs=[Blocks], export_records=[service.ExportedBlock], erase=service.erase, own_data=service.own_data)
