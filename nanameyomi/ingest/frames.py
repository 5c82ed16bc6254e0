"""Reads articles that are already in memory: a DataFrame, or a list of strings or of dicts."""

from collections.abc import Iterable, Mapping
from datetime import datetime, time
from typing import TYPE_CHECKING, Any, TypeAlias

from nanameyomi.errors import UserError
from nanameyomi.ingest.articles import Article, articles_in
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.records import as_json
from nanameyomi.ingest.tables import InputTable

if TYPE_CHECKING:
    from pandas import DataFrame

    Data: TypeAlias = DataFrame | Iterable[str] | Iterable[Mapping[str, Any]]


def to_table(data: "Data") -> InputTable:
    """Make the same table that a JSON Lines file of these rows would give."""
    import pandas as pd

    if isinstance(data, str | bytes | Mapping):
        raise UserError("not_rows", kind=type(data).__name__)
    if isinstance(data, pd.DataFrame):
        # An index with a name is a column that was set aside, such as the id.
        named = [name for name in data.index.names if name and name not in data.columns]
        data = (data.reset_index(named) if named else data).to_dict("records")
    table = InputTable("The data", "item")
    for number, item in enumerate(data, 1):
        row = item if isinstance(item, Mapping) else {"text": item}
        if not isinstance(item, str | Mapping) and pd.isna(item) is not True:
            raise UserError("not_rows", kind=type(item).__name__)
        cells = ((name, cell) for name, cell in row.items() if pd.isna(cell) is not True)
        table.add(number, {str(name): _to_cell(cell) for name, cell in cells})
    table.columns = [*{column: None for row in table.rows for column in row}]
    return table


def read_each(data: "Data", options: ReadOptions) -> list[Article]:
    """Give one article for each row, and an empty one for a row that an import would skip."""
    table, receipt = to_table(data), Receipt()
    found = {
        place.details["number"]: article
        for place, article in articles_in([table] if table.columns else [], options, receipt)
    }
    return [found.get(number, Article("", "", "", None, {})) for number in table.numbers]


def _to_cell(value: Any) -> Any:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return as_json(value)
