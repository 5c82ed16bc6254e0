"""A branch's name is true of it, and Other and loose branches are shown for what they are."""

import re

import numpy as np
import pytest

from clustering import ROOT
from language.counting import count_terms
from language.normalize import fold
from nanameyomi.analysis.branch_search import find_branches
from nanameyomi.analysis.explanations import explain
from nanameyomi.analysis.fitting import topic_inputs
from nanameyomi.analysis.headlines import mark_headline_terms
from nanameyomi.analysis.naming import name_weights
from nanameyomi.analysis.search_agreement import search_agreement
from nanameyomi.build import edits
from nanameyomi.search.substrings import simplify
from tests.commands import lines
from tests.opening import reopen, selected


def test_every_name_in_the_printed_tree_is_in_most_of_its_articles(build, sample_rows):
    snapshot = build(leaf_size=5)
    root, *branches = lines("tree", "news")
    assert (root["name_words"], root["is_other"]) == ([], False)
    assert any(branch["is_other"] for branch in branches)
    for branch in branches:
        words = branch["name_words"]
        assert len(words) in ((0,) if branch["is_other"] else (1, 2, 3))
        articles = [sample_rows[row] for row in snapshot.tree.rows(branch["node"])]
        found = [any(word in row["title"] + row["text"] for word in words) for row in articles]
        assert branch["is_other"] or (np.mean(found) >= 0.5 and branch["name"] == "・".join(words))


def test_groups_leaves_no_article_to_other(build):
    build()
    assert {line["group"] for line in lines("groups", "news", "--branches", 8)} == {*range(8)}
    assert not any(node["is_other"] for node in lines("tree", "news", "--branches", 8)[:2])


def test_a_branch_is_loose_if_its_name_misses_much_of_it(build):
    forced, natural = build(name="forced", max_branches=2), build()
    assert all(map(forced.is_loose, forced.tree.branches(ROOT)))
    assert np.mean([*map(natural.is_loose, natural.tree.branches(ROOT))]) < 0.4


def test_the_first_headlines_have_the_name(build, sample_rows):
    snapshot = build(max_branches=6)
    for main in snapshot.tree.branches(ROOT):
        counts = snapshot.terms.counts[snapshot.ranked_rows(main)[:2]]
        assert counts[:, snapshot.tree.name_terms(main)].sum(axis=1).all()
        assert sorted(snapshot.ranked_rows(main)) == sorted(snapshot.tree.rows(main))


def test_the_reason_for_other_names_the_branch_that_did_not_admit_it(build):
    snapshot = build()
    other = snapshot.tree.branches(ROOT)[-1]
    refused = [(row, explain(snapshot, row)[0].refusals) for row in snapshot.tree.rows(other)]
    assert snapshot.tree.is_rest(other) and any(refusals for _, refusals in refused)
    for row, refusals in refused:
        for refusal in refusals:
            assert 0 < refusal.score < refusal.min_score
            assert not snapshot.terms.counts[[row]][:, snapshot.tree.name_terms(refusal.branch)].nnz


def test_a_branch_whose_name_is_banned_gets_another_that_admits_articles(build):
    before = build()
    for word in (banned := before.name_words(1)):
        edits.edit_words("news", "ban", [word])
    after = reopen()
    assert len(after.tree) == len(before.tree)
    assert after.name_words(1) == [
        after.terms.vocabulary[term] for term in after.tree.name_terms(1)
    ]
    assert after.name_words(1) and {*after.name_words(1)}.isdisjoint(banned)
    assert after.label(2) == before.label(2)


def test_headline_terms_are_found_in_any_width_and_case():
    openings = [
        ("ＮＨＫが台風の特集を放送する", "地震も扱う。"),
        ("", "地震が起きた。台風も来た。"),
        ("台風", "NHKによる。地震も。"),
    ]
    counts, vocabulary, _ = count_terms([f"{title}\n{text}" for title, text in openings])
    marks = mark_headline_terms(counts, vocabulary, openings).toarray()
    columns = [vocabulary.find(word) for word in ("NHK", "台風", "地震")]
    assert marks[:, columns].tolist() == [[1, 1, 0], [0, 0, 1], [1, 1, 0]]


