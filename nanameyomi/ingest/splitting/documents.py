"""Decides whether a document is one article or many, and tells the receipt which it was."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from nanameyomi.ingest.dates import needs_order, parse_date, time_of_day
from nanameyomi.ingest.lines import MAX_HEADLINE_SIZE, Line, joined, plain_lines, unwrapped
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.splitting.headings import article_level, rows_under_headings
from nanameyomi.ingest.splitting.marks import BLANK_LINE, DATE, EACH_LINE, is_rule, places_of
from nanameyomi.ingest.splitting.parts import to_rows
from nanameyomi.ingest.splitting.patterns import MAX_COVER_PROSE, Document, Pattern, role_of
from nanameyomi.ingest.tables import InputTable, Split

_N_CHOICES = 5  # the patterns that are offered, each with another number of articles
_MIN_FILLED_SHARE = 0.7  # of the records, for the file to be said to give dates or headlines
_MAX_COVER_SHARE = 0.03  # of a long file's running text
_MAX_BLOG_FIELDS = 50  # lines above the text of an entry
_MIN_PARTS = 3  # with fewer, a date or a rule that comes again may be chance
_MIN_PART_SIZE = 100  # bytes of running text; smaller parts are the items of a list

Rows = list[dict[str, str]]


def split_document(whole: InputTable, options: ReadOptions, receipt: Receipt) -> InputTable:
    """Look for articles in the text that a reader gave as one."""
    # A file that gives an article's date or author has said that it is one.
    if whole.unit != "file" or options.as_given or {"date", "author"} & whole.rows[0].keys():
        return whole
    (row,) = whole.rows
    lines = unwrapped(plain_lines(f"{row.get('title', '')}\n{row['text']}"))
    return split_lines(whole.file, lines, lambda: whole, options, receipt, has_heading_tags=True)


def split_lines(
    file: str,
    lines: Sequence[Line],
    read_whole: Callable[[], InputTable],
    options: ReadOptions,
    receipt: Receipt,
    *,
    is_said_to_be_one: bool = False,
    has_heading_tags: bool = False,
) -> InputTable:
    """Give the table of a document's articles, or that of `read_whole` if it is one article.

    `has_heading_tags` says that headings were typed into plain text, which is done only to part it.
    """
    if options.as_given:
        return read_whole()
    document = Document([line for line in lines if not line.is_label])
    patterns = document.patterns()
    level = article_level(document.lines) if has_heading_tags else 0
    mark, rows = "", Rows()
    if options.split_at and (rows := _rows_as_told(document, options.split_at)):
        mark = options.split_at
    elif options.split_at != "":
        if options.split_at:
            receipt.note("no_such_mark", file=file, mark=options.split_at)
        if level:
            mark, rows = f"<h{level}>", rows_under_headings(document.lines, level)
        elif _is_movable_type(lines):
            mark, rows = "BODY:", _blog_entries(document)
        elif patterns and not is_said_to_be_one:
            rows = _rows_if_sure(file, document, patterns[0], receipt)
            mark = document.example(patterns[0]) if rows else ""
    choices = _choices(document, patterns) | ({mark: len(rows)} if rows else {})
    # Movable Type's format, which most blogs export, is defined with the month first.
    order = options.date_order or ("mdy" if _is_movable_type(lines) else None)
    table = _to_table(file, rows, order) if rows else read_whole()
    table.split = Split(mark, choices)
    if rows:
        receipt.note("split", file=file, n_articles=len(rows), mark=mark)
    elif options.split_at is None and not is_said_to_be_one:
        _remark_on_parts(file, document, patterns, receipt)
    return table


def _rows_if_sure(file: str, document: Document, pattern: Pattern, receipt: Receipt) -> Rows:
    """Give the pattern's records if they are clearly articles, and not the sections of one."""
    spans = document.cut(pattern)
    rows = to_rows(document, pattern, spans)
    outside = [*document.lines[: spans[0].start], *document.lines[spans[-1].stop :]]
    cover = sum(line.size for line in outside if line.has_sentence)
    has_headlines, has_texts = (
        sum(role in row for row in rows) >= _MIN_FILLED_SHARE * len(rows)
        for role in ("title", "text")
    )
    is_numbered = any(map(document.is_numbered, pattern.form.values()))
    sides = [_side_of_date(document, *record) for record in zip(spans, rows, strict=True)]
    # An article that ends with a list of dated items has its own text on the wrong side.
    are_dated = sides[0] and sides.count(sides[0]) >= _MIN_FILLED_SHARE * len(rows)
    is_repeated = len(rows) >= _MIN_PARTS or (sides[0] == "above" and len(pattern.form) > 1)
    n_worded = document.n_worded_marks(pattern)
    if {"title", "text"} <= {*map(role_of, pattern.form)} or (
        n_worded > 1 and are_dated and (sides[0] == "above" or (is_numbered and has_headlines))
    ):
        is_sure = cover <= max(MAX_COVER_PROSE, _MAX_COVER_SHARE * document.prose())
    else:
        # Text above parts that have only dates and headings makes them a timeline within it.
        has_lead = document.prose(0, spans[0].start) > _MIN_PART_SIZE or cover > MAX_COVER_PROSE
        is_sure = bool(are_dated) and has_headlines and is_repeated and not has_lead
    if not (is_sure and has_texts):
        return []
    if outside:
        receipt.note("outside_articles", file=file, n_lines=len(outside))
    return rows


