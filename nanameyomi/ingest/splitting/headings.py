"""Cuts a document at its headings of one level. Those of higher levels become columns."""

from collections.abc import Sequence

from nanameyomi.ingest.lines import Line, joined
from nanameyomi.ingest.splitting.marks import date_in

_MIN_COVERED_SHARE = 0.9  # a level that leaves more of the text outside is that of subheadings


def article_level(lines: Sequence[Line]) -> int:
    """Give the deepest level whose headings have nearly all the text under them, or 0."""
    total = sum(line.size for line in lines if not line.heading_level)
    levels = [line.heading_level for line in lines]
    for level in sorted({*levels} - {0}, reverse=True):
        covered, is_under = 0, False
        for line, its_level in zip(lines, levels, strict=True):
            is_under = its_level == level if 0 < its_level <= level else is_under
            covered += line.size * (is_under and not its_level)
        if levels.count(level) > 1 and covered >= _MIN_COVERED_SHARE * total:
            return level
    return 0


def rows_under_headings(lines: Sequence[Line], level: int) -> list[dict[str, str]]:
    """Make a row of each heading of this level, and of any text that stands under none."""
    sections: list[tuple[dict[int, Line], list[Line]]] = [({}, [])]
    for line in lines:
        if 0 < line.heading_level <= level:
            above = {n: other for n, other in sections[-1][0].items() if n < line.heading_level}
            sections.append((above | {line.heading_level: line}, []))
        else:
            sections[-1][1].append(line)
    return [
        {
            "title": headings[level].text if level in headings else "",
            "text": joined(body),
            "date": next(filter(None, map(date_in, [*[*headings.values()][::-1], *body[:1]])), ""),
            **{f"h{n}": line.text for n, line in headings.items() if n < level},
        }
        for headings, body in sections
        if body or level in headings
    ]
