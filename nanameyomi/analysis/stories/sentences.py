"""Chooses the sentence that each report adds to its story, for timelines and briefings."""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from language.credits import after_outlet_credit
from language.sentences import split_sentences
from language.width import display_width
from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.stories.membership import threads_of
from nanameyomi.ingest import Article, analysed_text

_N_SENTENCES_READ, _MAX_READ_LENGTH = 8, 700
# In Latin letters. Anything wider is mostly a list or a menu that has lost its line breaks.
_MIN_WIDTH, _MAX_WIDTH = 24, 420
_FULL_WIDTH = 120  # a longer sentence gains less from each further term
_HALF_WEIGHT_AT = 2  # sentences from the start
_HEADLINE_WEIGHT, _KNOWN_WEIGHT, _DEPENDENT_WEIGHT = 2.0, 0.2, 0.4

_COMPLETE = re.compile(r"""[。｡．.!?！？][」』）)"”’']*\Z""")
_NOT_NEWS = re.compile(
    r"に関(?:する|連する)(?:記事|ニュース|メディア|カテゴリ|項目)が|関連(?:記事|ニュース|リンク|情報|サイト)"
    r"|(?:最近(?:公開され[たる])?|新着|最新|人気)の?記事"
    r"|[こ本]の?記事[はの]|続きを読む|クリック|こちら(?:から|を|へ|。)|ご覧(?:くだ|下)さい|を参照|無断(?:転載|複製)"
    r"|^[(（【]?(?:出典|情報源|参考|写真|画像|提供|撮影)[:：=＝ 　】]|^[■▼▶※・]|https?://|©"
    r"|(?i:\b(?:click here|read more|sign up|subscribe (?:to|now)|all rights reserved|follow us"
    r"|contributed to this|(?:reporting|editing) by)\b|^(?:related|sources?|photo|see also):)"
)
_ONLY_A_CREDIT = re.compile(
    r"[^、]{,40}(?:が|など[がは])(?:報じ|伝え|報道し)(?:た|ている|ました)。"
)
# Such a sentence leans on the one before it, and reads badly alone.
_DEPENDENT = re.compile(
    r"[こそ](?:れ|の|こ|う)|また|しかし|なお|一方|さらに|ただ|だが|同[社氏日省庁]|[「『]"
    r"|(?:But|And|However|He|She|It|They|This|That)\b"
)


class Quotation(NamedTuple):
    """A sentence of an article, which is exactly `article.text[start:stop]`."""

    start: int
    stop: int
    text: str
    terms: frozenset[int]


class _Opening(NamedTuple):
    sentences: list[Quotation]  # those that are fit to quote
    headline_terms: set[int]


def quotable_sentences(contents: Contents, article: Article) -> list[Quotation]:
    """List an article's first sentences that are news: no navigation, footer or source credit.

    An opening such as 読売新聞によると、 is cut off.
    """
    return next(_read_openings(contents, [article])).sentences


def best_sentence(
    contents: Contents, article: Article, known: Set[int] = frozenset()
) -> Quotation | None:
    """Choose the sentence that best tells an article's news to a reader of the `known` terms.

    There is none if the article is only a headline, or has nothing fit to quote.
    """
    return _choose(contents, next(_read_openings(contents, [article])), known)


def _read_openings(contents: Contents, articles: list[Article]) -> Iterator[_Opening]:
    """Tag the articles' openings in one call, since each call costs more than a short text does."""
    openings = [article.text[:_MAX_READ_LENGTH] for article in articles]
    texts = [*map(analysed_text, (article.title for article in articles), openings)]
    every = contents.terms.vocabulary.mentions_in_each(texts)
    for article, opening, text, mentions in zip(articles, openings, texts, every, strict=True):
        places, terms = mentions[:, 0] - (len(text) - len(opening)), mentions[:, 2]
        # Nothing is counted in boilerplate, so a footer has no terms.
        sentences = [
            Quotation(start, stop, opening[start:stop], found)
            for start, stop in _news_spans(opening, article.headline())
            if (found := frozenset(terms[(places >= start) & (places < stop)].tolist()))
        ]
        yield _Opening(sentences, {*terms[places < 0].tolist()})


def _choose(contents: Contents, opening: _Opening, known: Set[int]) -> Quotation | None:
    idf, (sentences, in_headline) = threads_of(contents).idf, opening

    def score(numbered: tuple[int, Quotation]) -> float:
        place, sentence = numbered
        news = sum(
            (1 + float(idf[term]))
            * (_HEADLINE_WEIGHT if term in in_headline else 1)
            * (_KNOWN_WEIGHT if term in known else 1)
            for term in sorted(sentence.terms)
        )
        news *= _DEPENDENT_WEIGHT if _DEPENDENT.match(sentence.text) else 1
        length = np.sqrt(max(display_width(sentence.text), _FULL_WIDTH))
        return float(news / length / (1 + place / _HALF_WEIGHT_AT))

    return max(enumerate(sentences), key=score)[1] if sentences else None


def added_sentences(contents: Contents, rows: Iterable[int]) -> Iterator[Quotation | None]:
    """Give, for each report of a story in order, the sentence that adds most to those before."""
    known: set[int] = set()
    quoted: set[str] = set()
    for opening in _read_openings(contents, contents.articles(rows)):
        sentence = _choose(contents, opening, known)
        yield None if sentence is None or sentence.text in quoted else sentence
        if sentence:
            known |= sentence.terms
            quoted.add(sentence.text)


def lead_sentence(article: Article) -> str:
    """Give an article's first sentence of news if it can stand alone, quickly enough for a list."""
    return _find_lead(article.text[:_MAX_READ_LENGTH], article.headline())


@lru_cache(4096)  # a list is drawn again at every key
def _find_lead(opening: str, headline: str) -> str:
    lead = next((opening[start:stop] for start, stop in _news_spans(opening, headline)), "")
    return "" if _DEPENDENT.match(lead) else lead


def _news_spans(opening: str, headline: str) -> Iterator[tuple[int, int]]:
    for start, stop, _ in split_sentences(opening)[:_N_SENTENCES_READ]:
        start += after_outlet_credit(opening[start:stop])
        if _is_news(opening[start:stop], headline):
            yield start, stop


def _is_news(sentence: str, headline: str) -> bool:
    """A list of links often has the article's own headline in it, with no full stop after it."""
    return (
        _MIN_WIDTH <= display_width(sentence) <= _MAX_WIDTH
        and bool(_COMPLETE.search(sentence))
        and not (_NOT_NEWS.search(sentence) or _ONLY_A_CREDIT.fullmatch(sentence))
        and sentence != headline
        and not (display_width(headline) >= _MIN_WIDTH and sentence.find(headline) > 0)
    )