def test_what_a_first_sentence_keeps_in_brackets_is_no_part_of_its_headline():
    openings = [
        ("青葉太郎", "青葉太郎（あおば、生年(旧暦)は不明）は、北国の歌人。旧暦の歌を残した。")
    ]
    counts, vocabulary, _ = count_terms([f"{title}\n{text}" for title, text in openings])
    marks = mark_headline_terms(counts, vocabulary, openings).toarray()
    assert marks[0, [vocabulary.find("歌人"), vocabulary.find("旧暦")]].tolist() == [1, 0]


@pytest.mark.parametrize("is_numbered", [False, True])
def test_an_articles_subject_counts_as_headlined_even_if_titles_are_numbers(is_numbered):
    subjects = ["台風", "野球", "選挙", "映画", "鉄道"] * 4
    things = "港畑橋山川森駅城島寺庭船雪花鳥魚米茶酒塩紙本絵歌"
    rng, openings = np.random.default_rng(0), []
    for number, subject in enumerate(subjects):
        title = (
            f"第3回定例会 会議録 その{number}" if is_numbered else f"{subject}について考えてみる"
        )
        text = "と".join(rng.permutation([*things, *[subject] * 4, *["議論"] * (2 + number % 2)]))
        openings.append((title, text))
    terms = count_terms([f"{title}\n{text}" for title, text in openings], opinions=False)
    inputs = topic_inputs(terms, np.arange(20), lambda rows, _: (openings[row] for row in rows))
    marks = inputs["headlines"].toarray()
    assert marks[range(20), [*map(terms.vocabulary.find, subjects)]].all()
    assert not marks[:, terms.vocabulary.find("議論")].any()


def test_common_nouns_make_the_best_names():
    vocabulary = count_terms(["家電を発売する。大阪の寺。業界新聞を読む。"]).vocabulary
    weights = name_weights(vocabulary)[0]
    assert weights[vocabulary.find("家電")] == 1
    assert all(weights[vocabulary.find(word)] <= 0.5 for word in ("発売", "大阪", "寺", "業界新聞"))
    assert weights[vocabulary.find("大阪")] < 0.5  # too little to stand beside 家電 in a name


def test_search_agreement_agrees_with_looking_for_each_term(sample_rows):
    texts = [row["text"] for row in sample_rows[::3]] + ["Art is art.", "A party of artists."]
    counts, vocabulary, _ = count_terms(texts)
    folded = [simplify(fold(text)) for text in texts]
    expected = []
    for term, n_counted in zip(vocabulary, (counts > 0).sum(axis=0), strict=True):
        word = simplify(term)
        pattern = re.compile("(?<![a-z])" * ("a" <= word[0] <= "z") + re.escape(word))
        n_found = sum(bool(pattern.search(text)) for text in folded)
        expected.append((min(n_found, n_counted) + 2) / (max(n_found, n_counted) + 2))
    assert search_agreement(counts, vocabulary, texts).tolist() == expected
    assert expected[vocabulary.find("art")] == 3 / 4


def test_a_branch_is_found_by_the_whole_of_a_name_of_several_words(build):
    snapshot = build()
    node = next(main for main in snapshot.tree.branches(ROOT) if len(snapshot.name_words(main)) > 1)
    assert node in find_branches(selected(snapshot), snapshot.name(node))


def test_the_sample_has_a_section_named_for_what_its_headlines_only_imply(build, sample_rows):
    snapshot = build()
    (disasters,) = [
        main for main in snapshot.tree.branches(ROOT) if "地震" in snapshot.name_words(main)
    ]
    titles = [sample_rows[row]["title"] for row in snapshot.tree.rows(disasters)]
    assert snapshot.name_words(disasters)[0] == "災害"
    assert np.mean(["災害" in title for title in titles]) < 0.2


def test_answers_on_one_aspect_are_named_for_it_though_few_of_them_say_it(build, write_jsonl):
    aspects = {
        "食事": "朝食 夕食 ランチ",
        "接客": "スタッフ フロント 店員",
        "風呂": "温泉 大浴場 シャワー",
    }
    endings = ["が良かった", "は残念でした", "が素晴らしい", "はひどかった", "が好きです"]
    rng, rows = np.random.default_rng(0), []
    for aspect, words in aspects.items():
        for number in range(60):
            said = rng.choice([aspect, *words.split()], 1 + number % 2, replace=False)
            text = "と".join(said) + rng.choice(endings)
            rows.append({"id": f"{aspect}{number}", "text": text})
    snapshot = build(write_jsonl(rows))
    names = [snapshot.name_words(main) for main in snapshot.tree.branches(ROOT)]
    assert {name[0] for name in names if name} == {*aspects}
