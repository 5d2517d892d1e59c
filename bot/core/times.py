"""A time of day, read as people type it."""

import re
import unicodedata
from datetime import timedelta

from bot.core.refusals import AMBIGUOUS_TIME, UNREADABLE_TIME, Refusal

_NOON = ("noon", "12 noon", "midday", "midi", "mittag", "mediodía", "meio-dia")
_MIDNIGHT = ("midnight", "12 midnight", "minuit", "mitternacht", "medianoche", "meia-noite")
_LEAD_IN = re.compile(r"^(?:at|um|à|às|a las?) ")
_TIME = re.compile(
    r"""(?P<hour>\d{1,2}?)
    (?:\ ?(?:[:.h]|uhr)?\ ?(?P<minute>[0-5]\d)(?::00)?)?
    \ ?(?:(?P<half>[ap])\.?\ ?(?:m\.?)?|(?P<unit>h|hs|hrs?|uhr|heures?|horas?|min)\.?|o['’]?clock)?""",
    re.VERBOSE | re.ASCII,
)
_WHOLE_DAY = timedelta(hours=24)


def read_time(typed: str) -> timedelta:
    """Return a typed time of day as the time that a wall clock shows, counted from the start of the day.

    The word "midnight" and 24:00 are the day's end. Raise Refusal if the text is unreadable or ambiguous.
    """
    words = unicodedata.normalize("NFKC", typed).casefold().split()
    text = _LEAD_IN.sub("", " ".join(words))
    if text in _NOON:
        return timedelta(hours=12)
    if text in _MIDNIGHT:
        return _WHOLE_DAY
    parts = _TIME.fullmatch(text)
    if not parts:
        raise Refusal(UNREADABLE_TIME)
    if parts["unit"] == "min" and not parts["minute"]:  # "15 min" is a length of time
        raise Refusal(UNREADABLE_TIME)
    hour = int(parts["hour"])
    is_bare_number = not (parts["minute"] or parts["half"] or parts["unit"])
    if is_bare_number and 1 <= hour <= 12 and not text.startswith("0"):
        raise Refusal(AMBIGUOUS_TIME, hour=hour)
    if parts["half"]:
        hour = _on_the_24_hour_clock(hour, afternoon=parts["half"] == "p")
    time = timedelta(hours=hour, minutes=int(parts["minute"] or 0))
    if time > _WHOLE_DAY:
        raise Refusal(UNREADABLE_TIME)
    return time


def _on_the_24_hour_clock(hour: int, *, afternoon: bool) -> int:
    """Convert an hour that was typed with am or pm, or raise Refusal if there is no such hour.

    `20:00 pm` passes, since it can mean only one thing.
    """
    if afternoon and 1 <= hour <= 23:
        return hour % 12 + 12
    if not afternoon and 0 <= hour <= 12:
        return hour % 12
    raise Refusal(UNREADABLE_TIME)
