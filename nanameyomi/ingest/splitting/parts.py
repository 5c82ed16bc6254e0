"""Takes each record apart into its headline, date, text and other fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from nanameyomi.ingest.columns import is_vague
from nanameyomi.ingest.dates import find_date, parse_date
from nanameyomi.ingest.lines import MAX_HEADLINE_SIZE, Line, joined
from nanameyomi.ingest.splitting.marks import (
    date_in,
    is_copyright,
    is_credit,
    is_rule,
    label_of,
    wording,
)
from nanameyomi.ingest.splitting.patterns import FIELD_CODES, Document, Pattern, role_of

_HEADLINE_STYLE = re.compile(r"^h[1-6]\b|headline|title|midashi|ttl", re.IGNORECASE)
_STYLE_BONUS = 3  # a line that the markup calls a headline beats a far longer one
_PLACE_BONUS = 1.2  # a line that is always in one place beats whichever is longest
_MIN_LABEL_SHARE = 0.5  # a rarer word before a colon may be a part of a headline or of the text
_PHRASE = re.compile("[をで]")  # in a label, these make an instruction and not a field's name
_DECORATION = re.compile(r"^(#+ |[■□◆◇●○◎▼▽★☆]+|\d+[.．)）](?!\d))\s*")
_FIGURE = re.compile(r"[\d\W]*(\d ?[^\W\d]{1,2}|\d \w+)?")  # such as "16頁" or "877 words"
_TAG = re.compile(r"</?(p|br|div|a|img|span|b|strong|ul|h[1-6])\b[^<>]*>", re.IGNORECASE)

Slot = tuple[str, bool, int | None]  # a style, whether it follows the date, and a place among those


@dataclass
class _Record:
    """A record's lines, sorted by what they are."""

    body: list[Line]
    head: list[Line] = field(default_factory=list)  # the lines above the body that have no label
    foot: list[Line] = field(default_factory=list)
    labelled: dict[str, str] = field(default_factory=dict)
    date: str = ""
    n_above_date: int = 0


def to_rows(document: Document, pattern: Pattern, spans: list[range]) -> list[dict[str, str]]:
    """Make a row of each record. A line with no label is named by its place beside the date."""
    reader = _RecordReader(document, pattern, spans)
    records = [*map(reader.read, spans)]
    repeats = Counter(
        text for record in records for text in {line.text for line in record.head + record.foot}
    )
    n_values = Counter(item for record in records for item in record.labelled.items())
    headlines = _headlines(records, repeats)
    rows = []
    titles = _undecorated([" ".join(line.text.strip() for line in lines) for lines in headlines])
    for record, headline, title in zip(records, headlines, titles, strict=True):
        if headline and record.body and headline[0] is record.body[0]:
            del record.body[0]
        # What every record says is a button or a notice, but beside the date it is the source.
        kept = [
            (place < record.n_above_date, line.text.strip())
            for place, line in enumerate(record.head)
            if line not in headline and not reader.is_count(line)
            if repeats[line.text] < len(records) or place - record.n_above_date in (-1, 0)
        ]
        above = [text for is_above, text in kept if is_above]
        numbers = [*range(-len(above), 0), *range(1, len(kept) - len(above) + 1)]
        row = {
            "title": title,
            "text": _text(record.body),
            "date": record.date,
            **{f"line {number:+}": text for number, (_, text) in zip(numbers, kept, strict=True)},
            "footer": joined(line for line in record.foot if repeats[line.text] < len(records)),
        }
        for label, value in record.labelled.items():
            role = role_of(label)
            if role == "title" and label == _label_for("title", record):
                row["title"] = value
            # A download numbers its articles from 1 each time, so that number is no id.
            elif not (role == "id" and value.isdigit()) and value != record.date:
                is_button = n_values[label, value] == len(records) and _PHRASE.search(label)
                row.setdefault(label, "" if is_button else value)
        rows.append({column: value for column, value in row.items() if value})
    return rows


