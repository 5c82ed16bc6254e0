"""Decides whether a document is one article or many, and tells the receipt which it was."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from nanameyomi.ingest.dates import needs_order, parse_date, time_of_day
from nanameyomi.ingest.lines import MAX_HEADLINE_SIZE, Line, joined, plain_lines, unwrapped
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.splitting.headings import article_level, rows_under_headings
from nanameyomi.ingest.splitting.marks import (
    BLANK_LINE,
    DATE,
    EACH_LINE,
    HEADLINE,
    PAGE,
    date_in,
    is_credit,
    is_rule,
    name_of_mark,
    places_of,
)
from nanameyomi.ingest.splitting.parts import to_rows
from nanameyomi.ingest.splitting.patterns import MAX_COVER_PROSE, Document, Pattern, role_of
from nanameyomi.ingest.splitting.tagged import tagged_rows
from nanameyomi.ingest.splitting.unmarked import (
    has_article_a_page,
    is_headed,
    likely_mark,
    parts_at,
)
from nanameyomi.ingest.tables import InputTable

_N_CHOICES = 5  # the patterns that are offered, each with another number of articles
_MIN_FILLED_SHARE = 0.7  # of the records, for the file to be said to give dates or headlines
_MAX_COVER_SHARE = 0.03  # of a long file's running text
_MAX_BLOG_FIELDS = 50  # lines above the text of an entry
_MIN_PARTS = 3  # with fewer, a date or a rule that comes again may be chance
_MIN_PART_SIZE = 100  # bytes of running text; smaller parts are the items of a list

_MIN_CHOICE_SCORE = 0.1  # of the best pattern's; a lower one comes from lines that recur by chance
_ONE_OF_SO_MANY = re.compile(r"0 ?(of|von|de|sur|/|件中) ?0")
# Only a mail with several bullets, rules or dates above sentences is worth a closer look.
_DIGEST_LINE = re.compile(
    r"^(?:[■□◆◇●○◎▼▽★☆【━─=＝-]|\d+[./．年)])[^\n。]*(?:\n.*){1,3}?[。.]$", re.MULTILINE
)

Rows = list[dict[str, str]]


@dataclass(frozen=True)
class _Cut:
    """The articles that a document was cut into, and the mark by which that was done."""

    mark: str
    rows: Rows
    n_lines_left_out: int = 0


def split_document(whole: InputTable, options: ReadOptions, receipt: Receipt) -> InputTable:
    """Look for articles in the text that a reader gave as one."""
    # A file that gives an article's date or author has said that it is one.
    if whole.unit != "file" or options.as_given or {"date", "author"} & whole.rows[0].keys():
        return whole
    (row,) = whole.rows
    lines = plain_lines(f"{row.get('title', '')}\n{whole.labelled_text or row['text']}")
    if options.split_at is None and (rows := tagged_rows(lines)):
        receipt.note("split", file=whole.file, n_articles=len(rows), mark=lines[0].text[:4])
        return _to_table(whole.file, rows, options.date_order)
    if lines and lines[0].heading_level:
        whole = replace(whole, rows=[row | {"title": lines[0].text, "text": joined(lines[1:])}])
    lines = unwrapped(lines)
    lines = [
        replace(line, style="h1", gap=line.gap + 1) if line.text in whole.headlines else line
        for line in lines
    ]
    has_tags = not whole.headlines
    return split_lines(
        whole.file, lines, lambda: whole, options, receipt, has_heading_tags=has_tags
    )


def split_message(
    table: InputTable, text: str, options: ReadOptions, receipt: Receipt
) -> Rows | None:
    """Cut a mail's text only as told, since the mails that it quotes repeat a form too.

    If it stays whole but looks like a digest, the receipt says so and the table offers the cut.
    """
    if options.as_given or options.split_at == "":
        return None
    if not options.split_at and len(_DIGEST_LINE.findall(text)) < _MIN_PARTS:
        return None
    document = Document(plain_lines(text))
    if options.split_at and (cut := _cut_as_told(document, options.split_at)):
        receipt.note(
            "split", file=table.file, n_articles=len(cut.rows), mark=name_of_mark(cut.mark)
        )
        return cut.rows
    if doubt := _mark_of_parts(document, document.patterns()) or likely_mark(document.lines):
        mark, n_times = doubt
        receipt.note("not_split", file=table.file, mark=name_of_mark(mark), n_times=n_times)
        table.split_choices = (table.split_choices or {}) | {mark: n_times}
    return None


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
    document = Document(_without_headers(lines))
    patterns, is_blog = document.patterns(), _is_movable_type(lines)
    cut = _cut_as_told(document, options.split_at) if options.split_at else None
    if options.split_at and not cut:
        receipt.note("no_such_mark", file=file, mark=options.split_at)
    doubt = None
    if not (cut or is_said_to_be_one or options.split_at == ""):
        if has_heading_tags and (level := article_level(document.lines)):
            cut = _Cut(f"<h{level}>", rows_under_headings(document.lines, level))
        elif is_blog:
            cut = _Cut("BODY:", _blog_entries(document))
        else:
            cut = (_cut_if_sure(document, patterns[0]) if patterns else None) or _pages(document)
        if not cut:
            doubt = _mark_of_parts(document, patterns) or likely_mark(document.lines)
    # Some blogs declare every page an article, even one that has a month's entries.
    is_undecided = is_said_to_be_one and options.split_at is None
    if (
        is_undecided
        and _may_be_entries(document, patterns)
        and (parts := _cut_if_sure(document, patterns[0]))
    ):
        doubt = parts.mark, len(parts.rows)
    choices = _choices(document, patterns)
    if doubt:
        receipt.note("not_split", file=file, mark=name_of_mark(doubt[0]), n_times=doubt[1])
        choices.setdefault(*doubt)
    if not cut:
        return replace(read_whole(), split_choices=choices)
    receipt.note("split", file=file, n_articles=len(cut.rows), mark=name_of_mark(cut.mark))
    if cut.n_lines_left_out:
        receipt.note("outside_articles", file=file, n_lines=cut.n_lines_left_out)
    # Movable Type's format, which most blogs export, is defined with the month first.
    table = _to_table(file, cut.rows, options.date_order or ("mdy" if is_blog else None))
    return replace(table, split_choices=choices | {cut.mark: len(cut.rows)})


def _pages(document: Document) -> _Cut | None:
    return _cut_as_told(document, PAGE) if has_article_a_page(document.lines) else None


def _may_be_entries(document: Document, patterns: list[Pattern]) -> bool:
    """Rule out, without a costly cut, a page that has no dated form or has a text above it."""
    if not patterns or DATE not in patterns[0].form:
        return False
    return document.prose(0, patterns[0].places[0]) <= MAX_COVER_PROSE


def _without_headers(lines: Sequence[Line]) -> list[Line]:
    """Drop the cells that label others. One that heads a single cell, as a date may, is content."""
    counts = Counter(line.label for line in lines)
    names = {label for label, n in counts.items() if n > 1 and not date_in(Line(label))}
    return [
        replace(line, label="") if line.label and line.label not in names else line
        for line in lines
        if not (line.is_label and line.text.rstrip(":：") in names)
    ]


def _cut_if_sure(document: Document, pattern: Pattern) -> _Cut | None:
    """Cut by the pattern if its records are clearly articles, and not the sections of one."""
    spans = document.cut(pattern)
    is_ruled = is_rule(document.lines[pattern.places[0]]) and len(pattern.form) == 1
    cut = _cut_into(document, pattern, _with_ends(document, spans) if is_ruled else spans)
    rows = cut.rows
    has_headlines, has_texts = (
        sum(role in row for row in rows) >= _MIN_FILLED_SHARE * len(rows)
        for role in ("title", "text")
    )
    if is_ruled:
        is_each_whole = all({"title", "text"} <= row.keys() for row in rows)
        return cut if is_each_whole and len(rows) >= _MIN_PARTS else None
    outside = [*document.lines[: spans[0].start], *document.lines[spans[-1].stop :]]
    cover = sum(line.size for line in outside if line.has_sentence)
    roles = {*map(role_of, pattern.form)}
    counters = [mark for mark, places in pattern.form.items() if document.is_numbered(places)]
    sides = [_side_of_date(document, *record) for record in zip(spans, rows, strict=True)]
    # An article that ends with a list of dated items has its own text on the wrong side.
    side = sides[0] if sides.count(sides[0]) >= _MIN_FILLED_SHARE * len(rows) else None
    has_dated_form = document.n_worded_marks(pattern) > 1 and (
        side == "above" or (side and counters and has_headlines)
    )
    if {"title", "text"} <= roles or has_dated_form or any(map(_ONE_OF_SO_MANY.search, counters)):
        is_sure = cover <= max(MAX_COVER_PROSE, _MAX_COVER_SHARE * document.prose())
    else:
        are_credits = all(is_credit(document.lines[place]) for place in pattern.places)
        has_form = len(pattern.form) > 1 or are_credits
        is_repeated = len(rows) >= _MIN_PARTS or (side == "above" and has_form)
        # Text above parts that have only dates and headings makes them a timeline within it.
        has_lead = document.prose(0, spans[0].start) > _MIN_PART_SIZE or cover > MAX_COVER_PROSE
        is_sure = bool(side or "title" in roles) and has_headlines and is_repeated and not has_lead
    return cut if is_sure and has_texts else None


def _cut_into(document: Document, pattern: Pattern, spans: list[range]) -> _Cut:
    n_left_out = len(document.lines) - sum(map(len, spans))
    return _Cut(document.example(pattern), to_rows(document, pattern, spans), n_left_out)


def _with_ends(document: Document, spans: list[range]) -> list[range]:
    """Make records also of any running text before the first record and after the last."""
    before, after = range(spans[0].start), range(spans[-1].stop, len(document.lines))
    first, last = (
        [span] * any(document.lines[place].has_sentence for place in span)
        for span in (before, after)
    )
    return [*first, *filter(None, spans), *last]


def _side_of_date(document: Document, span: range, row: dict[str, str]) -> str | None:
    """Tell whether a record's date is "above" or "below" its text, if it has one at an edge."""
    lines = document.lines
    dated = (at for at in span if "date" in row and row["date"] in lines[at].text + lines[at].time)
    if (place := next(dated, None)) is None:
        return None
    before, after = document.prose(span.start, place), document.prose(place + 1, span.stop)
    return "above" if before <= min(after, MAX_HEADLINE_SIZE) else None if after else "below"


