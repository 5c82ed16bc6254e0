"""Makes bulletins, which are unrelated articles in a row, and captions without punctuation.

The default model is trained on some of these and measured on others. No article is on both sides.
"""

import random
import re
import textwrap
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import common
from language.sentences import split_sentences
from language.words import unwrap
from segmentation.labelled import UNNAMED, LabelledText, join_sections

Article = list[str]  # its sentences
Bulletin = list[list[str]]  # its stories' sentences

CAPTION_STYLES = ("a line for each phrase", "lines of one width", "spaces for stops", "one block")
_PUNCTUATION = re.compile(r"[。、，「」『』！？!?]|[.,;:\"“”](?!\d)")
_PHRASE = re.compile(r".{6,22}?(?:[、。]|[はがをにでと](?![ぁ-ん]))|.{1,22}")
_KEY_LENGTH = 30  # characters of a sentence, by which an article is recognised
_MIN_SENTENCES = 3


def sentences_of(text: str) -> Article:
    """List the sentences of a text's prose, without its headings and captions."""
    sentences = (unwrap(text[start:stop]) for start, stop, _ in split_sentences(text))
    return [sentence for sentence in sentences if sentence.rstrip("\"”'")[-1:] in ("。", ".")]


def japanese_articles(data: Path, name: str) -> list[Article]:
    """Read a file of articles/, without those that bulletins-dev or wiki-dev uses."""
    held_out = {
        sentence[:_KEY_LENGTH]
        for file in ("bulletins-dev", "wiki-dev")
        for row in common.read_jsonl(data / "sections" / f"{file}.jsonl.gz")
        for section in row["sections"]
        for sentence in sentences_of("\n".join(section))[:2]
        if len(sentence) >= _KEY_LENGTH
    }
    articles = (sentences_of(row["text"]) for row in common.read_corpus(data, name))
    return [
        article
        for article in articles
        if len(article) >= _MIN_SENTENCES
        and held_out.isdisjoint(sentence[:_KEY_LENGTH] for sentence in article)
    ]


def english_articles(data: Path, name: str, *, held_out: bool) -> list[Article]:
    """Read the English side of a file of parallel/. A third of it is held out for measuring."""
    in_wiki_dev = {row["id"] for row in common.read_jsonl(data / "sections" / "wiki-dev.jsonl.gz")}
    articles = (
        sentences_of(row["translation"])
        for row in common.read_jsonl(data / "parallel" / f"{name}.jsonl.gz")
        if (zlib.crc32(row["id"].encode()) % 3 == 0 or row["id"] in in_wiki_dev) == held_out
    )
    return [article for article in articles if len(article) >= _MIN_SENTENCES]


def standard_bulletins(articles: Sequence[Article], count: int, seed: int) -> list[Bulletin]:
    """Make bulletins as Choi's set was made: the first 3 to 11 sentences of ten articles."""
    rng = random.Random(seed)
    return [
        [article[: rng.randint(3, 11)] for article in rng.sample(articles, 10)]
        for _ in range(count)
    ]


def varied_bulletins(
    articles: Sequence[Article], count: int, seed: int, *, excerpt_share: float
) -> list[Bulletin]:
    """Make bulletins of 2 to 12 stories, with 1 to 18 sentences in each.

    `excerpt_share` of them take each story from anywhere in its article, so that a model cannot
    rely on how articles open. Every article is used once before any is used again.
    """
    rng = random.Random(seed)

    def shuffled() -> Iterator[Article]:
        while True:
            yield from rng.sample(articles, len(articles))

    def story(article: Article, sizes: tuple[int, int], is_excerpt: bool) -> list[str]:
        size = rng.randint(*sizes)
        first = rng.randint(0, max(len(article) - size, 0)) if is_excerpt else 0
        return article[first : first + size]

    supply, bulletins = shuffled(), []
    for _ in range(count):
        sizes = rng.choices([(3, 11), (1, 6), (4, 18)], [6, 1, 1])[0]
        is_excerpt, n_stories = rng.random() < excerpt_share, rng.randint(2, 12)
        bulletins.append([story(next(supply), sizes, is_excerpt) for _ in range(n_stories)])
    return bulletins


def as_prose(bulletin: Bulletin) -> LabelledText:
    return _labelled([[unwrap("\n".join(story))] for story in bulletin], keep_lines=False)


def without_punctuation(text: str, replacement: str = "") -> str:
    return _PUNCTUATION.sub(replacement, text)


def as_captions(bulletin: Bulletin, style: str, width: int = 20) -> LabelledText:
    """Take the punctuation out, and break the lines in one of the `CAPTION_STYLES`."""
    if style == "a line for each phrase":
        stories = [
            [without_punctuation(line) for sentence in story for line in _phrases(sentence)]
            for story in bulletin
        ]
        return _labelled(stories, keep_lines=True)
    space = " " if style == "spaces for stops" else ""
    stories = [[without_punctuation(unwrap("\n".join(story)), space)] for story in bulletin]
    block = _labelled(stories, keep_lines=False)
    if style != "lines of one width":
        return block
    # The lines run on from one story into the next, so that they give no boundary away.
    lines = [block.text[start : start + width] for start in range(0, len(block.text), width)]
    offsets = tuple(offset + offset // width for offset in block.answers[UNNAMED])
    return LabelledText("", "", "\n".join(lines), {UNNAMED: offsets})


def _phrases(sentence: str) -> list[str]:
    return textwrap.wrap(sentence, 42) if sentence.isascii() else _PHRASE.findall(sentence)


def _labelled(stories: Bulletin, *, keep_lines: bool) -> LabelledText:
    text, offsets = join_sections(stories)
    if not keep_lines:
        pieces = [story + " " * story[-1].isascii() for story in text.split("\n")]
        text = "".join(pieces)
        offsets = tuple(sum(map(len, pieces[:number])) for number in range(1, len(pieces)))
    return LabelledText("", "", text, {UNNAMED: offsets})
