"""Synthetic corpora of any size, from real sentences. They are for timing, never for quality."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import common
from language.sentences import split_sentences

MEAN_LENGTH = 460
_KANA = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモラリルレロ"
_NEW_NAME_SHARE = 0.25  # of the names used, so that the vocabulary never stops growing
_MIN_SENTENCES = 100  # with fewer, a topic's articles would be rewrites of one another

# The headlines and the sentences of each topic.
Pools = list[tuple[list[str], list[str]]]


def topics(data: Path) -> Pools:
    """Gather the headlines and the sentences of each leaf of the real articles' tree."""
    articles = common.read_jsonl(*common.article_files(data))
    with common.imported(articles) as snapshot:
        leaves = [snapshot.tree.rows(leaf).tolist() for leaf in sorted({*snapshot.tree.leaves()})]
    found = []
    for rows in leaves:
        texts = [articles[row]["text"] for row in rows]
        cut = (text[start:stop] for text in texts for start, stop, _ in split_sentences(text))
        sentences = sorted(
            {sentence for sentence in cut if sentence.endswith("。") and 15 < len(sentence) < 150}
        )
        if len(sentences) >= _MIN_SENTENCES:
            found.append(([articles[row]["title"][:30] for row in rows], sentences))
    return found


def articles(pools: Pools, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Generate articles without end, each of one topic's sentences and two invented names.

    A sentence gets the opening clause of another. Whole, it would recur in so many articles that it
    would be dropped as boilerplate, and leave less to count and to cluster than real text does.
    """
    rng = random.Random(seed)
    names: list[list[str]] = [[] for _ in pools]
    for number in count():
        headlines, sentences = pools[topic := rng.randrange(len(pools))]
        for _ in range(2):
            is_new = not names[topic] or rng.random() < _NEW_NAME_SHARE
            invented = "".join(rng.choices(_KANA, k=6))
            names[topic].append(invented if is_new else rng.choice(names[topic]))
        who, where = names[topic][-2:]
        title, text = f"{who}、{rng.choice(headlines)}", f"{where}の{who}によると、"
        length = rng.uniform(0.4, 1.6) * MEAN_LENGTH - 25
        while len(text) < length:
            opening, comma, _ = rng.choice(sentences).partition("、")
            text += (
                (opening if comma else opening[:-1])
                + "、"
                + rng.choice(sentences).split("、", 1)[-1]
            )
        yield {
            "id": f"synthetic-{seed}-{number}",
            "title": title,
            "text": text,
            "date": str(date(2000, 1, 1) + timedelta(rng.randrange(9000))),
            "source": f"outlet {rng.randrange(20)}",
        }
