"""The times at which forms services and LMSs say that answers came in."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(
    r"(?:[a-z]+day,? )?(?P<a>\d{1,4}|[a-z]{3,9})(?P<mark>[-/. ])"
    r"(?P<b>\d{1,2}|[a-z]{3,9}),?[-/. ](?P<c>\d{1,4})"
    r"(?:,?[ t-](?P<hour>\d{1,2})[:.-]?(?P<minute>\d\d)(?:[:.-](?P<second>\d\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?P<zone>z|utc|gmt|[a-z]{3,4})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?"
)


def read_time(text: str, day_first: bool = False) -> datetime | None:
    """A date and time in digits or English. `day_first` settles 03/09/2026. A zone's name is ignored."""
    if re.fullmatch(r"[45]\d{4}[.,]\d+", text):  # a spreadsheet's count of days, its format lost
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    found = _TIME.fullmatch(" ".join(text.lower().split()))
    if not found:
        return None
    a, b, c = found["a"], found["b"], found["c"]
    if a.isdigit() and len(a) == 4:
        year, month, day = a, b, c
    elif b.isalpha() or (a.isdigit() and (day_first or found["mark"] == ".")):
        day, month, year = a, b, c
    else:
        month, day, year = a, b, c
    hour, minute, second, hours, minutes = (
        int(found[field] or 0) for field in ("hour", "minute", "second", "hours", "minutes")
    )
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1)
    try:
        zone = timezone(offset) if found["sign"] or found["zone"] in ("z", "utc", "gmt") else None
        month_number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        full_year = int(year) + 2000 * (len(year) <= 2)
        return datetime(full_year, month_number, int(day), hour, minute, second, tzinfo=zone)
    except ValueError:
        return None


def read_times(texts: Sequence[str]) -> list[tuple[datetime, ...]]:
    """Each cell's time under every order of day and month that fits the whole column; () if it has none."""
    readings = [[read_time(text, day_first) for text in texts] for day_first in (False, True)]
    fewest_unread = min(reading.count(None) for reading in readings)
    fitting = [reading for reading in readings if reading.count(None) == fewest_unread]
    return [(times[0], times[-1]) if times[0] and times[-1] else () for times in zip(*fitting, strict=True)]


def is_before(one: datetime | None, other: datetime | None) -> bool:
    """Whether that is certain. A time with a zone cannot be compared with one that has none."""
    return bool(one and other and (one.tzinfo is None) == (other.tzinfo is None) and one < other)


def time_order(times: Sequence[tuple[datetime, ...]]) -> list[int] | None:
    """Positions from earliest to latest, if all have a time and both readings of them agree on that."""
    if not all(times) or len({time[0].tzinfo is None for time in times}) > 1:
        return None
    one, other = (sorted(range(len(times)), key=[time[end] for time in times].__getitem__) for end in (0, -1))
    return one if one == other else None
