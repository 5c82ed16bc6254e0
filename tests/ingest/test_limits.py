"""Past a limit, a real command must refuse within a cap on its memory and time."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from nanameyomi.errors import UserError
from nanameyomi.ingest import limits
from nanameyomi.paths import SITE
from tests.making import as_tar, as_xlsx, as_zip

resource = pytest.importorskip("resource")


def run_capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1200 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "nanameyomi", *map(str, arguments)]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_MEGABYTES * 10**6 + 1)


def endless_line(path):
    path.write_bytes(b"text\nNews.\n" + b"a" * (limits.MAX_LINE_LENGTH + 2**21))


def gzip_bomb(path):
    path.write_bytes(gzip.compress(bytes(10**7)) * 2000)  # 20 GB


def zip_bomb(path):
    inner = "word/document.xml" if path.suffix == ".docx" else "a.txt"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(inner, "w") as member,
    ):
        for _ in range(limits.FREE_MEGABYTES + 1):
            member.write(bytes(10**6))


def tar_bomb(path):
    """Of a file that would only be skipped."""
    header = as_tar({"a.jpg": bytes(10**7)}, "w")[: 512 + 10**7 + 384]
    path.write_bytes(gzip.compress(header) * 2000)


def many_members(path):
    path.write_bytes(
        as_zip(dict.fromkeys(map(str, range(limits.MAX_MEMBERS + 1)), ""), zipfile.ZIP_STORED)
    )


def nested(path):
    content = as_zip({"a.txt": "朝だ。"})
    for _ in range(limits.MAX_NESTING):
        content = as_zip({"a.zip": content})
    path.write_bytes(content)


def scattered_cells(path):
    def scatter(book):
        for number in range(2, 6000):
            book["記事"].cell(number, number, "x")

    path.write_bytes(as_xlsx({"記事": [["本文"]]}, scatter))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.json", sparse, "more than 2,000 MB"),
        ("a.txt.gz", gzip_bomb, "times its size"),
        ("a.csv", endless_line, "a line of more than"),
        ("a.zip", zip_bomb, "times its size"),
        ("a.docx", zip_bomb, "times its size"),
        ("a.tar.gz", tar_bomb, "times its size"),
        ("a.zip", many_members, "more than 200,000 files"),
        ("a.zip", nested, "inside 4 other archives"),
        ("a.xlsx", scattered_cells, "columns in use"),
    ],
)
def test_a_refusal_is_cheap_and_says_why(tmp_path, home, name, make, cause):
    make(path := tmp_path / name)
    result = run_capped("import", "news", path)
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
    assert not [*home.glob("corpora/*")]


@pytest.mark.parametrize("stray", ["AB1048576", "XFD1048576"])
def test_a_stray_cell_far_from_a_table_costs_nothing(tmp_path, stray):
    def finish(book):
        book["記事"][stray] = "x"

    rows = [["本文"], ["灯台が完成した。"], ["図書館が開いた。"]]
    (path := tmp_path / "a.xlsx").write_bytes(as_xlsx({"記事": rows}, finish))
    told = run_capped("import", "news", path).stderr
    assert "Added: 2." in told
    assert "row 1048576: skipped" in told


def test_one_line_of_two_million_characters_is_an_article(tmp_path, sample_rows):
    text = "".join(row["text"] for row in sample_rows).translate({ord("\n"): None, ord("。"): None})
    (path := tmp_path / "a.txt").write_text((text * 60)[: 2 * 10**6] + "鯨骨", encoding="utf-8")
    assert "Added: 1." in run_capped("import", "news", path).stderr
    assert run_capped("search", "news", "鯨骨").stdout.startswith("a.txt")


def test_a_longer_article_is_skipped_and_the_rest_read(read, receipt):
    assert len(read("a.csv", f"text\n{'a' * (limits.MAX_ARTICLE_LENGTH + 1)}\nNews.")) == 1
    assert "row 2: skipped, as it has more than" in receipt.skipped_rows[0].text()


def test_a_file_that_unpacks_slowly_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_MEGABYTES", 1)
    with pytest.raises(UserError, match="more than 1 MB"):
        read("a.txt.gz", gzip.compress(b"a" * 2**21))


def test_each_limit_is_in_the_manual():
    table = (SITE / "docs" / "files.md").read_text(encoding="utf-8").partition("## Limits")[2]
    figures = [value for name, value in vars(limits).items() if name.isupper() and name != "IO"]
    assert len(figures) == 9
    assert [figure for figure in figures if f" {figure:,} " not in table] == []