def _text(body: list[Line]) -> str:
    text = joined(body)
    if not _TAG.search(text) or body[0].style:
        return text
    from nanameyomi.ingest.markup import markup_to_text

    # Blog exports hold HTML in which a line end is a break too.
    return markup_to_text(text.replace("\n", "<br>"))


def _label_for(role: str, record: _Record) -> str | None:
    """Find the label of a role. "Subject" below the text lists topics, so the first one counts."""
    labels = [label for label in record.labelled if role_of(label) == role]
    return next((label for label in labels if label.lower() != "subject" or not record.head), None)


class _RecordReader:
    """Knows the form that a file's records share, and sorts the lines of one record by it."""

    def __init__(self, document: Document, pattern: Pattern, spans: list[range]) -> None:
        self._lines = lines = document.lines
        self._labels = Counter(
            label for span in spans for label in {label_of(lines[place])[0] for place in span}
        )
        self._min_count = max(2, _MIN_LABEL_SHARE * len(spans))
        span_of = {place: span for span in spans for place in span}
        self._above: set[int] = set()  # the places of the form's lines above the text
        self._below: set[int] = set()
        self._counts: set[str] = set()
        for mark, all_places in pattern.form.items():
            places = [place for place in all_places if place in span_of]
            sides = [
                (document.prose(span_of[at].start, at), document.prose(at + 1, span_of[at].stop))
                for at in places
            ]
            is_label = mark.endswith(":") or mark in FIELD_CODES
            is_inside = 2 * sum(map(all, sides)) > len(sides) and not is_label
            is_text = 2 * sum(lines[at].is_prose for at in places) > len(places)
            if is_inside or (is_text and mark == pattern.mark and not role_of(mark)):
                continue
            is_below = 2 * sum(before > after for before, after in sides) > len(sides)
            (self._below if is_below and role_of(mark) != "text" else self._above).update(places)
            if not mark.startswith("<") and places and document.is_numbered(places):
                self._counts.add(mark)
        self._form = self._above | self._below

    def is_count(self, line: Line) -> bool:
        return wording(line.text) in self._counts

    def read(self, span: range) -> _Record:
        if (opening := next((at for at in span if self._names_text(at)), None)) is not None:
            head, body, foot = self._around_label(span, opening)
        else:
            head, body, foot = self._around_prose(span)
        record = _Record(body)
        record.head = self._take_labelled(head, record.labelled)
        record.foot = self._take_labelled(foot, record.labelled, has_headline=False)
        record.foot = [line for line in record.foot if not line.is_link]
        _take_date(record)
        return record

    def _names_text(self, place: int) -> bool:
        """Tell whether a line of the form is a label such as "BODY:" or "本文"."""
        name = label_of(self._lines[place])[0] or self._lines[place].text
        return place in self._form and role_of(name) == "text" and not _is_numbering(name)

    def _around_label(self, span: range, opening: int) -> tuple[list[Line], list[Line], list[Line]]:
        """Part a record whose text has a label. The text runs up to the form's next label."""
        lines, body, foot = self._lines, list[Line](), list[Line]()
        word = (label_of(lines[opening])[0] or lines[opening].text).casefold()
        is_text = True
        for place in range(opening, span.stop):
            line, (label, value) = lines[place], label_of(lines[place])
            is_field = place in self._form or is_rule(lines[place - 1])
            if label and is_field and is_text and body and is_rule(body[-1]):
                body.pop()
            if self._names_text(place) or (is_field and label.casefold().endswith(word)):
                # A blog's text goes on under "EXTENDED BODY:".
                is_text = True
                body += [replace(line, text=value, follows_cell=False)] * bool(label and value)
                continue
            is_text &= not (label and is_field and (label.isupper() or place in self._form))
            (body if is_text else foot).append(line)
        below = {id(lines[place]) for place in span if place in self._below}
        stop = self._end_of_text(body, below)
        return [*lines[span.start : opening]], body[:stop], body[stop:] + foot

    def _end_of_text(self, body: Sequence[Line], of_form: Container[int] = ()) -> int:
        """Find where the fields below a text begin. `of_form` has the ids of the form's lines."""
        stop, is_in_fields = len(body), False
        while stop:
            line = body[stop - 1]
            label = label_of(line)[0]
            is_listed = is_in_fields and label and label.isascii() and not line.has_sentence
            is_in_fields = bool(self._is_field(line) or is_listed)
            is_of_form = id(line) in of_form and not _TAG.search(line.text)
            if not (is_in_fields or is_of_form or is_rule(line)):
                break
            stop -= 1
        return stop

    def _around_prose(self, span: range) -> tuple[list[Line], list[Line], list[Line]]:
        """Part a record by where its running text lies between the form's lines."""
        lines, start, size = self._lines, span.start, 0
        for place in span:
            if place in self._above:
                start = place + 1
            elif not self._is_field(lines[place]):
                size += lines[place].size * lines[place].is_prose
            if size > MAX_HEADLINE_SIZE:
                break
        while start < span.stop and (self._is_field(lines[start]) or is_rule(lines[start])):
            start += 1
        stop, is_below, is_in_field = start, False, False
        for place in range(start, span.stop):
            line = lines[place]
            is_below |= place in self._below
            is_in_field = is_below and (bool(label_of(line)[0]) or (is_in_field and not line.gap))
            if place in self._below or is_in_field or is_copyright(line):
                continue
            if not is_below or line.is_prose:
                stop, is_below = place + 1, False
        stop = start + self._end_of_text(lines[start:stop])
        return [*lines[span.start : start]], [*lines[start:stop]], [*lines[stop : span.stop]]

    def _is_field(self, line: Line) -> bool:
        """Tell whether a line at the edge of the text is a field, though few records have it."""
        label, value = label_of(line)
        if line.label or is_copyright(line):
            return not line.is_prose or is_copyright(line)
        is_usual = self._labels[label] >= self._min_count or (label.isascii() and label.isupper())
        return bool(label) and not line.is_prose and (is_usual or find_date(value) == value)

    def _take_labelled(
        self, lines: list[Line], labelled: dict[str, str], *, has_headline: bool = True
    ) -> list[Line]:
        """Put the labelled lines' values in `labelled`, and return the other lines.

        A headline may have a colon too, so above the text a rare label counts only after another.
        """
        others: list[Line] = []
        last = waiting = ""
        is_all_labelled = all(label_of(line)[0] or is_rule(line) for line in lines)
        for line in lines:
            label, value = label_of(line)
            is_usual = self._labels[label] >= self._min_count or line.label or role_of(label)
            is_likely = (last and label.isascii()) or (
                label.isupper() and (others[1:] or is_all_labelled)
            )
            if is_rule(line) or is_copyright(line):
                last = waiting = ""
            elif label and (is_usual or is_likely or not has_headline):
                last, waiting = label, "" if value else label
                if value:
                    labelled.setdefault(label, value.strip())
            elif role_of(line.text) in ("title", "date"):
                waiting = line.text
            elif waiting and (role_of(waiting) or not line.gap):
                labelled.setdefault(waiting, line.text.strip())
                waiting = ""
            else:
                others.append(line)
                last = ""
        return others


