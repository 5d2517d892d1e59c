"""Times of day and time zones, read as people type them."""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.core.refusals import AMBIGUOUS_TIME, UNREADABLE_TIME, Refusal

_NOON = ("noon", "12 noon", "midday", "midi", "mittag", "mediodía", "meio-dia")
_MIDNIGHT = ("midnight", "12 midnight", "minuit", "mitternacht", "medianoche", "meia-noite")
# The word for "at" in the bot's languages.
_LEAD_IN = re.compile(r"^(?:at|um|à|às|a las?|alle|ore|om|o|ve?|(?:la )?ora|kl\.?|saat|jam|pukul|lúc|στισ|в|об?) ")
_TIME = re.compile(
    r"""(?P<hour>\d{1,2}?)
    (?:\ ?(?:[:.hu]|uhr|uur|giờ)?\ ?(?P<minute>[0-5]\d)(?::00)?)?
    \ ?(?:(?P<half>[ap])\.?\ ?(?:m\.?)?|(?P<unit>h|hs|hrs?|uhr|u|uur|heures?|horas?|hod|giờ|ч|min)\.?|o['’]?clock)?""",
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


# What people mean by the short words for time zones, which is seldom what the tz database means by them.
# Whoever types "MST" in January still means their own clock in July, so a word leads to a place, with its summer time.
# A word with several places is ambiguous: many people use it for each, and their clocks differ.
_WORDS_AND_PLACES = {
    "et, est, edt, eastern": "America/New_York",
    "ct, cdt, central": "America/Chicago",
    "cst": "America/Chicago America/Mexico_City Asia/Shanghai",
    "mt, mst, mdt, mountain": "America/Denver",
    "pt, pst, pdt, pacific": "America/Los_Angeles",
    "akst, akdt": "America/Anchorage",
    "hst": "Pacific/Honolulu",
    "hdt": "America/Adak",
    "ast": "America/Halifax America/Puerto_Rico Asia/Riyadh",
    "atlantic": "America/Halifax America/Puerto_Rico",
    "adt": "America/Halifax",
    "nst, ndt, -3:30, -2:30": "America/St_Johns",
    "brt": "America/Sao_Paulo",
    "art": "America/Argentina/Buenos_Aires",
    "gmt, greenwich, greenwich mean": "Europe/London UTC",
    "bst, uk": "Europe/London",
    "wet": "Europe/Lisbon",
    "cet, cest, met, mest, mez, mesz": "CET",
    "eet, eest": "EET",
    "msk": "Europe/Moscow",
    "wat": "Africa/Lagos",
    "cat": "Africa/Maputo",
    "eat": "Africa/Nairobi",
    "sast": "Africa/Johannesburg",
    "ist": "Asia/Kolkata Europe/Dublin Asia/Jerusalem",
    "idt": "Asia/Jerusalem",
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "pkt": "Asia/Karachi",
    "india, +5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "wib": "Asia/Jakarta",
    "wita": "Asia/Makassar",
    "wit": "Asia/Jayapura",
    "sgt": "Asia/Singapore",
    "sst": "Asia/Singapore Pacific/Pago_Pago",
    "hkt": "Asia/Hong_Kong",
    "pht": "Asia/Manila",
    "kst": "Asia/Seoul",
    "jst": "Asia/Tokyo",
    "chst": "Pacific/Guam",
    "awst": "Australia/Perth",
    "acst, +9:30": "Australia/Adelaide Australia/Darwin",
    "acdt, +10:30": "Australia/Adelaide",
    "aest": "Australia/Sydney Australia/Brisbane",
    "aet, aedt": "Australia/Sydney",
    "nzt, nzst, nzdt": "Pacific/Auckland",
    # The database has each of these for one place alone.
    "cordoba": "America/Argentina/Cordoba Europe/Madrid",
    "la rioja": "America/Argentina/La_Rioja Europe/Madrid",
    "san juan": "America/Puerto_Rico America/Argentina/San_Juan",
    "san luis": "America/Mexico_City America/Argentina/San_Luis",
    "petersburg": "Europe/Moscow America/Indiana/Petersburg",
    "samoa": "Pacific/Apia Pacific/Pago_Pago",
    "victoria": "Australia/Melbourne America/Vancouver",
    # These end names such as Brazil/East, and say nothing by themselves.
    "north, south, east, west, center, general, continental": "",
}
MEANINGS = {word: places.split() for words, places in _WORDS_AND_PLACES.items() for word in words.split(", ")}


UTC = "UTC"
_NOT_ZONES = {"localtime", "Factory", "posixrules"}  # files of the host's own, in whatever folder
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?(\d\d))?")
_FIXED = "Etc/GMT"
_OTHER_SIGN = str.maketrans("+-", "-+")  # the database counts these zones westwards
# Earlier releases stored these as typed. They go on as they were, with no summer time, and are shown for what they are.
_FIXED_WORDS = {"EST": "UTC-5", "MST": "UTC-7", "GMT": "UTC+0"}
_TIME_SUFFIX = re.compile(r"( standard| daylight)? time$")  # as in "Pacific Standard Time"
_COMMON = (
    UTC,
    "America/Los_Angeles",
    "America/Denver",
    "America/Chicago",
    "America/New_York",
    "America/Mexico_City",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Europe/Madrid",
    "Europe/Paris",
    "Asia/Kolkata",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Sydney",
)


