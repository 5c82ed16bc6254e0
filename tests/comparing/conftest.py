import random

import pytest

from nanameyomi import Corpus

SUBJECTS = [
    "台風が上陸し、沿岸で停電と浸水の被害が出た。",
    "投手が完封し、球場の観客は優勝を祝った。",
    "銀行が金利を引き上げ、株価と為替が動いた。",
    "スマートフォンの新機種は画面と電池が大きい。",
]


@pytest.fixture
def news(sample_rows):
    """The sample, with some blanks and with tags."""
    rows = [
        row | {"source": "", "date": ""} if place % 17 == 0 else row
        for place, row in enumerate(sample_rows)
    ]
    corpus = Corpus.create("news", rows, leaf_size=5, progress=False)
    for place, row in enumerate(rows[::3]):
        corpus.marks.set_tags(row["id"], ["要確認", "特集"][: 1 + place % 2])
    return corpus


@pytest.fixture
def feeds():
    """Typhoons really rise in July, when a source that only writes about phones also enters."""
    chance, rows = random.Random(0), []
    for month in range(1, 13):
        is_late = month >= 7
        subjects = [0] * (24 if is_late else 4) + [1, 2] * 12 + [3]
        written = [("daily", subject) for subject in subjects] + [("gadgets", 3)] * 15 * is_late
        for source, subject in written:
            words = SUBJECTS[subject].replace("、", f"、{len(rows)}日に")
            date = f"2025-{month:02}-{chance.randint(1, 28):02}"
            rows.append({"text": words, "source": source, "date": date, "desk": len(rows) % 230})
    return Corpus.create("feeds", rows, progress=False)


@pytest.fixture
def reviews():
    said = {
        "unhappy": ["部屋が狭かった", "朝食は美味しくなかった", "部屋も暗いです"],
        "happy": ["部屋が広くて良かった", "朝食が美味しかったです", "風呂がきれいでした"],
    }
    rows = [
        {"text": f"{nights}泊目も{words}。", "feeling": feeling}
        for feeling, sentences in said.items()
        for words in sentences
        for nights in range(1, 21)
    ]
    return Corpus.create("reviews", rows, progress=False)
