"""`replace-daily-key`: replace the secret behind the coming daily deals, after a leak of the database or a backup."""

import asyncio

from bot.cli import setting_up
from bot.cli.config import Config
from bot.features import daily


def replace() -> int:
    asyncio.run(_replace_key(setting_up.load_config_for_data()))
    print("Replaced the daily key. A deal that has begun stays as it is. Take a new backup now.")
    return 0


async def _replace_key(config: Config) -> None:
    # Opening it to read refuses a missing or older database, which opening it to write would make or upgrade.
    async with setting_up.open_database(config, read_only=True):
        pass
    async with setting_up.open_database(config) as db:
        await daily.replace_key(db)
