import pytest

from nanameyomi.ingest.dates import parse_date


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-15", "2024/1/15 0:00", "2024.1.15", "20240115", "２０２４年１月１５日（月）",
        "令和6年1月15日", "R6.1.15", "令6/1/15", "㋿6年1月15日", "2024-01-15T00:30:00+09:00",
        "15/01/2024", "1/15/2024", "Mon, 15 Jan 2024 23:30:00 -0800", "January 15, 2024", "45306",
    ],
)  # fmt: skip
def test_the_day_as_written(written):
    assert parse_date(written) == "2024-01-15"


def test_the_first_year_of_an_era():
    assert parse_date("平成元年1月8日") == "1989-01-08"


@pytest.mark.parametrize(
    "written",
    ["01/02/2024", "24/1/5", "2023-02-29", "2024年1月", "March 2024", "Monday", "未定", "7"],
)
def test_no_guessing(written):
    assert parse_date(written) is None