def _side_of_date(document: Document, span: range, row: dict[str, str]) -> str | None:
    """Tell whether a record's date is "above" or "below" its text, if it has one at an edge."""
    dated = (at for at in span if "date" in row and row["date"] in document.lines[at].text)
    if (place := next(dated, None)) is None:
        return None
    before, after = document.prose(span.start, place), document.prose(place + 1, span.stop)
    return "above" if before <= min(after, MAX_HEADLINE_SIZE) else None if after else "below"


def _is_movable_type(lines: Sequence[Line]) -> bool:
    opening = [line.text for line in lines[:_MAX_BLOG_FIELDS]]
    return ("-----", "BODY:") in pairwise(opening)


def _blog_entries(document: Document) -> Rows:
    """Cut an export at the rule that ends each entry, even if there is only one entry."""
    texts = [line.text for line in document.lines]
    ends = [place + 1 for place, text in enumerate(texts) if text == "--------"]
    spans = [range(*span) for span in pairwise([0, *ends, len(texts)])]
    bodies = [place for place, text in enumerate(texts) if text == "BODY:"]
    return to_rows(document, Pattern("BODY:", bodies, {"BODY:": bodies}, 0), [*filter(None, spans)])


def _rows_as_told(document: Document, mark: str) -> Rows:
    """Cut at the user's mark. Running text before the first record or after the last is kept."""
    lines = document.lines
    if not (places := places_of(mark, lines, document.marks)):
        return []
    if mark in (EACH_LINE, BLANK_LINE):
        return [{"text": joined(lines[a:b])} for a, b in pairwise([*places, len(lines)])]
    if mark.startswith("<") and lines[places[0]].heading_level and len(mark) == len("<h1>"):
        return rows_under_headings(lines, lines[places[0]].heading_level)
    pattern = document.pattern(mark, places)
    spans = document.cut(pattern)
    before, after = range(spans[0].start), range(spans[-1].stop, len(lines))
    ends = [[span] * any(lines[place].has_sentence for place in span) for span in (before, after)]
    return to_rows(document, pattern, [*ends[0], *filter(None, spans), *ends[1]])


def _choices(document: Document, patterns: list[Pattern]) -> dict[str, int]:
    """Give the marks to offer, each with the number of times that the file has it."""
    by_count: dict[int, str] = {}
    for pattern in patterns:
        by_count.setdefault(len(pattern.places), document.example(pattern))
    return {mark: count for count, mark in [*by_count.items()][:_N_CHOICES]}


def _remark_on_parts(
    file: str, document: Document, patterns: list[Pattern], receipt: Receipt
) -> None:
    """Say so if a file that is taken as one article has several parts that may be articles."""
    for pattern in patterns:
        places, first = pattern.places, document.lines[pattern.places[0]]
        sizes = [document.prose(*span) for span in pairwise([0, *places, len(document.lines)])]
        n_parts = sum(map(bool, sizes))
        is_even = 2 * max(sizes) < document.prose() >= _MIN_PART_SIZE * n_parts
        # Marks below a lead are subheadings, unless they are rules or the last one ends the file.
        is_closing = is_rule(first) or places[-1] == len(document.lines) - 1
        is_within = sizes[0] > _MIN_PART_SIZE and not is_closing
        is_form = DATE in pattern.form or document.n_worded_marks(pattern) > 2
        if n_parts >= _MIN_PARTS and is_even and not first.is_prose and (is_form or not is_within):
            mark = document.example(pattern)
            return receipt.note("not_split", file=file, n_times=len(places), mark=mark)


def _to_table(file: str, rows: Rows, order: str | None) -> InputTable:
    """Make a table whose columns are the usual fields, so that like files share one layout."""
    counts = Counter(column for row in rows for column, value in row.items() if value)
    usual = [column for column, count in counts.items() if 2 * count >= len(rows)]
    table = InputTable(file, "item", [*dict.fromkeys(["title", "text", "date", *usual])])
    order = order or _order_shown([row.get("date", "") for row in rows])
    for number, row in enumerate(rows, 1):
        if order and needs_order(written := row.get("date", "")):
            row["date"] = f"{parse_date(written, order)} {time_of_day(written) or ''}".strip()
        table.add(number, row)
    return table


def _order_shown(dates: list[str]) -> str | None:
    """Give the order of day and month if only one fits all the dates, as one program wrote them."""
    written = [date for date in dates if needs_order(date) or parse_date(date)]
    fitting = [
        order for order in ("mdy", "dmy") if all(parse_date(date, order) for date in written)
    ]
    has_long_years = all(parse_date(date) or not parse_date(date, "ymd") for date in written)
    return fitting[0] if len(fitting) == 1 and has_long_years else None
