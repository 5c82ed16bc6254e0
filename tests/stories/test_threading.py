import random
from collections import Counter
from datetime import date, timedelta
from itertools import combinations, product

import numpy as np
import pytest
from scipy.sparse import csr_array

from nanameyomi import Corpus
from nanameyomi.analysis.stories import linking, threads
from nanameyomi.analysis.stories.candidates import best_of_each, find_candidates, key_terms
from nanameyomi.analysis.stories.openings import _count_features, normalised
from nanameyomi.search.substrings import to_units
from tests.stories.reading import stories_of, story_of

TYPHOON = {f"weather-{n:02}" for n in range(9, 15)}


def create(rows, name="news"):
    return Corpus.create(name, rows, progress=False)


def test_every_article_is_in_one_story_oldest_first(news, sample_rows):
    dates = {row["id"]: row["date"] for row in sample_rows}
    found = news.stories()
    assert sorted(id_ for ids in found["ids"] for id_ in ids) == sorted(dates)
    for story in found.itertuples():
        days = [dates[id_] for id_ in story.ids]
        assert (days, story.first, story.last) == (sorted(days), min(days), max(days))
    assert {id_ for id_ in story_of(news, "weather-11") if "weather" in id_} == TYPHOON
    assert story_of(news, "culture-01") == [f"culture-{n:02}" for n in (1, 10, 13, 14)]
    assert story_of(news, "health-03") == ["health-03", "health-04", "health-05"]
    for ids in news.rewrites()["ids"]:
        assert {*ids} <= {*story_of(news, ids[0])}


def test_the_same_articles_give_the_same_stories(news, sample_rows):
    assert stories_of(create(sample_rows, "again")) == stories_of(news)


def test_articles_without_dates_are_threaded_by_their_wording(sample_rows):
    undated = create([row | {"date": ""} for row in sample_rows])
    assert {"weather-09", "weather-11"} <= {*story_of(undated, "weather-11")}
    assert max(map(len, stories_of(undated))) < 10
    assert undated.stories()["first"].isna().all()


def test_two_typhoons_of_one_week_are_two_stories(sample_rows):
    texts = {
        "21-0": "台風21号が南の海上で発生した。気象庁によると、発達しながら西へ進んでいる。",
        "22-0": "気象庁は、熱帯低気圧が南の海上で台風22号になったと発表した。進路は西寄りだ。",
        "21-1": "台風21号は強い勢力で南大東島に接近した。気象庁は暴風への警戒を求めている。",
        "22-1": "勢力を強めた台風22号が父島に接近し、気象庁が高波と暴風に注意を促した。",
        "21-2": "台風21号は南大東島を通過した。暴風域を伴って北上し、上陸の恐れもある。",
        "22-2": "父島の近海を北上する台風22号は、暴風域がなくなり、上陸しない見通しだ。",
    }
    reports = [
        {"id": id_, "title": f"台風{id_[:2]}号", "text": text, "date": f"2026-08-1{day}"}
        for day, (id_, text) in enumerate(texts.items())
    ]
    corpus = create(sample_rows + reports)
    assert story_of(corpus, "21-0") == ["21-0", "21-1", "21-2"]
    assert story_of(corpus, "22-0") == ["22-0", "22-1", "22-2"]


