import pytest

from segmentation.labelled import (
    MAJORITY,
    LabelledText,
    analyse,
    answer_sets,
    boundaries,
    examples_of,
    join_sections,
    merge_answers,
    split_at_markers,
)
from segmentation.thesaurus import BUILT_IN


@pytest.mark.parametrize(
    "marker",
    [
        "---",
        " = = = ",
        "＊　＊　＊",
        "◇",
        "## 背景",
        "#背景",
        "== 歴史 ==",
        "■まとめ",
        "【解説】",
        "二",
        "（３）",
        "第二章 旅",
    ],
)
def test_markers_leave_no_trace(marker):
    sections = split_at_markers(
        f"{marker}\r\n一だ。\r\n二だ。\r\n\r\n{marker}\r\n\r\n三だ。\r\n{marker}"
    )
    assert join_sections(sections) == ("一だ。\n二だ。\n三だ。", (8,))


@pytest.mark.parametrize(
    "line",
    [
        "- 項目",
        "#1 hit",
        "【東京】雨が降った。",
        "■これは文だ。",
        "▼給付",
        "■補助\n■給付",
        "2024年",
        "……",
    ],
)
def test_other_lines_are_text(line):
    assert split_at_markers(f"一だ。\n{line}\n二だ。") is None


def copies(*answers):
    return [LabelledText("a", "", text, {"": offsets}) for text, offsets in answers]


def test_copies_of_a_text_vote_whatever_their_white_space():
    (text,) = merge_answers(
        copies(
            ("一。二。三。四。", (2, 4)),
            ("一。\n二。\n三。四。", (2, 8)),
            ("一。 二。三。四。", (3, 7)),
            ("一。二。三。四。", (4,)),
        )
    )
    assert answer_sets([text]) == ["1", "2", "3", "4", MAJORITY]
    assert boundaries(text, "2") == (2, 6)
    assert boundaries(text) == (2,)  # two of four is no majority
    assert boundaries(text, MAJORITY, voters=["1", "2", "3"]) == (2, 6)


@pytest.mark.parametrize("keep_line_breaks", [False, True])
def test_boundaries_follow_the_text_when_its_line_breaks_go(keep_line_breaks):
    text, offsets = join_sections([["　雨だ。雪だ。", "It rains."], ["　It stops. 夜だ。"]])
    source = LabelledText("", "", text, {"": (0, *offsets, len(text))})
    (labelled,) = examples_of(
        [(source, analyse(source, BUILT_IN, keep_line_breaks=keep_line_breaks))], MAJORITY
    )
    assert (labelled.truth.tolist(), labelled.n_boundaries) == ([False, False, True, False], 1)
    assert labelled.n_line_breaks.tolist() == [0, 1, 1, 0]
    assert labelled.text.layout_values.any() == keep_line_breaks
