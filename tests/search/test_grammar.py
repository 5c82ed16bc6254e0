"""Queries against the grammar in docs/search.md, read one article at a time."""

import random
import re

import numpy as np
import pytest

from nanameyomi.search.brackets import MAX_DEPTH
from nanameyomi.search.excerpts import hit_spans

# Each word's spellings. No word stands inside another.
SPELLINGS = [["台風"], ["地震"], ["沖縄"], ["選挙"], ["スマホ"], ["Aoba"]]
SPELLINGS += [["障害", "障がい"], ["子供", "子ども"]]
WORD_OF = {spelling: word for word in SPELLINGS for spelling in word}
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {ord(" "): "\u3000"}


def full_hits(snapshot, query):
    return np.flatnonzero(snapshot.contents.search(query).is_full).tolist()


def random_query(rng, depth):
    def operand():
        sign = rng.choice(["", "", "", "+", "-", "NOT "])
        if depth and rng.random() < 0.35:
            return f"{sign}({random_query(rng, depth - 1)})"
        return sign + rng.choice(["{}", "{}", '"{}"', "「{}」"]).format(rng.choice([*WORD_OF]))

    def choice():
        return " OR ".join(operand() for _ in range(rng.choice([1, 1, 2, 3])))

    return rng.choice([" ", " ", " AND "]).join(choice() for _ in range(rng.randint(1, 3)))


def meets(text, query):
    """By recursive descent, with a function for each rule of the grammar."""
    tokens = re.findall(r'"[^"]+"|「[^」]+」|[-+()]|\w+', query)

    def take(*wanted):
        return tokens.pop(0) if tokens and tokens[0] in wanted else None

    def all_of():
        values = [any_of()]
        while tokens and not take(")"):
            take("AND")
            values.append(any_of())
        return all(values)

    def any_of():
        values = [signed()]
        while take("OR"):
            values.append(signed())
        return any(values)

    def signed():
        return (take("+", "-", "NOT") in ("-", "NOT")) != operand()

    def operand():
        if take("("):
            return all_of()
        token = tokens.pop(0)
        spellings = [token.strip('"')] if token[0] == '"' else WORD_OF[token.strip("「」")]
        return any(spelling in text for spelling in spellings)

    return all_of()


@pytest.mark.parametrize("seed", range(2))
def test_random_queries_agree_with_reading_each_article(add, seed):
    rng = random.Random(seed)
    # Every combination of words is there, so no query is left to the looser readings for no hits.
    texts = [
        "、".join(rng.choice(word) for bit, word in enumerate(SPELLINGS) if number >> bit & 1)
        + f"。{number}"
        for number in range(2 ** len(SPELLINGS))
    ]
    snapshot, sizes = add([{"text": text} for text in texts]), set()
    for _ in range(150):
        query = random_query(rng, depth=rng.randrange(3))
        expected = [row for row, text in enumerate(texts) if meets(text, query)]
        typed = rng.choice(
            [query, query.translate(FULL_WIDTH), query.replace(") OR (", ")OR(").replace("-", "ー")]
        )
        hits = snapshot.contents.search(typed)
        assert np.flatnonzero(hits.is_full).tolist() == expected, typed
        assert sorted(hits.top(len(expected) or 1)[: len(expected)]) == expected, typed
        sizes.add(len(expected))
    assert len(sizes) > 30


TEXTS = [
    "台風が沖縄に上陸した。",
    "地震が沖縄で起きた。",
    "朝日を浴びて、青葉一郎さんはAoba7を走らせた。",
    "特急あさひが走る。障がいのある人も乗る。",
    "システム障害が起きた。",
    "台風の進路を(株)若葉の山田(45)が語る。",
    "株の話を青葉\n一郎氏がする。The therapist came at 12.",
    "DO NOT ENTER the building, police say",
    "最低気温は-3度。五輪が開幕した。",
]


@pytest.fixture
def snapshot(add):
    return add([{"text": text} for text in TEXTS])


def test_queries_mean_what_they_say(snapshot):
    expected = {
        "+台風 OR +地震": [0, 1, 5],
        "(台風 OR 地震) 沖縄": [0, 1],
        "（台風　ＯＲ　地震）沖縄": [0, 1],
        "沖縄(台風 OR 地震)": [0, 1],
        "(台風 沖縄) OR 障害": [0, 3, 4],
        "起きた -(沖縄 OR 台風)": [4],
        "台風 NOT 沖縄": [5],
        "((台風)) 沖縄": [0],
        "五輪の開幕 OR 地震": [1, 8],
        '"あさひ"': [3],
        '"障がい"': [3],
        "障がい": [3, 4],
        '障害 -"障がい"': [4],
        '"青葉 一郎"': [2, 6],
        '"青葉一郎"': [2],
        '"Aoba 7"': [2],
        '("Aoba 7" OR "特急 あさひ") 走': [2, 3],
        '"the rapist" OR "1 2"': [],
        '"台風 OR 地震"': [],
        # Brackets, dashes and operators that are a part of the text.
        "(株)": [5],
        "㈱若葉 OR 地震": [1, 5],
        "(山田(45) OR 地震)": [1, 5],
        "DO NOT ENTER the building": [7],
        "(-3度 OR 地震)": [1, 8],
        # Malformed, with one natural reading.
        "沖縄 (台風 OR 地震": [0, 1],
        "台風 OR 地震) 沖縄": [0, 1],
        "OR 台風 OR OR 地震 OR": [0, 1, 5],
        "台風 () 沖縄 NOT": [0],
        '"青葉 一郎': [2, 6],
    }
    assert {query: full_hits(snapshot, query) for query in expected} == expected


def test_another_spelling_is_not_even_a_partial_hit_of_a_quoted_operand(snapshot):
    assert np.flatnonzero(snapshot.contents.search('"障がい" OR 地震').is_hit).tolist() == [1, 3]


def test_a_phrase_is_highlighted_with_or_without_its_space(snapshot):
    hits = snapshot.contents.search('"青葉 一郎" OR "aoba 7"')
    found = [text[slice(*span)] for text in TEXTS for span in hit_spans(text, hits)]
    assert found == ["青葉一郎", "Aoba7", "青葉\n一郎"]


def test_nesting_is_bounded(snapshot):
    assert full_hits(snapshot, "(" * 5000 + "台風 OR 地震" + ")" * 5000 + " 沖縄") == [0, 1]
    assert full_hits(snapshot, "(沖縄 地震 OR " * 2000 + "台風") == [0, 1]
    assert full_hits(snapshot, "-(" * MAX_DEPTH + "地震" + ")" * MAX_DEPTH) == [1]


def test_any_string_is_a_query(snapshot):
    rng = random.Random(0)
    scraps = [
        *'()（）"“”「」+-ー  \n\0\1\2\3\\*\ud800ßゞ',
        " OR ",
        "OR",
        " NOT ",
        " AND ",
        "台風",
        "3",
        "a",
    ]
    for _ in range(1500):
        hits = snapshot.contents.search("".join(rng.choices(scraps, k=rng.randint(1, 12))))
        assert np.isfinite(hits.scores).all() and not np.any(hits.is_full & ~hits.is_hit)
        assert all(start < stop for start, stop in hit_spans(TEXTS[5], hits))
