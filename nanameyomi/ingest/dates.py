"""Dates as desks and spreadsheets write them. A date is the day as written, in its own zone."""

import re
import unicodedata
from datetime import date, datetime, timedelta

from dateutil import parser

_YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERAS = {
    spelling: year
    for (era, year), letter in zip(_YEAR_BEFORE_ERA.items(), "MTSHR", strict=True)
    for spelling in (era, era[0], letter)
}
_YEAR_FIRST = re.compile(
    rf"(?:(?P<era>{'|'.join(_ERAS)})\.?\s*(?P<era_year>元|\d\d?)|(?P<year>\d{{4}}))"
    r"\s*[-/.年]\s*(?P<month>\d\d?)\s*[-/.月]\s*(?P<day>\d\d?)(?!\d)"
)
_COMPACT = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:T?\d{4,6}\S*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_EXCEL_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
_DASHES = str.maketrans("‐‑–—−ー", "------")


def parse_date(written: str) -> str | None:
    """The ISO date, or None unless exactly one day can be meant."""
    text = unicodedata.normalize("NFKC", written).translate(_DASHES).strip().upper()
    try:
        day = _parse(text)
    except (ValueError, OverflowError):
        return None
    return day.isoformat() if day and 1000 <= day.year <= 2200 else None


def time_of_day(written: str) -> str | None:
    """As HH:MM. Midnight does not count: spreadsheets add it to plain dates."""
    time = re.search(r"(\d\d?)[:：時](\d\d?)?", written)
    hour, minute = (int(time[1]), int(time[2] or 0)) if time else (0, 0)
    return f"{hour:02}:{minute:02}" if hour or minute else None


def _parse(text: str) -> date | None:
    if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
        year = int(match["year"] or _ERAS[match["era"]] + int(match["era_year"].replace("元", "1")))
        return date(year, int(match["month"]), int(match["day"]))
    if match := _YEAR_LAST.match(text):
        first, second, year = map(int, match.groups())
        month, day = sorted((first, second))
        return date(year, month, day) if day > 12 or day == month else None
    if match := _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(int(match[1]))
    if len(text) < 60 and re.search("[A-Z]{3}", text):
        # A part that is missing comes from the default, so two defaults expose it.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
        days = {parser.parse(text, default=default, ignoretz=True).date() for default in defaults}
        return days.pop() if len(days) == 1 else None
    return None