def _is_numbering(name: str) -> bool:
    """Tell whether a name such as "記事 1" or "Article" may head a record and not its text."""
    return is_vague(name) and name not in ("内容", "contents")


def _take_date(record: _Record) -> None:
    """Find the record's date: under a date's label, else in a line, else under any label."""
    stated = record.labelled.get(_label_for("date", record) or "", "")
    if date := find_date(stated) or (parse_date(stated) and stated):
        record.date = date
        return
    for lines in (record.head, record.foot):
        dated = [(place, date) for place, line in enumerate(lines) if (date := date_in(line))]
        if dated:
            dated = [one for one in dated if is_credit(lines[one[0]])] or dated
            # Of several, a headline that mentions a date has the most other text.
            place, record.date = min(dated, key=lambda one: lines[one[0]].size - len(one[1]))
            before, _, after = lines[place].text.partition(record.date)
            above, below = _cells(before, lines[place]), _cells(after, lines[place])
            lines[place : place + 1] = above + below
            record.n_above_date = place + len(above) if lines is record.head else len(record.head)
            return
    record.date = next(filter(None, map(find_date, record.labelled.values())), stated)


def _cells(text: str, line: Line) -> list[Line]:
    """Part what stands beside a date, which may be a table's row that was pasted as text."""
    text = re.sub(r"[(（\[]\s*$|^([^(（\[]*)[)）\]]\s*$", r"\1", text)
    cells = (cell.strip(" \u3000,、/|") for cell in re.split(r"\t| {2,}| \| ", text))
    return [replace(line, text=cell, style="dated", time="") for cell in cells if cell]


