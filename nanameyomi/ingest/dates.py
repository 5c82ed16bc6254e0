"""Reads dates as newsrooms and spreadsheets write them. A time zone never shifts the day."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

ORDERS = ("ymd", "mdy", "dmy")

_MAX_READ = 100  # characters; a cell may be a whole article, and a date stands at its start
_WORDED_LENGTH_LIMIT = 60  # a longer cell with a month's name in it is a sentence
_LIKELY_YEARS = range(1000, 2201)  # any other comes from a number that only looks like a date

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
_COMPACT = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:T?\d{4,6}\S*|\.0| .*)?")
_COMPACT_ERA = re.compile(r"([MTSHR]\d\d)(\d\d)(\d\d)")
_UNORDERED = re.compile(r"(\d\d?)[-/.年](\d\d?)[-/.月](\d{4}|\d\d?)(?!\d)")
# A date may have a label before it and an aside in it: 配信：2024（令和6）年1月5日（金）.
_AROUND = re.compile(r"^[^\d:]{1,8}:\s*|^(?:西暦|掲載|配信|公開|更新|[(【\[])\s*|\([^()]*\)")
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十]+(?=[年月日])")
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_UNIX_TIME = re.compile(r"(1[0-8]\d{8}|[3-9]\d{8})(?:000)?")
_EXCEL_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
# The look-behinds keep it from matching a zone (+09:00), or the minutes and seconds of a time.
_TIME = re.compile(
    r"(?P<before>午[前後]|[AP]M)?\s*(?<![-+\d])(?<!\d:)(?P<hour>\d\d?)[:時](?P<minute>\d\d?|半)?"
    r"(?::\d\d)?\s*(?:(?P<after>[AP])\.?M\b)?"
)
_DASHES = str.maketrans("‐‑–—−ー", "------")


@lru_cache(2**14)
def parse_date(written: str, order: str | None = None) -> str | None:
    """Give the ISO date, or None unless exactly one day can be meant.

    `order` is one of `ORDERS`, and settles a date such as 01/02/24.
    """
    text = unicodedata.normalize("NFKC", written[:_MAX_READ]).translate(_DASHES).strip().upper()
    text = _KANJI_NUMBER.sub(_in_digits, _AROUND.sub("", text))
    try:
        day = _parse(_COMPACT_ERA.sub(r"\1.\2.\3", text), order)
    except (ValueError, OverflowError):
        return None
    return day.isoformat() if day and day.year in _LIKELY_YEARS else None


def needs_order(written: str) -> bool:
    """Tell whether a date, such as 01/02/24, can be read only if its order is given."""
    return not parse_date(written) and any(parse_date(written, order) for order in ORDERS)


def time_of_day(written: str) -> str | None:
    """Give the time as HH:MM, or None. Midnight is None, as spreadsheets add it to plain dates."""
    if not (time := _TIME.search(unicodedata.normalize("NFKC", written[:_MAX_READ]).upper())):
        return None
    hour, minute = int(time["hour"]), 30 if time["minute"] == "半" else int(time["minute"] or 0)
    if half := time["before"] or time["after"]:
        hour = hour % 12 + 12 * (half in ("午後", "P", "PM"))
    return f"{hour:02}:{minute:02}" if hour or minute else None


def _in_digits(number: re.Match[str]) -> str:
    tens, ten, units = number[0].translate(_KANJI_DIGITS).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens


def _in_order(first: str, second: str, third: str, order: str | None) -> date | None:
    """Read three numbers as a date. Without an order, only one such as 15/1/2024 is clear."""
    if len(third) == 4 and order in (None, "ymd"):
        month, day = sorted((int(first), int(second)))
        return date(int(third), month, day) if day > 12 or day == month else None
    if order is None:
        return None
    parts = dict(zip(order, (first, second, third), strict=True))
    year = int(parts["y"]) if len(parts["y"]) == 4 else datetime.strptime(parts["y"], "%y").year
    return date(year, int(parts["m"]), int(parts["d"]))


def _parse(text: str, order: str | None) -> date | None:
    if match := _UNIX_TIME.fullmatch(text):
        # As pandas writes a plain date. At any other hour, the day depends on an unknown zone.
        n_days, n_seconds = divmod(int(match[1]), 86_400)
        return None if n_seconds else date(1970, 1, 1) + timedelta(n_days)
    if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
        year = int(match["year"] or _ERAS[match["era"]] + int(match["era_year"].replace("元", "1")))
        return date(year, int(match["month"]), int(match["day"]))
    if match := _UNORDERED.match(text):
        return _in_order(match[1], match[2], match[3], order)
    if match := _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(int(match[1]))
    if len(text) < _WORDED_LENGTH_LIMIT and re.search("[A-Z]{3}", text):
        # A part that is missing comes from the default, so two defaults expose it.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
        days = {parser.parse(text, default=default, ignoretz=True).date() for default in defaults}
        return days.pop() if len(days) == 1 else None
    return None
