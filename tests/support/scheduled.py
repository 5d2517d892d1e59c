"""Helpers for tournaments that are scheduled for a day and a time."""

from tests.support.calendar import at

FRIDAY = at("2027-03-12T20:00")
WEEK = 7 * 86_400


async def schedule(live, *joiners, **options):
    """Have the moderator schedule a tournament for Friday, which enters them, and return its sign-up."""
    sign_up = await live.run(live.mod, "tournament", **{"day": "friday", "time": "8pm"} | options)
    for member in joiners:
        await live.press(member, sign_up, "Join")
    return sign_up


async def phases(live):
    return [each["phase"] for each in sorted(await live.export("tournament"), key=lambda each: each["opened_at"])]


def open_sign_up(live):
    [message] = [each for each in live.channel.messages if "Join or leave" in each.buttons]
    return message
