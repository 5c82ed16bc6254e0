"""Reads a sample of a new corpus to decide how its terms will be counted."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

from language.opinions import Stance
from language.phrases import find_opinions, find_phrases
from language.rules import CountingRules
from language.tokens import tokenize
from language.width import display_width

# The sample is drawn from this many characters at the start, so that an import can go on reading
# while it analyses. That is some 40,000 answers, and no more than the workers wait for anyway.
_HEAD_LENGTH = 1_600_000
_SAMPLE_SIZE = 300
# The workers wait while the sample is read, so it is thinned to this many characters.
_MAX_SAMPLE_LENGTH = 20_000
# Answers and reviews are mostly narrower than this, in Latin letters. A kanji or kana takes two.
_MAX_MEDIAN_WIDTH = 800
# For each noun phrase, hotel reviews have 0.5 judgements, and news and headlines at most 0.08.
_MIN_JUDGEMENTS_PER_NOUN = 0.13
# Answers such as 料金が上がった pass no judgement, but have far more verbs than any news does.
_MIN_VERBS_PER_NOUN = 0.5


def choose_rules(
    first_texts: Iterable[str], *, lead_only: bool, opinions: bool | None = None
) -> CountingRules:
    """Return the rules that suit a new corpus, from the texts with which it starts.

    Whether opinions are counted is decided from the texts, unless `opinions` says.
    """
    head, length = [], 0
    for text in first_texts:
        head.append(text)
        if (length := length + len(text)) >= _HEAD_LENGTH:
            break
    filled = [text for text in head if not text.isspace()]  # an erased article is blank
    sample = filled[:: 1 + len(filled) // _SAMPLE_SIZE]
    opinions = _are_opinions(sample) if opinions is None else opinions
    return CountingRules(skips_credits=True, counts_opinions=opinions, lead_only=lead_only)


def _are_opinions(texts: list[str]) -> bool:
    """Return whether the texts are short, and say as much with predicates as answers do."""
    openings = [text[: _MAX_MEDIAN_WIDTH + 1] for text in texts]
    openings = openings[:: 1 + sum(map(len, openings)) // _MAX_SAMPLE_LENGTH]
    if not texts or median(map(display_width, openings)) > _MAX_MEDIAN_WIDTH:
        return False
    tokens = tokenize(openings)
    n_nouns = len(find_phrases(tokens).key)
    n_opinions = Counter(opinion.stance for opinion in find_opinions(tokens))
    return (
        n_opinions[Stance.JUDGEMENT] > _MIN_JUDGEMENTS_PER_NOUN * n_nouns
        or n_opinions[Stance.PLAIN_VERB] > _MIN_VERBS_PER_NOUN * n_nouns
    )
