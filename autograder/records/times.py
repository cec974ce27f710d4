"""Read a time as people and forms write it, or raise a ValueError."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from dateutil import parser

_EXAMPLE = "2027-02-05 23:59"
# dateutil reads GMT-8 as eight hours east of Greenwich, so it is never shown a zone.
_OFFSET = re.compile(
    r"\s*(?:(?:UTC|GMT)\s*)?(?P<sign>[-+−])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>[0-5]\d))?$", re.I
)
_ZONE_NAME = re.compile(r"\s*\(?(?<![a-z])(?P<name>Z|[A-Z]{1,4}T|UTC)\)?$")
# A place's name for its time holds all year. Many abbreviations, such as CST, have two meanings.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
_PLACES_BY_SEASON = {
    **dict.fromkeys(("EST", "EDT"), _PLACES["ET"]),
    **dict.fromkeys(("MST", "MDT"), _PLACES["MT"]),
    **dict.fromkeys(("PST", "PDT"), _PLACES["PT"]),
    **dict.fromkeys(("CET", "CEST"), "Europe/Paris"),
}
_CLOCK = re.compile(r"\d:\d\d|\d\s*[ap]\.?m\b", re.I)


def read_time(text: str) -> str:
    """Give a date and time in ISO format, with an offset if the text names a zone."""
    if text in ("", "-"):
        return ""
    if not _CLOCK.search(text):
        raise ValueError(f"{text!r} gives no time of day. Write it as {_EXAMPLE}.")
    offset = _OFFSET.search(text)
    if offset:
        distance = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        zone = timezone(distance if offset["sign"] == "+" else -distance)
        return _clock_time(text[: offset.start()], text).replace(tzinfo=zone).isoformat()
    zone_name = _ZONE_NAME.search(text)
    if zone_name:
        time = _clock_time(text[: zone_name.start()], text)
        return _in_zone(time, zone_name["name"], text).isoformat()
    return _clock_time(text, text).isoformat()


def time_if_clear(text: str) -> str:
    """Read a time that a system wrote, and a TA cannot correct. Give nothing if it is unclear."""
    with suppress(ValueError):
        return read_time(text)
    return ""


def _clock_time(stamp: str, text: str) -> datetime:
    """Read a date and time with no zone. `text` is the whole cell, for the messages."""

    def refuse_a_zone(name: str | None, offset: int | None) -> None:
        if name is not None or offset is not None:
            raise ValueError

    def reading(default: datetime, day_first: bool) -> datetime:
        return parser.parse(stamp, default=default, dayfirst=day_first, tzinfos=refuse_a_zone)

    try:
        # What the text leaves open comes from the default, so the two readings then differ.
        first = reading(datetime(2000, 1, 1, 0), day_first=False)
        second = reading(datetime(2004, 2, 2, 1), day_first=not stamp[:4].isdigit())
    except (ValueError, ArithmeticError):
        raise ValueError(f"{text!r} cannot be read as a time. Write it as {_EXAMPLE}.") from None
    # In 27-02-06, either end could be the year.
    has_whole_year = 2000 <= first.year < 3000 and str(first.year) in stamp
    if first != second or not has_whole_year:
        raise ValueError(f"the time {text!r} is unclear. Write it as {_EXAMPLE}.")
    return first


def in_named_zone(time: datetime, abbreviation: str, place: ZoneInfo) -> datetime | None:
    """Give a clock's time its zone, if the abbreviation is UTC or is the place's at that time."""
    # When summer time ends, an hour comes twice. The abbreviation says which is meant.
    for fold in (0, 1):
        reading = time.replace(tzinfo=place, fold=fold)
        if reading.tzname() == abbreviation:
            return reading
    return time.replace(tzinfo=UTC) if abbreviation in ("Z", "UTC", "GMT") else None


def _in_zone(time: datetime, name: str, text: str) -> datetime:
    if name in _PLACES:
        return time.replace(tzinfo=ZoneInfo(_PLACES[name]))
    # People write EST in summer too, and may mean either time. So the season must be right.
    reading = in_named_zone(time, name, ZoneInfo(_PLACES_BY_SEASON.get(name, "UTC")))
    if reading:
        return reading
    raise ValueError(
        f"the zone of {text!r} is unclear. Write it as {_EXAMPLE} in the course's time zone, or "
        "add an offset such as UTC-5."
    )
