"""Finds the form that a file repeats for each of its records, and cuts the file by it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median_low

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.lines import CENTRED, MAX_HEADLINE_SIZE, Line
from nanameyomi.ingest.splitting.marks import COPYRIGHT, DATE, date_in, find_marks, is_rule, wording

_MAX_MARKS = 120  # only the commonest are compared with each other, which takes quadratic time
_MIN_REGULAR_SHARE = 0.7  # a mark belongs to the form if so many records have it exactly once
_MIN_PROSE_SHARE = 0.5  # a table of contents repeats a form too, but its entries have no text
_GAP_PENALTY = 3  # without it, a stray date would win by adding a record that lacks the form
_MAX_LEAD = 8  # a record begins at most this many lines before its first mark
MAX_COVER_PROSE = 400  # bytes; a download's cover or footer may have a notice, but no article
# Databases label with these codes the headline, the day, the lead paragraph and the further text.
FIELD_CODES = {"HD": "title", "PD": "date", "LP": "text", "TD": "text"}


@dataclass(frozen=True)
class Pattern:
    """A mark that each record has once, with the others that keep step with it."""

    mark: str
    places: list[int]
    form: dict[str, list[int]]  # the places of all such marks, apart from those of running text
    score: int  # the lines that the form accounts for, less those that records lack


class Document:
    """A file's lines, with what is needed to look for records in them."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.marks = find_marks(lines)
        self._prose_before = [0, *accumulate(line.size * line.is_prose for line in lines)]
        common = sorted(self.marks, key=lambda mark: -len(self.marks[mark]))[:_MAX_MARKS]
        sizes, prose = Counter[str](), Counter[str]()
        for line in lines:
            sizes[f"<{line.style}>"] += line.size
            prose[f"<{line.style}>"] += line.size * line.is_prose
        self._form_marks = [
            mark for mark in common if 2 * prose[mark] <= sizes[mark] and not self._opens_text(mark)
        ]

    def _opens_text(self, mark: str) -> bool:
        """Tell whether a mark, such as a speaker's name, is a part of the running text."""
        places = self.marks[mark]
        is_prose = 2 * sum(self.lines[place].is_prose for place in places) > len(places)
        # A sentence that comes word for word is a notice, unless it is all that the records say.
        is_notice = len({self.lines[place].text for place in places}) == 1 and (
            2 * len(places) * self.lines[places[0]].size < self.prose()
        )
        return is_prose and not (is_notice or mark == COPYRIGHT or role_of(mark))

    def prose(self, start: int = 0, stop: int = -1) -> int:
        """Measure the running text in a range of lines, by default up to the end."""
        return self._prose_before[stop] - self._prose_before[start]

    def pattern(self, mark: str, places: list[int]) -> Pattern:
        form, explained, unmet = {mark: places}, {*places}, {}
        for other in self._form_marks:
            found = self.marks[other]
            if _MIN_REGULAR_SHARE <= len(found) / len(places) <= 1 / _MIN_REGULAR_SHARE:
                # What precedes the first occurrence is taken together with what follows the last.
                records = [(bisect_right(places, place) - 1) % len(places) for place in found]
                counts = Counter(records)
                once = [
                    at for at, record in zip(found, records, strict=True) if counts[record] == 1
                ]
                if len(once) >= _MIN_REGULAR_SHARE * len(places):
                    form[other] = found
                    explained.update(once)
                    unmet[found[0]] = min(_GAP_PENALTY * (len(places) - len(once)), len(once))
        return Pattern(mark, places, form, len(explained) - sum(unmet.values()))

    def patterns(self) -> list[Pattern]:
        """List the patterns that part the running text, with the likeliest first."""
        found = []
        for mark in self._form_marks:
            places = self.marks[mark]
            n_with_prose = sum(self.prose(*span) > 0 for span in pairwise(places))
            if role_of(mark) == "text" or n_with_prose >= _MIN_PROSE_SHARE * (len(places) - 1):
                found.append(self.pattern(mark, places))
        return sorted(found, key=lambda one: (-one.score, -len(one.places), self._obscurity(one)))

    def _obscurity(self, pattern: Pattern) -> tuple[int, int]:
        """Rank the marks of one form by how plainly they would tell a user what parts the file."""
        mark = pattern.mark
        is_worded = not mark.startswith("<") and re.search(r"[^\W\d]", mark)
        merits = [is_worded and self.is_numbered(pattern.places), mark.endswith(":"), mark == DATE]
        return [*map(bool, merits), bool(is_worded), True].index(True), pattern.places[0]

    def is_closing(self, places: list[int]) -> bool:
        """Tell whether a mark comes after its record's text, as the two ends of the file show."""
        return self.prose(0, places[0]) > self.prose(places[-1])

    def cut(self, pattern: Pattern) -> list[range]:
        """Give the lines of each record. Those before the first and after the last are in none."""
        closing = {mark for mark, places in pattern.form.items() if self.is_closing(places)}
        closers = sorted({place for mark in closing for place in pattern.form[mark]})
        peers = [
            places
            for mark, places in pattern.form.items()
            if mark not in closing and len(places) == len(pattern.places)
        ]
        if not peers:
            return self._cut_after(pattern.places, {*closers})
        starts = self._starts(min(peers), closers)
        spans = [range(*span) for span in pairwise([*starts, len(self.lines)])]
        inner = max((self.lines[at].gap for span in spans[:-1] for at in span[1:]), default=0)
        # The last record ends where the file has a wider gap than any other record has inside it.
        ends = (
            place
            for place in range(max(pattern.places[-1], starts[-1]) + 1, len(self.lines))
            if self.lines[place].gap > inner and self.prose(starts[-1], place)
            if self.prose(place) <= MAX_COVER_PROSE * bool(self.lines[place].style)
        )
        return [*spans[:-1], range(starts[-1], next(ends, len(self.lines)))]

    def _cut_after(self, places: list[int], closers: set[int]) -> list[range]:
        stops = []
        for place, limit in pairwise([*places, len(self.lines)]):
            rest = (at for at in range(place + 1, limit) if at not in closers)
            stops.append(next(rest, limit))
        return [range(*span) for span in pairwise([0, *stops])]

    def _starts(self, openers: list[int], closers: list[int]) -> list[int]:
        """Find where records begin, which may be some lines above their first mark.

        A headline above a date has no mark. Such lines lie between the mark and the last sentence
        or closing mark before it, and the record begins at the widest gap there.
        """
        rooms = []
        for previous, place in pairwise([-1, *openers]):
            closer = closers[at - 1] if (at := bisect_left(closers, place)) else -1
            floor = start = max(previous + 1, closer + 1, place - _MAX_LEAD)
            if floor != closer + 1 or self.prose(floor, place) > MAX_HEADLINE_SIZE:
                prose = (at + 1 for at in range(floor, place) if self.lines[at].is_prose)
                start = max(prose, default=floor)
            rooms.append(place - start)
        is_first_line = self.is_numbered(openers) or is_rule(self.lines[openers[0]])
        usual = 0 if is_first_line else min(rooms[0], sorted(rooms)[len(rooms) // 4])

        def lead(place: int, room: int) -> int:
            # A headline may have a full stop, and then only the gap above it shows what it is.
            if room < usual <= place and self.prose(place - usual, place) <= MAX_HEADLINE_SIZE:
                first, *rest = (line.gap for line in self.lines[place - usual : place + 1])
                room = usual if first > max(rest) else room
            return max(
                range(min(room, place) + 1),
                key=lambda n: (n == place or self.lines[place - n].gap, -abs(n - usual)),
            )

        if is_first_line and self.lines[openers[0]].style in ("", CENTRED):
            return openers
        leads = [*map(lead, openers[1:], rooms[1:])]
        first = min(rooms[0], max(leads, default=usual))
        if first < openers[0]:
            first = lead(openers[0], first) if leads and min(leads) < first else first
        return [place - n for place, n in zip(openers, [first, *leads], strict=True)]

    def is_numbered(self, places: list[int]) -> bool:
        """Tell whether the lines count up, as "1 of 74" and "2 of 74" do."""
        texts = [self.lines[place].text for place in places]
        numbers = [int(found[0]) for text in texts if (found := re.search(r"\d{1,9}", text))]
        steps = [after - before for before, after in pairwise(numbers)]
        is_dated = date_in(self.lines[places[0]])
        return len(numbers) == len(places) > 1 and median_low(steps) == 1 and not is_dated

    def example(self, pattern: Pattern) -> str:
        """Spell a pattern's mark as the user sees it: "1 of 74", and not "0 of 0"."""
        text = self.lines[pattern.places[0]].text.strip()
        return text if wording(text) == pattern.mark else pattern.mark

    def n_worded_marks(self, pattern: Pattern) -> int:
        """Count the form's labels and fixed wordings, which say more than a style or a date."""
        return sum(
            not mark.startswith("<") and not self.lines[places[0]].is_link
            for mark, places in pattern.form.items()
        )


def role_of(label: str) -> str | None:
    """Give the role that a label or mark names, such as "text" for "BODY:"."""
    if label.startswith("<"):
        return None
    if coded := FIELD_CODES.get(label.rstrip(":")):
        return coded
    return next((role for role, name in named_columns([label]).items() if name), None)
