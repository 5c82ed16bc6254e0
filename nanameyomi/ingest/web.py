"""Reads a saved web page as its article alone, with the headline and date."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, groupby
from typing import Any

from nanameyomi.ingest.dates import find_date, parse_date
from nanameyomi.ingest.lines import Line, joined
from nanameyomi.ingest.markup import markup_lines, parse
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.splitting import split_lines
from nanameyomi.ingest.tables import InputTable, document

_AROUND = ("nav", "aside", "footer", "button", "select")
_LINKED_DATA = "//script[@type='application/ld+json']/text()"
_DESCRIBED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DESCRIBED_AS_ARTICLE = re.compile(r'"@type"\s*:\s*\[?\s*"\w*(Article|Posting)"')
_DATE_META = re.compile(
    r"publish(ed|_?date|_?time)|pub-?date|^(dc\w*\.)?date$|issued|release", re.I
)
_SITE_SUFFIX = re.compile(r"\s*[|｜][^|｜]*$")
_TITLE_SEPARATOR = re.compile(" [-–—] ")
_CLOCK = re.compile(r"\d\d?[:：時]\d\d")
_ADVERT = re.compile(
    r"\W*(広告|PR|ＰＲ|スポンサー(ド?リンク)?|ad(vertisement)?|sponsored( links?)?)\W*", re.I
)
_COMMENTS = "ancestor-or-self::*[contains(@class, 'comment') or contains(@id, 'comment')]"
_MASTHEAD = "(//header | //*[@id='header'])[.//a and not(ancestor::article or ancestor::main)]"
_LATE_IN_UTC = re.compile(r"T(1[5-9]|2[0-3]):[\d:.]+(Z|\+00:?00)$")
_MIN_DATED_LIST = 3  # so many like dates below the text are those of comments or other articles
_N_LINES_NEAR = 6  # a date is the article's if it stands this near to its headline or text
_MAX_DATE_LINE_REST = 20  # characters beside the date, in a line that says only when
_MIN_MATCHED_SHARE = 0.5  # of what trafilatura found, for the page's own lines to stand for it
_MIN_PART_LENGTH = 10  # a shorter line may be a part of the article's text by chance
_MAX_LINES_COMPARED = 3000  # on a longer page, trafilatura's second opinions take too long


def read_html(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    page = parse(options.text(source))
    lines = markup_lines(page, _AROUND)
    described = "".join(page.xpath(_LINKED_DATA))
    is_one = _meta(page, "og:type") == "article" or bool(_DESCRIBED_AS_ARTICLE.search(described))
    yield split_lines(
        source.name,
        lines,
        lambda: _read_article(source.name, page, lines, described),
        options,
        receipt,
        is_said_to_be_one=is_one,
    )


def _extract(page: Any, *, is_long: bool) -> str:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # for downloads, which are never made
        import trafilatura

    found = trafilatura.extract(page, fast=is_long, favor_precision=True, include_comments=False)
    return found or ""


def _read_article(name: str, page: Any, lines: list[Line], described: str) -> InputTable:
    """Let trafilatura find the article, and take its wording from the page's own lines.

    trafilatura's own text has the headline and date in it, and lacks some short paragraphs.
    """
    found = _extract(page, is_long=len(lines) > _MAX_LINES_COMPARED)
    places = _places_of(found, lines)
    n_matched = sum(len(_squeezed(lines[place].text)) for place in places)
    if n_matched < _MIN_MATCHED_SHARE * len(_squeezed(found)):
        added = [Line(text) for text in found.split("\n") if text.strip()]
        places = [*range(len(lines), len(lines) + len(added))]
        lines = lines + added
    places = places or [place for place, line in enumerate(lines) if not line.is_link]
    places = sorted({*places, *_live_entries(page, lines, places)})
    title, heading = _headline(page, lines, places)
    places = _trimmed(lines, [place for place in places if place not in heading], heading)
    return document(
        name,
        title=title,
        text=joined(
            lines[place]
            for place in _filled(lines, places)
            if not _ADVERT.fullmatch(lines[place].text)
        ),
        date=_date(page, described, _dates_shown(page, lines, heading, places)),
        url=next(iter(page.xpath("//link[@rel='canonical']/@href")), _meta(page, "og:url")).strip(),
        source=_meta(page, "og:site_name"),
    )


def _meta(page: Any, name: str) -> str:
    return str(next(iter(page.xpath("//meta[@property=$name]/@content", name=name)), "")).strip()


def _squeezed(text: str) -> str:
    """Keep only letters and digits, as trafilatura respaces text and marks up lists and tables."""
    return re.sub(r"[\W_]", "", text)


def _places_of(found: str, lines: list[Line]) -> list[int]:
    """Tell which of the page's lines trafilatura took for the article."""
    whole, parts = _squeezed(found), {*map(_squeezed, re.split("[\n|]", found))} - {""}
    squeezed = [_squeezed(line.text) for line in lines]
    is_telling = [len(line.text) >= _MIN_PART_LENGTH or line.is_prose for line in lines]
    # trafilatura may have taken a hidden word or a widget out of a paragraph, which keeps one end.
    altered = [part for part in parts - {*squeezed} if len(part) >= _MIN_PART_LENGTH]
    by_end = {end: part for part in altered for end in _ends(part)}
    for place, text in enumerate(squeezed if altered else ()):
        for part in filter(None, map(by_end.get, _ends(text))):
            if len(text) / 2 < len(part) < len(text):
                squeezed[place] = part
    matches = [
        (place, text)
        for place, text in enumerate(squeezed)
        if text in parts or (text and is_telling[place] and text in whole)
    ]
    # A page may repeat its lead in a teaser, so each text counts as often as it was found.
    counts, taken = Counter(text for _, text in matches), Counter[str]()
    limits = {text: whole.count(text) if n > 1 else 1 for text, n in counts.items()}
    styles = Counter(lines[place].style for place, _ in matches)
    places = []
    for place, text in sorted(matches, key=lambda match: -styles[lines[match[0]].style]):
        taken[text] += 1
        places += [place] * (taken[text] <= limits[text])
    return sorted(places)