def _is_movable_type(lines: Sequence[Line]) -> bool:
    opening = [line.text for line in lines[:_MAX_BLOG_FIELDS]]
    return ("-----", "BODY:") in pairwise(opening)


def _blog_entries(document: Document) -> Rows:
    """Cut an export at the rule that ends each entry, even if there is only one entry."""
    document = Document([*_without_replies(document.lines)])
    texts = [line.text for line in document.lines]
    ends = [place + 1 for place, text in enumerate(texts) if text == "--------"]
    spans = [range(*span) for span in pairwise([0, *ends, len(texts)])]
    bodies = [place for place, text in enumerate(texts) if text == "BODY:"]
    return to_rows(document, Pattern("BODY:", bodies, {"BODY:": bodies}, 0), [*filter(None, spans)])


def _without_replies(lines: Sequence[Line]) -> Iterator[Line]:
    """Leave out comments and trackbacks, whose authors and addresses are not the entry's own."""
    is_reply = False
    for before, line in pairwise([Line("-----"), *lines]):
        if before.text == "-----" or line.text == "--------":
            is_reply = line.text in ("COMMENT:", "PING:")
        if not is_reply:
            yield line


def _cut_as_told(document: Document, mark: str) -> _Cut | None:
    """Cut at the user's mark, if the file has it."""
    lines = document.lines
    if not (places := places_of(mark, lines, document.marks)):
        return None
    if mark in (EACH_LINE, BLANK_LINE, PAGE, HEADLINE):
        rows = [
            {"title": part[0].text.strip(), "text": joined(part[1:])}
            if is_headed(part)
            else {"text": joined(part)}
            for part in parts_at(lines, places)
        ]
        return _Cut(mark, rows)
    if heading := re.fullmatch("<[hH]([1-6])>", mark):
        return _Cut(mark, rows_under_headings(lines, int(heading[1])))
    pattern = document.pattern(mark, places)
    return _cut_into(document, pattern, _with_ends(document, document.cut(pattern)))


def _choices(document: Document, patterns: list[Pattern]) -> dict[str, int]:
    """Give the marks to offer, each with the number of times that the file has it."""
    by_count: dict[int, str] = {}
    for pattern in patterns:
        if pattern.score >= _MIN_CHOICE_SCORE * patterns[0].score:
            by_count.setdefault(len(pattern.places), document.example(pattern))
    return {mark: count for count, mark in [*by_count.items()][:_N_CHOICES]}


def _mark_of_parts(document: Document, patterns: list[Pattern]) -> tuple[str, int] | None:
    """Give a mark, and how often it comes, whose parts may be articles though that is not sure."""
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
            return document.example(pattern), len(places)
    return None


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