def _undecorated(titles: list[str]) -> list[str]:
    """Take off a bullet or a number that every headline begins with."""
    is_on_all = all(_DECORATION.match(title) for title in titles if title)
    return [_DECORATION.sub("", title) for title in titles] if is_on_all else titles


def _headlines(records: list[_Record], repeats: Counter[str]) -> list[list[Line]]:
    """Choose the place in the form whose lines say the most that no other record says.

    A source's or an edition's name recurs, and a page number is short.
    """
    slots: dict[Slot, dict[int, Line]] = defaultdict(dict)
    for number, record in enumerate(records):
        if not _label_for("title", record):
            for slot, line in _slots(record, repeats):
                slots[slot][number] = line

    def score(slot: Slot) -> float:
        size = sum({wording(line.text): line.size for line in slots[slot].values()}.values())
        style, _, place = slot
        bonus = _STYLE_BONUS if _HEADLINE_STYLE.search(style) else 1
        # The text's own first line is a headline only if nothing above it could be one.
        discount = {"opening": 0.5, "dated": 0.5}.get(style, 1)
        is_rare = 2 * len(slots[slot]) < len(records)
        return size * bonus * discount * (1 if place is None else _PLACE_BONUS) * (not is_rare)

    wordings = Counter(wording(line.text) for record in records for line in record.head)
    of_form = {text for text, count in wordings.items() if 2 * count > max(len(records), 2)}
    best = max(slots, key=score, default=None)
    chosen = slots[best] if best and score(best) else {}
    return [
        _with_its_block(chosen[number], record, of_form) if number in chosen else []
        for number, record in enumerate(records)
    ]


def _slots(record: _Record, repeats: Counter[str]) -> Iterator[tuple[Slot, Line]]:
    """Yield each line that may be a headline, under every way of telling where it stands."""
    groups = defaultdict(list)
    for place, line in enumerate(record.head):
        if not _FIGURE.fullmatch(line.text):
            groups[line.style, place >= record.n_above_date].append(line)
    for (style, is_after), lines in groups.items():
        for place, line in enumerate(lines):
            yield (style, is_after, place), line
            yield (style, is_after, place - len(lines)), line
        yield (style, is_after, None), max(lines, key=lambda line: line.size / repeats[line.text])
    if len(record.body) > 1 and not record.body[0].is_prose:
        yield ("opening", True, 0), record.body[0]


def _with_its_block(headline: Line, record: _Record, of_form: set[str]) -> list[Line]:
    """Add the further lines of a headline, if gaps set them off together from all the others."""
    lines: Sequence[Line] = record.head
    place = next((at for at, line in enumerate(lines) if line is headline), None)
    if place is None:
        return [headline]
    while place and not lines[place].gap and lines[place - 1].style == headline.style:
        place -= 1
    rest = takewhile(lambda line: not line.gap and line.style == headline.style, lines[place + 1 :])
    block = [lines[place], *rest]
    is_parted_by_date = place < record.n_above_date <= place + len(block) and not headline.style
    if not block[0].gap or is_parted_by_date:
        return [headline]
    return [line for line in block if line is headline or wording(line.text) not in of_form]
