"""People who play Classic while the bot is busy with something else."""

import asyncio

BYSTANDERS = 5


async def bystanders_waits(rig, load):
    """Have a few people keep typing /flip until the task `load` is done, and return each one's waits in one list."""
    waits = []

    async def keep_flipping():
        while not load.done():
            waits.append((await rig.type_flip()).answered_after)
            await asyncio.sleep(0.05)

    await asyncio.gather(*(keep_flipping() for _ in range(BYSTANDERS)))
    return waits
