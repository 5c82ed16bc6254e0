"""PDFs of many layouts give back the text that was set. All the texts here are model-written."""

import io
import random
import re
import textwrap

import pypdfium2
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from tests.making import saved

TITLE = "汐見港、新しい灯台を公開"
PARAGRAPHS = [
    "汐見港に新しい灯台が完成し、九日に一般に公開された。白い塔の高さは三十メートルで、沖合の漁船からもよく見えるという。市長は海の目印になると祝った。",
    "古い灯台は昨年の台風で傷み、修理が難しくなっていた。市は国の補助を受けて建て替えを決め、春から工事を進めてきた。",
    "見学は週末に限られ、展望台には一度に十人まで上れる。港の食堂は記念の定食を売り出し、初日は昼前に売り切れた。商店会は夏祭りとの連携も考えている。",
    "漁協の組合長は、霧の朝でも安心して帰港できると話した。古い灯台のレンズは市の資料館に移され、秋から展示される予定だ。",
]
TEXT = "".join(PARAGRAPHS)
ENGLISH = (
    "The harbour has a new lighthouse, and the mayor came to open it on Sunday morning before a "
    "crowd of fishing families. Its white tower can be seen from well beyond the islands, even in "
    "the fog that lies on the bay in spring. Visitors may climb to the gallery at weekends."
)
FONT, SIZE, STEP = "HeiseiMin-W3", 10, 16


