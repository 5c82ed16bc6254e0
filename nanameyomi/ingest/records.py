"""Reads JSON, JSON Lines and Parquet, the formats whose rows name their own columns."""

import io
import json
import math
import re
from collections.abc import Iterator
from datetime import date, time
from itertools import chain, islice
from typing import Any

import numpy as np

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.limits import check_unpacked
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.splitting.nested import unnested
from nanameyomi.ingest.tables import InputTable, NumberedRow, n_first_rows

# NaN is what pandas writes for an empty cell.
_JSON = json.JSONDecoder(parse_constant=lambda constant: None, strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_MAX_WRAPPERS = 4
_PARQUET_BATCH = 256

Numbered = Iterator[tuple[int, Any]]


def read_json(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    table, lines = InputTable(source.name), options.lines(source)
    numbered = enumerate(lines, 1)
    first = [*islice(((number, line) for number, line in numbered if line.strip()), 1)]
    if first and re.match(r"\s*(\[|\{\s*$)", first[0][1]):
        values = _documents("\n" * (first[0][0] - 1) + first[0][1] + "".join(lines), table, receipt)
    else:
        values = _lines(chain(first, numbered), table, receipt)
    opening = [*islice(values, 2)]
    if len(opening) == 1 and (listed := _listed_in(opening[0][1])) is not None:
        table.unit, opening = "item", [*enumerate(listed, 1)]
    rows = _objects(chain(opening, values), table, receipt)
    table.take(unnested(rows, table, options, receipt), n_first_rows(source))
    table.columns = [*{column: None for row in table.rows for column in row}]
    yield table


def _objects(values: Numbered, table: InputTable, receipt: Receipt) -> Iterator[NumberedRow]:
    for number, value in values:
        for row in value if isinstance(value, list) else [value]:
            if isinstance(row, dict):
                yield number, _unrendered(row) if isinstance(row.get("content"), dict) else row
            else:
                receipt.skip("not_an_object", place=table.place(number))


def _unrendered(row: dict[str, Any]) -> dict[str, Any]:
    """Turn the cells that WordPress gives as {"rendered": HTML} into plain text."""
    from nanameyomi.ingest.markup import markup_to_text

    cells = {
        name: cell for name, cell in row.items() if isinstance(cell, dict) and "rendered" in cell
    }
    return row | {name: markup_to_text(str(cell["rendered"])) for name, cell in cells.items()}


def _lines(lines: Numbered, table: InputTable, receipt: Receipt) -> Numbered:
    for number, line in lines:
        if not line.isspace():
            try:
                yield number, _JSON.decode(line.lstrip("\ufeff"))
            except (RecursionError, ValueError) as error:
                receipt.skip("broken_json", place=table.place(number), reason=_reason(error))


def _documents(text: str, table: InputTable, receipt: Receipt) -> Numbered:
    """Yield JSON values that span lines, as jq prints them. A broken one ends the file."""
    line, start, stop = 1, 0, 0
    while (space := _SPACE.match(text, stop)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, stop = _JSON.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            place = table.place(getattr(error, "lineno", line))
            return receipt.skip("broken_json_document", place=place, reason=_reason(error))
        yield line, value


def _reason(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else str(error)


def _listed_in(value: Any, depth: int = 0) -> list[Any] | None:
    """Find the articles: an array, or the only one in a wrapper such as {"items": [...]}."""
    if isinstance(value, list):
        first = value[0] if value else None
        is_of_articles = isinstance(first, dict) and any(named_columns([*first]).values())
        return value if is_of_articles or not depth else None
    if not isinstance(value, dict) or depth == _MAX_WRAPPERS or "sections" in value:
        return None
    if not depth and (frame := _data_frame(value)):
        return frame
    named = named_columns([*value])
    found = [*filter(None, (_listed_in(inner, depth + 1) for inner in value.values()))]
    with_text = [rows for rows in found if named_columns([*rows[0]])["text"]]
    if (
        named["text"]
        and value[named["text"]] not in found
        and not isinstance(value[named["text"]], dict)
    ):
        return None  # it is an article, and lists related ones
    listed = with_text if with_text or named["title"] else found
    return listed[0] if len(listed) == 1 else None


def _data_frame(value: dict[str, Any]) -> list[Any] | None:
    """Give the rows of a DataFrame that pandas wrote by columns, by index or split, or None."""
    if {"columns", "data"} <= value.keys() <= {"columns", "data", "index"}:
        return [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
    if not value or not all(isinstance(inner, dict) and inner for inner in value.values()):
        return None
    first = next(iter(value.values()))
    if all(map(str.isdigit, first)) and all(
        inner.keys() == first.keys() for inner in value.values()
    ):
        return [{column: cells[row] for column, cells in value.items()} for row in first]
    is_by_index = all(named_columns([*inner])["text"] for inner in value.values())
    return [{"id": key} | inner for key, inner in value.items()] if is_by_index else None


def read_parquet(source: Source, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(source.data))
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    table, n_bytes = InputTable(source.name, "item", columns), 0
    for batch in file.iter_batches(_PARQUET_BATCH, columns=columns):
        n_bytes += batch.nbytes
        check_unpacked(source.name, n_bytes, len(source.data))
        for row in batch.to_pylist():
            table.add(len(table.rows) + 1, as_json(row))
    yield table


def as_json(value: Any) -> Any:
    """Turn a cell of a Parquet file or a DataFrame into a value that JSON can hold."""
    match value:
        case np.ndarray() | np.generic():
            return as_json(value.tolist())
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {key: as_json(inner) for key, inner in value.items()}
        case list() | tuple():
            return [*map(as_json, value)]
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
    return str(value)
