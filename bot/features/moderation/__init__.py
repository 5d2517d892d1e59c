"""`/moderate`, with which a server's admins decide who plays and which games count."""

from bot.feature import Feature
from bot.features.moderation import service
from bot.features.moderation.cog import Moderation
from bot.games.store import barriers

FEATURE = Feature(
    cogs=[Moderation],
    export_records=[service.ExportedBan],
    erase=barriers.erase_bans,
    own_data=service.own_data,
)
