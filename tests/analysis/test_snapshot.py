import pytest
from sklearn.metrics import normalized_mutual_info_score

from clustering import CRITERIA, ROOT
from nanameyomi.analysis.explanations import explain
from nanameyomi.build import edits
from tests.opening import reopen


def test_the_samples_main_branches_follow_its_sections(build, sample_rows):
    snapshot = build(max_branches=10)
    categories = [row["category"] for row in sample_rows]
    assert normalized_mutual_info_score(categories, snapshot.tree.main_branches()) > 0.65
    main = {word for node in snapshot.tree.branches(ROOT) for word in snapshot.keywords(node)}
    assert {"台風", "詐欺"} <= main


@pytest.mark.parametrize("criterion", CRITERIA)
def test_siblings_have_distinct_names(build, criterion):
    snapshot = build(criterion=criterion, leaf_size=1)
    for node in range(len(snapshot.tree)):
        labels = [snapshot.label(branch) for branch in snapshot.tree.branches(node)]
        assert len(set(labels)) == len(labels)


def test_a_footer_is_in_no_rule(build, sample_rows, write_jsonl):
    footer = "\n売れ筋の通販はこちら。"
    rows = [
        row | {"text": row["text"] + footer * (row["category"] == "野球")} for row in sample_rows
    ]
    snapshot = build(write_jsonl(rows))
    assert snapshot.terms.boilerplate.nnz >= 15
    assert not {"売れ筋", "通販"} & {
        snapshot.terms.vocabulary[term] for term in snapshot.tree.rule_terms
    }


def test_english_mixed_in_gets_english_keywords(build, sample_rows, write_jsonl):
    english = [
        {"id": f"en-{row['id']}", "text": row["translation"]}
        for row in sample_rows
        if "translation" in row
    ]
    snapshot = build(write_jsonl(sample_rows + english))
    for row in range(150, 180):
        assert all(word.isascii() for word in snapshot.keywords(snapshot.tree.leaf_of(row)))
    assert sum(bool(explain(snapshot, row)[0].evidence) for row in range(150, 180)) >= 27


def test_topic_reasons_add_up_and_beat_the_runner_up(build):
    snapshot = build(leaf_size=4)
    for row in range(150):
        steps = explain(snapshot, row)
        assert row in snapshot.tree.rows(steps[-1].branch)
        for step in steps:
            assert step.score >= step.runner_up_score
            assert bool(step.evidence) != snapshot.tree.is_rest(step.branch)
            assert all(
                item.count == snapshot.terms.counts[row, item.term] for item in step.evidence
            )


def test_variance_reasons_pass_one_test_and_fail_the_earlier_ones(build):
    snapshot = build(criterion="variance", leaf_size=4)
    steps = [step for row in range(150) for step in explain(snapshot, row)]
    assert any(step.near_misses for step in steps)
    for step in steps:
        assert snapshot.tree.is_rest(step.branch) or step.count > snapshot.threshold(step.branch)
        assert all(0 < count <= snapshot.threshold(branch) for branch, count in step.near_misses)


def test_the_root_lists_each_main_branchs_best_in_turn(build):
    snapshot = build()
    best = [snapshot.ranked_rows(branch)[0] for branch in snapshot.tree.branches(ROOT)]
    assert snapshot.ranked_rows(ROOT)[: len(best)].tolist() == best
    assert sorted(snapshot.ranked_rows(ROOT)) == list(range(150))


def test_a_main_branch_of_three_subjects_is_named_after_all_and_a_batch_leaves_it_so(add):
    def rows(subject, shared, n):
        return [
            {"id": f"{subject}{number}", "text": f"{subject}と{subject}の{shared}。"}
            for number in range(n)
        ]

    disasters = [*rows("台風", "被害", 9), *rows("地震", "被害", 8), *rows("噴火", "被害", 3)]
    snapshot = add([*disasters, *rows("野球", "試合", 20)], max_branches=2)
    edits.edit_words("news", "ban", ["被害"])
    names = {*map(reopen().name, snapshot.tree.branches(0))}
    assert names == {"台風・地震・噴火", "野球"}
    assert {*map(add(rows("台風", "進路", 30)).name, snapshot.tree.branches(0))} == names
