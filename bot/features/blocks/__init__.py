"""`/block`, with which a person refuses challenges from somebody or from everybody."""

from bot.feature import Feature
from bot.features.blocks import service
from bot.features.blocks.cog import Blocks
from bot.games.store import barriers

FEATURE = Feature(
    cogs=[Blocks],
    export_records=[service.ExportedBlock],
    erase=barriers.erase_blocks,
    own_data=service.own_data,
)
