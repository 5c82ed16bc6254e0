"""Saved web pages, and RSS and Atom files. Nothing that they refer to is fetched."""

import io
import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from nanameyomi.ingest.reading import Reading
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import Table, document, documents
from nanameyomi.messages import Problem

_UNSEEN = "//script | //style | //template | //noscript | //svg | //rt | //rp | //*[@hidden]"
_AROUND = ".//nav | .//aside | .//footer | .//button | .//select | ./header"
_BLOCKS = """p div br li tr dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article figcaption
    table ul ol hr header""".split()  # noqa: SIM905
# Marks where a block ends, while the source's own line ends count as spaces.
_BREAK = "\u2029"
_WRAPPED = re.compile(r"(?<=[^\x00-\x7f])[ \t]*\n[ \t\n]*(?=[^\x00-\x7f])")
_DATE = (
    "//meta[@property='article:published_time' or @name='date' or @name='pubdate']/@content",
    "//*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime",
)


def read_html(source: Source, reading: Reading, receipt: Receipt) -> Iterator[Table]:
    page = _parse(reading.text(source))

    def first(*paths: str, inside: Any = page) -> str:
        found = (own.strip() for path in paths for own in inside.xpath(path))
        return next(filter(None, found), "")

    articles = page.xpath("//article[not(ancestor::article or ancestor::aside)]")
    candidates = articles if len(articles) == 1 else page.xpath("//main") or page.xpath("//body")
    body = candidates[0] if candidates else lxml.html.Element("body")
    headings = body.xpath(".//h1[normalize-space()][not(parent::header/parent::body)]")
    parts = {
        "title": _text(headings[0]) if headings else "",
        "date": first(*_DATE) or first("(.//time)[1]/@datetime", inside=body),
        "url": first("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content"),
        "source": first("//meta[@property='og:site_name']/@content"),
    }
    parts["title"] = parts["title"] or first(
        "//meta[@property='og:title']/@content", "//title/text()"
    )
    for element in headings[:1] + body.xpath(_AROUND):
        element.drop_tree()
    yield document(source.name, text=_text(body), **parts)


def read_feed(source: Source, reading: Reading, receipt: Receipt) -> Iterator[Table]:
    import feedparser

    # A stream, since feedparser would take a string for an address or a path.
    feed = feedparser.parse(
        io.BytesIO(reading.text(source).lstrip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        raise Problem("not_a_feed", file=source.name)
    if feed.bozo:
        receipt.note("malformed_feed", file=source.name, reason=str(feed.bozo_exception))
    table = documents(source.name)
    for number, entry in enumerate(feed.entries, 1):
        bodies = [*entry.get("content", []), entry.get("summary_detail")]
        row = {
            "id": entry.get("id") or entry.get("link"),
            "title": _feed_text(entry.get("title_detail")),
            "text": max(map(_feed_text, bodies), key=len),
            "date": entry.get("published") or dict.get(entry, "updated"),
            "url": entry.get("link")
            if "://" in entry.get("link", "")
            else None,  # else it is the id
            "source": _feed_text(feed.feed.get("title_detail")),
            "author": entry.get("author"),
            "category": ", ".join(tag.term for tag in entry.get("tags", []) if tag.term),
        }
        table.add(number, row)
    yield table


def _feed_text(detail: Any) -> str:
    if not detail:
        return ""
    is_markup = "html" in detail.type
    # Without any tag, its line ends are all the paragraphs that it has.
    written = detail.value if "<" in detail.value else detail.value.replace("\n", "<br>")
    return _text(_parse(f"<body>{written}")) if is_markup else str(detail.value)


def _parse(text: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = lxml.html.document_fromstring(re.sub("[\0-\x08\x0b-\x1f]", " ", text).encode(), parser)
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    return page


def _text(element: Any) -> str:
    for own in element.iter(*_BLOCKS, "td", "th"):
        edge = " " if own.tag in ("td", "th") else _BREAK
        inner = (own.text or "").replace("\n", _BREAK) if own.tag == "pre" else own.text or ""
        own.text, own.tail = edge + inner, edge + (own.tail or "")
    text = re.sub(
        r"[ \t\n\xa0]+", " ", _WRAPPED.sub("", re.sub("[ \t]+", " ", element.text_content()))
    )
    return "\n".join(line.strip(" ") for line in text.split(_BREAK) if line.strip())