def spread_over(rows, n_days):
    start = date(2024, 1, 1)
    return [
        row | {"date": start + timedelta(n * n_days // len(rows))} for n, row in enumerate(rows)
    ]


def election(sample_rows, days):
    """Reports that share only the name in their headlines, since their texts are backwards."""
    others = [row for row in sample_rows if row["id"].endswith("-15")]
    return [
        {
            "id": f"election-{n}",
            "title": f"ヤマセ州総選挙　{row['title'][-8:]}",
            "text": row["text"][::-1],
            "date": date(2024, 1, 1) + timedelta(day),
        }
        for n, (row, day) in enumerate(zip(others, days, strict=False))
    ]


@pytest.mark.parametrize(("days_apart", "n_stories"), [(3, 1), (100, 7)])
def test_a_name_that_headlines_use_for_some_weeks_only_ties_a_broad_story_together(
    sample_rows, days_apart, n_stories
):
    reports = election(sample_rows, range(30, 30 + 7 * days_apart, days_apart))
    found = stories_of(create(spread_over(sample_rows, 700) + reports))
    assert sum(any("election" in id_ for id_ in ids) for ids in found) == n_stories


def test_the_mark_of_a_new_source_in_headlines_makes_no_story(sample_rows):
    rows = sorted(sample_rows, key=lambda row: row["date"])
    rows[-25:] = [row | {"title": row["title"] + "｜東西経済新聞オンライン"} for row in rows[-25:]]
    assert max(map(len, stories_of(create(rows)))) < 10


def test_like_events_of_other_years_do_not_crowd_out_a_follow_up():
    # The follow-up shares one term with the first report, and each of the others shares two.
    counts = np.zeros((9, 15), np.int32)
    counts[0] = counts[1, 0] = 1
    counts[2:, 1:] = np.eye(7).repeat(2, axis=1)
    counts, idf = csr_array(counts), np.ones(15, np.float32)
    days = np.array([0, 1, *range(400, 407)], np.float32)
    keys = key_terms(counts, idf, np.arange(1))
    pairs = find_candidates(counts, idf, keys, np.arange(9) > 0, np.arange(9), days)
    assert 1 in pairs[1]
    assert pairs.shape[1] < 8


def test_reports_that_fill_in_one_form_are_not_one_story(sample_rows):
    rng = random.Random(0)
    names = ["".join(pair) for pair in product("青赤白黒緑紫金銀", "葉川山浜森谷")]
    reports = [
        {
            "id": name,
            "title": f"{name}製作所、4〜6月期決算を発表",
            "text": f"{name}製作所の4〜6月期の連結決算は、売上高が{rng.randrange(900)}億円、"
            f"営業利益が{rng.randrange(90)}億円だった。"
            f"{name}製作所は通期の業績予想を据え置いた。",
            "date": "2026-08-01",
        }
        for name in names
    ]
    sizes = [len(ids) for ids in stories_of(create(sample_rows + reports)) if ids[0] in names]
    assert sum(sizes) == len(names)
    assert max(sizes) <= 3


@pytest.mark.parametrize("day", ["", "2026-05-01"])
def test_survey_answers_do_not_collapse_into_one_story(day):
    things = ["朝食", "部屋", "温泉", "接客", "夕食", "景色", "駐車場", "寝具", "売店", "送迎"]
    views = ["が最高でした", "に満足です", "は改善が必要", "が残念でした", "は期待以上", "は普通"]
    who = ["家族旅行で", "出張で", "連休に", "友人と", "記念日に"]
    answers = [f"{when}利用。{thing}{view}。" for when, thing, view in product(who, things, views)]
    rows = [{"text": answer, "date": day} for answer in answers]
    assert max(map(len, stories_of(create(rows)))) <= len(answers) / 20


def test_a_list_of_links_before_the_text_ties_nothing_together(sample_rows):
    links = "".join(row["title"] for row in sample_rows[-6:])
    ids = {f"{topic}-02" for topic in ("crime", "health", "culture", "science", "business")}
    ids |= {"education-02"}
    rows = [
        row | {"text": links + row["text"], "date": "2026-05-01"} if row["id"] in ids else row
        for row in sample_rows
    ]
    assert all(len(ids & {*story}) <= 1 for story in stories_of(create(rows)))


@pytest.mark.parametrize(
    "texts", [["雨。"], ["あ", "い"], ["台風が来た。", "台風が去った。", "!?"]]
)
def test_tiny_corpora_have_stories(texts):
    assert sum(map(len, stories_of(create(texts)))) == len(texts)


def test_blocks_and_small_neighbourhoods_lose_no_article_and_keep_a_story(news, monkeypatch):
    monkeypatch.setattr(threads, "_BLOCK_SIZE", 20)
    monkeypatch.setattr(linking, "_NEIGHBOURHOOD_SIZE", 6)
    assert story_of(news, "health-03") == ["health-03", "health-04", "health-05"]
    assert sum(map(len, stories_of(news))) == len(news)


def test_the_pairs_that_are_compared_grow_only_as_the_articles_do(sample_rows, monkeypatch):
    closeness, n_pairs = linking.Pieces.closeness, []

    def counting(self, one, other):
        n_pairs[-1] += len(one)
        return closeness(self, one, other)

    monkeypatch.setattr(linking.Pieces, "closeness", counting)
    rng = random.Random(0)
    for n_articles in (500, 2000):
        rows = [
            {
                "text": "".join(rng.choice(sample_rows)["title"] + "。" for _ in range(3)),
                "date": date(2026, 1, 1) + timedelta(rng.randrange(30)),
            }
            for _ in range(n_articles)
        ]
        n_pairs.append(0)
        stories_of(create(rows, str(n_articles)))
    assert 0 < n_pairs[1] < 8 * n_pairs[0]  # all pairs would be 16 times as many


def test_features_are_pairs_of_characters_and_runs_of_letters():
    def n_shared(one, other):
        units = to_units(f"{one}\0{other}\0").copy()
        lengths = np.array([len(one) + 1, len(other) + 1])
        vectors = _count_features(units, lengths, np.zeros(2, np.intp)).table
        return len({*vectors[[0]].indices} & {*vectors[[1]].indices})

    assert n_shared("台風14号", "台風14号") == 3
    assert n_shared("台風14号", "台風4号") == 1
    assert n_shared("pono", "the ponoplayer") == 2
    assert n_shared("それはそうです", "それはそうです") == 0


@pytest.mark.parametrize("seed", range(5))
def test_linking_is_plain_average_linkage(seed):
    rng, n = np.random.default_rng(seed), 25
    vectors = normalised(csr_array((rng.random((n, 30)) ** 8).astype(np.float32)))
    days = rng.integers(0, 40, n).astype(np.float32)
    is_old, no = np.arange(n) < 4, np.zeros(n, np.bool_)
    sizes = np.full(n, 100, np.float32)
    names = csr_array((rng.random((n, 3)) < 0.2).astype(np.float32) / 2)
    serials, rivals = np.zeros(n, np.int32), linking.rival_spans(days, np.sort(days.repeat(9)))
    pieces = linking.Pieces(vectors, names, sizes, serials, days, days, *rivals, is_old, no)
    pairs = np.array([*combinations(range(n), 2)]).T
    likeness = np.zeros((n, n))
    likeness[*pairs] = likeness[*pairs[::-1]] = pieces.likeness(pairs)

    sets = [[piece] for piece in range(n)]
    while True:
        allowed = (pair for pair in combinations(sets, 2) if is_old[pair[0] + pair[1]].sum() < 2)
        one, other = max(allowed, key=lambda pair: likeness[np.ix_(*pair)].mean())
        if likeness[np.ix_(one, other)].mean() < 0.25:
            break
        sets = [found for found in sets if found not in (one, other)] + [sorted(one + other)]
    labels = linking.link(pieces, pairs, 0.25)
    assert sorted(np.flatnonzero(labels == label).tolist() for label in {*labels}) == sorted(sets)
    assert 4 < len(sets) < n


def test_the_best_of_each_owner_are_those_that_sorting_finds():
    rng = np.random.default_rng(0)
    owners, scores = (
        np.sort(rng.integers(5, 30, 200)) * 10**5,
        rng.integers(0, 20, 200).astype(np.float32),
    )
    seen, expected = Counter(), []
    for place in sorted(range(200), key=lambda place: (owners[place], -scores[place])):
        seen[owners[place]] += 1
        expected += [place] * (seen[owners[place]] <= 3)
    assert best_of_each(owners, scores, 3).tolist() == expected