def wrapped(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def across(lines, x, y, size=SIZE, font=FONT):
    """Give what is drawn for horizontal lines: a list for each line, of strings with places."""
    return [[(line, x, y - STEP * row, size, font)] for row, line in enumerate(lines)]


def down(lines, x, y, size=SIZE):
    return [
        [(letter, x - STEP * row, y - size * at, size, FONT) for at, letter in enumerate(line)]
        for row, line in enumerate(lines)
    ]


def drawn(*pages):
    pdfmetrics.registerFont(UnicodeCIDFont(FONT))
    canvas = Canvas(buffer := io.BytesIO())
    for page in pages:
        for text, x, y, size, font in (piece for line in page for piece in line):
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


@pytest.fixture
def text_of(read, receipt):
    """The text of a PDF about whose order there is no doubt."""

    def text_of(content):
        (article,) = read("a.pdf", content)
        assert receipt.notes == []
        return article.text

    return text_of


@pytest.mark.parametrize("seed", range(60))
def test_any_columns_on_any_pages_give_the_text_and_nothing_else(text_of, seed):
    rng = random.Random(seed)
    is_vertical, n_columns, n_rows = seed % 2, rng.randint(1, 3), rng.randint(4, 9)
    width, gutter = rng.randint(10, 46 // n_columns), rng.choice([10, 15, 30])
    lines = wrapped(TEXT, width)
    pages = []
    for number, on_page in enumerate(wrapped(lines, n_rows * n_columns), 1):
        columns = [
            down(column, 500, 740 - offset) if is_vertical else across(column, 40 + offset, 740)
            for place, column in enumerate(wrapped(on_page, n_rows))
            for offset in [place * (width * SIZE + gutter)]
        ]
        rng.shuffle(columns)
        body = [line for column in columns for line in column[:: rng.choice([1, -1])]]
        folio = rng.choice(["{}", "- {} -", "{} / 9", "{}ページ"]).format(number)
        head = across([f"汐見日報　第{number + 6}面"], 40, 800) * (len(lines) > n_rows * n_columns)
        pages.append(across([folio], 290, 30) + body + head)
    pages[0] += down([TITLE], 530, 740, 16) if is_vertical else across([TITLE], 40, 765, 16)
    assert text_of(drawn(*pages)).replace("。\n", "。") == f"{TITLE}\n{TEXT}"


def test_columns_that_were_drawn_row_by_row_are_still_read_downward(text_of):
    lines = wrapped(TEXT, 20)
    page = across(lines[:7], 40, 700) + across(lines[7:], 260, 700)
    assert text_of(drawn(sorted(page, key=lambda line: -line[0][2]))) == TEXT
    letters = [[letter] for line in down(lines, 500, 700) for letter in line]
    assert text_of(drawn(sorted(letters, key=lambda line: (-line[0][2], line[0][1])))) == TEXT


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_reads_the_same(text_of, angle):
    turned = pypdfium2.PdfDocument.new()
    source = pypdfium2.PdfDocument(drawn(across(wrapped(TEXT, 25), 40, 700)))
    content = source.page_as_xobject(0, turned).as_pageobject()
    content.transform(pypdfium2.PdfMatrix().translate(-300, -420).rotate(angle).translate(450, 450))
    (page := turned.new_page(900, 900)).insert_obj(content)
    page.gen_content()
    assert text_of(saved(turned.save)) == TEXT


def test_lines_of_every_width_are_joined_and_lists_are_not(text_of):
    beside_picture = wrapped(PARAGRAPHS[2][:36], 12) + wrapped(PARAGRAPHS[2][36:], 30)
    items = ["・展望台は週末に公開", "・記念の定食を販売中", "・レンズは資料館へ"]
    lines = [
        TITLE,
        *wrapped(PARAGRAPHS[0], 14),
        *wrapped(PARAGRAPHS[1], 30),
        *beside_picture,
        *items,
    ]
    expected = [TITLE, *PARAGRAPHS[:3], *items]
    assert text_of(drawn(across(lines, 40, 700))).split("\n") == expected


def test_a_footnote_and_a_lone_head_do_not_split_a_sentence(text_of):
    lines, note = wrapped(PARAGRAPHS[0], 16), "注　高さは地面から測った。"
    first = across(lines[:2], 40, 700) + across([note], 40, 200, 8)
    second = across(["港の話題"], 40, 800) + across(lines[2:], 40, 700)
    assert text_of(drawn(first, second)).split("\n") == [PARAGRAPHS[0], note, "港の話題"]


@pytest.mark.parametrize("height", [716, 300])
def test_a_running_head_need_not_stand_in_the_margin(text_of, height):
    pages = enumerate(wrapped(wrapped(TEXT, 20), 5), 1)
    content = drawn(
        *(across(lines, 40, 700) + across([f"広報 {n}"], 40, height) for n, lines in pages)
    )
    assert text_of(content) == TEXT


def test_text_that_was_drawn_twice_to_look_bold_is_read_once(text_of):
    lines = wrapped(TEXT, 20)
    assert text_of(drawn(across(lines, 40, 700) + across(lines, 40.3, 700))) == TEXT


def test_a_quotation_that_ends_a_line_keeps_the_rest_of_its_sentence(text_of):
    lines = ["市長は「新しい灯台は港の誇りだ」", "と述べ、集まった人々と祝った。"]
    assert text_of(drawn(across(lines, 40, 700))) == "".join(lines)


@pytest.mark.parametrize(("width", "n_rows"), [(8, 4), (15, 2)])
def test_narrow_or_short_columns_that_were_drawn_row_by_row(text_of, width, n_rows):
    lines = wrapped(PARAGRAPHS[1], width)
    page = across(lines[:n_rows], 40, 700) + across(lines[n_rows:], 260, 700)
    assert text_of(drawn(sorted(page, key=lambda line: -line[0][2]))) == PARAGRAPHS[1]


def test_a_table_is_read_by_rows(text_of):
    rows = [
        ("汐見港の白い灯台", "三十メートル"),
        ("岬の赤い灯台", "十二メートル"),
        ("沖の島の灯台", "八メートル"),
    ]
    page = [
        [
            (cell, 40 + 150 * column, 700 - STEP * row, SIZE, FONT)
            for column, cell in enumerate(cells)
        ]
        for row, cells in enumerate(rows)
    ]
    assert text_of(drawn(page)).split("\n") == [*map("\t".join, rows)]


def test_english_columns_are_joined_with_spaces_and_without_their_hyphens(text_of):
    lines = textwrap.wrap(ENGLISH.replace("fishing", "fish- ing"), 34)
    lines = "\n".join(lines).replace("fish- ", "fish-\n").split("\n")
    columns = (
        across(half, x, 700, font="Times-Roman") for half, x in ((lines[5:], 220), (lines[:5], 40))
    )
    assert text_of(drawn([line for column in columns for line in column])) == ENGLISH


def test_the_receipt_names_a_page_whose_sentence_breaks_off(read, receipt):
    whole = across(wrapped(PARAGRAPHS[1], 20), 40, 700)
    broken = across(wrapped(PARAGRAPHS[0], 20)[:3], 40, 700)
    other = across(wrapped("\u3000" + PARAGRAPHS[2], 25), 280, 700, 12)
    read("a.pdf", drawn(whole, broken + other))
    (note,) = receipt.notes
    assert "uncertain on these pages, so sentences may be cut or mixed: 2." in note.text()


def test_the_receipt_names_a_page_with_words_printed_over_others(read, receipt):
    read(
        "a.pdf", drawn(across(wrapped(TEXT, 30), 40, 700) + across(["訂正して差し替えた"], 60, 685))
    )
    assert [(note.key, note.details["pages"]) for note in receipt.notes] == [
        ("unsure_pdf_order", "1")
    ]


def test_what_a_browser_prints_gives_its_text_without_ruby_or_heads(text_of, browser):
    paragraphs = [text.replace("三十", "30") for text in PARAGRAPHS * 6]
    body = "".join(f"<p>{text}</p>" for text in paragraphs).replace("30", "<b>30</b>")
    body = re.sub("灯台|港", r"<ruby>\g<0><rt>とうだい</rt></ruby>", body)
    common = "p { margin: 0; text-indent: 1em; line-height: 2 } b { text-combine-upright: all }"
    with browser.new_page() as page:
        for mode in ("horizontal-tb", "vertical-rl"):
            for n_columns in (1, 3):
                style = f"html {{ writing-mode: {mode} }} div {{ columns: {n_columns} }} {common}"
                page.set_content(f"<html lang=ja><style>{style}</style><h2>{TITLE}</h2><div>{body}")
                margins = dict.fromkeys(["top", "right", "bottom", "left"], "20mm")
                content = page.pdf(format="A5", margin=margins, display_header_footer=True)
                text = text_of(content).replace("。\n", "。")
                assert text == f"{TITLE}\n{''.join(paragraphs)}", (mode, n_columns)


def test_a_full_width_space_that_is_only_a_gap(text_of):
    title = across(["汐見港"], 40, 740) + across(["灯台を公開"], 80, 740)
    assert (
        text_of(drawn(title + across(wrapped(TEXT, 30), 40, 700)))
        == f"汐見港\u3000灯台を公開\n{TEXT}"
    )


def test_a_browsers_header_and_footer_on_a_single_page(text_of):
    head = across(["2025/03/09 10:05"], 30, 820, 8) + across([TITLE], 300, 820, 8)
    foot = across(["https://news.example/a"], 30, 20, 8) + across(["1/1"], 550, 20, 8)
    assert text_of(drawn(head + across(wrapped(TEXT, 30), 40, 760) + foot)) == TEXT


def test_short_labelled_lines_are_not_a_paragraph(text_of):
    fields = [
        "March 9, 2025 Sunday",
        "Section: NEWS; Pg. 3",
        "Length: 125 words",
        "Byline: Jo Reed",
        "Body",
    ]
    page = across([*fields, *textwrap.wrap(ENGLISH, 80)], 40, 700, font="Helvetica")
    assert text_of(drawn(page)).split("\n") == [*fields, ENGLISH]


def test_a_text_beside_its_label_is_joined(text_of):
    page = across(["本文"], 40, 700) + across(wrapped(PARAGRAPHS[0], 20), 140, 700)
    assert text_of(drawn(page)).split() == ["本文", PARAGRAPHS[0]]


def test_a_running_head_a_little_larger_than_the_text_is_left_out(text_of):
    pages = [
        across(["汐見だより"], 250, 810, 12)
        + across(wrapped(paragraph, 20), 70, 740)
        + across([str(number)], 290, 30, 12)
        for number, paragraph in enumerate(PARAGRAPHS, 1)
    ]
    assert text_of(drawn(*pages)).replace("\n", "") == TEXT
