"""The choices that decide what is counted in a text. A vocabulary keeps those that made it."""

from typing import NamedTuple


class CountingRules(NamedTuple):
    """Says which phrases of a text are counted. By default, every noun phrase is.

    The default is also how corpora of format 1 were counted. A vocabulary stores the fields in
    this order, so a new one goes at the end.
    """

    skips_credits: bool = False  # the 読売新聞 of 読売新聞によると is left out
    counts_opinions: bool = False  # 狭い, 良くない and 部屋が狭い are terms too
    lead_only: bool = False  # nothing after the headline and the lead is counted


ALL_NOUNS = CountingRules()
