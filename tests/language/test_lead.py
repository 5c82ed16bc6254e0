import pytest

from language.lead import MAX_LENGTH, headline_and_lead


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("見出し", "\n　一文目だ。二文目だ。", ("見出し", "一文目だ。")),
        ("見出し", "「行く。必ず」と述べた。次。", ("見出し", "「行く。必ず」と述べた。")),
        ("見出し", "見出し\n本文だ。", ("見出し", "本文だ。")),
        ("", "一行目\n二行目だ。三行目", ("一行目", "二行目だ。")),
        ("Rain", "Mr. J. Smith saw 1.5 mm. Then sun.", ("Rain", "Mr. J. Smith saw 1.5 mm.")),
        ("見出しだけ", "", ("見出しだけ", "")),
        ("長い", "「" * 5000, ("長い", "「" * (MAX_LENGTH - 1) + "…")),
    ],
)
def test_headline_and_lead(title, text, expected):
    assert headline_and_lead(title, text) == expected
