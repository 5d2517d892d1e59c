"""The buttons that lead from one leaderboard to another: each mode's, and the daily deal's."""

from bot.core import shared_buttons
from bot.core.languages import translatable
from bot.core.periods import Period
from bot.core.post import Button
from bot.core.wording import Wording
from bot.games.model.modes import MODE_NAMES

DAILY = "daily"  # in the place of a mode's key
PERIODS = {
    Period.ALL: translatable("All time"),
    Period.MONTH: translatable("This month"),
    Period.WEEK: translatable("This week"),
}
_DAILY_PERIODS = PERIODS | {Period.ALL: translatable("Today")}
_TABLES = MODE_NAMES | {DAILY: translatable("Daily deal")}


def tabs(words: Wording, shown: str, period: Period) -> list[Button]:
    """Return a row of buttons to the other tables, and a row to this one's other periods. `shown` is its key."""
    buttons = []
    for key, name in _TABLES.items():
        if key != shown:
            buttons.append(Button(words.say(name), shared_buttons.TABLE, (key, period, 0), row=1))
    periods = _DAILY_PERIODS if shown == DAILY else PERIODS
    for other_period, name in periods.items():
        if other_period != period:
            buttons.append(Button(words.say(name), shared_buttons.TABLE, (shown, other_period, 0), row=2))
    return buttons