def is_zone(name: str) -> bool:
    return name in _zones()


def zones_meant(typed: str) -> list[str]:
    """Return the zones that a text may mean, as a word for a zone, its name, its city or its hours from UTC.

    If there are several, they keep different times.
    """
    if offset := _OFFSET.fullmatch(typed.strip().casefold()):
        sign, hours, minutes = offset.groups()
        return _zones_at_offset(sign, int(hours), int(minutes or 0))
    wanted = _TIME_SUFFIX.sub("", _plain(typed))
    if wanted in MEANINGS:
        return MEANINGS[wanted]
    matching = [name for name, plain in _zones().items() if plain == wanted]
    if not matching:  # try the city alone
        matching = [name for name in _zones() if _plain(name.rpartition("/")[2]) == wanted]
    # Many cities have two names for one zone, so only the first of those that keep the same time is returned.
    by_offsets: dict[tuple[timedelta | None, ...], str] = {}
    for name in matching:
        by_offsets.setdefault(_offsets(name), name)
    return list(by_offsets.values())


def suggest_zones(typed: str, most: int) -> list[str]:
    """Return at most so many zones to offer for what has been typed so far, or common ones if that is nothing.

    First come the zones that it may mean, then those with a word that begins with it, then those that hold it anywhere.
    """
    wanted = _plain(typed)
    if not wanted:
        return list(_COMMON[:most])
    places = {name: plain for name, plain in _zones().items() if "/" in name and not name.startswith("Etc/")}
    beginning = [name for name, plain in places.items() if f" {wanted}" in f" {plain}"]
    holding = [name for name, plain in places.items() if wanted in plain]
    without_repeats = dict.fromkeys([*zones_meant(typed), *beginning, *holding])
    return list(without_repeats)[:most]


def zone_label(name: str) -> str:
    """Return a zone's name as it is shown. `Etc/GMT-2` becomes `UTC+2`, since nobody would guess that it is ahead."""
    if name.startswith((f"{_FIXED}+", f"{_FIXED}-")):
        return UTC + name.removeprefix(_FIXED).translate(_OTHER_SIGN)
    return _FIXED_WORDS.get(name, name)


def is_bare_offset(name: str) -> bool:
    """Return whether a zone is only an offset from UTC, which follows no place and so has no summer time."""
    return zone_label(name).startswith(("UTC+", "UTC-"))


def local_time(name: str, now: float) -> datetime:
    """Return the date and time in the named zone at the Unix time `now`."""
    return datetime.fromtimestamp(now, ZoneInfo(name))


def _zones_at_offset(sign: str, hours: int, minutes: int) -> list[str]:
    """Return the zones for an offset from UTC, or an empty list if none is known."""
    if minutes:  # the database has bare offsets only for whole hours
        return MEANINGS.get(f"{sign}{hours}:{minutes}", [])
    name = UTC
    if hours:
        name = f"{_FIXED}{sign.translate(_OTHER_SIGN)}{hours}"
    return [name] if is_zone(name) else []


@cache
def _zones() -> dict[str, str]:
    """Return the name of every zone, each mapped to the plain form in which it is searched."""
    names = (name for name in sorted(available_timezones()) if name.rpartition("/")[2] not in _NOT_ZONES)
    return {name: _plain(name) for name in names}


def _plain(text: str) -> str:
    """Return text in the form in which zones are searched: lower case, no accents, and spaces between words."""
    decomposed = unicodedata.normalize("NFKD", text)
    unaccented = "".join(character for character in decomposed if not unicodedata.combining(character))
    spaced = re.sub(r"[_/]|-(?!\d)", " ", unaccented)  # a hyphen before a digit is a minus sign
    return " ".join(spaced.casefold().split())


def _offsets(name: str) -> tuple[timedelta | None, ...]:
    """Return a zone's offsets from UTC in January and in July."""
    return tuple(datetime(2027, month, 15, tzinfo=ZoneInfo(name)).utcoffset() for month in (1, 7))
