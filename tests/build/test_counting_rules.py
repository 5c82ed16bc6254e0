"""A corpus counts its batches, highlights and new texts by the rules that made its tree."""

from collections import Counter

import pytest

from nanameyomi import Corpus
from nanameyomi.errors import UserError
from tests.commands import lines, succeed

LEAD = "港では、きのうから漁船の点検が続いている。灯台の明かりも戻った。"
REPORT = {"id": "report", "title": "漁船を点検", "text": f"{LEAD}\n灯台の明かりは珊瑚礁を照らす。"}


def counted(corpus, row):
    """Return an article's terms with their counts, having checked that its highlights agree."""
    snapshot = corpus.snapshot()
    cells = snapshot.terms.counts[[row]]
    counts = dict(zip(cells.indices.tolist(), cells.data.tolist(), strict=True))
    assert Counter(snapshot.contents.mentions(row)[:, 2].tolist()) == counts
    return {snapshot.terms.vocabulary[term]: count for term, count in counts.items()}


@pytest.mark.parametrize("criterion", ["topic", "variance"])
def test_opposite_answers_part_and_later_answers_follow_them(criterion):
    endings = ["い。", "かった。", "いです。", "かったです。", "いと思う。", "すぎる。"]
    answers = [
        f"料金{particle}{stem}{end}" for stem in "高安" for particle in "がはも" for end in endings
    ]
    corpus = Corpus.create("answers", answers, criterion=criterion, leaf_size=18, progress=False)
    branches = corpus.to_frame()["branch"].tolist()
    dear, cheap = branches[0], branches[-1]
    assert dear != cheap and branches == [dear] * 18 + [cheap] * 18

    later = ["料金がとても安くて", "料金は少し高いですね"]
    assert corpus.classify(later)["branch"].tolist() == [cheap, dear]
    corpus.add(
        [*later, "料金と税金と預金と募金の一覧表と明細書。" * 30]
    )  # unlike an answer as a whole
    assert corpus.to_frame()["branch"].tolist()[36:38] == [cheap, dear]
    assert counted(corpus, 37) == {"料金": 1, "高い": 1, "料金が高い": 1}


def test_an_opinions_branch_takes_no_answer_that_says_the_opposite():
    said = {"本体": "重", "通信": "遅", "店内": "狭", "待ち時間": "長"}
    endings = ["い。", "かった。", "いです。", "かったです。", "いと思う。", "すぎる。"]
    answers = [
        f"{thing}{particle}{stem}{end}"
        for thing, stem in said.items()
        for particle in "がはも"
        for end in endings
    ]
    opposites = ["本体が軽い。", "通信が速い。"]
    corpus = Corpus.create("answers", answers + opposites, progress=False)
    *of_answers, light, fast = corpus.to_frame()["branch"]
    (wide,) = corpus.classify(["店内が広い。"])["branch"]
    for branch, stem in ((light, "重"), (fast, "遅"), (wide, "狭")):
        assert stem not in branch
    assert {"重", "遅"} <= {*"".join(of_answers)}


def test_a_credit_is_searched_but_not_counted(sample_rows):
    texts = ["汐見新報によると、漁船が転覆した。", "汐見新報が値上げを決めた。"]
    corpus = Corpus.create(
        "news", texts + [row["text"] for row in sample_rows[:20]], progress=False
    )
    assert "汐見新報" not in counted(corpus, 0) and counted(corpus, 1)["汐見新報"] == 1
    assert {*corpus.search("+汐見新報").index} == {0, 1}


def test_only_leads_are_counted_while_the_setting_is_on(sample_rows, write_jsonl):
    succeed("import", "news", write_jsonl([REPORT, *sample_rows[::3]]), "--lead-only")
    corpus = Corpus.open("news", progress=False)
    in_lead = counted(corpus, 0)
    assert (in_lead["漁船"], in_lead["灯台"], in_lead.get("珊瑚礁")) == (2, 1, None)
    assert corpus.search("珊瑚礁")["id"].tolist() == ["report"]
    frame = corpus.to_frame()
    assert corpus.classify(frame[["title", "text"]])["node"].equals(frame["node"])

    corpus.add(
        [REPORT | {"id": "later", "title": "漁船の点検つづく", "text": f"{LEAD}\n灯台と灯台。"}]
    )
    assert counted(corpus, len(frame))["灯台"] == 1
    succeed("rebuild", "news", "--criterion", "variance")
    assert lines("list")[0]["lead_only"] and counted(corpus, 0)["灯台"] == 1
    succeed("rebuild", "news", "--whole-text")
    assert not lines("list")[0]["lead_only"] and counted(corpus, 0)["灯台"] == 2
    corpus.rebuild(lead_only=True)
    assert counted(corpus, 0)["灯台"] == 1


def test_a_compound_that_the_editor_adds_is_counted_in_leads_only(sample_rows):
    rows = [REPORT, *({key: row[key] for key in REPORT} for row in sample_rows[::3])]
    corpus = Corpus.create("news", rows, lead_only=True, progress=False)
    corpus.vocabulary.compound("灯台の明かり")
    snapshot = corpus.snapshot()
    term = snapshot.terms.vocabulary.find("灯台の明かり")
    assert snapshot.terms.counts[0, term] == 1
    assert snapshot.contents.mentions(0)[:, 2].tolist().count(term) == 1


def test_the_setting_is_refused_where_it_could_not_take_effect(build):
    build()
    with pytest.raises(TypeError, match="no option 'lead_only'"):
        Corpus.open("news").branches(lead_only=True)
    with pytest.raises(UserError, match="lead_only"):
        Corpus.open("news").rebuild(lead_only="no")
