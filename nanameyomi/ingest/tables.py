"""A file's text as rows with named columns."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from nanameyomi.ingest.columns import named_columns
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.messages import Problem

_SEPARATORS = ",\t;|"
_HEAD_ROWS = 30
# NaN is what pandas writes for an empty cell.
_JSON = json.JSONDecoder(parse_constant=lambda constant: None, strict=False)

csv.field_size_limit(2**31 - 1)


@dataclass
class Table:
    file: str
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # where each row starts

    @property
    def layout(self) -> str:
        """The same for tables that have the same columns."""
        return "\n".join(self.columns)


def read_table(file: str, suffix: str, text: str, receipt: Receipt) -> Table:
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _read_json(file, text, receipt)
    if suffix in (".csv", ".tsv"):
        return _read_separated(file, text, _find_separator(text), receipt)
    # Excel saves "Unicode text" with tabs under the name .txt.
    if any(len(row) > 1 and named_columns(row)["text"] for row in _head(text, "\t")[:5]):
        return _read_separated(file, text, "\t", receipt)
    return Table(file, ["id", "text"], [{"id": file, "text": text}], [1])


def _read_json(file: str, text: str, receipt: Receipt) -> Table:
    table = Table(file)
    for line, value in _json_values(file, text, receipt):
        for row in value if isinstance(value, list) else [value]:
            if isinstance(row, dict):
                table.rows.append(row)
                table.lines.append(line)
            else:
                receipt.skip("not_an_object", file=file, line=line)
    table.columns = list({column: None for row in table.rows for column in row})
    return table


def _json_values(file: str, text: str, receipt: Receipt) -> Iterator[tuple[int, Any]]:
    """One value a line, unless the text is a single document laid out over many."""
    is_document = re.match(r"\s*(\[|\{\s*\n)", text)
    # Not `splitlines`, which also splits at characters that may stand in a JSON string.
    for line, part in enumerate([text] if is_document else re.split("\r\n?|\n", text), 1):
        if not part.strip():
            continue
        try:
            yield line, _JSON.decode(part.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            receipt.skip("broken_json", file=file, line=line + error.lineno - 1, reason=error.msg)
        except (RecursionError, ValueError) as error:
            receipt.skip("broken_json", file=file, line=line, reason=str(error))


def _read_separated(file: str, text: str, separator: str, receipt: Receipt) -> Table:
    # Typed as "id, title, text": the spaces then belong to the separator.
    is_spaced = any(
        _count_roles(row) > 1 and all(cell.startswith(" ") for cell in row[1:])
        for row in _head(text, separator)
    )
    records = list(_records(file, text, separator, is_spaced=is_spaced))
    if not records:
        return Table(file)
    header = _find_header([cells for _, cells in records[:_HEAD_ROWS]])
    if header is None:
        names, body = [""] * max(len(cells) for _, cells in records), records
    else:
        names, body = records[header][1], records[header + 1 :]
        for line, _ in records[:header]:
            receipt.note("above_header", file=file, line=line)

    table = Table(file)
    # A column with neither name nor content is a spreadsheet's margin.
    places = [
        place
        for place, name in enumerate(names)
        if name.strip()
        or any(cell.strip() for _, cells in body for cell in cells[place : place + 1])
    ]
    for place in places:
        name = names[place].strip() or f"#{place + 1}"
        table.columns.append(f"{name} #{place + 1}" if name in table.columns else name)
    for line, cells in body:
        if any(cell.strip() for cell in cells[len(names) :]):
            receipt.skip(
                "too_many_cells", file=file, line=line, n_cells=len(cells), n_columns=len(names)
            )
        elif cells != names:  # files joined end to end repeat their header
            present = [cells[place] for place in places if place < len(cells)]
            table.rows.append(dict(zip(table.columns, present, strict=False)))
            table.lines.append(line)
    return table


def _records(
    file: str, text: str, separator: str, *, is_spaced: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its first line."""
    # Unless it is strict, the reader lets a stray quote swallow the rows after it.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=is_spaced
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Problem("broken_quote", file=file, line=line) from error


def _head(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(Problem):
        for _, cells in islice(_records("", text[:200_000], separator), _HEAD_ROWS):
            rows.append(cells)
    return rows


def _find_separator(text: str) -> str:
    """The one that reveals known column names, or else cuts most rows to one width."""

    def merit(separator: str) -> tuple[int, int]:
        rows = _head(text, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        n_regular = max(widths.values(), default=0)
        return max(map(_count_roles, rows), default=0), n_regular * (2 * n_regular > len(rows))

    return max(_SEPARATORS, key=merit)


def _find_header(rows: list[list[str]]) -> int | None:
    """The row that names the columns, below any title. None if the table starts with articles."""
    n_filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    named = max(range(len(rows)), key=lambda place: _count_roles(rows[place]))
    first_wide = next(place for place, n in enumerate(n_filled) if 2 * n > max(n_filled))
    if _count_roles(rows[named]) >= 2:
        return named
    # One known word may be chance: a cell that says "story" or "No".
    header = named if _count_roles(rows[named]) and named <= first_wide else first_wide
    is_prose = any(len(cell) > 40 or "。" in cell for cell in rows[header])
    return None if is_prose and not _count_roles(rows[header]) else header


def _count_roles(cells: list[str]) -> int:
    return sum(map(bool, named_columns([cell for cell in cells if len(cell) < 40]).values()))
