"""Reads XML: RSS and Atom feeds, NewsML 1 and G2, NITF, and any other list of records.

Nothing that a file refers to is fetched.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from lxml import etree

from nanameyomi.errors import UserError
from nanameyomi.ingest.dates import parse_date
from nanameyomi.ingest.lines import joined
from nanameyomi.ingest.markup import markup_lines, markup_to_text, parse
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.splitting.nested import unnested
from nanameyomi.ingest.tables import InputTable, documents

_FEED = re.compile(r"<(\w+:)?(rss|feed|RDF)[\s>]")
_ROOT_WITHIN = 5000  # characters
_NEWS_ITEMS = "//NewsItem | //newsItem | /nitf"
_STORIES = (
    ".//NewsComponent[NewsLines/HeadLine and .//DataContent]"
    "[not(.//NewsComponent/NewsLines/HeadLine or .//MediaType[@FormalName != 'Text'])]"
)
# Where NewsML 1, NewsML-G2 and NITF keep each field. The first path that has a value counts.
_NEWS_FIELDS = {
    "id": (".//PublicIdentifier", "@guid", ".//doc-id/@id-string"),
    "title": (".//HeadLine", ".//headline", ".//hl1", "head/title"),
    "date": (
        *(".//FirstCreated", ".//ThisRevisionCreated", ".//DateId"),
        *(".//firstCreated", ".//contentCreated", ".//versionCreated"),
        *(".//date.issue/@norm", ".//date.release/@norm", ".//story.date/@norm"),
    ),
    "source": (".//CreditLine", ".//creditline", ".//provider/name", ".//ProviderId"),
    "author": (".//ByLine", ".//by", ".//creator/name", ".//byline"),
    "subheading": (".//SubHeadLine", ".//hl2"),
    "embargo": (".//embargoed", ".//StatusWillChange/DateAndTime"),
    "note": (".//edNote",),
}
_NEWS_BODIES = (
    ".//body.content",
    ".//DataContent//body | .//inlineXML//body",
    ".//DataContent | .//inlineXML | .//inlineData[not(@encoding)]",
    ".//description",
)


def read_xml(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    data = (text := options.text(source).lstrip()).encode()
    if _FEED.search(text, 0, _ROOT_WITHIN):
        yield _read_feed(source.name, data, receipt)
        return
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=True,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(data, parser)
    if root is None:
        raise UserError("not_a_feed", file=source.name)
    if errors := parser.error_log.filter_from_fatals():
        receipt.note("malformed_feed", file=source.name, reason=errors[0].message)
    for element in root.iter(etree.Element):
        element.tag = re.split("[}:]", element.tag)[-1]
    if items := root.xpath(_NEWS_ITEMS):
        table = documents(source.name)
        for number, row in enumerate(chain.from_iterable(map(_news_rows, items)), 1):
            table.add(number, row)
    else:
        table = InputTable(source.name, "item")
        record = _as_record(root)
        rows = unnested([(1, record)] * isinstance(record, dict), table, options, receipt)
        table.take(enumerate((row for _, row in rows), 1), None)
        table.columns = [*{column: None for row in table.rows for column in row}]
    yield table


def _news_rows(item: Any) -> list[dict[str, str]]:
    """Give an item as one row, unless all its text lies in parts with headlines of their own."""
    for encoded in item.xpath(".//Encoding[DataContent or Encoding]"):
        encoded.clear()  # It holds a picture or another file, in base64.
    whole, stories = _news_row(item), item.xpath(_STORIES)
    rows = [*map(_news_row, stories)] if stories[1:] else []
    n_texts = sum(len(story.findall(".//DataContent")) for story in stories)
    if len({row["title"] for row in rows}) < 2 or n_texts < len(item.findall(".//DataContent")):
        return [whole]
    shared = {name: whole[name] for name in ("date", "source", "embargo")}
    return [
        row
        | {name: row[name] or value for name, value in shared.items()}
        | {"id": whole["id"] and f"{whole['id']}#{number}"}
        for number, row in enumerate(rows, 1)
    ]


def _news_row(item: Any) -> dict[str, str]:
    row = {}
    for name, paths in _NEWS_FIELDS.items():
        values = (re.sub(r"[ \t\n]+", " ", item.xpath(f"string({path})")).strip() for path in paths)
        row[name] = next(filter(None, values), "")
    # Revisions of one story share an id, so that a later one is taken for a correction.
    row["id"] = re.sub(r"^(urn:newsml:[^:]+:\d{8}:[^:]+):\d+\w?$", r"\1", row["id"])
    texts = ("\n".join(filter(None, map(_news_text, item.xpath(path)))) for path in _NEWS_BODIES)
    return row | {"text": next(filter(None, texts), "").removeprefix(row["title"] + "\n")}


def _news_text(body: Any) -> str:
    if body.find(".//p") is not None or body.find(".//br") is not None:
        written = etree.tostring(body, encoding="unicode", method="html", with_tail=False)
        return joined(markup_lines(parse(written), ("title", "body.head")))
    text = "".join(body.itertext())
    if "</p>" in text:
        return markup_to_text(text)
    return "\n".join(line.strip(" \t") for line in text.split("\n") if line.strip())


def _as_record(element: Any) -> Any:
    """Give an element as JSON would have it: its text, or a dict with lists for repeated tags."""
    children = [*element.iterchildren(etree.Element)]
    is_text = (element.text or "").strip() or all(child.tag in ("p", "br") for child in children)
    if is_text:
        text = _news_text(element)
        # Repeated texts are records if they have attributes, or stand right under the root.
        neighbours = element.getprevious(), element.getnext()
        is_repeated = any(other is not None and other.tag == element.tag for other in neighbours)
        is_record = is_repeated and (element.attrib or element.getparent().getparent() is None)
        return {**element.attrib, "text": text} if is_record else text
    values: dict[str, list[Any]] = {}
    for child in children:
        values.setdefault(child.tag, []).append(_as_record(child))
    named = {name: value for name, value in element.attrib.items() if "}" not in name}
    return named | {tag: found if found[1:] else found[0] for tag, found in values.items()}


def _read_feed(name: str, data: bytes, receipt: Receipt) -> InputTable:
    import feedparser

    # A stream, since feedparser would take a string for an address or a path.
    feed = feedparser.parse(
        io.BytesIO(data),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        raise UserError("not_a_feed", file=name)
    if feed.bozo:
        receipt.note("malformed_feed", file=name, reason=str(feed.bozo_exception))
    table = documents(name)
    for number, entry in enumerate(feed.entries, 1):
        if (kind := entry.get("wp_post_type", "post")) not in ("post", "page"):
            receipt.skip("not_a_post", place=table.place(number), kind=kind)
            continue
        if entry.get("wp_status") == "trash":
            receipt.skip("not_a_post", place=table.place(number), kind="trash")
            continue
        # WordPress gives the usual date in UTC, where a morning in Japan is still the day before.
        local = entry.get("wp_post_date", "")
        stated = entry.get("published") or dict.get(entry, "updated")
        bodies = [*entry.get("content", []), entry.get("summary_detail")]
        row = {
            "id": entry.get("id") or entry.get("link"),
            "title": _feed_text(entry.get("title_detail")),
            "text": max(map(_feed_text, bodies), key=len),
            "date": local if parse_date(local) else stated,
            # For an entry that has no link, feedparser may give its id as one.
            "url": entry.get("link") if "://" in entry.get("link", "") else None,
            "source": _feed_text(feed.feed.get("title_detail")),
            "author": entry.get("author"),
            "category": ", ".join(tag.term for tag in entry.get("tags", []) if tag.term),
        }
        table.add(number, row)
    return table


def _feed_text(detail: Any) -> str:
    if not detail:
        return ""
    return markup_to_text(detail.value) if "html" in detail.type else str(detail.value)
