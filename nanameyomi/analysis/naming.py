"""Says which terms make good names, and picks the words that a branch is shown with.

A `topic` branch's name is chosen with the branch, in `clustering.names`, by the weights given here.
Trees of format 1 stored no names. Theirs are picked from their rules, as they always were.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, Tree
from language.counting import TermCounts
from language.keywords import widest, without_overlaps
from language.strings import to_code_points
from language.vocabulary import Vocabulary

# A branch is shown with this many keywords, which come from this many of its rule's first terms.
N_KEYWORDS, N_CANDIDATES = 4, 20

# Sections are named for things rather than deeds (家電, not 発売), so a verb keeps this weight.
_VERB_WEIGHT = 0.2
# They are named for kinds of things too, so a proper noun loses this much: in a main branch's name,
# and in one below. The first is over half, which keeps a brand from standing beside its kind.
_PROPER_NOUN_PENALTIES = 0.65, 0.4
# It loses this much among a main branch's keywords, from which format 1 takes its names too.
_PROPER_KEYWORD_PENALTY = 0.5
# One character is a poor name (県, 男), and a long compound is a headline rather than a name.
_ONE_CHARACTER_WEIGHT, _LONG_WEIGHT, _LONG_WORD = 0.35, 0.6, 12
# In the news, a newspaper or agency is far more often the source than the subject.
_OUTLET_ENDINGS = ("新聞", "通信", "新報", "日報", "ニュース")
_OUTLET_FACTOR = 0.3

# A name's word is shown as a longer keyword if that is in this share of the branch's articles
# with the word, and in this share of the whole branch. Under 相撲, 野球 means 野球賭博.
WHOLE_PHRASE_SHARE, MIN_PHRASE_COVER = 0.7, 0.6
# A main name should stay general. Most articles on 競馬 mention a 競馬場, but are not about one.
_WHOLE_MAIN_PHRASE_SHARE = 0.85
# A sub name's first word is shown alone if this share of the branch has it. A further one is then
# only an instance, and reads as if it narrowed the name: ハリケーン・ウィルマ would be one storm.
_ENOUGH_COVER = 0.85

# In a tree of format 1, a main name in fewer of its articles than the first share gets a second
# word. That must add the second share of them, and have the third share of its own to itself.
_NARROW_NAME, _LEAST_GAIN, _LEAST_APART = 0.5, 0.1, 0.7
_NAMING_SAMPLE = 1000


def name_weights(vocabulary: Vocabulary) -> NDArray[np.float32]:
    """Say from 0 to 1 how well each term would read in a main branch's name, and in one below."""
    lengths, stops = np.diff(vocabulary.character_offsets), vocabulary.character_offsets[1:]
    weights = _VERB_WEIGHT + (1 - _VERB_WEIGHT) * (1 - vocabulary.verb_share) ** 2
    weights[lengths == 1] *= _ONE_CHARACTER_WEIGHT
    weights[lengths > _LONG_WORD] *= _LONG_WEIGHT
    for ending in _OUTLET_ENDINGS:
        outlets = np.flatnonzero(lengths >= len(ending))
        for place, character in enumerate(to_code_points(ending), -len(ending)):
            outlets = outlets[vocabulary.characters[stops[outlets] + place] == character]
        weights[outlets] *= _OUTLET_FACTOR
    penalties = np.outer(np.array(_PROPER_NOUN_PENALTIES, np.float32), vocabulary.name_share)
    return np.asarray(np.clip(weights * (1 - penalties), 0, 1), np.float32)


def stored_name(tree: Tree, vocabulary: Vocabulary, branch: int) -> list[str]:
    """Spell the name that a branch was fitted with. It is empty if the tree stores none.

    A word that holds another of the name is not shown: みずほ証券 adds nothing to 証券.
    """
    words = [vocabulary[term] for term in tree.name_terms(branch)]
    if not words:
        return []
    if tree.parent(branch) != ROOT and tree.rule(branch).coverage[0] >= _ENOUGH_COVER:
        del words[1:]
    words = _as_whole_phrases(tree, vocabulary, branch, words)
    return [
        word
        for word in dict.fromkeys(words)
        if word.isascii() or not any(other in word and other != word for other in words)
    ]


