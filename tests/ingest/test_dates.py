import random
import time
from datetime import date, timedelta

import pytest

from nanameyomi.ingest.dates import find_date, parse_date, time_of_day


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-15", "2024/1/15 0:00", "2024.1.15", "20240115", "２０２４年１月１５日（月）",
        "令和6年1月15日", "R6.1.15", "令6/1/15", "㋿6年1月15日", "2024-01-15T00:30:00+09:00",
        "15/01/2024", "1/15/2024", "Mon, 15 Jan 2024 23:30:00 -0800", "January 15, 2024", "45306",
        "令和六年一月十五日", "二〇二四年一月一五日", "配信：2024（令和6）年1月15日 9:05",
        "20240115.0", "【2024/1/15】", "R060115", "1705276800000",
        "20240115T063000+0900", "20240115T2330Z", "202401150630", "20240115 06:30", "20240115+0900",
        "1705276800000000000", "15 Januar 2024", "15 janvier 2024", "15 de enero de 2024",
    ],
)  # fmt: skip
def test_the_day_as_written(written):
    assert parse_date(written) == "2024-01-15"


def test_the_first_year_of_an_era():
    assert parse_date("平成元年1月8日") == "1989-01-08"


@pytest.mark.parametrize(
    "written",
    [
        "01/02/2024",
        "24/1/5",
        "2023-02-29",
        "2024年1月",
        "March 2024",
        "Monday",
        "未定",
        "7",
        "12 Monday 2024",
    ],
)
def test_no_guessing(written):
    assert parse_date(written) is None


FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def test_any_day_in_any_style():
    rng = random.Random(0)
    for _ in range(500):
        day = date(1989, 1, 8) + timedelta(rng.randrange(18_000))
        era, year = (
            (("令和", "R"), day.year - 2018)
            if day >= date(2019, 5, 1)
            else (("平成", "H"), day.year - 1988)
        )
        time = f"{rng.randrange(24):02}:{rng.randrange(60):02}:00"
        zone = rng.choice(["+0900", "-0800", "Z"])
        for written in (
            f"{day.year}年{day.month}月{day.day}日 {time}",
            f"{era[0]}{'元' if year == 1 else year}年{day.month}月{day.day}日",
            f"{era[1]}{year}.{day.month}.{day.day}",
            f"{day}T{time}{zone}",
            f"{day:%a, %d %b %Y} {time} {zone}",
            str((day - date(1899, 12, 30)).days + 0.75),
        ):
            assert parse_date(written) == parse_date(written.translate(FULL_WIDTH)) == str(day)
        for order, written in {
            "ymd": f"{day:%y/%m/%d}",
            "mdy": f"{day:%m/%d/%Y}",
            "dmy": f"{day:%d.%m.%y}",
        }.items():
            assert parse_date(written, order) == str(day)
            assert parse_date(written) in (None, str(day))


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2024-01-05T15:30:00+09:00", "15:30"),
        ("2024年1月5日 午後3時30分", "15:30"),
        ("２０２４年１月５日　午前９時半", "09:30"),
        ("Jan 5, 2024 3:30:10 p.m.", "15:30"),
        ("2024/1/5 12:10 AM", "00:10"),
        ("2024-01-05+09:00", None),
        ("2024-01-05+09:30:10", None),
        ("2024/1/5 0:00", None),
        ("20240105T153000+0900", "15:30"),
        ("20240105", None),
    ],
)
def test_the_time_of_day_is_on_a_24_hour_clock_and_never_the_zone(written, time):
    assert time_of_day(written) == time


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set on Windows")
def test_a_unix_time_is_read_on_this_computers_clock(monkeypatch):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "JST-9")
            time.tzset()
            for written in ("1705264200", "1705264200123", "1705264200123456", "1705264200.5"):
                assert (parse_date(written), time_of_day(written)) == ("2024-01-15", "05:30")
    finally:
        time.tzset()


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("汐見新聞　２０２４年１月１５日（月）　朝刊", "２０２４年１月１５日（月）"),
        ("2024/01/15 汐見新聞 朝刊 3ページ", "2024/01/15"),
        (
            "Alder Courier, January 15, 2024 Monday 9:20 AM GMT",
            "January 15, 2024 Monday 9:20 AM GMT",
        ),
        ("2024年1月15日の天気", None),
        ("電話 0120-12-3456", None),
    ],
)
def test_a_date_among_other_words(line, written):
    assert find_date(line) == written


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("（2024年1月15日12時03分 汐見新聞）", "2024年1月15日12時03分"),
        ("2024.01.15\t（社説）港の灯台", "2024.01.15"),
        ("2024年1月15日（月・祝）朝刊", "2024年1月15日（月・祝）"),
        ("2024/01/15日刊汐見", "2024/01/15"),
        ("2024年1月15日に完成", None),
    ],
)
def test_a_date_takes_nothing_from_the_words_after_it(line, written):
    assert find_date(line) == written


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("/Date(1680883200000+0900)/", "01:00"),
        ("\\/Date(1680912000000)\\/", None),
        ("Apr. 8, 2023 at 5:00 p.m. ET", "17:00"),
        ("Updated April 8, 2023, 9:05 a.m. PT", "09:05"),
        ("8 April 2023 17:00 BST", "17:00"),
    ],
)
def test_dates_of_programs_and_of_english_pages(written, time):
    assert (parse_date(written), time_of_day(written)) == ("2023-04-08", time)


def test_a_short_year_is_found_in_a_line_but_a_version_is_not():
    assert find_date("23/04/08 朝刊") == "23/04/08"
    assert [find_date(line) for line in ("版 10.2.3", "10.10.10.12")] == [None, None]
