"""The numbers, against SciPy, statsmodels and plain counting."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association
from statsmodels.stats.contingency_tables import Table

from language.opinion_parts import split_opinion
from nanameyomi import Corpus, UserError
from tests.commands import fail, lines


def term_table(corpus):
    terms = corpus.snapshot().terms
    return pd.DataFrame(terms.counts.toarray(), columns=terms.vocabulary[:])


@pytest.mark.parametrize(("by", "rows"), [("source", "branch"), ("month", "category")])
def test_a_cross_table_is_that_of_scipy_and_statsmodels(news, by, rows):
    frame = news.to_frame().replace("", None)
    frame["month"] = pd.to_datetime(frame["date"]).dt.strftime("%Y-%m")
    counts = pd.crosstab(frame[rows], frame[by])
    cells = news.comparison.cross_table(by, rows)

    def ours(measure):
        table = cells.pivot(index="row", columns="column", values=measure)
        return table.loc[counts.index, counts.columns].to_numpy()

    test, theirs = cells.attrs["test"], chi2_contingency(counts, correction=False)
    assert (ours("n_articles") == counts.to_numpy()).all()
    assert ours("share") == pytest.approx((counts / counts.sum()).to_numpy())
    assert ours("expected") == pytest.approx(theirs.expected_freq)
    residuals = Table(counts.to_numpy(), shift_zeros=False).standardized_resids
    assert ours("residual") == pytest.approx(residuals)
    assert [*test.values()][:4] == pytest.approx(
        [theirs.statistic, theirs.dof, theirs.pvalue, association(counts.to_numpy())]
    )
    assert not test["is_reliable"]


def test_overlapping_rows_are_each_tested_against_the_other_articles(feeds):
    cells = feeds.comparison.cross_table("source", "search", items=["台風 OR 電池", "電池"])
    frame = feeds.to_frame()
    counts = pd.crosstab(frame["text"].str.contains("台風|電池"), frame["source"])
    test = cells.attrs["row_tests"]["台風 OR 電池"]
    assert cells.attrs["test"] is None
    assert test["chi_squared"] == pytest.approx(chi2_contingency(counts, False).statistic)
    assert test["is_reliable"]
    assert [*cells["residual"][:2]] == pytest.approx(
        Table(counts.to_numpy(), shift_zeros=False).standardized_resids[1]
    )


def test_distinctive_words_have_scipys_g_squared_and_an_example(news):
    has, frame = term_table(news) > 0, news.to_frame()
    words = news.comparison.distinctive_words("category", "野球", "経済")
    assert [*words["value"].unique()] == ["野球", "経済"]
    for word in words.itertuples():
        sides = sorted(["野球", "経済"], key=lambda value: value != word.value)
        table = [has[word.term][frame["category"] == value] for value in sides]
        counts = [[side.sum(), (~side).sum()] for side in table]
        assert [word.n_articles, word.n_others] == [counts[0][0], counts[1][0]]
        expected = chi2_contingency(counts, False, "log-likelihood").statistic
        assert word.score == pytest.approx(expected, abs=0.006)
        texts = (frame["title"] + frame["text"])[frame["category"] == word.value]
        assert word.example and texts.str.contains(word.example.strip("…"), regex=False).any()


def test_what_is_said_of_each_thing(reviews):
    words = reviews.comparison.distinctive_words("feeling", "unhappy", "happy", opinions=True)
    said = {*words[["value", "thing", "said"]].itertuples(index=False, name=None)}
    assert said >= {
        ("unhappy", "部屋", "狭かった"),
        ("unhappy", "部屋", "暗い"),
        ("unhappy", "朝食", "美味しくなかった"),
        ("happy", "部屋", "広い"),
    }


@pytest.mark.parametrize(
    ("term", "parts"),
    [
        ("おにぎりが美味しい", ("おにぎり", "美味しい")),
        ("駅から近い", ("駅", "から近い")),
        ("room is not clean", ("room", "not clean")),
        ("small room", ("room", "small")),
        ("気になる", None),
        ("自由が丘", None),
        ("良くない", None),
    ],
)
def test_an_opinion_is_split(term, parts):
    assert split_opinion(term) == parts


def test_only_the_rise_that_a_new_source_brings_is_put_down_to_it(feeds):
    shares = feeds.comparison.shares_over_time("word", items=["台風", "電池"])
    explained = shares.query("new_source != ''")[["value", "period", "new_source"]]
    assert explained.to_numpy().tolist() == [["電池", "2025-07", "gadgets"]]
    assert [*shares.query("value == '台風'")["share"]] == [4 / 29] * 6 + [24 / 64] * 6
    figure = feeds.comparison.plot("time", rows="word", items=["電池"])
    assert "“gadgets” (source) enters" in figure.layout.title.subtitle.text


def test_frequencies_and_links_are_plain_counts(news):
    counts = term_table(news)
    has = counts > 0
    words, links = news.comparison.word_frequencies(), news.comparison.word_links()
    assert [*words["n_articles"]] == sorted(has.sum(), reverse=True)[:100]
    assert [*words["n_occurrences"]] == [*counts[words["term"]].sum()]
    assert len(links) > 20 and words["community"].max() > 2
    for link in links.itertuples():
        pair = has[[link.term, link.other]]
        assert link.n_articles == pair.all(axis=1).sum()
        assert link.jaccard == pytest.approx(link.n_articles / pair.any(axis=1).sum())


def test_the_command_gives_the_lines_of_the_method(news):
    printed, frame = lines("compare", "news", "--by", "category"), news.to_frame()
    assert printed == news.compare(by="category").to_dict("records")
    assert {line["value"] for line in printed} == {*frame["category"]}
    for line in printed:
        branches = frame.loc[frame["category"] == line["value"], "branch"]
        assert line["n_articles"] == len(branches)
        assert {name: n for name, n in line["branches"].items() if n} == dict(
            branches.value_counts()
        )
        assert line["words"] and (np.diff([word["score"] for word in line["words"]]) <= 0).all()
    assert '"category"' in fail("compare", "news", "--by", "nothing")


def test_hundreds_of_values_are_paged_and_tested_as_a_whole(feeds):
    first, last = (feeds.comparison.plot(by="desk", page=page) for page in (1, 99))
    freedom = feeds.comparison.cross_table("desk").attrs["test"]["degrees_of_freedom"]
    assert "217–230 of 230" in last.layout.title.subtitle.text
    for figure in (first, last):
        assert f"χ²({freedom:,})" in figure.layout.title.subtitle.text
        assert "too few to judge" in figure.layout.title.subtitle.text


@pytest.mark.parametrize(
    ("options", "need"),
    [
        ({"view": "table"}, "needs dates, or a column"),
        ({"view": "time"}, "needs articles with dates"),
        ({"view": "words", "by": "desk"}, "only “city”"),
        ({"view": "words", "by": "tag"}, "has a tag"),
        ({"view": "words", "by": "word"}, "Give the words"),
        ({"view": "words", "by": "word", "items": ["宇宙"]}, "not among"),
        ({"view": "words", "by": "search", "items": ["台風", "宇宙"], "a": "宇宙"}, "has none"),
        ({"view": "network", "query": "宇宙"}, "No article"),
    ],
)
def test_what_is_missing_is_said(options, need):
    rows = [{"text": text, "desk": "city"} for text in ("台風が来た。", "株価が上がった。")]
    with pytest.raises(UserError, match=need):
        Corpus.create("notes", rows, progress=False).comparison.plot(**options)
