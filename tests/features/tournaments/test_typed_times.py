"""Times and time zones as people type them. The clock starts at noon UTC on Wednesday, 10 March 2027."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest

from bot.core.settings import Settings
from bot.core.times import MEANINGS, is_zone, zones_meant
from bot.storage import members
from tests.support.calendar import at
from tests.support.texts import TEXTS

TIMES = {
    "20:00": ["20:00", "8pm", "8 PM", "8p", "20h", "20 h", "20.00", "20 Uhr", "2000", "20", "20:00:00", "２０：００"],
    "20:30": ["8:30p.m.", "8.30 pm", "830pm", "20h30", "20 Uhr 30", "um 20.30 Uhr", "20:30hs", " at 20:30 PM "],
    "21:00": ["alle 21", "om 21 uur", "21u", "o 21:00", "ve 21 hod.", "la ora 21", "kl. 21", "saat 21.00", "jam 21"],
    "21:15": ["21u15", "pukul 21.15", "lúc 21 giờ 15", "Στις 21:15", "в 21:15", "о 21:15"],
    "12:00": ["noon", "12pm", "12:00", "Midi"],
    "08:00": ["8am", "08", "8h", "0800", "800", "8:00", "8 a. m."],
    "00:15": ["12:15am", "0:15"],
}


async def scheduled_for(live, **options):
    """Schedule a tournament, and return the timestamp on its sign-up or the text of the refusal."""
    live.clock.time += 2  # within a person's rate limit
    message = await live.run(live.mod, "tournament", live.guild.channel(), **options)
    return message.text if message.private else int(message.text.split("<t:")[1].split(":")[0])


@pytest.mark.parametrize("meant", TIMES)
async def test_times_are_read_as_typed(live, meant):
    read = {typed: await scheduled_for(live, day="friday", time=typed) for typed in TIMES[meant]}
    assert read == dict.fromkeys(TIMES[meant], at(f"2027-03-12T{meant}"))


async def test_which_day_is_meant(live):
    for options, meant in [
        ({"time": "20:00"}, "2027-03-10T20:00"),
        ({"time": "midnight"}, "2027-03-11T00:00"),
        ({"day": "friday", "time": "24:00"}, "2027-03-13T00:00"),
        ({"day": "tomorrow", "time": "9am"}, "2027-03-11T09:00"),
        ({"day": "wednesday", "time": "20:00"}, "2027-03-10T20:00"),
        ({"day": "wednesday", "time": "9am"}, "2027-03-17T09:00"),
        ({"day": "tuesday", "time": "9am"}, "2027-03-16T09:00"),
    ]:
        assert await scheduled_for(live, **options) == at(meant), options
    await live.run(live.mod, "settings", timezone="auckland")  # where it is Thursday already
    assert await scheduled_for(live, day="today", time="20:00") == at("2027-03-11T20:00+13:00")


async def test_what_is_refused_says_why(live):
    for typed in (
        "soon",
        "15 min",
        "25:00",
        "20:60",
        "24:30",
        "13am",
        "0pm",
        "8pm EST",
        "-8",
        "20:0",
        "12/03 20:00",
        " ",
        "٨",
    ):
        assert await scheduled_for(live, time=typed) == TEXTS.UNREADABLE_TIME, typed
    for typed in ("8", "8 o'clock"):
        assert "Type `8am` or `8pm`" in await scheduled_for(live, time=typed)
    for options in ({"time": "9am"}, {"day": "today", "time": "noon"}):
        assert "it's 12:00 in this server's time zone, `UTC`" in await scheduled_for(live, **options)
    for options in ({"day": "friday"}, {"weekly": True}):
        assert await scheduled_for(live, **options) == TEXTS.NEEDS_TIME
    assert await scheduled_for(live, day="someday", time="8pm") == TEXTS.BAD_OPTION
    assert (await live.run(live.ann, "tournament", time="8pm")).text == TEXTS.CANNOT_SCHEDULE
    assert await live.export("tournament") == []


async def test_a_time_that_the_clocks_skip_or_repeat(live):
    await live.run(live.mod, "settings", timezone="new york")
    assert await scheduled_for(live, day="sunday", time="2:30am") == at("2027-03-14T03:30-04:00")
    live.clock.time = at("2027-11-07T00:00-04:00")
    assert await scheduled_for(live, time="1:30am") == at("2027-11-07T01:30-04:00")
    live.clock.time = at("2027-11-07T01:45-04:00")
    assert await scheduled_for(live, time="1:30am") == at("2027-11-07T01:30-05:00")


async def test_a_time_zone_is_found_by_what_people_type(live):
    for typed, shown in {
        "europe/BERLIN": "Europe/Berlin",
        "new york": "America/New_York",
        "São Paulo": "America/Sao_Paulo",
        "buenos aires": "America/Argentina/Buenos_Aires",
        "port au prince": "America/Port-au-Prince",
        "EST": "America/New_York",
        "utc": "UTC",
        "Etc/GMT+5": "UTC-5",
        "GMT+2": "UTC+2",
    }.items():
        live.clock.time += 2
        assert f"timezone: {shown}\n" in (await live.run(live.mod, "settings", timezone=typed)).text
    assert await scheduled_for(live, time="20:00") == at("2027-03-10T20:00+02:00")
    for typed in ("Atlantis", "west", "north", "UTC+99", "UTC+2:20", "localtime", "../zone.tab", " "):
        live.clock.time += 2
        assert (await live.run(live.mod, "settings", timezone=typed)).text == TEXTS.UNKNOWN_TIMEZONE
    assert "timezone: UTC\n" in (await live.run(live.mod, "settings", clear="timezone")).text


async def test_setting_and_clearing_the_zone_at_once_is_refused(live):
    await live.run(live.mod, "settings", timezone="Europe/Berlin")
    refusal = await live.run(live.mod, "settings", timezone="Asia/Tokyo", clear="timezone")
    assert "both sets and clears `timezone`" in refusal.text
    assert "timezone: Europe/Berlin\n" in (await live.run(live.mod, "settings")).text


@pytest.mark.parametrize(
    ("typed", "in_january", "in_july"),
    [
        ("MST", "-07:00", "-06:00"),
        ("edt", "-05:00", "-04:00"),
        ("Pacific Standard Time", "-08:00", "-07:00"),
        ("HST", "-10:00", "-10:00"),
        ("Arizona", "-07:00", "-07:00"),
        ("BST", "+00:00", "+01:00"),
        ("MESZ", "+01:00", "+02:00"),
        ("AEDT", "+11:00", "+10:00"),
        ("GMT+5:30", "+05:30", "+05:30"),
        ("-0300", "-03:00", "-03:00"),
    ],
)
async def test_a_word_for_a_zone_is_right_in_winter_and_in_summer(live, typed, in_january, in_july):
    await live.run(live.mod, "settings", timezone=typed)
    for friday, offset in (("2027-07-16", in_july), ("2028-01-14", in_january)):
        live.clock.time = at(f"{friday}T00:00") - 2 * 86_400
        assert await scheduled_for(live, day="friday", time="8pm") == at(f"{friday}T20:00{offset}")


async def test_a_word_for_several_zones_is_refused_with_each_of_them(live):
    answer = await live.run(live.mod, "settings", timezone="GMT")
    assert answer.text == TEXTS.AMBIGUOUS_TIMEZONE.format(zones="`Europe/London`, `UTC`")
    for typed in ("CST", "IST", "AST", "AEST", "UTC+9:30", "Samoa", "San Juan"):
        assert "several time zones" in (await live.run(live.mod, "settings", timezone=typed)).text
    assert await live.export("settings") == []


def abbreviations_of(zone):
    return {datetime(2027, month, 15, tzinfo=ZoneInfo(zone)).tzname().casefold() for month in (1, 7)}


def test_every_abbreviation_in_the_tz_database_leads_to_a_place_that_uses_it():
    in_use = {word for zone in available_timezones() for word in abbreviations_of(zone) if word.isalpha()}
    others = {"west", "met", "mest"}  # a plain word, and two that only older databases have
    for word in in_use - others:
        assert any(word in abbreviations_of(zone) for zone in zones_meant(word)), word


def test_every_place_that_a_word_leads_to_can_be_typed_and_stored():
    for zone in {zone for zones in MEANINGS.values() for zone in zones}:
        assert is_zone(zone)
        assert zones_meant(zone) == [zone]


async def test_the_answer_shows_the_time_there_and_warns_of_a_bare_offset(live):
    for typed, time, warns in (("Denver", "05:00", False), ("UTC+1", "13:00", True), ("UTC", "12:00", False)):
        answer = await live.run(live.mod, "settings", timezone=typed)
        assert f"It's **{time}** there now." in answer.text
        assert ("no summer time" in answer.text) == warns


async def test_a_word_that_an_earlier_release_stored_keeps_its_times_and_says_what_they_are(live):
    async with live.db.transaction() as tx:
        await members.save_settings(tx, live.guild.id, Settings(timezone="MST"))
    answer = await live.run(live.mod, "settings")
    assert "timezone: UTC-7\n" in answer.text
    assert "no summer time" in answer.text
    live.clock.time = at("2027-07-14T12:00")
    assert await scheduled_for(live, day="friday", time="8pm") == at("2027-07-16T20:00-07:00")


async def test_time_zones_are_suggested(live):
    async def suggested(typed):
        return [
            each["name"] for each in (await live.mod.autocomplete(live.channel, "settings", timezone=typed)).choices
        ]

    assert (await suggested(""))[0] == "UTC"
    assert await suggested("new y") == ["America/New_York"]
    assert "Europe/Berlin" in (await suggested("ber"))[:3]
    assert await suggested("utc-3") == ["UTC-3"]
    assert (await suggested("ist"))[:3] == ["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"]
    assert len(await suggested("a")) == 25
    assert await suggested("zzz") == []
