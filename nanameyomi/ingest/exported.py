"""How an exported table keeps its texts safe and whole in Excel, and how an import undoes that."""

import re
from typing import Any

from nanameyomi.ingest.tables import InputTable
from nanameyomi.messages import LANGUAGES, Message

# Excel counts a cell in UTF-16 units. One is kept free for the mark of a text.
_MAX_CELL = 32_766
SAFE_LENGTH = _MAX_CELL // 2  # so many characters fit a cell, whatever they are
# A cell that was filled may come back shorter, since each CR LF in it is read as one character.
_MIN_FULL_LENGTH = SAFE_LENGTH // 2
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# A negative number and nothing else is no formula. A plus would be lost, as in a phone number.
_NEGATIVE_NUMBER = re.compile(
    r"-(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+|%)?"
)


def looks_like_formula(cell: str) -> bool:
    return _FORMULA.match(cell) is not None and not _NEGATIVE_NUMBER.fullmatch(cell)


def cut_to_cells(text: str) -> list[str]:
    size = _MAX_CELL if max(text) <= "\uffff" else SAFE_LENGTH
    return [text[start : start + size] for start in range(0, len(text), size)]


def part_name(column: str, part: int) -> str:
    """Name the column that holds one part of another's texts, counting from 1."""
    return column if part == 1 else f"{column} ({part})"


def restore_texts(table: InputTable) -> None:
    """Join the texts that go on in further columns, and unmark those that an export marked."""
    continued = [name for name in table.columns if part_name(name, 2) in table.columns]
    is_export = any(
        {Message("column_main_keyword").text(language), Message("column_path").text(language)}
        <= {*table.columns}
        for language in LANGUAGES
    )
    if not (continued or is_export):
        return

    def restored(row: dict[str, Any]) -> dict[str, Any]:
        row = {name: _unmarked(cell) if is_export else cell for name, cell in row.items()}
        for name in continued:
            last, part = row.get(name), 2
            while _is_full(last) and isinstance(last := row.get(part_name(name, part)), str):
                row[name] += _unmarked(row.pop(part_name(name, part)))
                part += 1
        return row

    had_values = {name for row in table.rows for name in row}
    table.rows = [*map(restored, table.rows)]
    table.later = ((number, restored(row)) for number, row in table.later)
    joined = had_values - {name for row in table.rows for name in row}
    if is_export:
        joined |= {
            part_name(name, part) for name in continued for part in range(2, len(table.columns))
        }
    table.columns = [name for name in table.columns if name not in joined]


def _is_full(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) >= _MIN_FULL_LENGTH


def _unmarked(cell: Any) -> Any:
    is_marked = isinstance(cell, str) and cell.startswith("'") and looks_like_formula(cell[1:])
    return cell[1:] if is_marked else cell
