"""Turns HTML into lines of text. Nothing that it refers to is fetched."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from operator import eq
from typing import Any

import lxml.html
from lxml import etree

from nanameyomi.ingest.lines import Line, joined
from nanameyomi.ingest.tables import count_roles

# The head is not among these: with no <body> tag, the parser leaves an <article> in the head.
_UNSEEN = frozenset(["title", "xml", "script", "style", "template", "noscript", "svg", "iframe"])
_CELLS = ("td", "th")
_BLOCKS = frozenset(
    """p div li tr td th dt dd dl h1 h2 h3 h4 h5 h6 pre blockquote section article figure
    figcaption table caption ul ol hr header footer main nav aside form address center body
    """.split()  # noqa: SIM905
)
_MAX_DEPTH = 10_000  # more than the parser allows, so that a gap between blocks is positive
_MIN_LINK_SHARE = 0.8  # of a line, in one link; several links in a line are its keywords
_WRAPPED = re.compile(r"(?<=[^\x00-\x7f]) ?\n[ \n]*(?=[^\x00-\x7f])")
# WordPress's own shortcodes for media, whose content is an address if they have any.
_MEDIA_SHORTCODE = re.compile(
    r"\[(audio|video|embed|gallery|playlist)\b[^\[\]]*\](?:[^\[\]\s]*\[/\1\])?"
)
_SHORTCODE = re.compile(r"(?<!\[)\[(/?)([a-z][a-z0-9_.-]*)([ =][^\[\]]*|/)?\](?!\])")


def parse(text: str) -> Any:
    """Parse a page or a piece of one, and leave out its ruby."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = lxml.html.document_fromstring(re.sub("[\0-\x08\x0b-\x1f]", " ", text).encode(), parser)
    if next(page.iter("rt", "rp"), None) is None:
        return page
    for reading in [*page.iter("rt", "rp")]:
        if reading.find("rb") is not None:  # left open, so the next word fell inside it
            reading.text, reading.tag = None, "rb"
    etree.strip_elements(page, "rt", "rp", "rtc", with_tail=False)
    etree.strip_tags(page, "ruby", "rb")
    # Stripping leaves a text node for each word, which lxml joins in quadratic time on every read.
    return lxml.html.document_fromstring(lxml.html.tostring(page, encoding="utf-8"), parser)


def markup_to_text(written: str) -> str:
    """Turn a piece of HTML into text. If it has no paragraph tags, its line ends are kept."""
    has_blocks = re.search(r"<(p|br|div)\b", written, re.IGNORECASE)
    # Blogs store paragraphs as blank lines, even beside a picture or a box that has its own tags.
    if has_blocks and not re.search(r"<p\b", written, re.IGNORECASE):
        written = re.sub(r"\n\s*\n", "<br>", written)
    written = _without_shortcodes(written if has_blocks else written.replace("\n", "<br>"))
    return joined(markup_lines(parse("<body>" + written)))


def _without_shortcodes(written: str) -> str:
    """Take out WordPress's shortcodes, and keep what they enclose.

    Any plug-in may define one, so they are known by their form: closed, or with attributes, an
    address or an underscore. An editor's [sic] or [the mayor] has none of those.
    """
    closed = {name for slash, name, _ in _SHORTCODE.findall(written) if slash}

    def replacement(found: re.Match[str]) -> str:
        _, name, attributes = found.groups("")
        if name in closed or "_" in name or re.search("=|://|/$", attributes):
            return "<br>" * name.endswith("caption")
        return found[0]

    return _SHORTCODE.sub(replacement, _MEDIA_SHORTCODE.sub("", written))


def markup_lines(root: Any, left_out: Collection[str] = ()) -> list[Line]:
    """List the lines that a browser would show, without those in the tags `left_out`."""
    collector = _LineCollector(_cell_labels(root))
    walk, skipped = etree.iterwalk(root, ("start", "end")), None
    for event, element in walk:
        if event == "start":
            if element.tag in _UNSEEN or element.tag in left_out or "hidden" in element.attrib:
                walk.skip_subtree()
                skipped = element
            else:
                collector.open(element)
                collector.add(element.text)
        else:
            if element is not skipped:
                collector.close(element)
            if element is not root:
                collector.add(element.tail)
    collector.end_line()
    return collector.lines


