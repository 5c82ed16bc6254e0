import re
from string import Formatter

import pytest

from nanameyomi import messages
from nanameyomi.paths import SITE
from nanameyomi.ui import text

SOURCE = "".join(
    path.read_text(encoding="utf-8")
    for path in [
        SITE / "app.py",
        *SITE.glob("pages/*.py"),
        *SITE.glob("nanameyomi/**/*.py"),
        *SITE.glob("segmentation/*.py"),
    ]
)


@pytest.mark.parametrize("path", [messages.CATALOGUE, text.CATALOGUE], ids=lambda path: path.name)
def test_both_languages_say_everything_with_the_same_details(path):
    for key, forms in messages.read_catalogue(path).items():
        en, ja = (
            {field.split(".")[0] for _, field, *_ in Formatter().parse(forms[code]) if field}
            for code in ("en", "ja")
        )
        assert en == ja, key


@pytest.mark.parametrize(
    ("path", "call"),
    [
        (messages.CATALOGUE, r"(?:Problem|SegmentationError|Message|\.note|\.skip)"),
        (text.CATALOGUE, r"(?<![\w.])(?:labels\.|self\.)?text"),
    ],
    ids=["messages", "interface"],
)
def test_every_key_in_the_source_has_wording(path, call):
    used = set(re.findall(call + r'\(\s*"(\w+)"', SOURCE))
    assert len(used) > 20
    assert used <= messages.read_catalogue(path).keys()


def test_english_has_a_singular():
    assert [text.Text("en")("n_articles", n=n) for n in (1, 1200)] == [
        "1 article",
        "1,200 articles",
    ]
