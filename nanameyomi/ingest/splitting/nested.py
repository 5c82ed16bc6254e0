"""Finds the articles in rows that nest them, as the minutes of a meeting hold its speeches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from nanameyomi.ingest.columns import is_prose, named_columns
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import InputTable, NumberedRow

_N_SAMPLED = 20  # rows from which the nesting is judged
_MAX_DEPTH = 12
_MIN_TOLD_SHARE = 0.1  # of the articles' text; a list with less holds tags or names
# Lists under these names are the pieces of one article's text.
_PIECES = (
    *("sections", "paragraphs", "blocks", "sentences", "segments", "lines"),
    *("p", "body", "content", "本文"),
)

Row = dict[str, Any]
Path = tuple[str, ...]  # the keys that lead from a row to the objects within it
Kind = tuple[str | None, str | None]  # the keys of an object's text and headline


def unnested(
    entries: Iterable[NumberedRow], table: InputTable, options: ReadOptions, receipt: Receipt
) -> Iterable[NumberedRow]:
    """Give a row for each object at the depth that has the text, with its parents' values.

    Rows that have a text of their own stay as they are, whatever comments or links they list.
    """
    entries = iter(entries)
    sample = [*islice(entries, _N_SAMPLED)]
    if any("sections" in row and options.as_given for _, row in sample):
        return chain(sample, entries)
    if (regrouped := [(number, _regrouped(row)) for number, row in sample]) != sample:
        sample, entries = regrouped, ((number, _regrouped(row)) for number, row in entries)
    entries = chain(sample, entries)
    sizes, counts = Counter[Path](), Counter[Path]()
    for _, row in sample:
        _measure(row, (), sizes, counts)
    if len(sizes) == 1:
        return entries
    has_text = any(_has_text(row) for _, row in sample)
    deepest = () if has_text else max(sizes, key=sizes.__getitem__, default=())
    lists = {path[-1]: path for path in sizes if path and sizes[path] and counts[path] > 1}
    path = lists.get(options.split_at or "", deepest)
    is_piece = path and path[-1].lower() in _PIECES
    if options.split_at == "" or (
        is_piece and path[-1] != options.split_at and _are_bare(sample, path)
    ):
        path = path[:-1] if options.split_at != "" else ()
    is_split = counts[path] > len(sample)
    offered = {key: counts[way] for key, way in lists.items() if counts[way] > len(sample)}
    table.split_choices = offered if len(sample) < _N_SAMPLED else dict.fromkeys(offered, 0)
    if not (path or deepest):
        return entries
    if is_split:
        receipt.note("split_nested", file=table.file, mark=path[-1])
        for key, way in lists.items():
            is_apart = any(one != other for one, other in zip(way, path, strict=False))
            if is_apart and sizes[way] > _MIN_TOLD_SHARE * sizes[path]:
                receipt.note("other_list", file=table.file, mark=key)
    below = deepest[len(path) :] if deepest[: len(path)] == path else ()
    return (
        (number, _with_text_from(inner, below))
        for number, row in entries
        for inner in _rows_at(row, path)
    )


def _objects(value: Any) -> list[Row]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _has_text(row: Row) -> bool:
    column = named_columns([*row])["text"]
    return bool(column and row[column] and not _objects(row[column]))


def _regrouped(row: Row, depth: int = 0) -> Row:
    """Make one list of like articles that are filed under several keys, such as days or desks."""
    if depth == _MAX_DEPTH or _has_text(row):
        return row
    row = dict(row)
    by_kind: dict[Kind, list[str]] = {}
    for key, value in row.items():
        if (objects := _objects(value)) and (kind := _kind(objects[0], depth)):
            by_kind.setdefault(kind, []).append(key)
            objects = [_regrouped(inner, depth + 1) for inner in objects]
            row[key] = objects if isinstance(value, list) else objects[0]
    keys = max(by_kind.values(), key=len, default=[])
    # Two lone objects are rather one article in two languages or lengths.
    n_lone = sum(isinstance(row[key], dict) and _has_text(row[key]) for key in keys)
    if len(keys) < 2 or len(keys) == n_lone == 2:
        return row
    merged = [{"group": key} | inner for key in keys for inner in _objects(row.pop(key))]
    return row | {"groups": merged}


def _kind(row: Row, depth: int) -> Kind | None:
    """Tell how the first article at or below a row names its fields. A bare text is no article."""
    if _has_text(row):
        named = named_columns([*row])
        return (named["text"], named["title"]) if named["title"] or named["date"] else None
    inner = (one for value in row.values() for one in _objects(value)[: depth < _MAX_DEPTH])
    return next(filter(None, (_kind(one, depth + 1) for one in inner)), None)


def _longest_text(row: Row) -> str:
    column = named_columns([*row])["text"]
    if column and isinstance(row[column], str):
        return str(row[column])
    texts = (
        "\n".join(value) if isinstance(value, list) and all(map(is_prose, value)) else value
        for value in row.values()
    )
    return max(filter(is_prose, texts), key=len, default="")


def _measure(row: Row, path: Path, sizes: Counter[Path], counts: Counter[Path]) -> None:
    """Add up the text, and count the objects, that each path leads to."""
    sizes[path] += len(_longest_text(row))
    counts[path] += 1
    if len(path) < _MAX_DEPTH:
        for key, value in row.items():
            for inner in _objects(value):
                _measure(inner, (*path, key), sizes, counts)


def _are_bare(sample: list[NumberedRow], path: Path) -> bool:
    """Tell whether the objects at a path have no headline or date, as mere paragraphs have none."""
    objects = [row for _, row in sample]
    for key in path:
        objects = [inner for row in objects for inner in _objects(row.get(key))]
    named = named_columns([*{key for row in objects for key in row}])
    return not (named["title"] or named["date"])


def _rows_at(row: Row, path: Path) -> Iterator[Row]:
    """Yield the objects at a path. A row that has none is yielded itself, so none goes missing."""
    if not path or not (objects := _objects(row.get(path[0]))):
        yield {key: value for key, value in row.items() if key not in path[:1]}
        return
    shared = {key: value for key, value in row.items() if key != path[0]}
    if isinstance(row[path[0]], list):
        # The parent's id would be the same for all, and its other lists are not theirs.
        parent_id = named_columns([*shared])["id"]
        shared = {
            f"parent {key}" if key == parent_id else key: value
            for key, value in shared.items()
            if not (isinstance(value, list) and _objects(value))
        }
    for inner in objects:
        hidden = {f"parent {key}": shared[key] for key in shared.keys() & inner.keys()}
        yield from _rows_at(shared | inner | dict(sorted(hidden.items())), path[1:])


def _with_text_from(row: Row, path: Path) -> Row:
    """Make one text of the objects that lie further down, if the articles are above them."""
    if not path:
        return row
    objects = [row]
    for key in path:
        objects = [inner for outer in objects for inner in _objects(outer.get(key))]
    rest = {key: value for key, value in row.items() if key != path[0]}
    return rest | {"text": "\n".join(filter(None, map(_longest_text, objects)))}
