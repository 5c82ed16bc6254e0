import pytest

from language.lead import MAX_LENGTH, headline_and_lead, lead_length
from tests.language.counted import terms_of


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("見出し", "\n　一文目だ。二文目だ。", ("見出し", "一文目だ。")),
        ("見出し", "「行く。必ず」と述べた。次。", ("見出し", "「行く。必ず」と述べた。")),
        ("見出し", "見出し\n本文だ。", ("見出し", "本文だ。")),
        ("", "一行目\n二行目だ。三行目", ("一行目", "二行目だ。")),
        ("Rain", "Mr. J. Smith saw 1.5 mm. Then sun.", ("Rain", "Mr. J. Smith saw 1.5 mm.")),
        ("", "0:07\n橋の話です\n0:12\n来年直します", ("橋の話です", "来年直します")),
        (
            "",
            "（司会）\n会見を始めます。\n（市長）\n橋を直します。\n（司会）\n終わります。",
            ("会見を始めます。", "橋を直します。"),
        ),
        ("会見", "[00:07] 橋の話です。\n[00:12] 直します。", ("会見", "橋の話です。")),
        ("", "暦：橋の日です。\n森：祝います。", ("暦：橋の日です。", "森：祝います。")),
        ("見出しだけ", "", ("見出しだけ", "")),
        ("長い", "「" * 5000, ("長い", "「" * (MAX_LENGTH - 1) + "…")),
    ],
)
def test_headline_and_lead(title, text, expected):
    assert headline_and_lead(title, text) == expected


@pytest.mark.parametrize(
    ("lead", "rest"),
    [
        ("\n\n火山が噴火し、ふもとの町に灰が降った。けが人はいない。", "\n町は避難所を開いた。"),
        ("【汐見発】\n火山が噴火し、ふもとの町に灰が降った。", "\n町は避難所を開いた。"),
        ("火山が噴火し、ふもとの町に灰が降った。" * 11, "町は避難所を開いた。"),
        ("The volcano erupted on Monday, and ash fell on the town.", "\n\nShelters opened."),
        ("灰" * 600, "灰" * 600),
        ("", ""),
    ],
)
def test_the_lead_is_the_first_paragraph_up_to_a_usual_length(lead, rest):
    assert lead_length(lead + rest) == len(lead)


def test_only_the_headline_and_lead_are_counted_on_request():
    text = "火山が噴火\n火山のふもとでは、きのうから住民が逃げはじめている。\n火山の観測も続く。"
    assert terms_of(text)[0]["火山"] == 3
    assert terms_of(text, "", lead_only=True)[0] == {"火山": 2, "噴火": 1, "ふもと": 1, "住民": 1}
