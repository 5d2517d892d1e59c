"""Starting the bot as a process whose clock goes faster than the real one."""

import sys
import time

from tests.standin import BotProcess, StandIn


def fast_bot(discord, env, speed, since=None, cwd=None):
    fast = env | {"SPEED": speed, "SINCE": since or time.time()}
    return BotProcess(discord, fast, [sys.executable, "-m", "tests.support.fast_bot"], cwd)


def stand_in_for(speed):
    """Return a stand-in whose rate limits suit a bot at this speed.

    On a fast clock a moment's stall would look like a burst, so only real time is held to the exact limits.
    """
    return StandIn(speed=1 if speed == 1 else 4 * speed)
