import pytest
from sklearn.metrics import normalized_mutual_info_score

from clustering import CRITERIA, ROOT
from nanameyomi.analysis.explanations import explain
from nanameyomi.build import edits
from tests.opening import reopen


def test_the_samples_main_branches_follow_its_sections(build, sample_rows):
    corpus = build(max_branches=10)
    categories = [row["category"] for row in sample_rows]
    assert normalized_mutual_info_score(categories, corpus.tree.main_branches()) > 0.65
    main = {word for node in corpus.tree.branches(ROOT) for word in corpus.keywords(node)}
    assert {"台風", "県警"} <= main


@pytest.mark.parametrize("criterion", CRITERIA)
def test_siblings_have_distinct_names(build, criterion):
    corpus = build(criterion=criterion, leaf_size=1)
    for node in range(len(corpus.tree)):
        labels = [corpus.label(branch) for branch in corpus.tree.branches(node)]
        assert len(set(labels)) == len(labels)


def test_a_footer_is_in_no_rule(build, sample_rows, write_jsonl):
    footer = "\n売れ筋の通販はこちら。"
    rows = [
        row | {"text": row["text"] + footer * (row["category"] == "野球")} for row in sample_rows
    ]
    corpus = build(write_jsonl(rows))
    assert corpus.terms.boilerplate.nnz >= 15
    assert not {"売れ筋", "通販"} & {
        corpus.terms.vocabulary[term] for term in corpus.tree.rule_terms
    }


def test_english_mixed_in_gets_english_keywords(build, sample_rows, write_jsonl):
    english = [
        {"id": f"en-{row['id']}", "text": row["translation"]}
        for row in sample_rows
        if "translation" in row
    ]
    corpus = build(write_jsonl(sample_rows + english))
    for row in range(150, 180):
        assert all(word.isascii() for word in corpus.keywords(corpus.tree.leaf_of(row)))
        assert explain(corpus, row)[0].evidence


def test_topic_reasons_add_up_and_beat_the_runner_up(build):
    corpus = build(leaf_size=4)
    for row in range(150):
        steps = explain(corpus, row)
        assert row in corpus.tree.rows(steps[-1].branch)
        for step in steps:
            assert step.score >= step.runner_up_score
            assert bool(step.evidence) != corpus.tree.is_rest(step.branch)
            assert all(item.count == corpus.terms.counts[row, item.term] for item in step.evidence)


def test_variance_reasons_pass_one_test_and_fail_the_earlier_ones(build):
    corpus = build(criterion="variance", leaf_size=4)
    steps = [step for row in range(150) for step in explain(corpus, row)]
    assert any(step.near_misses for step in steps)
    for step in steps:
        assert corpus.tree.is_rest(step.branch) or step.count > corpus.threshold(step.branch)
        assert all(0 < count <= corpus.threshold(branch) for branch, count in step.near_misses)


def test_the_root_lists_each_main_branchs_best_in_turn(build):
    corpus = build()
    best = [corpus.ranked_rows(branch)[0] for branch in corpus.tree.branches(ROOT)]
    assert corpus.ranked_rows(ROOT)[: len(best)].tolist() == best
    assert sorted(corpus.ranked_rows(ROOT)) == list(range(150))


def test_a_main_branch_of_two_subjects_is_named_after_both_and_a_batch_leaves_it_so(add):
    def rows(subject, shared, n):
        return [
            {"id": f"{subject}{own}", "text": f"{subject}と{subject}の{shared}。"}
            for own in range(n)
        ]

    disasters = [*rows("台風", "被害", 9), *rows("地震", "被害", 8), *rows("噴火", "被害", 3)]
    corpus = add([*disasters, *rows("野球", "試合", 20)], max_branches=2)
    edits.edit_words("news", "ban", ["被害"])
    names = {*map(reopen().name, corpus.tree.branches(0))}
    assert names == {"台風・地震", "野球"}
    assert {*map(add(rows("台風", "進路", 30)).name, corpus.tree.branches(0))} == names
