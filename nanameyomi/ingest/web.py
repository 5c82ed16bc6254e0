"""Reads saved web pages, and RSS and Atom files. Nothing that they refer to is fetched."""

import io
import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from nanameyomi.errors import UserError
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import InputTable, document, documents

_UNSEEN = "//script | //style | //template | //noscript | //svg | //rt | //rp | //*[@hidden]"
_AROUND = ".//nav | .//aside | .//footer | .//button | .//select"
_BLOCKS = """p div br li tr dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article figcaption
    table ul ol hr header""".split()  # noqa: SIM905
# Marks where a block ends, while the source's own line ends count as spaces.
_BREAK = "\u2029"
_WRAPPED = re.compile(r"(?<=[^\x00-\x7f])[ \t]*\n[ \t\n]*(?=[^\x00-\x7f])")
_DESCRIBED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')  # in JSON-LD
_DATE = (
    "//meta[@property='article:published_time' or @name='date' or @name='pubdate']/@content",
    "//*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime",
)


def read_html(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    written = options.text(source)
    page = _parse(written)

    def first(*paths: str, inside: Any = page) -> str:
        return next(
            filter(None, (found.strip() for path in paths for found in inside.xpath(path))), ""
        )

    body = _main_part(page)
    is_marked = body.tag != "body"
    named = first("//meta[@property='og:title']/@content", "//title/text()")
    # The first heading of a whole page is often the site's name, which a title has last.
    headings = [heading for heading in body.iter("h1", "h2") if heading.text_content().strip()]
    headings = [
        heading for heading in headings if named.startswith(heading.text_content().strip())
    ] or [
        heading
        for heading in headings
        if heading.tag == "h1" and (is_marked or heading.text_content().strip() not in named)
    ]
    described = _DESCRIBED_DATE.search(written)
    parts = {
        "title": _text(headings[0]) if headings else named,
        "date": first(*_DATE)
        or (
            described[1] if described else first("(.//time)[1]/@datetime", inside=body) * is_marked
        ),
        "url": first("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content"),
        "source": first("//meta[@property='og:site_name']/@content"),
    }
    for element in headings[:1] + body.xpath(_AROUND + " | ./header" * (not is_marked)):
        element.drop_tree()
    yield document(source.name, text=_text(body), **parts)


def _main_part(page: Any) -> Any:
    """Find the longest `<article>`, unless it is a mere teaser, or else `<main>` or the body."""

    def prose(element: Any) -> int:
        return sum(len(text.strip()) for text in element.xpath(".//text()[not(ancestor::a)]"))

    whole = next(iter(page.xpath("//main") or page.xpath("//body")), lxml.html.Element("body"))
    article = max(whole.xpath(".//article"), key=prose, default=whole)
    return article if 2 * prose(article) >= prose(whole) else whole


def read_feed(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    import feedparser

    # A stream, since feedparser would take a string for an address or a path.
    feed = feedparser.parse(
        io.BytesIO(options.text(source).lstrip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        raise UserError("not_a_feed", file=source.name)
    if feed.bozo:
        receipt.note("malformed_feed", file=source.name, reason=str(feed.bozo_exception))
    table = documents(source.name)
    for number, entry in enumerate(feed.entries, 1):
        if (kind := entry.get("wp_post_type", "post")) not in ("post", "page"):
            receipt.skip("not_a_post", place=table.place(number), kind=kind)
            continue
        bodies = [*entry.get("content", []), entry.get("summary_detail")]
        row = {
            "id": entry.get("id") or entry.get("link"),
            "title": _feed_text(entry.get("title_detail")),
            "text": max(map(_feed_text, bodies), key=len),
            "date": entry.get("published") or dict.get(entry, "updated"),
            # For an entry that has no link, feedparser may give its id as one.
            "url": entry.get("link") if "://" in entry.get("link", "") else None,
            "source": _feed_text(feed.feed.get("title_detail")),
            "author": entry.get("author"),
            "category": ", ".join(tag.term for tag in entry.get("tags", []) if tag.term),
        }
        table.add(number, row)
    yield table


def _feed_text(detail: Any) -> str:
    if not detail:
        return ""
    return markup_to_text(detail.value) if "html" in detail.type else str(detail.value)


def markup_to_text(written: str) -> str:
    """Turn a piece of HTML into text. If it has no paragraph tags, its line ends are kept."""
    has_blocks = re.search(r"<(p|br|div)\b", written, re.IGNORECASE)
    return _text(_parse("<body>" + (written if has_blocks else written.replace("\n", "<br>"))))


def _parse(text: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = lxml.html.document_fromstring(re.sub("[\0-\x08\x0b-\x1f]", " ", text).encode(), parser)
    for ruby in page.xpath("//rt[rb]"):  # left open, so the next word fell inside it
        ruby.text = None
        ruby.drop_tag()
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    return page


def _text(element: Any) -> str:
    for block in element.iter(*_BLOCKS, "td", "th"):
        edge = " " if block.tag in ("td", "th") else _BREAK
        inner = (block.text or "").replace("\n", _BREAK) if block.tag == "pre" else block.text or ""
        block.text, block.tail = edge + inner, edge + (block.tail or "")
    text = re.sub(
        r"[ \t\n\xa0]+", " ", _WRAPPED.sub("", re.sub("[ \t]+", " ", element.text_content()))
    )
    return "\n".join(line.strip(" ") for line in text.split(_BREAK) if line.strip())
