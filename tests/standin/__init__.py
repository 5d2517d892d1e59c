"""A stand-in for Discord's HTTP API and gateway, on a real loopback socket.

    async with StandIn() as discord, BotProcess(discord, env={"PICTURES": "off"}) as bot:
        guild = discord.guild()
        channel, ann, bob = guild.channel(), guild.member("Ann"), guild.member("Bob")

        offer = await ann.slash(channel, "challenge", opponent=bob)
        assert offer.message.pings == {bob.id}

        discord.fail("POST", "/callback", status=502, after_landing=True)
        await bob.click(offer.message, "Accept")

        bot.kill()
        await bot.start()
        await until(lambda: "Flip" in channel.messages[-1].buttons)
        assert discord.violations == []

`world`, `messages` and `interactions` hold what players see and do. `http` takes each request
through `faults` and `ratelimits` to `routes`, which applies `limits`. `gateway` delivers
interactions, `server` puts it all on a socket, and `process` runs the bot against it.
"""

from .http import Request
from .interactions import Interaction
from .limits import command_faults, message_faults
from .messages import Message
from .process import BotExited, BotProcess, until
from .server import StandIn
from .world import BOT_PERMISSIONS, Channel, Guild, Member, Permission

__all__ = [
    "BOT_PERMISSIONS",
    "BotExited",
    "BotProcess",
    "Channel",
    "Guild",
    "Interaction",
    "Member",
    "Message",
    "Permission",
    "Request",
    "StandIn",
    "command_faults",
    "message_faults",
    "until",
]
