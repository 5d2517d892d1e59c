"""Time zones, found by what people type for them."""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

UTC = "UTC"
_NOT_ZONES = {"localtime", "Factory", "posixrules"}  # files of the host's own, in whatever folder
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?00)?")
_FIXED = "Etc/GMT"
_OTHER_SIGN = str.maketrans("+-", "-+")  # the database counts these zones westwards
# Whoever types one of these means the place, with its summer time.
_ABBREVIATIONS = {
    "America/New_York": ("et", "est", "edt"),
    "America/Chicago": ("ct", "cdt"),
    "America/Denver": ("mt", "mdt"),
    "America/Los_Angeles": ("pt", "pst", "pdt"),
    "CET": ("cest",),
}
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


def find_zone(typed: str) -> str | None:
    """By its name, its city or its hours from UTC. None if that fits no zone, or several that keep different times."""
    if offset := _OFFSET.fullmatch(typed.strip().casefold()):
        sign, hours = offset[1], int(offset[2])
        name = f"{_FIXED}{sign.translate(_OTHER_SIGN)}{hours}" if hours else UTC
        return name if is_zone(name) else None
    wanted = _plain(typed)
    for name, abbreviations in _ABBREVIATIONS.items():
        if wanted in abbreviations:
            return name
    whole = [name for name, plain in _zones().items() if plain == wanted]
    found = whole or [name for name in _zones() if _plain(name.rpartition("/")[2]) == wanted]
    return found[0] if len({_offsets(name) for name in found}) == 1 else None


def suggest_zones(typed: str, most: int) -> list[str]:
    """What it would be taken for, then the zones with a word that begins so, then those that hold it anywhere."""
    wanted, meant = _plain(typed), find_zone(typed)
    if not wanted:
        return list(_COMMON[:most])
    places = {name: plain for name, plain in _zones().items() if "/" in name and not name.startswith("Etc/")}
    beginning = [name for name, plain in places.items() if f" {wanted}" in f" {plain}"]
    holding = [name for name, plain in places.items() if wanted in plain]
    return [name for name in dict.fromkeys([meant, *beginning, *holding]) if name][:most]


def zone_label(name: str) -> str:
    """`Etc/GMT-2` is two hours ahead of UTC, which nobody would guess."""
    if name.startswith((f"{_FIXED}+", f"{_FIXED}-")):
        return UTC + name.removeprefix(_FIXED).translate(_OTHER_SIGN)
    return name


@cache
def _zones() -> dict[str, str]:
    """Each name, with the form in which it is searched."""
    names = (name for name in sorted(available_timezones()) if name.rpartition("/")[2] not in _NOT_ZONES)
    return {name: _plain(name) for name in names}


def _plain(text: str) -> str:
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return " ".join(re.sub(r"[_/]|-(?!\d)", " ", letters).casefold().split())


def _offsets(name: str) -> tuple[timedelta | None, ...]:
    """In winter and in summer. Many cities have two names for one zone."""
    return tuple(datetime(2027, month, 15, tzinfo=ZoneInfo(name)).utcoffset() for month in (1, 7))