class _LineCollector:
    """Gathers text into lines as elements open and close."""

    def __init__(self, labels: dict[Any, Any]) -> None:
        self.lines: list[Line] = []
        self._labels, self._headers = labels, {*labels.values()}
        # For each open element: its block's name, and then the inline elements within that block.
        self._styles: list[tuple[str, ...]] = [()]
        self._pieces: list[str] = []
        self._style: tuple[str, ...] | None = None  # what all the line's pieces share
        self._gap, self._time = 0, ""
        self._link: str | None = None  # where the open link leads
        self._link_lengths: Counter[str | None] = Counter()
        self._follows_cell = self._is_row_begun = False
        self._cell: Any = None  # the open cell, until it has had a line

    def open(self, element: Any) -> None:
        name = ".".join([element.tag, *element.get("class", "").split()[:1]])
        if element.tag in _BLOCKS:
            self._end_block(element)
            self._cell = element if element.tag in (*_CELLS, "dt", "dd") else self._cell
            self._styles.append((name,))
        else:
            if element.tag == "br":
                self.end_line()
            self._time = self._time or element.get("datetime", "")
            self._link = element.get("href") if element.tag == "a" else self._link
            self._styles.append((*self._styles[-1][:3], name))

    def close(self, element: Any) -> None:
        self._styles.pop()
        if element.tag in _BLOCKS:
            self._end_block(element)
            self._cell = None if element is self._cell else self._cell
        elif element.tag == "a":
            self._link = None

    def add(self, text: str | None) -> None:
        style = self._styles[-1]
        is_preformatted = style and style[0].partition(".")[0] == "pre"
        for number, piece in enumerate((text or "").split("\n") if is_preformatted else [text]):
            if number:
                self.end_line()
            self._pieces.append(piece or "")
            if piece and not piece.isspace():
                self._link_lengths[self._link] += len(piece.strip())
                if self._style not in (None, style):
                    pairs = zip(self._style or (), style, strict=False)
                    style = tuple(name for name, _ in takewhile(lambda pair: eq(*pair), pairs))
                self._style = style

    def end_line(self) -> None:
        if self._style is not None:
            text = _WRAPPED.sub("", re.sub("[ \t]+", " ", "".join(self._pieces)))
            text = re.sub("[ \n\xa0]+", " ", text).strip(" ")
            header = self._labels.get(self._cell)
            link_length = max(n * (link is not None) for link, n in self._link_lengths.items())
            self.lines.append(
                Line(
                    text,
                    " ".join(self._style),
                    self._gap,
                    is_link=link_length >= _MIN_LINK_SHARE * self._link_lengths.total(),
                    follows_cell=self._follows_cell,
                    label="" if header is None else header.text_content().strip().rstrip(":："),
                    time=self._time,
                    is_label=self._cell in self._headers,
                )
            )
            self._gap, self._follows_cell, self._is_row_begun, self._cell = 0, False, True, None
        self._pieces, self._style, self._time = [], None, ""
        self._link_lengths.clear()

    def _end_block(self, element: Any) -> None:
        self.end_line()
        # A rule parts its siblings more than their own edges do.
        self._gap = max(self._gap, 2 * (_MAX_DEPTH - len(self._styles)) + (element.tag == "hr"))
        self._is_row_begun &= element.tag in _CELLS
        self._follows_cell = self._is_row_begun


def _cell_labels(root: Any) -> dict[Any, Any]:
    """Map each cell to the header above or beside it, and each definition to its term."""
    labels = {}
    for header in root.iter("th", "dt"):
        if (cell := header.getnext()) is not None and cell.tag in ("td", "dd"):
            labels[cell] = header
    for table in root.iter("table"):
        rows = [[*row.iterchildren(*_CELLS)] for row in table.xpath("tr | */tr")]
        if len(rows) > 1 and len(first := rows[0]) > 1 and _is_header(first):
            for row in rows[1:]:
                if len(row) == len(first):
                    labels.update(zip(row, first, strict=True))
    return labels


def _is_header(row: list[Any]) -> bool:
    are_headers = all(cell.tag == "th" for cell in row)
    return are_headers or count_roles([(cell.text or "").strip() for cell in row]) > 1