def holds_a_siblings_name(tree: Tree, vocabulary: Vocabulary, branch: int, phrase: str) -> bool:
    """Tell whether a phrase, if it named a branch, would claim the subject of another beside it."""
    siblings = (other for other in tree.branches(tree.parent(branch)) if other != branch)
    return any(vocabulary[term] in phrase for one in siblings for term in tree.name_terms(one))


def _as_whole_phrases(
    tree: Tree, vocabulary: Vocabulary, branch: int, words: list[str]
) -> list[str]:
    """Grow each word of a name to the keyword that most of its articles write it in."""
    rule = tree.rule(branch)
    keywords = (vocabulary[term] for term in rule.terms[:N_CANDIDATES])
    shares = dict(zip(keywords, rule.coverage.tolist(), strict=False))

    whole_share = _WHOLE_MAIN_PHRASE_SHARE if tree.parent(branch) == ROOT else WHOLE_PHRASE_SHARE
    is_of_answers = vocabulary.rules.counts_opinions

    def holds(phrase: str, word: str) -> bool:
        # 料金 never grows to 料金が高い, since the rule would admit a later 料金が安い too.
        if is_of_answers and not phrase.endswith(word):
            return False
        return word in (phrase.split() if word.isascii() else phrase)

    def grown(word: str) -> str:
        least = max((1 if is_of_answers else whole_share) * shares[word], MIN_PHRASE_COVER)
        phrases = [
            phrase
            for phrase, share in shares.items()
            if share >= least
            and len(word) < len(phrase) <= _LONG_WORD
            and holds(phrase, word)
            and not holds_a_siblings_name(tree, vocabulary, branch, phrase)
        ]
        return max(phrases, key=lambda phrase: (shares[phrase], len(phrase)), default=word)

    return [*map(grown, words)]


def name_branches(
    tree: Tree, vocabulary: Vocabulary, node: int, names_above: list[str]
) -> list[list[str]]:
    """List the keywords of each branch of a `topic` node, its name first. The rest has none.

    No two branches get one name, and none repeats a name above it if it has another to offer.
    """
    names = [stored_name(tree, vocabulary, branch) for branch in tree.branches(node)]
    taken = {word for name in names for word in name}
    keywords: list[list[str]] = []
    for branch, name in zip(tree.branches(node), names, strict=True):
        fresh = [word for word in _candidates(tree, vocabulary, branch) if word not in taken]
        # One character is a poor name, and so is a piece of a name that is already given.
        fresh.sort(key=lambda word: (any(word in above for above in names_above), len(word) == 1))
        more = (word for word in without_overlaps(name + fresh, N_KEYWORDS) if word not in name)
        chosen = [*name, *more]
        if not chosen and not tree.is_rest(branch):
            chosen = [f"{vocabulary[tree.rule(branch).terms[0]]} ({len(keywords) + 1})"]
        taken.update(chosen[:1])
        keywords.append(chosen)
    return keywords


def second_name(
    tree: Tree, terms: TermCounts, branch: int, name: str, rows: NDArray[np.int64]
) -> str | None:
    """Find a word for the rows that a main name of format 1 does not speak for: 台風・地震."""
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
    """Yield a rule's best keywords, each grown to the longest compound that it mostly stands in."""
    rule = tree.rule(branch)
    terms = rule.terms[:N_CANDIDATES]
    scores = rule.scores[:N_CANDIDATES] * (1 - vocabulary.verb_share[terms]) ** 2
    if tree.parent(branch) == ROOT:
        scores *= 1 - _PROPER_KEYWORD_PENALTY * vocabulary.name_share[terms]
    words = [vocabulary[term] for term in terms]
    scores *= [_OUTLET_FACTOR if word.endswith(_OUTLET_ENDINGS) else 1 for word in words]
    best = np.argsort(-scores, stable=True).tolist()
    shares = {words[place]: float(rule.coverage[place]) for place in best}
    return (widest(word, shares) for word in shares)
