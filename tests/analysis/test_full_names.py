"""A name is shown as the whole of what its articles write, and not as a piece of it."""

import numpy as np
import pytest

from clustering import Tree
from language.counting import count_terms
from language.rules import CountingRules
from language.vocabulary import Vocabulary
from nanameyomi.analysis.branch_search import find_branches
from nanameyomi.analysis.full_names import full_name
from nanameyomi.analysis.naming import stored_name
from nanameyomi.analysis.shaping.snapshot import open_shaped
from nanameyomi.build import tree_edits
from nanameyomi.storage import catalog
from tests.opening import reopen, selected

FILMS = [
    {"title": f"映画『{film}』{event}", "text": f"映画館で{film}の上映。監督と俳優{event}。"}
    for film in ("戦火の馬", "灯台の守", "砂漠の星")
    for event in ["が公開", "が首位", "を語る", "に拍手", "の裏側", "が受賞"]
]


def shown_names(rule, shares, sibling, name_length=1):
    """Name a main branch and a sub branch that have one rule. The second has a sibling."""
    spellings = [*rule, sibling]
    vocabulary = count_terms([*spellings, "野球", "賭博"], opinions="が" in rule[1]).vocabulary
    tree = Tree(
        branch_offsets=np.array([1, 2, 4, 4, 4]),
        order=np.arange(2),
        start=np.array([0, 0, 0, 1]),
        stop=np.array([2, 2, 1, 2]),
        rule_offsets=np.array([0, 0, 2, 4, 5]),
        rule_terms=np.array([*map(vocabulary.find, spellings)])[[0, 1, 0, 1, 2]],
        rule_values=np.ones(5),
        rule_coverage=np.array([*shares, *shares, 1]),
        rule_scores=np.ones(5),
        name_lengths=np.array([0, name_length, name_length, 1]),
        min_scores=np.zeros(4),
    )
    return ["・".join(stored_name(tree, vocabulary, branch)) for branch in (1, 2)]


@pytest.mark.parametrize(
    ("word", "phrase", "share", "sibling", "shown"),
    [
        ("野球", "野球賭博", 0.9, "大麻", ["野球賭博", "野球賭博"]),
        ("野球", "野球賭博", 0.75, "大麻", ["野球", "野球賭博"]),
        ("野球", "野球賭博", 0.65, "大麻", ["野球", "野球"]),
        ("野球", "野球賭博", 0.75, "賭博", ["野球", "野球"]),
        ("poet", "poetry", 0.9, "大麻", ["poet", "poet"]),
        ("料金", "料金が高い", 1, "部屋", ["料金", "料金"]),
        ("高い", "料金が高い", 0.9, "部屋", ["高い", "高い"]),
        ("高い", "料金が高い", 1, "部屋", ["料金が高い", "料金が高い"]),
    ],
)
def test_a_word_is_shown_as_the_keyword_that_it_is_written_in(word, phrase, share, sibling, shown):
    assert shown_names([word, phrase], [1, share], sibling) == shown


@pytest.mark.parametrize(("share", "shown"), [(1, "ハリケーン"), (0.7, "ハリケーン・ウィルマ")])
def test_a_sub_name_leaves_out_an_instance_of_a_word_that_covers_it(share, shown):
    assert shown_names(["ハリケーン", "ウィルマ"], [share, 0.4], "豪雨", name_length=2)[1] == shown


