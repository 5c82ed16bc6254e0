"""Reads dates as newsrooms and spreadsheets write them. A time zone never shifts the day."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import lru_cache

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
_PLAIN_DAY = re.compile(r"\d{4}[-/年]")
_COMPACT = re.compile(
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:[T_]?\d{4,6}.*|\.0|[ Z+-].*)?"
)
_COMPACT_ERA = re.compile(r"^([MTSHR]\d\d)(\d\d)(\d\d)")
_UNORDERED = re.compile(r"(\d\d?)[-/.年](\d\d?)[-/.月](\d{4}|\d\d?)(?!\d)")
# A date may have a label before it and an aside in it: 配信：2024（令和6）年1月5日（金）.
_AROUND = re.compile(
    r"^[^\d:]{1,8}:\s*|^(?:西暦|掲載|配信|公開|更新|UPDATED|PUBLISHED|POSTED|[(【\[])\s*|(?<!/DATE)\([^()]*\)"
)
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十]+(?=[年月日])")
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
# Seconds since 1970, which may go on to milliseconds, microseconds or nanoseconds.
# .NET writes them as /Date(1705276800000)/, and may add the zone in which they are meant.
_UNIX_TIME = re.compile(
    r"(?:\\?/DATE\()?(1[0-8]\d{8}|[3-9]\d{8})(?:\d{3}){0,3}(?:\.\d+)?(?:([+-][01]\d[0-5]\d)?\)\\?/)?"
)
_COMPACT_TIME = re.compile(r"(?:19|20)\d{6}[T _]?([01]\d|2[0-3])([0-5]\d)")
_EXCEL_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
# The look-behinds keep it from matching a zone (+09:00), or the minutes and seconds of a time.
_TIME = re.compile(
    r"(?P<before>午[前後]|[AP]M)?\s*(?<![-+\d])(?<!\d:)(?P<hour>\d\d?)[:時](?P<minute>\d\d?|半)?"
    r"(?::\d\d)?\s*(?:(?P<after>[AP])\.?M\b)?"
)
_WORDED = r"\d\d?(?:\.|ST|ND|RD|TH)? (?:DE )?[^\W\d]{3,10}\.?,? (?:DE )?\d{4}"
_CLOCK = re.compile(
    r"(?:\bAT |[|@] ?)?(?<![\d:+-])\d\d?"
    r"(?:(?::\d\d){0,2} ?[AP]\.?M\b\.?|(?::\d\d){1,2}(?= [A-Z]+$))(?: [A-Z]{1,4}$)?"
)
_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl", "ru"]  # of databases' downloads, beside English
_IN_A_LINE = re.compile(
    # After a date with slashes, 日 begins the next word, as it does the name of many a newspaper.
    rf"(?<![\dA-Z/.-])(?:{_YEAR_FIRST.pattern}(?:(?<![-/.]\d)(?<![-/.]\d\d)日)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}"
    # With a year of two digits, only forms that no version or section number has are taken.
    r"|(?:\d\d/\d\d?/\d\d?|\d/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d\d年\d\d?月\d\d?日)(?![/.]\d)"
    rf"|{_WORDED}|[A-Z]{{3,9}}\.? \d\d?(?:ST|ND|RD|TH)?,? \d{{4}})"
    r"(?![ぁ-ん]|(?<!日)\d|日[ぁ-ん])"
    r"(?:\s*\((?:[月火水木金土日祝](?:曜日?|・?祝)?|[A-Z]{3})\)|,? [A-Z]{3,6}DAY)?"
    r"(?:[\s,T]*(?:午[前後]|AT )?\d\d?[:時]\d\d分?(?::\d\d)?(?: ?[AP]M| ?[AP]\.M\.)?"
    r"(?: (?:[A-Z]{1,2}[SDM]|[ECMP])T\b|Z|[+-][\d:]{4,5})?)?",
    re.IGNORECASE,
)
# Full-width forms become narrow one for one, so that places in the line stay as they are.
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20, 0xA0: 0x20}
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


def find_date(line: str) -> str | None:
    """Find a date, with any weekday and time, among other words. It is given as it is written."""
    for found in _IN_A_LINE.finditer(line.translate(_NARROW)):
        if parse_date(found[0]) or needs_order(found[0]):
            return line[found.start() : found.end()]
    return None


def needs_order(written: str) -> bool:
    """Tell whether a date, such as 01/02/24, can be read only if its order is given."""
    if _PLAIN_DAY.match(written):
        return False
    return not parse_date(written) and any(parse_date(written, order) for order in ORDERS)


@lru_cache(2**14)
def time_of_day(written: str) -> str | None:
    """Give the time as HH:MM, or None. Midnight is None, as spreadsheets add it to plain dates."""
    text = unicodedata.normalize("NFKC", written[:_MAX_READ]).upper().strip()
    if unix := _UNIX_TIME.fullmatch(text):
        text = f"{_from_unix(unix):%H:%M}"
    elif compact := _COMPACT_TIME.match(text):
        text = ":".join(compact.groups())
    if not (time := _TIME.search(text)):
        return None
    hour, minute = int(time["hour"]), 30 if time["minute"] == "半" else int(time["minute"] or 0)
    if half := time["before"] or time["after"]:
        hour = hour % 12 + 12 * (half in ("午後", "P", "PM"))
    return f"{hour:02}:{minute:02}" if hour or minute else None


def _from_unix(written: re.Match[str]) -> datetime:
    """Read a Unix time on this computer's clock, as it has no zone to say whose day it is.

    Midnight in UTC is how pandas writes a plain date, which no zone may shift.
    """
    seconds = int(written[1])
    if written[2]:
        return datetime.fromtimestamp(seconds, datetime.strptime(written[2], "%z").tzinfo)
    n_days, rest = divmod(seconds, 86_400)
    return datetime.fromtimestamp(seconds) if rest else datetime(1970, 1, 1) + timedelta(n_days)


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
        return _from_unix(match).date()
    if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
        year = int(match["year"] or _ERAS[match["era"]] + int(match["era_year"].replace("元", "1")))
        return date(year, int(match["month"]), int(match["day"]))
    if match := _UNORDERED.match(text):
        return _in_order(match[1], match[2], match[3], order)
    if match := _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(int(match[1]))
    if len(text) >= _WORDED_LENGTH_LIMIT:
        return None
    return _in_words(text) if re.match(_WORDED, text) or re.search("[A-Z]{3}", text) else None


def _in_words(text: str) -> date | None:
    """Read a date that spells its month."""
    from dateutil import parser  # it is slow to load, and most dates are in figures

    match = re.match(_WORDED, text)
    if match and not any(map(parser.parserinfo().month, re.findall("[A-Z]+", match[0]))):
        return _in_another_language(match[0])
    # The time is not needed, and dateutil takes "A.M." and zones such as "ET" for other things.
    text = _CLOCK.sub(" ", text)
    # A part that is missing comes from the default, so two defaults expose it.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
    days = {parser.parse(text, default=default, ignoretz=True).date() for default in defaults}
    return days.pop() if len(days) == 1 else None


def _in_another_language(text: str) -> date | None:
    import dateparser

    found = dateparser.parse(
        text,
        languages=_LANGUAGES,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return found.date() if found else None
