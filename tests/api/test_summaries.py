import pytest

import nanameyomi
from nanameyomi.analysis.outline import outline
from tests.commands import lines, run
from tests.segmentation.test_summaries import SPEECH

TEXT = "　𠮷田です。\r\n" + "\r\n\r\n".join(map("".join, SPEECH))


def test_the_command_and_the_function_give_the_same_slices_of_the_text(write_jsonl):
    summary = nanameyomi.summarize(TEXT, share=0.3)
    (line,) = lines("summarize", write_jsonl([{"id": "a", "text": TEXT}]), "--share", "0.3")
    assert line == summary.to_record() | {"id": "a"}
    quoted = [TEXT[sentence["start"] : sentence["stop"]] for sentence in line["sentences"]]
    assert quoted == [sentence.text for sentence in summary] == summary.text.split("\n")
    assert {SPEECH[0][3], SPEECH[1][3], SPEECH[2][3]} <= {*quoted}
    assert quoted == sorted(quoted, key=TEXT.index) and len("".join(quoted)) <= 0.3 * len(TEXT)
    for sentence in summary:
        entry = summary.contents[sentence.paragraph]
        assert entry.start <= sentence.start < sentence.stop <= entry.stop


def test_no_share_leaves_the_table_of_contents(write_jsonl):
    headings = [paragraph.heading for paragraph in nanameyomi.segment(TEXT)]
    assert len(headings) > 1 and "堤防" in headings[-1]
    expected = [f"## {number}. {heading}" for number, heading in enumerate(headings, 1)]
    assert str(nanameyomi.summarize(TEXT, 0)).strip().split("\n\n") == expected
    path = write_jsonl([{"title": "一般質問", "text": TEXT}])
    printed = run("summarize", path, "--share", "0").stdout
    assert [*filter(None, printed.splitlines())] == ["# 一般質問", *expected]


@pytest.mark.parametrize("text", ["", " \n", "。。。", "はい", "https://example.invalid/"])
def test_a_text_with_nothing_to_choose_has_an_empty_summary(text):
    assert [*nanameyomi.summarize(text)] == []


@pytest.mark.parametrize("share", [-0.1, 20, float("nan")])
def test_a_share_must_be_a_share(share):
    with pytest.raises(nanameyomi.UserError, match="share"):
        nanameyomi.summarize(TEXT, share)


def test_a_briefing_quotes_a_speechs_requests_and_not_its_greeting(sample_rows, tmp_path):
    greeting = "本日は足元の悪い中、大勢の市民の皆さんに議場へお越しいただきました。"
    text = greeting + "".join(map("".join, SPEECH))
    rows = [*sample_rows, {"id": "speech", "title": "一般質問", "text": text}]
    corpus = nanameyomi.Corpus.create("news", rows, progress=False)
    corpus.marks.star("speech")
    corpus.export(tmp_path / "picks.md")
    briefing = (tmp_path / "picks.md").read_text(encoding="utf-8")
    assert greeting not in briefing
    assert sum(section[3] in briefing for section in SPEECH) >= 1


def test_a_transcripts_key_sentences_and_paragraphs_keep_their_speakers():
    turns = [
        f"○{name}　{''.join(said)}\n"
        for name, said in zip(("森議員", "林議員"), SPEECH, strict=False)
    ]
    summary = nanameyomi.summarize("".join(turns), 0.3)
    assert f"[森議員] {SPEECH[0][3]}" in str(summary) and f"[林議員] {SPEECH[1][3]}" in str(summary)
    assert not any("議員" in entry.heading for entry in summary.contents)
    rows = [{"text": "".join(turns), "boundaries": [len(turns[0])]}]
    corpus = nanameyomi.Corpus.create("minutes", rows, by_paragraph=True, progress=False)
    assert [*corpus.to_frame()["document_speakers"]] == ["森議員", "林議員"]


def test_skim_outlines_a_days_minutes():
    minutes = "\n".join(sentence for section in SPEECH for sentence in section) * 160
    entries = outline(minutes)
    assert len(minutes) > 50_000 and len(entries) > 1 and any(entries[0].steps)
