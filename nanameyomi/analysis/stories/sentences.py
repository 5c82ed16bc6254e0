"""Chooses the sentence that each report adds to its story, for timelines and briefings."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import chain, islice
from math import sqrt
from typing import NamedTuple

from language.credits import after_outlet_credit
from language.reading import read_sentences
from language.sentences import split_sentences
from language.transcripts import FILLER, find_labels, without_labels
from language.unpunctuated import is_unpunctuated, leaves_open
from language.width import display_width
from language.words import unwrap
from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.stories.membership import threads_of
from nanameyomi.ingest import Article, analysed_text
from segmentation.choosing import SentenceCandidate, SentenceChooser, repeats
from segmentation.modality import is_report, modality_of
from segmentation.roles import is_ceremony, leans_on_previous, only_announces
from segmentation.sentence_worth import DEFAULT_SETTINGS

_N_SENTENCES_READ, _MAX_READ_LENGTH = 8, 700
_MAX_ARGUED_LENGTH = 20_000  # characters of a text that argues; about an hour of speech
_MIN_TRANSCRIPT_LENGTH = 160  # a shorter text without full stops is a headline or a remark
# In Latin letters. Anything wider is mostly a list or a menu that has lost its line breaks.
_MIN_WIDTH, _MAX_WIDTH = 24, 420
_FULL_WIDTH = 120  # a longer sentence gains less from each further term
_HALF_WEIGHT_AT = 2  # sentences from the start
_HEADLINE_WEIGHT = 2.0
# A report's sentence is quoted with none of its neighbours, so pointing back does it more harm
# than in a summary.
_LEANING_FACTOR = 0.4

_COMPLETE = re.compile(r"""[。｡．.!?！？][」』）)"”’']*\Z""")
_NOT_NEWS = re.compile(
    r"に関(?:する|連する)(?:記事|ニュース|メディア|カテゴリ|項目)が|関連(?:記事|ニュース|リンク|情報|サイト)"
    r"|(?:最近(?:公開され[たる])?|新着|最新|人気)の?記事"
    r"|[こ本]の?記事[はの]|続きを読む|クリック|こちら(?:から|を|へ|。)|ご覧(?:くだ|下)さい|を参照|無断(?:転載|複製)"
    r"|^[(（【]?(?:出典|情報源|参考|写真|画像|提供|撮影)[:：=＝ 　】]|^[■▼▶※・]|https?://|©"
    r"|^(?:ファイル|File):"
    r"|(?i:\b(?:click here|read more|sign up|subscribe (?:to|now)|all rights reserved|follow us"
    r"|contributed to this|(?:reporting|editing) by)\b|^(?:related|sources?|photo|see also):)"
)
# A first line such as 新機種が登場！ is a second headline, and the lead comes below it.
_TEASER = re.compile(r"\s*[^\n。.]{1,50}[!！][^\S\n]*\n\s*\S")
_LABEL_END = re.compile(r"[\u3000：\n]")  # as in ○山田議員　and 司会：
_ONLY_A_CREDIT = re.compile(
    r"[^、]{,40}(?:が|など[がは])(?:報じ|伝え|報道し)(?:た|ている|ました)。"
)


class Quotation(NamedTuple):
    """A sentence of an article, which is `article.text[start:stop]`.

    Only a transcript's differs from that, by lacking the timestamps and line breaks inside it.
    """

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


def best_sentence(contents: Contents, article: Article) -> Quotation | None:
    """Choose the sentence that best tells an article's news.

    There is none if the article is only a headline, or has nothing fit to quote.
    """
    return _choose(contents, next(_read_openings(contents, [article])), frozenset())


def key_sentences(contents: Contents, article: Article, n_sentences: int) -> list[Quotation]:
    """Choose the few sentences that stand for an article, as its summary's are chosen.

    A report has its lead and then what adds most to that. A long text that argues, such as a
    speech or a column, has its requests and conclusions wherever they stand.
    """
    text = article.text[:_MAX_ARGUED_LENGTH]
    modalities = [modality_of(text[start:stop]) for start, stop, *_ in split_sentences(text)]
    argues = len(modalities) > _N_SENTENCES_READ and not is_report(modalities)
    opening = next(_read_openings(contents, [article], is_whole=argues))
    numbers = range(len(opening.sentences))
    chooser = SentenceChooser(_candidates(contents, opening, argues=argues))
    lead = [] if argues else [*chooser.choose(numbers[:1])]
    chosen = islice(chain(lead, chooser.choose(numbers[len(lead) :])), n_sentences)
    return [opening.sentences[number] for number in chosen]


def adds_to(said: Iterable[Quotation], sentence: Quotation) -> bool:
    """Tell whether a sentence is worth its room after these, or repeats one of them."""
    terms = sentence.terms
    return not any(repeats(len(terms & earlier.terms), len(terms)) for earlier in said)


