"""Picks from a branch's rule the few keywords that an editor would call it by."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree
from language.counting import TermCounts
from language.keywords import widest, without_overlaps
from language.vocabulary import Vocabulary

N_KEYWORDS = 4
N_CANDIDATES = 20
_NAME_PENALTY = 0.5
# In the news, a newspaper or agency is far more often the source than the subject.
_OUTLET_ENDINGS = ("新聞", "通信", "新報", "日報", "ニュース")
_OUTLET_FACTOR = 0.3
# A name in fewer of a branch's articles than the first share gets a second word, which must be in
# the second share, and have the third share of its articles to itself.
_NARROW_NAME, _LEAST_GAIN, _LEAST_APART = 0.5, 0.1, 0.7
_NAMING_SAMPLE = 1000


def name_branches(
    tree: Tree, vocabulary: Vocabulary, node: int, names_above: list[str]
) -> list[list[str]]:
    """The keywords of each branch of a `topic` node, its name first. The rest has none.

    No two branches get one name, and none repeats a name above it if it has another to offer.
    """
    taken: set[str] = set()
    keywords: list[list[str]] = []
    for branch in tree.branches(node):
        fresh = [word for word in _candidates(tree, vocabulary, branch) if word not in taken]
        # One character is a poor name (県, 男), and so is a piece of a name that is already given.
        fresh.sort(key=lambda word: (any(word in name for name in names_above), len(word) == 1))
        chosen = without_overlaps(fresh, N_KEYWORDS)
        if not chosen and not tree.is_rest(branch):
            chosen = [f"{vocabulary[tree.rule(branch).terms[0]]} ({len(keywords) + 1})"]
        taken.update(chosen[:1])
        keywords.append(chosen)
    return keywords


def second_name(
    tree: Tree, terms: TermCounts, branch: int, name: str, rows: NDArray[np.int64]
) -> str | None:
    """A word for those of its rows that a main branch's name does not speak for: 台風・地震."""
    columns = tree.rule(branch).terms[:N_CANDIDATES]
    has = terms.counts[rows[:: 1 + len(rows) // _NAMING_SAMPLE]][:, columns].toarray() > 0
    has_word = dict(zip((terms.vocabulary[term] for term in columns), has.T, strict=True))
    if name not in has_word or has_word[name].sum() >= _NARROW_NAME * len(has):
        return None
    for word in _candidates(tree, terms.vocabulary, branch):
        n_gained = np.count_nonzero(has_word[word] & ~has_word[name])
        is_apart = n_gained >= max(_LEAST_GAIN * len(has), _LEAST_APART * has_word[word].sum())
        if is_apart and len(word) > 1 and len(without_overlaps([name, word], 2)) == 2:
            return word
    return None


def _candidates(tree: Tree, vocabulary: Vocabulary, branch: int) -> Iterator[str]:
    """The best names first, each grown to the longest compound that it mostly stands in."""
    rule = tree.rule(branch)
    terms = rule.terms[:N_CANDIDATES]
    # Sections are named for things rather than deeds (家電, not 発売), and for kinds of things.
    merit = rule.merit[:N_CANDIDATES] * (1 - vocabulary.verb_share[terms]) ** 2
    if tree.parent(branch) == ROOT:
        merit *= 1 - _NAME_PENALTY * vocabulary.name_share[terms]
    words = [vocabulary[term] for term in terms]
    merit *= [_OUTLET_FACTOR if word.endswith(_OUTLET_ENDINGS) else 1 for word in words]
    best = np.argsort(-merit, stable=True).tolist()
    shares = {words[place]: float(rule.coverage[place]) for place in best}
    return (widest(word, shares) for word in shares)
