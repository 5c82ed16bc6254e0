"""What the features are timed on: articles in each format, a batch, and labelled texts."""

import json
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from email.message import EmailMessage
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import docx

from benchmarks import common, synthetic
from tests import making

Row = dict[str, Any]
Steps = Iterator[tuple[str, Callable[[], object]]]  # a feature, and the work that is timed

QUERY, SINCE, SOURCE = "政府 発表", "2010-01-01", "outlet 3"
COMPOUND = "によると"
EXPORTS = {
    "briefing as HTML": ".html",
    "briefing as Markdown": ".md",
    "briefing as Word": ".docx",
    "articles as CSV": ".csv",
    "articles as Excel": ".xlsx",
    "tree as JSON": ".json",
}
N_PICKS = 30
N_LARGE = 33_617  # as many articles as the paper's larger corpus has
_COLUMNS = ("id", "title", "text", "date", "source")
_SEED = 7  # no other benchmark uses it, so these articles are fresh ones


@dataclass(frozen=True)
class Inputs:
    articles: Path
    formats: dict[str, Path]  # some of the articles in each file format
    batch: Path
    draft: Path  # one article
    long_text: Path
    labelled: Path


def small_inputs(data: Path, folder: Path) -> Inputs:
    news = common.read_jsonl(data / "parallel" / "ntrex.jsonl.gz")
    return _write(folder, news[20:], news[:20], n_in_formats=20, n_labelled=10, data=data)


def large_inputs(data: Path, folder: Path, n_articles: int, *, is_real: bool) -> Inputs:
    rows = synthetic.articles(synthetic.topics(data), _SEED)
    articles = common.read_jsonl(*common.article_files(data)) if is_real else rows
    articles, batch = [*islice(articles, n_articles)], [*islice(rows, min(500, n_articles // 4))]
    return _write(folder, articles, batch, n_in_formats=2000, n_labelled=289, data=data)


def _write(
    folder: Path,
    articles: list[Row],
    batch: list[Row],
    *,
    n_in_formats: int,
    n_labelled: int,
    data: Path,
) -> Inputs:
    def saved(name: str, content: str | bytes) -> Path:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    folder.mkdir()
    articles = [_with_date_and_source(number, row) for number, row in enumerate(articles)]
    articles.append(articles[0] | {"id": "rewrite", "text": articles[0]["text"] + "続報あり。"})
    some = [{key: row[key] for key in _COLUMNS} for row in articles[:n_in_formats]]
    labelled = common.read_jsonl(data / "sections" / "wiki-dev.jsonl.gz")[:n_labelled]
    return Inputs(
        articles=common.write_jsonl(folder / "articles.jsonl", articles),
        formats={kind: saved(*file) for kind, file in _in_each_format(some).items()},
        batch=common.write_jsonl(folder / "batch.jsonl", batch),
        draft=saved("draft.txt", batch[0]["text"]),
        long_text=saved("long.txt", "".join(row["text"] for row in batch)[: 100 * len(batch)]),
        labelled=common.write_jsonl(folder / "labelled.jsonl", labelled),
    )


def _with_date_and_source(number: int, row: Row) -> Row:
    day = date(2005, 1, 1) + timedelta(number * 37 % 4000)
    return row | {"date": str(day), "source": f"outlet {number % 20}"}


def _in_each_format(rows: list[Row]) -> dict[str, tuple[str, str | bytes]]:
    """Give a file name and content for each format. Documents are a zip of one file an article."""
    table = [[*_COLUMNS], *([*row.values()] for row in rows)]
    item = "<item><title>{}</title><description>{}</description></item>"
    items = "".join(item.format(escape(row["title"]), escape(row["text"])) for row in rows)

    def zipped(suffix: str, write: Callable[[str, str], str | bytes]) -> tuple[str, bytes]:
        files = {f"{n}.{suffix}": write(row["title"], row["text"]) for n, row in enumerate(rows)}
        return f"{suffix}.zip", making.as_zip(files)

    return {
        "CSV in CP932": ("a.csv", making.as_csv(table).encode("cp932", "replace")),
        "JSON": ("a.json", json.dumps(rows)),
        "Parquet": ("a.parquet", making.as_parquet(rows)),
        ".xlsx": ("a.xlsx", making.as_xlsx({"記事": table})),
        ".xls": ("a.xls", making.as_xls([[cell[:32_000] for cell in line] for line in table])),
        "RSS": ("a.rss", f'<rss version="2.0"><channel>{items}</channel></rss>'),
        "text files": zipped("txt", "{}\n\n{}".format),
        "Markdown files": zipped("md", "# {}\n\n{}".format),
        "HTML files": zipped("html", lambda *parts: "<h1>{}</h1><p>{}".format(*map(escape, parts))),
        "mail files": zipped("eml", _as_mail),
        "Word files": zipped("docx", _as_word),
        "PDF files": zipped("pdf", lambda title, text: making.as_pdf(textwrap.wrap(text, 45)[:48])),
    }


def _as_mail(title: str, text: str) -> bytes:
    message = EmailMessage()
    message["Subject"] = " ".join(title.split())
    message.set_content(text)
    return bytes(message)


def _as_word(title: str, text: str) -> bytes:
    document = docx.Document()
    document.add_heading(title)
    document.add_paragraph(" ".join(text.split()))
    return making.saved(document.save)