def _read_openings(
    contents: Contents, articles: list[Article], *, is_whole: bool = False
) -> Iterator[_Opening]:
    """Tag the articles' openings in one call, since each call costs more than a short text does."""
    length, n_read = (
        (_MAX_ARGUED_LENGTH, None) if is_whole else (_MAX_READ_LENGTH, _N_SENTENCES_READ)
    )
    openings = [article.text[:length] for article in articles]
    texts = [*map(analysed_text, (article.title for article in articles), openings)]
    every = contents.vocabulary.mentions_in_each(texts)
    for article, opening, text, mentions in zip(articles, openings, texts, every, strict=True):
        places, terms = mentions[:, 0] - (len(text) - len(opening)), mentions[:, 2]
        # Nothing is counted in boilerplate, so a footer has no terms.
        sentences = [
            Quotation(start, stop, said, found)
            for start, stop, said in _news_sentences(opening, article.headline(), length, n_read)
            if not _is_procedure(said)
            if (found := frozenset(terms[(places >= start) & (places < stop)].tolist()))
        ]
        yield _Opening(sentences, {*terms[places < 0].tolist()})


def _choose(contents: Contents, opening: _Opening, known: Set[int]) -> Quotation | None:
    chooser = SentenceChooser(_candidates(contents, opening), known)
    best = next(chooser.choose(range(len(opening.sentences))), None)
    return None if best is None else opening.sentences[best]


def _candidates(
    contents: Contents, opening: _Opening, *, argues: bool = False
) -> list[SentenceCandidate]:
    """Weigh terms by their rarity in the corpus. Only in a report do later sentences count less."""
    idf, (sentences, in_headline) = threads_of(contents).idf, opening
    counts = Counter(term for sentence in sentences for term in sentence.terms)
    candidates = []
    for place, (_, _, text, terms) in enumerate(sentences):
        weights: dict[Hashable, float] = {
            term: (1 + float(idf[term]))
            * (_HEADLINE_WEIGHT if term in in_headline else 1)
            * (sqrt(counts[term]) if argues else 1)
            for term in sorted(terms)
        }
        if argues:
            factor = DEFAULT_SETTINGS.wording_factor(text, modality_of(text))
        else:
            factor = _LEANING_FACTOR if leans_on_previous(text) else 1
            factor /= 1 + place / _HALF_WEIGHT_AT
        length = max(display_width(text), _FULL_WIDTH)
        candidates.append(SentenceCandidate(weights, factor / sqrt(length), len(text)))
    return candidates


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
    lead = next((said for *_, said in _news_sentences(opening, headline)), "")
    return "" if leans_on_previous(lead) else lead


def _news_sentences(
    opening: str,
    headline: str,
    cut_at: int = _MAX_READ_LENGTH,
    n_read: int | None = _N_SENTENCES_READ,
) -> Iterator[tuple[int, int, str]]:
    """Give the start, the stop and the words of each sentence that is fit to quote."""
    spoken = without_labels(opening, find_labels(opening))
    if len(opening) >= _MIN_TRANSCRIPT_LENGTH and "。" not in spoken and is_unpunctuated(spoken):
        # The words show where sentences end, as in a summary. The last may have been cut short.
        sentences = read_sentences(opening)[: -1 if len(opening) == cut_at else None]
        for start, stop, _, words, *_ in sentences[:n_read]:
            said = unwrap(spoken[start:stop].replace(FILLER, "").strip())
            said = said[after_outlet_credit(said) :]
            if len(words) > 1 and not leaves_open(words[-2]) and _is_news(said, headline):
                yield start, stop, said
        return
    n_teasers = int(bool(_TEASER.match(opening)))
    for start, stop, _ in split_sentences(opening)[n_teasers:n_read]:
        start += after_outlet_credit(opening[start:stop])
        if _COMPLETE.search(said := opening[start:stop]) and _is_news(said, headline):
            yield start, stop, said


def _is_procedure(sentence: str) -> bool:
    """Tell whether a speaker only greets or announces a subject. A report of that is still news."""
    said = _LABEL_END.split(sentence)[-1].removesuffix("。") + "。"
    return said.endswith("ます。") and (is_ceremony(said) or only_announces(said, is_first=False))


def _is_news(sentence: str, headline: str) -> bool:
    """A list of links often has the article's own headline in it, with no full stop after it."""
    return (
        _MIN_WIDTH <= display_width(sentence) <= _MAX_WIDTH
        and not (_NOT_NEWS.search(sentence) or _ONLY_A_CREDIT.fullmatch(sentence))
        and sentence != headline
        and not (display_width(headline) >= _MIN_WIDTH and sentence.find(headline) > 0)
    )
