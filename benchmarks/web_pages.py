"""Measures how much of a saved news page's stored text is its article, and how much of that it has.

Usage: python -m benchmarks.web_pages DATA
"""

from collections import Counter
from statistics import mean

from benchmarks.common import parser, read_jsonl
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.web import read_html

_RUN_LENGTH = 4  # characters; single ones would match by chance


def runs(text: str) -> Counter[str]:
    text = "".join(text.split())
    return Counter(text[at : at + _RUN_LENGTH] for at in range(len(text) - _RUN_LENGTH + 1))


def main() -> None:
    data = parser(__doc__).parse_args().data
    print("| Page | Precision | Recall | Date | Headline |\n| --- | --- | --- | --- | --- |")
    scores = []
    for page in read_jsonl(data / "as-published" / "news-pages.jsonl.gz"):
        (table,) = read_html(Source("page.html", page["html"].encode()), ReadOptions(), Receipt())
        (row,) = table.rows
        stored, true = runs(row["text"]), runs(page["text"])
        n_shared = (stored & true).total()
        precision, recall = n_shared / max(stored.total(), 1), n_shared / true.total()
        scores.append((precision, recall))
        print(f"| {page['id']} | {precision:.3f} | {recall:.3f} | {row['date']} | {row['title']} |")
    print("| mean | {:.3f} | {:.3f} | | |".format(*map(mean, zip(*scores, strict=True))))


if __name__ == "__main__":
    main()