def _ends(text: str) -> tuple[str, str]:
    return text[:_MIN_PART_LENGTH], text[-_MIN_PART_LENGTH:]


def _live_entries(page: Any, lines: list[Line], places: list[int]) -> list[int]:
    """Find the lines of a live blog's entries, of which trafilatura keeps only one.

    Entries are `<article>`s of one class. Unlike teasers they have no heading that leads to another
    page, and unlike comments they have times of day or hold the text that was found.
    """
    kinds: dict[str, list[list[Line]]] = {}
    for entry in page.xpath("//article[not(.//article or .//h1)]"):
        links = entry.xpath("(.//h2 | .//h3 | .//h4)//a/@href | ancestor::a/@href | a[h2|h3]/@href")
        if all("#" in link for link in links) and not entry.xpath(f"{_COMMENTS}[not(.//h1)]"):
            kind = "".join(entry.get("class", "").split()[:1])
            kinds.setdefault(kind, []).append(markup_lines(entry, _AROUND))
    found, texts = {lines[place].text for place in places}, set()
    for entries in kinds.values():
        are_timed = all(any(_CLOCK.search(line.text) for line in entry) for entry in entries)
        theirs = {line.text for line in chain(*entries) if not line.is_link}
        if len(entries) > 1 and (are_timed or theirs & found):
            texts |= theirs
    return [place for place, line in enumerate(lines) if line.text in texts and not line.is_link]


def _headline(page: Any, lines: list[Line], places: list[int]) -> tuple[str, list[int]]:
    """Give the headline, and the places of its lines if the page shows it."""
    named = _meta(page, "og:title") or " ".join(page.findtext(".//title", "").split(" ")).strip()
    site = _meta(page, "og:site_name")
    named = re.sub(rf"\s*[-–—:：|｜]\s*{re.escape(site)}$", "", named) if site else named
    first = next((place for place in places if lines[place].is_prose), len(lines))
    short = _SITE_SUFFIX.sub("", named) or named
    # Some sites put their name first, and then the heading right above the text is the longer rest.
    nearest = next((line.text for line in lines[:first][::-1] if line.heading_level), "")
    is_rest = _squeezed(nearest) == _squeezed(named[len(short) :]) and len(nearest) > len(short)
    named = nearest if is_rest else short
    key = _squeezed(named)
    wordings = {key, _squeezed(max(_TITLE_SEPARATOR.split(named), key=len))}
    blocks: list[list[int]] = []
    for place, line in enumerate(lines):
        if blocks and blocks[-1][-1] == place - 1 and line.heading_level and not line.gap:
            blocks[-1].append(place)
        elif line.heading_level or _squeezed(line.text) in wordings:
            blocks.append([place])
    headings = [(" ".join(lines[place].text for place in block), block) for block in blocks]
    # The site's name is a heading too, but a title has it last, and it is the lesser part.
    in_title = [
        (text, block)
        for text, block in headings
        if (part := _squeezed(text)) and part != _squeezed(site)
        if key.startswith(part) or (part in key and 2 * len(part) > len(key))
    ]
    above = [
        (text, block)
        for text, block in headings
        if lines[block[0]].heading_level == 1 and block[0] < first and not lines[block[0]].is_link
        if _squeezed(text) not in key and text != site
    ]
    if not in_title:
        return above[-1] if above else (named, [])
    best = max(in_title, key=lambda heading: (len(heading[0]), -abs(first - heading[1][0])))
    # A page whose title is only the site's name has its headline in a later top heading.
    return (
        above[-1]
        if above and best[1][0] < above[-1][1][0] and len(above[-1][0]) > len(best[0])
        else best
    )


