"""The compiled search of the lattice must give just what MeCab gives."""

import random

import numpy as np
import pytest

from language import lattice
from language.normalize import normalize
from language.tagger import Tagger, context_features
from language.tokens import tokenize
from nanameyomi.ingest import ReadOptions, Receipt, analysed_text
from nanameyomi.ingest.articles import read_articles
from nanameyomi.paths import SAMPLE_NEWS

# A few characters of each of the dictionary's scripts, and some that it has no script for.
SCRIPTS = [
    "東京都市会社鬱龘々",
    "一二十百万〇",
    "あいうのにしたてはをんっゎ",
    "アイスクリームヴヶッ",
    "abcXYZé",
    "0123",
    "αβΩ",
    "абЖ",
    "!-・。、「」★ ",
    "한글ไทย",
    "😀𠮷𩸽\uffff\ufffe\ue000",
]


def assert_same_as_mecab(texts):
    texts = [normalize(text) for text in texts]
    tags = lattice.tag(texts)
    assert [*tags.spell(np.arange(len(tags.hashes))), ""] == Tagger().tag(texts).split("\n")


@pytest.fixture(scope="module")
def news():
    articles = read_articles([(SAMPLE_NEWS.name, SAMPLE_NEWS)], ReadOptions(), Receipt())
    return [analysed_text(article.title, article.text) for article in articles]


def test_news_is_cut_as_mecab_cuts_it_however_long_a_text_is(news):
    assert_same_as_mecab([*news, "".join(news)])


@pytest.mark.parametrize("seed", range(3))
def test_so_is_any_mixture_of_scripts(seed):
    rng = random.Random(seed)

    def run():
        return "".join(rng.choices(rng.choice(SCRIPTS), k=rng.choice([1, 1, 2, 3, 5, 24, 27])))

    assert_same_as_mecab("".join(run() for _ in range(rng.randrange(12))) for _ in range(1000))


def test_so_are_runs_of_one_character_on_both_sides_of_the_longest_unknown_word():
    lengths = [1, 2, 3, 24, 25, 26, 27, 300]
    assert_same_as_mecab(char * length for char in "".join(SCRIPTS) for length in lengths)


def test_so_is_every_character():
    codes = [*range(0x10000), *range(0x10000, 0x110000, 997)]
    assert_same_as_mecab(f"の{chr(code) * 2}ア" for code in codes)


def test_so_are_no_texts():
    assert_same_as_mecab([])
    assert_same_as_mecab([""])


def test_tokens_share_a_hash_just_if_they_share_their_surface_and_part_of_speech(news):
    tags = lattice.tag(map(normalize, news))
    spelt = [tag.split("\t") for tag in tags.spell(np.arange(len(tags.hashes)))]
    meanings = [(surface, context_features()[context][:3]) for surface, context in spelt]
    pairs = {*zip(meanings, tags.hashes.tolist(), strict=True)}
    assert len(pairs) == len({*meanings}) == len({*tags.hashes.tolist()})


def test_texts_have_the_same_tokens_in_bulk(news):
    assert tokenize(news, in_bulk=True).table.tolist() == tokenize(news).table.tolist()
