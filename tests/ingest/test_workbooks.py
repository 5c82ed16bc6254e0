"""What a sheet shows beyond its plain values. All the texts here are model-written."""

import pytest
import xlwt
from xlsxwriter import Workbook

from nanameyomi.ingest.number_formats import as_code, makes_code
from tests.making import as_xlsx, saved

HEADER = ["ID", "見出し", "本文", "掲載日"]
CODES = {r"0000_);[Red]\(0000\)": "0007", '"A"0000': "A0007", "000-0000": "000-0007"}


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (1234567, "000", "1234567"),
        (12345678, r"000\-0000", "1234-5678"),
        (7, r'\N\o\.#"号"', "No.7号"),
        (60, "[<=999]000;[<=9999]000-00;000-0000", "060"),
        (600001, "[<=999]000;[<=9999]000-00;000-0000", "060-0001"),
        (20250309, '0000"年"00"月"00"日"', "2025年03月09日"),
        (7, '"a;b"00', "a;b07"),
    ],
)
def test_a_code_is_shown_as_excel_shows_it(number, number_format, shown):
    assert makes_code(number_format)
    assert as_code(number, number_format) == shown


def test_the_formats_of_quantities_and_dates_make_no_code():
    formats = ["General", "0", "0_ ", "0.00", '#,##0"円"', "0%", "yyyy/m/d", "@", "0.00E+00", ""]
    assert [*filter(makes_code, formats)] == []


@pytest.mark.parametrize("stray", [None, "AB1048576"])
def test_codes_merges_and_links_are_read_as_the_sheet_shows_them(read, stray):
    def finish(book):
        sheet = book["記事"]
        for row, number_format in enumerate(CODES, 2):
            sheet.cell(row, 1).number_format = number_format
        sheet.merge_cells("D2:D5")
        sheet["B2"].hyperlink = "https://news.invalid/1"
        sheet["A2"].hyperlink = "https://desk.invalid/7"
        if stray:
            sheet[stray] = "x"

    rows = [[7, f"見出し{number}", f"本文{number}だ。", "2025-03-09"] for number in range(3)]
    articles = read("a.xlsx", as_xlsx({"記事": [HEADER, *rows]}, finish))
    assert [article.id for article in articles] == [*CODES.values()]
    assert [article.date for article in articles] == ["2025-03-09"] * 3
    links = {"url": "https://news.invalid/1", "ID_url": "https://desk.invalid/7"}
    assert [article.fields for article in articles] == [links, {}, {}]


def test_a_link_in_the_url_column_gives_its_target_and_not_its_label(read):
    def save(file):
        with Workbook(file) as book:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["本文", "朝だ。", "夜だ。"])
            sheet.write("B1", "リンク")
            sheet.write_url("B2", "https://news.invalid/1#top", string="開く")
            sheet.write_formula("B3", '=HYPERLINK("https://news.invalid/2","開く")', value="開く")

    addresses = [article.web_address() for article in read("a.xlsx", saved(save))]
    assert addresses == ["https://news.invalid/1#top", "https://news.invalid/2"]


def test_a_text_that_is_merged_over_rows_is_one_article(read):
    rows = [["本文", "分野"], ["灯台が完成した。", "港"], [None, "市政"]]
    book = as_xlsx({"記事": rows}, lambda book: book["記事"].merge_cells("A2:A3"))
    assert [article.text for article in read("a.xlsx", book)] == ["灯台が完成した。"]


def test_an_old_workbook_has_its_codes_and_merges_too(read):
    sheet = (book := xlwt.Workbook()).add_sheet("記事")
    for column, name in enumerate(HEADER):
        sheet.write(0, column, name)
    for row, number_format in enumerate(CODES, 1):
        sheet.write(row, 0, 7, xlwt.easyxf(num_format_str=number_format))
        sheet.write(row, 2, f"本文{row}だ。")
    sheet.write_merge(1, 3, 3, 3, "2025-03-09")
    articles = read("a.xls", saved(book.save))
    assert [(article.id, article.date) for article in articles] == [
        (code, "2025-03-09") for code in CODES.values()
    ]