def _trimmed(lines: list[Line], places: list[int], heading: list[int]) -> list[int]:
    """Drop the buttons, dates and links at either end, which are not in the text's own style."""
    prose = [place for place in places if lines[place].is_prose and not lines[place].is_link]
    if not prose:
        return places
    styles = {lines[place].style.partition(" ")[0] for place in prose}

    def belongs(place: int) -> bool:
        line = lines[place]
        if prose[0] <= place <= prose[-1]:
            return True
        if line.is_link or (heading and place < heading[0]) or _says_only_when(line):
            return False
        if place < prose[0]:
            return line.style.partition(" ")[0] in styles or bool(line.heading_level)
        return not line.heading_level or place != places[-1]

    return [*filter(belongs, places)]


def _filled(lines: list[Line], places: list[int]) -> list[int]:
    """Add the short paragraphs that trafilatura drops from among others of the same style."""
    if not places:
        return []
    taken, styles = {*places}, {lines[place].style for place in places if lines[place].is_prose}
    filled = []
    for is_taken, group in groupby(range(places[0], places[-1] + 1), taken.__contains__):
        run = [*group]
        filled += run if is_taken else _in_the_same_style(lines, run, styles)
    return filled + _closing_lines(lines, filled, styles)


def _closing_lines(lines: list[Line], places: list[int], styles: set[str]) -> list[int]:
    """Find a plain list or linked sentences that end the text, within the text's own element."""
    last = places[-1]
    gap = lines[last].gap if last - 1 in places else 0
    closing = []
    for place, line in enumerate(lines[last + 1 :], last + 1):
        is_item = line.style == "li" and not line.is_link
        if line.gap > gap or not (is_item or _is_linked_sentence(line, styles)):
            break
        closing.append(place)
    return closing


def _is_linked_sentence(line: Line, styles: set[str]) -> bool:
    """Tell a paragraph that is wholly a link from a link to another story, which is a headline."""
    is_in_style = line.style.partition(" ")[0] in styles
    return line.is_link and is_in_style and line.has_sentence and line.text.endswith(("。", "."))


def _in_the_same_style(lines: list[Line], run: list[int], styles: set[str]) -> list[int]:
    """Choose, from lines between two of the text's, those that are more of its paragraphs."""
    before, after = lines[run[0] - 1], lines[run[-1] + 1]
    alike = styles & {before.style, after.style}
    return [
        place
        for place in run
        if (lines[place].style in alike and not lines[place].is_link)
        or _is_linked_sentence(lines[place], alike)
        # A line that is set off more than the text's own paragraphs are lies in another element.
        if max(lines[place].gap, lines[place + 1].gap) <= after.gap
    ]


def _says_only_when(line: Line) -> bool:
    written = None if line.is_prose else find_date(line.text)
    return written is not None and len(line.text) - len(written) <= _MAX_DATE_LINE_REST


def _dates_shown(
    page: Any, lines: list[Line], heading: list[int], places: list[int]
) -> Iterator[str]:
    """Yield the dates around the article, but not the masthead's or those of a list beside it."""
    if not places:
        return
    first, last = min([*heading, *places]), places[-1]
    headers = ({line.text for line in markup_lines(one)} for one in page.xpath(_MASTHEAD))
    masthead = {text for texts in headers if lines[first].text not in texts for text in texts}
    for anchor in [*heading[-1:], *places[:1], *places[-1:]]:
        near = range(max(anchor - _N_LINES_NEAR, 0), min(anchor + _N_LINES_NEAR + 1, len(lines)))
        for _, place in sorted((abs(place - anchor - 0.25), place) for place in near):
            line = lines[place]
            if not _says_only_when(line) or (place < first and line.text in masthead):
                continue
            alike = (one for one in lines[last + 1 :] if one.style == line.style)
            if place <= last or sum(map(_says_only_when, alike)) < _MIN_DATED_LIST:
                yield find_date(line.text) or ""


def _date(page: Any, described: str, shown: Iterator[str]) -> str:
    """Give the date that the page states for machines, or else the one shown by the article."""
    named = (
        meta.get("content", "")
        for meta in page.iter("meta")
        if _DATE_META.search(meta.get("property") or meta.get("name") or "")
    )
    candidates = chain(
        page.xpath("//meta[@property='article:published_time']/@content"),
        _DESCRIBED_DATE.findall(described),
        named,
        page.xpath("//*[@itemprop='datePublished']/@*[name()='content' or name()='datetime']"),
        page.xpath("(//h1/ancestor::*[self::article or self::main][1]//time)[1]/@datetime"),
        shown,
        page.xpath("((//article | //main)//time)[1]/@datetime"),
    )
    stated = next((str(written).strip() for written in candidates if parse_date(written)), "")
    # A morning in Japan is still the day before in UTC, and the page shows the day that it means.
    if _LATE_IN_UTC.search(stated):
        next_day = str(date.fromisoformat(parse_date(stated) or "") + timedelta(1))
        if parse_date(written := next(shown, "")) == next_day:
            return written
    return stated
