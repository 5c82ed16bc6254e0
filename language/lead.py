"""The opening of an article, as shown under its headline."""

import re

MAX_LENGTH = 160

# A full stop inside quotes or brackets, or after an initial or a title, ends nothing.
_SENTENCE = re.compile(
    r"(?>「[^」\n]*」|『[^』\n]*』|（[^）\n]*）|\([^)\n]*\)|“[^”\n]*”|.)+?"
    r"(?:[。！？]+|．(?!\d)|(?<!\b[A-Z])(?<!\b[MD][rs])(?<!\bMrs)[.!?]+(?=\s)|$)",
    re.MULTILINE,
)


def headline_and_lead(title: str, text: str) -> tuple[str, str]:
    """The title and the first sentence. Without a title, the first two sentences."""
    opening = text.lstrip()[: 4 * MAX_LENGTH].replace("\r", "\n")
    sentences = (match[0].strip() for match in _SENTENCE.finditer(opening))
    others = (sentence for sentence in sentences if sentence not in ("", title.strip()))
    headline = title.strip() or _shorten(next(others, ""))
    return headline, _shorten(next(others, ""))


def _shorten(sentence: str) -> str:
    return sentence if len(sentence) <= MAX_LENGTH else sentence[: MAX_LENGTH - 1] + "…"