@pytest.mark.parametrize(
    ("word", "titles", "shown"),
    [
        ("戦火", "『戦火の馬』公開 映画「戦火の馬」が首位 『戦火の馬』監督が来日", "戦火の馬"),
        ("スギ", "スギちゃんが入院 芸人スギちゃん、復帰 スギちゃんの新作", "スギちゃん"),
        (
            "町会議",
            "ニコニコ町会議、佐賀へ 「ニコニコ町会議」開幕 ニコニコ町会議を見た",
            "ニコニコ町会議",
        ),
        ("デヴ", "デヴィ夫人が激怒 噂にデヴィ夫人も反論 デヴィ夫人のブログ", "デヴィ夫人"),
        ("辛口", "辛口説教部屋vol.1 辛口説教部屋vol.2 辛口説教部屋vol.3", "辛口説教部屋"),
        ("ネット", "ネットが拓く朝 ネットが拓く昼 ネットが拓いた夜", "ネット"),
        ("緋村", "『剣の心』公開 『剣の心』の緋村 「剣の心」続編", "剣の心"),
        ("緋村", "【映画特集】緋村 【映画特集】剣 【映画特集】京都", "緋村"),  # a tag is no title
        ("佐藤", "佐藤と『天地』 佐藤の『天地』 佐藤『天地』 佐藤が結婚", "佐藤"),
        ("佐藤", "『天』の佐藤が、来日 『地』の佐藤が、結婚 『人』の佐藤が、引退", "佐藤"),
        ("馬", "『戦火の馬』公開 『戦火の馬』が首位", "馬"),  # two headlines are too few
        ("ハワイ", "ハワイ併合 ハワイ併合 ハワイ併合 ハワイで噴火 ハワイの海", "ハワイ"),
        ("地震", "東北で地震 地震で停電 九州で地震が続く", "地震"),
    ],
)
def test_a_name_is_completed_to_what_its_headlines_write(word, titles, shown):
    assert full_name(word, [(title, "") for title in titles.split()]) == shown


def test_a_name_is_not_narrowed_to_a_phrase_that_many_of_its_texts_lack():
    articles = [("『戦火の馬』公開", "")] * 3 + [("停戦", "戦火がやんだ。")] * 2
    assert (full_name("戦火", articles[:3]), full_name("戦火", articles)) == ("戦火の馬", "戦火")


def test_a_completed_name_is_shown_found_and_kept_through_an_edit(build, write_jsonl, sample_rows):
    snapshot = build(write_jsonl([*sample_rows, *FILMS]), leaf_size=5)
    (node,) = find_branches(selected(snapshot), "戦火の馬")
    assert (snapshot.label(node), snapshot.name_words(node)) == ("戦火の馬", ["戦火"])
    assert [*find_branches(selected(snapshot), "の馬")] == [node]
    tree_edits.move(snapshot, 0, node)
    edited = open_shaped(catalog.get("news"))
    assert [*map(edited.label, find_branches(selected(edited), "の馬"))] == ["戦火の馬"]


def test_two_branches_are_not_shown_under_one_title(build, write_jsonl, sample_rows):
    stars = {"緋村": "『あの空へ』", "神谷": "『あの空へ』", "高荷": "『この海で』"}
    rows = [
        {"title": f"映画{film}の{star} その{number}", "text": f"映画館で上映。{star}が語った。"}
        for star, film in stars.items()
        for number in range(6)
    ]
    snapshot = build(write_jsonl([*sample_rows, *rows]), leaf_size=5)
    nodes = [node for node in range(len(snapshot.tree)) if {*snapshot.name_words(node)} & {*stars}]
    first, second = (node for node in nodes if snapshot.label(node) != "この海で")
    assert snapshot.label(first) == "あの空へ"
    assert snapshot.label(second) in ("緋村", "神谷")
    assert snapshot.name_words(first)[0] in snapshot.more_keywords(first)
    assert [*find_branches(selected(snapshot), "あの空へ")] == [first]


def test_a_name_is_not_completed_where_opinions_count(build, write_jsonl, sample_rows, monkeypatch):
    """The phrase around 料金 may be 料金が高い, which a later 料金が安い would make untrue."""
    build(write_jsonl([*sample_rows, *FILMS]), leaf_size=5)
    (node,) = find_branches(selected(reopen()), "戦火の馬")
    monkeypatch.setattr(Vocabulary, "rules", CountingRules(counts_opinions=True))
    assert reopen().label(node) == "戦火"
