"""Files whose articles have few marks between them. All the texts here are model-written."""

import docx
import pytest

from nanameyomi.ingest import ReadOptions, Receipt, read_articles
from nanameyomi.ingest.preview import preview_files
from nanameyomi.ingest.splitting import name_of_mark
from tests.making import saved

SUBJECTS = [
    *("灯台", "朝市", "図書", "峠道", "酒蔵", "病院"),
    *("祭礼", "鉄道", "校舎", "温泉", "牧場", "劇場"),
]
STORY = (
    "{0}のはなしが、きのうのあさからまちじゅうでひろまっている。\n"
    "{0}をみにきたひとは、みなたいへんよろこんでいた。"
)
STORIES = [(f"あたらしい{subject}ができた", STORY.format(subject)) for subject in SUBJECTS]
HEADED = [f"{title}\n{text}\n" for title, text in STORIES]
HEADERS = "From: desk@example.jp\nSubject: {}\nDate: Fri, 7 Apr 2023 08:00:00 +0900\n"


def pairs(articles):
    return [(article.title, article.text) for article in articles]


def doubts(receipt):
    return [note.details["mark"] for note in receipt.notes if note.key == "not_split"]


def test_form_feeds_part_articles(read):
    assert pairs(read("a.txt", "\f".join(HEADED))) == STORIES


def test_printed_pages_stay_one_article(read):
    pages = (f"市政だより {n}\n{STORIES[0][1]}\n" for n in range(1, 5))
    assert len(read("a.txt", "\f".join(pages))) == 1


def test_headlines_and_blank_lines_are_named_and_can_be_cut_at(read, receipt):
    assert len(read("a.txt", "\n".join(HEADED))) == 1
    assert doubts(receipt) == [name_of_mark("<headline>")]
    assert "「見出しらしい行」" in receipt.notes[0].text("ja")
    assert pairs(read("a.txt", "\n".join(HEADED), split_at="<headline>")) == STORIES


def test_an_article_a_line_is_named(read, receipt):
    read("a.txt", "\n".join(text.replace("\n", "") for _, text in STORIES))
    assert doubts(receipt) == [name_of_mark("<line>")]


def test_sections_on_one_subject_are_not_remarked_on(read, receipt):
    sections = (f"{title}\n{STORIES[0][1]}\n" for title, _ in STORIES)
    assert len(read("a.txt", "\n".join(sections))) == 1
    assert not receipt.notes


def test_lines_with_tags_between_backslashes(read):
    records = (
        f"＼ＩＤ＼０００{n}\n＼ＡＦ＼９５０１１７\n＼Ｔ１＼{title}\n＼Ｔ２＼"
        + text.replace("\n", "\n＼Ｔ２＼")
        for n, (title, text) in enumerate(STORIES)
    )
    articles = read("a.txt", "\n".join(records))
    assert pairs(articles) == STORIES
    assert {article.date for article in articles} == {"1995-01-17"}


def test_a_download_with_years_of_two_digits(read):
    records = (f"{title}\n23/04/07 朝刊\n{text}\n\n" for title, text in STORIES)
    articles = read("a.txt", "".join(records), date_order="ymd")
    assert pairs(articles) == STORIES
    assert {article.date for article in articles} == {"2023-04-07"}


def test_a_single_heading_tag_gives_the_headline(read):
    assert pairs(read("a.txt", "<H1>{}</H1>\n{}".format(*STORIES[0]))) == STORIES[:1]


@pytest.mark.parametrize("is_above", [False, True])
def test_a_word_table_labels_its_values(read, is_above):
    document = docx.Document()
    for title, text in STORIES[:4]:
        fields = {"見出し": title, "掲載日": "2023年4月7日", "媒体": "汐見新聞", "面名": "社会"}
        rows = [[*fields], [*fields.values()]] if is_above else [*fields.items()]
        for row, values in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = value
        document.add_paragraph(text)
    articles = read("a.docx", saved(document.save))
    assert pairs(articles) == STORIES[:4]
    assert all(article.fields == {"媒体": "汐見新聞", "面名": "社会"} for article in articles)


@pytest.mark.parametrize("separator", ["From \n", "From\n", "From desk@example.jp\n"])
@pytest.mark.parametrize("opens_file", [False, True])
def test_an_mbox_whose_separators_have_no_time(read, separator, opens_file):
    messages = [f"{HEADERS.format(title)}\n{text}\n\n" for title, text in STORIES]
    assert pairs(read("a.mbox", separator * opens_file + separator.join(messages))) == STORIES


def test_a_mailing_list_digest_gives_its_messages(read):
    parts = "".join(f"--cut\n\n{HEADERS.format(title)}\n{text}\n" for title, text in STORIES)
    head = HEADERS.format("Digest") + "Content-Type: multipart/digest; boundary=cut\n\n"
    assert pairs(read("a.eml", f"{head}{parts}--cut--\n")) == STORIES


def test_a_typed_digest_is_named_and_can_be_cut(read, receipt, tmp_path):
    mail = HEADERS.format("Digest") + "".join(f"\n■{story}" for story in HEADED)
    assert len(read("a.eml", mail)) == 1
    assert doubts(receipt) == ["■"]
    (preview,) = preview_files([("a.eml", tmp_path / "upload")], ReadOptions(), Receipt())
    assert preview.split_choices == [{"■": len(STORIES)}]
    articles = read("a.eml", mail, split_at="■")
    assert pairs(articles) == STORIES
    assert {article.date for article in articles} == {"2023-04-07"}


@pytest.mark.parametrize(
    "options",
    [
        ReadOptions(as_given=True),
        ReadOptions(by_paragraph=True),
        ReadOptions(usual=ReadOptions(by_paragraph=True)),
    ],
)
def test_subtitles_to_be_segmented_keep_their_times_and_speakers(tmp_path, options):
    from language.transcripts import find_labels

    (path := tmp_path / "a.vtt").write_text(
        "WEBVTT\n\nNOTE 下書き\n\nfirst\n00:01.000 --> 00:02.000\n<v.loud 山田 花子>灯台が</v>\n\n"
        "00:02.000 --> 00:03.000\n<v 山田 花子><i>できました。</i></v>\n\n"
        "01:03.000 --> 01:04.000\n<v 記者>高さは。</v>\n",
        encoding="utf-8",
    )
    (article,) = read_articles([(path.name, path)], options, Receipt())
    labels = [label.time or label.speaker for label in find_labels(article.text)]
    assert labels == ["0:00:01", "山田 花子", "0:00:02", "0:01:03", "記者"]
    assert article.text.split("\n")[1] == "[0:00:02] できました。"


def test_a_notice_with_a_schedule_stays_one_article(read):
    document = docx.Document()
    document.add_paragraph(STORIES[0][1])
    rows = [("件名", "内容"), *STORIES[1:5]]
    for row, values in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = values
    assert len(read("a.docx", saved(document.save))) == 1


def test_an_mbox_whose_lines_end_in_carriage_returns(read):
    messages = (f"From \n{HEADERS.format(title)}\n{text}\n\n" for title, text in STORIES)
    assert pairs(read("a.mbox", "".join(messages).replace("\n", "\r"))) == STORIES
