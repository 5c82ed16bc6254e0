import pytest

from nanameyomi.progress import Countdown, time_left
from nanameyomi.progress_display import showing


def test_neither_waiting_nor_a_skipped_stage_counts_for_the_pace():
    countdown = Countdown()
    reports = [(0, 0), (0, 500), (0.8, 501), (0.81, 502), (0.85, 511)]
    *early, left = (countdown.seconds_left(*report) for report in reports)
    assert early == [None] * 4
    assert left == pytest.approx(30)
    assert countdown.seconds_left(0, 512) is countdown.seconds_left(0.1, 513) is None
    assert countdown.seconds_left(0.5, 517) == pytest.approx(5)


@pytest.mark.parametrize(
    ("seconds", "words"), [(0, "残り約5秒"), (41, "残り約45秒"), (100, "残り約2分")]
)
def test_the_time_is_told_in_round_figures(seconds, words):
    assert time_left(seconds).text("ja") == words


def test_a_log_gets_the_time_left_every_half_minute(monkeypatch, capsys):
    with showing(True) as progress:
        for second in range(1, 70):
            monkeypatch.setattr("time.monotonic", lambda second=second: second)
            progress("analyse", second / 300)
    assert capsys.readouterr().err.splitlines() == [
        "Finding keywords",
        "Finding keywords, about 4 min left",
        "Finding keywords, about 4 min left",
    ]
