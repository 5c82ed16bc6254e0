"""Reads files as texts for segmentation, with their boundaries where the files have any."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from language.sentences import LINE_BREAK
from nanameyomi.ingest.articles import Article, articles_in, as_text
from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.files import Files
from nanameyomi.ingest.formats import read_tables
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import InputTable
from segmentation.labelled import UNNAMED, LabelledText, join_sections, split_at_markers


def read_texts(
    files: Files, options: ReadOptions, receipt: Receipt, *, tables: Iterable[InputTable] = ()
) -> Iterator[Article]:
    """Read each text exactly as it is given, or make it from its `sections`."""
    tables = _read_as_given(files, tables, options, receipt)
    return (article for _, article in articles_in(tables, options, receipt))


def read_labelled(
    files: Files,
    options: ReadOptions,
    receipt: Receipt,
    *,
    markers: bool = True,
    tables: Iterable[InputTable] = (),
) -> Iterator[LabelledText]:
    """Read texts with the boundaries that `boundaries`, `sections` or marker lines give them."""
    tables = _read_as_given(files, tables, options, receipt)
    for place, article in articles_in(tables, options, receipt):
        fields = article.fields
        name = as_text(fields.get("answer_set")) or UNNAMED
        if "boundaries" in fields:
            text, answers = article.text, _answers(fields["boundaries"], name, len(article.text))
        elif "sections" in fields:
            text, offsets = join_sections(sections := _sections(fields["sections"]) or [])
            answers = {name: offsets} if sections else None
        else:
            text, answers = take_out_markers(article.text, name) if markers else (article.text, {})
        if answers is None:
            key = "bad_boundaries" if "boundaries" in fields else "bad_sections"
            receipt.skip(key, place=place)
        else:
            yield LabelledText(
                article.id, article.title, text, answers, as_text(fields.get("author"))
            )


def given_boundaries(article: Article) -> tuple[int, ...] | None:
    """Read a row's `boundaries`, if that is a sound list of offsets into its text."""
    return (_answers(article.fields.get("boundaries"), UNNAMED, len(article.text)) or {}).get(
        UNNAMED
    )


def take_out_markers(text: str, name: str = UNNAMED) -> tuple[str, dict[str, tuple[int, ...]]]:
    """Give a text without its marker lines, and their offsets as an answer set, if it has any."""
    if sections := split_at_markers(text):
        text, offsets = join_sections(sections)
        return text, {name: offsets}
    return text, {}


def labelled_row(text: LabelledText) -> dict[str, Any]:
    """Make the line of JSON Lines that `read_labelled` reads back as this text."""
    boundaries = text.answers.get(UNNAMED, text.answers)
    return {"id": text.id, "title": text.title, "text": text.text, "boundaries": boundaries}


def _read_as_given(
    files: Files, tables: Iterable[InputTable], options: ReadOptions, receipt: Receipt
) -> Iterator[InputTable]:
    of_files = read_tables(files, replace(options, as_given=True), receipt)
    return map(_with_text_column, chain(tables, of_files))


def _with_text_column(table: InputTable) -> InputTable:
    if "sections" not in table.columns:
        return table
    column = named_columns(table.columns)["text"] or "text"

    def with_text(row: dict[str, Any]) -> dict[str, Any]:
        if row.get(column) or "sections" not in row:
            return row
        sections = _sections(row["sections"])
        return row | {column: join_sections(sections)[0] if sections else as_text(row["sections"])}

    return replace(
        table,
        columns=[*dict.fromkeys([*table.columns, column])],
        rows=[*map(with_text, table.rows)],
        later=((number, with_text(row)) for number, row in table.later),
    )


def _sections(value: Any) -> list[list[str]] | None:
    """Read a list of sections, each a list of paragraphs or one string. None if malformed."""
    if not isinstance(value := _parsed(value), list):
        return None
    sections = [section if isinstance(section, list) else [section] for section in value]
    if not all(isinstance(paragraph, str) for section in sections for paragraph in section):
        return None
    return [LINE_BREAK.split("\n".join(section)) for section in sections]


def _answers(value: Any, name: str, length: int) -> dict[str, tuple[int, ...]] | None:
    """Read a list of offsets, or a dict of such lists by answer set. None if malformed."""
    by_name = value if isinstance(value := _parsed(value), dict) else {name: value}
    are_offsets = all(
        isinstance(offsets, list) and all(type(at) is int and 0 <= at <= length for at in offsets)
        for offsets in by_name.values()
    )
    return (
        {name: tuple(sorted(set(offsets))) for name, offsets in by_name.items()}
        if are_offsets
        else None
    )


def _parsed(value: Any) -> Any:
    """Parse a string as JSON if it is that, since a spreadsheet's cell holds a list that way."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
